//! Marks in a schema that tell the reader of a file what to check beyond types.

use schemars::{JsonSchema, Schema, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Globs;

/// On a property: the key loads, and nothing reads it.
pub(super) const UNSUPPORTED: &str = "x-unsupported";
/// On a schema: an unknown key anywhere below gives a remark, not an error.
pub(super) const LENIENT: &str = "x-lenient";

/// Stands in a schema for a string that must be a valid glob: `#[schemars(with = "Vec<GlobText>")]`.
#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "glob"))]
pub struct GlobText(pub String);

/// A schema transform that adds keys which load without effect: `#[schemars(transform = unsupported(&["key"]))]`.
pub fn unsupported(keys: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| {
        for key in keys {
            let property = json_schema!({ "description": "Accepted, but has no effect.", UNSUPPORTED: true });
            schema.ensure_object()["properties"][key] = property.into();
        }
    }
}

pub(super) fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A list of globs, compiled as it is read.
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
