//! When the TypeScript checker is asked, and what its gaps mean for the verdict.

use fallow_checker::{Checker, Judgement, Proof};
use fallow_dead_code::DeadCodeFindings;
use fallow_host::Error;
use fallow_project::TypeAwareRequire;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::GateOutcome;
use crate::run::Run;
use crate::values::on_or_off;
use crate::words::counted;

const ADVICE: &str = "Close each gap, or require only best-effort.";

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Type-aware")]
pub struct TypeAwareParams {
    /// Have the project's TypeScript judge unused exports and members (slow).
    #[arg(long, global = true, num_args = 0, default_missing_value = "true")]
    pub type_aware: Option<bool>,
    /// Do not, whatever the config says.
    #[arg(long, global = true, conflicts_with = "type_aware")]
    #[serde(skip)]
    pub no_type_aware: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub checker: CheckerParams,
}

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Type-aware")]
pub struct CheckerParams {
    /// The tsconfig files to use (default: each file's own).
    #[arg(long = "type-aware-project", global = true, value_name = "TSCONFIG")]
    pub type_aware_projects: Vec<String>,
    /// complete fails on any gap in the proof.
    #[arg(long, global = true, value_name = "LEVEL")]
    pub type_aware_require: Option<TypeAwareRequire>,
}

impl TypeAwareParams {
    /// What the request says. To name a project or a level is to ask for the checker.
    pub(crate) fn asked(&self) -> Option<bool> {
        let CheckerParams { type_aware_projects, type_aware_require } = &self.checker;
        let is_implied = !type_aware_projects.is_empty() || type_aware_require.is_some();
        on_or_off(self.type_aware, self.no_type_aware).or(is_implied.then_some(true))
    }

    /// A parameter beats the config.
    pub(crate) fn is_on(&self, run: &Run) -> bool {
        let config = &run.session.project.config;
        self.asked().or(run.auditor.and(config.audit.type_aware)).unwrap_or(config.type_aware.enabled)
    }

    /// Leaves the findings as they are, unless the checker is on.
    pub(crate) fn judge(&self, run: &Run, findings: &mut DeadCodeFindings) -> Result<Option<Judgement>, Error> {
        self.is_on(run).then(|| self.checker.ask(run, |checker| checker.judge(findings))).transpose()
    }
}

impl CheckerParams {
    pub(crate) fn ask<T>(&self, run: &Run, ask: impl FnOnce(&Checker) -> Result<T, Error>) -> Result<T, Error> {
        let configured = &run.session.project.config.type_aware.projects;
        let projects = if self.type_aware_projects.is_empty() { configured } else { &self.type_aware_projects };
        run.stage("type checker", || ask(&Checker::new(run.session, projects)?))
    }

    /// Only `complete` has one.
    pub(crate) fn gate(&self, run: &Run, proof: &Proof) -> Option<GateOutcome> {
        let require = self.type_aware_require.unwrap_or(run.session.project.config.type_aware.require);
        let first =
            proof.gaps.first().map(|gap| format!(" ({}{})", gap.path, if proof.total_gaps > 1 { ", …" } else { "" }));
        let cause =
            format!("{} in the type-aware proof{}", counted(proof.total_gaps, "gap"), first.unwrap_or_default());
        let gate = GateOutcome::new("type-aware-complete", !proof.complete, proof.total_gaps.into(), cause);
        (require == TypeAwareRequire::Complete).then(|| gate.with_advice(ADVICE.to_owned()))
    }
}
