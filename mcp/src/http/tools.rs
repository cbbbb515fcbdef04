//! The MCP server as other people get it.

use std::sync::Arc;
use std::time::Duration;

use fallow_api::served::Door;
use fallow_host::Host;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use crate::calls::Calls;
use crate::{Analyst, Server, ThreadExecutor, listing};

macro_rules! instructions {
    ($own:literal) => {
        concat!(
            $own,
            "\nFor a pull request, call check_pull_request first. To judge its sections: docs_impact, read_section and \
            decisions_for, then propose_edit or record_verdict for each, and docs_patch for the diff. Before there is \
            one: docs_for_symbol, and check_changes with `files`, since this server cannot read your disk. The other \
            docs tools take `pr_url`, `files` and `repo` as check_changes does. It edits no file and runs no example.\n\
            An answer larger than `max_output_bytes` has a `page` object: repeat the call with `page.next_cursor` as \
            `cursor`. The resource fallow://tools/{name} has further parameters and advice."
        )
    };
}

const OF_A_CHECKOUT: &str = instructions!(
    "Static analysis of the one repository that this server has checked out, which may differ from your copy. Find your \
    way with map, search, context, trace and change_impact, and problems with analyze, find_dupes and check_health."
);
const HOSTED: &str = instructions!(
    "Tells which docs a change makes false. A repository is indexed on first use, so each call must name one: by \
    `pr_url`, by `repo`, or by an id that starts with owner/repo:."
);

pub(super) type Tools = StreamableHttpService<Arc<Server>, NeverSessionManager>;

/// With the names of the tools.
pub(super) fn service(
    host: &Arc<dyn Host>,
    door: &Arc<Door>,
    time_limit: Duration,
    most_body_bytes: usize,
) -> (Tools, Vec<&'static str>) {
    let mut tools = listing::tools();
    tools.retain(|tool| door.offers(tool));
    for tool in &mut tools {
        if let Some(Value::Object(properties)) = tool.schema.get_mut("properties") {
            properties.retain(|name, _| !Door::hides(name));
        }
    }
    let offered = Vec::from_iter(tools.iter().map(|tool| tool.name));
    let analyst = Analyst::new(host.clone()).behind(door.clone());
    let executor = ThreadExecutor::with_analyst(analyst, host.clone(), Default::default());
    // More than the cores, since a call also waits for git and for the database.
    let at_once = 2 * std::thread::available_parallelism().map_or(1, usize::from);
    let instructions = if door.is_hosted() { HOSTED } else { OF_A_CHECKOUT };
    let calls = Calls::new(executor, time_limit, at_once);
    let server = Arc::new(Server { tools, offered: offered.clone(), calls, instructions, org: None });
    // The gate has judged Host and Origin, for every route alike.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(most_body_bytes)
        .disable_allowed_hosts();
    (StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config), offered)
}
