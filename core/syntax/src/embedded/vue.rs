//! Vue's single-file components.

use rustc_hash::FxHashSet;

use super::document::{Document, camelized, capitalized, sorted};
use super::lexer::{is_identifier, outermost, split_at_first, words};
use super::markup::{Attribute, Dialect, Node, OpenElements, Scanner, Tag};
use super::{elements, html};
use crate::Name;

/// Tags that never mean a component. Those with capitals inside, such as SVG's `clipPath`, do no harm as one.
const NATIVE_TAGS: &str = "a abbr address animate area article aside audio b base bdi bdo blockquote body br button \
    canvas caption circle cite code col colgroup component data datalist dd defs del desc details dfn dialog div dl dt \
    ellipse em embed fieldset figcaption figure filter footer form g h1 h2 h3 h4 h5 h6 head header hgroup hr html i \
    iframe image img input ins kbd label legend li line link main map mark marker mask math menu meta meter nav \
    noscript object ol optgroup option output p param path pattern picture polygon polyline pre progress q rect rp rt \
    ruby s samp script section select set slot small source span stop strong style sub summary sup svg switch symbol \
    table tbody td template text textarea tfoot th thead time title tr track tspan u ul use var video view wbr";

const BUILT_IN_DIRECTIVES: &[&str] =
    &["bind", "cloak", "else", "else-if", "html", "if", "memo", "model", "once", "pre", "show", "text"];

pub(super) fn read(document: &mut Document) {
    let mut scanner = Scanner::new(document.text, 0, Dialect::Plain);
    // Which binding a tag means depends on the scripts, which may come last.
    let mut tags = Vec::new();
    while let Some(node) = scanner.next() {
        let Node::Open(block) = node else { continue };
        match block.name {
            "script" => read_script(document, &block, scanner.raw_text(&block)),
            "style" => {
                for code in html::read_style(document, &block, scanner.raw_text(&block)) {
                    document.template.expression(code);
                }
            }
            "template" => {
                block.value("src").map(|url| document.url(url, true));
                document.markup.has_template = true;
                document.markup.is_open |= block.has("src") || block.has("functional");
                match block.value("lang").filter(|lang| !matches!(*lang, "html" | "")) {
                    Some(lang) => read_foreign_template(document, lang, scanner.raw_text(&block), &mut tags),
                    None if block.has_children() => read_template(document, &mut scanner, &mut tags),
                    None => {}
                }
            }
            _ => _ = scanner.raw_text(&block),
        }
    }
    let declared = document.script_words();
    for tag in tags {
        resolve_tag(document, tag, &declared);
    }
}

fn read_script<'a>(document: &mut Document<'a>, block: &Tag<'a>, code: &'a str) {
    if let Some(import) = block.value("src").and_then(|url| document.url(url, !url.starts_with('.'))) {
        *import = import.clone().using_all();
    }
    document.markup.is_open |= block.has("src");
    if let Some(parameters) = block.value("generic") {
        document.template.generics(parameters);
    }
    document.use_language(block.value("lang"));
    document.script(code);
}

/// In Pug and its like we cannot tell code from text, so every word may be a use.
fn read_foreign_template<'a>(document: &mut Document<'a>, lang: &str, source: &'a str, tags: &mut Vec<&'a str>) {
    document.words.push(crate::word_hash(lang));
    document.markup.has_dynamic_tag = true;
    words(source).for_each(|word| document.template.expression(word));
    tags.extend(
        source.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| is_identifier(&camelized(word))),
    );
}

fn read_template<'a>(document: &mut Document<'a>, scanner: &mut Scanner<'a>, tags: &mut Vec<&'a str>) {
    let mut elements = OpenElements::default();
    elements.open("template", 0);
    // The depth of the element that has `v-pre`, inside which all is text.
    let mut verbatim = None;
    while elements.depth() > 0 {
        verbatim = verbatim.filter(|&depth| elements.depth() > depth);
        scanner.dialect = if verbatim.is_some() { Dialect::Plain } else { Dialect::Vue };
        match scanner.next() {
            Some(Node::Open(tag)) => {
                let outer = document.template.scopes();
                verbatim = verbatim.or(tag.has("v-pre").then_some(elements.depth()));
                if verbatim.is_none() {
                    read_element(document, &tag, tags);
                }
                if matches!(tag.name, "script" | "style") {
                    scanner.raw_text(&tag);
                } else if tag.has_children() {
                    elements.open(tag.name, outer);
                    continue;
                }
                document.template.close_to(outer);
            }
            Some(Node::Close(name)) => elements.close(name).into_iter().for_each(|to| document.template.close_to(to)),
            Some(Node::Mustache(code)) => document.template.expression(code),
            Some(_) => {}
            None => break,
        }
    }
    scanner.dialect = Dialect::Plain;
}

fn read_element<'a>(document: &mut Document<'a>, tag: &Tag<'a>, tags: &mut Vec<&'a str>) {
    // A condition cannot see the variables of the loop beside it, and only children see those of a slot.
    let mut directives: Vec<_> = tag.attributes.iter().filter_map(Directive::of).collect();
    directives.sort_by_key(|directive| match directive.name {
        "if" | "else-if" => 0,
        "for" => 1,
        "slot" => 3,
        _ => 2,
    });
    document.markup.has_dynamic_tag |= tag.has(":is") || tag.has("v-bind:is");
    if !is_native(tag.name) && !tag.name.contains('.') {
        document.markup.elements.push(elements::vue(document.offset(tag.name), tag));
    }
    for directive in directives {
        directive.read(document, tags);
    }
    if tag.name.contains('.') {
        document.template.expression(tag.name);
    } else {
        tags.push(tag.name);
    }
    tags.extend(tag.value("is").map(|name| name.trim_start_matches("vue:")).filter(|name| !name.is_empty()));
}

fn is_native(tag: &str) -> bool {
    tag.len() <= "blockquote".len() && NATIVE_TAGS.split(' ').any(|native| native == tag)
}

fn resolve_tag<'a>(document: &mut Document<'a>, tag: &'a str, declared: &FxHashSet<&str>) {
    if is_native(tag) {
        return;
    }
    let camel = camelized(tag);
    let mut bindings = sorted(vec![capitalized(&camel), Name::from(camel)]);
    bindings.retain(|name| declared.contains(name.as_str()));
    for name in &bindings {
        document.template.binding(name, tag);
    }
    document.tag(tag, bindings);
}

/// `v-name:argument.modifier="value"`, or a shorthand for it.
pub(super) struct Directive<'a> {
    pub name: &'a str,
    /// `v-name`.
    spelled: &'a str,
    pub argument: &'a str,
    value: &'a str,
}

impl<'a> Directive<'a> {
    pub fn of(attribute: &Attribute<'a>) -> Option<Self> {
        let text = attribute.name;
        let (spelled, argument) = match text.split_at_checked(1)? {
            (":" | ".", argument) => ("v-bind", argument),
            ("@", argument) => ("v-on", argument),
            ("#", argument) => ("v-slot", argument),
            _ if text == "slot-scope" => ("v-slot", ""),
            _ => {
                let (spelled, rest) = text.split_at(text.find([':', '.']).unwrap_or(text.len()));
                (spelled, rest.strip_prefix(':').unwrap_or_default())
            }
        };
        Some(Self { name: spelled.strip_prefix("v-")?, spelled, argument, value: attribute.value.trim() })
    }

    fn read(&self, document: &mut Document<'a>, tags: &mut Vec<&'a str>) {
        let template = &mut document.template;
        let computed = self.argument.strip_prefix('[').and_then(|rest| rest.rsplit_once(']'));
        if let Some((code, _)) = computed {
            template.expression(code);
        }
        match self.name {
            "for" => self.read_loop(document),
            "slot" if !self.value.is_empty() => template.open_function(self.value),
            "slot" => {}
            "html" => template.raw_html(self.name, self.value),
            "on" if outermost(self.value).any(|token| matches!(token.text, ";" | "if")) => {
                template.statement(&["[async $event => {", self.value, "\n}];"]);
            }
            "on" => template.statement(&["[async $event => [", self.value, "\n]];"]),
            "bind" if self.value.is_empty() && computed.is_none() => {
                let name = camelized(self.argument.split('.').next().unwrap_or_default());
                template.binding(&name, self.argument);
            }
            name => {
                template.expression(self.value);
                tags.extend((!BUILT_IN_DIRECTIVES.contains(&name)).then_some(self.spelled));
            }
        }
    }

    /// `(item, key, index) in list`.
    fn read_loop(&self, document: &mut Document<'a>) {
        let Some((aliases, list)) = split_at_first(self.value, &["in", "of"]) else {
            return document.template.expression(self.value);
        };
        let aliases = aliases.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(aliases);
        let (item, counters) = split_at_first(aliases, &[","]).unwrap_or((aliases, ""));
        document.template.open_loop(item, list);
        if !counters.is_empty() {
            document.template.open_function(counters);
        }
    }
}
