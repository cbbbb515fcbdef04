//! Globs as JavaScript tools write them.

use fallow_host::SlashPath;
use fast_glob::ErrorKind;

/// Patterns applied in order, where one that starts with `!` takes back earlier matches.
#[derive(Debug, Clone, Default)]
pub struct Globs {
    patterns: Vec<(Glob, bool)>,
}

impl Globs {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let parse = |pattern: &str| match pattern.strip_prefix('!') {
            Some(negated) => (Glob::new(negated), false),
            None => (Glob::new(pattern), true),
        };
        Self { patterns: patterns.into_iter().map(|pattern| parse(pattern.as_ref())).collect() }
    }

    /// The glob that matches exactly this text, such as the path `app/[id]/page.tsx`.
    pub fn escape(text: &str) -> String {
        let literal = |c: char| if "*?[{".contains(c) { format!("[{c}]") } else { c.to_string() };
        text.chars().map(literal).collect()
    }

    pub fn matches(&self, path: &str) -> bool {
        self.patterns.iter().rev().find(|(glob, _)| glob.matches(path)).is_some_and(|(_, included)| *included)
    }

    /// Whether a pattern spells out this folder on its way, as `a/*/dist/**` does for `a/b/dist`.
    pub(crate) fn lead_through(&self, folder: &str) -> bool {
        self.patterns.iter().any(|(glob, _)| {
            let ends = glob.text.match_indices('/').map(|(end, _)| end).chain([glob.text.len()]);
            let mut starts = ends.map(|end| &glob.text[..end]).filter(|start| !start.ends_with('*'));
            starts.any(|start| fast_glob::glob_match(start, folder))
        })
    }

    /// Whether everything below a folder matches, so that it need not be walked.
    pub(crate) fn covers_folder(&self, path: &str) -> bool {
        self.patterns.iter().all(|(_, included)| *included)
            && self.patterns.iter().any(|(glob, _)| glob.text.ends_with("/**") && glob.matches(&format!("{path}/*")))
    }
}

/// Globs for the names of packages and for specifiers, in which `*` also matches `/`.
#[derive(Debug, Clone, Default)]
pub struct NameGlobs(Globs);

impl NameGlobs {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Globs::new(patterns.into_iter().map(|pattern| one_segment(&pattern.as_ref().replace("**/", "{*/,}")))))
    }

    pub fn matches(&self, name: &str) -> bool {
        !self.0.patterns.is_empty() && self.0.matches(&one_segment(name))
    }
}

fn one_segment(text: &str) -> String {
    text.replace('/', "\u{1}")
}

#[derive(Debug, Clone)]
pub(crate) struct Glob {
    text: String,
    /// Every match contains one of these texts. Looking for them first rules out most paths cheaply.
    required: Vec<String>,
    /// It starts with `**/`, and the rest is about the last segment alone.
    is_for_name: bool,
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        let mut text = extglobs_to_braces(&with_slashes(pattern));
        text = text.trim_start_matches("./").to_owned();
        if text.ends_with('/') {
            text += "**";
        }
        let has_one_plain_choice = text.matches('{').count() == 1 && !text.contains(['[', '\\']);
        let choices = if has_one_plain_choice { expand_braces(&text) } else { vec![text.clone()] };
        let mut required: Vec<String> = choices.iter().map(|choice| longest_literal(choice).to_owned()).collect();
        required.dedup();
        let is_for_name = text.strip_prefix("**/").is_some_and(|name| !name.contains('/') && !name.contains("**"));
        Self { text, required, is_for_name }
    }

    pub fn matches(&self, path: &str) -> bool {
        let (pattern, subject) = match self.is_for_name {
            true => {
                (&self.text["**/".len()..], &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..])
            }
            false => (self.text.as_str(), path),
        };
        self.required.iter().any(|text| subject.contains(text)) && fast_glob::glob_match(pattern, subject)
    }
}

/// The error says why the text is no glob.
pub(crate) fn check(pattern: &str) -> Result<(), String> {
    fast_glob::validate(Glob::new(pattern).text).map_err(|error| match error.kind {
        ErrorKind::UnclosedBrace => "a `{` is never closed".to_owned(),
        ErrorKind::UnclosedBracket => "a `[` is never closed".to_owned(),
        _ => error.to_string(),
    })
}

/// A backslash separates folders, as on Windows, unless the pattern escapes brackets with it: `app/\[id\]/**`.
pub(crate) fn with_slashes(pattern: &str) -> String {
    let escapes = ["\\]", "\\}", "\\)"].iter().any(|closing| pattern.contains(closing));
    if escapes { pattern.to_owned() } else { pattern.replace('\\', "/") }
}

pub(crate) fn has_wildcards(text: &str) -> bool {
    text.contains(['*', '?', '{', '[']) || text.contains("\\)") || text.contains("@(") || text.contains("+(")
}

/// Moves the plain folders at the start of `pattern` onto `dir`, whose own name may hold glob characters.
pub(crate) fn anchor<'p>(dir: &SlashPath, pattern: &'p str) -> (SlashPath, &'p str) {
    let plain =
        pattern.match_indices('/').map(|(at, _)| at + 1).take_while(|&end| !has_wildcards(&pattern[..end])).last();
    let (folders, rest) = pattern.split_at(plain.unwrap_or(0));
    (dir.join(folders), rest)
}

/// `a.{b,c}` as `a.b` and `a.c`.
pub(crate) fn expand_braces(pattern: &str) -> Vec<String> {
    let innermost = pattern.find('}').and_then(|close| Some((pattern[..close].rfind('{')?, close)));
    let Some((open, close)) = innermost else { return vec![pattern.to_owned()] };
    let choices = pattern[open + 1..close].split(',');
    choices.flat_map(|choice| expand_braces(&[&pattern[..open], choice, &pattern[close + 1..]].concat())).collect()
}

/// Rewrites `@(a|b)` and its kin as braces. Repetition counts as once, and `!(a)` as anything.
fn extglobs_to_braces(pattern: &str) -> String {
    let mut text = String::new();
    let mut rest = pattern;
    while let Some((before, (choices, after))) =
        rest.split_once('(').and_then(|(before, inner)| Some((before, inner.split_once(')')?)))
    {
        let list = choices.replace('|', ",");
        let head = before.strip_suffix(['@', '+', '?', '*', '!']);
        text += head.unwrap_or(before);
        text += &match before.chars().next_back().filter(|_| head.is_some()) {
            Some('!') => "*".to_owned(),
            Some('?' | '*') => format!("{{{list},}}"),
            None if !choices.contains('|') => format!("({choices})"),
            _ => format!("{{{list}}}"),
        };
        rest = after;
    }
    text + rest
}

fn longest_literal(pattern: &str) -> &str {
    let mut depth = 0u32;
    let is_break = |c: char| {
        depth += u32::from(matches!(c, '{' | '['));
        let inside = depth > 0;
        depth = depth.saturating_sub(u32::from(matches!(c, '}' | ']')));
        inside || matches!(c, '*' | '?' | '/' | '\\')
    };
    pattern.split(is_break).max_by_key(|part| part.len()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Globs;

    #[test]
    fn extglobs_from_test_runners_match() {
        let jest = Globs::new(["**/?(*.)+(spec|test).[jt]s?(x)"]);
        assert!(jest.matches("src/a.test.tsx") && jest.matches("spec.js"));
        assert!(!jest.matches("src/latest.ts"));
    }

    #[test]
    fn each_choice_of_a_brace_matches() {
        let globs = Globs::new(["**/{out,.next,a/b}/**", "*.{,m}js"]);
        assert!(["x/out/a.ts", ".next/a", "x/a/b/c", "a.js", "a.mjs"].iter().all(|path| globs.matches(path)));
        assert!(!["x/routes/a.ts", "a/c/b", "a.cjs"].iter().any(|path| globs.matches(path)));
    }

    #[test]
    fn later_patterns_win_and_plain_parentheses_are_text() {
        let globs = Globs::new(["./app/(shop)/**", "!**/keep.ts", r"vendor\"]);
        assert!(globs.matches("app/(shop)/a.ts") && globs.matches("vendor/x/keep.ts"));
        assert!(!globs.matches("app/(shop)/keep.ts"));
    }
}
