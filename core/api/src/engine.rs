//! The JSON door to the registry, used by MCP and the Node API.

use std::sync::Arc;

use fallow_graph::FactStore;
use fallow_host::{Error, ErrorCode, Host};
use fallow_team::Stores;
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use crate::operations::navigate::KeptIndex;
use crate::{Context, EXIT_ERROR, catalogue, params};

pub struct Engine {
    host: Arc<dyn Host>,
    store: Option<Arc<FactStore>>,
    kept_index: Option<Arc<KeptIndex>>,
    stores: Arc<Stores>,
}

impl Engine {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host, store: None, kept_index: None, stores: Arc::default() }
    }

    /// Keeps parsed files between calls, unless `FALLOW_MCP_WARM_SESSION` turns that off.
    pub fn warm(host: Arc<dyn Host>) -> Self {
        let is_off = matches!(crate::env::switch(&*host, "FALLOW_MCP_WARM_SESSION"), Ok(Some(false)));
        Self { store: (!is_off).then(Arc::default), kept_index: (!is_off).then(Arc::default), ..Self::new(host) }
    }

    pub fn context(&self) -> Context {
        let (store, kept_index, stores) = (self.store.clone(), self.kept_index.clone(), self.stores.clone());
        Context { store, kept_index, stores, ..Context::new(self.host.clone()) }
    }

    /// Runs the operation named `tool` and returns its response as JSON.
    pub fn call(&self, tool: &str, params: Value) -> Result<String, Error> {
        self.call_in(&self.context(), tool, params)
    }

    /// As [`Self::call`], for a caller that has changed the host or listens to progress.
    pub fn call_in(&self, context: &Context, tool: &str, params: Value) -> Result<String, Error> {
        let operations = catalogue();
        let Some(operation) = operations.iter().find(|operation| operation.tool == tool) else {
            let tools: Vec<&str> = operations.iter().map(|operation| operation.tool).collect();
            return Err(params::unknown("tool", tool, &tools));
        };
        (operation.call)(context, params)
    }
}

/// What stands in place of a response when a request fails.
#[derive(Serialize, Tsify)]
pub struct ErrorOutput {
    #[tsify(type = "true")]
    error: bool,
    message: String,
    exit_code: u8,
    /// A stable name for the kind of error, such as `FALLOW_INVALID_ROOT`.
    code: String,
    /// The remedy.
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
}

impl From<&Error> for ErrorOutput {
    fn from(error: &Error) -> Self {
        let Error { code, message, help } = error.clone();
        Self { error: true, message, exit_code: EXIT_ERROR, code: code.as_str().to_owned(), help }
    }
}

pub fn error_json(error: &Error) -> String {
    to_json(&ErrorOutput::from(error), false).expect("strings and numbers always serialize")
}

pub fn to_json(value: &impl Serialize, pretty: bool) -> Result<String, Error> {
    if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }
        .map_err(|cause| Error::new(ErrorCode::Internal, format!("cannot write the response as JSON: {cause}")))
}
