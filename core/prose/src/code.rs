//! The code that a block stands for, without prompts, output and removed lines. Every line keeps its place.

use crate::lines::dedent;

fn after_prompt<'a>(line: &'a str, prompt: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(prompt)?;
    rest.strip_prefix(' ').or_else(|| rest.is_empty().then_some(rest))
}

pub(crate) fn is_python_prompt(line: &str) -> bool {
    after_prompt(line, ">>>").is_some()
}

pub(crate) fn is_node_prompt(line: &str) -> bool {
    line.starts_with("> ")
}

/// Keeps what was typed at a prompt. Gives the indices of the lines whose output is an exception.
pub(crate) fn strip_session(lines: &mut [&str], prompt: &str) -> Vec<usize> {
    let mut failed = Vec::new();
    let mut statement = 0..0;
    for (index, line) in lines.iter_mut().enumerate() {
        let continued = after_prompt(line, "...").or_else(|| after_prompt(line, "|").filter(|_| prompt == ">"));
        *line = if let Some(typed) = after_prompt(line, prompt) {
            statement = index..index + 1;
            typed
        } else if let Some(typed) = continued.filter(|_| statement.end == index) {
            statement.end += 1;
            typed
        } else {
            if pattern!(r"^(Traceback \(|Uncaught\b|[\w.]*(Error|Exception)(:|$))").is_match(line) {
                failed.extend(std::mem::take(&mut statement));
            }
            ""
        };
    }
    failed
}

/// Whether a block that does not say so is a diff. Strings of several lines may hold lists.
pub(crate) fn has_diff_marks(lines: &[&str], language: &str) -> bool {
    let quote = if language == "py" { "\"\"\"" } else { "`" };
    let (mut is_quoted, mut adds, mut removes) = (false, false, false);
    for line in lines {
        let is_marked = |mark| {
            line.strip_prefix(mark)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_whitespace() || c.is_alphabetic()))
        };
        adds |= !is_quoted && is_marked('+');
        removes |= !is_quoted && is_marked('-');
        is_quoted ^= line.matches(quote).count() % 2 == 1;
    }
    if matches!(language, "js" | "jsx" | "ts" | "tsx" | "py") { adds || removes } else { adds && removes }
}

/// Leaves the new side of a diff.
pub(crate) fn apply_diff(lines: &mut [&str]) {
    for line in lines.iter_mut() {
        let is_header = ["@@", "+++ ", "diff --git", "\\ No newline"].iter().any(|header| line.starts_with(header))
            || pattern!(r"^index [0-9a-f]+\.\.").is_match(line);
        // Astro's front matter is fenced by three dashes.
        if is_header || line.starts_with('-') && *line != "---" {
            *line = "";
        }
    }
    let has_gutter = lines.iter().all(|line| line.is_empty() || line.starts_with([' ', '+']));
    let is_spaced = lines.iter().all(|line| !line.starts_with('+') || after_prompt(line, "+").is_some());
    for line in lines.iter_mut() {
        if has_gutter {
            *line = line.get(1..).unwrap_or_default();
        } else if let Some(added) = line.strip_prefix('+') {
            // Where context has no gutter, the mark stands in for a space or has one after it.
            let spaces = added.len() - added.trim_start_matches(' ').len();
            *line = if is_spaced && spaces % 2 == 1 { &added[1..] } else { added };
        }
    }
    dedent(lines);
}

/// Blanks the lines that Shiki's notation shows as removed.
pub(crate) fn drop_removed(lines: &mut [&str]) {
    let mut remaining = 0_usize;
    for line in lines {
        if line.contains("[!code")
            && let Some(found) = pattern!(r"\[!code --(?::([0-9]+))?\]").captures(line)
        {
            let count: usize = found.get(1).and_then(|count| count.as_str().parse().ok()).unwrap_or(1);
            // On a line of its own, it speaks of the lines below.
            let is_alone = pattern!(r"^\s*(//|#|<!--|\{?/\*)\s*\[!code").is_match(line);
            remaining = remaining.max(count.saturating_add(usize::from(is_alone)));
        }
        if remaining > 0 {
            *line = "";
            remaining -= 1;
        }
    }
}

/// Tells a program from JSON, shell commands and prose.
pub(crate) fn looks_like_code<'a>(lines: impl IntoIterator<Item = &'a str>) -> bool {
    let code = pattern!(
        r"(?x)^\s*(import|export|const|let|var|function|def|await|return)\s
        |[\w>\]]\(|=>|^\s*[\w.]+\ =\ |^\s*\w+:\ .*[,{]$|^\s*<[A-Z]"
    );
    lines.into_iter().any(|line| !line.trim_start().starts_with(['"', '$']) && code.is_match(line))
}
