//! The lines of the docs that do not fit the code: those that a change breaks, and those that were wrong before.

use fallow_graph::fit::{Fit, Misfit, MisfitKind};
use fallow_host::SlashPath;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use crate::changes::{Changed, SymbolChange, SymbolChangeKind};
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

const MOST_TEXT: usize = 200;

/// The lines that are wrong in `state` beyond doubt.
pub(crate) fn stale(library: &Library, state: &State) -> Vec<BrokenLine> {
    let labelled = state.fits().filter(|(at, _)| !library.example(*at).language.is_empty());
    let sure = labelled.flat_map(|(at, fit)| fit.misfits.iter().filter(|it| it.is_sure).map(move |it| (at, it)));
    sorted(sure.filter_map(|(at, misfit)| of_misfit(library, at, misfit)).collect())
}

/// `is_new_line` tells of a line that the change itself wrote.
pub(crate) fn predicted(
    before: &DocGraph,
    after: &State,
    changes: &[Changed],
    is_new_line: impl Fn(SectionRef, u32) -> bool,
) -> Vec<BrokenLine> {
    let gone: FxHashMap<&Target, &Changed> = changes
        .iter()
        .filter(|it| it.is_gone())
        .flat_map(|change| change.targets.iter().map(move |it| (it, change)))
        .collect();
    let mut lines = Vec::new();
    for (at, fit) in after.fits() {
        lines.extend(new_misfits(before, at, fit, &gone));
    }
    // A name with no import, or in running text, has no misfit to show that it is gone.
    let mut told: FxHashSet<(SectionRef, Option<u32>, &Target)> = FxHashSet::default();
    let explained: FxHashSet<(usize, &Target)> =
        lines.iter().flat_map(|line| line.subjects.iter().map(|it| (line.section.page, it))).collect();
    let mut names = Vec::new();
    for link in &before.links {
        let Some(change) = gone.get(&link.target).filter(|it| it.targets[0] == link.target) else { continue };
        let is_broken = match link.example {
            Some(example) => {
                !explained.contains(&(link.section.page, &link.target)) && is_lost(before, after, link, example)
            }
            None => {
                link.is_firm
                    && !link.has_rivals
                    && !is_new_line(link.section, link.line)
                    && change.report.change != SymbolChangeKind::Unexported
            }
        };
        if is_broken && told.insert((link.section, link.example.is_none().then_some(link.line), &link.target)) {
            let example = link.example.map(|example| ExampleRef { page: link.section.page, example });
            let line =
                broken(before.library, link.section, example, link.line, BreakKind::MissingName, fate(&change.report));
            names.push(BrokenLine { subjects: vec![link.target.clone()], ..line });
        }
    }
    sorted([lines, names].concat())
}

fn new_misfits(before: &DocGraph, at: ExampleRef, fit: &Fit, gone: &FxHashMap<&Target, &Changed>) -> Vec<BrokenLine> {
    let old = before.state.fit(at);
    let describe = |misfit: &Misfit| {
        let is_same = |it: &Misfit| (it.offset, it.kind, &it.name) == (misfit.offset, misfit.kind, &misfit.name);
        let was_short = |it: &Misfit| it.is_sure && (it.offset, it.kind) == (misfit.offset, misfit.kind);
        let used = old.uses.iter().filter(|it| it.offset == misfit.offset);
        let subjects: Vec<Target> = used.filter_map(|it| Target::at(before.index, &it.spot)).collect();
        if old.misfits.iter().any(|it| is_same(it) || was_short(it)) || (subjects.is_empty() && !misfit.is_sure) {
            return None;
        }
        let mut line = of_misfit(before.library, at, misfit)?;
        let renamed =
            subjects.iter().filter_map(|it| gone.get(it)).find(|it| it.report.change == SymbolChangeKind::Renamed);
        line.reason
            .extend(renamed.and_then(|it| it.report.detail.as_ref()).map(|name| format!("; it is now `{name}`")));
        Some(BrokenLine { subjects, ..line })
    };
    fit.misfits.iter().filter_map(describe).collect()
}

/// Whether the name that made a link leads nowhere after the change.
fn is_lost(before: &DocGraph, after: &State, link: &Link, example: usize) -> bool {
    let at = ExampleRef { page: link.section.page, example };
    let made_link = |it: &&fallow_graph::fit::ExampleUse| {
        line_at(before.library.example(at), it.offset) == Some(link.line)
            && Target::at(before.index, &it.spot).as_ref() == Some(&link.target)
    };
    let mut uses = before.state.fit(at).uses.iter().filter(made_link);
    uses.any(|old| after.fit(at).uses.iter().all(|new| new.offset != old.offset))
}

fn fate(SymbolChange { symbol, change, detail, .. }: &SymbolChange) -> String {
    match (change, detail) {
        (SymbolChangeKind::Renamed, Some(name)) => format!("`{symbol}` is now `{name}`"),
        (SymbolChangeKind::Unexported, Some(module)) => format!("`{module}` no longer exports `{symbol}`"),
        _ => format!("`{symbol}` no longer exists"),
    }
}

fn of_misfit(library: &Library, at: ExampleRef, misfit: &Misfit) -> Option<BrokenLine> {
    let Misfit { subject, name, .. } = misfit;
    let (kind, reason) = match misfit.kind {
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
