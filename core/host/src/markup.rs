//! Puts a project's text into Markdown as text: it can make no link, tag, mention or line of its own.

use crate::words::escape;

/// A code span, fenced with more backticks than it holds.
pub fn code(text: &str) -> String {
    let text = escape(text);
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let pad = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A fenced block of lines.
pub fn block(language: &str, lines: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(lines).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", lines.trim_end())
}

/// A sentence in which every word but a plain one is a code span. A backslash would not stop a mention or an autolink.
pub fn sentence(text: &str) -> String {
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn word(text: &str) -> String {
    let rest = text.trim_start_matches('(');
    let core = rest.trim_end_matches([')', ',', '.', ':', ';']);
    if core.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '\'' | '%' | '→')) {
        return text.to_owned();
    }
    let unquoted = core.strip_prefix('`').and_then(|core| core.strip_suffix('`')).filter(|core| !core.is_empty());
    format!("{}{}{}", &text[..text.len() - rest.len()], code(unquoted.unwrap_or(core)), &rest[core.len()..])
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
