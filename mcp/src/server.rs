//! The protocol's handlers, generated from the catalogue of operations.

use fallow_api::{OperationInfo, VERSION, catalogue};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::IntoTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

use crate::settings::SERVER_NAME;
use crate::{Call, Executor, Exit, Settings};

const INSTRUCTIONS: &str = "Static analysis of a whole TypeScript or JavaScript project. Every tool answers with JSON \
    and takes `root`, which defaults to the folder the server started in. Read `workspace_diagnostics` before you act \
    on a finding: it names the files that could not be analyzed.";

pub struct Server<E> {
    operations: Vec<OperationInfo>,
    settings: Settings,
    /// Calls take turns, first come first served: each one uses every core.
    executor: Mutex<E>,
}

impl<E: Executor> Server<E> {
    pub fn new(executor: E, settings: Settings) -> Self {
        let operations = catalogue().into_iter().filter(|operation| operation.listed).collect();
        Self { operations, settings, executor: Mutex::new(executor) }
    }

    /// Serves one client until it hangs up. Only that ending needs a runtime with timers.
    pub async fn run<Kind>(self, transport: impl IntoTransport<RoleServer, std::io::Error, Kind>) -> Result<(), Exit> {
        match self.serve(transport).await {
            Ok(session) => session.waiting().await.map(drop).map_err(Exit::error),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Exit::error(format!("the MCP handshake failed: {cause}"))),
        }
    }

    fn operation(&self, tool: &str) -> Result<&OperationInfo, ErrorData> {
        self.operations.iter().find(|operation| operation.tool == tool).ok_or_else(|| {
            let tools: Vec<&str> = self.operations.iter().map(|operation| operation.tool).collect();
            ErrorData::invalid_params(format!("unknown tool {tool:?}; the tools are {}", tools.join(", ")), None)
        })
    }
}

impl<E: Executor> ServerHandler for Server<E> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER_NAME, VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.operations.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.operation(&request.name)?.tool;
        let Some(mut executor) = context.ct.run_until_cancelled(self.executor.lock()).await else {
            return Err(ErrorData::internal_error("the call was cancelled before its turn", None));
        };
        let time_limit = self.settings.time_limit;
        let call = Call { tool, params: request.arguments.unwrap_or_default().into(), time_limit };
        let result = match executor.execute(call).await {
            Ok(json) => CallToolResult::success(vec![ContentBlock::text(json)]),
            Err(failure) => CallToolResult::error(vec![ContentBlock::text(failure.into_json(tool, time_limit))]),
        };
        Ok(result.into())
    }
}

fn describe(operation: &OperationInfo) -> Tool {
    let hints =
        ToolAnnotations::new().read_only(operation.read_only).destructive(operation.destructive).open_world(false);
    Tool::new(operation.tool, operation.summary, operation.input_schema()).with_annotations(hints)
}
