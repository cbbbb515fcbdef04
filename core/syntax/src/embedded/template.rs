//! The code of a template as plain statements, to be appended to the file's script.

use std::borrow::Cow;

use oxc_span::SourceType;
use smallvec::SmallVec;

use super::document::offset_in;
use super::lexer::words;
use crate::lines::Origin;
use crate::parse;

/// A value that a template inserts unescaped is written as the property `html$raw`.
pub(super) const RAW_HTML_SUFFIX: &str = "$raw";

/// Slices of the file's text, which keep their place in it, between generated code.
pub(super) type Parts<'a> = SmallVec<[Cow<'a, str>; 3]>;

enum Piece<'a> {
    Statement(Parts<'a>),
    /// The start of a scope, and the text that will end it.
    Open(Parts<'a>, &'static str),
    Close,
}

/// Which pieces are written as code. Each of the others becomes a list of the identifiers in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    All,
    WhatParses(SourceType),
    Nothing,
}

#[derive(Default)]
pub(super) struct Template<'a> {
    pieces: Vec<Piece<'a>>,
    scopes: usize,
}

impl<'a> Template<'a> {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn scopes(&self) -> usize {
        self.scopes
    }

    pub fn push(&mut self, parts: Parts<'a>) {
        self.pieces.push(Piece::Statement(parts));
    }

    pub fn statement(&mut self, parts: &[&'a str]) {
        self.push(parts.iter().copied().map(Cow::from).collect());
    }

    /// As an array's element the value counts as passed on, and may be a spread or just a comment.
    pub fn expression(&mut self, code: &'a str) {
        if !code.trim().is_empty() {
            self.statement(&["[", code, "\n];"]);
        }
    }

    /// Code whose value is inserted unescaped. `html` is the word of the text that says so.
    pub fn raw_html(&mut self, html: &'a str, code: &'a str) {
        self.statement(&["[{", html, RAW_HTML_SUFFIX, ": [", code, "\n]}];"]);
    }

    /// Uses the binding `name`, which the text spells differently at `place`.
    pub fn binding(&mut self, name: &str, place: &'a str) {
        self.push([place[..0].into(), format!("[{name}];").into()].into_iter().collect());
    }

    /// Uses the types that the type parameters of a component mention.
    pub fn generics(&mut self, parameters: &'a str) {
        self.statement(&["(function <", parameters, "\n>() {});"]);
    }

    pub fn open(&mut self, head: &[&'a str], tail: &'static str) {
        self.pieces.push(Piece::Open(head.iter().copied().map(Cow::from).collect(), tail));
        self.scopes += 1;
    }

    pub fn open_loop(&mut self, item: &'a str, list: &'a str) {
        self.open(&["for (const ", item, " of (", list, "\n)) {"], "}");
    }

    /// Opens a scope that declares `parameters`, whose values come from elsewhere.
    pub fn open_function(&mut self, parameters: &'a str) {
        self.open(&["[async (", parameters, "\n) => {"], "}];");
    }

    /// Closes all but the outermost `scopes`.
    pub fn close_to(&mut self, scopes: usize) {
        self.pieces.extend((scopes..self.scopes).map(|_| Piece::Close));
        self.scopes = self.scopes.min(scopes);
    }

    /// The identifiers in the code so far.
    pub fn words(&self, text: &'a str) -> Vec<&'a str> {
        let parts = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Statement(parts) | Piece::Open(parts, _) => &parts[..],
            Piece::Close => &[],
        });
        parts
            .filter_map(|part| offset_in(text, part).map(|start| &text[start..][..part.len()]))
            .flat_map(words)
            .collect()
    }

    /// `script` followed by the statements, and where in `text` those come from.
    pub fn append_to(&self, script: &str, text: &str, trust: Trust) -> (String, Vec<Origin>) {
        let mut writer = Writer { text, code: format!("{script}\n;"), origins: Vec::new(), trust };
        let mut tails = Vec::new();
        for piece in &self.pieces {
            match piece {
                Piece::Statement(parts) => _ = writer.write(parts, ""),
                Piece::Open(parts, tail) => tails.push(if writer.write(parts, tail) { *tail } else { "" }),
                Piece::Close => writer.code.extend(tails.pop()),
            }
        }
        writer.code.extend(tails.into_iter().rev());
        (writer.code, writer.origins)
    }
}

struct Writer<'a> {
    text: &'a str,
    code: String,
    origins: Vec<Origin>,
    trust: Trust,
}

impl Writer<'_> {
    /// Whether the parts were written as they are.
    fn write(&mut self, parts: &Parts, tail: &str) -> bool {
        let is_trusted = match self.trust {
            Trust::All => true,
            Trust::WhatParses(source_type) => parses(&(parts.concat() + tail), source_type),
            Trust::Nothing => false,
        };
        if let Some(first) = parts.iter().find(|part| offset_in(self.text, part).is_some()) {
            self.copy(&first[..0]);
        }
        for part in parts {
            if is_trusted {
                self.copy(part);
            } else if matches!(part, Cow::Owned(_)) || offset_in(self.text, part).is_some() {
                words(part).for_each(|word| ["[", word, "];"].into_iter().for_each(|part| self.copy(part)));
            }
        }
        is_trusted
    }

    fn copy(&mut self, part: &str) {
        if let Some(source) = offset_in(self.text, part) {
            self.origins.push(Origin { start: self.code.len() as u32, source: source as u32, len: part.len() as u32 });
        }
        self.code.push_str(part);
    }
}

pub(super) fn parses(code: &str, source_type: SourceType) -> bool {
    parse::with_unbound_script(code, source_type, false, |script| script.recovered_error.is_none()).unwrap_or(false)
}
