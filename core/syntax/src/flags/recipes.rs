//! The recipe of each kind of node.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;

use super::facts::{Recipe, RecipeId};
use super::{Extractor, UNKNOWN};
use crate::{ExportSource, Name};

/// Functions that give back their first argument, or something that is called in the same way.
const PASSING: &[&str] = &["freeze", "useCallback", "cache", "memo"];
/// Generic types whose values have the members of their first argument.
const PASSING_TYPES: &[&str] = &["Promise", "Awaited", "Readonly", "NonNullable", "Partial", "Pick", "Omit"];

type Annotation<'a> = Option<oxc_allocator::Box<'a, TSTypeAnnotation<'a>>>;

impl Extractor<'_, '_> {
    pub(super) fn recipe(&mut self, node: NodeId) -> Option<Recipe> {
        if let Some(&import) = self.origins.loads.get(&node) {
            return Some(Recipe::Module(import));
        }
        Some(match self.semantic.nodes().kind(node) {
            AstKind::StringLiteral(it) => Recipe::Text(it.value.as_str().into()),
            AstKind::BooleanLiteral(it) => Recipe::Boolean(it.value, it.span.start),
            AstKind::TemplateLiteral(it) => {
                let mut parts = Vec::new();
                for (at, quasi) in it.quasis.iter().enumerate() {
                    parts.push(self.add(Recipe::Text(quasi.value.cooked?.as_str().into())));
                    parts.extend(it.expressions.get(at).map(|part| self.of_value(part)));
                }
                Recipe::Joined(parts.into())
            }
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                Recipe::Joined([self.of_value(&it.left), self.of_value(&it.right)].into())
            }
            AstKind::ArrayExpression(it) => Recipe::List(it.elements.iter().map(|it| self.of(it.node_id())).collect()),
            AstKind::ConditionalExpression(it) => {
                Recipe::Either(self.of_value(&it.consequent), self.of_value(&it.alternate))
            }
            AstKind::LogicalExpression(it) if it.operator.is_and() => Recipe::Reassigned(self.of_value(&it.right)),
            AstKind::LogicalExpression(it) => Recipe::Either(self.of_value(&it.left), self.of_value(&it.right)),
            AstKind::AwaitExpression(it) => Recipe::Same(self.of_value(&it.argument)),
            AstKind::ParenthesizedExpression(it) => Recipe::Same(self.of_value(&it.expression)),
            AstKind::TSAsExpression(it) => Recipe::Same(self.of_value(&it.expression)),
            AstKind::TSSatisfiesExpression(it) => Recipe::Same(self.of_value(&it.expression)),
            AstKind::TSNonNullExpression(it) => Recipe::Same(self.of_value(&it.expression)),
            AstKind::TSTypeAssertion(it) => Recipe::Same(self.of_value(&it.expression)),
            AstKind::SequenceExpression(it) => Recipe::Same(self.of_value(it.expressions.last()?)),
            AstKind::ChainExpression(it) => Recipe::Same(self.of(it.expression.node_id())),
            AstKind::ImportMeta(_) => Recipe::Global("import.meta".into()),
            AstKind::ThisExpression(_) => Recipe::Same(self.of(self.this_at(node)?)),
            AstKind::IdentifierReference(it) => self.name(it),
            AstKind::BindingIdentifier(it) => self.binding(node, it),
            AstKind::StaticMemberExpression(it) => member(self.of_value(&it.object), &it.property.name),
            AstKind::PrivateFieldExpression(it) => member(self.of_value(&it.object), &it.field.name),
            AstKind::JSXMemberExpression(it) => member(self.of(it.object.node_id()), &it.property.name),
            AstKind::TSQualifiedName(it) => member(self.of(it.left.node_id()), &it.right.name),
            AstKind::ComputedMemberExpression(it) => {
                Recipe::Computed(self.of_value(&it.object), self.of_value(&it.expression))
            }
            AstKind::BindingProperty(it) => {
                let object = self.bound_to(self.semantic.nodes().parent_id(node));
                match it.key.static_name() {
                    Some(name) => member(object, &name),
                    None => Recipe::Computed(object, self.of(it.key.node_id())),
                }
            }
            AstKind::CallExpression(it) => self.call(it),
            AstKind::NewExpression(it) => Recipe::Call(self.of_value(&it.callee), [].into()),
            AstKind::JSXOpeningElement(it) => self.element(it),
            AstKind::JSXExpressionContainer(it) => Recipe::Same(self.of(it.expression.node_id())),
            AstKind::Function(it) => self.function(node, None, &it.return_type),
            AstKind::ArrowFunctionExpression(it) => self.function(node, it.get_expression(), &it.return_type),
            AstKind::FormalParameter(it) => self.parameter(node, it)?,
            AstKind::VariableDeclarator(it) => self.typed(it.init.as_ref(), &it.type_annotation),
            AstKind::ObjectExpression(it) => self.literal(it),
            AstKind::Class(it) => self.class(node, it),
            AstKind::TSEnumDeclaration(it) => {
                let members = it.body.members.iter().filter_map(|member| {
                    Some((member.id.static_name().as_str().into(), self.of_value(member.initializer.as_ref()?)))
                });
                object(members.collect(), Vec::new())
            }
            AstKind::TSInterfaceDeclaration(it) => self.shape(&it.body.body),
            AstKind::TSTypeLiteral(it) => self.shape(&it.members),
            AstKind::TSTypeAliasDeclaration(it) => Recipe::Same(self.of(it.type_annotation.node_id())),
            AstKind::TSTypeQuery(it) => Recipe::Same(self.of(it.expr_name.node_id())),
            AstKind::TSUnionType(it) => Recipe::Same(self.of(it.types.iter().find(|it| !it.is_keyword())?.node_id())),
            AstKind::TSTypeReference(it) => {
                let name = it.type_name.get_identifier_reference().map_or("", |name| name.name.as_str());
                match it.type_arguments.as_ref().and_then(|arguments| arguments.params.first()) {
                    Some(inner) if name == "ReturnType" => Recipe::Call(self.of(inner.node_id()), [].into()),
                    Some(inner) if PASSING_TYPES.contains(&name) => Recipe::Same(self.of(inner.node_id())),
                    _ => Recipe::Same(self.of(it.type_name.node_id())),
                }
            }
            _ => return None,
        })
    }

    fn name(&mut self, name: &IdentifierReference) -> Recipe {
        let text = Name::from(name.name.as_str());
        let Some(symbol) = self.symbol_of(name) else { return Recipe::Global(text) };
        let value = self.of_symbol(symbol);
        // `declare const process: Process` describes the global.
        if self.semantic.scoping().symbol_flags(symbol).is_ambient() {
            let global = self.add(Recipe::Global(text.clone()));
            let value = self.add(Recipe::Typed(global, value));
            return Recipe::Named(text, value);
        }
        Recipe::Named(text, value)
    }

    fn binding(&mut self, node: NodeId, name: &BindingIdentifier) -> Recipe {
        let symbol = name.symbol_id();
        match self.origins.bindings.get(&symbol) {
            Some(ExportSource::Named(import, name)) => return member(self.add(Recipe::Module(*import)), name),
            Some(ExportSource::Namespace(import)) => return Recipe::Module(*import),
            _ => {}
        }
        let (value, scoping) = (self.bound_to(node), self.semantic.scoping());
        let is_assigned = scoping.get_resolved_references(symbol).any(|reference| reference.is_write());
        if !is_assigned
            && (scoping.symbol_redeclarations(symbol).is_empty()
                || !scoping.symbol_flags(symbol).is_function_scoped_declaration())
        {
            return Recipe::Same(value);
        }
        let later = self.assigned.get(&symbol).copied().map_or(UNKNOWN, |value| self.of(value));
        Recipe::Reassigned(self.add(Recipe::Either(value, later)))
    }

    /// The value that a name or a pattern is given. A default tells nothing, since it may not be used.
    fn bound_to(&mut self, pattern: NodeId) -> RecipeId {
        let nodes = self.semantic.nodes();
        let parent = nodes.parent_id(pattern);
        self.of(if let AstKind::AssignmentPattern(_) = nodes.kind(parent) { nodes.parent_id(parent) } else { parent })
    }

    /// A type has no say in the text of a value: `typeof KEY` may be as wide as `string`.
    fn declared(&mut self, annotation: &Annotation) -> RecipeId {
        let Some(annotation) = annotation else { return UNKNOWN };
        let declared = self.of(annotation.type_annotation.node_id());
        self.add(Recipe::Reassigned(declared))
    }

    fn typed(&mut self, value: Option<&Expression>, annotation: &Annotation) -> Recipe {
        match (value.map_or(UNKNOWN, |value| self.of_value(value)), self.declared(annotation)) {
            (known, UNKNOWN) | (UNKNOWN, known) => Recipe::Same(known),
            (value, declared) => Recipe::Typed(value, declared),
        }
    }

    fn call(&mut self, call: &CallExpression) -> Recipe {
        let arguments: Box<[_]> = call.arguments.iter().map(|argument| self.of(argument.node_id())).collect();
        match (call.callee_name().unwrap_or_default(), call.callee.as_member_expression(), arguments.first()) {
            ("bind", Some(bound), _) if arguments.len() < 2 => Recipe::Same(self.of_value(bound.object())),
            ("useMemo", _, Some(&make)) => Recipe::Call(make, [].into()),
            (name, _, Some(&first)) if PASSING.contains(&name) => Recipe::Same(first),
            _ => Recipe::Call(self.of_value(&call.callee), arguments),
        }
    }

    fn element(&mut self, element: &JSXOpeningElement) -> Recipe {
        let attributes = element.attributes.iter().filter_map(|item| {
            let attribute = item.as_attribute()?;
            Some((attribute.name.as_identifier()?.name.as_str().into(), self.of(attribute.value.as_ref()?.node_id())))
        });
        let props = object(attributes.collect(), Vec::new());
        Recipe::Call(self.of(element.name.node_id()), [self.add(props)].into())
    }

    fn function(&mut self, node: NodeId, body: Option<&Expression>, returned: &Annotation) -> Recipe {
        let mut value = body.map(|body| self.of_value(body));
        for result in self.returns.remove(&node).unwrap_or_default() {
            let result = self.of(result);
            value = Some(value.map_or(result, |earlier| self.add(Recipe::Either(earlier, result))));
        }
        let result = Recipe::Typed(value.unwrap_or(UNKNOWN), self.declared(returned));
        Recipe::Function(self.add(result))
    }

    fn parameter(&mut self, node: NodeId, parameter: &FormalParameter) -> Option<Recipe> {
        let nodes = self.semantic.nodes();
        let AstKind::FormalParameters(list) = nodes.parent_kind(node) else { return None };
        let index = list.items.partition_point(|other| other.span.start < parameter.span.start) as u32;
        let function = self.of(nodes.parent_id(nodes.parent_id(node)));
        Some(Recipe::Parameter { function, index, declared: self.declared(&parameter.type_annotation) })
    }

    fn literal(&mut self, literal: &ObjectExpression) -> Recipe {
        let (mut fields, mut bases) = (Vec::new(), Vec::new());
        for property in &literal.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => bases.push(self.of_value(&spread.argument)),
                ObjectPropertyKind::ObjectProperty(it) => {
                    fields.extend(it.key.static_name().map(|name| (name.as_ref().into(), self.of_value(&it.value))));
                }
            }
        }
        object(fields, bases)
    }

    fn class(&mut self, node: NodeId, class: &Class) -> Recipe {
        let mut fields: Vec<(Name, RecipeId)> = Vec::new();
        let assigned = self.fields.remove(&node).unwrap_or_default();
        for element in &class.body.body {
            let Some(name) = element.property_key().and_then(PropertyKey::name) else { continue };
            let recipe = match element {
                ClassElement::PropertyDefinition(it) => self.typed(it.value.as_ref(), &it.type_annotation),
                ClassElement::MethodDefinition(it) => match it.kind {
                    MethodDefinitionKind::Method => Recipe::Same(self.of(it.value.node_id())),
                    MethodDefinitionKind::Get => Recipe::Call(self.of(it.value.node_id()), [].into()),
                    MethodDefinitionKind::Set => continue,
                    MethodDefinitionKind::Constructor => {
                        let kept = it.value.params.items.iter().filter(|parameter| parameter.has_modifier());
                        fields.extend(kept.filter_map(|it| {
                            Some((
                                it.pattern.get_identifier_name()?.as_str().into(),
                                self.declared(&it.type_annotation),
                            ))
                        }));
                        continue;
                    }
                },
                _ => continue,
            };
            fields.push((name.as_ref().into(), self.add(recipe)));
        }
        let mut fields: rustc_hash::FxHashMap<Name, RecipeId> = fields.into_iter().collect();
        for (name, value) in assigned {
            let (field, value) = (fields.entry(name.into()).or_insert(UNKNOWN), self.of(value));
            let either = self.add(Recipe::Either(*field, value));
            *field = self.add(Recipe::Reassigned(either));
        }
        let base = class.heritage.as_ref().map(|heritage| self.of_value(&heritage.expression));
        object(fields.into_iter().collect(), Vec::from_iter(base))
    }

    fn shape(&mut self, members: &[TSSignature]) -> Recipe {
        let fields = members.iter().filter_map(|member| match member {
            TSSignature::TSPropertySignature(it) => {
                Some((it.key.static_name()?.as_ref().into(), self.declared(&it.type_annotation)))
            }
            _ => None,
        });
        object(fields.collect(), Vec::new())
    }
}

fn member(object: RecipeId, name: &str) -> Recipe {
    Recipe::Member(object, name.into())
}

/// Of two fields with one name, the later one stays.
fn object(mut fields: Vec<(Name, RecipeId)>, bases: Vec<RecipeId>) -> Recipe {
    fields.reverse();
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    fields.dedup_by(|a, b| a.0 == b.0);
    Recipe::Object { fields: fields.into(), bases: bases.into() }
}
