//! One section of evidence, and the bound on its size.

use std::collections::BTreeMap;

use fallow_findings::Headline;
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

const MOST_ITEMS: usize = 20;
/// For a list in an item of another.
const MOST_INNER_ITEMS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceStatus {
    Ok,
    Unavailable,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceScope {
    Symbol,
    File,
    ProjectFilteredToFile,
}

#[derive(Serialize, Tsify)]
pub struct EvidenceSection {
    pub status: EvidenceStatus,
    pub scope: EvidenceScope,
    /// Why there is no data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[tsify(type = "Record<string, unknown> | null")]
    pub data: Value,
    /// How many items each cut list of `data` has lost, by its path, such as `exports[].referenced_by`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(optional, type = "Record<string, number>")]
    pub omitted: BTreeMap<String, usize>,
    /// One line on it for a person.
    #[serde(skip)]
    pub summary: String,
    #[serde(skip)]
    pub findings: Vec<Headline>,
}

impl EvidenceSection {
    pub(crate) fn new(scope: EvidenceScope, data: impl Serialize, summary: String) -> Self {
        let (mut data, mut omitted) = (serde_json::to_value(data).expect("evidence is plain data"), BTreeMap::new());
        cut(&mut data, "", MOST_ITEMS, &mut omitted);
        Self { status: EvidenceStatus::Ok, scope, message: None, data, omitted, summary, findings: Vec::new() }
    }

    pub(crate) fn missing(status: EvidenceStatus, scope: EvidenceScope, why: &str) -> Self {
        Self { status, message: Some(why.to_owned()), ..Self::new(scope, (), why.to_owned()) }
    }
}

fn cut(value: &mut Value, path: &str, most: usize, omitted: &mut BTreeMap<String, usize>) {
    match value {
        Value::Array(items) => {
            if items.len() > most {
                *omitted.entry(path.to_owned()).or_default() += items.drain(most..).count();
            }
            items.iter_mut().for_each(|item| cut(item, &format!("{path}[]"), MOST_INNER_ITEMS, omitted));
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                cut(field, format!("{path}.{name}").trim_start_matches('.'), most, omitted);
            }
        }
        _ => {}
    }
}
