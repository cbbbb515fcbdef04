//! Marks in a schema that tell the reader of a file what to check beyond types.

use regex::bytes::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::Globs;

/// On a property: the key loads, and nothing reads it.
pub(super) const UNSUPPORTED: &str = "x-unsupported";
/// On a schema: an unknown key anywhere below gives a remark, not an error.
pub(super) const LENIENT: &str = "x-lenient";

// Stands in a schema for a string that must be a valid glob: `#[schemars(with = "Vec<GlobText>")]`.
// A doc comment on an inlined type would be repeated wherever it is used.
#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "glob"))]
pub struct GlobText(pub String);

/// A schema transform that adds keys which load without effect: `#[schemars(transform = unsupported(&["key"]))]`.
pub fn unsupported(keys: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| {
        let properties = schema.ensure_object().entry("properties").or_insert_with(|| json!({}));
        for key in keys {
            properties[key] = json!({ "description": "Accepted, but has no effect.", UNSUPPORTED: true });
        }
    }
}

/// `\w` and `(?i)` mean ASCII here, which needs none of the Unicode tables that the build leaves out.
pub(super) fn compile_regex(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).unicode(false).build()
}

pub(super) fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

// A list of globs, compiled as it is read.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
#[schemars(inline, with = "Vec<GlobText>")]
pub struct GlobList {
    written: Vec<String>,
    globs: Globs,
}

impl GlobList {
    pub fn matches(&self, path: &str) -> bool {
        self.globs.matches(path)
    }
}

impl From<Vec<String>> for GlobList {
    fn from(written: Vec<String>) -> Self {
        Self { globs: Globs::new(&written), written }
    }
}

impl From<GlobList> for Vec<String> {
    fn from(list: GlobList) -> Self {
        list.written
    }
}

// One glob, compiled as it is read.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[schemars(inline, with = "GlobText")]
pub struct GlobPattern(GlobList);

impl GlobPattern {
    pub fn matches(&self, path: &str) -> bool {
        self.0.matches(path)
    }
}

impl From<String> for GlobPattern {
    fn from(written: String) -> Self {
        Self(vec![written].into())
    }
}

impl From<GlobPattern> for String {
    fn from(pattern: GlobPattern) -> Self {
        pattern.0.written.concat()
    }
}
