//! Finds the definitions of a script.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, Semantic};
use oxc_span::{GetSpan, Span};

use super::declarations::key_name;
use crate::{Definition, DefinitionId, DefinitionKind as Kind, Name, Outline};

/// Calls that give back a function which does what their first argument does.
pub(super) const WRAPPERS: &[&str] = &["memo", "forwardRef", "observer", "useCallback", "debounce", "throttle"];

/// A definition, as its node tells it.
struct Found<'a> {
    name: &'a str,
    kind: Kind,
    offset: u32,
    /// The function, class or object that it is given.
    value: Option<&'a Expression<'a>>,
    /// It is one signature of several, or may be.
    is_signature: bool,
}

pub(super) fn extract(semantic: &Semantic) -> Outline {
    let mut outline = Outline::default();
    let (mut open, mut signature): (Vec<DefinitionId>, Option<DefinitionId>) = (Vec::new(), None);
    for (node, _) in semantic.nodes().iter_enumerated() {
        let Some(found) = definition_at(semantic, node) else { continue };
        // A named function that is the value of a definition is that definition.
        if outline.anchors.last().is_some_and(|&(at, _)| at == found.offset) {
            continue;
        }
        let span = statement_span(semantic, node);
        while open.last().is_some_and(|&outer| outline.definitions[outer].span.end < span.end) {
            open.pop();
        }
        let definition = Definition {
            name: Name::from(found.name),
            kind: found.kind,
            offset: found.offset,
            span: span.start..span.end,
            doc_start: doc_start(semantic, span.start),
            parent: open.last().copied(),
        };
        let is_overload = |earlier: &Definition| {
            (&earlier.name, earlier.kind, earlier.parent) == (&definition.name, definition.kind, definition.parent)
        };
        let id = match signature.filter(|&earlier| is_overload(&outline.definitions[earlier])) {
            Some(earlier) => {
                let whole = &mut outline.definitions[earlier];
                whole.span.end = span.end;
                whole.offset = if found.is_signature { whole.offset } else { found.offset };
                earlier
            }
            None => outline.definitions.push(definition),
        };
        if found.is_signature || signature.is_none_or(|it| span.start >= outline.definitions[it].span.end || it == id) {
            signature = found.is_signature.then_some(id);
        }
        let own_start = semantic.nodes().kind(node).span().start;
        let anchors = [Some(own_start), Some(found.offset), found.value.and_then(anchor_of)];
        outline.anchors.extend(anchors.into_iter().flatten().map(|at| (at, id)));
        if let AstKind::VariableDeclarator(VariableDeclarator { init: Some(value), .. }) = semantic.nodes().kind(node) {
            outline.holders.extend(anchor_of(assigned(value)).map(|at| (at, id)));
        }
        open.push(id);
    }
    outline.holders.sort_unstable();
    outline.anchors.sort_unstable();
    outline.anchors.dedup_by_key(|(at, _)| *at);
    outline
}

fn definition_at<'a>(semantic: &Semantic<'a>, node: NodeId) -> Option<Found<'a>> {
    let nodes = semantic.nodes();
    let plain =
        |name: &'a str, kind, span: Span| Found { name, kind, offset: span.start, value: None, is_signature: false };
    let named = |id: &'a BindingIdentifier<'a>, kind| Some(plain(id.name.as_str(), kind, id.span));
    let keyed = |key: &'a PropertyKey<'a>, kind| match key {
        PropertyKey::PrivateIdentifier(id) => Some(plain(id.span.source_text(semantic.source_text()), kind, id.span)),
        _ => Some(plain(key_name(key)?, kind, key.span())),
    };
    let is_default = || matches!(nodes.parent_kind(node), AstKind::ExportDefaultDeclaration(_));
    match nodes.kind(node) {
        AstKind::Function(function) => match &function.id {
            Some(id) => Some(Found { is_signature: function.body.is_none(), ..named(id, Kind::Function)? }),
            None => {
                (function.is_declaration() && is_default()).then(|| plain("default", Kind::Function, function.span))
            }
        },
        AstKind::Class(class) => match &class.id {
            Some(id) => named(id, Kind::Class),
            None => (class.is_declaration() && is_default()).then(|| plain("default", Kind::Class, class.span)),
        },
        AstKind::TSInterfaceDeclaration(interface) => named(&interface.id, Kind::Interface),
        AstKind::TSTypeAliasDeclaration(alias) => named(&alias.id, Kind::Type),
        AstKind::TSEnumDeclaration(enumeration) => named(&enumeration.id, Kind::Enum),
        AstKind::TSNamespaceDeclaration(namespace) => named(&namespace.id, Kind::Module),
        AstKind::MethodDefinition(method) => {
            let kind = if method.kind.is_accessor() { Kind::Property } else { Kind::Method };
            // A getter and its setter are one property.
            Some(Found {
                is_signature: method.value.body.is_none() || kind == Kind::Property,
                ..keyed(&method.key, kind)?
            })
        }
        AstKind::PropertyDefinition(field) => {
            let value = field.value.as_ref().and_then(callable);
            Some(Found { value, ..keyed(&field.key, if value.is_some() { Kind::Method } else { Kind::Property })? })
        }
        // `users` in `api = { users: { list() {} } }`.
        AstKind::ObjectProperty(property) if has_methods(&property.value) && is_in_kept_object(semantic, node) => {
            keyed(&property.key, Kind::Property)
        }
        AstKind::ObjectProperty(property) if property.kind == PropertyKind::Init => {
            Some(Found { value: Some(callable(&property.value)?), ..keyed(&property.key, Kind::Method)? })
        }
        AstKind::TSMethodSignature(method) if is_in_named_type(semantic, node) => {
            Some(Found { is_signature: true, ..keyed(&method.key, Kind::Method)? })
        }
        AstKind::TSPropertySignature(property) if is_in_named_type(semantic, node) => {
            let ty = &property.type_annotation.as_ref()?.type_annotation;
            keyed(&property.key, Kind::Method).filter(|_| matches!(ty, TSType::TSFunctionType(_)))
        }
        AstKind::VariableDeclarator(variable) => {
            let value = variable.init.as_ref().and_then(callable);
            let is_loaded = variable.init.as_ref().is_some_and(Expression::is_require_call);
            let is_wanted = value.is_some() || (is_top_level(semantic, nodes.parent_id(node)) && !is_loaded);
            let found = named(variable.id.get_binding_identifier().filter(|_| is_wanted)?, kind_of(value))?;
            Some(Found { value, ..found })
        }
        AstKind::ExportDefaultDeclaration(export) => {
            let written = export.declaration.as_expression()?;
            let value = callable(written);
            let name = value.and_then(own_name).unwrap_or("default");
            (!names_another(written)).then(|| Found { value, ..plain(name, kind_of(value), export.span) })
        }
        // `exports.run = function () {}`, `module.exports = () => {}` and `Cart.prototype.add = function () {}`.
        AstKind::AssignmentExpression(assignment) => {
            let (AssignmentTarget::StaticMemberExpression(target), Some(value)) =
                (&assignment.left, callable(&assignment.right))
            else {
                return None;
            };
            if !is_top_level(semantic, nodes.parent_id(node)) && prototype_owner(&target.object).is_none() {
                return None;
            }
            let is_module = target.object.is_specific_id("module");
            let is_export =
                target.object.is_specific_id("exports") || target.object.is_specific_member_access("module", "exports");
            let name = if is_module { own_name(value).unwrap_or("default") } else { target.property.name.as_str() };
            let kind = if is_module || is_export { kind_of(Some(value)) } else { Kind::Method };
            Some(Found { value: Some(value), ..plain(name, kind, target.property.span) })
        }
        _ => None,
    }
}

/// The end of a chain of assignments.
fn assigned<'b, 'a>(value: &'b Expression<'a>) -> &'b Expression<'a> {
    match value.get_inner_expression() {
        Expression::AssignmentExpression(assignment) => assigned(&assignment.right),
        inner => inner,
    }
}

/// `Cart` for `Cart.prototype`.
pub(super) fn prototype_owner<'b, 'a>(value: &'b Expression<'a>) -> Option<&'b Expression<'a>> {
    let member = value.get_inner_expression().as_member_expression()?;
    (member.static_property_name() == Some("prototype")).then(|| member.object())
}

fn has_methods(value: &Expression) -> bool {
    let Expression::ObjectExpression(object) = value.get_inner_expression() else { return false };
    let mut properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
    properties.any(|it| callable(&it.value).is_some() || has_methods(&it.value))
}

/// Whether the outermost literal around a property is stored, returned or exported, unlike the options of a call.
fn is_in_kept_object(semantic: &Semantic, property: NodeId) -> bool {
    use AstKind::*;
    let is_part = |kind: &AstKind| {
        matches!(kind, ObjectExpression(_) | ObjectProperty(_) | ParenthesizedExpression(_))
            || matches!(kind, TSAsExpression(_) | TSSatisfiesExpression(_))
    };
    semantic.nodes().ancestor_kinds(property).find(|kind| !is_part(kind)).is_some_and(|place| {
        matches!(place, VariableDeclarator(_) | PropertyDefinition(_) | AssignmentExpression(_))
            || matches!(place, ReturnStatement(_) | ArrowFunctionExpression(_) | ExportDefaultDeclaration(_))
    })
}

/// The function or class that an expression is, or wraps.
pub(super) fn callable<'b, 'a>(value: &'b Expression<'a>) -> Option<&'b Expression<'a>> {
    match value.get_inner_expression() {
        inner if inner.is_function() || matches!(inner, Expression::ClassExpression(_)) => Some(inner),
        inner => callable(wrapped(inner)?),
    }
}

/// The first argument of a call to one of the [`WRAPPERS`].
pub(super) fn wrapped<'b, 'a>(value: &'b Expression<'a>) -> Option<&'b Expression<'a>> {
    let Expression::CallExpression(call) = value.get_inner_expression() else { return None };
    call.arguments.first()?.as_expression().filter(|_| call.callee_name().is_some_and(|name| WRAPPERS.contains(&name)))
}

fn names_another(value: &Expression) -> bool {
    value.get_inner_expression().is_identifier_reference() || wrapped(value).is_some_and(names_another)
}

fn kind_of(value: Option<&Expression>) -> Kind {
    match value {
        Some(Expression::ClassExpression(_)) => Kind::Class,
        Some(_) => Kind::Function,
        None => Kind::Variable,
    }
}

fn own_id<'b, 'a>(value: &'b Expression<'a>) -> Option<&'b BindingIdentifier<'a>> {
    match value {
        Expression::FunctionExpression(function) => function.id.as_ref(),
        Expression::ClassExpression(class) => class.id.as_ref(),
        _ => None,
    }
}

fn own_name<'a>(value: &Expression<'a>) -> Option<&'a str> {
    own_id(value).map(|id| id.name.as_str())
}

pub(super) fn anchor_of(value: &Expression) -> Option<u32> {
    Some(own_id(value).map_or(value.span(), |id| id.span).start)
}

fn is_top_level(semantic: &Semantic, statement: NodeId) -> bool {
    use AstKind::*;
    matches!(semantic.nodes().parent_kind(statement), Program(_) | ExportDeclaration(_) | TSModuleBlock(_))
}

/// Whether a member belongs to an interface or an alias, rather than to the type of one parameter.
fn is_in_named_type(semantic: &Semantic, member: NodeId) -> bool {
    use AstKind::*;
    let is_part = |kind: &AstKind| {
        matches!(kind, TSTypeLiteral(_) | TSIntersectionType(_) | TSUnionType(_) | TSParenthesizedType(_))
            || matches!(kind, TSTypeParameterInstantiation(_) | TSTypeReference(_))
    };
    let owner = semantic.nodes().ancestor_kinds(member).find(|kind| !is_part(kind));
    matches!(owner, Some(TSInterfaceBody(_) | TSTypeAliasDeclaration(_)))
}

/// With the `const` and `export` before it, unless those are shared with another variable.
fn statement_span(semantic: &Semantic, node: NodeId) -> Span {
    let own = semantic.nodes().kind(node);
    let belongs = |outer: &AstKind| match outer {
        AstKind::VariableDeclaration(variables) => variables.declarations.len() == 1,
        AstKind::ExportDeclaration(_) => true,
        AstKind::ExportDefaultDeclaration(_) => own.is_declaration(),
        _ => false,
    };
    semantic.nodes().ancestor_kinds(node).take_while(belongs).last().unwrap_or(own).span()
}

/// The start of the comments that stand directly above `start`, each on lines of its own.
fn doc_start(semantic: &Semantic, mut start: u32) -> u32 {
    let (text, comments) = (semantic.source_text(), semantic.comments());
    for comment in comments[..comments.partition_point(|comment| comment.span.end <= start)].iter().rev() {
        let gap = &text[comment.span.end as usize..start as usize];
        let before = text[..comment.span.start as usize].trim_end_matches([' ', '\t']);
        let opens_line = before.is_empty() || before.ends_with('\n');
        if !opens_line || !gap.bytes().all(|byte| byte.is_ascii_whitespace()) || gap.matches('\n').count() > 1 {
            break;
        }
        start = comment.span.start;
    }
    start
}
