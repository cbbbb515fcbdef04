//! What the reader of a language collects from one file, and how that becomes facts.

use std::borrow::Cow;

use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::lexer::{is_identifier, words};
use super::template::{Template, Trust};
use crate::components::Markup;
use crate::{FileFacts, Import, ImportKind, Name, Problem, Wanted};

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub template: Template<'a>,
    pub markup: Markup,
    /// Imports that are not written in JavaScript.
    pub imports: Vec<Import>,
    pub words: Vec<u64>,
    pub declared_modules: Vec<Name>,
    pub import_map: Vec<(Name, Name)>,
    pub styles: Vec<super::StyleBlock<'a>>,
    /// A `<script>` without a `type` is a module.
    pub bundles_scripts: bool,
    scripts: Vec<&'a str>,
    source_type: SourceType,
    /// Tags that stand for a component or directive, each with the bindings that it may mean.
    tags: Vec<(Name, Vec<Name>)>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            template: Template::default(),
            markup: Markup::default(),
            imports: Vec::new(),
            words: Vec::new(),
            declared_modules: Vec::new(),
            import_map: Vec::new(),
            styles: Vec::new(),
            bundles_scripts: false,
            scripts: Vec::new(),
            source_type: SourceType::mjs().with_jsx(true),
            tags: Vec::new(),
        }
    }

    /// Where `part`, a slice of the text, starts.
    pub fn offset(&self, part: &str) -> u32 {
        offset_in(self.text, part).unwrap_or(0) as u32
    }

    /// Adds `code`, a slice of the text, to the file's script.
    pub fn script(&mut self, code: &'a str) {
        self.scripts.push(code);
    }

    /// Scripts of several languages are parsed as the one that accepts the most.
    pub fn use_language(&mut self, lang: Option<&str>) {
        match lang {
            Some("tsx") => self.source_type = SourceType::tsx().with_module(true),
            Some("ts" | "typescript") if !self.source_type.is_typescript() => {
                self.source_type = SourceType::ts().with_module(true);
            }
            _ => {}
        }
    }

    pub fn script_words(&self) -> FxHashSet<&'a str> {
        self.scripts.iter().flat_map(|script| words(script)).collect()
    }

    /// Notes a tag that means one of `bindings` or, if the file declares none of them, something registered elsewhere.
    pub fn tag(&mut self, name: &str, bindings: Vec<Name>) {
        self.tags.push((capitalized(&camelized(name)), bindings));
    }

    /// Notes a tag that is spelled as the expression it means, and tells whether `name` is one: `Card` or `ui.card`.
    pub fn component(&mut self, name: &'a str) -> bool {
        let root = name.split('.').next().unwrap_or(name);
        let is_component = (name.starts_with(char::is_uppercase) || root != name)
            && name.split('.').all(oxc_syntax::identifier::is_identifier_name)
            && is_identifier(root);
        if is_component && root == name {
            self.tag(name, vec![name.into()]);
        }
        is_component
    }

    /// Adds the import of `url`, a slice of the text, unless no file of the project can be meant.
    pub fn url(&mut self, url: &str, optional: bool) -> Option<&mut Import> {
        let import = Import { optional, ..Import::new(url, ImportKind::Url, self.offset(url)) };
        is_local(url).then(|| self.imports.push_mut(import))
    }

    pub fn finish(mut self, facts: &mut FileFacts, wanted: Wanted) {
        let script = self.blanked();
        if !self.scripts.is_empty() && (wanted.tokens || wanted.complexity) {
            // Without the template, whose generated statements are neither clones nor functions.
            facts.read_script(&script, self.source_type, &self.markup, Wanted { modules: false, ..wanted });
            // The semicolon that closes each script is not in the file.
            let range_of = |script: &&str| self.offset(script)..self.offset(script) + script.len() as u32;
            facts.tokens = facts.tokens.within(&Vec::from_iter(self.scripts.iter().map(range_of)));
        }
        if !wanted.modules {
            return;
        }
        if !self.scripts.is_empty() || !self.template.is_empty() || self.markup.framework.is_some() {
            self.read_module(&script, facts, Wanted { tokens: false, complexity: false, ..wanted });
        }
        let module = &mut facts.module;
        self.tags.retain(|(_, bindings)| bindings.iter().all(|name| module.globals.binary_search(name).is_ok()));
        module.tags = sorted(self.tags.into_iter().map(|(name, _)| name).collect());
        self.words.append(&mut module.words);
        module.words = sorted(self.words);
        module.imports.extend(self.imports);
        module.declared_modules.append(&mut self.declared_modules);
        module.import_map = self.import_map;
        module.is_ambient = false;
    }

    pub fn virtual_script(&self) -> (String, SourceType) {
        (self.template.append_to(&self.blanked(), self.text, Trust::All).0, self.source_type)
    }

    fn read_module(&self, script: &str, facts: &mut FileFacts, wanted: Wanted) {
        for trust in [Trust::All, Trust::WhatParses(self.source_type), Trust::Nothing] {
            let (code, origins) = self.template.append_to(script, self.text, trust);
            facts.lines.set_origins(origins);
            facts.read_script(&code, self.source_type, &self.markup, wanted);
            match facts.problem {
                Some(Problem::Syntax { offset, .. }) if (offset as usize) < script.len() && trust != Trust::All => {
                    return;
                }
                Some(_) => {}
                None => return,
            }
        }
    }

    /// The text with all but its scripts blanked out.
    fn blanked(&self) -> String {
        let mut code = String::new();
        if self.scripts.is_empty() && self.template.is_empty() {
            return code;
        }
        let blank_up_to = |code: &mut String, end: usize| {
            // A script's last line may be a comment or lack its semicolon, and must not run on into the next script.
            let mut separator = if code.is_empty() { "" } else { "\n;" }.chars();
            for &byte in &self.text.as_bytes()[code.len()..end] {
                code.push(separator.next().unwrap_or(if byte == b'\n' { '\n' } else { ' ' }));
            }
        };
        for script in &self.scripts {
            blank_up_to(&mut code, self.offset(script) as usize);
            code.push_str(script);
        }
        blank_up_to(&mut code, self.text.len());
        code
    }
}

pub(super) fn offset_in(text: &str, part: &str) -> Option<usize> {
    part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|offset| offset + part.len() <= text.len())
}

pub(super) fn capitalized(name: &str) -> Name {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `status-line` as `statusLine`. As in Vue, capitals stay: `my-URL` is `myURL`.
pub(crate) fn camelized(name: &str) -> Cow<'_, str> {
    let Some((first, rest)) = name.split_once('-') else { return name.into() };
    rest.split('-').fold(first.to_owned(), |joined, word| joined + &capitalized(word)).into()
}

/// Whether a URL is written out in full and has no scheme or host.
pub(super) fn is_local(url: &str) -> bool {
    let is_templated = url.contains(['{', '<', '%', '\n']) && !is_percent_encoded(url);
    let has_scheme = url.split('/').next().is_some_and(|first| first.contains(':'));
    !(url.is_empty() || url.starts_with("//") || has_scheme || is_templated)
}

/// `a%20b.js` is, `%BASE_URL%a.js` is not.
fn is_percent_encoded(url: &str) -> bool {
    let is_escape = |after: &str| matches!(after.as_bytes(), [b'2'..=b'7', low, ..] if low.is_ascii_hexdigit());
    !url.contains(['{', '<', '\n']) && url.split('%').skip(1).all(is_escape)
}

pub(super) fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
