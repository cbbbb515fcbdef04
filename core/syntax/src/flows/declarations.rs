//! Functions, classes, enums and type annotations.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::Walker;
use super::facts::{Key, Property, Routine, RoutineId, UNDEFINED, UNKNOWN, Value, ValueId};

impl<'a> Walker<'_, 'a> {
    pub(super) fn function(&mut self, function: &Function<'a>, this: ValueId) -> ValueId {
        // An overload's signature.
        let Some(body) = &function.body else { return UNKNOWN };
        let (id, value) = self.open_routine(function.span);
        if let Some(name) = &function.id {
            self.christen(value, &name.name, name.span.start);
            self.declare(name.symbol_id(), value);
        }
        let outer = std::mem::replace(&mut self.this, this);
        self.inside(id, &function.params, |it| it.visit_statements(&body.statements));
        self.this = outer;
        value
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) -> ValueId {
        let (id, value) = self.open_routine(arrow.span);
        self.inside(id, &arrow.params, |it| match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => it.visit_statements(&body.statements),
            other => {
                let result = other.as_expression().map_or(UNKNOWN, |result| it.value(result));
                it.give_back(result);
            }
        });
        value
    }

    fn open_routine(&mut self, span: Span) -> (RoutineId, ValueId) {
        let id = self.flows.routines.push(Routine { span: span.start..span.end, ..Routine::default() });
        (id, self.add(Value::Routine(id), span.start))
    }

    fn inside(&mut self, id: RoutineId, parameters: &FormalParameters<'a>, body: impl FnOnce(&mut Self)) {
        let outer = self.routine.replace(id);
        self.maybe(None, |it| {
            it.parameters(id, parameters);
            body(it);
            it.flows.routines[id].final_guard = it.guard;
        });
        self.routine = outer;
    }

    fn parameters(&mut self, id: RoutineId, parameters: &FormalParameters<'a>) {
        for parameter in &parameters.items {
            let mut value = self.parameter(id, &parameter.pattern);
            value = self.typed(value, parameter.type_annotation.as_deref());
            for decorator in &parameter.decorators {
                let role = self.value(&decorator.expression);
                value = self.add(Value::Typed(value, role), parameter.span.start);
            }
            value = self.or_default(value, parameter.initializer.as_deref());
            self.bind(&parameter.pattern, value);
            if let Some(name) = parameter.pattern.get_identifier_name().filter(|_| parameter.has_modifier()) {
                let key = Key::Named(name.as_str().into());
                self.store(self.this, Property { key, value, offset: parameter.span.start });
            }
        }
        if let Some(rest) = &parameters.rest {
            self.flows.routines[id].has_rest = true;
            let value = self.parameter(id, &rest.rest.argument);
            let all = self.add(Value::Array([value].into()), rest.span.start);
            self.bind(&rest.rest.argument, all);
        }
    }

    fn parameter(&mut self, id: RoutineId, pattern: &BindingPattern<'a>) -> ValueId {
        let names = &mut self.flows.routines[id].parameters;
        let at = u16::try_from(names.len()).unwrap_or(u16::MAX);
        names.push(pattern.get_identifier_name().map(|name| name.as_str().into()).unwrap_or_default());
        self.add(Value::Parameter(id, at), pattern.span().start)
    }

    pub(super) fn give_back(&mut self, value: ValueId) {
        if let Some(id) = self.routine {
            if let Value::Routine(result) = self.flows[value] {
                self.flows.routines[result].is_callback |= self.flows.routines[result].name.is_empty();
            }
            let value = self.guarded(value, None);
            self.flows.routines[id].returns.push(value);
        }
    }

    pub(super) fn class(&mut self, class: &Class<'a>) -> ValueId {
        let instance = self.add(Value::This, class.span.start);
        let value = self.add(Value::Class { instance, constructor: None }, class.span.start);
        class.id.iter().for_each(|name| self.declare(name.symbol_id(), value));
        class.decorators.iter().for_each(|decorator| _ = self.value(&decorator.expression));
        class.heritage.iter().for_each(|base| _ = self.value(&base.expression));
        let outer = self.this;
        for element in &class.body.body {
            self.this =
                if element.r#static() || matches!(element, ClassElement::StaticBlock(_)) { value } else { instance };
            match element {
                ClassElement::MethodDefinition(method) => {
                    let (key, function) = (self.key(&method.key), self.function(&method.value, self.this));
                    key.name().into_iter().for_each(|name| self.christen(function, name, method.key.span().start));
                    if let (MethodDefinitionKind::Constructor, &Value::Routine(id)) =
                        (method.kind, &self.flows[function])
                    {
                        self.flows.values[value].value = Value::Class { instance, constructor: Some(id) };
                    }
                }
                ClassElement::PropertyDefinition(field) => {
                    self.field(&field.key, field.value.as_ref(), field.type_annotation.as_deref());
                }
                ClassElement::AccessorProperty(field) => {
                    self.field(&field.key, field.value.as_ref(), field.type_annotation.as_deref());
                }
                ClassElement::StaticBlock(block) => self.maybe(None, |it| it.visit_statements(&block.body)),
                ClassElement::TSIndexSignature(_) => {}
            }
        }
        self.this = outer;
        value
    }

    /// A field without a value may be filled by anyone, such as a database layer.
    fn field(&mut self, name: &PropertyKey<'a>, value: Option<&Expression<'a>>, ty: Option<&TSTypeAnnotation<'a>>) {
        let (key, offset) = (self.key(name), name.span().start);
        let value = value.map_or(UNKNOWN, |value| self.value(value));
        key.name().into_iter().for_each(|name| self.christen(value, name, offset));
        let value = self.typed(value, ty);
        self.store(self.this, Property { key, value, offset });
    }

    pub(super) fn enumeration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        let members = declaration.body.members.iter().map(|member| Property {
            key: Key::Named(member.id.static_name().as_str().into()),
            value: member.initializer.as_ref().map_or(UNDEFINED, |value| self.value(value)),
            offset: member.span.start,
        });
        let members = Value::Object(members.collect());
        let value = self.add(members, declaration.span.start);
        self.declare(declaration.id.symbol_id(), value);
    }

    /// A literal says more than its annotation.
    pub(super) fn typed(&mut self, value: ValueId, annotation: Option<&TSTypeAnnotation<'a>>) -> ValueId {
        let is_literal =
            matches!(self.flows[value], Value::Text(_) | Value::Object(_) | Value::Array(_) | Value::Routine(_));
        match annotation.filter(|_| !is_literal).and_then(|it| self.ty(&it.type_annotation)) {
            Some(ty) => self.add(Value::Typed(value, ty), self.flows.values[value].offset),
            None => value,
        }
    }

    fn ty(&mut self, ty: &TSType<'a>) -> Option<ValueId> {
        let value = match ty {
            _ if is_narrow(ty) => Value::Narrow,
            TSType::TSTypeReference(named) => Value::InstanceOf(self.type_name(&named.type_name)),
            TSType::TSUnionType(union) => self.named_among(&union.types),
            TSType::TSIntersectionType(intersection) => self.named_among(&intersection.types),
            _ => return None,
        };
        Some(self.add(value, ty.span().start))
    }

    fn named_among(&mut self, types: &[TSType<'a>]) -> Value {
        let named = types.iter().filter(|it| matches!(it, TSType::TSTypeReference(_)));
        Value::Either(named.filter_map(|it| self.ty(it)).collect())
    }

    fn type_name(&mut self, name: &TSTypeName<'a>) -> ValueId {
        match name {
            TSTypeName::IdentifierReference(name) => self.read(name),
            TSTypeName::QualifiedName(qualified) => {
                let namespace = self.type_name(&qualified.left);
                self.member(namespace, &qualified.right.name, qualified.span.start)
            }
            TSTypeName::ThisExpression(_) => UNKNOWN,
        }
    }
}

fn is_narrow(ty: &TSType) -> bool {
    use TSType::*;
    match ty {
        TSNumberKeyword(_) | TSBigIntKeyword(_) | TSBooleanKeyword(_) | TSLiteralType(_) => true,
        TSNullKeyword(_) | TSUndefinedKeyword(_) => true,
        TSUnionType(union) => union.types.iter().all(is_narrow),
        TSArrayType(array) => is_narrow(&array.element_type),
        _ => false,
    }
}
