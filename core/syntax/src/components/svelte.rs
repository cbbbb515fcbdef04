//! The props of a Svelte component and the events that it dispatches.

use oxc_ast::AstKind;
use oxc_ast::ast::{Declaration, ModuleExportName, Statement};
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;

use super::Reader;
use super::facts::{Component, DEFAULT, Framework, Member};
use super::props::merged;

impl Reader<'_, '_> {
    #[inline(never)]
    pub(super) fn read_svelte(&mut self) {
        let mut component = Component::new(DEFAULT, 0, Framework::Svelte);
        component.has_unseen_users = self.markup.renders_itself || self.markup.is_open;
        if !self.markup.is_open && !self.has_global("$$props") && !self.has_global("$$restProps") {
            self.read_rune_props(&mut component);
            component.props.extend(self.exported_props());
        }
        let dispatchers = self.subtree(NodeId::ROOT).filter(|kind| {
            kind.as_call_expression()
                .is_some_and(|call| self.api(&call.callee, "svelte") == Some("createEventDispatcher"))
        });
        let mut events = self.emitted(dispatchers.map(|call| call.node_id()).collect()).unwrap_or_default();
        events.sort_by_key(|event| event.offset);
        component.events = merged(events, Vec::new());
        self.facts.components.push(component);
    }

    fn read_rune_props(&self, component: &mut Component) -> Option<()> {
        let call = self.macro_call("$props")?.node_id();
        let variable = self.context(call).1.as_variable_declarator()?;
        let declared = self.declared_by(variable.type_annotation.as_ref().map(|given| &given.type_annotation));
        (component.props, component.types) = (merged(declared.members, self.reads(call)?), declared.types);
        Some(())
    }

    /// `export let name`, and `export { local as name }`.
    fn exported_props(&self) -> Vec<Member> {
        let statements = self.semantic.nodes().program().body.iter();
        let mut props = Vec::new();
        for statement in statements.filter(|statement| self.markup.instance.contains(&statement.span().start)) {
            match statement {
                Statement::ExportDeclaration(export) => {
                    let Declaration::VariableDeclaration(variables) = &export.declaration else { continue };
                    let names =
                        variables.declarations.iter().filter_map(|variable| variable.id.get_binding_identifier());
                    props.extend(names.filter_map(|name| self.exported_prop(&name.name, name.symbol_id())));
                }
                Statement::ExportNamedDeclaration(export) => {
                    props.extend(export.specifiers.iter().filter_map(|item| {
                        let ModuleExportName::IdentifierReference(local) = &item.local else { return None };
                        self.exported_prop(&item.exported.name(), self.symbol_of(local)?)
                    }))
                }
                _ => {}
            }
        }
        props
    }

    /// An exported constant or function is a method of the instance instead.
    fn exported_prop(&self, name: &str, symbol: SymbolId) -> Option<Member> {
        let variable = self.semantic.symbol_declaration(symbol).kind().as_variable_declarator()?;
        let is_export = |node| matches!(self.semantic.nodes().parent_kind(node), AstKind::ExportSpecifier(_));
        (!self.semantic.scoping().symbol_flags(symbol).is_const_variable()).then(|| Member {
            is_used: !self.references(symbol).all(is_export),
            has_default: variable.init.is_some(),
            ..Member::new(name, variable.span.start)
        })
    }
}
