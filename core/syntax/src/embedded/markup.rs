//! One tolerant scanner for every HTML-like syntax. It builds no tree and never goes back.

use super::lexer::{closing_bracket, skip_past, skip_space, skip_while};

/// How code is set into the markup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Plain,
    /// `{{ code }}` in text.
    Vue,
    /// Like Vue, with a stop at each `@`, `{` and `}` of the text.
    Angular,
    /// `{code}` in text, as an attribute and as its value.
    Jsx,
    /// Like JSX, and inside quoted values too.
    Svelte,
}

pub(super) enum Node<'a> {
    Open(Tag<'a>),
    Close(&'a str),
    Comment,
    Mustache(&'a str),
    /// A character of the text that starts the dialect's own syntax. The caller reads that and moves the scanner on.
    Sign(u8),
}

pub(super) struct Tag<'a> {
    pub name: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    pub is_self_closing: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    /// Empty for `{name}` and `{...spread}`.
    pub name: &'a str,
    /// Without its quotes or braces; empty if there is none.
    pub value: &'a str,
    pub is_code: bool,
}

const VOID_ELEMENTS: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];

impl<'a> Tag<'a> {
    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name)).copied()
    }

    /// The value of an attribute, unless it is computed.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.attribute(name).filter(|attribute| !attribute.is_code).map(|attribute| attribute.value.trim())
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn has_children(&self) -> bool {
        !self.is_self_closing && !VOID_ELEMENTS.contains(&self.name)
    }
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
    /// A search for `}}` has failed, so every later one would.
    mustaches_ended: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize, dialect: Dialect) -> Self {
        Self { text, at, dialect, mustaches_ended: false }
    }

    /// The content of the element that `tag` has just opened, as text. Its end tag is consumed.
    pub fn raw_text(&mut self, tag: &Tag) -> &'a str {
        let rest = &self.text[self.at..];
        if tag.is_self_closing {
            return &rest[..0];
        }
        let is_end_tag = |at: &usize| {
            rest.as_bytes()[at + 2..].split_at_checked(tag.name.len()).is_some_and(|(name, after)| {
                name.eq_ignore_ascii_case(tag.name.as_bytes()) && after.first().is_none_or(|&byte| ends_name(byte))
            })
        };
        let length = memchr::memmem::find_iter(rest.as_bytes(), "</").find(is_end_tag).unwrap_or(rest.len());
        self.at = skip_past(self.text, self.at + length, ">");
        &rest[..length]
    }

    /// The code up to the bracket that closes the one just passed, which is consumed too.
    pub fn bracketed(&mut self) -> &'a str {
        let start = self.at;
        // The slash of Svelte's `{/if}` starts no regular expression.
        let rest = &self.text[start..];
        let ends_block = ["/if", "/each", "/await", "/key", "/snippet"].iter().any(|end| rest.starts_with(end));
        let end = closing_bracket(self.text, start + usize::from(ends_block));
        self.at = (end + 1).min(self.text.len());
        &self.text[start..end]
    }

    /// What starts at the `<` just passed, if that is more than text.
    pub fn angle(&mut self) -> Option<Node<'a>> {
        match self.text.as_bytes()[self.at..] {
            [b'!', b'-', b'-', ..] => {
                self.at = skip_past(self.text, self.at + 1, "-->");
                Some(Node::Comment)
            }
            [b'/', ..] => {
                self.at += 1;
                let name = self.take_while(|byte| !ends_name(byte));
                self.at = skip_past(self.text, self.at, ">");
                Some(Node::Close(name))
            }
            [b'>', ..] if self.dialect == Dialect::Jsx => Some(Node::Open(self.tag())),
            [first, ..] if first.is_ascii_alphabetic() => Some(Node::Open(self.tag())),
            _ => None,
        }
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at = skip_while(self.text, start, keep);
        &self.text[start..self.at]
    }

    fn has_braces(&self) -> bool {
        matches!(self.dialect, Dialect::Jsx | Dialect::Svelte)
    }

    fn tag(&mut self) -> Tag<'a> {
        let name = self.take_while(|byte| !ends_name(byte));
        let mut tag = Tag { name, attributes: Vec::new(), is_self_closing: false };
        loop {
            self.at = super::lexer::skip_trivia(self.text, self.at, self.has_braces());
            if self.peek().is_none() || self.eat(b'>') {
                return tag;
            }
            tag.is_self_closing = self.eat(b'/');
            if !tag.is_self_closing {
                tag.attributes.push(self.attribute());
            }
        }
    }

    fn attribute(&mut self) -> Attribute<'a> {
        if self.has_braces() && self.eat(b'{') {
            return Attribute { name: "", value: self.bracketed(), is_code: true };
        }
        let name = self.take_while(|byte| !ends_name(byte) && byte != b'=');
        self.at = skip_space(self.text, self.at);
        if !self.eat(b'=') {
            return Attribute { name, value: &name[name.len()..], is_code: false };
        }
        self.at = skip_space(self.text, self.at);
        let (value, is_code) = match self.peek() {
            Some(quote @ (b'"' | b'\'')) => (self.quoted(quote), false),
            Some(b'`') if self.dialect == Dialect::Jsx => {
                let start = self.at;
                let last = super::lexer::Lexer::new(self.text, start)
                    .find(|token| token.depth == 0 && token.text.ends_with('`'));
                self.at = last.map_or(self.text.len(), |token| token.end());
                (&self.text[start..self.at], true)
            }
            _ if self.has_braces() && self.eat(b'{') => (self.bracketed(), true),
            _ => (self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'), false),
        };
        Attribute { name, value, is_code }
    }

    fn quoted(&mut self, quote: u8) -> &'a str {
        self.at += 1;
        let (start, has_code) = (self.at, self.dialect == Dialect::Svelte);
        loop {
            self.take_while(|byte| byte != quote && !(has_code && byte == b'{'));
            if !self.eat(b'{') {
                let value = &self.text[start..self.at];
                self.eat(quote);
                return value;
            }
            self.bracketed();
        }
    }

    fn mustache(&mut self) -> Option<Node<'a>> {
        let rest = self.text[self.at..].strip_prefix('{').filter(|_| !self.mustaches_ended)?;
        let length = rest.find("}}");
        self.mustaches_ended = length.is_none();
        self.at += length? + 3;
        Some(Node::Mustache(&rest[..length?]))
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        loop {
            self.take_while(|byte| !matches!(byte, b'<' | b'{' | b'}' | b'@'));
            let sign = self.peek()?;
            self.at += 1;
            let node = match (sign, self.dialect) {
                (b'<', _) => self.angle(),
                (b'{', Dialect::Vue) => self.mustache(),
                // In `other {{{ n }} items}` the first brace opens a case of an ICU message.
                (b'{', Dialect::Angular) if !self.text[self.at..].starts_with("{{") => {
                    self.mustache().or(Some(Node::Sign(sign)))
                }
                (b'{', Dialect::Jsx | Dialect::Svelte) | (_, Dialect::Angular) => Some(Node::Sign(sign)),
                _ => None,
            };
            if node.is_some() {
                return node;
            }
        }
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'>' | b'/')
}

/// The elements and blocks that are open, each with the number of scopes that were open before it.
#[derive(Default)]
pub(super) struct OpenElements<'a>(Vec<(&'a str, usize)>);

impl<'a> OpenElements<'a> {
    /// How many unclosed elements one end tag can close. The bound keeps stray end tags from costing quadratic time.
    const REACH: usize = 256;

    pub fn open(&mut self, name: &'a str, outer_scopes: usize) {
        self.0.push((name, outer_scopes));
    }

    /// The number of scopes that stay open, unless there is no such element.
    pub fn close(&mut self, name: &str) -> Option<usize> {
        let above = self.0.iter().rev().take(Self::REACH).position(|(open, _)| *open == name)?;
        self.0.drain(self.0.len() - 1 - above..).next().map(|(_, outer_scopes)| outer_scopes)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }
}
