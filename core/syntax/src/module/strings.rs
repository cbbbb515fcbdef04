//! Strings that name a file, a package or a command without importing it.

use memchr::memmem;
use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, CallExpression, TemplateLiteral};
use oxc_semantic::NodeId;

use super::Extractor;
use super::facts::{Import, ImportKind, ModuleFacts, lists_exceptions, package_name, word_hash};
use crate::SCRIPT_EXTENSIONS;

const MAX_NAME_LENGTH: usize = 200;
const INSTALLED: &str = "node_modules/";

impl Extractor<'_, '_> {
    pub(super) fn read_string(&mut self, id: NodeId, text: &str, offset: u32) {
        self.read_generated_code(text);
        if !(3..MAX_NAME_LENGTH).contains(&text.len()) || !text.bytes().all(is_path_byte) || self.is_accounted_for(id) {
            return;
        }
        let is_resolved = || matches!(self.semantic.nodes().parent_kind(id), AstKind::CallExpression(call) if call.arguments.len() == 1 && call.callee_name() == Some("resolve"));
        if has_source_extension(text) || (text.starts_with("./") && is_resolved()) {
            self.facts.imports.push(Import::new(text, ImportKind::PathString { anchored: false }, offset).using_all());
        }
        let installed = memmem::rfind(text.as_bytes(), INSTALLED.as_bytes()).map(|at| &text[at + INSTALLED.len()..]);
        let path = installed.unwrap_or(text);
        let package = package_name(path.strip_prefix(".bin/").unwrap_or(path));
        if !package.starts_with('.') && !package.bytes().any(|byte| byte.is_ascii_uppercase()) {
            self.facts.words.push(word_hash(package));
        }
    }

    /// Code that is written out for a bundler or a child process imports packages too.
    fn read_generated_code(&mut self, text: &str) {
        let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        if text.len() > 10 && (has("import") || has("require(")) {
            self.facts.words.extend(quoted_words(text).map(|word| word_hash(package_name(word))));
        }
    }

    /// Specifiers are read as imports, and printed text or a URL on some host names nothing in the project.
    fn is_accounted_for(&self, id: NodeId) -> bool {
        let nodes = self.semantic.nodes();
        match nodes.parent_kind(id) {
            AstKind::ArrayExpression(_) => match nodes.parent_kind(nodes.parent_id(id)) {
                AstKind::ObjectProperty(option) => option.key.static_name().is_some_and(|key| lists_exceptions(&key)),
                AstKind::CallExpression(call) => call.callee_name().is_some_and(lists_exceptions),
                _ => false,
            },
            AstKind::ImportDeclaration(_)
            | AstKind::ExportFromDeclaration(_)
            | AstKind::ExportAllDeclaration(_)
            | AstKind::ImportExpression(_)
            | AstKind::TSImportType(_)
            | AstKind::TSExternalModuleReference(_)
            | AstKind::TSExternalModuleDeclaration(_)
            | AstKind::TSLiteralType(_)
            | AstKind::BinaryExpression(_)
            | AstKind::SwitchCase(_) => true,
            AstKind::NewExpression(new) => {
                new.callee.is_specific_id("Error")
                    || (new.callee.is_specific_id("URL")
                        && !matches!(new.arguments.get(1), Some(Argument::Identifier(_))))
            }
            AstKind::CallExpression(call) => {
                let receiver = call.callee.as_member_expression().map(|member| member.object());
                self.is_require(&call.callee)
                    || matches!(
                        call.callee_name(),
                        Some("describe" | "it" | "test" | "endsWith" | "includes" | "startsWith")
                    )
                    || receiver
                        .is_some_and(|object| ["console", "jest", "vi"].iter().any(|name| object.is_specific_id(name)))
            }
            _ => false,
        }
    }

    #[inline(never)]
    pub(super) fn read_template(&mut self, id: NodeId, template: &TemplateLiteral) {
        if !template.expressions.is_empty() {
            template.quasis.iter().for_each(|quasi| self.read_generated_code(&quasi.value.raw));
        }
        if let AstKind::TaggedTemplateExpression(tagged) = self.semantic.nodes().parent_kind(id) {
            if tagged.tag.get_identifier_reference().is_some_and(|tag| runs_commands(&tag.name)) {
                let parts: Vec<&str> = template.quasis.iter().map(|quasi| quasi.value.raw.as_str()).collect();
                self.facts.commands.push(parts.join("$_"));
            }
        } else if let Some(last) = template.quasis.last() {
            // In `${root}/tools/build.js` the tail is usually a path from the package's folder.
            let text = last.value.raw.as_str();
            if let Some(text) = if template.expressions.is_empty() { Some(text) } else { text.strip_prefix('/') } {
                self.read_string(id, text, template.span.start);
            }
        }
    }

    pub(super) fn read_command(&mut self, call: &CallExpression) {
        if !call.callee_name().is_some_and(runs_commands) {
            return;
        }
        let mut words = Vec::new();
        for argument in call.arguments.iter().filter_map(Argument::as_expression).take(2) {
            match argument {
                oxc_ast::ast::Expression::ArrayExpression(list) => {
                    words.extend(list.elements.iter().filter_map(|item| item.as_expression()));
                }
                _ => words.push(argument),
            }
        }
        let command: Vec<String> = words.iter().flat_map(|word| self.spellings(word, 3)).collect();
        if command.first().is_some_and(|program| !program.starts_with('*')) {
            self.facts.commands.push(command.join(" ").replace('*', "$_"));
        }
    }
}

/// For a file that did not parse: any quoted word might have been an import.
pub(crate) fn guess_imports(text: &str, facts: &mut ModuleFacts) {
    let mut words: Vec<&str> = quoted_words(text).collect();
    words.sort_unstable();
    words.dedup();
    facts.imports.extend(words.into_iter().map(|word| Import::new(word, ImportKind::Guess, 0).using_all()));
}

fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\'', '"', '`'])
        .skip(1)
        .filter(|word| (1..MAX_NAME_LENGTH).contains(&word.len()) && word.bytes().all(is_path_byte))
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, b'@' | b'/' | b'.' | b'_' | b'-' | b'~' | b'#' | b'$' | b'[' | b']' | b'+' | 0x80..)
}

fn has_source_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty()
            && (SCRIPT_EXTENSIONS.contains(&extension)
                || matches!(extension, "vue" | "svelte" | "astro" | "css" | "scss" | "sass" | "less" | "mdx"))
    })
}

/// Node's own, execa's, zx's, and the usual names of wrappers around them.
fn runs_commands(function: &str) -> bool {
    (function.starts_with("exec") && !function.starts_with("execute"))
        || function.starts_with("spawn")
        || matches!(function, "$" | "x" | "runCommand" | "sh")
}
