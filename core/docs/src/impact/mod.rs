//! What a change does to the docs.

mod markdown;
pub(crate) mod rank;

use std::collections::BTreeMap;

use fallow_host::Error;
use fallow_host::words::counted;
use fallow_navigate::TOP_LEVEL;
use fallow_review::Change;
use fallow_verdicts::{DocsVerdict, DocsVerdictKind, section_hash};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use self::rank::Reason;
use crate::breaks::{self, BrokenLine};
use crate::changes::{self, Changed, DriftSeverity, SymbolChange, SymbolChangeKind, Versions};
use crate::library::{ExampleRef, Library, SectionRef};
use crate::links::{DocGraph, words};
use crate::section::{DocsEvidence, SectionPlace};
use crate::state::State;

const MOST_EVIDENCE: usize = 3;
/// A section that the change edits has probably been seen to.
const EDITED: f64 = 0.3;

/// Every list is whole; the front ends cut them.
#[derive(Default)]
pub struct Drift {
    /// The gravest first. What is added and private is left out.
    pub changes: Vec<SymbolChange>,
    /// Those with a predicted break, then the likeliest to be wrong.
    pub sections: Vec<ImpactedSection>,
    pub predicted: Vec<BrokenLine>,
    /// The lines of those sections that were wrong before the change.
    pub already_stale: Vec<BrokenLine>,
    /// The changed symbols that reach no section.
    pub cleared: Vec<SymbolChange>,
    /// What the change adds for users, and no page names.
    pub undocumented: Vec<SymbolChange>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ImpactedSection {
    #[serde(flatten)]
    pub place: SectionPlace,
    pub severity: DriftSeverity,
    /// The strongest ways from the change to it.
    pub evidence: Vec<DocsEvidence>,
    /// Its examples that the change reaches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
    /// A line of it is in `predicted`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub breaks: bool,
    /// The change itself edits it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    /// The last one recorded for this change, unless the section was edited since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<SectionVerdict>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SectionVerdict {
    pub verdict: DocsVerdictKind,
    pub reason: String,
}

pub struct Question<'a> {
    pub change: &'a Change,
    pub versions: &'a Versions,
    /// Today's docs, linked to the code as it was.
    pub before: &'a DocGraph<'a>,
    pub after: &'a State<'a>,
    pub most_hops: usize,
    /// The latest for each section.
    pub verdicts: &'a BTreeMap<&'a str, &'a DocsVerdict>,
}

impl Drift {
    /// Only a store can fail.
    pub fn of(question: &Question) -> Result<Self, Error> {
        let &Question { change, versions, before, after, most_hops, .. } = question;
        let library = before.library;
        let changes = changes::changes(change, versions, before, after);
        let edits = Edits::of(change, library);
        // What a file that does not parse declares is unknown, not gone.
        let predicted = match versions.unreadable.is_empty() {
            true => breaks::predicted(before, after, &changes, &|at, text| edits.wrote(at, text)),
            false => Vec::new(),
        };
        let mut reasons = rank::reasons(before, &changes, most_hops)?;
        let mut broken: FxHashMap<SectionRef, Vec<&BrokenLine>> = FxHashMap::default();
        for line in &predicted {
            broken.entry(line.section).or_default().push(line);
            reasons.entry(line.section).or_default();
        }

        let describe = |(&at, reasons): (&SectionRef, &Vec<Reason>)| {
            let edited = edits.wrote(at, library.text_of(at));
            let section = question.section(at, reasons, broken.get(&at).map_or(&[], Vec::as_slice), &changes, edited);
            (rank::score(reasons) * if edited { EDITED } else { 1.0 }, section)
        };
        let mut ranked: Vec<(f64, ImpactedSection)> = reasons.iter().map(describe).collect();
        ranked.sort_by(|(one, a), (other, b)| b.breaks.cmp(&a.breaks).then(other.total_cmp(one)));

        let mut already_stale = breaks::stale(library, after);
        let is_predicted = |line: &BrokenLine| {
            broken
                .get(&line.section)
                .into_iter()
                .flatten()
                .any(|it| it.line == line.line && it.reason.starts_with(&line.reason))
        };
        already_stale.retain(|line| {
            reasons.contains_key(&line.section) && !is_predicted(line) && versions.unreadable.is_empty()
        });
        let reaching: FxHashSet<usize> = reasons.values().flatten().map(|reason| reason.change).collect();
        let is_added = |it: &Changed| it.report.change == SymbolChangeKind::Added;
        let is_symbol = |it: &Changed| !is_added(it) && it.report.symbol != TOP_LEVEL;
        let listed = |keep: &dyn Fn(usize, &Changed) -> bool| {
            changes.iter().enumerate().filter(|(at, it)| keep(*at, it)).map(|(_, it)| it.report.clone()).collect()
        };
        let is_named = |name: &str| {
            library.pages.iter().any(|page| page.text.contains(name) && words(&page.text).any(|it| it == name))
        };
        Ok(Self {
            changes: listed(&|at, it| is_symbol(it) || it.is_public || reaching.contains(&at)),
            cleared: listed(&|at, it| is_symbol(it) && !reaching.contains(&at)),
            undocumented: listed(&|_, it| is_added(it) && it.is_public && !it.words.iter().any(|name| is_named(name))),
            sections: ranked.into_iter().map(|(_, section)| section).collect(),
            predicted,
            already_stale,
        })
    }

    pub fn summary(&self) -> String {
        if self.changes.is_empty() && self.sections.is_empty() {
            return "The change touches no symbol, and no doc section is known to depend on it.".to_owned();
        }
        let of = |severity: DriftSeverity| match self.sections.iter().filter(|it| it.severity == severity).count() {
            0 => None,
            count => Some(format!("{count} {}", severity.name())),
        };
        let severities = [DriftSeverity::Breaking, DriftSeverity::Api, DriftSeverity::Behavior];
        let changed = if self.changes.is_empty() {
            "The change".to_owned()
        } else {
            counted(self.changes.len(), "changed symbol")
        };
        if self.sections.is_empty() {
            return format!("No doc section depends on the {changed}.");
        }
        let (sections, kinds) =
            (counted(self.sections.len(), "doc section"), Vec::from_iter(severities.into_iter().filter_map(of)));
        let stale = match self.already_stale.len() {
            0 => String::new(),
            count => format!(", {} already out of date", counted(count, "line")),
        };
        let predicted = counted(self.predicted.len(), "line");
        format!("{changed} can make {sections} false ({}). {predicted} predicted to break{stale}.", kinds.join(", "))
    }
}

impl Question<'_> {
    fn section(
        &self,
        at: SectionRef,
        reasons: &[Reason],
        broken: &[&BrokenLine],
        changes: &[Changed],
        edited: bool,
    ) -> ImpactedSection {
        let (graph, library) = (self.before, self.before.library);
        let evidence = |reason: &Reason| {
            let change = &changes[reason.change].report;
            DocsEvidence {
                change: Some(change.change),
                ..graph.evidence(Some(&change.symbol), &reason.start, &reason.trail)
            }
        };
        let mut evidence: Vec<DocsEvidence> = reasons.iter().take(MOST_EVIDENCE).map(evidence).collect();
        // A manifest or a barrel can break a line with no change to any symbol.
        if let ([], [line, ..]) = (&evidence[..], broken) {
            evidence.push(DocsEvidence::of_break(line, graph));
        }
        let reached = reasons.iter().filter_map(|it| it.trail.link.example);
        let reached = reached.map(|example| library.example_id(ExampleRef { page: at.page, example }));
        let mut examples: Vec<String> = broken.iter().filter_map(|it| it.example_id.clone()).chain(reached).collect();
        examples.sort();
        examples.dedup();
        let place = library.place(at);
        let verdict = self
            .verdicts
            .get(place.section_id.as_str())
            .filter(|it| it.section_hash == section_hash(library.text_of(at)));
        let of_breaks = broken.iter().map(|it| it.kind.severity());
        ImpactedSection {
            severity: reasons.iter().map(|it| it.severity).chain(of_breaks).min().unwrap_or(DriftSeverity::Behavior),
            verdict: verdict.map(|it| SectionVerdict { verdict: it.verdict, reason: it.reason.clone() }),
            breaks: !broken.is_empty(),
            place,
            evidence,
            examples,
            edited,
        }
    }
}

/// The pages that the change touches, as they were.
struct Edits(FxHashMap<usize, String>);

impl Edits {
    fn of(change: &Change, library: &Library) -> Self {
        let own = library.pages.iter().enumerate().filter(|(at, _)| library.is_own(*at));
        let pages: FxHashMap<_, usize> = own.map(|(at, page)| (&page.path, at)).collect();
        let earlier = |file: &fallow_review::ChangedFile| {
            let page = *pages.get(file.after.as_ref()?)?;
            let [before, _] = change.both_texts(file);
            Some((page, before.map(|(_, text)| text.replace('\r', "")).unwrap_or_default()))
        };
        Self(change.files.iter().filter_map(earlier).collect())
    }

    fn wrote(&self, at: SectionRef, text: &str) -> bool {
        self.0.get(&at.page).is_some_and(|earlier| !earlier.contains(text.replace('\r', "").trim_end()))
    }
}
