//! The words after a fence's opening marker.

use crate::labels::Label;
use crate::tags::attribute;

pub(crate) struct Info {
    pub language: String,
    pub is_diff: bool,
    /// The language says that this is a session at a prompt.
    pub is_session: bool,
    pub is_skipped: bool,
    pub label: Option<Label>,
}

/// The usual extension of a language that we read.
pub(crate) fn known_language(word: &str) -> Option<&'static str> {
    Some(match word {
        "js" | "javascript" | "mjs" | "cjs" | "es6" | "ecmascript" | "node" | "nodejs" | "node-repl" => "js",
        "jsx" | "javascriptreact" | "react" => "jsx",
        "ts" | "typescript" | "mts" | "cts" | "angular-ts" => "ts",
        "tsx" | "typescriptreact" => "tsx",
        "vue" => "vue",
        "svelte" => "svelte",
        "astro" => "astro",
        "html" | "htm" | "xhtml" | "angular-html" | "vue-html" => "html",
        "py" | "python" | "python3" | "py3" | "pyi" | "pycon" | "python-repl" | "python-console" | "doctest" => "py",
        _ => return None,
    })
}

impl Info {
    pub fn read(info: &str) -> Self {
        let lower = info.to_lowercase();
        let bracketed = lower.split_once('[').and_then(|(_, rest)| rest.split(']').next());
        let title = ["title", "filename", "label", "tab"].iter().find_map(|name| attribute(&lower, name)).or(bracketed);
        let bare = pattern!(r#""[^"]*"|'[^']*'|\[[^\[\]]*\]"#).replace_all(&lower, " ");
        let mut words = bare.split([' ', '\t', ',', '{', '}', ':']).filter(|word| !word.is_empty());
        let mut next = || words.next().map(|word| word.trim_start_matches('.').trim_start_matches("language-"));
        let first = next().filter(|word| !word.contains('=')).unwrap_or_default();
        let others: Vec<_> = std::iter::from_fn(next).collect();

        let combined = first.strip_prefix("diff-").or_else(|| first.strip_suffix("-diff"));
        let name = if matches!(first, "diff" | "patch") {
            let of_file = title.and_then(|title| Some(title.rsplit_once('.')?.1));
            let named = others.iter().copied().find(|word| known_language(word).is_some());
            attribute(&lower, "lang").or(named).or(of_file).unwrap_or("diff")
        } else {
            combined.unwrap_or(first)
        };
        let skips = |word: &&str| {
            matches!(
                *word,
                "skip" | "no-check" | "nocheck" | "@ts-nocheck" | "ignore" | "notest" | "no-test" | "fallow-ignore"
            )
        };
        Self {
            language: known_language(name).unwrap_or(name).to_owned(),
            is_diff: matches!(first, "diff" | "patch") || combined.is_some() || others.contains(&"diff"),
            is_session: matches!(name, "pycon" | "python-repl" | "python-console" | "doctest"),
            is_skipped: others.iter().any(skips)
                || attribute(&lower, "test").is_some_and(|how| how.starts_with("skip")),
            label: Label::of_title(&title.map_or_else(|| others.join(" "), str::to_owned)),
        }
    }
}
