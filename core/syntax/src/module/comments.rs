//! Comments that tools read: JSDoc types and tags, triple-slash references and pragmas.

use oxc_semantic::Semantic;

use super::Extractor;
use super::facts::{DocTags, Import, ImportKind, Reach, Timing, Use, UsePath};

/// Tags whose braces hold a type. The text of any other tag is prose.
const TYPE_TAGS: &[&str] = &[
    "type",
    "param",
    "arg",
    "argument",
    "returns",
    "return",
    "typedef",
    "property",
    "prop",
    "template",
    "satisfies",
    "extends",
    "augments",
    "implements",
    "this",
    "throws",
    "enum",
    "callback",
    "yields",
    "const",
];

impl Extractor<'_, '_> {
    #[inline(never)]
    pub(super) fn read_comments(&mut self) {
        for comment in self.semantic.comments() {
            let text = comment.content_span().source_text(self.semantic.source_text());
            let offset = comment.span.start;
            if comment.is_line() && text.starts_with('/') {
                self.read_reference(text, offset);
            } else if text.contains('@') {
                for (name, body) in tags(text) {
                    self.read_tag(name, body, offset, comment.is_block() && text.starts_with('*'));
                }
            }
        }
    }

    fn read_reference(&mut self, text: &str, offset: u32) {
        let Some(directive) = text[1..].trim_start().strip_prefix("<reference") else { return };
        let import = match (directive.trim_start().split('=').next().map(str::trim), quoted(directive)) {
            (Some("path"), Some((path, _))) if path.starts_with('.') => Import::new(path, ImportKind::Static, offset),
            (Some("path"), Some((path, _))) => Import::new(&format!("./{path}"), ImportKind::Static, offset),
            (Some("types"), Some((name, _))) => Import::new(name, ImportKind::TypesReference, offset),
            _ => return,
        };
        self.facts.imports.push(Import { timing: Timing::Never, ..import });
    }

    fn read_tag(&mut self, name: &str, body: &str, offset: u32, is_jsdoc: bool) {
        let argument = body.split_whitespace().next().unwrap_or_default();
        match name {
            "jest-environment" => {
                _ = self
                    .facts
                    .imports
                    .push(Import::new(argument, ImportKind::TestEnvironment("jest".into()), offset).using_all())
            }
            "vitest-environment" => {
                _ = self
                    .facts
                    .imports
                    .push(Import::new(argument, ImportKind::TestEnvironment("vitest".into()), offset).using_all())
            }
            "jsxImportSource" => {
                let runtime = Import::new(&format!("{argument}/jsx-runtime"), ImportKind::Resolve, offset).using_all();
                self.facts.imports.push(Import { optional: true, ..runtime });
            }
            "import" if is_jsdoc => self.read_import_tag(body, offset),
            _ if is_jsdoc && TYPE_TAGS.contains(&name) => {
                let type_text = braced(body).unwrap_or_default();
                self.read_type_text(type_text, offset);
            }
            _ => {}
        }
    }

    /// `@import { A, B as C } from "x"`, `@import A from "x"` and `@import * as ns from "x"`.
    fn read_import_tag(&mut self, body: &str, offset: u32) {
        let Some((clause, (specifier, _))) = body.split(['\'', '"']).next().zip(quoted(body)) else { return };
        let before_braces = clause.split('{').next().unwrap_or_default().trim();
        let mut paths: Vec<UsePath> = braced(&clause[clause.find('{').unwrap_or(0)..])
            .into_iter()
            .flat_map(|names| names.split(','))
            .filter_map(|name| name.split([' ', '\t', '\r', '\n', '*']).find(|word| !word.is_empty()))
            .map(|name| UsePath::from([name.into()]))
            .collect();
        if let Some(namespace) = before_braces.split_once("* as").and_then(|(_, rest)| rest.split_whitespace().next()) {
            let text = self.semantic.source_text();
            let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
            let members = text
                .split(&format!("{namespace}."))
                .skip(1)
                .filter_map(|rest| rest.split(|c| !is_name(c)).next())
                .map(|name| UsePath::from([name.into()]))
                .collect::<Vec<_>>();
            paths.extend(members);
        } else if !before_braces.is_empty() {
            paths.push(UsePath::from(["default".into()]));
        }
        self.push_type_import(specifier, paths, offset);
    }

    /// Finds each `import("x").A.B` in a type.
    fn read_type_text(&mut self, text: &str, offset: u32) {
        for (specifier, rest) in text.split("import(").skip(1).filter_map(quoted) {
            let members = rest.trim_start().trim_start_matches(')');
            let end =
                members.find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '$' | '.'))).unwrap_or(members.len());
            let path = members[..end].split('.').filter(|name| !name.is_empty()).map(Into::into).collect();
            self.push_type_import(specifier, vec![path], offset);
        }
    }

    fn push_type_import(&mut self, specifier: &str, paths: Vec<UsePath>, offset: u32) {
        let uses = paths.into_iter().map(|path| Use { path, reach: Reach::Whole }).collect();
        // TypeScript files ignore the types in their comments, so nothing keeps those correct.
        let optional = self.semantic.source_type().is_typescript();
        self.facts.imports.push(Import {
            timing: Timing::Never,
            uses,
            optional,
            ..Import::new(specifier, ImportKind::Static, offset)
        });
    }

    /// Gives the exports from `first` on the JSDoc block that stands before `start`.
    pub(super) fn document_exports(&mut self, first: usize, start: u32) {
        if first < self.facts.exports.len()
            && let Some(doc) = doc_tags_at(self.semantic, start)
        {
            for export in self.facts.exports.iter_mut().skip(first) {
                export.doc.get_or_insert_with(|| doc.clone());
            }
        }
    }
}

/// The tags of the JSDoc block that stands right before `start`.
pub(crate) fn doc_tags_at(semantic: &Semantic, start: u32) -> Option<Box<DocTags>> {
    let comments = semantic.comments();
    let before = &comments[..comments.partition_point(|comment| comment.span.end <= start)];
    let mut attached = before.iter().rev().take_while(|comment| comment.is_leading() && comment.attached_to == start);
    let text = attached.find_map(|comment| {
        comment.content_span().source_text(semantic.source_text()).strip_prefix('*').filter(|_| comment.is_block())
    })?;
    let mut doc = DocTags::default();
    for (name, body) in tags(text).filter(|(name, _)| !TYPE_TAGS.contains(name) && *name != "example") {
        let mut words = body.split_whitespace().filter(|word| *word != "*");
        doc.names.push(if name == "api" { words.next().unwrap_or(name) } else { name }.into());
        if name == "deprecated" {
            doc.deprecation = Some(words.collect::<Vec<_>>().join(" "));
        } else if name == "expected-unused" {
            doc.expectation = Some(words.skip_while(|word| *word == "--").collect::<Vec<_>>().join(" "));
        }
    }
    (!doc.names.is_empty()).then(|| Box::new(doc))
}

/// The tags of a comment, each with the text up to the next.
fn tags(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts_tag =
        |at: &usize| comment[..*at].chars().next_back().is_none_or(|before| before.is_whitespace() || before == '*');
    let mut starts = comment.match_indices('@').map(|(at, _)| at).filter(starts_tag).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()? + 1;
        // `@jsxImportSource @emotion/react` takes a scoped package, which is no tag.
        if comment[start..].starts_with("jsxImportSource @") || comment[start..].starts_with("jest-environment @") {
            starts.next();
        }
        let tag = &comment[start..starts.peek().copied().unwrap_or(comment.len())];
        Some(tag.split_at(tag.find(|c: char| !(c.is_alphanumeric() || c == '-')).unwrap_or(tag.len())))
    })
}

/// The first quoted text, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let start = text.find(['\'', '"'])?;
    text[start + 1..].split_once(&text[start..=start])
}

/// What the braces at the start of `text` enclose.
fn braced(text: &str) -> Option<&str> {
    let inner = text.trim_start().strip_prefix('{')?;
    let mut depth = 1;
    let end = inner.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some(&inner[..end])
}
