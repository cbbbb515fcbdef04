//! What an audit is asked for, and the settings that follow from that and the config.

use fallow_project::{AuditGate, Config, Severity};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::dead_code::DeadCodeParams;
use crate::operations::check_health::{HealthInputParams, HealthRequest, MatchingParams};
use crate::operations::runtime::RuntimeParams;
use crate::parts::{Analysis, PartParams};
use crate::review::ChangeParams;
use crate::sift::GroupParams;
use crate::type_aware::TypeAwareParams;
use crate::values::{NonNegative, on_or_off};
use crate::{BaselineParams, CommonParams, Policy};

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct AuditRequest {
    /// Which findings decide the verdict (default new-only).
    #[arg(long, value_name = "GATE")]
    pub gate: Option<AuditGate>,
    /// The severity of a complex function that has grown (default warn).
    #[arg(long, value_name = "LEVEL")]
    pub worsened: Option<Severity>,
    /// Fail on new warnings too.
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub fail_on_warnings: Option<bool>,
    /// Do not, whatever the config says.
    #[arg(long, conflicts_with = "fail_on_warnings")]
    #[serde(skip)]
    pub no_fail_on_warnings: bool,
    /// List every inherited finding, not just the first few.
    #[arg(long)]
    pub show_inherited: bool,
    /// False leaves out styles.
    #[arg(long = "no-css", num_args = 0, default_missing_value = "false", help = "Leave out styles")]
    pub css: Option<bool>,
    /// False leaves out the advice on docs.
    #[arg(long = "no-docs", num_args = 0, default_missing_value = "false", help = "Leave out the advice on docs")]
    pub docs: Option<bool>,
    /// Search the whole project for unused and undefined styles (default: if styles changed).
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub css_deep: Option<bool>,
    /// Never do.
    #[arg(long, conflicts_with = "css_deep")]
    #[serde(skip)]
    pub no_css_deep: bool,
    /// Report functions from this CRAP score (default 30; 0 is off).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub max_crap: Option<NonNegative>,
    /// Istanbul's coverage-final.json, or its folder, for exact CRAP scores.
    #[arg(long, global = true, value_name = "PATH")]
    pub coverage: Option<String>,
    /// The absolute path that the project had where coverage was recorded.
    #[arg(long, global = true, value_name = "DIR")]
    pub coverage_root: Option<String>,
    /// Names the hook that runs this audit, for `fallow impact`.
    #[arg(long, value_name = "NAME")]
    #[serde(skip)]
    pub gate_marker: Option<String>,
    /// No effect: workspace_diagnostics always names what was skipped.
    #[arg(skip)]
    pub explain_skipped: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub runtime: RuntimeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: PartParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    /// The baseline for dead code.
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub dead_code_baseline: Option<String>,
    /// Match a health baseline by counts in each file (default), or by function name.
    #[arg(skip)]
    pub health_baseline_mode: Option<crate::operations::check_health::BaselineMode>,
    /// Ignore the baselines that the config names.
    #[arg(skip)]
    pub no_baseline: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub baseline: BaselineParams,
    #[command(flatten)]
    #[serde(skip)]
    pub matching: MatchingParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: ChangeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

/// A parameter beats the config.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub gate: AuditGate,
    pub worsened: Severity,
    pub fails_on_warnings: bool,
    pub dead_code: bool,
    pub dupes: bool,
    pub health: bool,
    pub css: bool,
    /// `None` leaves it to the change.
    pub css_deep: Option<bool>,
}

impl AuditRequest {
    pub(super) fn settings(&self, config: &Config, policy: Policy) -> Settings {
        let audit = &config.audit;
        let is_on = |analysis, configured: Option<bool>| {
            self.parts.selects(analysis) && (configured != Some(false) || !self.parts.only.is_empty())
        };
        let fails_on_warnings = on_or_off(self.fail_on_warnings, self.no_fail_on_warnings);
        Settings {
            gate: self.gate.or(audit.gate).unwrap_or(AuditGate::NewOnly),
            worsened: self.worsened.or(audit.worsened).unwrap_or(Severity::Warn),
            fails_on_warnings: fails_on_warnings.or(audit.fail_on_warnings).unwrap_or(policy.fail_on_issues),
            dead_code: is_on(Analysis::DeadCode, audit.dead_code) || is_on(Analysis::Architecture, audit.dead_code),
            dupes: is_on(Analysis::Dupes, audit.dupes.or(Some(config.duplicates.enabled))),
            health: is_on(Analysis::Health, audit.health),
            css: self.css.or(audit.css).unwrap_or(true),
            css_deep: on_or_off(self.css_deep, self.no_css_deep).or(audit.css_deep.filter(|is_on| !is_on)),
        }
    }

    pub(super) fn baseline(&self, given: Option<&String>, configured: &Option<String>, root: &str) -> BaselineParams {
        let no_baseline = self.no_baseline || self.baseline.no_baseline;
        let configured = configured.as_ref().filter(|_| !no_baseline).map(|file| format!("{root}/{file}"));
        BaselineParams { baseline: given.cloned().or(configured), no_baseline, ..self.baseline.clone() }
    }

    pub(crate) fn health(&self, baseline: BaselineParams, css: bool) -> HealthRequest {
        let (coverage, coverage_root) = (self.coverage.clone(), self.coverage_root.clone());
        let mut request = HealthRequest {
            max_crap: self.max_crap,
            inputs: HealthInputParams { coverage, coverage_root, ..Default::default() },
            matching: MatchingParams { baseline_mode: self.health_baseline_mode.or(self.matching.baseline_mode) },
            group: self.group,
            baseline,
            ..HealthRequest::default()
        };
        (request.sections.complexity, request.sections.css) = (true, css);
        request
    }
}
