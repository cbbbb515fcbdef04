//! A JSX element as a call with one argument, its props.

use oxc_ast::ast::*;

use super::Walker;
use super::facts::{CallStyle, Key, Property, UNDEFINED, UNKNOWN, Value, ValueId};

impl<'a> Walker<'_, 'a> {
    pub(super) fn element(&mut self, element: &JSXElement<'a>) -> ValueId {
        let (opening, offset) = (&element.opening_element, element.span.start);
        let callee = match &opening.name {
            JSXElementName::IdentifierReference(name) => self.read(name),
            JSXElementName::MemberExpression(member) => self.tag_member(member),
            JSXElementName::Identifier(tag) => self.global(&format!("<{}>", tag.name), offset),
            _ => UNKNOWN,
        };
        let mut props = Vec::from_iter(opening.attributes.iter().map(|attribute| self.prop(attribute)));
        let children = self.children(&element.children);
        if !children.is_empty() {
            let value = self.add(Value::Either(children.into()), offset);
            props.push(Property { key: Key::Named("children".into()), value, offset });
        }
        let props = self.add(Value::Object(props.into()), offset);
        let written = compact_str::format_compact!("<{}>", opening.name);
        self.add_call(callee, vec![props], CallStyle::Element, written, [offset; 2])
    }

    fn tag_member(&mut self, member: &JSXMemberExpression<'a>) -> ValueId {
        let object = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(name) => self.read(name),
            JSXMemberExpressionObject::MemberExpression(inner) => self.tag_member(inner),
            JSXMemberExpressionObject::ThisExpression(_) => self.this,
        };
        self.member(object, &member.property.name, member.span.start)
    }

    fn prop(&mut self, attribute: &JSXAttributeItem<'a>) -> Property {
        let attribute = match attribute {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => {
                return Property { key: Key::Spread, value: self.value(&spread.argument), offset: spread.span.start };
            }
        };
        let offset = attribute.span.start;
        let value = match &attribute.value {
            None => self.add(Value::Scalar("true".into()), offset),
            Some(JSXAttributeValue::StringLiteral(text)) => self.text(&text.value, offset),
            Some(JSXAttributeValue::ExpressionContainer(container)) => self.contained(container),
            Some(JSXAttributeValue::Element(element)) => self.element(element),
            Some(JSXAttributeValue::Fragment(fragment)) => {
                self.children(&fragment.children);
                UNKNOWN
            }
        };
        Property { key: Key::Named(attribute.name.get_identifier().name.as_str().into()), value, offset }
    }

    fn contained(&mut self, container: &JSXExpressionContainer<'a>) -> ValueId {
        container.expression.as_expression().map_or(UNDEFINED, |expression| self.value(expression))
    }

    /// The values of those that are expressions.
    pub(super) fn children(&mut self, children: &[JSXChild<'a>]) -> Vec<ValueId> {
        let mut values = Vec::new();
        for child in children {
            match child {
                JSXChild::Element(element) => _ = self.element(element),
                JSXChild::Fragment(fragment) => _ = self.children(&fragment.children),
                JSXChild::ExpressionContainer(container) => values.push(self.contained(container)),
                JSXChild::Spread(spread) => values.push(self.value(&spread.expression)),
                JSXChild::Text(_) => {}
            }
        }
        values
    }
}
