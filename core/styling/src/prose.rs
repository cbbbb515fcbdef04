//! The parts of a file where a word styles nothing: comments and URLs.

use std::ops::Range;

use fallow_syntax::{Language, with_tree};

use crate::corpus::Document;

/// The byte ranges of the comments in a document's scripts and markup.
pub(crate) fn comments(document: &Document) -> Vec<Range<usize>> {
    let (code, language) = (document.code.as_str(), Language::of(document.path));
    let mut comments = Vec::new();
    if let Some(language) = language.filter(|language| !language.is_stylesheet()) {
        with_tree(code, language, |semantic| {
            comments.extend(semantic.comments().iter().map(|it| it.span.start as usize..it.span.end as usize));
        });
    }
    let delimiters: &[_] = match language {
        Some(Language::Script(_)) => &[],
        _ => &[("<!--", "-->"), ("{/*", "*/}")],
    };
    for (open, close) in delimiters {
        comments.extend(code.match_indices(open).filter_map(|(at, _)| Some(at..at + code[at..].find(close)?)));
    }
    comments
}

/// Whether the word that starts at `offset` is part of a URL or a path.
pub(crate) fn is_in_url(text: &str, offset: usize) -> bool {
    let is_border = |letter: char| letter.is_whitespace() || "\"'`()<>".contains(letter);
    let before = text[..offset].rsplit(is_border).next().unwrap_or_default();
    before.contains("://") || before.starts_with('/') || before.ends_with(['/', '#'])
}
