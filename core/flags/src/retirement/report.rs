//! The shape of the retirement report.

use std::collections::BTreeMap;

use clap::ValueEnum;
use fallow_findings::{Action, Location};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::vendor::VendorFlag;
use crate::FlagKind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum FlagAgeMode {
    #[default]
    Blame,
    Pickaxe,
    Off,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum RetirementOrder {
    #[default]
    Age,
    Sites,
    Name,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RetirementReason {
    SingleReadSite,
    TestOnly,
    LiteralConstant,
    IdenticalBranches,
    EmptyBranch,
    GuardsDeadCode,
    DefinedNeverRead,
    FullyRolledOut,
    ArchivedInVendor,
    MissingInVendor,
    VendorOnly,
}

impl RetirementReason {
    pub fn code(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

#[derive(Serialize, Tsify)]
pub struct FlagRetirement {
    /// The time of the HEAD commit, from which ages are counted.
    #[tsify(type = "string | null")]
    pub generated_at_clock: Option<String>,
    pub age_mode: FlagAgeMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor_state: Option<VendorSummary>,
    pub summary: RetirementSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_flag_age: Option<FlagAgeCheck>,
    pub flags: Vec<RetirementRow>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct VendorSummary {
    pub source: String,
    pub exported_at: String,
    #[tsify(type = "number | null")]
    pub export_age_days: Option<u32>,
    pub flags: usize,
}

/// Counts every flag in scope, whichever rows are listed.
#[derive(Serialize, Tsify)]
pub struct RetirementSummary {
    pub distinct_flags: usize,
    /// Those with a reason.
    pub candidates: usize,
    #[tsify(type = "Partial<Record<RetirementReason, number>>")]
    pub by_reason: BTreeMap<RetirementReason, usize>,
}

#[derive(Serialize, Tsify)]
pub struct FlagAgeCheck {
    #[tsify(type = "\"pass\" | \"exceeded\"")]
    pub status: &'static str,
    pub max_days: u32,
    pub exceeded: bool,
    /// Flags without an age.
    pub unmeasured: usize,
    pub flags: Vec<OverageFlag>,
}

#[derive(Serialize, Tsify)]
pub struct OverageFlag {
    pub flag_name: String,
    pub kind: FlagKind,
    pub age_days: u32,
}

#[derive(Serialize, Tsify)]
pub struct RetirementRow {
    pub flag_name: String,
    pub kind: FlagKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sdk_name: Option<String>,
    pub sites: Vec<FlagSite>,
    pub read_sites: usize,
    pub test_only: bool,
    /// The first commit that adds the name. Needs `flag_age: "pickaxe"`.
    #[tsify(type = "FlagCommit | null")]
    pub first_seen: Option<FlagCommit>,
    #[tsify(type = "FlagCommit | null")]
    pub oldest_surviving_site: Option<FlagCommit>,
    #[tsify(type = "FlagCommit | null")]
    pub last_touched: Option<FlagCommit>,
    #[tsify(type = "number | null")]
    pub age_days: Option<u32>,
    pub reasons: Vec<RetirementReason>,
    pub evidence: Vec<RetirementEvidence>,
    pub actions: Vec<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor: Option<VendorFlag>,
}

#[derive(Serialize, Tsify)]
pub struct FlagSite {
    #[serde(flatten)]
    pub location: Location,
    #[tsify(type = "\"read\" | \"definition\"")]
    pub role: &'static str,
    pub in_test: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FlagCommit {
    pub commit: String,
    pub date: String,
    #[serde(skip)]
    pub(super) time: i64,
}

#[derive(Serialize, Tsify)]
pub struct RetirementEvidence {
    pub reason: RetirementReason,
    pub path: String,
    pub line: u32,
    pub detail: String,
}

impl RetirementRow {
    pub(super) fn new(flag_name: &str, kind: FlagKind) -> Self {
        Self {
            flag_name: flag_name.to_owned(),
            kind,
            sdk_name: None,
            sites: Vec::new(),
            read_sites: 0,
            test_only: false,
            first_seen: None,
            oldest_surviving_site: None,
            last_touched: None,
            age_days: None,
            reasons: Vec::new(),
            evidence: Vec::new(),
            actions: Vec::new(),
            vendor: None,
        }
    }

    /// Reasons must come in the order of their enum.
    pub(super) fn add(&mut self, reason: RetirementReason, path: &str, line: u32, detail: impl Into<String>) {
        if self.reasons.is_empty() {
            self.actions
                .push(Action::manual("review-retirement", "Read the evidence, and decide whether the flag can go"));
        }
        if self.reasons.last() != Some(&reason) {
            self.reasons.push(reason);
        }
        self.evidence.push(RetirementEvidence { reason, path: path.to_owned(), line, detail: detail.into() });
    }
}
