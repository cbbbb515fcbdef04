//! Entry points that a framework's own manifest files declare.

use std::collections::BTreeMap;

use fallow_syntax::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::from_json;

/// Each `${field}` multiplies the paths, so a short template could otherwise make billions.
const MAX_PATHS: usize = 10_000;

/// From a dotted path to the value that it must have, or to `{ "exists": true }` or `false`.
type Conditions = BTreeMap<String, serde_json::Value>;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManifestEntries {
    /// A glob for the manifest files.
    pub manifests: String,
    /// Makes no difference: comments and trailing commas are always accepted.
    pub format: Option<ManifestFormat>,
    #[serde(default)]
    pub when: Conditions,
    pub entries: Vec<ManifestEntry>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ManifestFormat {
    Json,
    Jsonc,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManifestEntry {
    /// A glob from the manifest's folder, in which `${a.b}` stands for each string that the manifest has there.
    pub path: String,
    #[serde(default)]
    pub when: Conditions,
}

impl ManifestEntries {
    pub(crate) fn patterns(&self, manifest: &Value) -> Vec<String> {
        let entries = self.entries.iter().filter(|entry| holds(&self.when, manifest) && holds(&entry.when, manifest));
        entries.flat_map(|entry| interpolate(&entry.path, manifest)).collect()
    }
}

fn field<'v>(manifest: &'v Value, path: &str) -> Vec<&'v Value> {
    manifest.select(&path.replace("[*]", ".[*]"))
}

fn holds(conditions: &Conditions, manifest: &Value) -> bool {
    conditions.iter().all(|(path, expected)| {
        let found = field(manifest, path);
        match expected.get("exists").and_then(serde_json::Value::as_bool) {
            Some(exists) => found.is_empty() != exists,
            None => found.contains(&&from_json(expected.clone())),
        }
    })
}

fn interpolate(template: &str, manifest: &Value) -> Vec<String> {
    let mut pieces = template.split("${");
    let start = vec![pieces.next().unwrap_or_default().to_owned()];
    pieces.fold(start, |heads, piece| {
        let (path, tail) = piece.split_once('}').unwrap_or((piece, ""));
        let texts: Vec<&str> = field(manifest, path).into_iter().flat_map(|value| value.texts("")).collect();
        let paths = heads.iter().flat_map(|head| {
            texts.iter().filter(|text| !text.is_empty()).map(move |text| format!("{head}{text}{tail}"))
        });
        paths.take(MAX_PATHS).collect()
    })
}
