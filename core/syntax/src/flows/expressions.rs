//! Expressions as values.

use compact_str::{ToCompactString, format_compact};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Walker;
use super::facts::{Call, CallStyle, Comparison, Key, Outcome, Property, UNDEFINED, UNKNOWN, Value, ValueId};
use crate::Name;
use crate::calls::spelling;

/// The methods of arrays, sets and maps that put their last argument in.
const INSERTIONS: [&str; 4] = ["push", "unshift", "add", "set"];

impl<'a> Walker<'_, 'a> {
    pub(super) fn value(&mut self, expression: &Expression<'a>) -> ValueId {
        let offset = expression.span().start;
        let value = match expression.get_inner_expression() {
            Expression::StringLiteral(text) => return self.text(&text.value, offset),
            Expression::NumericLiteral(number) => Value::Scalar(format_compact!("{}", number.value)),
            Expression::BigIntLiteral(number) => Value::Scalar(number.value.as_str().into()),
            Expression::BooleanLiteral(truth) => Value::Scalar(truth.value.to_compact_string()),
            Expression::NullLiteral(_) => Value::Scalar("null".into()),
            Expression::RegExpLiteral(regex) => {
                Value::Regex(regex.span.source_text(self.semantic.source_text()).into())
            }
            Expression::TemplateLiteral(template) => return self.template(template),
            Expression::Identifier(name) => return self.read(name),
            Expression::ThisExpression(_) => return self.this,
            Expression::ImportMeta(_) => return self.global("import.meta", offset),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => return self.function(function, UNKNOWN),
            Expression::ArrowFunctionExpression(arrow) => return self.arrow(arrow),
            Expression::ClassExpression(class) => return self.class(class),
            Expression::AssignmentExpression(assignment) => return self.assignment(assignment),
            Expression::AwaitExpression(awaited) => return self.value(&awaited.argument),
            Expression::YieldExpression(yielded) => {
                let item = yielded.argument.as_ref().map_or(UNDEFINED, |argument| self.value(argument));
                let items = self.add(Value::Array([item].into()), offset);
                self.give_back(items);
                return UNKNOWN;
            }
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::ConditionalExpression(choice) => return self.conditional(choice),
            Expression::UnaryExpression(unary) => self.unary(unary),
            Expression::UpdateExpression(_) => Value::Arithmetic(UNDEFINED, UNDEFINED),
            Expression::SequenceExpression(sequence) => {
                return sequence.expressions.iter().fold(UNDEFINED, |_, next| self.value(next));
            }
            Expression::CallExpression(call) => return self.call_expression(call),
            Expression::NewExpression(new) => return self.call(&new.callee, &new.arguments, CallStyle::New, offset),
            Expression::TaggedTemplateExpression(tagged) => {
                let (callee, text) = (self.value(&tagged.tag), self.template(&tagged.quasi));
                return self.add_call(callee, vec![text], CallStyle::Tag, spelling(&tagged.tag), [offset; 2]);
            }
            Expression::ImportExpression(import) => {
                let specifier = self.value(&import.source);
                match self.origins.loads.get(&import.node_id()) {
                    Some(&id) if matches!(self.flows[specifier], Value::Text(_)) => Value::Import(id, None),
                    _ => {
                        let callee = self.global("import", offset);
                        return self.add_call(callee, vec![specifier], CallStyle::Plain, "import".into(), [offset; 2]);
                    }
                }
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => return self.call_expression(call),
                ChainElement::TSNonNullExpression(asserted) => return self.value(&asserted.expression),
                other => return other.as_member_expression().map_or(UNKNOWN, |member| self.read_member(member)),
            },
            Expression::JSXElement(element) => return self.element(element),
            Expression::JSXFragment(fragment) => {
                self.children(&fragment.children);
                return UNKNOWN;
            }
            other => return other.as_member_expression().map_or(UNKNOWN, |member| self.read_member(member)),
        };
        self.add(value, offset)
    }

    fn template(&mut self, template: &TemplateLiteral<'a>) -> ValueId {
        let mut parts = Vec::new();
        for (at, quasi) in template.quasis.iter().enumerate() {
            parts.push(self.text(quasi.value.cooked.as_ref().unwrap_or(&quasi.value.raw), template.span.start));
            parts.extend(template.expressions.get(at).map(|hole| self.value(hole)));
        }
        if let [text] = parts[..] { text } else { self.add(Value::Concat(parts.into()), template.span.start) }
    }

    fn array(&mut self, array: &ArrayExpression<'a>) -> Value {
        let items = array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
            other => other.as_expression().map_or(UNDEFINED, |item| self.value(item)),
        });
        Value::Array(items.collect())
    }

    fn spread(&mut self, spread: &SpreadElement<'a>) -> ValueId {
        let collection = self.value(&spread.argument);
        self.item(collection, spread.span.start)
    }

    fn object(&mut self, object: &ObjectExpression<'a>) -> Value {
        let properties = object.properties.iter().map(|property| match property {
            ObjectPropertyKind::SpreadProperty(spread) => {
                Property { key: Key::Spread, value: self.value(&spread.argument), offset: spread.span.start }
            }
            ObjectPropertyKind::ObjectProperty(property) => {
                let (key, value, offset) =
                    (self.key(&property.key), self.value(&property.value), property.key.span().start);
                key.name().into_iter().for_each(|name| self.christen(value, name, offset));
                Property { key, value, offset }
            }
        });
        Value::Object(properties.collect())
    }

    pub(super) fn key(&mut self, key: &PropertyKey<'a>) -> Key {
        match (key.name(), key.as_expression()) {
            (Some(name), _) => Key::Named(name.as_ref().into()),
            (None, computed) => computed.map_or(Key::Computed(UNKNOWN), |computed| self.computed_key(computed)),
        }
    }

    fn computed_key(&mut self, key: &Expression<'a>) -> Key {
        let value = self.value(key);
        if let Value::Text(name) = &self.flows[value] { Key::Named(name.clone()) } else { Key::Computed(value) }
    }

    pub(super) fn object_and_key(&mut self, member: &MemberExpression<'a>) -> (ValueId, Key) {
        let object = self.value(member.object());
        let key = match member {
            MemberExpression::StaticMemberExpression(it) => Key::Named(it.property.name.as_str().into()),
            MemberExpression::PrivateFieldExpression(it) => Key::Named(it.field.name.as_str().into()),
            MemberExpression::ComputedMemberExpression(it) => self.computed_key(&it.expression),
        };
        (object, key)
    }

    fn read_member(&mut self, member: &MemberExpression<'a>) -> ValueId {
        let (object, key) = self.object_and_key(member);
        self.read_key(object, &key, member.span().start)
    }

    pub(super) fn read_key(&mut self, object: ValueId, key: &Key, offset: u32) -> ValueId {
        match key {
            Key::Named(name) => self.member(object, name, offset),
            Key::Computed(key) => self.add(Value::Index(object, *key), offset),
            Key::Spread => object,
        }
    }

    fn binary(&mut self, binary: &BinaryExpression<'a>) -> Value {
        use BinaryOperator::*;
        if binary.operator == Addition {
            let (mut operands, mut left) = (vec![&binary.right], &binary.left);
            while let Expression::BinaryExpression(sum) = left
                && sum.operator == Addition
            {
                operands.push(&sum.right);
                left = &sum.left;
            }
            operands.push(left);
            return Value::Concat(operands.into_iter().rev().map(|operand| self.value(operand)).collect());
        }
        let (left, right) = (self.value(&binary.left), self.value(&binary.right));
        match binary.operator {
            Equality | StrictEquality => Value::Compare(Comparison::Equal, left, right),
            Inequality | StrictInequality => {
                Value::Not(self.add(Value::Compare(Comparison::Equal, left, right), binary.span.start))
            }
            LessThan | LessEqualThan => Value::Compare(Comparison::Less, left, right),
            GreaterThan | GreaterEqualThan => Value::Compare(Comparison::Less, right, left),
            In => Value::Compare(Comparison::In, left, right),
            Instanceof => Value::Compare(Comparison::Other, left, right),
            _ => Value::Arithmetic(left, right),
        }
    }

    fn logical(&mut self, logical: &LogicalExpression<'a>) -> Value {
        let (left, outer, mut right) = (self.value(&logical.left), self.guard, UNKNOWN);
        let is_and = logical.operator == LogicalOperator::And;
        self.maybe(Some((left, if is_and { Outcome::Truthy } else { Outcome::Falsy })), |it| {
            right = it.value(&logical.right);
            right = it.guarded(right, outer);
        });
        if is_and { Value::And(left, right) } else { Value::Or(left, right) }
    }

    fn conditional(&mut self, choice: &ConditionalExpression<'a>) -> ValueId {
        let (test, outer, mut values) = (self.value(&choice.test), self.guard, Vec::new());
        let branches =
            [(&choice.consequent, Outcome::Truthy), (&choice.alternate, Outcome::Falsy)].map(|(arm, outcome)| {
                self.branch(Some((test, outcome)), |it| {
                    let value = it.value(arm);
                    values.push(it.guarded(value, outer));
                })
            });
        self.join(branches);
        self.add(Value::Either(values.into()), choice.span.start)
    }

    fn unary(&mut self, unary: &UnaryExpression<'a>) -> Value {
        let operand = self.value(&unary.argument);
        match (unary.operator, &self.flows[operand]) {
            (UnaryOperator::LogicalNot, _) => Value::Not(operand),
            (UnaryOperator::Typeof, _) => Value::TypeOf(operand),
            (UnaryOperator::Void | UnaryOperator::Delete, _) => Value::Scalar("undefined".into()),
            (UnaryOperator::UnaryNegation, Value::Scalar(number)) => Value::Scalar(format_compact!("-{number}")),
            _ => Value::Arithmetic(operand, UNDEFINED),
        }
    }

    fn call_expression(&mut self, call: &CallExpression<'a>) -> ValueId {
        match (self.origins.loads.get(&call.node_id()), call.arguments.first().and_then(Argument::as_expression)) {
            (Some(&id), Some(specifier))
                if specifier.is_string_literal() || specifier.is_no_substitution_template() =>
            {
                self.add(Value::Import(id, None), call.span.start)
            }
            _ => self.call(&call.callee, &call.arguments, CallStyle::Plain, call.span.start),
        }
    }

    fn call(&mut self, called: &Expression<'a>, arguments: &[Argument<'a>], style: CallStyle, offset: u32) -> ValueId {
        let callee = self.value(called);
        let arguments = Vec::from_iter(arguments.iter().map(|argument| match argument {
            Argument::SpreadElement(spread) => self.spread(spread),
            other => other.as_expression().map_or(UNKNOWN, |argument| self.value(argument)),
        }));
        if let Value::Member(collection, name) = &self.flows[callee]
            && INSERTIONS.contains(&name.as_str())
        {
            let (collection, keys) = (*collection, usize::from(name == "set"));
            for &value in arguments.iter().skip(keys) {
                self.store(collection, Property { key: Key::Computed(UNDEFINED), value, offset });
            }
        }
        let name_offset = match called.get_member_expr() {
            Some(MemberExpression::StaticMemberExpression(member)) => member.property.span.start,
            Some(MemberExpression::PrivateFieldExpression(member)) => member.field.span.start,
            _ => offset,
        };
        self.add_call(callee, arguments, style, spelling(called), [offset, name_offset])
    }

    /// What `for ... in` goes through, spelled as the call that gives the same.
    pub(super) fn keys_of(&mut self, object: ValueId, offset: u32) -> ValueId {
        let namespace = self.global("Object", offset);
        let callee = self.member(namespace, "keys", offset);
        self.add_call(callee, vec![object], CallStyle::Plain, "Object.keys".into(), [offset; 2])
    }

    pub(super) fn add_call(
        &mut self,
        callee: ValueId,
        arguments: Vec<ValueId>,
        style: CallStyle,
        written: Name,
        [offset, name_offset]: [u32; 2],
    ) -> ValueId {
        let id = self.flows.values.next_idx();
        for &argument in &arguments {
            if let Value::Routine(routine) = self.flows[argument]
                && self.flows.routines[routine].span.start > offset
            {
                self.flows.routines[routine].passed_to.get_or_insert(id);
            }
        }
        // What is written after the callee is written for this call.
        let first = self.flows.routines.raw.partition_point(|routine| routine.span.start <= name_offset);
        let mut options = if first < self.flows.routines.len() { arguments.clone() } else { Vec::new() };
        while let Some(option) = options.pop() {
            let placed = &self.flows.values[option];
            match &placed.value {
                Value::Object(properties) if placed.offset >= name_offset => {
                    let written_here = properties.iter().filter(|it| self.flows.values[it.value].offset >= it.offset);
                    options.extend(written_here.map(|it| it.value));
                }
                Value::Routine(routine) if routine.index() >= first => self.flows.routines[*routine].is_callback = true,
                _ => {}
            }
        }
        let call = Call { callee, arguments: arguments.into(), style, written, name_offset, guard: self.guard };
        self.add(Value::Call(Box::new(call)), offset)
    }
}
