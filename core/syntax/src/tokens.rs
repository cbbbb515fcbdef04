//! A file as a run of tokens, for finding clones.
//!
//! Every token of every file is in memory at once, so each takes about six bytes: four for what it says, and two for
//! where it is. Comments, layout, line endings and the choice of quotes leave no trace.

use std::iter;

use oxc_ast::ast::{
    ClassElement, Expression, FormalParameters, FunctionBody, JSXAttributeItem, JSXElement, ObjectPropertyKind,
    Program, Statement, SwitchCase, TSEnumMember, TSSignature,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Kind;
use oxc_span::{GetSpan, Span};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

#[derive(Debug, Clone, Default)]
pub struct Tokens {
    tokens: Box<[Token]>,
    /// For each token, the gap before it and then its length, in LEB128.
    spans: Box<[u8]>,
}

impl Tokens {
    pub fn as_slice(&self) -> &[Token] {
        &self.tokens
    }

    /// The byte range of each token, in order.
    pub fn spans(&self) -> impl Iterator<Item = std::ops::Range<u32>> {
        let mut bytes = self.spans.iter().copied();
        let mut end = 0;
        iter::from_fn(move || {
            let start = end + read_leb128(&mut bytes)?;
            end = start + read_leb128(&mut bytes)?;
            Some(start..end)
        })
    }
}

/// From the highest bit down: 27 bits of the text's hash, the class, and three flags.
#[derive(Debug, Clone, Copy)]
pub struct Token(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenClass {
    /// A reserved word or punctuation.
    Syntax,
    Name,
    /// A string, a piece of a template, a regular expression or JSX text.
    Text,
    Number,
}

const IMPORT: u8 = 1;
const STARTS_UNIT: u8 = 2;
const ENDS_UNIT: u8 = 4;
const FLAG_BITS: u32 = 3;
const CLASS_BITS: u32 = 2;

impl Token {
    fn new(hash: u64, class: TokenClass, flags: u8) -> Self {
        Self(((hash as u32) << CLASS_BITS | class as u32) << FLAG_BITS | u32::from(flags))
    }

    /// Equal for tokens that say the same, in any file and on any machine. Below 2^29.
    pub fn value(self) -> u32 {
        self.0 >> FLAG_BITS
    }

    pub fn class(self) -> TokenClass {
        use TokenClass::{Name, Number, Syntax, Text};
        [Syntax, Name, Text, Number][self.value() as usize % (1 << CLASS_BITS)]
    }

    /// Whether it belongs to a statement that only wires modules together: an import, an export list or a `require`.
    pub fn is_import(self) -> bool {
        self.has(IMPORT)
    }

    /// Whether a statement, member, property, JSX element or parameter list begins here.
    pub fn starts_unit(self) -> bool {
        self.has(STARTS_UNIT)
    }

    pub fn ends_unit(self) -> bool {
        self.has(ENDS_UNIT)
    }

    fn has(self, flag: u8) -> bool {
        self.0 & u32::from(flag) != 0
    }
}

pub(crate) fn extract(program: &Program, lexed: &[oxc_parser::Token]) -> Tokens {
    let flags = Flags::of(program);
    let mut tokens = Vec::with_capacity(lexed.len());
    let mut spans = Vec::with_capacity(lexed.len() * 2 + 64);
    let (mut previous_kind, mut previous_end) = (Kind::Eof, 0);
    for token in lexed {
        let (kind, span) = (token.kind(), visible_span(token, program.source_text));
        if span.is_empty() || span.start < previous_end || kind == Kind::HashbangComment {
            continue;
        }
        let hash = hash_of(kind, span.source_text(program.source_text));
        tokens.push(Token::new(hash, class_of(kind, previous_kind), flags.at(span)));
        write_leb128(&mut spans, span.start - previous_end);
        write_leb128(&mut spans, span.size());
        (previous_kind, previous_end) = (kind, span.end);
    }
    Tokens { tokens: tokens.into(), spans: spans.into() }
}

/// JSX text comes with the indentation around it.
fn visible_span(token: &oxc_parser::Token, source: &str) -> Span {
    if token.kind() != Kind::JSXText {
        return token.span();
    }
    let text = token.span().source_text(source).trim_ascii_start();
    Span::sized(token.end() - text.len() as u32, text.trim_ascii_end().len() as u32)
}

fn class_of(kind: Kind, previous: Kind) -> TokenClass {
    use Kind::*;
    match kind {
        Str | RegExp | JSXText | NoSubstitutionTemplate | TemplateHead | TemplateMiddle | TemplateTail => {
            TokenClass::Text
        }
        Ident | PrivateIdentifier => TokenClass::Name,
        _ if kind.is_number() => TokenClass::Number,
        // Words such as `type` and `source` are names more often than they are keywords.
        _ if kind.is_contextual_keyword() => TokenClass::Name,
        _ if kind.is_identifier_name() && matches!(previous, Dot | QuestionDot) => TokenClass::Name,
        _ => TokenClass::Syntax,
    }
}

fn hash_of(kind: Kind, text: &str) -> u64 {
    match kind {
        Kind::Str => xxh3_64(text.as_bytes().get(1..text.len() - 1).unwrap_or_default()),
        Kind::JSXText => hash_pieces(text.split_ascii_whitespace(), " "),
        _ if text.len() > 2 && kind != Kind::Ident && text.contains('\r') => hash_pieces(text.split('\r'), ""),
        _ => xxh3_64(text.as_bytes()),
    }
}

fn hash_pieces<'a>(pieces: impl Iterator<Item = &'a str>, terminator: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    for piece in pieces {
        hasher.update(piece.as_bytes());
        hasher.update(terminator.as_bytes());
    }
    hasher.digest()
}

/// What the tree says about each byte of the source.
struct Flags(Vec<u8>);

impl Flags {
    fn of(program: &Program) -> Self {
        let mut flags = Self(vec![0; program.source_text.len() + 1]);
        for statement in program.body.iter().filter(|statement| is_import(statement)) {
            flags.0[statement.span().start as usize..statement.span().end as usize].fill(IMPORT);
        }
        flags.visit_program(program);
        flags
    }

    fn at(&self, token: Span) -> u8 {
        self.0[token.start as usize] & (IMPORT | STARTS_UNIT) | self.0[token.end as usize] & ENDS_UNIT
    }

    fn mark_unit(&mut self, span: Span) {
        self.0[span.start as usize] |= STARTS_UNIT;
        self.0[span.end as usize] |= ENDS_UNIT;
    }
}

macro_rules! units {
    ($($visit:ident, $walk:ident, $node:ident;)*) => {
        impl<'a> Visit<'a> for Flags {
            $(fn $visit(&mut self, node: &$node<'a>) {
                self.mark_unit(node.span());
                walk::$walk(self, node);
            })*
        }
    };
}

units! {
    visit_statement, walk_statement, Statement;
    visit_switch_case, walk_switch_case, SwitchCase;
    visit_formal_parameters, walk_formal_parameters, FormalParameters;
    visit_function_body, walk_function_body, FunctionBody;
    visit_class_element, walk_class_element, ClassElement;
    visit_object_property_kind, walk_object_property_kind, ObjectPropertyKind;
    visit_jsx_element, walk_jsx_element, JSXElement;
    visit_jsx_attribute_item, walk_jsx_attribute_item, JSXAttributeItem;
    visit_ts_signature, walk_ts_signature, TSSignature;
    visit_ts_enum_member, walk_ts_enum_member, TSEnumMember;
}

fn is_import(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(_)
        | Statement::ExportAllDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportNamedDeclaration(_)
        | Statement::TSImportEqualsDeclaration(_) => true,
        Statement::VariableDeclaration(variables) => {
            variables.declarations.iter().all(|variable| variable.init.as_ref().is_some_and(is_require))
        }
        _ => false,
    }
}

fn is_require(expression: &Expression) -> bool {
    match expression {
        Expression::StaticMemberExpression(member) => member.object.is_require_call(),
        _ => expression.is_require_call(),
    }
}

fn write_leb128(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_leb128(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for (index, byte) in bytes.enumerate() {
        number |= u32::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
