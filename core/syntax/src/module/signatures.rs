//! Types that are part of a declaration's outward shape.
//!
//! A type in the signature of a used export belongs to that export's API even if nobody imports it by name, and the
//! compiler may need the name when it writes declarations for the importer.

use oxc_ast::AstKind;
use oxc_ast::ast::TSAccessibility;
use oxc_semantic::{NodeId, SymbolFlags};
use oxc_span::GetSpan;

use super::Extractor;
use super::facts::SignatureMention;
use crate::Name;

impl Extractor<'_, '_> {
    #[inline(never)]
    pub(super) fn read_signatures(&mut self) {
        if self.facts.exports.is_empty() || !self.semantic.source_type().is_typescript() {
            return;
        }
        let scoping = self.semantic.scoping();
        let types = SymbolFlags::TypeAlias | SymbolFlags::Interface | SymbolFlags::Class | SymbolFlags::Enum;
        for symbol in scoping.iter_bindings_in(scoping.root_scope_id()) {
            if !scoping.symbol_flags(symbol).intersects(types) {
                continue;
            }
            for reference in self.semantic.symbol_references(symbol).filter(|reference| !reference.is_value()) {
                let mentioned = scoping.symbol_name(symbol);
                if let Some(owner) = self.signature_owner(reference.node_id()).filter(|owner| owner != mentioned) {
                    let offset = self.semantic.nodes().kind(reference.node_id()).span().start;
                    self.facts.signature_mentions.push(SignatureMention { owner, mentioned: mentioned.into(), offset });
                }
            }
        }
        self.facts.signature_mentions.sort_unstable_by_key(|mention| mention.offset);
    }

    /// The top-level declaration around `node`, unless a function body or a private member hides it.
    fn signature_owner(&self, node: NodeId) -> Option<Name> {
        let mut owner = None;
        for ancestor in self.semantic.nodes().ancestor_kinds(node) {
            let name = match ancestor {
                AstKind::FunctionBody(_) | AstKind::StaticBlock(_) => return None,
                AstKind::PropertyDefinition(field)
                    if field.accessibility == Some(TSAccessibility::Private) || field.key.is_private_identifier() =>
                {
                    return None;
                }
                AstKind::MethodDefinition(method)
                    if method.accessibility == Some(TSAccessibility::Private) || method.key.is_private_identifier() =>
                {
                    return None;
                }
                AstKind::VariableDeclarator(variable) => variable.id.get_binding_identifiers().first().copied(),
                AstKind::Function(function) => function.id.as_ref(),
                AstKind::Class(class) => class.id.as_ref(),
                AstKind::TSTypeAliasDeclaration(alias) => Some(&alias.id),
                AstKind::TSInterfaceDeclaration(interface) => Some(&interface.id),
                AstKind::TSNamespaceDeclaration(namespace) => Some(&namespace.id),
                AstKind::TSExternalModuleDeclaration(_) | AstKind::TSGlobalDeclaration(_) => {
                    return Some(Name::default());
                }
                AstKind::ExportDefaultDeclaration(_) => return Some(owner.unwrap_or("default").into()),
                _ => None,
            };
            owner = name.map(|name| name.name.as_str()).or(owner);
        }
        owner.map(Into::into)
    }
}
