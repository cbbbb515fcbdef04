//! Says of each use of a name whether it renders, registers, injects or reads what the name stands for.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::angular::CORE;
use super::facts::{Framework, Mention, Referent, Role};
use super::syntax::{argument, is_first_argument, properties, text};
use super::{Reader, is_store_name, jsx, pinia};
use crate::{ImportId, Name};

impl<'a> Reader<'_, 'a> {
    pub(super) fn read_local_mentions(&mut self) {
        for symbol in std::mem::take(&mut self.declared) {
            let referent = Referent::Local(self.semantic.scoping().symbol_name(symbol).into());
            self.facts.mentions.push(Mention { referent, roles: self.roles(symbol, false) });
        }
    }

    #[inline(never)]
    pub(super) fn read_foreign_mentions(&mut self) {
        let imports: FxHashMap<u32, ImportId> =
            self.module.imports.iter_enumerated().map(|(id, import)| (import.specifier_offset, id)).collect();
        for statement in &self.semantic.nodes().program().body {
            let Statement::ImportDeclaration(declaration) = statement else { continue };
            let Some(&import) = imports.get(&declaration.source.span.start) else { continue };
            for specifier in declaration.specifiers.iter().flatten() {
                let name = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => continue,
                };
                let mut roles = self.roles(specifier.local().symbol_id(), true);
                roles.extend(roles.is_empty().then_some(Role::Listed));
                self.keep(Referent::Import(import, name.into()), roles);
            }
        }
        let hooks: Vec<&Name> = self.module.globals.iter().filter(|name| self.may_be_store(name)).collect();
        for name in hooks {
            let roles = self.global_references(name).into_iter().map(|node| self.role(node, name)).collect();
            self.keep(Referent::Global(name.clone()), roles);
        }
    }

    /// To leave a mention out says that it escapes.
    fn keep(&mut self, referent: Referent, roles: Vec<Role>) {
        if roles.iter().any(|role| *role != Role::Escaped) {
            self.facts.mentions.push(Mention { referent, roles });
        }
    }

    fn may_be_store(&self, name: &str) -> bool {
        is_store_name(name) || (self.is_vue && name.starts_with("use"))
    }

    /// Exports are left to the module graph, which does not follow `export default imported`.
    fn roles(&self, symbol: SymbolId, is_import: bool) -> Vec<Role> {
        let name = self.semantic.scoping().symbol_name(symbol);
        let uses = self.references(symbol).filter(|node| match self.semantic.nodes().parent_kind(*node) {
            AstKind::ExportSpecifier(_) | AstKind::JSXClosingElement(_) => false,
            AstKind::ExportDefaultDeclaration(_) => is_import,
            _ => true,
        });
        let mut roles: Vec<Role> = uses.map(|node| self.role(node, name)).collect();
        roles.dedup();
        roles
    }

    fn role(&self, node: NodeId, name: &str) -> Role {
        let (span, parent) = self.context(node);
        let role = match parent {
            AstKind::JSXOpeningElement(_) => self.holder(parent).as_jsx_element().map(jsx::element).map(rendered),
            AstKind::StaticMemberExpression(member) if member.property.name == "displayName" => Some(Role::Listed),
            AstKind::CallExpression(call) if call.callee.span() == span => {
                self.may_be_store(name).then(|| self.store_reads(parent.node_id())).flatten()
            }
            AstKind::CallExpression(call) if is_first_argument(call, span) => self.argument_role(call),
            AstKind::ObjectProperty(property) if property.value.span() == span => self.option_role(property, name),
            AstKind::ArrayExpression(_) => self.tag_role(span).or_else(|| self.list_role(parent)),
            _ => None,
        };
        role.unwrap_or(Role::Escaped)
    }

    fn holder(&self, node: AstKind<'a>) -> AstKind<'a> {
        self.context(node.node_id()).1
    }

    /// The code of a template names a component at the offset of its tag.
    fn tag_role(&self, span: Span) -> Option<Role> {
        let (elements, offset) = (&self.markup.elements, self.lines.source_offset(span.start));
        let index = elements.binary_search_by_key(&offset, |element| element.offset).ok()?;
        let mut element = elements[index].clone();
        if element.props.last().is_some_and(|prop| prop == "children") {
            element.props.extend_from_slice(&self.markup.snippets);
        }
        Some(rendered(element))
    }

    fn store_reads(&self, call: NodeId) -> Option<Role> {
        let names: Vec<Name> = self.reads(call)?.into_iter().map(|read| read.name).collect();
        (!names.iter().any(|name| pinia::WINDOWS.contains(&name.as_str()))).then_some(Role::Read(names))
    }

    fn argument_role(&self, call: &'a CallExpression<'a>) -> Option<Role> {
        let is = |package, name| self.api(&call.callee, package) == Some(name);
        let framework = match self.api(&call.callee, "pinia") {
            Some("mapState" | "mapWritableState" | "mapGetters" | "mapActions") => return mapped(argument(call, 1)?),
            Some("acceptHMRUpdate") => return Some(Role::Listed),
            _ if is("@angular/platform-browser", "bootstrapApplication") => return Some(Role::Mounted),
            _ if is(CORE, "inject") || is(CORE, "Inject") => Framework::Angular,
            _ if is("vue", "inject") => Framework::Vue,
            _ if is("svelte", "getContext") => Framework::Svelte,
            _ => return None,
        };
        let has_fallback = match self.context(call.node_id()).1 {
            AstKind::LogicalExpression(_) => framework != Framework::Angular,
            decorator @ AstKind::Decorator(_) => self.holder(decorator).as_formal_parameter()?.decorators.len() > 1,
            _ => false,
        };
        (call.arguments.len() == 1 && !has_fallback).then_some(Role::Injected(framework, call.span.start))
    }

    fn option_role(&self, property: &'a ObjectProperty<'a>, name: &str) -> Option<Role> {
        let table = self.context(property.node_id()).1;
        let is_registry = || {
            self.holder(table).as_object_property().is_some_and(|outer| outer.key.is_specific_static_name("components"))
        };
        let is_route =
            || properties(table.as_object_expression()?).find(|other| other.key.is_specific_static_name("path"));
        match &*property.key.static_name()? {
            "extends" => Some(Role::Extended),
            "component" if is_route().is_some() => Some(Role::Mounted),
            // Under its own name, a tag that means it is a use of the same binding.
            key if key == name && self.markup.has_template && !self.markup.has_dynamic_tag && is_registry() => {
                let is_open = self.markup.is_open || self.module.imports.iter().any(resolves_by_name);
                let outer = self.holder(self.holder(self.holder(table)));
                let is_own = matches!(outer, AstKind::ExportDefaultDeclaration(_))
                    || matches!(self.holder(outer), AstKind::ExportDefaultDeclaration(_));
                (is_own && !is_open).then_some(Role::Listed)
            }
            _ => None,
        }
    }

    fn list_role(&self, list: AstKind<'a>) -> Option<Role> {
        let property = self.holder(list);
        let is_metadata = || {
            let call = self.holder(self.holder(property)).as_call_expression();
            call.is_some_and(|call| self.api(&call.callee, CORE).is_some())
        };
        match &*property.as_object_property()?.key.static_name()? {
            "mixins" => Some(Role::Extended),
            "declarations" | "imports" | "exports" if is_metadata() => Some(Role::Listed),
            "bootstrap" if is_metadata() => Some(Role::Mounted),
            _ => None,
        }
    }
}

fn rendered(element: super::facts::Element) -> Role {
    Role::Rendered(Box::new(element))
}

fn resolves_by_name(import: &crate::Import) -> bool {
    let mut names = import.uses.iter().filter_map(|used| used.path.first());
    names.any(|name| matches!(name.as_str(), "resolveComponent" | "resolveDynamicComponent"))
}

/// `['count']` or `{ total: 'count' }`.
fn mapped<'a>(keys: &'a Expression<'a>) -> Option<Role> {
    let names: Option<Vec<&str>> = match keys {
        Expression::ArrayExpression(list) => list.elements.iter().map(|item| text(item.as_expression()?)).collect(),
        Expression::ObjectExpression(table) => {
            table.properties.iter().map(|item| text(&item.as_property()?.value)).collect()
        }
        _ => None,
    };
    Some(Role::Read(names?.into_iter().map(Name::from).collect()))
}
