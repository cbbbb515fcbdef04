//! The selectors, templates, inputs and outputs of Angular components and directives.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::Reader;
use super::facts::{AngularView, Component, Framework, Member, TemplateSource};
use super::syntax::{argument, has_spread, member, object, option, properties, text};
use crate::{AngularTemplate, Name};

pub(super) const CORE: &str = "@angular/core";

impl<'a> Reader<'_, 'a> {
    #[inline(never)]
    pub(super) fn read_angular(&mut self) {
        for class in self.semantic.nodes().iter().filter_map(|node| node.kind().as_class()) {
            let metadata = class.decorators.iter().find_map(|decorator| match self.decorator(decorator)? {
                (kind @ ("Component" | "Directive"), call) => Some((kind, object(argument(call, 0)?)?)),
                _ => None,
            });
            let Some((kind, metadata)) = metadata else { continue };
            let template = match (
                option(metadata, "template"),
                option(metadata, "templateUrl").and_then(text).filter(|url| !url.ends_with(".pug")),
            ) {
                _ if has_spread(metadata) => TemplateSource::Computed,
                _ if kind == "Directive" => TemplateSource::Absent,
                (Some(inline), _) => text(inline)
                    .map_or(TemplateSource::Computed, |inline| TemplateSource::Inline(AngularTemplate::read(inline))),
                (None, url) => url.map_or(TemplateSource::Computed, |url| TemplateSource::Url(url.into())),
            };
            // The uses of a class without a name are not followed, but its template counts.
            let name = class.id.as_ref();
            let selector =
                name.and(option(metadata, "selector")).and_then(text).map(selector_names).unwrap_or_default();
            let offset = name.map_or(class.span, |name| name.span).start;
            let mut component =
                Component::new(&self.declare(name.map(BindingIdentifier::symbol_id)), offset, Framework::Angular);
            if name.is_some() && self.keeps_to_itself(class, metadata) {
                self.read_bindings(class, metadata, &selector, &mut component);
            }
            component.angular = Some(Box::new(AngularView { selector, template }));
            self.facts.components.push(component);
        }
    }

    /// The name of one of Angular's own decorators, and its call.
    pub(super) fn decorator(&self, decorator: &'a Decorator<'a>) -> Option<(&'a str, &'a CallExpression<'a>)> {
        let Expression::CallExpression(call) = &decorator.expression else { return None };
        Some((self.api(&call.callee, CORE)?, call))
    }

    /// Whether no base class, interface, decorator or template variable can get at the members.
    fn keeps_to_itself(&self, class: &'a Class<'a>, metadata: &'a ObjectExpression<'a>) -> bool {
        let is_hook = |interface: &TSClassImplements| match &interface.expression {
            TSTypeName::IdentifierReference(name) => self.import_of(name).is_some_and(|(source, _)| source == CORE),
            _ => false,
        };
        class.heritage.is_none()
            && !class.r#abstract
            && class.decorators.len() == 1
            && class.implements.iter().all(is_hook)
            && option(metadata, "exportAs").is_none()
            && option(metadata, "host").is_none_or(|host| object(host).is_some_and(|host| !has_spread(host)))
            && !self.leaks_this(class.node_id())
    }

    fn read_bindings(
        &self,
        class: &'a Class<'a>,
        metadata: &'a ObjectExpression<'a>,
        selector: &[Name],
        component: &mut Component,
    ) {
        let mut words = self.member_words(class.body.node_id(), Span::default());
        words.extend(self.host_words(class, metadata));
        for element in &class.body.body {
            let ClassElement::PropertyDefinition(field) = element else { continue };
            let Some((is_input, member)) = self.binding_kind(field).zip(member(&field.key)) else { continue };
            // An input that is part of the selector is what applies the directive.
            let is_used = words.contains(&member.name) || self.is_named_in(field, &member.name, selector);
            if is_input { &mut component.props } else { &mut component.events }.push(Member { is_used, ..member });
        }
        // An input may be there only to make the hook run, or to give the guard a type.
        if class.body.body.iter().any(|element| {
            element.static_name().is_some_and(|name| name == "ngOnChanges" || name == "ngTemplateContextGuard")
        }) {
            component.props.clear();
        }
    }

    fn is_named_in(&self, field: &PropertyDefinition, name: &Name, selector: &[Name]) -> bool {
        let mut aliases = self.subtree(field.node_id()).filter_map(AstKind::as_string_literal);
        selector.contains(name) || aliases.any(|alias| selector.iter().any(|part| *part == alias.value.as_str()))
    }

    /// The names in `host` expressions and in the arguments of `@HostListener`.
    fn host_words(&self, class: &'a Class<'a>, metadata: &'a ObjectExpression<'a>) -> FxHashSet<Name> {
        let host = option(metadata, "host").and_then(object).into_iter().flat_map(properties);
        let listeners = self.subtree(class.body.node_id()).filter_map(AstKind::as_decorator).filter_map(|decorator| {
            self.decorator(decorator).filter(|(name, _)| *name == "HostListener").map(|(_, call)| call.span)
        });
        let code = host.map(|binding| binding.value.span()).chain(listeners);
        let code = code.map(|span| span.source_text(self.semantic.source_text()));
        code.flat_map(crate::embedded::words).map(Name::from).collect()
    }

    /// `true` for an input, `false` for an output that only emits when told to. A second decorator is a use.
    fn binding_kind(&self, field: &'a PropertyDefinition<'a>) -> Option<bool> {
        match (&field.decorators[..], field.value.as_ref().map(Expression::get_inner_expression)) {
            ([only], value) => match (self.decorator(only)?.0, value) {
                ("Input", _) => Some(true),
                ("Output", Some(Expression::NewExpression(new))) => {
                    (self.api(&new.callee, CORE)? == "EventEmitter").then_some(false)
                }
                _ => None,
            },
            ([], Some(Expression::CallExpression(call))) => {
                // `input.required()`
                let function = call.callee.as_member_expression().map_or(&call.callee, MemberExpression::object);
                match self.api(function, CORE)? {
                    "input" | "model" => Some(true),
                    "output" => Some(false),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// A selector with a class, a value or a negation is not judged.
fn selector_names(selector: &str) -> Vec<Name> {
    let names = selector.split([',', '[', ']']).map(str::trim).filter(|name| !name.is_empty());
    if selector.contains(['.', ':', '=', '*']) { Vec::new() } else { names.map(Name::from).collect() }
}
