//! The MCP server as a plain program.

use std::process::ExitCode;

fn main() -> ExitCode {
    let args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    fallow_mcp::run_on_stdio(args.collect()).into()
}
