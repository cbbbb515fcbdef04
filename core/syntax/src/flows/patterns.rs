//! Giving a value to variables and members: declarations, assignments and destructuring.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Walker;
use super::facts::{Key, Property, Value, ValueId};

impl<'a> Walker<'_, 'a> {
    pub(super) fn bind_typed(
        &mut self,
        pattern: &BindingPattern<'a>,
        value: ValueId,
        ty: Option<&TSTypeAnnotation<'a>>,
    ) {
        let typed = self.typed(value, ty);
        self.bind(pattern, typed);
    }

    pub(super) fn bind(&mut self, pattern: &BindingPattern<'a>, value: ValueId) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                self.note_binding(&name.name, value, name.span.start);
                self.declare(name.symbol_id(), value);
            }
            BindingPattern::AssignmentPattern(defaulted) => {
                let value = self.or_default(value, Some(&defaulted.right));
                self.bind(&defaulted.left, value);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let part = self.take(value, &property.key);
                    self.bind(&property.value, part);
                }
                object.rest.iter().for_each(|rest| self.bind(&rest.argument, value));
            }
            BindingPattern::ArrayPattern(array) => {
                for (at, element) in array.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let item = self.nth(value, at, element.span().start);
                        self.bind(element, item);
                    }
                }
                array.rest.iter().for_each(|rest| self.bind(&rest.argument, value));
            }
        }
    }

    fn take(&mut self, object: ValueId, key: &PropertyKey<'a>) -> ValueId {
        let taken = self.key(key);
        self.read_key(object, &taken, key.span().start)
    }

    fn nth(&mut self, list: ValueId, at: usize, offset: u32) -> ValueId {
        let key = self.add(Value::Scalar(compact_str::ToCompactString::to_compact_string(&at)), offset);
        self.add(Value::Index(list, key), offset)
    }

    pub(super) fn or_default(&mut self, value: ValueId, default: Option<&Expression<'a>>) -> ValueId {
        let Some(default) = default else { return value };
        let fallback = self.value(default);
        self.add(Value::Or(value, fallback), self.flows.values[value].offset)
    }

    pub(super) fn note_binding(&mut self, name: &str, value: ValueId, offset: u32) {
        self.christen(value, name, offset);
        let is_made_here = !matches!(self.flows[value], Value::Parameter(..) | Value::Routine(_) | Value::Scalar(_));
        if is_made_here && !name.is_empty() {
            self.flows.bindings.push(Property { key: Key::Named(name.into()), value, offset });
        }
    }

    pub(super) fn assignment(&mut self, assignment: &AssignmentExpression<'a>) -> ValueId {
        let offset = assignment.span.start;
        if let Some(member) = assignment.left.as_member_expression() {
            let ((object, key), value) = (self.object_and_key(member), self.value(&assignment.right));
            key.name().into_iter().for_each(|name| self.christen(value, name, offset));
            self.store(object, Property { key, value, offset });
            return value;
        }
        let old = match &assignment.left {
            AssignmentTarget::AssignmentTargetIdentifier(name) if !assignment.operator.is_assign() => {
                Some(self.read(name))
            }
            _ => None,
        };
        let given = self.value(&assignment.right);
        let value = match (old, assignment.operator) {
            (None, _) => given,
            (Some(old), AssignmentOperator::Addition) => self.add(Value::Concat([old, given].into()), offset),
            (Some(old), operator) if operator.is_logical() => self.either(old, given),
            (Some(old), _) => self.add(Value::Arithmetic(old, given), offset),
        };
        self.put(&assignment.left, value);
        value
    }

    pub(super) fn put(&mut self, target: &AssignmentTarget<'a>, value: ValueId) {
        let offset = target.span().start;
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(name) => self.put_in(name, value),
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                for property in &object.properties {
                    match property {
                        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                            let part = self.member(value, &short.binding.name, short.span.start);
                            let part = self.or_default(part, short.init.as_ref());
                            self.put_in(&short.binding, part);
                        }
                        AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                            let part = self.take(value, &long.name);
                            self.put_or_default(&long.binding, part);
                        }
                    }
                }
                object.rest.iter().for_each(|rest| self.put(&rest.target, value));
            }
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                for (at, element) in array.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let item = self.nth(value, at, offset);
                        self.put_or_default(element, item);
                    }
                }
                array.rest.iter().for_each(|rest| self.put(&rest.target, value));
            }
            other => {
                let inner = other.get_expression().and_then(Expression::get_member_expr);
                if let Some(member) = other.as_member_expression().or(inner) {
                    let (object, key) = self.object_and_key(member);
                    self.store(object, Property { key, value, offset });
                }
            }
        }
    }

    fn put_or_default(&mut self, target: &AssignmentTargetMaybeDefault<'a>, value: ValueId) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(defaulted) = target {
            let value = self.or_default(value, Some(&defaulted.init));
            self.put(&defaulted.binding, value);
        } else if let Some(target) = target.as_assignment_target() {
            self.put(target, value);
        }
    }

    fn put_in(&mut self, name: &IdentifierReference<'a>, value: ValueId) {
        self.note_binding(&name.name, value, name.span.start);
        match self.symbol_of(name) {
            Some(symbol) => self.assign(symbol, value),
            None => {
                let (offset, key) = (name.span.start, Key::Named(name.name.as_str().into()));
                let global_object = self.global("globalThis", offset);
                self.store(global_object, Property { key, value, offset });
            }
        }
    }
}
