//! The lines of the docs that do not fit the code: those that a change breaks, and those that were wrong before.

use fallow_graph::fit::{Fit, Misfit, MisfitKind};
use fallow_host::SlashPath;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::changes::{Changed, DriftSeverity, SymbolChange, SymbolChangeKind};
use crate::library::{ExampleRef, Library, SectionRef};
use crate::links::{DocGraph, Link, Target, line_at};
use crate::state::State;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BrokenLine {
    pub section_id: String,
    /// Absent for a mention in the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example_id: Option<String>,
    pub repo: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// Of the page.
    pub line: u32,
    /// That line.
    pub text: String,
    pub kind: BreakKind,
    pub reason: String,
    #[serde(skip)]
    pub(crate) section: SectionRef,
    /// What the line named before the change.
    #[serde(skip)]
    pub(crate) subjects: Vec<Target>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum BreakKind {
    MissingModule,
    MissingImport,
    MissingMember,
    UnknownOption,
    MissingArgument,
    ExtraArgument,
    /// The line names a symbol or a file that is gone.
    MissingName,
}

impl BreakKind {
    pub(crate) fn severity(self) -> DriftSeverity {
        match self {
            Self::MissingArgument | Self::ExtraArgument => DriftSeverity::Api,
            _ => DriftSeverity::Breaking,
        }
    }
}

const MOST_TEXT: usize = 200;

/// The lines that are wrong in `state` beyond doubt.
pub(crate) fn stale(library: &Library, state: &State) -> Vec<BrokenLine> {
    let labelled = state.fits().filter(|(at, _)| !library.example(*at).language.is_empty());
    let sure = labelled.flat_map(|(at, fit)| fit.misfits.iter().filter(|it| it.is_sure).map(move |it| (at, it)));
    sorted(sure.filter_map(|(at, misfit)| of_misfit(library, at, misfit)).collect())
}

/// `wrote` tells whether the change itself put some text on the page of a section.
pub(crate) fn predicted(
    before: &DocGraph,
    after: &State,
    changes: &[Changed],
    wrote: &dyn Fn(SectionRef, &str) -> bool,
) -> Vec<BrokenLine> {
    let gone = changes.iter().filter(|it| it.is_gone()).filter_map(|change| Some((change.targets.first()?, change)));
    let (gone, library): (FxHashMap<&Target, &Changed>, _) = (gone.collect(), before.library);
    let of_examples = after.fits().flat_map(|(at, fit)| new_misfits(before, at, fit, &gone, wrote));
    // A name in running text has no misfit to show that it is gone.
    let of_mention = |link: &Link| {
        let report = &gone.get(&link.target)?.report;
        let is_broken = link.example.is_none()
            && link.is_firm
            && !link.has_rivals
            && report.change != SymbolChangeKind::Unexported
            && !wrote(link.section, library.line_of(link.section, link.line));
        let line =
            is_broken.then(|| broken(library, link.section, None, link.line, BreakKind::MissingName, fate(report)))?;
        Some(BrokenLine { subjects: vec![link.target.clone()], ..line })
    };
    sorted(of_examples.chain(before.links.iter().filter_map(of_mention)).collect())
}

fn new_misfits(
    before: &DocGraph,
    at: ExampleRef,
    fit: &Fit,
    gone: &FxHashMap<&Target, &Changed>,
    wrote: &dyn Fn(SectionRef, &str) -> bool,
) -> Vec<BrokenLine> {
    let old = before.state.fit(at);
    let describe = |misfit: &Misfit| {
        let is_same = |it: &Misfit| (it.offset, it.kind, &it.name) == (misfit.offset, misfit.kind, &misfit.name);
        let was_short = |it: &Misfit| it.is_sure && (it.offset, it.kind) == (misfit.offset, misfit.kind);
        let used = old.uses.iter().filter(|it| it.offset == misfit.offset);
        let subjects: Vec<Target> = used.filter_map(|it| Target::at(before.index, &it.spot)).collect();
        let is_new = !old.misfits.iter().any(|it| is_same(it) || was_short(it));
        // A package's name is all that a specifier needs to have led somewhere.
        let did_fit =
            !subjects.is_empty() || (misfit.kind == MisfitKind::MissingModule && before.has_package(&misfit.subject));
        if !(misfit.is_sure || (is_new && did_fit)) {
            return None;
        }
        let mut line = of_misfit(before.library, at, misfit)?;
        let is_about_name = !matches!(misfit.kind, MisfitKind::MissingArgument | MisfitKind::ExtraArgument);
        if !is_new && !wrote(line.section, if is_about_name { &misfit.name } else { &line.text }) {
            return None;
        }
        let renamed =
            subjects.iter().filter_map(|it| gone.get(it)).find(|it| it.report.change == SymbolChangeKind::Renamed);
        line.reason
            .extend(renamed.and_then(|it| it.report.detail.as_ref()).map(|name| format!("; it is now `{name}`")));
        Some(BrokenLine { subjects, ..line })
    };
    fit.misfits.iter().filter_map(describe).collect()
}

fn fate(SymbolChange { symbol, change, detail, .. }: &SymbolChange) -> String {
    match (change, detail) {
        (SymbolChangeKind::Renamed, Some(name)) => format!("`{symbol}` is now `{name}`"),
        _ => format!("`{symbol}` no longer exists"),
    }
}

fn of_misfit(library: &Library, at: ExampleRef, misfit: &Misfit) -> Option<BrokenLine> {
    let Misfit { subject, name, .. } = misfit;
    let (kind, reason) = match misfit.kind {
        MisfitKind::MissingModule if subject == name || subject.starts_with('.') => {
            (BreakKind::MissingModule, format!("`{name}` leads to no module"))
        }
        MisfitKind::MissingModule => (BreakKind::MissingModule, format!("`{subject}` has no module `{name}`")),
        MisfitKind::MissingExport => (BreakKind::MissingImport, format!("`{subject}` does not export `{name}`")),
        MisfitKind::MissingMember => (BreakKind::MissingMember, format!("`{subject}` has no member `{name}`")),
        MisfitKind::UnknownOption => (BreakKind::UnknownOption, format!("`{subject}` has no option `{name}`")),
        MisfitKind::MissingArgument => {
            (BreakKind::MissingArgument, format!("`{subject}` requires `{name}`, which the example does not pass"))
        }
        MisfitKind::ExtraArgument => (
            BreakKind::ExtraArgument,
            format!("the example passes more arguments than the {name} that `{subject}` takes"),
        ),
    };
    let line = line_at(library.example(at), misfit.offset)?;
    Some(broken(library, library.section_of(at), Some(at), line, kind, reason))
}

fn broken(
    library: &Library,
    section: SectionRef,
    example: Option<ExampleRef>,
    line: u32,
    kind: BreakKind,
    reason: String,
) -> BrokenLine {
    BrokenLine {
        section_id: library.section_id(section),
        example_id: example.map(|at| library.example_id(at)),
        repo: library.shelf(section.page).repo.clone(),
        path: library.pages[section.page].path.clone(),
        line,
        text: library.line_of(section, line).trim().chars().take(MOST_TEXT).collect(),
        kind,
        reason,
        section,
        subjects: Vec::new(),
    }
}

fn sorted(mut lines: Vec<BrokenLine>) -> Vec<BrokenLine> {
    lines.sort_by(|a, b| (a.section, a.line, &a.reason).cmp(&(b.section, b.line, &b.reason)));
    lines.dedup_by(|a, b| (a.section, a.line, &a.reason) == (b.section, b.line, &b.reason));
    lines
}
