//! `fallow fix`, the tools `fix_apply` and `fix_preview`.

use fallow_fix::Fixer;
pub use fallow_fix::{FixReport, FixTarget};
use fallow_host::{Error, ErrorCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Run;
use crate::type_aware::TypeAwareParams;
use crate::{Advice, CommonParams, Context, Family, GateOutcome, Hints, Operation, ReportFooter, ScopeParams};

pub struct FixApply;
pub struct FixPreview;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct FixRequest {
    /// Show the changes as a diff, and write nothing.
    #[arg(long)]
    #[serde(skip)]
    pub dry_run: bool,
    /// Write the changes without asking.
    #[arg(short, long, alias = "force")]
    #[serde(skip, default = "calling_is_consent")]
    pub yes: bool,
    /// Also delete unused files.
    #[arg(long)]
    pub delete_files: bool,
    /// Also fix findings inside unused files.
    #[arg(long)]
    pub show_cascade: bool,
    /// No effect: a fix never writes a config.
    #[arg(long)]
    pub no_create_config: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

fn calling_is_consent() -> bool {
    true
}

#[derive(Serialize, Tsify)]
pub struct FixOutput {
    #[serde(flatten)]
    pub report: FixReport,
    #[serde(flatten)]
    pub footer: ReportFooter,
    /// A person has seen the plan and answered.
    #[serde(skip)]
    pub was_asked: bool,
}

impl Operation for FixApply {
    const TOOL: &str = "fix_apply";
    const COMMAND: &str = "fix";
    const SUMMARY: &str = "Remove unused exports, enum members, dependencies and catalog entries from the files";
    const HINTS: Hints = Hints { read_only: false, destructive: true, ..Hints::READ_ONLY };
    const FAMILY: Family = Family::Fix;
    const GUIDE: &[Advice] = &[
        (
            "safety",
            "Call fix_preview first with the same parameters. Doubtful findings are never fixed; `held_back` \
             gives the reason for each.",
        ),
        ("pages", "The files are written once. A `cursor` only reads more of that report."),
    ];

    type Request = FixRequest;
    type Response = FixOutput;

    fn run(context: &Context, request: &FixRequest) -> Result<FixOutput, Error> {
        if !request.dry_run && !request.yes && context.confirm.is_none() {
            let message = "`fallow fix` changes files, and there is no terminal on which to ask";
            return Err(Error::new(ErrorCode::FixConfirmationRequired, message)
                .with_help("Pass --dry-run to see the changes, or --yes to make them."));
        }
        fix(context, request, request.dry_run)
    }

    fn footer(response: &FixOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl Operation for FixPreview {
    const TOOL: &str = "fix_preview";
    const COMMAND: &str = "fix --dry-run";
    const SUMMARY: &str = "Show as a diff what fix_apply would change, and what it holds back";
    const FAMILY: Family = Family::Fix;

    type Request = FixRequest;
    type Response = FixOutput;

    fn run(context: &Context, request: &FixRequest) -> Result<FixOutput, Error> {
        fix(context, request, true)
    }

    fn footer(response: &FixOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

fn fix(context: &Context, request: &FixRequest, dry_run: bool) -> Result<FixOutput, Error> {
    context.analyze_in(
        &request.common,
        &request.scope,
        |_| fallow_fix::wanted(),
        |run| {
            let FixRequest { show_cascade, delete_files, .. } = *request;
            let (refuted, gate) = &ask_checker(run, &request.type_aware)?;
            let dry_run = dry_run || gate.as_ref().is_some_and(GateOutcome::fails_the_run);
            let fixer = Fixer {
                session: run.session,
                open: run.options,
                scope: run.scope,
                show_cascade,
                delete_files,
                refuted,
            };
            let plan = run.stage("fix", || fixer.plan())?;
            let answer = context.confirm.as_ref().filter(|_| !dry_run && !request.yes && !plan.is_empty());
            let answer = answer.map(|confirm| confirm(&plan.preview()));
            let report =
                if dry_run || answer == Some(false) { plan.preview() } else { fixer.apply(&plan, answer.is_some())? };
            Ok(FixOutput {
                report,
                footer: run.footer(Vec::from_iter(gate.clone()), Vec::new()),
                was_asked: answer.is_some(),
            })
        },
    )
}

/// The ids of the findings that the checker sees used, and the gate on its proof.
fn ask_checker(run: &Run, params: &TypeAwareParams) -> Result<(Vec<String>, Option<GateOutcome>), Error> {
    if !params.is_on(run) {
        return Ok(Default::default());
    }
    let options = fallow_dead_code::Options { show_cascade: true, ..Default::default() };
    let mut findings = fallow_dead_code::analyze(run.session, &options).findings;
    let judgement = params.checker.ask(run, |checker| checker.judge(&mut findings))?;
    let gate = params.checker.gate(run, &judgement.proof);
    Ok((judgement.dropped.into_iter().map(|it| it.finding_id).collect(), gate))
}
