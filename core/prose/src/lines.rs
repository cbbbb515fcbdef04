//! Text as lines, whatever ends them.

use std::ops::Range;

pub(crate) struct Lines<'a> {
    /// Without their ends.
    pub all: Vec<&'a str>,
    /// Where each line starts, and then where the text ends.
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        // A lone carriage return ends a line only where nothing else does, so that we count as git does.
        let end = if text.contains('\n') { '\n' } else { '\r' };
        let mut lines = Self { all: Vec::new(), starts: vec![0] };
        let mut offset = 0;
        for line in text.split_inclusive(end) {
            offset += line.len();
            lines.all.push(line.trim_end_matches(['\n', '\r']));
            lines.starts.push(offset);
        }
        lines
    }

    pub fn index_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    pub fn bytes(&self, indices: Range<usize>) -> Range<usize> {
        self.starts[indices.start]..self.starts[indices.end]
    }
}

/// The number of the line at an index.
pub(crate) fn number(index: usize) -> u32 {
    u32::try_from(index + 1).unwrap_or(u32::MAX)
}

pub(crate) fn without_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

pub(crate) fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

/// The width of a line's indentation, and what follows it.
pub(crate) fn split_indent(line: &str) -> (usize, &str) {
    let rest = line.trim_start_matches([' ', '\t']);
    let indent = line[..line.len() - rest.len()].bytes();
    (indent.fold(0, |width, byte| if byte == b'\t' { width + 4 - width % 4 } else { width + 1 }), rest)
}

/// Removes the indentation that all lines share.
pub(crate) fn dedent(lines: &mut [&str]) {
    let indent = |line: &str| line.len() - split_indent(line).1.len();
    let shared = lines.iter().filter(|line| !is_blank(line)).map(|line| indent(line)).min().unwrap_or(0);
    for line in lines {
        *line = if is_blank(line) { "" } else { &line[shared..] };
    }
}
