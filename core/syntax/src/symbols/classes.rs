//! Classes: members, heritage, and the templates of Angular components.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::declarations::{Member, key_name};
use super::facts::{DeclFlags, DeclId, DeclKind, Details, Template, TemplateSource};
use super::{Builder, Unfilled};

/// Angular calls these for what they register, whether or not the field is ever read.
const REGISTERING_CALLS: &[&str] = &["input", "model", "output", "outputFromObservable", "effect", "createEffect"];

impl<'a> Builder<'_, 'a> {
    pub(super) fn fill_class(&mut self, decl: DeclId, class: &Class<'a>) {
        let mut details = Details::default();
        let mut members = Vec::new();
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(constructor) if constructor.kind.is_constructor() => {
                    details = self.signature(None, &constructor.value.params);
                    members.extend(constructor.value.params.items.iter().filter_map(parameter_property));
                }
                _ => {
                    self.note_decorators(element);
                    members.extend(self.class_member(element));
                }
            }
        }
        members
            .iter_mut()
            .for_each(|member| member.flags |= if class.declare { DeclFlags::KEPT } else { DeclFlags::empty() });

        let mut bases = Vec::new();
        if let Some(heritage) = &class.heritage {
            self.collect_bases(&heritage.expression, &mut bases);
            bases = bases.into_iter().map(|base| self.instance(base, heritage.type_arguments.as_deref())).collect();
        }
        let contracts: Vec<_> = (class.implements.iter())
            .map(|contract| {
                let name = self.type_name(&contract.expression);
                self.instance(name, contract.type_arguments.as_deref())
            })
            .collect();
        details.extends = self.list(&bases);
        details.implements = self.list(&contracts);
        details.type_parameters = self.type_parameters(class.type_parameters.as_deref());
        self.facts.decls[decl].flags.set(DeclFlags::DECORATED, !class.decorators.is_empty());
        self.add_members(decl, members, details);
        class.decorators.iter().for_each(|decorator| self.read_templates(decl, &decorator.expression));
    }

    /// A class that extends `mixin(Base)` has the members of both the mixin's class and `Base`.
    fn collect_bases(&mut self, base: &Expression<'a>, bases: &mut Vec<super::TermId>) {
        bases.push(self.value(base));
        if let Expression::CallExpression(mixin) = base.get_inner_expression() {
            let classes = mixin.arguments.iter().filter_map(Argument::as_expression);
            classes
                .filter(|inner| inner.is_identifier_reference() || inner.is_call_expression())
                .for_each(|inner| self.collect_bases(inner, bases));
        }
    }

    fn note_decorators(&mut self, element: &ClassElement<'a>) {
        let (key, decorators) = match element {
            ClassElement::MethodDefinition(method) => (&method.key, &method.decorators),
            ClassElement::PropertyDefinition(field) => (&field.key, &field.decorators),
            ClassElement::AccessorProperty(field) => (&field.key, &field.decorators),
            _ => return,
        };
        for decorator in decorators {
            let named = match &decorator.expression {
                Expression::CallExpression(call) => &call.callee,
                other => other,
            };
            let name = named.span().source_text(self.semantic.source_text());
            self.facts.decorators.push((key.span().start, name.into()));
        }
    }

    fn class_member(&self, element: &ClassElement<'a>) -> Option<Member<'a>> {
        let key = element.property_key()?;
        let mut flags = DeclFlags::empty();
        let (kind, node, is_override, is_optional) = match element {
            ClassElement::MethodDefinition(method) if method.kind.is_accessor() => {
                (DeclKind::Property, method.node_id(), method.r#override, false)
            }
            ClassElement::MethodDefinition(method) => {
                (DeclKind::Method, method.value.node_id(), method.r#override, method.optional)
            }
            ClassElement::PropertyDefinition(field) => {
                let call = field.value.as_ref().and_then(|value| {
                    if let Expression::CallExpression(call) = value.get_inner_expression() { Some(call) } else { None }
                });
                let registers = call.is_some_and(|call| {
                    let called = call.callee.as_member_expression().map_or(&call.callee, MemberExpression::object);
                    REGISTERING_CALLS.iter().any(|name| called.is_specific_id(name))
                });
                flags.set(DeclFlags::KEPT, field.declare || registers);
                flags.set(DeclFlags::UNINITIALIZED, field.value.is_none());
                flags.set(DeclFlags::CALLS, call.is_some());
                (DeclKind::Property, field.node_id(), field.r#override, field.optional)
            }
            ClassElement::AccessorProperty(field) => (DeclKind::Property, field.node_id(), field.r#override, false),
            _ => return None,
        };
        flags |= visibility(element.accessibility());
        flags.set(DeclFlags::STATIC, element.r#static());
        flags.set(DeclFlags::OVERRIDE, is_override);
        flags.set(DeclFlags::OPTIONAL, is_optional);
        flags.set(DeclFlags::DECORATED, element.has_decorator());
        flags |= if key.is_private_identifier() { DeclFlags::PRIVATE } else { DeclFlags::empty() };
        flags |= if self.has_keep_tag(element.span().start) { DeclFlags::KEPT } else { DeclFlags::empty() };
        Some(Member { name: key_name(key)?, kind, offset: key.span().start, flags, source: Unfilled::Node(node) })
    }

    fn read_templates(&mut self, class: DeclId, decorator: &Expression<'a>) {
        let Expression::CallExpression(call) = decorator else { return };
        let (Some("Component" | "Directive"), Some(Argument::ObjectExpression(options))) =
            (call.callee_name(), call.arguments.first())
        else {
            return;
        };
        for option in options.properties.iter().filter_map(ObjectPropertyKind::as_property) {
            let source = match (key_name(&option.key), &option.value) {
                (Some("templateUrl"), path) => text_of(path).map(TemplateSource::File),
                (Some("template"), markup) => text_of(markup).map(TemplateSource::Inline),
                (Some("host"), Expression::ObjectExpression(host)) => {
                    let bindings = host.properties.iter().filter_map(ObjectPropertyKind::as_property);
                    let attribute = |binding: &ObjectProperty<'a>| {
                        Some(format!(" {}=\"{}\"", key_name(&binding.key)?, text_of(&binding.value)?.replace('"', "'")))
                    };
                    Some(TemplateSource::Inline(format!(
                        "<host{}/>",
                        bindings.filter_map(attribute).collect::<String>()
                    )))
                }
                // `inputs: ["name: alias"]` binds fields just as their decorators would.
                (Some("inputs" | "outputs"), Expression::ArrayExpression(names)) => {
                    let fields = names.elements.iter().filter_map(|name| text_of(name.as_expression()?));
                    Some(TemplateSource::Inline(
                        fields
                            .map(|field| format!("{{{{ {} }}}}", field.split(':').next().unwrap_or_default()))
                            .collect(),
                    ))
                }
                _ => continue,
            };
            match source {
                Some(source) => self.facts.templates.push(Template { class, source }),
                None => self.facts.decls[class].flags |= DeclFlags::OPEN,
            }
        }
    }
}

fn text_of(value: &Expression) -> Option<String> {
    match value {
        Expression::StringLiteral(text) => Some(text.value.to_string()),
        Expression::TemplateLiteral(text) => text.single_quasi().map(|text| text.to_string()),
        _ => None,
    }
}

fn visibility(accessibility: Option<TSAccessibility>) -> DeclFlags {
    match accessibility {
        Some(TSAccessibility::Private) => DeclFlags::PRIVATE,
        Some(TSAccessibility::Protected) => DeclFlags::PROTECTED,
        _ => DeclFlags::empty(),
    }
}

/// `constructor(private store: Store)`
fn parameter_property<'a>(parameter: &FormalParameter<'a>) -> Option<Member<'a>> {
    let name = parameter.pattern.get_binding_identifier().filter(|_| parameter.has_modifier())?;
    let flags = visibility(parameter.accessibility) | DeclFlags::KEPT;
    Some(Member {
        name: name.name.as_str(),
        kind: DeclKind::Property,
        offset: name.span.start,
        flags,
        source: Unfilled::Node(name.node_id()),
    })
}
