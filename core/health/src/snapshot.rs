//! The file of a snapshot: the vital signs and score of one day, for a later run to compare with.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::{CoverageModel, HealthScore, VitalSigns};

/// That of the published package, whose fields ours has too.
const SCHEMA_VERSION: u32 = 12;

/// The part of a snapshot that a trend reads.
#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "a snapshot, which is an object")]
pub struct Snapshot {
    pub(crate) snapshot_schema_version: u32,
    pub timestamp: String,
    pub git_sha: Option<String>,
    pub(crate) vital_signs: SavedSigns,
    pub(crate) score: Option<f64>,
    pub(crate) grade: Option<String>,
    pub(crate) score_formula_version: Option<u32>,
    pub(crate) coverage_model: Option<String>,
    /// The published package counts test code in, and does not write this.
    #[serde(default)]
    pub excludes_test_code: bool,
    pub(crate) groups: Option<SavedGroups>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct SavedSigns {
    pub dead_file_pct: Option<f64>,
    pub dead_export_pct: Option<f64>,
    pub avg_cyclomatic: Option<f64>,
    pub maintainability_avg: Option<f64>,
    pub unit_size_profile: Option<SavedProfile>,
    pub duplication_pct: Option<f64>,
    pub unused_dep_count: Option<f64>,
    pub circular_dep_count: Option<f64>,
    pub hotspot_count: Option<f64>,
    pub p95_fan_in: Option<f64>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct SavedProfile {
    pub very_high_risk: f64,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct SavedGroups {
    pub grouped_by: String,
    pub groups: Vec<SavedGroup>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct SavedGroup {
    pub key: String,
    pub vital_signs: SavedSigns,
    pub score: Option<f64>,
    pub grade: Option<String>,
}

/// When and where a snapshot is taken.
#[derive(Debug, Clone, Serialize)]
pub struct SnapshotSource {
    pub version: &'static str,
    pub timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_branch: Option<String>,
    pub shallow_clone: bool,
    pub coverage_model: CoverageModel,
}

/// The snapshot that a trend starts from.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TrendPoint {
    pub timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_formula_version: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_model: Option<String>,
    pub snapshot_schema_version: u32,
}

impl Snapshot {
    /// The error is the cause in words, with the field at fault.
    pub fn read(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(expecting = "a snapshot, which is an object")]
        struct Version {
            snapshot_schema_version: u32,
        }
        match crate::json::read::<Version>(text)?.snapshot_schema_version {
            ..=SCHEMA_VERSION => crate::json::read(text),
            newer => Err(format!("`snapshot_schema_version` is {newer}: a newer fallow saved it")),
        }
    }

    /// `groups` names the grouping, and gives each key with its signs.
    pub fn write(
        source: &SnapshotSource,
        signs: &VitalSigns,
        groups: Option<(&str, Vec<(&str, &VitalSigns)>)>,
    ) -> String {
        let head = json!({ "snapshot_schema_version": SCHEMA_VERSION, "excludes_test_code": true });
        let mut parts = vec![head, json!(source), figures(signs)];
        parts.extend(groups.map(|(grouped_by, groups)| {
            let groups: Vec<_> =
                groups.into_iter().map(|(key, signs)| joined(vec![json!({ "key": key }), figures(signs)])).collect();
            json!({ "groups": { "grouped_by": grouped_by, "groups": groups } })
        }));
        format!("{:#}\n", joined(parts))
    }

    /// The snapshot of one group, if this one was grouped in the same way and has it.
    pub fn of_group(&self, grouped_by: &str, key: &str) -> Option<Self> {
        let saved = self.groups.as_ref().filter(|saved| saved.grouped_by == grouped_by)?;
        let SavedGroup { vital_signs, score, grade, .. } = saved.groups.iter().find(|group| group.key == key)?.clone();
        Some(Self { vital_signs, score, grade, ..self.clone() })
    }

    pub(crate) fn point(&self) -> TrendPoint {
        let Self {
            timestamp,
            git_sha,
            score,
            grade,
            score_formula_version,
            coverage_model,
            snapshot_schema_version,
            ..
        } = self.clone();
        TrendPoint { timestamp, git_sha, score, grade, score_formula_version, coverage_model, snapshot_schema_version }
    }
}

fn figures(signs: &VitalSigns) -> Value {
    let HealthScore { score, grade, formula_version, .. } = HealthScore::new(signs);
    json!({
        "vital_signs": signs, "counts": signs.counts,
        "score": score, "grade": grade, "score_formula_version": formula_version,
    })
}

fn joined(objects: Vec<Value>) -> Value {
    Value::Object(
        objects
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}
