//! The figures that sum up a set of files. Those about functions, maintainability, hotspots and coupling leave out test code.

use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

use crate::survey::SurveyedFile;
use crate::{ComplexitySeverity, DeadCode, Survey, percentile, rate, round};

/// The hotspot score from which a file counts as one.
pub(crate) const HOT: f64 = 50.0;
const LOW_MAINTAINABILITY: f64 = 70.0;
/// A file needs more importers than this, and than the 95th percentile, to count as highly coupled.
const FEWEST_COUPLED_IMPORTERS: usize = 10;
/// The most lines, and parameters, of a function at low, medium and high risk.
const SIZE_BANDS: [u32; 3] = [15, 30, 60];
const PARAMETER_BANDS: [u32; 3] = [2, 4, 6];

/// A figure is absent when the request did not need the analysis behind it. With the score, all are there.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct VitalSigns {
    #[serde(flatten)]
    #[tsify(type = "Partial<DeadCodeSigns>")]
    pub dead_code: Option<DeadCodeSigns>,
    pub avg_cyclomatic: f64,
    pub p90_cyclomatic: usize,
    /// The functions with a cyclomatic complexity of 50 or more.
    pub critical_complexity_pct: f64,
    pub cyclomatic_population: CyclomaticPopulation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplication_pct: Option<f64>,
    /// The files of product code with a hotspot score of 50 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hotspot_count: Option<usize>,
    /// As many of those as fit in 1% of all files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hotspot_top_pct_count: Option<usize>,
    pub functions_over_60_loc_per_k: f64,
    /// By lines: up to 15, 30, 60, and more.
    pub unit_size_profile: RiskProfile,
    /// By parameters: up to 2, 4, 6, and more.
    pub unit_interfacing_profile: RiskProfile,
    pub p95_fan_in: usize,
    /// The files with more importers than both 10 and `p95_fan_in`.
    pub coupling_high_pct: f64,
    pub total_loc: usize,
    pub counts: VitalCounts,
}

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct DeadCodeSigns {
    pub dead_file_pct: f64,
    pub dead_export_pct: f64,
    /// Absent when no file has a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maintainability_avg: Option<f64>,
    /// The files under 70.
    pub maintainability_low_pct: f64,
    pub unused_dep_count: usize,
    pub unused_deps_per_k_files: f64,
    pub circular_dep_count: usize,
    pub circular_deps_per_k_files: f64,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CyclomaticPopulation {
    pub functions: CyclomaticTally,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CyclomaticTally {
    pub count: usize,
    pub sum: usize,
    pub max: usize,
}

/// Percentages of the functions.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RiskProfile {
    pub low_risk: f64,
    pub medium_risk: f64,
    pub high_risk: f64,
    pub very_high_risk: f64,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct VitalCounts {
    pub total_files: usize,
    /// Values, not types.
    pub total_exports: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead_files: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead_exports: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicated_lines: Option<usize>,
    pub total_lines: usize,
    pub files_scored: usize,
    pub total_deps: usize,
}

impl RiskProfile {
    fn new(values: impl Iterator<Item = u32>, bands: [u32; 3]) -> Self {
        let mut counts = [0; 4];
        values.for_each(|value| counts[bands.partition_point(|most| *most < value)] += 1);
        let [low_risk, medium_risk, high_risk, very_high_risk] =
            counts.map(|count| rate(count, counts.iter().sum(), 100.0));
        Self { low_risk, medium_risk, high_risk, very_high_risk }
    }
}

impl Survey<'_> {
    /// `owns` tells whether a manifest belongs with `paths`.
    pub fn vital_signs(&self, paths: &[&SlashPath], owns: impl Fn(&SlashPath) -> bool) -> VitalSigns {
        let files = self.select(paths);
        let product = || files.iter().filter(|file| file.file.is_product);
        let functions = || product().flat_map(|file| &file.file.functions);
        let cyclomatic = || functions().map(|function| function.metrics.cyclomatic as usize);
        let tally = CyclomaticTally {
            count: functions().count(),
            sum: cyclomatic().sum(),
            max: cyclomatic().max().unwrap_or(0),
        };
        let critical = functions()
            .filter(|it| ComplexitySeverity::of_complexity(it.metrics.cyclomatic, 0) == ComplexitySeverity::Critical);
        let long = functions().filter(|function| function.line_count() > SIZE_BANDS[2]);

        let fan_ins = || product().filter_map(|file| Some(file.score.as_ref()?.fan_in));
        let p95_fan_in = percentile(fan_ins(), 95);
        let coupled = fan_ins().filter(|fan_in| *fan_in > p95_fan_in.max(FEWEST_COUPLED_IMPORTERS));
        let compared = files.iter().filter(|file| file.duplicated_lines.is_some()).map(|file| file.file.lines as usize);
        let hot = product().filter(|file| file.churn.is_some_and(|churn| churn.score >= HOT));
        let hotspot_count = self.has_churn.then(|| hot.count());
        let counts = self.counts(&files, &owns);
        VitalSigns {
            dead_code: self.dead_code.map(|dead_code| dead_code_signs(dead_code, &files, &counts, owns)),
            avg_cyclomatic: rate(tally.sum, tally.count, 1.0),
            p90_cyclomatic: percentile(cyclomatic(), 90),
            critical_complexity_pct: rate(critical.count(), tally.count, 100.0),
            duplication_pct: counts.duplicated_lines.map(|lines| rate(lines, compared.sum(), 100.0)),
            hotspot_count,
            hotspot_top_pct_count: hotspot_count.map(|count| count.min(files.len().div_ceil(100))),
            functions_over_60_loc_per_k: rate(long.count(), tally.count, 1000.0),
            unit_size_profile: RiskProfile::new(functions().map(|function| function.line_count()), SIZE_BANDS),
            unit_interfacing_profile: RiskProfile::new(functions().map(|it| it.metrics.param_count), PARAMETER_BANDS),
            p95_fan_in,
            coupling_high_pct: rate(coupled.count(), fan_ins().count(), 100.0),
            total_loc: counts.total_lines,
            cyclomatic_population: CyclomaticPopulation { functions: tally },
            counts,
        }
    }

    fn counts(&self, files: &[&SurveyedFile], owns: impl Fn(&SlashPath) -> bool) -> VitalCounts {
        let sum = |of: fn(&SurveyedFile) -> usize| files.iter().map(|file| of(file)).sum();
        let packages = self.session.project.packages.iter().filter(|package| owns(&package.dir.join("package.json")));
        let lists = packages.flat_map(|package| {
            ["dependencies", "devDependencies", "optionalDependencies"].map(|field| package.manifest.value.get(field))
        });
        VitalCounts {
            total_files: files.len(),
            total_exports: sum(|file| file.value_exports()),
            dead_files: self.dead_code.map(|_| sum(|file| file.is_unused.into())),
            dead_exports: self.dead_code.map(|_| sum(|file| file.unused_exports.len())),
            duplicated_lines: self.has_duplication.then(|| sum(|file| file.duplicated_lines.unwrap_or(0))),
            total_lines: sum(|file| file.file.lines as usize),
            files_scored: sum(|file| file.score.is_some().into()),
            total_deps: lists.filter_map(|list| Some(list?.entries().len())).sum(),
        }
    }
}

fn dead_code_signs(
    dead_code: &DeadCode,
    files: &[&SurveyedFile],
    counts: &VitalCounts,
    owns: impl Fn(&SlashPath) -> bool,
) -> DeadCodeSigns {
    let scores = files.iter().filter_map(|file| file.score.as_ref()).filter(|score| score.is_product);
    let indexes: Vec<f64> = scores.map(|score| score.maintainability_index).collect();
    let low = indexes.iter().filter(|index| **index < LOW_MAINTAINABILITY);
    let unused_dep_count = dead_code.unused_dependencies.iter().filter(|manifest| owns(manifest)).count();
    let cycles: rustc_hash::FxHashSet<_> = files.iter().flat_map(|file| &file.cycles).collect();
    DeadCodeSigns {
        dead_file_pct: rate(counts.dead_files.unwrap_or(0), files.len(), 100.0),
        dead_export_pct: rate(counts.dead_exports.unwrap_or(0), counts.total_exports, 100.0),
        maintainability_avg: (!indexes.is_empty())
            .then(|| round(indexes.iter().sum::<f64>() / indexes.len() as f64, 1)),
        maintainability_low_pct: rate(low.count(), indexes.len(), 100.0),
        unused_dep_count,
        unused_deps_per_k_files: rate(unused_dep_count, files.len(), 1000.0),
        circular_dep_count: cycles.len(),
        circular_deps_per_k_files: rate(cycles.len(), files.len(), 1000.0),
    }
}
