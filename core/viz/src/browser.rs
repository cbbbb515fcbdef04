//! Shows a file in the user's browser. WebAssembly cannot tell which system it runs on, so the path and the shell do.

use fallow_host::{Host, SlashPath};

/// The browser gets none of our pipes, or the command would wait until it is closed. `open` is another program on Linux.
const START: &str = r#"
[ "$(uname)" = Darwin ] && usual=open || usual=xdg-open
command -v "${BROWSER:-$usual}" >/dev/null || exit 1
"${BROWSER:-$usual}" "$1" </dev/null >/dev/null 2>&1 &
"#;

/// Whether a program was started. `path` is absolute.
pub fn open_in_browser(host: &dyn Host, path: &SlashPath) -> bool {
    let is_windows = !path.starts_with('/') || host.env("OS").as_deref() == Some("Windows_NT");
    let started = match is_windows {
        true => host.run("rundll32", &["url.dll,FileProtocolHandler", &path.replace('/', "\\")], &host.cwd()),
        false => host.run("sh", &["-c", START, "sh", path], &host.cwd()),
    };
    started.is_ok_and(|output| output.success)
}
