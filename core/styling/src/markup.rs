//! The `class` attributes of templates and JSX.

use std::sync::LazyLock;

use fallow_syntax::{Language, with_tree};
use oxc_ast::ast::{Expression, LogicalOperator, Statement};
use oxc_span::SourceType;
use regex::Regex;

use crate::css::value::is_among;

const CLASS_JOINERS: &str = "cn cx clsx classNames classnames twMerge";

static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u:[ \t\r\n(])(:|v-bind:)?class(?:Name|:list)?=(?:"([^"]*)"|'([^']*)'|\{)"#).expect("it is valid")
});

pub(crate) enum ClassValue<'t> {
    /// With its offset. In Svelte it may hold code between braces.
    Text(usize, &'t str),
    Code(&'t str),
}

pub(crate) fn class_values(code: &str) -> impl Iterator<Item = ClassValue<'_>> {
    ATTRIBUTE.captures_iter(code).map(|found| match found.get(2).or(found.get(3)) {
        Some(quoted) if found.get(1).is_some() => ClassValue::Code(quoted.as_str()),
        Some(quoted) => ClassValue::Text(quoted.start(), quoted.as_str()),
        None => ClassValue::Code(up_to_brace(&code[found.get_match().end()..])),
    })
}

/// Whether a component gives an element a class that its text does not spell out even in part, as in `:class="kind"`.
pub(crate) fn has_opaque_class(code: &str) -> bool {
    let has_shorthand = [":class ", ":class>", ":class/", ":class\n", ":class\r"].iter().any(|it| code.contains(it));
    has_shorthand
        || class_values(code).any(|value| match value {
            ClassValue::Code(expression) => !is_spelled_out(expression),
            ClassValue::Text(_, text) => text
                .match_indices('{')
                .any(|(at, _)| !ends_with_stem(&text[..at]) && !is_spelled_out(up_to_brace(&text[at + 1..]))),
        })
}

/// Up to the brace that closes one just passed.
fn up_to_brace(text: &str) -> &str {
    let mut depth = 1;
    let closes = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    };
    &text[..text.find(closes).unwrap_or(text.len())]
}

/// `btn-`, which narrows what the code after it can name.
fn ends_with_stem(text: &str) -> bool {
    text.ends_with(['-', '_']) && text.trim_end_matches(['-', '_']).ends_with(char::is_alphanumeric)
}

fn is_spelled_out(code: &str) -> bool {
    let language = Language::Script(SourceType::ts());
    let verdict = with_tree(&format!("({code}\n)"), language, |semantic| match &semantic.nodes().program().body[..] {
        [Statement::ExpressionStatement(statement)] => is_closed(&statement.expression),
        _ => false,
    });
    verdict.unwrap_or(false)
}

fn is_closed(expression: &Expression) -> bool {
    match expression.get_inner_expression() {
        Expression::ConditionalExpression(choice) => is_closed(&choice.consequent) && is_closed(&choice.alternate),
        Expression::LogicalExpression(logic) => {
            (logic.operator == LogicalOperator::And || is_closed(&logic.left)) && is_closed(&logic.right)
        }
        Expression::ArrayExpression(array) => array.elements.iter().all(|it| it.as_expression().is_some_and(is_closed)),
        Expression::ObjectExpression(object) => object.properties.iter().all(|property| {
            property.as_property().is_some_and(|it| !it.computed || it.key.as_expression().is_some_and(is_closed))
        }),
        Expression::TemplateLiteral(template) => (template.quasis.iter().zip(&template.expressions))
            .all(|(before, hole)| ends_with_stem(&before.value.raw) || is_closed(hole)),
        Expression::BinaryExpression(sum) => {
            matches!(&sum.left, Expression::StringLiteral(text) if ends_with_stem(&text.value))
                || (is_closed(&sum.left) && is_closed(&sum.right))
        }
        Expression::CallExpression(call) => {
            call.callee_name().is_some_and(|name| is_among(name, CLASS_JOINERS))
                && call.arguments.iter().all(|argument| argument.as_expression().is_some_and(is_closed))
        }
        other => other.is_literal() || other.is_undefined(),
    }
}
