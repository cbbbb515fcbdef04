//! Bare `fallow`: dead code, duplication and health from one parse.

use fallow_findings::Headline;
use fallow_health::Debts;
use fallow_host::{Error, parallel};
use fallow_project::{Analysis as Part, Project};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analyze::{DeadCodeBody, DeadCodeParams};
use super::check_health::{HealthBody, HealthInputParams, HealthRequest, MatchingParams};
use super::find_dupes::{DupesBody, PrefixedCloneParams};
use crate::dead_code::{self, Check};
use crate::parts::{Analysis, AskedModes, PartParams};
use crate::regression::RegressionParams;
use crate::run::{Opening, Run};
use crate::sift::GroupParams;
use crate::type_aware::TypeAwareParams;
use crate::{BaselineParams, CommonParams, Context, Hints, Operation, ReportFooter, ReportHeader, ScopeParams};

pub struct Combined;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CombinedRequest {
    /// Name the JSON sections `check` and `dupes`.
    #[arg(long)]
    pub legacy_sections: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: PartParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: PrefixedCloneParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub baseline: BaselineParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub matching: MatchingParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub regression: RegressionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub health: HealthInputParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct CombinedOutput {
    #[tsify(type = "\"combined\"")]
    kind: &'static str,
    #[tsify(type = "16")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead_code: Option<DeadCodeBody>,
    /// `dead_code` under `legacy_sections`.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<DeadCodeBody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplication: Option<DupesBody>,
    /// `duplication` under `legacy_sections`.
    #[serde(skip_serializing_if = "Option::is_none")]
    dupes: Option<DupesBody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<HealthBody>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl CombinedOutput {
    pub fn dead_code(&self) -> Option<&DeadCodeBody> {
        self.dead_code.as_ref().or(self.check.as_ref())
    }

    pub fn duplication(&self) -> Option<&DupesBody> {
        self.duplication.as_ref().or(self.dupes.as_ref())
    }
}

impl Operation for Combined {
    const TOOL: &str = "combined";
    const COMMAND: &str = "";
    const SUMMARY: &str = "Find dead code, duplication and complexity in a TypeScript or JavaScript project";
    const HINTS: Hints = Hints { listed: false, ..Hints::SAVES };

    type Request = CombinedRequest;
    type Response = CombinedOutput;

    fn run(context: &Context, request: &CombinedRequest) -> Result<CombinedOutput, Error> {
        request.survey(context, |run, plan, bodies| Ok(plan.report(run, bodies)))
    }

    fn footer(response: &CombinedOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &CombinedOutput) -> Option<Vec<Headline>> {
        let dead_code = response.dead_code().map(|body| body.checked.outcome.sifted.headlines.clone());
        let parts = [
            dead_code,
            response.duplication().map(DupesBody::headlines),
            response.health.as_ref().map(HealthBody::headlines),
        ];
        Some(parts.into_iter().flatten().flatten().collect())
    }
}

impl CombinedRequest {
    /// Runs the analyses on one session, and hands `work` what they found.
    pub(crate) fn survey<T: Send>(
        &self,
        context: &Context,
        work: impl FnOnce(&Run, &Plan, Bodies) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.parts.check()?;
        let plan = Plan {
            request: self,
            health: HealthRequest {
                baseline: self.baseline_from(&self.parts.health_baseline),
                matching: self.matching,
                group: self.group,
                ..HealthRequest::of_bare_run(&self.health)
            },
            modes: self.parts.asked_modes(&self.common, context)?,
        };
        let history = plan.health.history().filter(|_| self.parts.selects(Analysis::Health));
        let common = &self.common.in_production_if(self.parts.production_dead_code);
        let opening = Opening { common, scope: Some(&self.scope), analysis: Part::DeadCode, history: history.as_ref() };
        context.open(
            &opening,
            |project| plan.stage(project, project.production).wanted,
            |run| work(run, &plan, plan.bodies(run)?),
        )
    }

    /// Only the dead-code baseline is saved by a bare run.
    fn baseline_from(&self, file: &Option<String>) -> BaselineParams {
        BaselineParams { baseline: file.clone(), save_baseline: None, ..self.baseline.clone() }
    }
}

/// The project is opened in the production mode of dead code. An analysis in the other mode needs a second parse.
pub(crate) struct Plan<'a> {
    request: &'a CombinedRequest,
    health: HealthRequest,
    modes: AskedModes,
}

/// The analyses that run in one production mode, and the facts that they read.
#[derive(Clone, Copy)]
struct Stage {
    dead_code: bool,
    dupes: bool,
    health: bool,
    wanted: Wanted,
}

pub(crate) type Bodies = (Option<DeadCodeBody>, Option<DupesBody>, Option<HealthBody>);

impl Plan<'_> {
    fn stage(&self, project: &Project, production: bool) -> Stage {
        let request = self.request;
        let [dupes_mode, health_mode] = self.modes.or_configured(&project.config);
        let dupes_enabled = project.config.duplicates.enabled || !request.parts.only.is_empty();
        let checks = request.parts.selects(Analysis::DeadCode) || request.parts.selects(Analysis::Architecture);
        let dead_code = checks && production == project.production;
        let dupes = request.parts.selects(Analysis::Dupes) && dupes_enabled && dupes_mode == production;
        let health = request.parts.selects(Analysis::Health) && health_mode == production;
        let others = [dead_code.then(|| dead_code::wanted(project)), health.then(|| self.health.wanted())];
        let wanted = others.into_iter().flatten().fold(Wanted { tokens: dupes, ..Wanted::default() }, Wanted::and);
        Stage { dead_code, dupes, health, wanted }
    }

    fn analyses(&self, run: &Run, stage: Stage) -> Result<Bodies, Error> {
        let request @ &CombinedRequest { group, ref baseline, ref regression, .. } = self.request;
        let check = Check {
            params: request.dead_code,
            type_aware: Some(&request.type_aware),
            only: request.parts.rule_flags(),
            named: &[],
            finding_ids: &[],
            baseline,
            regression,
            group,
        };
        let dupes = || {
            DupesBody::new(run, &request.clones.options(), &request.baseline_from(&request.parts.dupes_baseline), group)
        };
        let (dupes, checked) = parallel::join(|| stage.dupes.then(dupes), || stage.dead_code.then(|| check.run(run)));
        let (mut checked, mut dupes) = (checked.transpose()?, dupes.transpose()?);
        let known = Debts {
            dead_code: checked.as_mut().and_then(|checked| checked.outcome.debts.take()),
            duplication: dupes.as_mut().and_then(|body| body.debts.take()),
        };
        let health = stage.health.then(|| HealthBody::new(run, &self.health, known, self.health.wanted().tokens));
        Ok((checked.map(Into::into), dupes, health.transpose()?))
    }

    fn bodies(&self, run: &Run) -> Result<Bodies, Error> {
        let project = &run.session.project;
        let (dead_code, mut duplication, mut health) = self.analyses(run, self.stage(project, project.production))?;
        let rest = self.stage(project, !project.production);
        if rest.wanted != Wanted::default() {
            let (_, other_duplication, other_health) =
                run.in_other_mode(rest.wanted, |run| self.analyses(run, rest))?;
            (duplication, health) = (duplication.or(other_duplication), health.or(other_health));
        }
        Ok((dead_code, duplication, health))
    }

    fn report(&self, run: &Run, (dead_code, duplication, health): Bodies) -> CombinedOutput {
        let checked = dead_code.as_ref().map(|body| &body.checked);
        let mut gates = duplication.as_ref().map(|body| body.gates(run)).unwrap_or_default();
        gates.extend(checked.map(|checked| checked.gate(run)));
        gates.extend(health.iter().flat_map(|body| body.gates(run, &self.health)));
        // A program that asks for everything at once wants a survey, and gets a failing exit code only on request.
        let policy = run.context.policy;
        gates.iter_mut().for_each(|gate| gate.enforced = policy.for_person || policy.fail_on_issues);
        let sifted = [
            checked.map(|checked| &checked.outcome.sifted),
            duplication.as_ref().map(|body| &body.sifted),
            health.as_ref().map(|body| &body.sifted),
        ];
        crate::impact::note_bare_run(run, sifted, || {
            let CombinedRequest { dead_code, clones, health, .. } = self.request;
            format!("bare {:?}", (dead_code, clones.options(), &health.coverage, &health.coverage_root))
        });
        gates.extend(sifted.into_iter().flatten().flat_map(|sifted| sifted.gates.clone()));
        let mut steps = checked.map(|checked| checked.next_steps(run)).unwrap_or_default();
        if let Some(step) = duplication.as_ref().and_then(|body| body.next_step(run, &self.request.clones.options())) {
            steps.insert(steps.len().min(1), step);
        }
        steps.extend(health.as_ref().and_then(|body| body.next_step(run)));
        let has_findings = checked.is_some_and(|checked| checked.report.total_issues > 0)
            || duplication.as_ref().is_some_and(|body| !body.report.clone_groups.is_empty())
            || health.as_ref().is_some_and(|body| !body.figures.findings.is_empty());
        let mut footer = run.report_footer(gates, steps, has_findings);
        footer.warnings.extend(duplication.iter().filter_map(|body| body.warning.clone()));
        footer.warnings.extend(health.iter().flat_map(|body| body.warnings.clone()));

        let is_legacy = self.request.legacy_sections;
        let (check, dead_code) = if is_legacy { (dead_code, None) } else { (None, dead_code) };
        let (dupes, duplication) = if is_legacy { (duplication, None) } else { (None, duplication) };
        let header = run.header();
        CombinedOutput {
            kind: "combined",
            schema_version: 16,
            header,
            dead_code,
            check,
            duplication,
            dupes,
            health,
            footer,
        }
    }
}
