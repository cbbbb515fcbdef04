//! Where a finding is.

use fallow_host::SlashPath;
use fallow_syntax::Position;
use serde::Serialize;
use tsify::Tsify;

/// A place in a file. `line` counts from 1, and `col` counts bytes from 0.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Location {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
    pub col: u32,
}

impl Location {
    pub fn new(path: &SlashPath, position: Position) -> Self {
        Self { path: path.clone(), line: position.line, col: position.col }
    }

    pub fn place(&self) -> Place {
        Place { col: self.col, ..Place::line(&self.path, self.line) }
    }
}

/// A whole file, a point in one, or a run of its lines.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: SlashPath,
    pub line: Option<u32>,
    pub col: u32,
    /// The last line of a clone or a function.
    pub end_line: Option<u32>,
}

impl Place {
    pub fn file(path: &SlashPath) -> Self {
        Self { path: path.clone(), ..Self::default() }
    }

    pub fn line(path: &SlashPath, line: u32) -> Self {
        Self { line: Some(line), ..Self::file(path) }
    }
}
