//! The one list of operations, and the catalogue derived from it.

mod blocks;

use fallow_findings::Rule;
use fallow_host::Error;
use heck::ToLowerCamelCase;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Advice, Context, Family, Operation, params};

/// Calls the macro `$callback` with the type of every operation, in the order that help and catalogues show them.
/// Each of `commands` has a subcommand of its own; `tools` are reached on the command line through another's flags.
#[macro_export]
macro_rules! with_operations {
    ($callback:ident) => {
        $callback! {
            commands:
            $crate::operations::analyze::Analyze,
            $crate::operations::check_architecture::CheckArchitecture,
            $crate::operations::find_dupes::FindDupes,
            $crate::operations::similar::find::FindSimilarCode,
            $crate::operations::similar::inspect::InspectSimilarCode,
            $crate::operations::check_health::CheckHealth,
            $crate::operations::token_blast_radius::GetTokenBlastRadius,
            $crate::operations::runtime::CheckRuntimeCoverage,
            $crate::operations::runtime::GetHotPaths,
            $crate::operations::runtime::GetBlastRadius,
            $crate::operations::runtime::GetImportance,
            $crate::operations::runtime::GetCleanupCandidates,
            $crate::operations::runtime::cloud::GetCloudRuntimeContext,
            $crate::operations::security::SecurityCandidates,
            $crate::operations::audit::Audit,
            $crate::operations::review::Review,
            $crate::operations::decision_surface::DecisionSurface,
            $crate::operations::fix::FixApply,
            $crate::operations::navigate::map::ShowMap,
            $crate::operations::navigate::context::ShowContext,
            $crate::operations::navigate::search::Search,
            $crate::operations::navigate::trace::TraceCalls,
            $crate::operations::navigate::change_impact::ShowChangeImpact,
            $crate::operations::docs::check::CheckChanges,
            $crate::operations::docs::check::CheckPullRequest,
            $crate::operations::docs::check::DocsImpact,
            $crate::operations::docs::check::Clearance,
            $crate::operations::docs::read::DocsForSymbol,
            $crate::operations::docs::read::AuditDocs,
            $crate::operations::docs::read::ReadSection,
            $crate::operations::docs::read::RankSections,
            $crate::operations::docs::run::RunExample,
            $crate::operations::docs::decisions::DecisionsFor,
            $crate::operations::docs::decisions::WriteDecision,
            $crate::operations::docs::verdicts::ProposeEdit,
            $crate::operations::docs::verdicts::RecordVerdict,
            $crate::operations::docs::patch::DocsPatch,
            $crate::operations::guard::Guard,
            $crate::operations::list_suppressions::ListSuppressions,
            $crate::operations::feature_flags::FeatureFlags,
            $crate::operations::inspect::InspectTarget,
            $crate::operations::trace::export::TraceExport,
            $crate::operations::trace::symbol::TraceSymbol,
            $crate::operations::trace::symbol::ShowSymbolImpact,
            $crate::operations::trace::file::TraceFile,
            $crate::operations::trace::dependency::TraceDependency,
            $crate::operations::trace::clone::TraceClone,
            $crate::operations::trace::import_path::TraceImportPath,
            $crate::operations::trace::error::TraceError,
            $crate::operations::trace::impact_closure::ImpactClosure,
            $crate::operations::impact::Impact,
            $crate::operations::explain::Explain,
            $crate::operations::project_info::ProjectInfo,
            $crate::operations::recommend::Recommend,
            $crate::operations::init::Init,
            $crate::operations::hooks::Hooks,
            $crate::operations::agent::Agent,
            $crate::operations::migrate::Migrate,
            $crate::operations::config::ShowConfig,
            $crate::operations::config_schema::ConfigSchema,
            $crate::operations::plugin_schema::PluginSchema,
            $crate::operations::rule_pack_schema::RulePackSchema,
            $crate::operations::combined::Combined,
            ;
            tools:
            $crate::operations::analyze::CheckChanged,
            $crate::operations::fix::FixPreview,
            $crate::operations::impact::ImpactAll,
            $crate::operations::list_boundaries::ListBoundaries,
        }
    };
}

/// An operation with its types erased, for front ends that speak JSON.
#[derive(Debug, Clone, Serialize)]
pub struct OperationInfo {
    pub tool: &'static str,
    /// The name of the function in the Node API.
    pub function: String,
    pub command: &'static str,
    pub summary: &'static str,
    /// The names of the types in `fallow/types`.
    pub request_type: &'static str,
    pub response_type: String,
    pub read_only: bool,
    pub destructive: bool,
    /// Whether it is read-only but for its `save_*` parameters.
    pub saves: bool,
    #[serde(skip)]
    pub runs_code: bool,
    #[serde(skip)]
    pub open_world: bool,
    pub family: Family,
    #[serde(skip)]
    pub guide: &'static [Advice],
    /// Whether MCP's `tools/list` offers the operation.
    pub listed: bool,
    #[serde(skip)]
    pub has_text: bool,
    #[serde(skip)]
    has_blocks: bool,
    #[serde(skip)]
    schema: fn() -> Map<String, Value>,
    #[serde(skip)]
    pub(crate) call: fn(&Context, Value) -> Result<String, Error>,
}

impl OperationInfo {
    pub fn of<O: Operation>() -> Self {
        Self {
            tool: O::TOOL,
            function: O::TOOL.to_lower_camel_case(),
            command: O::COMMAND,
            summary: O::SUMMARY,
            request_type: type_name::<O::Request>(),
            response_type: response_name::<O>(),
            read_only: O::HINTS.read_only,
            destructive: O::HINTS.destructive,
            saves: O::HINTS.saves,
            runs_code: O::HINTS.runs_code,
            open_world: O::HINTS.open_world,
            family: O::FAMILY,
            guide: O::GUIDE,
            listed: O::HINTS.listed,
            has_text: O::TEXT.is_some(),
            has_blocks: O::BLOCKS.is_some(),
            schema: params::schema::<O::Request>,
            call: call::<O>,
        }
    }

    /// Builds the JSON Schema of the request.
    pub fn input_schema(&self) -> Map<String, Value> {
        (self.schema)()
    }

    /// Whether it can be used without writing a file or running code, as Code Mode demands.
    pub fn is_for_snippets(&self) -> bool {
        (self.read_only || self.saves) && !self.runs_code
    }

    /// The text blocks of an answer to an agent, or of one page of it.
    pub fn blocks_of(&self, answer: String) -> Vec<String> {
        if self.has_blocks { blocks::split(answer) } else { vec![answer] }
    }
}

/// The rules of every analysis.
pub fn rules() -> Vec<&'static Rule> {
    [
        fallow_dead_code::RULES,
        &[&fallow_dupes::RULE, &fallow_health::RULE],
        fallow_styling::RULES,
        fallow_security::RULES,
        fallow_runtime::RULES,
        &[&fallow_flags::RULE],
    ]
    .concat()
}

pub fn catalogue() -> Vec<OperationInfo> {
    macro_rules! infos {
        (commands: $($command:ty,)*; tools: $($tool:ty,)*) => {
            vec![$(OperationInfo::of::<$command>(),)* $(OperationInfo::of::<$tool>(),)*]
        };
    }
    with_operations!(infos)
}

fn call<O: Operation>(context: &Context, params: Value) -> Result<String, Error> {
    let threads = params["threads"].as_u64().and_then(|count| count.try_into().ok());
    fallow_host::parallel::with_workers(threads, || answer::<O>(context, params))?
}

fn answer<O: Operation>(context: &Context, params: Value) -> Result<String, Error> {
    let text = O::TEXT.filter(|_| context.prefers_text && params["format"] != "json");
    let response = O::run(context, &params::decode(O::TOOL, params)?)?;
    match (text, O::BLOCKS.filter(|_| context.prefers_text)) {
        (Some(text), _) => Ok(text(&response)),
        (None, Some(blocks)) => blocks(&response).map(blocks::join),
        (None, None) => crate::engine::to_json(&response, false),
    }
}

/// Tsify names a TypeScript type after the last segment of the Rust one.
fn type_name<T>() -> &'static str {
    let path = std::any::type_name::<T>();
    path.rsplit("::").next().unwrap_or(path)
}

/// A generic response goes by its alias, which is named after the request: `MapOutput` for `MapRequest`.
fn response_name<O: Operation>() -> String {
    match type_name::<O::Response>() {
        generic if generic.ends_with('>') => {
            let request = type_name::<O::Request>();
            format!("{}Output", request.strip_suffix("Request").unwrap_or(request))
        }
        plain => plain.to_owned(),
    }
}
