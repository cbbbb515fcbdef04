//! What a stylesheet loads, in CSS, Sass and Less.

use super::document::{Document, is_local};
use super::lexer::{Lexer, closing_bracket, is_word_byte, skip_past, skip_space, skip_trivia, skip_while};
use crate::{Import, ImportKind, package_name, word_hash};

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    sheet: &'a str,
    at: usize,
    line_comments: bool,
}

/// Reads `sheet`, a slice of the document, and returns the arguments of Vue's `v-bind()`.
pub(super) fn read<'a>(document: &mut Document<'a>, sheet: &'a str, line_comments: bool) -> Vec<&'a str> {
    let mut reader = Reader { document, sheet, at: 0, line_comments };
    let mut bound = Vec::new();
    // Within `composes` and `@value`, where `from` names a file.
    let mut may_name_source = false;
    while let Some(token) = reader.token() {
        match token {
            "@import" | "@require" => reader.read_import_list(),
            "@use" | "@forward" | "@reference" => reader.read_quoted_target(ImportKind::Style),
            "@plugin" | "@config" => reader.read_quoted_target(ImportKind::Resolve),
            "load-css" if reader.eat('(') => reader.read_quoted_target(ImportKind::Style),
            "composes" | "@value" => may_name_source = true,
            "from" if may_name_source => reader.read_quoted_target(ImportKind::Style),
            ";" | "}" => may_name_source = false,
            "url" if reader.eat('(') => reader.read_asset(),
            "v-bind" if reader.eat('(') => bound.push(reader.string().unwrap_or_else(|| reader.argument())),
            _ => {}
        }
    }
    bound
}

impl<'a> Reader<'_, 'a> {
    fn rest(&mut self) -> &'a str {
        self.at = skip_trivia(self.sheet, self.at, self.line_comments);
        &self.sheet[self.at..]
    }

    fn advance_to(&mut self, end: usize) -> &'a str {
        &self.sheet[std::mem::replace(&mut self.at, end)..end]
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += usize::from(found);
        found
    }

    /// A name, a string with its quotes, an escape or one sign.
    fn token(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let is_name = |byte| is_word_byte(byte) || byte == b'-';
        let end = match *rest.as_bytes().first()? {
            b'"' | b'\'' => self.at + Lexer::new(rest, 0).next()?.end(),
            b'\\' => self.sheet.ceil_char_boundary(self.at + 2),
            first if first == b'@' || is_name(first) => skip_while(self.sheet, self.at + 1, is_name),
            _ => self.at + 1,
        };
        Some(self.advance_to(end))
    }

    fn string(&mut self) -> Option<&'a str> {
        let quote = self.rest().chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        self.token()?[1..].strip_suffix(quote)
    }

    fn argument(&mut self) -> &'a str {
        self.advance_to(closing_bracket(self.sheet, self.at))
    }

    /// What follows `url(`, where `//` starts no comment.
    fn url(&mut self) -> Option<&'a str> {
        self.at = skip_space(self.sheet, self.at);
        if self.sheet[self.at..].starts_with(['"', '\'']) {
            let url = self.string();
            self.eat(')');
            return url;
        }
        Some(self.advance_to(skip_past(self.sheet, self.at, ")")).trim_end_matches(')').trim_end())
    }

    fn read_asset(&mut self) {
        let Some(url) = self.url().filter(|url| is_local(url)) else { return };
        let path = url.rsplit_once("node_modules/").map_or(url.trim_start_matches('~'), |(_, path)| path);
        if path.contains('/') && !path.starts_with(['.', '/']) {
            self.document.words.push(word_hash(package_name(path)));
        }
    }

    fn read_import_list(&mut self) {
        let optional = self.eat('(') && self.advance_to(skip_past(self.sheet, self.at, ")")).contains("optional");
        loop {
            let rest = self.rest();
            let target = if rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("url(")) {
                self.at += 4;
                self.url()
            } else if rest.starts_with(['"', '\'']) || !self.line_comments {
                self.string()
            } else {
                // The indented syntax needs no quotes.
                let is_path = |byte: u8| !byte.is_ascii_whitespace() && !matches!(byte, b',' | b';');
                Some(self.advance_to(skip_while(self.sheet, self.at, is_path)))
            };
            if let Some(import) = target.and_then(|target| self.load(target, ImportKind::Style)) {
                import.optional = optional;
            }
            if !self.eat(',') {
                return;
            }
        }
    }

    fn read_quoted_target(&mut self, kind: ImportKind) {
        if let Some(target) = self.string() {
            self.load(target, kind);
        }
    }

    fn load(&mut self, target: &'a str, kind: ImportKind) -> Option<&mut Import> {
        let import = Import::new(target, kind, self.document.offset(target));
        let import = if import.kind == ImportKind::Resolve { import.using_all() } else { import };
        is_local(target.strip_prefix("pkg:").unwrap_or(target)).then(|| self.document.imports.push_mut(import))
    }
}
