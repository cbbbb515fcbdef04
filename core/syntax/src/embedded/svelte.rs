//! Svelte components.

use std::ops::Range;

use super::document::{Document, sorted};
use super::lexer::{is_word_byte, outermost, skip_while, split_at_first, words};
use super::markup::{Attribute, Dialect, Node, OpenElements, Scanner, Tag};
use super::{elements, html};

/// Stands for any `{#block}` among the open elements.
const BLOCK: &str = "#";

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    elements: OpenElements<'a>,
}

/// Returns the place of the instance script, whose exports are props and methods.
pub(super) fn read(document: &mut Document) -> Range<u32> {
    let mut scanner = Scanner::new(document.text, 0, Dialect::Svelte);
    let mut reader = Reader { document, elements: OpenElements::default() };
    let mut instance = 0..0;
    while let Some(node) = scanner.next() {
        match node {
            Node::Open(tag) if tag.name == "script" => {
                let code = scanner.raw_text(&tag);
                if reader.read_script(&tag, code) {
                    let start = reader.document.offset(code);
                    instance = start..start + code.len() as u32;
                }
            }
            Node::Open(tag) if tag.name == "style" => {
                _ = html::read_style(reader.document, &tag, scanner.raw_text(&tag))
            }
            Node::Open(tag) => reader.read_element(&tag),
            Node::Close(name) => reader.close(name),
            Node::Sign(_) => reader.read_braces(scanner.bracketed().trim_start()),
            Node::Comment | Node::Mustache(_) => {}
        }
    }
    read_stores(document);
    instance
}

/// `$count` reads the store `count`.
fn read_stores(document: &mut Document) {
    document.template.close_to(0);
    let declared = document.script_words();
    let mut words = document.template.words(document.text);
    words.extend(&declared);
    let stores = words.into_iter().filter_map(|word| declared.get(word.strip_prefix('$')?).copied());
    for store in sorted(stores.collect()) {
        document.template.expression(store);
    }
}

impl<'a> Reader<'_, 'a> {
    /// Whether it is the instance script.
    fn read_script(&mut self, tag: &Tag<'a>, code: &'a str) -> bool {
        if self.elements.depth() > 0 || tag.has("src") {
            html::read_page_script(self.document, tag, code);
            return false;
        }
        if let Some(parameters) = tag.value("generics") {
            self.document.template.generics(parameters);
        }
        self.document.use_language(tag.value("lang"));
        self.document.script(code);
        !tag.has("module") && tag.value("context") != Some("module")
    }

    fn close(&mut self, name: &str) {
        if let Some(outer) = self.elements.close(name) {
            self.document.template.close_to(outer);
        }
    }

    fn read_element(&mut self, tag: &Tag<'a>) {
        let outer = self.document.template.scopes();
        if tag.name == "link" {
            html::read_link(self.document, tag);
        }
        for attribute in &tag.attributes {
            self.read_attribute(attribute);
        }
        let markup = &mut self.document.markup;
        markup.renders_itself |= tag.name == "svelte:self";
        markup.is_open |=
            tag.name == "svelte:options" && ["customElement", "tag", "accessors"].iter().any(|name| tag.has(name));
        if self.document.component(tag.name) {
            self.document.markup.elements.push(elements::braced(self.document.offset(tag.name), tag));
            self.document.template.expression(tag.name);
            // Its snippets and constants are its own.
            self.document.template.open(&["{"], "}");
        }
        for attribute in &tag.attributes {
            if let Some(name) = attribute.name.strip_prefix("let:") {
                self.document.template.open_function(if attribute.is_code { attribute.value } else { name });
            }
        }
        if tag.has_children() {
            self.elements.open(tag.name, outer);
        } else {
            self.document.template.close_to(outer);
        }
    }

    fn read_attribute(&mut self, attribute: &Attribute<'a>) {
        let template = &mut self.document.template;
        let name = attribute.name.split('|').next().unwrap_or_default();
        match name.split_once(':') {
            Some(("let", _)) => return,
            Some(("use" | "transition" | "in" | "out" | "animate", function)) => template.expression(function),
            Some(("bind" | "class" | "style", variable)) if attribute.value.is_empty() => template.expression(variable),
            _ => {}
        }
        if attribute.is_code {
            return template.expression(attribute.value.trim_start().trim_start_matches("@attach"));
        }
        let mut scanner = Scanner::new(attribute.value, 0, Dialect::Svelte);
        while let Some(text) = attribute.value[scanner.at..].find('{') {
            scanner.at += text + 1;
            template.expression(scanner.bracketed());
        }
    }

    fn read_braces(&mut self, code: &'a str) {
        let sigil = usize::from(code.starts_with(['#', ':', '/', '@']));
        let (keyword, rest) = code.split_at(skip_while(code, sigil, is_word_byte));
        if keyword.starts_with([':', '/']) && keyword.len() > 1 {
            self.close(BLOCK);
        }
        let template = &mut self.document.template;
        if keyword.starts_with(['#', ':']) {
            self.elements.open(BLOCK, template.scopes());
        }
        match keyword {
            "#if" | "#key" | ":else" => {
                let condition = rest.trim_start().strip_prefix("if").filter(|_| keyword == ":else");
                template.expression(condition.unwrap_or(rest));
                template.open(&["{"], "}");
            }
            "#each" => self.read_each(rest),
            "#await" => self.read_await(rest),
            ":then" | ":catch" => template.open_function(rest),
            "#snippet" => {
                template.open(&["async function ", rest, " {"], "}");
                self.document.markup.snippets.extend(words(rest).next().map(Into::into));
            }
            "@const" | "const" => template.statement(&["const ", rest, "\n;"]),
            "let" => template.statement(&[code, "\n;"]),
            "/if" | "/each" | "/await" | "/key" | "/snippet" => {}
            "@html" => template.raw_html(&keyword[1..], rest),
            _ if keyword.starts_with('@') => template.expression(rest),
            _ => template.expression(code),
        }
    }

    /// `list as item, index (key)`, where the list may end in a type assertion.
    fn read_each(&mut self, head: &'a str) {
        let template = &mut self.document.template;
        let Some((list, rest)) = outermost(head).filter(|token| token.text == "as").last().map(|at| at.split(head))
        else {
            let (list, index) = split_at_first(head, &[","]).unwrap_or((head, ""));
            template.expression(list);
            return template.open_function(index);
        };
        let (aliases, key) =
            rest.split_at(outermost(rest).find(|token| token.text == "(").map_or(rest.len(), |at| at.start));
        let (item, index) = split_at_first(aliases, &[","]).unwrap_or((aliases, ""));
        template.open_loop(item, list);
        if !index.is_empty() {
            template.open_function(index);
        }
        template.expression(key);
    }

    /// `promise`, `promise then value` or `promise catch error`.
    fn read_await(&mut self, head: &'a str) {
        let template = &mut self.document.template;
        let clause = outermost(head).find(|token| token.follows_operand && matches!(token.text, "then" | "catch"));
        let (promise, pattern) = clause.map_or((head, ""), |clause| clause.split(head));
        if clause.is_some_and(|clause| clause.text == "then") && !pattern.is_empty() {
            template.open(&["{ const ", pattern, " = await (", promise, "\n);"], "}");
        } else {
            template.expression(promise);
            template.open_function(pattern);
        }
    }
}
