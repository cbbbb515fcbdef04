//! The props and emits of a Vue single-file component, in `<script setup>` or the Options API.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, CallExpression, Expression, ObjectExpression, ObjectPropertyKind};
use oxc_semantic::NodeId;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::Reader;
use super::facts::{Component, DEFAULT, Framework, Member};
use super::props::{Declared, merged};
use super::syntax::{argument, has_spread, member, object, option, parameters, properties, text};
use crate::Name;
use crate::embedded::camelized;

/// Ways to reach the props and `emit` of the instance without being handed them.
const BACK_DOORS: &[&str] = &["getCurrentInstance", "useCurrentInstance", "$vnode", "$options"];

/// Ways to get what is passed and not declared, which a declaration therefore changes.
const UNDECLARED: &[&str] = &["$attrs", "useAttrs", "attrs"];
/// Ways to reach components and stores without importing them.
const ROAMING: &[&str] = &["$parent", "$children", "getActivePinia", "createPinia", "PiniaPluginContext", "$pinia"];

impl<'a> Reader<'_, 'a> {
    #[inline(never)]
    pub(super) fn read_instance_reads(&mut self) {
        self.facts.roams = self.names_any(ROAMING);
        if self.facts.roams || self.markup.elements.iter().any(|element| element.is_held) {
            self.facts.instance_reads = self.member_words(NodeId::ROOT, Span::default()).into_iter().collect();
            self.facts.instance_reads.sort_unstable();
        }
    }

    fn names_any(&self, names: &[&str]) -> bool {
        self.semantic.nodes().iter().any(|node| match node.kind() {
            AstKind::IdentifierReference(name) => names.contains(&name.name.as_str()),
            AstKind::IdentifierName(name) => names.contains(&name.name.as_str()),
            _ => false,
        })
    }

    #[inline(never)]
    pub(super) fn read_vue(&mut self) {
        let mut component = Component::new(DEFAULT, 0, Framework::Vue);
        self.read_interface(&mut component);
        self.facts.components.push(component);
    }

    fn read_interface(&self, component: &mut Component) -> Option<()> {
        let options = match self.default_export() {
            Some(export) => Some(self.options(export.as_expression()?)?),
            None => self.macro_call("defineOptions").and_then(|call| object(argument(call, 0)?)),
        };
        let get = |key| option(options?, key);
        let has_view = self.markup.has_template || get("render").or(get("setup")).is_some() || options.is_none();
        let inherits = options.is_some_and(borrows_code) || get("mixins").or(get("extends")).is_some();
        if self.markup.is_open || !has_view || inherits || get("template").or(get("functional")).is_some() {
            return None;
        }
        if self.names_any(BACK_DOORS) || self.names_any(UNDECLARED) || self.leaks_this(NodeId::ROOT) {
            return None;
        }
        let props = self.props(options, &mut component.types);
        let mut events = self.events(options, &mut component.types).unwrap_or_default();
        // Helpers such as `useVModel(props)` emit these by themselves.
        if props.is_none() || self.macro_call("defineModel").is_some() {
            events.retain(|event| !event.name.starts_with("update:") && event.name != "input");
        }
        (component.props, component.events) = (props.unwrap_or_default(), events);
        Some(())
    }

    fn options(&self, export: &'a Expression<'a>) -> Option<&'a ObjectExpression<'a>> {
        match export.get_inner_expression() {
            Expression::CallExpression(call)
                if matches!(call.callee_name()?, "defineComponent" | "defineNuxtComponent")
                    || call.callee.is_specific_member_access("Vue", "extend") =>
            {
                object(argument(call, 0)?)
            }
            other => object(other),
        }
    }

    fn declared_by_macro(&self, call: &'a CallExpression<'a>) -> Declared {
        match argument(call, 0) {
            Some(value) => declared_by_value(value),
            None => self.declared_by(call.type_arguments.as_ref().and_then(|types| types.params.first())),
        }
    }

    /// The uses of `$props` or `$emit`, in the template or on an instance.
    fn instance_member(&self, name: &str) -> Vec<NodeId> {
        let members = self.semantic.nodes().iter_enumerated().filter(
            |(_, node)| matches!(node.kind(), AstKind::StaticMemberExpression(member) if member.property.name == name),
        );
        members.map(|(id, _)| id).chain(self.global_references(name)).collect()
    }

    fn props(&self, options: Option<&'a ObjectExpression<'a>>, types: &mut Vec<Name>) -> Option<Vec<Member>> {
        let mut reads = self.reads_of_all(self.instance_member("$props"))?;
        let mut words = FxHashSet::default();
        let declared = if let Some(call) = self.macro_call("defineProps") {
            reads.extend(self.reads(call.node_id())?);
            let defaults = self.macro_call("withDefaults").and_then(|call| object(argument(call, 1)?));
            let defaults = defaults.into_iter().flat_map(properties).filter_map(|default| member(&default.key));
            reads.extend(defaults.map(|member| Member { has_default: true, ..member }));
            // A default or a validator is given the other props.
            for declaration in [Some(call), self.macro_call("withDefaults")].into_iter().flatten() {
                words.extend(self.member_words(declaration.node_id(), declaration.span));
            }
            self.declared_by_macro(call)
        } else {
            let (options, declaration) = (options?, option(options?, "props")?);
            if let Some(props) = setup_parameter(options, 0)? {
                reads.extend(self.reads_of_pattern(props)?);
            }
            words = self.member_words(NodeId::ROOT, declaration.span());
            // This template cannot see the script's top level, so a name that both have means the prop.
            let scoping = self.semantic.scoping();
            words.extend(scoping.iter_bindings_in(scoping.root_scope_id()).map(|id| scoping.symbol_name(id).into()));
            let watched = option(options, "watch").and_then(object).into_iter().flat_map(properties);
            words.extend(watched.filter_map(|watch| Some(watch.key.static_name()?.split('.').next()?.into())));
            declared_by_value(declaration)
        };
        types.extend(declared.types);
        let mut props = declared.members;
        props.iter_mut().for_each(|prop| prop.name = camelized(&prop.name).into());
        let names: FxHashSet<Name> = props.iter().map(|prop| prop.name.clone()).collect();
        reads.retain(|read| names.contains(&read.name));
        let mut props = merged(props, reads);
        for prop in &mut props {
            // Vue itself reads the modifiers of a `v-model`.
            prop.is_used |=
                self.has_global(&prop.name) || words.contains(&prop.name) || prop.name.ends_with("Modifiers");
        }
        Some(props)
    }

    fn events(&self, options: Option<&'a ObjectExpression<'a>>, types: &mut Vec<Name>) -> Option<Vec<Member>> {
        let mut emitters = self.instance_member("$emit");
        let declared = if let Some(call) = self.macro_call("defineEmits") {
            emitters.push(call.node_id());
            self.declared_by_macro(call)
        } else {
            let declared = declared_by_value(option(options?, "emits")?);
            if let Some(context) = setup_parameter(options?, 1)? {
                self.reads_of_pattern(context)?;
                emitters.extend(self.instance_member("emit"));
            }
            for property in self.subtree(NodeId::ROOT).filter_map(AstKind::as_binding_property) {
                if matches!(property.key.static_name().as_deref(), Some("emit" | "$emit")) {
                    emitters.extend(self.references(property.value.get_binding_identifier()?.symbol_id()));
                }
            }
            declared
        };
        // A listener for `my-event` also hears `myEvent`.
        let emitted: FxHashSet<Name> =
            self.emitted(emitters)?.iter().map(|event| camelized(&event.name).into()).collect();
        types.extend(declared.types);
        let mut events = merged(declared.members, Vec::new());
        events.iter_mut().for_each(|event| event.is_used = emitted.contains(&*camelized(&event.name)));
        Some(events)
    }
}

/// Whether some of the code that runs with the instance as `this` is written elsewhere.
fn borrows_code<'a>(options: &'a ObjectExpression<'a>) -> bool {
    let is_named = |value: &Expression| value.is_identifier_reference() || value.is_member_expression();
    let is_borrowed = |entry: &ObjectPropertyKind| match entry {
        ObjectPropertyKind::ObjectProperty(property) => is_named(&property.value),
        ObjectPropertyKind::SpreadProperty(spread) => is_named(&spread.argument),
    };
    let mut code =
        ["methods", "computed", "watch", "data", "render"].into_iter().filter_map(|key| option(options, key));
    has_spread(options)
        || code.any(|code| is_named(code) || object(code).is_some_and(|table| table.properties.iter().any(is_borrowed)))
}

/// `None` if `setup` is written elsewhere.
fn setup_parameter<'a>(options: &'a ObjectExpression<'a>, index: usize) -> Option<Option<&'a BindingPattern<'a>>> {
    let Some(setup) = option(options, "setup") else { return Some(None) };
    let parameters = parameters(setup).filter(|parameters| parameters.rest.is_none())?;
    Some(parameters.items.get(index).map(|parameter| &parameter.pattern))
}

/// `['a', 'b']` or `{ a: String, b: { required: true } }`.
fn declared_by_value<'a>(value: &'a Expression<'a>) -> Declared {
    let listed = |name: &str, span: Span| Member { is_optional: true, ..Member::new(name, span.start) };
    let members = match value {
        Expression::ArrayExpression(list) => {
            list.elements.iter().filter_map(|item| Some(listed(text(item.as_expression()?)?, item.span()))).collect()
        }
        Expression::ObjectExpression(table) => properties(table)
            .filter_map(|property| {
                let has = |key| object(&property.value).and_then(|details| option(details, key));
                let is_optional = has("required")
                    .is_none_or(|required| matches!(required, Expression::BooleanLiteral(flag) if !flag.value));
                Some(Member { is_optional, has_default: has("default").is_some(), ..member(&property.key)? })
            })
            .collect(),
        _ => Vec::new(),
    };
    Declared { members, types: Vec::new() }
}
