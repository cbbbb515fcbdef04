//! The protocol's handlers, generated from the catalogue of operations.

use fallow_api::reference::tools::{SERVER, Tool};
use fallow_api::reference::{self, MIME_TYPE, Missing, RESOURCES};
use fallow_api::{Family, VERSION};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, MetaObject, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, Resource, ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::IntoTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Map;

use crate::calls::Calls;
use crate::{Executor, Exit, Settings, listing};

const INSTRUCTIONS: &str = "Static analysis of a whole TypeScript or JavaScript project: unused code and dependencies, \
    import cycles, copied code, complexity and architecture rules. Use it instead of searching when you need to know \
    who uses something.\n\
    To find your way, use map, search, context, trace and change_impact; they answer in text and also know Python, \
    Rust and Go. For problems, start with analyze, find_dupes or check_health. Before you delete anything, confirm with trace_export, trace_file \
    or trace_dependency, above all when its `confidence` is low. Before a commit, call audit. Call fix_preview \
    before fix_apply, the only tool that edits source files. Read `warnings` first: they say what was not analyzed.\n\
    Before you change an API, docs_for_symbol names the docs on it; afterwards, check_changes names those that are now \
    false. The other docs tools take `pr_url`, `base`, `head`, `files`, `with` and `repo` as check_changes does.\n\
    Shared parameters: `root` is the project folder (default: where the server started), and other paths start there. \
    `config` names a config file. `production` leaves out tests and tooling.\n\
    Other answers are JSON. One larger than `max_output_bytes` (default 40000) has the totals, the most important items and \
    a `page` object that says what is cut. Narrow the call, or pass `page.next_cursor` as `cursor` for more. \
    code_execute filters whole results.\n\
    The resource fallow://tools/{name} has further parameters and advice for each tool.";

pub struct Server {
    pub(crate) tools: Vec<Tool>,
    /// The names of those that it lists and runs.
    pub(crate) offered: Vec<&'static str>,
    pub(crate) calls: Calls,
    pub(crate) instructions: &'static str,
    pub(crate) org: Option<String>,
}

impl Server {
    pub fn new(executor: impl Executor, Settings { time_limit, tools: offered, org }: Settings) -> Self {
        let calls = Calls::new(executor, time_limit, 1);
        Self { tools: listing::tools(), offered, calls, instructions: INSTRUCTIONS, org }
    }

    /// Serves one client until it hangs up. Only that ending needs a runtime with timers.
    pub async fn run<Kind>(self, transport: impl IntoTransport<RoleServer, std::io::Error, Kind>) -> Result<(), Exit> {
        match self.serve(transport).await {
            Ok(session) => session.waiting().await.map(drop).map_err(Exit::error),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Exit::error(format!("the MCP handshake failed: {cause}"))),
        }
    }

    fn offered_tool(&self, name: &str) -> Result<&'static str, ErrorData> {
        self.offered.iter().copied().find(|tool| *tool == name).ok_or_else(|| {
            let advice = match successor(name) {
                Some(tool) if self.offered.contains(&tool) => format!("call `{tool}` in its place"),
                Some(tool) => format!("`{tool}` takes its place, but --tools leaves that out"),
                None => format!("the tools are {}", self.offered.join(", ")),
            };
            ErrorData::invalid_params(format!("unknown tool {name:?}; {advice}"), None)
        })
    }
}

/// The tool that does the work of a name which older clients know.
fn successor(name: &str) -> Option<&'static str> {
    Some(match name {
        "codebase_search" | "architecture_search" => "search",
        "find_related" | "architecture_context" => "context",
        "architecture_trace" | "architecture_path" => "trace",
        "architecture_impact" => "change_impact",
        _ => name.starts_with("architecture_").then_some("map")?,
    })
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new(SERVER, VERSION))
            .with_instructions(self.instructions)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let offered = self.tools.iter().filter(|tool| self.offered.contains(&tool.name));
        Ok(ListToolsResult::with_all_items(offered.map(listing::describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.offered_tool(&request.name)?;
        let mut params = request.arguments.unwrap_or_default();
        let is_docs = || self.tools.iter().any(|it| it.name == tool && it.family == Family::Docs);
        if let Some(org) = self.org.as_deref().filter(|_| is_docs()) {
            params.entry("org").or_insert(org.into());
        }
        Ok(self.calls.answer(tool, params.into(), &context).await.into())
    }

    async fn list_resources(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let fixed = RESOURCES.iter().filter(|it| !it.is_template());
        let fixed =
            fixed.map(|it| Resource::new(it.uri(), it.name).with_description(it.description).with_mime_type(MIME_TYPE));
        Ok(ListResourcesResult::with_all_items(fixed.collect()))
    }

    async fn list_resource_templates(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates = RESOURCES.iter().filter(|it| it.is_template()).map(|it| {
            ResourceTemplate::new(it.uri(), it.name).with_description(it.description).with_mime_type(MIME_TYPE)
        });
        Ok(ListResourceTemplatesResult::with_all_items(templates.collect()))
    }

    /// rmcp gives the error the number that the client's version of the protocol expects.
    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let document = reference::read(&self.tools, &request.uri)
            .map_err(|Missing { message, data }| ErrorData::resource_not_found(message, Some(data)))?;
        let meta = MetaObject(Map::from_iter([("fallow_version".to_owned(), VERSION.into())]));
        let contents =
            ResourceContents::text(document.to_string(), request.uri).with_mime_type(MIME_TYPE).with_meta(meta);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}
