//! Takes names off `exports` and `module.exports`, where a top-level statement puts them there.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::effects::Effects;
use super::outline::Names;
use super::statements::Body;

pub(super) fn unexport<'a>(body: &mut Body<'_, 'a>, index: usize, effects: &Effects<'_, 'a>, dead: &Names) {
    let Statement::ExpressionStatement(statement) = &body.statements[index] else { return };
    let is_dead = |name: Option<&str>| name.is_some_and(|name| dead.contains(name));
    match (&statement.expression, assignment(effects, &statement.expression)) {
        (_, Some((name, value))) if is_dead(name) && effects.of_value(value) => body.reduce_to(index, value),
        (_, Some((name, _))) if is_dead(name) => body.remove(index),
        (_, Some((None, value))) => cut_properties(body, value, effects, dead),
        (Expression::CallExpression(call), _) => {
            let arguments: Vec<_> = call.arguments.iter().filter_map(Argument::as_expression).collect();
            let is_call_of = |method| call.callee.is_specific_member_access("Object", method);
            match arguments[..] {
                [object, ..] if !is_exports(effects, object) => {}
                [_, Expression::StringLiteral(name), descriptor]
                    if is_call_of("defineProperty") && is_dead(Some(&name.value)) && !effects.of_value(descriptor) =>
                {
                    body.remove(index)
                }
                [_, ref sources @ ..] if is_call_of("assign") => {
                    sources.iter().for_each(|source| cut_properties(body, source, effects, dead));
                }
                _ => {}
            }
        }
        _ => {}
    }
}

/// What an assignment to the file's own exports evaluates.
pub(super) fn exported_value<'s, 'a>(effects: &Effects, expression: &'s Expression<'a>) -> Option<&'s Expression<'a>> {
    assignment(effects, expression).map(|(_, value)| value)
}

/// The export that is assigned, or `None` for the whole object, and the value.
fn assignment<'s, 'a>(
    effects: &Effects,
    expression: &'s Expression<'a>,
) -> Option<(Option<&'s str>, &'s Expression<'a>)> {
    let Expression::AssignmentExpression(assignment) = expression else { return None };
    let target = assignment.left.as_member_expression().filter(|_| assignment.operator.is_assign())?;
    if is_module_exports(effects, target) {
        return Some((None, &assignment.right));
    }
    is_exports(effects, target.object()).then_some((Some(target.static_property_name()?), &assignment.right))
}

fn is_exports(effects: &Effects, object: &Expression) -> bool {
    effects.is_global(object, "exports")
        || object.as_member_expression().is_some_and(|member| is_module_exports(effects, member))
}

fn is_module_exports(effects: &Effects, member: &MemberExpression) -> bool {
    effects.is_global(member.object(), "module") && member.static_property_name() == Some("exports")
}

fn cut_properties<'a>(body: &mut Body, value: &Expression<'a>, effects: &Effects<'_, 'a>, dead: &Names) {
    let Expression::ObjectExpression(object) = value.get_inner_expression() else { return };
    let goes = |property: &ObjectPropertyKind<'a>| {
        let name = property.as_property().and_then(|property| property.key.static_name());
        name.is_some_and(|name| dead.contains(&*name))
            && !effects.of(|search| search.visit_object_property_kind(property))
    };
    let properties: Vec<_> = object.properties.iter().map(|property| (property.span(), goes(property))).collect();
    if !properties.is_empty() && properties.iter().all(|(_, goes)| *goes) {
        body.editor.replace(object.span, "{}");
    } else {
        body.editor.remove_from_list(&properties);
    }
}
