//! How the docs stand with no change in view: the lines that are out of date, and the exports that no page names.

use std::collections::BTreeMap;

use fallow_graph::fit::{Offer, OfferKind};
use fallow_host::SlashPath;
use fallow_host::words::{counted, grouped};
use fallow_prose::PageKind;
use fallow_syntax::package_name;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::breaks::{self, BrokenLine};
use crate::library::Library;
use crate::links::words;
use crate::state::State;

/// The examples' part of the score. Coverage is the rest.
const EXAMPLES_SHARE: f64 = 0.7;

pub struct Standing {
    pub counts: DocsCounts,
    pub stale: Vec<BrokenLine>,
    pub undocumented: Vec<UndocumentedExport>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DocsCounts {
    /// From 0 to 100. Null when no example uses the project and it exports nothing.
    #[tsify(type = "number | null")]
    pub score: Option<u32>,
    pub pages: usize,
    pub sections: usize,
    pub examples: ExampleCounts,
    pub coverage: ApiCoverage,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ExampleCounts {
    /// All code blocks.
    pub total: usize,
    /// Those that use the project and are meant to work.
    pub checked: usize,
    /// Those of them with a line that does not fit.
    pub stale: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ApiCoverage {
    /// Exported functions, classes and values, less those tagged as internal or deprecated.
    pub exports: usize,
    /// Those that a page names in code.
    pub documented: usize,
    #[tsify(type = "number | null")]
    pub percent: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UndocumentedExport {
    pub symbol: String,
    /// The shortest specifier that exports it, in its own package if there is one.
    pub module: String,
    #[tsify(type = "string")]
    pub file: SlashPath,
}

impl Standing {
    pub fn of(library: &Library, state: &State) -> Self {
        let stale = breaks::stale(library, state);
        let stale_examples: FxHashSet<&String> = stale.iter().filter_map(|line| line.example_id.as_ref()).collect();
        let examples = ExampleCounts {
            total: state.fits().count(),
            checked: state
                .fits()
                .filter(|(_, fit)| !fit.uses.is_empty() || fit.misfits.iter().any(|it| it.is_sure))
                .count(),
            stale: stale_examples.len(),
        };
        let (exports, undocumented) = coverage(library, state);
        let documented = exports - undocumented.len();
        let share = |part: usize, whole: usize| (whole > 0).then(|| 100.0 * part as f64 / whole as f64);
        let (fitting, covered) =
            (share(examples.checked - examples.stale, examples.checked), share(documented, exports));
        let score =
            fitting.zip(covered).map(|(a, b)| a * EXAMPLES_SHARE + b * (1.0 - EXAMPLES_SHARE)).or(fitting).or(covered);
        let counts = DocsCounts {
            // Rounded down, so that 100 means that nothing is left to do.
            score: score.map(|it| (it + 1e-9) as u32),
            pages: library.pages.len(),
            sections: library.pages.iter().map(|page| page.sections.len()).sum(),
            examples,
            coverage: ApiCoverage { exports, documented, percent: covered.map(|it| it as u32) },
        };
        Self { counts, stale, undocumented }
    }

    pub fn summary(&self) -> String {
        let DocsCounts { score, examples, coverage, pages, .. } = &self.counts;
        let Some(score) = score else {
            return format!(
                "Nothing to score in {}: no example uses the project, and it exports nothing.",
                counted(*pages, "page")
            );
        };
        format!(
            "Docs score {score}/100. Out of date: {} of {} ({}). Documented: {} of {}.",
            grouped(examples.stale),
            counted(examples.checked, "checked example"),
            counted(self.stale.len(), "line"),
            grouped(coverage.documented),
            counted(coverage.exports, "export"),
        )
    }
}

/// An export counts as documented by its name alone, so that one that we list is surely missing.
fn coverage(library: &Library, state: &State) -> (usize, Vec<UndocumentedExport>) {
    let mut named: FxHashSet<&str> = FxHashSet::default();
    for page in library.pages.iter().filter(|page| page.kind != PageKind::History) {
        let code = page.examples.iter().filter(|it| !it.is_quiet).map(|it| &it.code);
        let text = page.mentions.iter().map(|it| &it.text).chain(page.sections.iter().map(|it| &it.heading));
        named.extend(code.chain(text).flat_map(|it| words(it)));
    }
    let used: FxHashSet<_> = state.fits().flat_map(|(_, fit)| &fit.uses).map(|it| &it.spot).collect();
    let is_expected = |offer: &&Offer| {
        matches!(offer.kind, OfferKind::Function | OfferKind::Class | OfferKind::Value)
            && !offer.is_discouraged
            && !offer.name.starts_with('_')
            // Readers give these names of their own.
            && !matches!(offer.name.as_str(), "default" | "module.exports")
    };
    let mut exports: BTreeMap<(&str, &str), &Offer> = BTreeMap::new();
    for offer in state.offers.iter().filter(is_expected) {
        let home = state.session.project.packages.owner(&offer.spot.path).name.as_deref();
        let module = offer.modules.iter().min_by_key(|it| (Some(package_name(it)) != home, it.len(), *it));
        exports.extend(module.map(|it| ((it.as_str(), offer.name.as_str()), offer)));
    }
    let is_documented = |offer: &Offer| used.contains(&offer.spot) || named.contains(offer.name.as_str());
    let missing = exports.iter().filter(|(_, offer)| !is_documented(offer));
    let describe = |(&(module, name), offer): (&(&str, &str), &&Offer)| UndocumentedExport {
        symbol: name.to_owned(),
        module: module.to_owned(),
        file: offer.spot.path.clone(),
    };
    (exports.len(), missing.map(describe).collect())
}
