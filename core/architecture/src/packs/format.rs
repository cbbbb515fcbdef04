//! A rule pack as it is written.

use fallow_project::{GlobText, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Rules that ban calls, imports and exports. List the file under `rulePacks` in the config.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "fallow rule pack")]
pub struct RulePack {
    /// For editors.
    #[serde(default, rename = "$schema")]
    _schema: Option<String>,
    /// The version of this format, which is 1.
    #[serde(rename = "version")]
    #[schemars(extend("enum" = [1]))]
    _version: u32,
    /// Unique among the packs, in ASCII letters, digits, `.`, `_` and `-`.
    pub(super) name: String,
    /// What the pack is for.
    #[serde(default, rename = "description")]
    _description: Option<String>,
    /// At least one.
    pub(super) rules: Vec<PackRule>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PackRule {
    /// Unique in the pack, in ASCII letters, digits, `.`, `_` and `-`.
    pub id: String,
    /// What the rule bans.
    pub kind: PolicyKind,
    /// Shown with each finding: what to do instead.
    #[serde(default)]
    pub message: Option<String>,
    /// In place of the config's severity for `policy-violation`, unless that is `off`.
    #[serde(default)]
    pub severity: Option<Severity>,
    /// The files that the rule applies to; all by default.
    #[serde(default)]
    #[schemars(with = "Vec<GlobText>")]
    pub files: Vec<String>,
    /// Files that it does not apply to.
    #[serde(default)]
    #[schemars(with = "Vec<GlobText>")]
    pub exclude: Vec<String>,
    /// The zones that it applies to; everywhere by default.
    #[serde(default)]
    pub zones: Vec<String>,
    /// For `banned-call`: patterns such as `fetch`, `child_process.*` and `*.query`.
    #[serde(default)]
    pub callees: Vec<String>,
    /// For `banned-import`: specifiers, each with its subpaths. `name/*` bans only the subpaths.
    #[serde(default)]
    pub specifiers: Vec<String>,
    /// For `banned-import`: the names that may still be imported, with `default` for the default export.
    #[serde(default)]
    pub allow_names: Vec<String>,
    /// For `banned-export`: names. One that ends in `*` is a prefix.
    #[serde(default)]
    pub exports: Vec<String>,
    /// For `banned-import` and `banned-export`: lets types pass.
    #[serde(default)]
    pub ignore_type_only: bool,
    /// For `banned-effect`, which is not checked.
    #[serde(default)]
    pub effects: Vec<String>,
    /// For `gdp-proof-producer`, which is not checked.
    #[serde(default)]
    pub allowed_files: Vec<String>,
    /// For `gdp-proof-producer`, which is not checked.
    #[serde(default)]
    pub proof_kinds: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum PolicyKind {
    BannedCall,
    BannedImport,
    BannedExport,
    BannedEffect,
    GdpProofProducer,
}

impl PolicyKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BannedCall => "banned-call",
            Self::BannedImport => "banned-import",
            Self::BannedExport => "banned-export",
            Self::BannedEffect => "banned-effect",
            Self::GdpProofProducer => "gdp-proof-producer",
        }
    }

    pub(crate) fn is_checked(self) -> bool {
        !matches!(self, Self::BannedEffect | Self::GdpProofProducer)
    }
}

impl PackRule {
    /// The field that says what the rule bans, and its entries.
    pub fn patterns(&self) -> (&'static str, &[String]) {
        match self.kind {
            PolicyKind::BannedCall => ("callees", &self.callees),
            PolicyKind::BannedImport => ("specifiers", &self.specifiers),
            PolicyKind::BannedExport => ("exports", &self.exports),
            PolicyKind::BannedEffect => ("effects", &self.effects),
            PolicyKind::GdpProofProducer => ("allowedFiles", &self.allowed_files),
        }
    }

    /// A field that is set, and belongs to another kind.
    pub fn foreign_field(&self) -> Option<&'static str> {
        use PolicyKind::{BannedCall, BannedEffect, BannedExport, BannedImport, GdpProofProducer};
        let fields: [(_, _, &[PolicyKind]); 8] = [
            ("callees", !self.callees.is_empty(), &[BannedCall]),
            ("specifiers", !self.specifiers.is_empty(), &[BannedImport]),
            ("allowNames", !self.allow_names.is_empty(), &[BannedImport]),
            ("exports", !self.exports.is_empty(), &[BannedExport]),
            ("ignoreTypeOnly", self.ignore_type_only, &[BannedImport, BannedExport]),
            ("effects", !self.effects.is_empty(), &[BannedEffect]),
            ("allowedFiles", !self.allowed_files.is_empty(), &[GdpProofProducer]),
            ("proofKinds", !self.proof_kinds.is_empty(), &[GdpProofProducer]),
        ];
        fields.into_iter().find(|(_, is_set, kinds)| *is_set && !kinds.contains(&self.kind)).map(|(name, ..)| name)
    }
}
