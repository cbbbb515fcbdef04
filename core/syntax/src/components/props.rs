//! Props and events as a type declares them, and how that is joined with what the code reads.

use oxc_ast::AstKind;
use oxc_ast::ast::{TSLiteral, TSSignature, TSType, TSTypeName};
use oxc_semantic::SymbolId;
use rustc_hash::FxHashMap;

use super::Reader;
use super::facts::Member;
use super::syntax::member;
use crate::Name;

/// What a type written in this file declares itself. What it inherits belongs to others too, and is left out.
#[derive(Default)]
pub(super) struct Declared {
    pub members: Vec<Member>,
    pub types: Vec<Name>,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn declared_by(&self, annotation: Option<&TSType<'a>>) -> Declared {
        let mut declared = Declared::default();
        annotation.inspect(|annotation| self.read_type(annotation, true, &mut declared));
        declared
    }

    fn read_type(&self, annotation: &TSType<'a>, follows_names: bool, declared: &mut Declared) {
        match annotation {
            TSType::TSTypeLiteral(literal) => read_signatures(&literal.members, declared),
            TSType::TSIntersectionType(all) => {
                all.types.iter().for_each(|part| self.read_type(part, follows_names, declared));
            }
            TSType::TSTypeReference(reference) if follows_names => {
                let TSTypeName::IdentifierReference(name) = &reference.type_name else { return };
                self.symbol_of(name).inspect(|symbol| self.read_named_type(*symbol, declared));
            }
            _ => {}
        }
    }

    /// A type that is named twice describes something else as well.
    pub(super) fn read_named_type(&self, symbol: SymbolId, declared: &mut Declared) {
        if self.references(symbol).nth(1).is_some() {
            return;
        }
        match self.semantic.symbol_declaration(symbol).kind() {
            AstKind::TSInterfaceDeclaration(interface) => read_signatures(&interface.body.body, declared),
            AstKind::TSTypeAliasDeclaration(alias) => self.read_type(&alias.type_annotation, false, declared),
            _ => return,
        }
        declared.types.push(self.semantic.scoping().symbol_name(symbol).into());
    }
}

fn read_signatures(signatures: &[TSSignature], declared: &mut Declared) {
    for signature in signatures {
        let (key, is_optional) = match signature {
            TSSignature::TSPropertySignature(property) => (&property.key, property.optional),
            TSSignature::TSMethodSignature(method) => (&method.key, method.optional),
            // Vue's `(event: 'open' | 'close'): void`.
            TSSignature::TSCallSignatureDeclaration(call) => {
                let first = call.params.items.first().and_then(|first| first.type_annotation.as_ref());
                first.inspect(|first| read_literals(&first.type_annotation, declared));
                continue;
            }
            _ => continue,
        };
        declared.members.extend(member(key).map(|member| Member { is_optional, ..member }));
    }
}

fn read_literals(annotation: &TSType, declared: &mut Declared) {
    match annotation {
        TSType::TSUnionType(union) => union.types.iter().for_each(|part| read_literals(part, declared)),
        TSType::TSLiteralType(literal) => {
            if let TSLiteral::StringLiteral(name) = &literal.literal {
                declared.members.push(Member::new(&name.value, name.span.start));
            }
        }
        _ => {}
    }
}

/// The declared members, then those that are only read, each once and with all that is known of it.
pub(super) fn merged(declared: Vec<Member>, reads: Vec<Member>) -> Vec<Member> {
    let (mut members, mut places) = (Vec::<Member>::new(), FxHashMap::default());
    for member in declared.into_iter().chain(reads) {
        let place = *places.entry(member.name.clone()).or_insert(members.len());
        match members.get_mut(place) {
            Some(first) => {
                first.is_used |= member.is_used;
                first.is_optional |= member.is_optional;
                first.has_default |= member.has_default;
                first.local = first.local.take().or(member.local);
            }
            None => members.push(member),
        }
    }
    members
}
