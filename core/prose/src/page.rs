//! What a page of documentation holds. Lines count from 1.

use std::ops::Range;

use fallow_host::SlashPath;

#[derive(Debug, Clone)]
pub struct Page {
    pub path: SlashPath,
    pub kind: PageKind,
    /// The whole file, with its own line ends and without a byte order mark.
    pub text: String,
    /// In order, and without overlap: a section ends where the next heading of any level starts.
    pub sections: Vec<Section>,
    /// Every fenced block, in order.
    pub examples: Vec<Example>,
    pub mentions: Vec<Mention>,
    /// The destinations of its links, as written.
    pub links: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageKind {
    Guide,
    /// For coding agents, such as `AGENTS.md`.
    Instructions,
    Migration,
    /// It tells of the past, as a changelog does. All of it is quiet.
    History,
    /// The doc comments of a source file. Each comment with an example is a section.
    Comments,
}

#[derive(Debug, Clone)]
pub struct Section {
    /// Unique on its page. Empty for what comes before the first heading.
    pub anchor: String,
    /// Plain text. Before the first heading it is the title in the front matter, if there is one.
    pub heading: String,
    /// The section of the nearest higher heading.
    pub parent: Option<usize>,
    pub line: u32,
    pub end_line: u32,
    /// Whole lines of the page's text, from the heading on.
    pub bytes: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Example {
    pub section: usize,
    /// The usual file extension for a language that we read, else the first word of the fence in lower case.
    pub language: String,
    /// Line for line what the page shows, less indentation, prompts, output and the lines that a diff removes.
    pub code: String,
    /// Where `code` starts on the page.
    pub line: u32,
    /// It is not meant to fit today's code.
    pub is_quiet: bool,
    /// The lines of the page that it shows as mistakes.
    pub wrong_lines: Vec<u32>,
}

/// Text that may name code. Quiet parts of a page have none.
#[derive(Debug, Clone)]
pub struct Mention {
    pub section: usize,
    pub line: u32,
    pub text: String,
    pub place: MentionPlace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MentionPlace {
    /// Inline code in a heading or title, or a word of one that looks like code, or the whole if it is one word.
    Heading,
    /// Inline code that opens a list item or a table row.
    Term,
    Prose,
}
