//! The MCP server as a plain program.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    let program = env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    let sandbox = program.with_file_name(format!("fallow-sandbox{}", env::consts::EXE_SUFFIX));
    fallow_mcp::run_on_stdio(args.collect(), sandbox).into()
}
