//! Angular templates as plain JavaScript, in which `this` is the component.

use oxc_span::SourceType;
use serde::{Deserialize, Serialize};

use super::angular_expression::{Locals, local_name, translate};
use super::document::sorted;
use super::lexer::{Kind, is_word_byte, outermost, skip_space, skip_while, split_at_first, words};
use super::markup::{Attribute, Dialect, Node, OpenElements, Scanner, Tag};
use super::template::parses;
use crate::Name;

/// Stands for any `@block { }`, and the braces of an ICU message, among the open elements.
const BLOCK: &str = "@";
/// Deeper scopes are merged into the one around them, so that the script stays within the nesting limit.
const MAX_SCOPES: usize = 200;
const LOOP_VARIABLES: &[&str] = &["$index", "$count", "$first", "$last", "$even", "$odd"];

/// What a template does and names. The lists are sorted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct AngularTemplate {
    /// Statements for the body of a method. Their only free name is `$pipe`, as in `$pipe(value, ...arguments)`.
    pub script: String,
    pub elements: Vec<Name>,
    /// Attributes, inputs and outputs, without their brackets. `*ngFor="let x of xs"` gives `ngFor` and `ngForOf`.
    pub attributes: Vec<Name>,
    pub pipes: Vec<Name>,
    /// The names and attributes of the elements that have a `#reference`, through which their members can be read.
    pub referenced: Vec<Name>,
}

/// The [`AngularTemplate::script`] of `template`.
pub fn angular_template_script(template: &str) -> String {
    AngularTemplate::read(template).script
}

impl AngularTemplate {
    pub fn read(template: &str) -> Self {
        let mut reader = Reader::default();
        // A reference is visible before its element too.
        for node in Scanner::new(template, 0, Dialect::Vue) {
            let Node::Open(tag) = node else { continue };
            for Attribute { name, .. } in tag.attributes {
                name.strip_prefix('#').or(name.strip_prefix("ref-")).inspect(|name| reader.declare(name, None));
            }
        }
        reader.read(template);
        let Self { script, elements, attributes, pipes, referenced } = reader.found;
        Self {
            script,
            elements: sorted(elements),
            attributes: sorted(attributes),
            pipes: sorted(pipes),
            referenced: sorted(referenced),
        }
    }

    /// Whether the template may read the member `name` of its component.
    pub fn reads(&self, name: &str) -> bool {
        self.script.split("this").skip(1).any(|rest| match rest.strip_prefix('.') {
            Some(rest) => &rest[..skip_while(rest, 0, is_word_byte)] == name,
            None => !rest.bytes().next().is_some_and(is_word_byte),
        })
    }
}

#[derive(Default)]
struct Reader<'a> {
    found: AngularTemplate,
    elements: OpenElements<'a>,
    /// The names that each open scope declares.
    scopes: Vec<Vec<&'a str>>,
    locals: Locals<'a>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, text: &'a str) {
        let mut scanner = Scanner::new(text, 0, Dialect::Angular);
        while let Some(node) = scanner.next() {
            match node {
                Node::Open(tag) if matches!(tag.name, "script" | "style") || tag.has("ngNonBindable") => {
                    tag.has_children().then(|| scanner.raw_text(&tag));
                }
                Node::Open(tag) => self.read_element(&tag),
                Node::Close(name) => self.close(name),
                Node::Mustache(code) => self.expression(code),
                Node::Sign(b'@') => self.read_block(text, &mut scanner),
                Node::Sign(b'{') => self.read_message(&text[scanner.at..]),
                Node::Sign(_) => self.close(BLOCK),
                Node::Comment => {}
            }
        }
        self.close_to(0);
    }

    /// `code` as a JavaScript expression. If it is none, as a list of all that its words might mean.
    fn translated(&mut self, code: &str) -> String {
        let script = translate(code, &self.locals, &mut self.found.pipes);
        if parses(&format!("({script});"), SourceType::mjs()) {
            return script;
        }
        let local = |word| if self.locals.contains_key(word) { format!("{word}, ") } else { String::new() };
        format!("[{}]", words(code).map(|word| format!("{}this.{word}, ", local(word))).collect::<String>())
    }

    fn expression(&mut self, code: &str) {
        if !code.trim().is_empty() {
            let script = self.translated(code);
            self.found.script += &format!("[{script}];\n");
        }
    }

    fn bring_into_scope(&mut self, name: &'a str) {
        *self.locals.entry(name).or_default() += 1;
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(name);
        }
    }

    fn declare(&mut self, name: &'a str, value: Option<String>) {
        let Some(local) = local_name(name) else { return };
        self.found.script +=
            &value.map_or_else(|| format!("let {local};\n"), |value| format!("let {local} = ({value});\n"));
        self.bring_into_scope(name);
    }

    fn open_scope(&mut self, head: &str) {
        self.scopes.push(Vec::new());
        self.found.script += head;
        self.found.script += if self.scopes.len() <= MAX_SCOPES { "{\n" } else { ";\n" };
    }

    fn open_loop(&mut self, item: &'a str, list: &str) {
        let list = self.translated(list);
        self.open_scope(&format!("for (const {} of ({list})) ", local_name(item).unwrap_or("_".into())));
        self.bring_into_scope(item);
    }

    /// Opens a scope in which `alias` has the value of `code`.
    fn open_alias(&mut self, alias: &'a str, code: &str) {
        let value = self.translated(code);
        self.open_scope("");
        self.declare(alias, Some(value));
    }

    fn close(&mut self, name: &str) {
        if let Some(outer) = self.elements.close(name) {
            self.close_to(outer);
        }
    }

    fn close_to(&mut self, outer: usize) {
        while self.scopes.len() > outer {
            self.found.script += if self.scopes.len() <= MAX_SCOPES { "}\n" } else { "" };
            for name in self.scopes.pop().into_iter().flatten() {
                match self.locals.get_mut(name) {
                    Some(count) if *count > 1 => *count -= 1,
                    _ => _ = self.locals.remove(name),
                }
            }
        }
    }

    fn read_element(&mut self, tag: &Tag<'a>) {
        let outer = self.scopes.len();
        let first_attribute = self.found.attributes.len();
        self.found.elements.push(tag.name.into());
        for attribute in &tag.attributes {
            attribute.name.strip_prefix('*').inspect(|directive| self.read_microsyntax(directive, attribute.value));
        }
        for attribute in tag.attributes.iter().filter(|attribute| !attribute.name.starts_with(['*', '#'])) {
            self.read_attribute(attribute);
        }
        if tag.attributes.iter().any(|attribute| attribute.name.starts_with('#') || attribute.name.starts_with("ref-"))
        {
            self.found.referenced.push(tag.name.into());
            self.found.referenced.extend_from_slice(&self.found.attributes[first_attribute..]);
        }
        let list = tag.value("[ngForOf]");
        for attribute in &tag.attributes {
            match (attribute.name.strip_prefix("let-"), list) {
                (Some(item), Some(list)) if attribute.value.is_empty() => self.open_loop(item, list),
                (Some(name), _) => self.open_alias(name, "undefined"),
                (None, _) => {}
            }
        }
        if tag.has_children() {
            self.elements.open(tag.name, outer);
        } else {
            self.close_to(outer);
        }
    }

    fn read_attribute(&mut self, &Attribute { name, value, .. }: &Attribute<'a>) {
        let prefixed = ["bind-", "bindon-", "on-"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let bare = prefixed.unwrap_or(name.trim_matches(['[', '(', ')', ']']));
        self.found.attributes.push(bare.into());
        if name.starts_with("[(") || name.starts_with("bindon-") {
            self.found.attributes.push(Name::from(bare) + "Change");
        }
        if name.starts_with('(') || name.starts_with("on-") {
            let outer = self.scopes.len();
            self.open_scope("");
            self.declare("$event", None);
            split_all(value).into_iter().for_each(|statement| self.expression(statement));
            self.close_to(outer);
        } else if bare != name {
            self.expression(value);
        } else {
            let interpolations = value.split("{{").skip(1).filter_map(|rest| rest.split_once("}}"));
            interpolations.for_each(|(code, _)| self.expression(code));
        }
    }

    /// `*ngIf="user$ | async as user; else loading"` and `*ngFor="let x of xs; index as i; trackBy: byId"`.
    fn read_microsyntax(&mut self, directive: &'a str, value: &'a str) {
        self.found.attributes.push(directive.into());
        let mut items = microsyntax_items(value).into_iter().peekable();
        // The variable of a bare `let`, which a following `of` makes a loop item.
        let mut implicit = None;
        let mut is_first = true;
        while let Some(item) = items.next() {
            if item == "let" {
                let declaration = items.next().unwrap_or_default();
                match declaration.split_once('=') {
                    Some((name, _)) => self.open_alias(name.trim(), "undefined"),
                    None => {
                        implicit.replace(declaration).into_iter().for_each(|name| self.open_alias(name, "undefined"))
                    }
                }
            } else {
                let (key, code) =
                    if is_first { ("", item) } else { (item, items.next_if(|next| *next != "as").unwrap_or_default()) };
                if !key.is_empty() && !code.is_empty() {
                    self.found.attributes.push(Name::from(directive) + &*super::document::capitalized(key));
                }
                let alias = items.next_if_eq(&"as").and_then(|_| items.next());
                if let Some(alias) = alias {
                    self.open_alias(alias, if code.is_empty() { "undefined" } else { code });
                }
                match implicit.take_if(|_| key == "of") {
                    Some(name) => self.open_loop(name, alias.unwrap_or(code)),
                    None if alias.is_none() => self.expression(code),
                    None => {}
                }
            }
            is_first = false;
        }
        implicit.inspect(|name| self.open_alias(name, "undefined"));
    }

    /// What follows an `@`: `let name = value;`, or `name (parameters) {`.
    fn read_block(&mut self, text: &'a str, scanner: &mut Scanner<'a>) {
        let name = &text[scanner.at..skip_while(text, scanner.at, is_word_byte)];
        let mut at = skip_space(text, scanner.at + name.len());
        match name {
            "let" => {
                let rest = &text[at..];
                let end = outermost(rest).find(|token| token.text == ";").map_or(rest.len(), |token| token.start);
                if let Some((name, code)) = rest[..end].split_once('=') {
                    let value = self.translated(code);
                    self.declare(name.trim(), Some(value));
                }
                return scanner.at = at + end;
            }
            "else" if text[at..].starts_with("if") => at = skip_space(text, at + 2),
            "if" | "else" | "for" | "empty" | "switch" | "case" | "default" | "defer" | "placeholder" | "loading"
            | "error" => {}
            _ => return,
        }
        scanner.at = at + usize::from(text[at..].starts_with('('));
        let parameters = if scanner.at > at { split_all(scanner.bracketed()) } else { Vec::new() };
        let outer = self.scopes.len();
        self.read_parameters(name, &parameters);
        let body = skip_space(text, scanner.at);
        if text[body..].starts_with('{') {
            scanner.at = body + 1;
            self.elements.open(BLOCK, outer);
        } else {
            self.close_to(outer);
        }
    }

    fn read_parameters(&mut self, block: &str, parameters: &[&'a str]) {
        let after = |keyword: &'static str| {
            parameters.iter().filter_map(move |parameter| {
                outermost(parameter).take(2).find(|token| token.text == keyword).map(|token| token.split(parameter).1)
            })
        };
        let first = parameters.first().copied().unwrap_or_default();
        match (block, after("as").next(), split_at_first(first, &["of"])) {
            ("for", _, Some((item, list))) => {
                self.open_loop(item, list);
                let aliases = after("let").flat_map(|list| list.split(',')).filter_map(|alias| alias.split('=').next());
                LOOP_VARIABLES.iter().copied().chain(aliases.map(str::trim)).for_each(|name| self.declare(name, None));
                return after("track").for_each(|code| self.expression(code));
            }
            ("if" | "else", Some(alias), _) => return self.open_alias(alias, first),
            ("if" | "else" | "switch" | "case", ..) => self.expression(first),
            _ => after("when").for_each(|code| self.expression(code)),
        }
        self.open_scope("");
    }

    /// What follows a single `{`: an ICU message such as `count, plural, =0 {none}}`, or one of its cases.
    fn read_message(&mut self, rest: &'a str) {
        self.elements.open(BLOCK, self.scopes.len());
        let mut fields = rest[..skip_while(rest, 0, |byte| byte != b'{')].split(',').map(str::trim);
        if let (Some(code), Some("plural" | "select" | "selectordinal")) = (fields.next(), fields.next()) {
            self.expression(code);
        }
    }
}

/// The parts of `code` between its outermost semicolons.
fn split_all(code: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = outermost(code).filter(|token| token.text == ";").map(|token| token.start).chain([code.len()]);
    ends.map(|end| code[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// Keys, keywords and expressions. They need no separator: one ends where a second operand follows the first.
fn microsyntax_items(code: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let (mut start, mut tokens, mut is_key) = (0, 0, false);
    for token in outermost(code) {
        let follows_key = tokens == 1 && is_key;
        let is_separator = matches!(token.text, ";" | ",") || (follows_key && token.text == ":");
        let is_operand = matches!(token.kind, Kind::Word | Kind::Literal) || token.text == "{";
        let is_spaced = code[..token.start].ends_with(char::is_whitespace) && matches!(token.text, "(" | "[" | "!");
        let is_unequal = code[token.start..].starts_with("!=");
        let follows_operand = token.follows_operand || follows_key;
        if is_separator || (follows_operand && is_operand) || (follows_key && is_spaced && !is_unequal) {
            items.push(code[start..token.start].trim());
            (start, tokens) = (if is_separator { token.end() } else { token.start }, 0);
        }
        is_key = token.kind == Kind::Word && token.text != "typeof";
        tokens += usize::from(!is_separator);
    }
    items.push(code[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}
