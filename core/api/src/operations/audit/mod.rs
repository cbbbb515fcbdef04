//! `fallow audit`, the tool `audit`: the findings of a change, and a verdict on it.

mod auditor;
mod request;
mod verdict;

use std::sync::OnceLock;

use fallow_docs::Versions;
use fallow_findings::Headline;
use fallow_health::Debts;
use fallow_host::{Error, parallel};
use fallow_project::{Project, Severity};
use fallow_review::{Change, Comparison};
use fallow_runtime::RuntimeCoverage;
use fallow_syntax::Wanted;
use serde::Serialize;
use tsify::Tsify;

pub(crate) use self::auditor::Auditor;
pub use self::auditor::{AuditPart, Audited};
pub use self::request::AuditRequest;
use self::request::Settings;
use self::verdict::Judge;
pub(crate) use self::verdict::NEW_CLONE_RULE;
pub use self::verdict::{AuditAttribution, AuditSummary, AuditVerdict};
use super::analyze::DeadCodeBody;
use super::check_health::HealthBody;
use super::docs::advice::DocsAdvice;
use super::find_dupes::DupesBody;
use super::runtime::{self, Inquiry};
use crate::dead_code::{self, Check};
use crate::params::invalid;
use crate::review::{ChangeHeader, Reviewing};
use crate::run::Run;
use crate::{Advice, Context, Family, NextStep, Operation, ReportFooter, ReportHeader};

pub struct Audit;

#[derive(Serialize, Tsify)]
pub struct AuditOutput {
    #[tsify(type = "\"audit\"")]
    kind: &'static str,
    #[tsify(type = "15")]
    schema_version: u32,
    #[tsify(type = "\"audit\"")]
    command: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub body: AuditBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct AuditBody {
    pub verdict: AuditVerdict,
    #[serde(flatten)]
    pub change: ChangeHeader,
    pub summary: AuditSummary,
    pub attribution: AuditAttribution,
    /// In every list, what the change introduced comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead_code: Option<DeadCodeBody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplication: Option<DupesBody>,
    /// It holds the styling findings too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<HealthBody>,
    /// Present when the change may make docs false. It has no bearing on the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docs: Option<DocsAdvice>,
    /// What a capture says about the changed functions. It has no bearing on the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_coverage: Option<RuntimeCoverage>,
    #[serde(skip)]
    pub tally: Vec<Audited>,
    /// The findings behind the verdict, each with the severity that it has there.
    #[serde(skip)]
    pub gated: Vec<Headline>,
}

impl Operation for Audit {
    const TOOL: &str = "audit";
    const COMMAND: &str = "audit";
    const SUMMARY: &str =
        "Judge a change before you commit: pass, warn or fail on the dead code, complexity, clones and styles it adds";
    const FAMILY: Family = Family::Review;
    const GUIDE: &[Advice] = &[
        (
            "verdict",
            "Fix the findings with `introduced: true`; they include what the change left unused in other files. The \
             rest were there before. `attribution: \"worsened\"` marks a complex function that has grown.",
        ),
        ("base", "Pass `base: \"HEAD\"` for only what is not committed yet, and `staged` for only what is staged."),
    ];

    type Request = AuditRequest;
    type Response = AuditOutput;

    fn run(context: &Context, request: &AuditRequest) -> Result<AuditOutput, Error> {
        request.audit(context, None, |run, comparison, body, footer| {
            crate::impact::note_audit(&*context.host, run, request, comparison.change, &body);
            Ok(AuditOutput { kind: "audit", schema_version: 15, command: "audit", header: run.header(), body, footer })
        })
    }

    fn footer(response: &AuditOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &AuditOutput) -> Option<Vec<Headline>> {
        Some(response.body.gated.clone())
    }
}

impl AuditRequest {
    /// Audits the change, and hands the result to `finish` while both states of the project are at hand.
    pub(crate) fn audit<T: Send>(
        &self,
        context: &Context,
        history: Option<&fallow_history::Request>,
        finish: impl FnOnce(&Run, &Comparison, AuditBody, ReportFooter) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.parts.check()?;
        if self.baseline.save_baseline.is_some() {
            return Err(invalid("an audit sees only a part of the findings, so it saves no baseline".to_owned())
                .with_help("Save one with `fallow dead-code`, `fallow health` or `fallow dupes`."));
        }
        // Set only for a change that can touch the docs.
        let versions = OnceLock::new();
        let wanted = |project: &Project, change: &Change| {
            let compared = (self.docs != Some(false)).then(|| Versions::of(change));
            let outline =
                compared.filter(|it| it.may_touch_docs(project, change)).is_some_and(|it| versions.set(it).is_ok());
            let is_deep = auditor::is_styling_deep(self.settings(&project.config, context.policy), change);
            let of_styles = if is_deep { fallow_styling::wanted() } else { Wanted::default() };
            dead_code::wanted(project)
                .and(of_styles)
                .and(self.runtime.wanted())
                .and(Wanted { outline, ..Wanted::NOTHING })
        };
        let common = &self.common.in_production_if(self.parts.production_dead_code);
        context.compare(&Reviewing { params: &self.change, common, history }, wanted, |run, comparison| {
            let advise = || versions.get().and_then(|versions| DocsAdvice::of(run, comparison, versions));
            let (report, docs) = parallel::join(|| self.report(run, comparison), advise);
            let (body, footer) = report?;
            finish(run, comparison, AuditBody { docs, ..body }, footer)
        })
    }

    fn report(&self, run: &Run, comparison: &Comparison) -> Result<(AuditBody, ReportFooter), Error> {
        let config = &run.session.project.config;
        let settings = self.settings(config, run.context.policy);
        let auditor = Auditor::new(comparison, settings, self.show_inherited);
        let (dead_code, mut duplication, complexity) = self.analyses(&run.audited_by(&auditor), settings)?;
        // A family repeats its groups, which is worth the room only for new ones.
        if let Some(report) = duplication.as_mut().map(|body| &mut body.report) {
            report.clone_families.retain(|family| family.groups.iter().any(|group| group.introduced == Some(true)));
            report.clone_families_shown = report.clone_families.len();
            report.clone_families_omitted = report.stats.clone_families - report.clone_families_shown;
        }
        let tally = auditor.into_tally();

        let is_over_threshold = duplication.as_ref().is_some_and(|body| body.is_project_over_threshold);
        let new_clone = config.rules.get(&[NEW_CLONE_RULE]).or(is_over_threshold.then_some(Severity::Error));
        let gated = Judge { settings, new_clone }.gated(&tally);
        let is_unread = |(_, module): &(_, &fallow_graph::Module)| {
            comparison.change.touches(&module.path) && !module.is_understood() && module.folder.is_none()
        };
        let (verdict, gate) = verdict::conclude(&gated, run.session.sources().filter(is_unread).count(), settings.gate);

        let sifted = [
            dead_code.as_ref().map(|body| &body.checked.outcome.sifted),
            duplication.as_ref().map(|body| &body.sifted),
            complexity.as_ref().map(|body| &body.sifted),
        ];
        let of_baselines = sifted.into_iter().flatten().flat_map(|sifted| sifted.gates.clone());
        let gates = of_baselines.filter(|gate| gate.name != "stale-baseline").chain([gate]).collect();
        let change = ChangeHeader::new(comparison.change);
        let (summary, attribution) = (AuditSummary::new(&tally), AuditAttribution::new(&tally, settings));
        let runtime_coverage = Inquiry::of_audit(self).map(|it| it.answer(run, Some(comparison.change))).transpose()?;
        let body = AuditBody {
            verdict,
            change,
            summary,
            attribution,
            dead_code,
            duplication,
            complexity,
            docs: None,
            runtime_coverage,
            tally,
            gated,
        };
        let mut footer = run.report_footer(gates, body.next_steps(run), !body.tally.is_empty());
        // Of what is only worth knowing, a reviewer needs the part about the change.
        footer.workspace_diagnostics.retain(|it| {
            it.degrades_analysis || comparison.change.touches(&it.path) || run.session.module_at(&it.path).is_none()
        });
        footer.warnings.extend(body.complexity.iter().flat_map(|body| body.warnings.clone()));
        footer.warnings.extend(body.runtime_coverage.iter().flat_map(runtime::warnings));
        Ok((body, footer))
    }

    fn analyses(&self, run: &Run, settings: Settings) -> Result<Bodies, Error> {
        let Project { config, root, .. } = &run.session.project;
        let (parts, configured) = (&self.parts, &config.audit);
        let baseline = |given: Option<&String>, configured| self.baseline(given, configured, root);
        let dead_code_baseline = self.dead_code_baseline.as_ref().or(self.baseline.baseline.as_ref());
        let check = Check {
            params: self.dead_code,
            type_aware: Some(&self.type_aware),
            only: parts.rule_flags(),
            named: &[],
            finding_ids: &[],
            baseline: &baseline(dead_code_baseline, &configured.dead_code_baseline),
            regression: &Default::default(),
            group: self.group,
        };
        let dupes_baseline = baseline(parts.dupes_baseline.as_ref(), &configured.dupes_baseline);
        let health = self.health(baseline(parts.health_baseline.as_ref(), &configured.health_baseline), settings.css);
        let [dupes_mode, health_mode] = parts.asked_modes(&self.common, run.context)?.or_configured(config);
        let dupes = |run: &Run| DupesBody::new(run, &Default::default(), &dupes_baseline, self.group);
        let health = |run: &Run| HealthBody::new(run, &health, Debts::default(), false);
        let (checked, (dupes, health)) = parallel::join(
            || settings.dead_code.then(|| check.run(run)),
            || {
                parallel::join(
                    || settings.dupes.then(|| run.in_mode(dupes_mode, dupes)),
                    || settings.health.then(|| run.in_mode(health_mode, health)),
                )
            },
        );
        Ok((checked.transpose()?.map(Into::into), dupes.transpose()?, health.transpose()?))
    }
}

type Bodies = (Option<DeadCodeBody>, Option<DupesBody>, Option<HealthBody>);

impl AuditBody {
    /// Only for what bears on the verdict.
    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let is_gated = |rule: &str| self.gated.iter().any(|finding| finding.rule.id == rule);
        let of_dead_code = self.dead_code.iter().flat_map(|body| body.checked.next_steps(run));
        let is_relevant = |step: &NextStep| match step.id.as_str() {
            "trace-unused-export" => is_gated("unused-export"),
            "list-entry-points" => is_gated("unused-file"),
            _ => false,
        };
        let dupes = self.duplication.as_ref().filter(|_| is_gated(fallow_dupes::RULE.id));
        let health = self.complexity.as_ref().filter(|_| is_gated(fallow_health::RULE.id));
        (of_dead_code.filter(is_relevant))
            .chain(dupes.and_then(|body| body.next_step(run, &Default::default())))
            .chain(health.and_then(|body| body.next_step(run)))
            .collect()
    }
}
