//! Removes members of enums, and writes out the value of each survivor that would otherwise change.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Pass;
use super::editor::Editor;
use super::literals::Literal;
use super::statements::declaration_of;
use crate::{Hold, Refusal};

enum Value<'s, 'a> {
    Number(i64),
    /// So many steps past an expression that we do not work out.
    After(&'s Expression<'a>, usize),
}

/// `dead` are pairs of enum and member.
pub(super) fn remove_members(pass: &mut Pass, dead: &[(&str, &str)]) -> Result<(), Refusal> {
    let mut removed = 0;
    for statement in pass.body.statements {
        let Some(Declaration::TSEnumDeclaration(declaration)) = declaration_of(statement) else { continue };
        let (name, members) = (declaration.id.name.as_str(), &declaration.body.members[..]);
        let is_dead = |member: &TSEnumMember| dead.contains(&(name, member.id.static_name().as_str()));
        let list: Vec<_> = members.iter().map(|member| (member.span, is_dead(member))).collect();
        for at in (0..list.len()).filter(|at| list[*at].1) {
            if members[at].initializer.as_ref().is_some_and(|value| pass.effects.of_value(value)) {
                return Err((Hold::SideEffects, "computing its value may have side effects".into()));
            }
            if literal(members, at).is_some_and(|value| pass.surroundings.survey.may_stand_for_member(name, &value)) {
                return Err((Hold::LiteralValue, "code may deal with its value without naming it".into()));
            }
            removed += 1;
        }
        if !list.is_empty() && list.iter().all(|(_, goes)| *goes) {
            return Err((Hold::Unsupported, "it is the last member of its enum".into()));
        }
        // The members of an ambient enum are not counted up; their values come from elsewhere.
        if !declaration.declare || declaration.r#const {
            pin_values(&mut pass.body.editor, members, &list);
        }
        pass.body.editor.remove_from_list(&list);
    }
    if removed < dead.len() {
        return Err((Hold::Unsupported, "its enum is not declared at the top level".into()));
    }
    Ok(())
}

fn pin_values(editor: &mut Editor, members: &[TSEnumMember], list: &[(Span, bool)]) {
    let follows_gap = |at: &usize| list[at - 1].1 && !list[*at].1 && members[*at].initializer.is_none();
    for at in (1..members.len()).filter(follows_gap) {
        let initializer = match value(members, at) {
            Value::Number(number) => format!(" = {number}"),
            Value::After(start, steps) => format!(" = ({}) + {steps}", editor.slice(start.span())),
        };
        editor.replace(Span::empty(members[at].id.span().end), initializer);
    }
}

fn value<'s, 'a>(members: &'s [TSEnumMember<'a>], at: usize) -> Value<'s, 'a> {
    let mut earlier = members[..=at].iter().rev().enumerate();
    match earlier.find_map(|(steps, member)| Some((steps, member.initializer.as_ref()?))) {
        None => Value::Number(at as i64),
        Some((steps, start)) => {
            integer(start).map_or(Value::After(start, steps), |it| Value::Number(it + steps as i64))
        }
    }
}

fn literal(members: &[TSEnumMember], at: usize) -> Option<Literal> {
    match value(members, at) {
        Value::Number(number) => Some(Literal::Number(number.unsigned_abs())),
        Value::After(Expression::StringLiteral(text), _) => Some(Literal::Text(text.value.to_string())),
        Value::After(..) => None,
    }
}

fn integer(value: &Expression) -> Option<i64> {
    match value.without_parentheses() {
        Expression::NumericLiteral(number) => {
            (number.value.fract() == 0.0 && number.value < 1e15).then_some(number.value as i64)
        }
        Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::UnaryNegation => {
            integer(&unary.argument).map(|number| -number)
        }
        Expression::BinaryExpression(shift) if shift.operator == BinaryOperator::ShiftLeft => {
            Some((integer(&shift.left)? as i32).wrapping_shl(integer(&shift.right)? as u32).into())
        }
        _ => None,
    }
}
