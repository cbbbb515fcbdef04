//! The readers that need nothing but a text: components, templates, stylesheets' imports, scripts, pages and examples.
//!
//! An input is a file's extension on one line, then its text.

#![no_main]

use fallow_host::SlashPath;
use fallow_prose::Page;
use fallow_syntax::{AngularTemplate, FileFacts, Language, SnippetFacts, Wanted, evaluate_module, style_blocks};

/// The scan for nesting looks only at a file that has this much that could nest.
const LONG_PREAMBLE_BRACKETS: usize = 20_000;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((extension, text)) = input.split_once('\n') else { return };
    let path = SlashPath::new(&format!("a.{extension}"));
    if let Some(language) = Language::of(&path) {
        let facts = FileFacts::extract(text, language, Wanted::EVERYTHING);
        for import in &facts.module.imports {
            facts.lines.position(import.offset);
        }
        assert!(FileFacts::from_bytes(&facts.to_bytes()).is_some());
        style_blocks(text, language);
    }
    match extension {
        "html" => drop(AngularTemplate::read(text)),
        "js" => drop(evaluate_module(text, &path, &|_| None)),
        "ts" => drop(Page::of_comments(path, text.to_owned())),
        "md" | "mdx" => {
            for example in Page::parse(path, text.to_owned()).examples {
                SnippetFacts::extract(&example.code, &example.language);
            }
        }
        "long" => {
            let padded = format!("/*{}*/{text}", "(".repeat(LONG_PREAMBLE_BRACKETS));
            let language = Language::of(&SlashPath::new("a.tsx")).expect("it is a script");
            FileFacts::extract(&padded, language, Wanted { tokens: true, ..Wanted::NOTHING });
        }
        _ => {}
    }
});
