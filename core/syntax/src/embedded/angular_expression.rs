//! One Angular expression as JavaScript.

use std::borrow::Cow;

use oxc_syntax::identifier::is_identifier_name;
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer, Token, is_identifier};
use crate::Name;

/// The template's variables in scope, each with how often it is declared.
pub(super) type Locals<'a> = FxHashMap<&'a str, usize>;

const KEYWORDS: &[&str] = &["true", "false", "null", "undefined", "this", "typeof", "void", "in", "instanceof"];

/// The JavaScript name of a template's variable, which may be a reserved word.
pub(super) fn local_name(name: &str) -> Option<Cow<'_, str>> {
    let is_name = !name.is_empty() && is_identifier_name(name);
    is_name.then(|| if is_identifier(name) { name.into() } else { format!("${name}").into() })
}

/// The operand that is being read inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// The chunk of output before it, where a pipe puts its call.
    slot: usize,
    in_object: bool,
    in_pipe: bool,
    open_conditionals: usize,
}

struct Translator {
    chunks: Vec<String>,
    level: Level,
    outer: Vec<Level>,
}

/// Writes each free name as a member of `this`, and `value | name: argument` as `$pipe(value, argument)`.
pub(super) fn translate(code: &str, locals: &Locals, pipes: &mut Vec<Name>) -> String {
    let tokens: Vec<Token> = Lexer::new(code, 0).collect();
    let text_at = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let is_pipe =
        |index: usize| text_at(index) == "|" && text_at(index.wrapping_sub(1)) != "|" && text_at(index + 1) != "|";
    let mut out = Translator { chunks: vec![String::new()], level: Level::default(), outer: Vec::new() };
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (text_at(index.wrapping_sub(1)), text_at(index + 1));
        if code[..token.start].ends_with(char::is_whitespace) {
            out.write(" ");
        }
        let is_key = out.level.in_object && matches!(previous, "{" | ",");
        let is_member = previous == "." && text_at(index.wrapping_sub(2)) != ".";
        match (token.kind, token.text) {
            (Kind::Word, name) if is_pipe(index.wrapping_sub(1)) => pipes.push(name.into()),
            (Kind::Word, name) if is_member || KEYWORDS.contains(&name) || (is_key && next == ":") => out.write(name),
            (Kind::Word, "$any") => {}
            (Kind::Word, name) => {
                if is_key {
                    out.write(&format!("{name}: "));
                }
                let local = local_name(name).filter(|_| locals.contains_key(name));
                out.write(&local.unwrap_or_else(|| format!("this.{name}").into()));
            }
            (Kind::Sign, "|") if is_pipe(index) => out.start_pipe(),
            // A non-null assertion.
            (Kind::Sign, "!") if token.follows_operand && !code[token.start..].starts_with("!=") => {}
            (Kind::Sign, "?") if previous != "?" && !matches!(next, "?" | ".") => {
                out.level.open_conditionals += 1;
                out.write("?");
            }
            _ => out.write_punctuation(token),
        }
    }
    out.end_pipe();
    out.chunks.concat()
}

impl Translator {
    fn write(&mut self, text: &str) {
        self.chunks.push(text.into());
    }

    fn write_punctuation(&mut self, token: &Token) {
        match (token.kind, token.text) {
            (Kind::Open, text) => {
                self.outer
                    .push(std::mem::replace(&mut self.level, Level { in_object: text == "{", ..Level::default() }));
                self.start_operand(text);
            }
            (Kind::Close, text) => {
                self.end_pipe();
                self.level = self.outer.pop().unwrap_or_default();
                self.write(text);
            }
            (_, ":") if self.level.open_conditionals > 0 => {
                self.level.open_conditionals -= 1;
                self.write(":");
            }
            (_, ":") if self.level.in_pipe => self.write(","),
            (Kind::Between, text) | (_, text @ ("," | ":")) => self.start_operand(text),
            (_, text) => self.write(text),
        }
    }

    fn start_operand(&mut self, separator: &str) {
        self.end_pipe();
        self.level.slot = self.chunks.len();
        self.write(separator);
    }

    fn start_pipe(&mut self) {
        self.end_pipe();
        self.chunks[self.level.slot].push_str("$pipe(");
        self.level.in_pipe = true;
    }

    fn end_pipe(&mut self) {
        if std::mem::take(&mut self.level.in_pipe) {
            self.write(")");
        }
    }
}
