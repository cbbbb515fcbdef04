//! Examples in the docs, which are seldom whole programs.

pub(crate) mod facts;
mod placeholders;
mod repair;

use oxc_semantic::Semantic;

pub(crate) use placeholders::PLACEHOLDER;

use crate::{Language, embedded, module, parse, symbols};
use facts::SnippetFacts;

impl SnippetFacts {
    /// `language` is a file extension. What cannot be made to parse is left out.
    pub fn extract(code: &str, language: &str) -> Self {
        let Some(script) = script_of(code, language) else { return Self::default() };
        let repaired = repair::repair(&placeholders::fill(&script));
        let read = |_: parse::Script, semantic: &Semantic| {
            let (module, origins) = module::extract(semantic, false);
            let facts = symbols::extract_snippet(semantic, &module, &origins);
            Self { imports: module.imports, ..facts }
        };
        let facts = parse::with_script(&repaired.code, repaired.source_type, false, read).unwrap_or_default();
        let expects_errors = ["@ts-expect-error", "@ts-ignore", "@errors:"].iter().any(|mark| code.contains(mark));
        Self { is_whole: repaired.is_whole, expects_errors, pieces: repaired.pieces, ..facts }
    }
}

/// The code with all but its scripts blanked out.
fn script_of(code: &str, language: &str) -> Option<String> {
    let (markup, has_script) = match language {
        "js" | "jsx" | "ts" | "tsx" => return Some(code.to_owned()),
        "vue" => (Language::Vue, code.contains("<script")),
        "svelte" => (Language::Svelte, code.contains("<script")),
        "astro" => (Language::Astro, code.contains("<script") || code.contains("---")),
        "html" => (Language::Html, true),
        _ => return None,
    };
    // Authors also give the name of their framework to a block that is all script.
    if !has_script {
        return (!code.trim_start().starts_with('<')).then(|| code.to_owned());
    }
    let (mut script, _) = embedded::virtual_script(code, markup);
    script.truncate(script.floor_char_boundary(code.len()));
    Some(script)
}
