//! Takes a page apart into fenced blocks and flat CommonMark.
//!
//! Docs sites nest content in ways that CommonMark reads as indented code or raw HTML: JSX, admonitions, tabs. This
//! pass knows those containers. It leaves the prose line for line, with nothing nested, for a real parser to read.

use crate::labels::Label;
use crate::lines::{dedent, is_blank, split_indent};
use crate::tags::Tag;

pub(crate) struct Fence<'a> {
    /// The index of the first line of code.
    pub start: usize,
    pub info: &'a str,
    pub lines: Vec<&'a str>,
    /// What the line above it, or else the tab around it, says.
    pub label: Option<Label>,
    pub is_skipped: bool,
}

#[derive(Default)]
pub(crate) struct Blocks<'a> {
    pub prose: String,
    pub fences: Vec<Fence<'a>>,
    /// The links of the tags that were taken out.
    pub links: Vec<String>,
    /// What mkdocstrings is told to document, with the index of the line.
    pub references: Vec<(usize, &'a str)>,
    /// The indices of the lines that ask to ignore their section.
    pub ignored_sections: Vec<usize>,
    pub is_ignored: bool,
}

impl<'a> Blocks<'a> {
    pub fn read(lines: &[&'a str], start: usize, is_mdx: bool) -> Self {
        let mut reader = Reader { lines, index: start, is_mdx, ..Reader::default() };
        while let Some(line) = lines.get(reader.index) {
            reader.line(line);
            reader.index += 1;
        }
        reader.blocks
    }
}

/// What ends a labelled tab or box.
#[derive(PartialEq)]
enum Closer<'a> {
    Tag(&'a str),
    Colons,
    /// A line indented less than this.
    Indent(usize),
}

#[derive(Default)]
struct Reader<'a, 'l> {
    lines: &'l [&'a str],
    index: usize,
    is_mdx: bool,
    blocks: Blocks<'a>,
    /// How many lines of the prose are ended.
    written: usize,
    /// The columns at which the content of the open list items and admonitions starts.
    containers: Vec<usize>,
    /// The depth of quotes and containers of the paragraph on the line above.
    paragraph: Option<(usize, usize)>,
    lead_in: String,
    tab: Option<(Label, Closer<'a>)>,
    skips_next: bool,
    /// An HTML list item or table row has opened, and has no text yet.
    opens_item: bool,
    /// Terminators that the rest of the page is known to lack.
    absent: Vec<&'static str>,
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self, line: &'a str) {
        let (quotes, line) = unquote(line, usize::MAX);
        let (mut column, mut text) = split_indent(line);
        let above = self.paragraph.take();
        if is_blank(text) {
            return;
        }
        self.containers.truncate(self.containers.partition_point(|&start| start <= column));
        self.tab.take_if(|(_, closer)| matches!(closer, Closer::Indent(start) if column < *start));
        let is_deep = !self.is_mdx && column >= self.containers.last().unwrap_or(&0) + 4;
        if is_deep && opening_fence(text).is_none() && !text.starts_with('<') {
            if above.is_some() {
                self.paragraph = above;
                self.write(&["    ", text]);
            }
            return;
        }
        if is_rule(text) {
            if above == Some((quotes, self.containers.len())) {
                self.write(&[text]);
            }
            return;
        }
        if self.is_mdx && column == 0 && above.is_none() && self.skip_module_code(text) {
            return;
        }
        let mut is_item = false;
        while let Some(rest) = after_list_marker(text) {
            column += text.len() - rest.len();
            self.containers.push(column);
            (is_item, text) = (true, rest);
        }
        let (inner_quotes, text) = if is_item { unquote(text, usize::MAX) } else { (0, text) };
        if self.container(text, column) {
            return;
        }
        let Some(text) = self.leading_markup(text) else { return };
        if let Some((marker, info)) = opening_fence(text) {
            return self.fence(marker, info, quotes + inner_quotes, column);
        }
        if text.starts_with("[//]:") {
            return;
        }
        let is_item = std::mem::take(&mut self.opens_item) || is_item;
        let is_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with([' ', '\t']);
        self.write(&[if is_item && !is_heading { "- " } else { "" }]);
        let start = self.blocks.prose.len();
        self.write_without_comments(text);
        self.lead_in.clear();
        if is_heading {
            self.tab = None;
        } else {
            self.lead_in.push_str(&self.blocks.prose[start..]);
            self.paragraph = Some((quotes, self.containers.len()));
        }
    }

    /// Adds to the prose of the current line.
    fn write(&mut self, parts: &[&str]) {
        self.blocks.prose.extend(std::iter::repeat_n('\n', self.index - self.written));
        self.written = self.index;
        self.blocks.prose.extend(parts.iter().flat_map(|part| part.split('\r')));
    }

    fn write_without_comments(&mut self, mut text: &'a str) {
        let mut from = 0;
        while let Some(found) = text[from..].find(['`', '<', '{']) {
            let (before, rest) = text.split_at(from + found);
            let ticks = rest.len() - rest.trim_start_matches('`').len();
            from = before.len() + ticks.max(1);
            if ticks > 0 {
                let Some(length) = rest[ticks..].find(&rest[..ticks]) else { break };
                from += length + ticks;
            } else if rest.starts_with("<!--") || rest.starts_with("{/*") {
                self.write(&[before]);
                // Docusaurus takes a heading's id from a comment.
                if let Some(id) = pattern!(r"^(?:<!--|\{/\*) *(#[\w.-]+) *(?:-->|\*/\})\s*$").captures(rest) {
                    return self.write(&["{", &id[1], "}"]);
                }
                (text, from) = self.comment(rest).map_or((rest, 1), |after| (after, 0));
            }
        }
        self.write(&[text]);
    }

    /// Moves past the next `end`, and gives what follows it on its line.
    fn skip_to(&mut self, text: &'a str, end: &'static str) -> Option<&'a str> {
        if self.absent.contains(&end) {
            return None;
        }
        let mut lines = std::iter::once(&text).chain(&self.lines[self.index + 1..]).enumerate();
        let found = lines.find_map(|(extra, line)| Some((extra, line.split_once(end)?.1)));
        match found {
            Some((extra, _)) => self.index += extra,
            None => self.absent.push(end),
        }
        Some(found?.1)
    }

    /// Moves past the comment that opens `text`, and obeys it.
    fn comment(&mut self, text: &'a str) -> Option<&'a str> {
        let (body, rest) = if let Some(body) = text.strip_prefix("<!--") {
            (body, self.skip_to(body, "-->")?)
        } else {
            let body = text.strip_prefix('{')?.trim_start_matches(' ').strip_prefix("/*")?;
            let rest = self.skip_to(body, "*/")?;
            (body, rest.trim_start().strip_prefix('}').unwrap_or(rest))
        };
        match body.trim_start().strip_prefix("fallow-ignore-") {
            Some(scope) if scope.starts_with("next-block") => self.skips_next = true,
            Some(scope) if scope.starts_with("section") => self.blocks.ignored_sections.push(self.index),
            Some(scope) if scope.starts_with("file") => self.blocks.is_ignored = true,
            _ => {}
        }
        Some(rest)
    }

    /// Moves past MDX's imports and exports, which run to a blank line outside any bracket.
    fn skip_module_code(&mut self, text: &str) -> bool {
        if !text.starts_with("import ") && !text.starts_with("export ") {
            return false;
        }
        let mut depth = 0_isize;
        loop {
            let line = self.lines[self.index];
            depth += line.matches(['{', '(', '[']).count().cast_signed();
            depth -= line.matches(['}', ')', ']']).count().cast_signed();
            let goes_on = |next: &&str| !next.starts_with(['#', '`']) && (depth > 0 || !is_blank(next));
            if !self.lines.get(self.index + 1).is_some_and(goes_on) {
                return true;
            }
            self.index += 1;
        }
    }

    /// Reads the first or last line of a `:::` container, an admonition or a tab.
    fn container(&mut self, text: &'a str, column: usize) -> bool {
        let (head, closer) = if text.starts_with(":::") {
            let head = text.trim_start_matches(':').trim();
            let has_options = self.lines.get(self.index + 1).is_some_and(|next| {
                next.starts_with([' ', '\t']) && pattern!(r"^\s+(:\w+|options|handler):").is_match(next)
            });
            if pattern!(r"^\w+(\.\w+)+$").is_match(head) || has_options {
                self.blocks.references.push((self.index, head));
                return true;
            }
            self.tab.take_if(|(_, closer)| *closer == Closer::Colons);
            (head, Closer::Colons)
        } else if text.starts_with(['!', '?', '='])
            && let Some(opener) = pattern!(r#"^(!!! *\w|\?\?\?\+? +[\w"]|!!! +"|===[+!]* +["'])"#).find(text)
        {
            self.containers.push(column + 4);
            (
                opener.as_str().rfind(['!', '?', '=', '+']).map_or(text, |at| text[at + 1..].trim()),
                Closer::Indent(column + 1),
            )
        } else {
            return false;
        };
        let title = if head.starts_with(['"', '\'']) { head } else { head.trim_start_matches(char::is_alphanumeric) };
        let title = title.trim_matches([' ', '"', '\'', '[', ']']);
        if let Some(label) = Label::of_title(title).or_else(|| Label::of_title(head)) {
            self.tab = Some((label, closer));
        }
        if title.contains('`') && !title.starts_with("```") {
            self.write(&["&#32;", title]);
        }
        true
    }

    /// Moves past the tags and comments that open a line, and gives the text after them.
    fn leading_markup(&mut self, mut text: &'a str) -> Option<&'a str> {
        loop {
            text = text.trim_start();
            if let Some(rest) = self.comment(text) {
                text = rest;
                continue;
            }
            let Some(tag) = Tag::read(text, &self.lines[self.index + 1..]) else {
                return Some(text).filter(|text| !text.is_empty());
            };
            if tag.name == "code" && !tag.is_closing && !is_blank(tag.rest) {
                return Some(text);
            }
            self.index += tag.extra_lines;
            text = self.tag(&tag);
        }
    }

    fn tag(&mut self, tag: &Tag<'a>) -> &'a str {
        if tag.is_closing {
            self.tab.take_if(|(_, closer)| *closer == Closer::Tag(tag.name));
            return tag.rest;
        }
        self.blocks.links.extend(tag.attribute("href").map(str::to_owned));
        if tag.attributes.ends_with('/') {
            return tag.rest;
        }
        let title = ["label", "title", "value", "name"].iter().find_map(|name| tag.attribute(name));
        if let Some(label) = title.and_then(Label::of_title) {
            self.tab = Some((label, Closer::Tag(tag.name)));
            self.lead_in.clear();
        }
        let raw_end = match tag.name {
            "script" => "</script>",
            "style" => "</style>",
            "pre" => "</pre>",
            "li" | "tr" | "dt" => {
                self.opens_item = true;
                return tag.rest;
            }
            "summary" => {
                if let Some(label) = Label::of_title(&pattern!("<[^<>]*>").replace_all(tag.rest, "")) {
                    self.tab = Some((label, Closer::Tag("details")));
                }
                return tag.rest;
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if tag.rest.contains("</h") => {
                self.write(&[&"######"[..usize::from(tag.name.as_bytes()[1] - b'0')], " ", tag.rest]);
                if let Some(id) = tag.attribute("id") {
                    self.write(&[" {#", id, "}"]);
                }
                self.lead_in.clear();
                return "";
            }
            _ => return tag.rest,
        };
        self.skip_to(tag.rest, raw_end).unwrap_or(tag.rest)
    }

    fn fence(&mut self, marker: &str, info: &'a str, quotes: usize, column: usize) {
        let start = self.index + 1;
        let container = self.containers.last().copied().unwrap_or(0);
        let mut lines = Vec::new();
        while let Some(line) = self.lines.get(self.index + 1) {
            let (depth, line) = unquote(line, quotes);
            let (indent, text) = split_indent(line);
            let after = text.strip_prefix(marker).map(|rest| rest.trim_start_matches(&marker[..1]).trim());
            let closes = after.is_some_and(|after| after.is_empty() || self.is_mdx && after.starts_with("</"));
            if closes && depth == quotes && (self.is_mdx || indent < column + 4) {
                self.index += 1;
                break;
            }
            if depth < quotes || indent < container && !is_blank(text) && !self.is_mdx && starts_block(text) {
                break;
            }
            lines.push(line);
            self.index += 1;
        }
        dedent(&mut lines);
        let tab = self.tab.as_ref().map(|(label, _)| label.clone());
        let label = Label::of_lead_in(&std::mem::take(&mut self.lead_in)).or(tab);
        self.blocks.fences.push(Fence { start, info, lines, label, is_skipped: std::mem::take(&mut self.skips_next) });
    }
}

/// Whether a line that is indented too little ends the unclosed fence of a list item. Authors often forget to indent
/// code, and then other lines still belong to it.
fn starts_block(text: &str) -> bool {
    after_list_marker(text).is_some() || text.starts_with("##")
}

/// Takes off up to `most` block quote markers, and counts them.
fn unquote(mut line: &str, most: usize) -> (usize, &str) {
    let mut depth = 0;
    while depth < most
        && let Some(rest) = line.trim_start_matches([' ', '\t']).strip_prefix('>')
    {
        line = rest.strip_prefix(' ').unwrap_or(rest);
        depth += 1;
    }
    (depth, line)
}

fn after_list_marker(text: &str) -> Option<&str> {
    let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < text.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        text.strip_prefix(['-', '*', '+'])
    }?;
    rest.starts_with([' ', '\t']).then(|| rest.trim_start_matches([' ', '\t']))
}

/// A thematic break, or the line under a setext heading.
fn is_rule(text: &str) -> bool {
    ['-', '=', '*', '_']
        .into_iter()
        .any(|mark| text.starts_with(mark) && text.trim_matches([mark, ' ', '\t']).is_empty())
}

/// The marker and the info of a line that opens a fence.
pub(crate) fn opening_fence(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    let marker = &text[..text.len() - info.len()];
    (marker.len() >= 3 && (mark == '~' || !info.contains('`'))).then(|| (marker, info.trim()))
}
