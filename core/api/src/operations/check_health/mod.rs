//! `fallow health`, the tool `check_health`.

pub(crate) mod inputs;
mod report;
mod request;
pub(crate) mod snapshots;

use fallow_findings::Headline;
use fallow_health::{
    COVERAGE_GAPS_RULE, CoverageGaps, Debts, Exceeded, FileScore, FindingCounts, HealthFinding, HealthScore,
    HealthSummary, HealthTrend, LargeFunction, RefactoringTarget, TargetThresholds, ThresholdOverrideUse, VitalSigns,
};
use fallow_history::{Hotspot, HotspotReport};
use fallow_host::Error;
use fallow_project::{Analysis, Severity};
use fallow_runtime::RuntimeCoverage;
use fallow_styling::Styling;
use fallow_syntax::Wanted;
use serde::Serialize;
use serde_json::Number;
use tsify::Tsify;

pub use self::request::{BaselineMode, HealthInputParams, HealthRequest, HealthSection, MatchingParams};
use super::runtime::{self, Inquiry};
use crate::run::{Opening, Run};
use crate::sift::{Group, Sifted};
use crate::words::counted;
use crate::{
    Advice, Context, Family, GateOutcome, Hints, NextStep, Operation, Policy, ReportFooter, ReportHeader, ScopeParams,
    styling,
};

pub struct CheckHealth;

#[derive(Serialize, Tsify)]
pub struct HealthOutput {
    #[tsify(type = "\"health\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub body: HealthBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct HealthBody {
    #[tsify(type = "13")]
    schema_version: u32,
    /// Counts every finding, shown or not.
    pub summary: HealthSummary,
    /// The parts of the report that were asked for.
    pub sections: Vec<HealthSection>,
    #[serde(flatten)]
    pub figures: HealthFigures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_thresholds: Option<TargetThresholds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub large_functions: Option<Vec<LargeFunction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_gaps: Option<CoverageGaps>,
    #[serde(flatten)]
    #[tsify(type = "Partial<HotspotReport>")]
    pub history: Option<HotspotReport>,
    #[serde(flatten)]
    #[tsify(type = "Partial<Styling>")]
    pub styling: Option<Styling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_coverage: Option<RuntimeCoverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_trend: Option<HealthTrend>,
    /// The file that `save_snapshot` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot_saved_to: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub threshold_overrides: Vec<ThresholdOverrideUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions_meta: Option<ActionsMeta>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group<HealthOfGroup>>>,
    #[serde(flatten)]
    pub sifted: Sifted,
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
}

/// What the project and each group have alike.
#[derive(Serialize, Tsify)]
pub struct HealthFigures {
    pub findings: Vec<HealthFinding>,
    pub vital_signs: VitalSigns,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_score: Option<HealthScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<RefactoringTarget>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_scores: Option<Vec<FileScore>>,
}

#[derive(Serialize, Tsify)]
pub struct HealthOfGroup {
    pub files_analyzed: usize,
    #[serde(flatten)]
    pub counts: FindingCounts,
    #[serde(flatten)]
    pub figures: HealthFigures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hotspots: Option<Vec<Hotspot>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_trend: Option<HealthTrend>,
}

/// Why no action offers a suppression comment.
#[derive(Serialize, Tsify)]
pub struct ActionsMeta {
    suppression_hints_omitted: bool,
    #[tsify(type = "\"baseline-active\" | \"config-disabled\"")]
    reason: &'static str,
    #[tsify(type = "\"health-findings\"")]
    scope: &'static str,
}

impl ActionsMeta {
    fn new(has_baseline: bool, is_configured_on: bool) -> Option<Self> {
        let reason = if has_baseline { "baseline-active" } else { "config-disabled" };
        (has_baseline || !is_configured_on).then_some(Self {
            suppression_hints_omitted: true,
            reason,
            scope: "health-findings",
        })
    }
}

impl Operation for CheckHealth {
    const TOOL: &str = "check_health";
    const COMMAND: &str = "health";
    const SUMMARY: &str =
        "Score the project, and find complex or untested functions, hotspots and what to refactor first";
    const HINTS: Hints = Hints::SAVES;
    const FAMILY: Family = Family::Health;
    const GUIDE: &[Advice] = &[
        (
            "sections",
            "With no section named, the report has `findings`, `health_score`, `file_scores`, `hotspots` and `targets`. \
             Naming any leaves out the rest. The score is the same whichever are named.",
        ),
        (
            "order",
            "`findings` follows `sort`, and `targets` starts with the best return for the effort. With `top`, `summary` \
             still counts every function.",
        ),
        (
            "metrics",
            "Cyclomatic complexity counts the paths that tests must cover. Cognitive complexity grows with \
             nesting, and tells better what is hard to read. `complexity_breakdown` gives the lines that add to each.",
        ),
        (
            "coverage",
            "CRAP is high for a function with many paths and few tests. Without `coverage` it rests on an estimate from \
             what the tests import, and `coverage_source` says so. A finding's first action is `add-tests` or \
             `increase-coverage` if tests can clear it, and else `refactor-function`.",
        ),
    ];

    type Request = HealthRequest;
    type Response = HealthOutput;

    fn run(context: &Context, request: &HealthRequest) -> Result<HealthOutput, Error> {
        // On their own, targets are worth the clones for their evidence and the history for their rank.
        let has_targets = request.shows(HealthSection::Targets);
        let wanted = request.wanted().and(Wanted { tokens: has_targets, ..Wanted::default() });
        let history = request.history().or_else(|| has_targets.then(|| request.history_request()));
        let scope = ScopeParams { no_package_baselines: true, ..request.scope.clone() };
        let opening = Opening {
            common: &request.common,
            scope: Some(&scope),
            analysis: Analysis::Health,
            history: history.as_ref(),
        };
        context.open(
            &opening,
            |_| wanted,
            |run| {
                let mut body = HealthBody::new(run, request, Debts::default(), wanted.tokens)?;
                body.runtime_coverage = Inquiry::of_health(request).map(|it| it.answer(run, None)).transpose()?;
                let gates = [body.gates(run, request), body.sifted.gates.clone()].concat();
                let steps = Vec::from_iter(body.next_step(run));
                let mut footer = run.report_footer(gates, steps, !body.figures.findings.is_empty());
                footer.gate_outcomes.values_mut().for_each(|gate| gate.enforced &= !request.report_only);
                footer.warnings.extend_from_slice(&body.warnings);
                footer.warnings.extend(body.runtime_coverage.iter().flat_map(runtime::warnings));
                if request.type_aware.asked() == Some(true) {
                    footer
                        .warnings
                        .push("type_aware had no effect: health lists no dead code. Pass it to analyze.".into());
                }
                Ok(HealthOutput { kind: "health", header: run.header(), body, footer })
            },
        )
    }

    fn footer(response: &HealthOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &HealthOutput) -> Option<Vec<Headline>> {
        Some(response.body.headlines())
    }
}

impl HealthBody {
    /// Those that `top` leaves in.
    pub(crate) fn headlines(&self) -> Vec<Headline> {
        let of_runtime = self.runtime_coverage.as_ref().map(RuntimeCoverage::headlines).unwrap_or_default();
        let of_styles = styling::headlines(self.styling.as_ref());
        [&self.sifted.headlines[..self.figures.findings.len()], &of_styles, &of_runtime].concat()
    }

    pub(crate) fn gates(&self, run: &Run, request: &HealthRequest) -> Vec<GateOutcome> {
        let mut gates = Vec::from_iter(self.findings_gate(run, request));
        if let Some((least, health)) =
            request.min_score.map(|least| least.get()).zip(self.figures.health_score.as_ref())
        {
            let cause = format!("a health score of {} against a minimum of {least}", health.score);
            let observed = Number::from_f64(health.score).unwrap_or(0.into());
            gates.push(GateOutcome {
                threshold: Some(least),
                ..GateOutcome::new("health-min-score", health.score < least, observed, cause)
            });
        }
        let fails_on_gaps = run.session.project.config.severity(COVERAGE_GAPS_RULE, Severity::Off) == Severity::Error;
        if let Some(gaps) = self.coverage_gaps.as_ref().filter(|_| fails_on_gaps) {
            let count = gaps.files.len() + gaps.exports.len();
            gates.push(GateOutcome::new(
                "health-coverage-gaps",
                count > 0,
                count.into(),
                counted(count, "coverage gap"),
            ));
        }
        gates.extend(self.styling.as_ref().map(|report| styling::gate(run, report)));
        // `--ci` would otherwise fail a passing project on the day that it adds a capture.
        let errors_only = Policy { fail_on_issues: false, ..run.context.policy };
        gates.extend(self.runtime_coverage.as_ref().map(|report| runtime::gate(report, errors_only)));
        gates
    }

    fn findings_gate(&self, run: &Run, request: &HealthRequest) -> Option<GateOutcome> {
        let (all, policy) = (&self.sifted.headlines, run.context.policy);
        let Some(least) = request.min_severity else {
            let judged = if request.shows(HealthSection::Complexity) { &all[..] } else { &[] };
            return request
                .min_score
                .is_none()
                .then(|| GateOutcome::on_headlines("health-findings", "complexity", judged, policy));
        };
        let grave: Vec<Headline> = all.iter().filter(|finding| least.is_reached_by(finding)).cloned().collect();
        let gate = GateOutcome::on_headlines("health-min-severity", "complexity", &grave, policy);
        Some(GateOutcome {
            threshold_label: Some(least.name()),
            cause: format!("{} from {} up", gate.cause, least.name()),
            ..gate
        })
    }

    pub(crate) fn next_step(&self, run: &Run) -> Option<NextStep> {
        let is_unexplained = |it: &HealthFinding| it.contributions.is_none() && it.exceeded != Exceeded::FileLines;
        let reason = "See which lines make a function complex".to_owned();
        let step =
            || run.next_step("complexity-breakdown", &["health", "--complexity", "--complexity-breakdown"], reason);
        self.figures.findings.iter().any(is_unexplained).then(step)
    }
}
