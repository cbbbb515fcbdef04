//! A config file's list of MCP servers, whatever its syntax.

use std::fmt::Display;

/// The name of our entry.
pub(super) const NAME: &str = "fallow";

/// Every text is a whole file, and `None` is no file. A command is its program followed by its arguments.
/// `remove` undoes `add` byte for byte.
pub(super) trait ServerList {
    /// The command of our entry, which is empty if the entry has none.
    fn command(&self, text: &str) -> Result<Option<Vec<String>>, Fault>;

    fn add(&self, text: Option<&str>, command: &[String]) -> Result<String, Fault>;

    /// Puts `launcher` in place of the first `length` words of the command.
    fn relaunch(&self, text: &str, length: usize, launcher: &[String]) -> Result<String, Fault>;

    fn remove(&self, text: &str) -> Result<Option<String>, Fault>;

    /// What stands in for a file that has nothing left, but must stay.
    fn empty(&self) -> &'static str;
}

/// Why a file cannot be edited.
pub(super) struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Fault {
    pub fn at(text: &str, offset: usize, cause: impl Display) -> Self {
        Self { line: text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1, cause: cause.to_string() }
    }
}

pub(super) fn splice(text: &str, range: std::ops::Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// `text` without its last line end, if it has one.
pub(super) fn strip_line_end(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n'))
}
