//! Why a file is a target, and what a change to it touches.

use fallow_graph::{Module, ModuleId, Session};
use fallow_host::SlashPath;
use fallow_syntax::Timing;
use serde::Serialize;
use tsify::Tsify;

use super::TargetThresholds;
use super::advice::hard_functions;
use crate::CloneSite;
use crate::survey::SurveyedFile;
use crate::vitals::HOT;

/// Each list is a sample; `fallow dead-code --trace-file` gives every importer.
const MOST_LISTED: usize = 5;
const HIGH_DENSITY: f64 = 0.3;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TargetFactor {
    pub metric: &'static str,
    pub value: f64,
    pub threshold: f64,
    pub detail: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TargetEvidence {
    /// The hardest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub complex_functions: Vec<EvidenceFunction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_exports: Vec<String>,
    /// The shortest import cycle that the file is in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "string[]")]
    pub cycle_path: Vec<SlashPath>,
    /// Up to five of the files that import it, without test code.
    pub direct_callers: Vec<DirectCaller>,
    /// Up to five copies of its code in other files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clone_siblings: Vec<CloneSite>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct EvidenceFunction {
    pub name: String,
    pub line: u32,
    pub cognitive: u32,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DirectCaller {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub symbols: Vec<CallerSymbol>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct CallerSymbol {
    pub imported: String,
    pub type_only: bool,
}

impl TargetEvidence {
    pub(super) fn new(session: &Session, file: &SurveyedFile) -> Self {
        let siblings = file.clones.iter().copied().flatten().filter(|copy| copy.path != file.file.module.path);
        let functions = hard_functions(file).into_iter();
        Self {
            complex_functions: functions
                .map(|it| EvidenceFunction { name: it.name.clone(), line: it.line, cognitive: it.cognitive })
                .collect(),
            unused_exports: file.unused_exports.iter().map(|&name| name.to_owned()).collect(),
            cycle_path: file
                .cycles
                .iter()
                .min_by_key(|cycle| cycle.len())
                .map(|cycle| cycle.to_vec())
                .unwrap_or_default(),
            direct_callers: (file.dependents.iter().take(MOST_LISTED))
                .map(|id| DirectCaller::new(&session.modules[*id], file.file.id))
                .collect(),
            clone_siblings: siblings.take(MOST_LISTED).cloned().collect(),
        }
    }
}

impl DirectCaller {
    fn new(importer: &Module, target: ModuleId) -> Self {
        let mut symbols = Vec::new();
        for (import, _) in importer.imports().filter(|(_, link)| link.targets.contains(&target)) {
            let type_only = matches!(import.timing, Timing::Never | Timing::Elidable);
            let names = import.uses.iter().map(|used| used.path.first().map_or("*", |name| name.as_str()));
            symbols.extend(names.map(|name| CallerSymbol { imported: name.to_owned(), type_only }));
        }
        symbols.sort();
        symbols.dedup_by(|a, b| a.imported == b.imported);
        symbols.shrink_to_fit();
        Self { path: importer.path.clone(), symbols }
    }
}

/// The measures of the file that reach their threshold.
pub(super) fn factors(file: &SurveyedFile, limits: TargetThresholds) -> Vec<TargetFactor> {
    let mut factors = Vec::new();
    let mut weigh = |metric, value: f64, threshold: f64, detail: String| {
        factors.extend((value >= threshold).then_some(TargetFactor { metric, value, threshold, detail }));
    };
    let own = |finding: &crate::HealthFinding| {
        let functions = &file.file.functions;
        functions[functions.partition_point(|function| function.metrics.offset < finding.offset)].limits
    };
    if let Some(worst) = hard_functions(file).first() {
        let detail = format!("{} is the hardest function to read", worst.name);
        weigh("cognitive_complexity", worst.cognitive.into(), own(worst).max_cognitive.into(), detail);
    }
    let risky = file.findings.iter().filter(|it| it.exceeded.crap()).filter_map(|it| Some((it, it.crap?)));
    if let Some((worst, crap)) = risky.max_by(|a, b| a.1.total_cmp(&b.1)) {
        weigh("crap_max", crap, own(worst).max_crap, format!("{} has too few tests for its paths", worst.name));
    }
    if let Some(churn) = file.churn {
        weigh("hotspot_score", churn.score, HOT, format!("changed in {} recent commits", churn.commits));
    }
    if let Some(score) = &file.score {
        let detail = format!("{} paths in {} lines", score.total_cyclomatic, score.lines);
        weigh("complexity_density", score.complexity_density, HIGH_DENSITY, detail);
    }
    let (unused, all, cycles) = (file.unused_exports.len(), file.value_exports(), file.cycles.len());
    let dead = crate::round(unused as f64 / all.max(1) as f64, 2);
    weigh("dead_code_ratio", dead, 0.5, format!("{unused} of {all} exports are unused"));
    weigh("circular_dependency", cycles as f64, 1.0, format!("import cycles through it: {cycles}"));
    let (fan_in, fan_out) = (file.dependents.len(), file.fan_out);
    weigh("fan_in", fan_in as f64, limits.fan_in_p75 as f64, format!("{fan_in} files import it"));
    weigh("fan_out", fan_out as f64, limits.fan_out_p90 as f64, format!("it imports {fan_out} files"));
    factors
}
