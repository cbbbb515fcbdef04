//! A dead-code check from request to verdict, shared by the operations that report such findings.

use fallow_checker::Judgement;
use fallow_dead_code::{BASELINE, DeadCodeFindings, DeadCodeReport, Options};
use fallow_findings::{Collector, Confidence};
use fallow_host::Error;
use fallow_project::Project;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::baseline::BaselinePlan;
use crate::id_query::{self, FindingIdQuery};
use crate::regression::{RegressionOutcome, RegressionParams};
use crate::run::Run;
use crate::sift::{Group, GroupParams, Sieve, Sifted};
use crate::type_aware::TypeAwareParams;
use crate::words::counted;
use crate::{BaselineParams, GateOutcome, NextStep, ReportFooter, ReportHeader, shell};

#[derive(Debug, Clone, Copy, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DeadCodeParams {
    /// Also list findings inside unused files, which are otherwise only counted.
    #[arg(long, global = true)]
    pub show_cascade: bool,
    /// Also report unused exports of entry points.
    #[arg(long, global = true)]
    pub include_entry_exports: bool,
}

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Scope")]
pub struct PickParams {
    /// Only findings in these files.
    #[arg(long, value_name = "PATH")]
    pub file: Vec<String>,
    /// Only the findings with these ids, and whether the missing ones are resolved.
    #[arg(long = "finding-id", value_name = "ID", value_delimiter = ',')]
    pub finding_ids: Vec<String>,
}

pub(crate) struct Check<'a> {
    pub params: DeadCodeParams,
    /// Absent where no rule that the checker could judge is reported.
    pub type_aware: Option<&'a TypeAwareParams>,
    /// The flags of the rules to report; empty for all.
    pub only: Vec<&'static str>,
    /// Those that the request spells out, which turns opt-in rules on.
    pub named: &'a [&'static str],
    pub finding_ids: &'a [String],
    pub baseline: &'a BaselineParams,
    pub regression: &'a RegressionParams,
    pub group: GroupParams,
}

#[derive(Serialize, Tsify)]
pub struct Checked {
    #[serde(flatten)]
    pub report: DeadCodeReport,
    #[serde(flatten)]
    pub outcome: CheckOutcome,
}

#[derive(Serialize, Tsify)]
pub struct CheckOutcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group<DeadCodeFindings>>>,
    #[serde(flatten)]
    pub sifted: Sifted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regression: Option<RegressionOutcome>,
    /// The file that `save_regression_baseline` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regression_saved_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding_id_query: Option<FindingIdQuery>,
    /// In a type-aware run: what the checker made of the findings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_aware: Option<Judgement>,
    /// On checks that were asked for and have nothing to go by.
    #[serde(skip)]
    remarks: Vec<fallow_project::Diagnostic>,
    /// For health to build on, unless a parameter changed what is found.
    #[serde(skip)]
    pub(crate) debts: Option<fallow_health::DeadCode>,
}

/// A report whose findings are only in `groups`.
#[derive(Serialize, Tsify)]
pub struct GroupedOutput {
    #[tsify(type = "\"dead-code-grouped\" | \"architecture-grouped\"")]
    pub(crate) kind: &'static str,
    pub(crate) schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub total_issues: usize,
    #[serde(flatten)]
    #[tsify(type = "CheckOutcome & Required<Pick<CheckOutcome, \"groups\" | \"grouped_by\">>")]
    pub outcome: CheckOutcome,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

/// The facts that the dead-code rules read.
pub(crate) fn wanted(project: &Project) -> Wanted {
    Wanted { modules: true, calls: fallow_architecture::needs_calls(project), ..Wanted::default() }
}

impl Check<'_> {
    pub fn run(self, run: &Run) -> Result<Checked, Error> {
        id_query::check_form(self.finding_ids)?;
        let (session, is_query) = (run.session, !self.finding_ids.is_empty());
        let DeadCodeParams { show_cascade, include_entry_exports } = self.params;
        // A query runs every rule, so that it can tell a finding that a filter hides from one that is gone.
        let options = Options {
            only: if is_query { Vec::new() } else { self.only.clone() },
            show_cascade,
            include_entry_exports,
        };
        let collector = &Collector::new(session, self.named);
        let mut report = run.stage("dead code", || fallow_dead_code::analyze_with(session, &options, collector));
        let is_as_configured = options.only.is_empty() && !include_entry_exports;
        let debts = is_as_configured.then(|| crate::operations::check_health::inputs::dead_code(&report.findings));
        let type_aware = self.type_aware.map_or(Ok(None), |params| params.judge(run, &mut report.findings))?;
        let existing = is_query.then(|| report.headlines().into_iter().map(|finding| finding.id).collect());

        let configured = session.project.config.baselines.dead_code.as_deref();
        let baseline = BaselinePlan { format: &BASELINE, params: self.baseline, configured, by_identity: false };
        let narrowings = Vec::from_iter((!self.only.is_empty()).then_some("issue-type-filter"));
        let mut sifted = Sieve { baseline, collector, narrowings }.sift(run, &mut report.findings)?;
        // What lay hidden in an unused file is not new once the file comes into use.
        let in_full = Options { show_cascade: true, ..options.clone() };
        let find = |state: &_| fallow_dead_code::analyze_with(state, &in_full, &Collector::new(state, self.named));
        sifted.audit(run, &mut report.findings, |it, found| it.dead_code(run, found, |state| find(state).headlines()));
        report.recount();
        let (regression, gate) = self.regression.compare(run, report.total_issues)?.unzip();
        let regression_saved_to = self.regression.save(run, &report)?;
        sifted.gates.extend(gate);
        let proven = self.type_aware.zip(type_aware.as_ref());
        sifted.gates.extend(proven.and_then(|(params, judgement)| params.checker.gate(run, &judgement.proof)));

        let finding_id_query = existing.map(|existing| {
            let is_reported = |flag| self.only.is_empty() || self.only.contains(&flag);
            sifted.headlines.retain(|finding| is_reported(finding.rule.flag) && self.finding_ids.contains(&finding.id));
            sifted.apply_to(&mut report.findings);
            report.recount();
            FindingIdQuery::new(run, self.finding_ids, &existing, &sifted, collector, include_entry_exports)
        });
        let groups = sifted.group(run, self.group, &report.findings, |part| part)?;
        Ok(Checked {
            report,
            outcome: CheckOutcome {
                groups,
                sifted,
                regression,
                regression_saved_to,
                finding_id_query,
                type_aware,
                debts,
                remarks: fallow_architecture::unconfigured(&session.project, &self.only),
            },
        })
    }
}

impl Checked {
    pub(crate) fn footer(&self, run: &Run) -> ReportFooter {
        let gates = [vec![self.gate(run)], self.outcome.sifted.gates.clone()].concat();
        let mut footer = run.report_footer(gates, self.next_steps(run), self.report.total_issues > 0);
        footer.workspace_diagnostics.extend_from_slice(&self.outcome.remarks);
        footer
    }

    pub(crate) fn into_grouped(self, run: &Run, kind: &'static str, schema_version: u32) -> GroupedOutput {
        let (footer, total_issues) = (self.footer(run), self.report.total_issues);
        GroupedOutput { kind, schema_version, header: run.header(), total_issues, outcome: self.outcome, footer }
    }

    pub(crate) fn gate(&self, run: &Run) -> GateOutcome {
        GateOutcome::on_findings("error-severity-findings", "dead-code", &self.outcome.sifted, run.context.policy)
    }

    pub(crate) fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let findings = &self.report.findings;
        let trace = |id, path: &str, name: &str, reason: &str| {
            let flag = shell::flag("trace", &format!("{path}:{name}"));
            let words: Vec<&str> = std::iter::once("dead-code").chain(flag.iter().map(String::as_str)).collect();
            run.next_step(id, &words, reason.to_owned())
        };
        let mut steps = Vec::new();
        if let Some(export) = findings.unused_exports.iter().min_by_key(|export| export.confidence != Confidence::High)
        {
            let reason = "See why an export counts as unused before you delete it";
            steps.push(trace("trace-unused-export", &export.location.path, &export.export_name, reason));
        }
        if !findings.unused_files.is_empty() {
            let reason = "Check that no entry point is missing before you delete a file".to_owned();
            steps.push(run.next_step("list-entry-points", &["list", "--entry-points"], reason));
        }
        if let Some(export) = findings.deprecated_exports_in_use.first() {
            let reason = "List every user of a deprecated export";
            steps.push(trace("trace-deprecated-export", &export.location.path, &export.export_name, reason));
        }
        if self.report.cascade_hidden > 0 && run.scope.is_whole() {
            let reason = format!("See {} hidden inside unused files", counted(self.report.cascade_hidden, "finding"));
            steps.push(run.next_step("show-cascade", &["dead-code", "--show-cascade"], reason));
        }
        steps.extend(self.narrowing_step(run));
        steps
    }

    /// Where several workspaces have findings, suggests the one with the most.
    fn narrowing_step(&self, run: &Run) -> Option<NextStep> {
        let packages = &run.session.project.packages;
        let mut counts = std::collections::BTreeMap::<&str, usize>::new();
        for package in self.outcome.sifted.headlines.iter().map(|finding| packages.owner(finding.path())) {
            if let Some(name) = package.name.as_deref().filter(|_| package.is_workspace) {
                *counts.entry(name).or_default() += 1;
            }
        }
        let (name, count) =
            counts.iter().max_by_key(|(_, count)| **count).filter(|_| counts.len() > 1 && run.scope.is_whole())?;
        let reason = format!("Take one workspace at a time; this one has {}", counted(*count, "finding"));
        Some(run.next_step("scope-workspaces", &["dead-code", &format!("--workspace={name}")], reason))
    }
}
