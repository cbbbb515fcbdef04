//! Bare `fallow`: dead code, duplication and health from one parse.

use fallow_findings::Headline;
use fallow_host::{Error, parallel};
use fallow_project::{Analysis as Part, Project};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analyze::{DeadCodeBody, DeadCodeParams};
use super::check_architecture;
use super::check_health::{HealthBody, MatchingParams};
use super::find_dupes::{DupesBody, PrefixedCloneParams};
use crate::dead_code::{self, Check};
use crate::params::invalid;
use crate::regression::RegressionParams;
use crate::run::Run;
use crate::sift::GroupParams;
use crate::{BaselineParams, CommonParams, Context, Hints, Operation, ReportFooter, ReportHeader, ScopeParams};

pub struct Combined;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Analysis {
    #[value(alias = "check")]
    #[serde(alias = "check")]
    DeadCode,
    Dupes,
    Health,
    /// The part of dead-code that is about cycles, boundaries and rule packs.
    Architecture,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CombinedRequest {
    /// Run only these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub only: Vec<Analysis>,
    /// Leave out these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub skip: Vec<Analysis>,
    /// Name the JSON sections `check` and `dupes`.
    #[arg(long)]
    pub legacy_sections: bool,
    /// Production mode for dead code alone.
    #[arg(long)]
    pub production_dead_code: bool,
    /// Production mode for duplication alone.
    #[arg(long)]
    pub production_dupes: bool,
    /// Production mode for health alone.
    #[arg(long)]
    pub production_health: bool,
    /// The baseline for duplication; --baseline is that for dead code.
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub dupes_baseline: Option<String>,
    /// The baseline for health.
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub health_baseline: Option<String>,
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
        if !<Analysis as clap::ValueEnum>::value_variants().iter().any(|&analysis| request.selects(analysis)) {
            return Err(invalid("every analysis is skipped, so there is nothing to run".to_owned())
                .with_help("Leave at least one of dead-code, dupes and health in."));
        }
        let plan = Plan {
            request,
            dupes_mode: request.common_for(request.production_dupes).options_for(context, Part::Dupes)?.production,
            health_mode: request.common_for(request.production_health).options_for(context, Part::Health)?.production,
        };
        let wanted = |project: &Project| plan.wanted(project, project.production);
        context.analyze_in(&request.common_for(request.production_dead_code), &request.scope, wanted, |run| {
            plan.report(run)
        })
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
    fn selects(&self, analysis: Analysis) -> bool {
        let is_named = |list: &[Analysis]| {
            list.contains(&analysis)
                || (analysis == Analysis::Architecture
                    && list.contains(&Analysis::DeadCode)
                    && !self.only.contains(&analysis))
        };
        (self.only.is_empty() || is_named(&self.only)) && !is_named(&self.skip)
    }

    /// The flags of the dead-code rules to report; empty for all.
    fn rule_flags(&self) -> Vec<&'static str> {
        let (structure, rest) = (self.selects(Analysis::Architecture), self.selects(Analysis::DeadCode));
        let is_structure = |flag: &&str| check_architecture::FLAGS.iter().any(|flags| flags.contains(flag));
        let flags = fallow_dead_code::RULES.iter().map(|rule| rule.flag);
        flags.filter(|flag| structure != rest && is_structure(flag) == structure).collect()
    }

    fn common_for(&self, production: bool) -> CommonParams {
        let common = self.common.clone();
        if production { CommonParams { production: Some(true), no_production: false, ..common } } else { common }
    }

    /// Only the dead-code baseline is saved by a bare run.
    fn baseline_from(&self, file: &Option<String>) -> BaselineParams {
        BaselineParams { baseline: file.clone(), save_baseline: None, ..self.baseline.clone() }
    }
}

type Sections = (Option<DeadCodeBody>, Option<DupesBody>, Option<HealthBody>);

/// The project is opened in the production mode of dead code. An analysis in the other mode needs a second parse.
struct Plan<'a> {
    request: &'a CombinedRequest,
    dupes_mode: Option<bool>,
    health_mode: Option<bool>,
}

impl Plan<'_> {
    /// Each analysis reads one kind of fact, so this also says which of them run in the mode `production`.
    fn wanted(&self, project: &Project, production: bool) -> Wanted {
        let request = self.request;
        let is_in_mode =
            |given: Option<bool>, part| given.unwrap_or(project.config.production.is_on(part)) == production;
        let dupes_enabled = project.config.duplicates.enabled || !request.only.is_empty();
        let checks = request.selects(Analysis::DeadCode) || request.selects(Analysis::Architecture);
        Wanted {
            tokens: request.selects(Analysis::Dupes) && dupes_enabled && is_in_mode(self.dupes_mode, Part::Dupes),
            complexity: request.selects(Analysis::Health) && is_in_mode(self.health_mode, Part::Health),
            ..if checks && production == project.production { dead_code::wanted(project) } else { Wanted::default() }
        }
    }

    fn analyses(&self, run: &Run, wanted: Wanted) -> Result<Sections, Error> {
        let request @ &CombinedRequest { group, matching, ref baseline, ref regression, .. } = self.request;
        let check = Check {
            params: request.dead_code,
            only: request.rule_flags(),
            named: &[],
            finding_ids: &[],
            baseline,
            regression,
            group,
        };
        let dupes =
            || DupesBody::new(run, &request.clones.options(), &request.baseline_from(&request.dupes_baseline), group);
        let health = || {
            HealthBody::new(run, &Default::default(), &request.baseline_from(&request.health_baseline), matching, group)
        };
        let (dupes, (checked, health)) = parallel::join(
            || wanted.tokens.then(dupes),
            || parallel::join(|| wanted.modules.then(|| check.run(run)), || wanted.complexity.then(health)),
        );
        Ok((checked.transpose()?.map(Into::into), dupes.transpose()?, health.transpose()?))
    }

    fn report(&self, run: &Run) -> Result<CombinedOutput, Error> {
        let project = &run.session.project;
        let (dead_code, mut duplication, mut health) = self.analyses(run, self.wanted(project, project.production))?;
        let rest = self.wanted(project, !project.production);
        if rest != Wanted::default() {
            let (_, other_duplication, other_health) = run.in_other_mode(rest, |run| self.analyses(run, rest))?;
            (duplication, health) = (duplication.or(other_duplication), health.or(other_health));
        }

        let checked = dead_code.as_ref().map(|body| &body.checked);
        let mut gates = duplication.as_ref().map(|body| body.gates(run)).unwrap_or_default();
        gates.extend(checked.map(|checked| checked.gate(run)));
        gates.extend(health.as_ref().map(|body| body.gate(run)));
        // A program that asks for everything at once wants a survey, and gets a failing exit code only on request.
        let policy = run.context.policy;
        gates.iter_mut().for_each(|gate| gate.enforced = policy.for_person || policy.fail_on_issues);
        let sifted = [
            checked.map(|checked| &checked.outcome.sifted),
            duplication.as_ref().map(|body| &body.sifted),
            health.as_ref().map(|body| &body.sifted),
        ];
        gates.extend(sifted.into_iter().flatten().flat_map(|sifted| sifted.gates.clone()));
        let footer = run.footer(gates, checked.map(|checked| checked.next_steps(run)).unwrap_or_default());

        let is_legacy = self.request.legacy_sections;
        let (check, dead_code) = if is_legacy { (dead_code, None) } else { (None, dead_code) };
        let (dupes, duplication) = if is_legacy { (duplication, None) } else { (None, duplication) };
        let header = run.header();
        Ok(CombinedOutput {
            kind: "combined",
            schema_version: 16,
            header,
            dead_code,
            check,
            duplication,
            dupes,
            health,
            footer,
        })
    }
}
