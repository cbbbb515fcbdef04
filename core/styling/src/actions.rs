//! The steps that go with a candidate. Their commands only read.

use fallow_findings::Action;
use fallow_host::SlashPath;

pub(crate) fn verify_unused(what: &str, name: &str) -> Action {
    let description = format!("Check that nothing outside these sources uses the {what} `{name}`, then remove it");
    searching("verify-unused", description, &[name])
}

pub(crate) fn verify_undefined(what: &str, name: &str) -> Action {
    let description = format!("Check that no dependency or script defines the {what} `{name}`, then correct the name");
    searching("verify-undefined", description, &[name])
}

/// With a command that lists each line that has one of `texts`.
pub(crate) fn searching(kind: &'static str, description: String, texts: &[&str]) -> Action {
    let patterns = texts.iter().flat_map(|&text| ["-e", text]);
    let words = ["grep", "-rnIF"].into_iter().chain(patterns);
    let command = quoted(words.chain(["--exclude-dir", "node_modules", "--exclude-dir", ".git", "."]));
    Action { command: Some(command), ..Action::manual(kind, description) }
}

/// With a command that shows the lines from `line` on.
pub(crate) fn showing(kind: &'static str, description: &str, path: &SlashPath, line: u32, lines: usize) -> Action {
    let (range, path) = (format!("{line},{}p", line as usize + lines), format!("./{}", path.as_str()));
    Action { command: Some(quoted(["sed", "-n", &range, &path])), ..Action::manual(kind, description) }
}

fn quoted<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL can be refused")
}
