//! The examples in a source file's JSDoc comments or Python docstrings.

use std::ops::Range;

use fallow_host::SlashPath;
use memchr::memmem;

use crate::blocks::{Blocks, Fence, opening_fence};
use crate::code::{is_python_prompt, looks_like_code};
use crate::examples::{Setting, examples};
use crate::info::known_language;
use crate::labels::{Label, Versions};
use crate::lines::{Lines, dedent, is_blank, number, split_indent, without_mark};
use crate::slug::Anchors;
use crate::{Page, PageKind, Section};

struct Comment<'a> {
    indices: Range<usize>,
    name: Option<&'a str>,
    is_deprecated: bool,
    /// Their lines count from the comment's first.
    fences: Vec<Fence<'a>>,
}

impl Page {
    /// `None` for a file without examples, or in a language other than JavaScript, TypeScript and Python.
    pub fn of_comments(path: SlashPath, text: String) -> Option<Self> {
        let language = match known_language(&path.extension().to_ascii_lowercase())? {
            "vue" | "svelte" | "astro" | "html" => "ts",
            language => language,
        };
        let signs: &[&str] = if language == "py" { &[">>>", "```"] } else { &["@example"] };
        signs.iter().find_map(|sign| memmem::find(text.as_bytes(), sign.as_bytes()))?;

        let text = without_mark(text);
        let lines = Lines::new(&text);
        let comments = if language == "py" { docstrings(&lines.all) } else { jsdoc_comments(&lines.all) };
        let (mut sections, mut blocks, mut anchors) = (Vec::new(), Vec::new(), Anchors::new());
        for Comment { indices, name, is_deprecated, fences } in comments.into_iter().filter(|it| !it.fences.is_empty())
        {
            for mut fence in fences {
                fence.start += indices.start;
                if fence.info.is_empty() {
                    fence.info = language;
                }
                blocks.push((fence, Setting { section: sections.len(), is_quiet: is_deprecated, label: None }));
            }
            // A comment on no declaration is about the file.
            let name = name.unwrap_or("module");
            sections.push(Section {
                anchor: anchors.claim(name),
                heading: name.to_owned(),
                parent: None,
                line: number(indices.start),
                end_line: number(indices.end - 1),
                bytes: lines.bytes(indices),
            });
        }
        let examples = examples(blocks, &mut Versions::default());
        let kind = PageKind::Comments;
        (!examples.is_empty()).then_some(Self {
            path,
            kind,
            text,
            sections,
            examples,
            mentions: Vec::new(),
            links: Vec::new(),
        })
    }
}

/// The lines from `first`, the rest of the line at `start`, up to `end`; and what follows that.
fn delimited<'a>(lines: &[&'a str], start: usize, first: &'a str, end: &str) -> Option<(Vec<&'a str>, &'a str)> {
    let mut body = Vec::new();
    for line in std::iter::once(&first).chain(&lines[start + 1..]) {
        if let Some((last, after)) = line.split_once(end) {
            body.push(last);
            return Some((body, after));
        }
        body.push(line);
    }
    None
}

fn jsdoc_comments<'a>(lines: &[&'a str]) -> Vec<Comment<'a>> {
    let mut comments = Vec::new();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let start = index;
        index += 1;
        // Elsewhere on a line, these characters are more often a glob.
        let Some(first) = line.trim_start().strip_prefix("/**").filter(|rest| !rest.starts_with('/')) else { continue };
        let Some((mut body, after)) = delimited(lines, start, first, "*/") else { break };
        index = start + body.len();
        for line in &mut body[1..] {
            *line = line.trim_start().strip_prefix('*').map_or(*line, |rest| rest.strip_prefix(' ').unwrap_or(rest));
        }
        let tags = block_tags(&body);
        let has = |wanted| tags.iter().any(|&(_, name)| name == wanted);
        let ends = tags.iter().skip(1).map(|&(start, _)| start).chain([body.len()]);
        let fences: Vec<_> = (tags.iter().zip(ends).filter(|((_, name), _)| *name == "example"))
            .flat_map(|(&(start, _), end)| example_tag(&body[start..end], start))
            .collect();
        if !fences.is_empty() {
            let is_about_file = has("module") || has("packageDocumentation") || has("fileoverview");
            let name = declared_name(std::iter::once(after).chain(lines[index..].iter().copied()));
            let name = name.filter(|_| !is_about_file);
            comments.push(Comment { indices: start..index, name, is_deprecated: has("deprecated"), fences });
        }
    }
    comments
}

/// The index and name of each tag that opens a line. Decorators and whatever is fenced are code.
fn block_tags<'a>(body: &[&'a str]) -> Vec<(usize, &'a str)> {
    let mut tags = Vec::new();
    let mut is_fenced = false;
    for (index, line) in body.iter().enumerate() {
        let mut text = line.trim_start();
        if (!is_fenced || text.starts_with("@example"))
            && let Some(tag) = text.strip_prefix('@')
        {
            let (name, rest) = tag.split_at(tag.find([' ', '\t', '{', '<', ':']).unwrap_or(tag.len()));
            if name.starts_with(|c: char| c.is_ascii_lowercase()) && name.bytes().all(|byte| byte.is_ascii_alphabetic())
            {
                tags.push((index, name));
                (text, is_fenced) = (rest.trim_start(), false);
            }
        }
        is_fenced ^= opening_fence(text).is_some();
    }
    tags
}

/// The fenced blocks of an `@example`, or else all of it.
fn example_tag<'a>(tag: &[&'a str], offset: usize) -> Vec<Fence<'a>> {
    let mut lines = tag.to_vec();
    lines[0] = lines[0].trim_start().trim_start_matches("@example").trim_start_matches(':').trim();
    let mut label = None;
    if let Some(start) = lines.iter().position(|line| !is_blank(line))
        && let Some(first) = lines[start].trim_start().strip_prefix("<caption>")
        && let Some((caption, after)) = delimited(&lines, start, first, "</caption>")
    {
        label = Label::of_title(caption[0]);
        lines[..start + caption.len()].fill("");
        lines[start + caption.len() - 1] = after.trim_start();
    }
    let mut fences = Blocks::read(&lines, 0, false).fences;
    if fences.is_empty() {
        // TSDoc takes the rest of the tag's line for a title.
        if !lines[1..].iter().all(|line| is_blank(line))
            && !looks_like_code([lines[0]])
            && !lines[0].starts_with(['/', '{', '['])
        {
            label = label.or_else(|| Label::of_title(lines[0]));
            lines[0] = "";
        }
        dedent(&mut lines[1..]);
        if let Some(code) = lines[0].strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
            lines[0] = code;
        }
        let start = lines.iter().position(|line| !is_blank(line));
        let end = lines.iter().rposition(|line| !is_blank(line));
        fences.extend(start.zip(end).map(|(start, end)| bare(start, lines[start..=end].to_vec())));
    }
    for fence in &mut fences {
        fence.start += offset;
        fence.label = fence.label.take().or_else(|| label.clone());
    }
    fences
}

fn bare(start: usize, lines: Vec<&str>) -> Fence<'_> {
    Fence { start, info: "", lines, label: None, is_skipped: false }
}

/// A guess at the name that the lines after a comment declare.
fn declared_name<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let is_aside =
        |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with('@') || line.starts_with("/* ");
    let line = lines.map(str::trim).take(20).find(|line| !is_aside(line))?;
    let declaration = pattern!(
        r#"(?x)^(?:(?:export|default|declare|abstract|async|public|protected|private|static|readonly|override|get|set
            |const|let|var|function|class|interface|type|enum|namespace)[\s*]+)*
        [*{\s]*(?:[\w$]+\.)*["']?(\#?[\w$][\w$-]*)"#
    );
    Some(declaration.captures(line)?.get(1)?.as_str()).filter(|name| *name != "import")
}

fn docstrings<'a>(lines: &[&'a str]) -> Vec<Comment<'a>> {
    let mut comments = Vec::new();
    let (mut name, mut is_deprecated, mut is_decorated) = (None, false, false);
    let mut may_open = true;
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let (start, text) = (index, line.trim());
        index += 1;
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        is_decorated |= text.starts_with('@') && text.contains("deprecated");
        if let Some(found) = pattern!(r"^(?:async\s+def|def|class)\s+(\w+)").captures(text) {
            name = found.get(1).map(|name| name.as_str());
            is_deprecated = std::mem::take(&mut is_decorated);
        }
        let is_first = std::mem::replace(
            &mut may_open,
            text.split(" #").next().is_some_and(|code| code.trim_end().ends_with(':')),
        );
        let Some(quotes) = pattern!(r#""{3}|'{3}"#).find(text) else { continue };
        let Some((body, _)) = delimited(lines, start, &text[quotes.end()..], quotes.as_str()) else { continue };
        (index, may_open) = (start + body.len(), false);
        if is_first && matches!(&text[..quotes.start()], "" | "r" | "R" | "u") {
            let is_deprecated =
                is_deprecated || body.iter().any(|line| line.trim_start().starts_with(".. deprecated::"));
            comments.push(Comment { indices: start..index, name, is_deprecated, fences: docstring_examples(body) });
        }
    }
    comments
}

/// The fenced blocks, and each run of doctests with no prose in it.
fn docstring_examples(mut body: Vec<&str>) -> Vec<Fence<'_>> {
    dedent(&mut body[1..]);
    let mut fences = Blocks::read(&body, 0, false).fences;
    for fence in &fences {
        body[fence.start - 1..fence.start + fence.lines.len()].fill("");
    }
    let is_prompt = |line: &str| is_python_prompt(split_indent(line).1);
    let mut index = 0;
    while let Some(found) = body[index..].iter().position(|line| is_prompt(line)) {
        let start = index + found;
        index = (start + 1..body.len())
            .find(|&next| is_blank(body[next]) && !body.get(next + 1).is_some_and(|line| is_prompt(line)))
            .unwrap_or(body.len());
        fences.push(bare(start, body[start..index].iter().map(|line| split_indent(line).1).collect()));
    }
    fences.sort_by_key(|fence| fence.start);
    fences
}
