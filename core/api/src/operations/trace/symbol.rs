//! `fallow trace-symbol` and `fallow symbol-impact`: one symbol, as the project's TypeScript sees it.

use fallow_checker::{Checker, Proof, SymbolImpact, SymbolProof};
use fallow_host::Error;
use fallow_trace::{SymbolTrace, find_module};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, SymbolParams, file_and_name};
use crate::params::invalid;
use crate::type_aware::CheckerParams;
use crate::values::AtLeast;
use crate::{Advice, CommonParams, Context, Family, Operation, ReportFooter};

const DEFAULT_LIMIT: usize = 50;

const COMPLETE: Advice = (
    "complete",
    "With `complete: false`, each of `gaps` is a file in which a reference may be missing: read it before you rename \
     or delete. The checker takes seconds, needs TypeScript 5 or 6 in the project, and reports no type errors.",
);

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ProofParams {
    /// Items in each list (default 50).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    /// No effect: this command always asks the checker.
    #[arg(long, global = true, hide = true, num_args = 0, default_missing_value = "true")]
    #[serde(skip)]
    pub type_aware: Option<bool>,
    #[command(flatten)]
    #[serde(flatten)]
    pub checker: CheckerParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

impl ProofParams {
    fn run<T: Send>(
        &self,
        context: &Context,
        (file, name): (&str, &str),
        ask: fn(&Checker, &SymbolTrace, usize) -> Result<T, Error>,
        proof: fn(&T) -> &Proof,
    ) -> Result<(SymbolTrace, T, ReportFooter), Error> {
        context.analyze(
            &self.common,
            |_| MODULES,
            |run| {
                let (trace, answer) = self.checker.ask(run, |checker| {
                    let trace = checker.trace(find_module(run.session, file)?, name)?;
                    let answer = ask(checker, &trace, self.limit.map_or(DEFAULT_LIMIT, AtLeast::count))?;
                    Ok((trace, answer))
                })?;
                let gates = Vec::from_iter(self.checker.gate(run, proof(&answer)));
                Ok((trace, answer, run.footer(gates, Vec::new())))
            },
        )?
    }
}

pub struct TraceSymbol;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceSymbolRequest {
    #[command(flatten)]
    #[serde(flatten)]
    symbol: SymbolParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: ProofParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceSymbolOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    #[tsify(type = "SymbolTrace")]
    pub trace: SymbolTrace,
    /// What the checker sees. The other fields are those of `trace_export`.
    pub semantic: SymbolProof,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceSymbol {
    const TOOL: &str = "trace_symbol";
    const COMMAND: &str = "trace-symbol";
    const SUMMARY: &str = "List every reference, alias and re-export of a symbol, proven by the project's TypeScript";
    const FAMILY: Family = Family::Trace;
    const GUIDE: &[Advice] = &[COMPLETE];

    type Request = TraceSymbolRequest;
    type Response = TraceSymbolOutput;

    fn run(context: &Context, request: &TraceSymbolRequest) -> Result<TraceSymbolOutput, Error> {
        let (file, name) = request.symbol.file_and_name();
        let (trace, semantic, footer) = request.params.run(
            context,
            (file, name),
            |checker, trace, limit| checker.prove(trace, limit),
            |it| &it.proof,
        )?;
        Ok(TraceSymbolOutput { kind: KIND, trace, semantic, footer })
    }

    fn footer(response: &TraceSymbolOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

pub struct ShowSymbolImpact;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct SymbolImpactRequest {
    /// The file, a colon, then an export or Class.member.
    #[arg(required = true, value_name = "FILE:NAME", value_parser = file_and_name)]
    #[serde(skip)]
    target: Option<(String, String)>,
    /// The file that exports it.
    #[arg(skip)]
    file: String,
    /// The export, unless a member is meant.
    #[arg(skip)]
    #[serde(default)]
    export_name: Option<String>,
    /// An exported class.
    #[arg(skip)]
    #[serde(default)]
    class_name: Option<String>,
    /// A member of class_name.
    #[arg(skip)]
    #[serde(default)]
    member_name: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: ProofParams,
}

#[derive(Serialize, Tsify)]
pub struct SymbolImpactOutput {
    #[tsify(type = "\"symbol-impact\"")]
    kind: &'static str,
    pub file: String,
    /// The export, or `Class.member`.
    pub symbol: String,
    /// Another file than `file` when that only forwards it.
    pub declared_in: String,
    pub line: u32,
    #[serde(flatten)]
    pub impact: SymbolImpact,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl SymbolImpactRequest {
    fn file_and_name(&self) -> Result<(&str, String), Error> {
        match (&self.target, &self.export_name, &self.class_name, &self.member_name) {
            (Some((file, name)), ..) => Ok((file, name.clone())),
            (_, Some(name), None, None) => Ok((&self.file, name.clone())),
            (_, None, Some(class), Some(member)) => Ok((&self.file, format!("{class}.{member}"))),
            _ => Err(invalid(
                "`symbol_impact` takes either `export_name`, or `class_name` with `member_name`".to_owned(),
            )),
        }
    }
}

impl Operation for ShowSymbolImpact {
    const TOOL: &str = "symbol_impact";
    const COMMAND: &str = "symbol-impact";
    const SUMMARY: &str = "Plan a rename or an API change: a symbol's exact consumers, affected files and tests to run";
    const FAMILY: Family = Family::Trace;
    const GUIDE: &[Advice] = &[COMPLETE];

    type Request = SymbolImpactRequest;
    type Response = SymbolImpactOutput;

    fn run(context: &Context, request: &SymbolImpactRequest) -> Result<SymbolImpactOutput, Error> {
        let (file, name) = request.file_and_name()?;
        let (trace, impact, footer) = request.params.run(
            context,
            (file, &name),
            |checker, trace, limit| checker.impact(trace, limit),
            |it| &it.proof,
        )?;
        let (file, symbol, declared_in, line) = match trace {
            SymbolTrace::Export(it) => (it.file, it.export_name, it.declared_in, it.line),
            SymbolTrace::Member(it) => {
                (it.file, format!("{}.{}", it.owner_export, it.member_name), it.declared_in, it.line)
            }
        };
        Ok(SymbolImpactOutput { kind: "symbol-impact", file, symbol, declared_in, line, impact, footer })
    }

    fn footer(response: &SymbolImpactOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
