//! What each figure of a health report means, for `--explain`.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct MetricDefinition {
    name: &'static str,
    description: &'static str,
    range: &'static str,
    interpretation: &'static str,
}

const LOWER: &str = "lower is better";
const HIGHER: &str = "higher is better";

/// The field, then the parts of its definition.
const METRICS: &[[&str; 5]] = &[
    [
        "cyclomatic",
        "Cyclomatic complexity",
        "The paths through a function: 1, and 1 more for each branch.",
        "1 or more",
        LOWER,
    ],
    [
        "cognitive",
        "Cognitive complexity",
        "How hard a function is to follow: each break in its flow counts, and more when nested.",
        "0 or more",
        LOWER,
    ],
    ["line_count", "Function length", "The lines from a function's start to its end.", "1 or more", LOWER],
    ["lines", "File length", "The lines of a file.", "0 or more", LOWER],
    [
        "crap",
        "CRAP score",
        "cyclomatic² × (1 − coverage)³ + cyclomatic: high for many paths and few tests.",
        "1 or more",
        LOWER,
    ],
    ["crap_max", "Highest CRAP score", "The CRAP score of a file's riskiest function.", "0 or more", LOWER],
    [
        "maintainability_index",
        "Maintainability index",
        "100, less points for dense branching, unused exports and many imports.",
        "0 to 100",
        HIGHER,
    ],
    ["complexity_density", "Complexity density", "A file's cyclomatic complexity for each line.", "0 or more", LOWER],
    ["dead_code_ratio", "Dead code ratio", "The share of a file's value exports that nothing uses.", "0 to 1", LOWER],
    [
        "fan_in",
        "Fan-in",
        "The files that import this one.",
        "0 or more",
        "a change to it reaches more files when higher",
    ],
    ["fan_out", "Fan-out", "The files that this one imports.", "0 or more", LOWER],
    [
        "score",
        "Hotspot score",
        "Weighted commits times complexity density, each against the highest in product code.",
        "0 to 100",
        LOWER,
    ],
    [
        "weighted_commits",
        "Weighted commits",
        "A file's commits, each counting half as much for every 90 days of its age.",
        "0 or more",
        "more recent change when higher",
    ],
    [
        "trend",
        "Churn trend",
        "The later half of a file's activity against the earlier half.",
        "accelerating, stable or cooling",
        "accelerating files need attention first",
    ],
    ["bus_factor", "Bus factor", "The fewest authors who together made half of a file's changes.", "1 or more", HIGHER],
    [
        "priority",
        "Target priority",
        "How bad a file's problem is, and how much the file is changed and depended on.",
        "0 to 100",
        "more urgent when higher",
    ],
    [
        "efficiency",
        "Target efficiency",
        "The priority divided by 1, 2 or 3 for the effort.",
        "0 to 100",
        "start with the highest",
    ],
    ["effort", "Target effort", "The size of the recommended work.", "low, medium or high", LOWER],
    [
        "confidence",
        "Target confidence",
        "Whether the advice rests on a measurement, a rule of thumb or estimated coverage.",
        "high, medium or low",
        "check the advice when lower",
    ],
    [
        "avg_cyclomatic",
        "Average cyclomatic complexity",
        "The mean over the functions of product code.",
        "0 or more",
        LOWER,
    ],
    [
        "p90_cyclomatic",
        "90th percentile of cyclomatic complexity",
        "Nine in ten functions of product code have at most this many paths.",
        "0 or more",
        LOWER,
    ],
    [
        "critical_complexity_pct",
        "Critical complexity",
        "The percentage of functions with 50 paths or more.",
        "0 to 100",
        LOWER,
    ],
    ["health_score", "Health score", "100, less a capped penalty for each vital sign.", "0 to 100", HIGHER],
];

/// By the name of the field.
pub fn metric_definitions() -> BTreeMap<&'static str, MetricDefinition> {
    let define = |&[field, name, description, range, interpretation]: &[&'static str; 5]| {
        (field, MetricDefinition { name, description, range, interpretation })
    };
    METRICS.iter().map(define).collect()
}
