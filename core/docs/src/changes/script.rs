//! The parts of a JavaScript or TypeScript file.

use std::ops::Range;

use fallow_graph::fit::Part;
use fallow_navigate::TOP_LEVEL;
use fallow_syntax::{FileFacts, Language, Name, Problem, Wanted, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, PropertyKey};
use oxc_semantic::{NodeId, Semantic};
use oxc_span::{GetSpan, Span};

/// They open a declaration and tell its users nothing.
const KEYWORDS: [&str; 8] = ["export", "default", "declare", "const", "let", "var", "function", "public"];

/// What the tree adds to a file's outline.
#[derive(Default)]
struct Layout {
    /// Option keys, enum members and the like.
    members: Vec<Part>,
    /// Function bodies and values.
    bodies: Vec<Range<u32>>,
}

/// With the names that it exports. `None` for a file with a syntax error.
pub(super) fn parts(text: &str, language: Language) -> Option<(Vec<Part>, Vec<Name>)> {
    let facts =
        FileFacts::extract(text, language, Wanted { modules: true, outline: true, tokens: true, ..Wanted::NOTHING });
    if facts.problem.as_ref().is_some_and(Problem::loses_facts) {
        return None;
    }
    let Layout { members, mut bodies } = with_tree(text, language, Layout::of)?;
    let defined = facts.outline.definitions.iter().map(|it| part(&it.name, it.offset, it.span.clone(), true));
    let mut parts: Vec<Part> = members.into_iter().chain(defined).collect();
    parts.sort_by_key(|part| part.offset);
    parts.dedup_by_key(|part| part.offset);
    parts.sort_by_key(|part| (part.span.start, std::cmp::Reverse(part.span.end)));
    bodies.sort_by_key(|body| (body.start, std::cmp::Reverse(body.end)));

    let spans: Vec<Range<u32>> = parts.iter().map(|part| part.span.clone()).collect();
    let mut nest = Sweep::new(&spans);
    for (at, part) in parts.iter_mut().enumerate() {
        part.parent = nest.around(part.span.start).iter().copied().rfind(|outer| *outer < at);
    }
    let (mut owners, mut insides) = (Sweep::new(&spans), Sweep::new(&bodies));
    let mut top = part(TOP_LEVEL, 0, 0..0, true);
    for (token, class) in facts.tokens.spans().zip(facts.tokens.as_slice()) {
        let Some(word) = text.get(token.start as usize..token.end as usize) else { continue };
        let Some(&at) = owners.around(token.start).last() else {
            top.body.extend((!class.is_import() && !matches!(word, "," | ";")).then(|| alike(word)));
            continue;
        };
        let part = &mut parts[at];
        if insides.around(token.start).last().is_some_and(|&body| bodies[body].start > part.span.start) {
            part.body.extend((!matches!(word, "," | ";")).then(|| alike(word)));
        } else if token.start != part.offset && !KEYWORDS.contains(&word) {
            let is_apart = text[..token.start as usize].ends_with(char::is_whitespace) && !part.signature.is_empty();
            part.signature.extend([if is_apart { " " } else { "" }, &alike(word)]);
        }
    }
    parts.push(top);
    Some((parts, facts.module.exports.into_iter().map(|export| export.name).collect()))
}

fn part(name: &str, offset: u32, span: Range<u32>, is_optional: bool) -> Part {
    Part { name: name.into(), offset, span, parent: None, signature: String::new(), body: Vec::new(), is_optional }
}

/// Quotes and line ends as one style has them.
fn alike(word: &str) -> Name {
    match word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inner) => format!("\"{inner}\"").into(),
        None => word.chars().filter(|it| *it != '\r').collect(),
    }
}

impl Layout {
    fn of(semantic: &Semantic) -> Self {
        let mut layout = Self::default();
        semantic.nodes().iter_enumerated().for_each(|(node, _)| layout.add(semantic, node));
        layout
    }

    fn add(&mut self, semantic: &Semantic, node: NodeId) {
        let nodes = semantic.nodes();
        let kind = nodes.kind(node);
        let is_outside_functions = || !nodes.ancestor_kinds(node).any(|it| it.is_function_like());
        match kind {
            AstKind::FunctionBody(body) => self.body(body.span),
            AstKind::ArrowFunctionExpression(arrow) => self.body(arrow.body.span()),
            AstKind::VariableDeclarator(variable) => self.value(variable.init.as_ref()),
            AstKind::PropertyDefinition(field) => self.value(field.value.as_ref()),
            AstKind::ExportDefaultDeclaration(export) => self.value(export.declaration.as_expression()),
            AstKind::AssignmentPattern(pattern) => self.value(Some(&pattern.right)),
            AstKind::FormalParameter(parameter) => self.value(parameter.initializer.as_deref()),
            AstKind::TSPropertySignature(property) => self.member(&property.key, property.span, property.optional),
            AstKind::TSEnumMember(member) => {
                self.members.push(part(&member.id.static_name(), member.id.span().start, range(member.span), true));
                self.value(member.initializer.as_ref());
            }
            AstKind::ObjectProperty(property) if is_outside_functions() => {
                self.member(&property.key, property.span, true);
                self.value((!property.shorthand).then_some(&property.value));
            }
            // Without a type, the keys that a function takes apart are its options.
            AstKind::BindingProperty(property) => {
                if let Some(AstKind::FormalParameter(parameter)) = nodes.ancestor_kinds(node).nth(1)
                    && parameter.type_annotation.is_none()
                    && nodes.ancestor_kinds(node).all(|it| !matches!(it, AstKind::FunctionBody(_)))
                {
                    self.member(&property.key, property.span, true);
                }
            }
            _ => {}
        }
    }

    fn member(&mut self, key: &PropertyKey, span: Span, is_optional: bool) {
        self.members.extend(key.static_name().map(|name| part(&name, key.span().start, range(span), is_optional)));
    }

    /// A function or a class shows its signature even as a value.
    fn value(&mut self, value: Option<&Expression>) {
        let shows_itself = |it: &Expression| it.is_function() || matches!(it, Expression::ClassExpression(_));
        value.filter(|it| !shows_itself(it.get_inner_expression())).inspect(|it| self.body(it.span()));
    }

    fn body(&mut self, span: Span) {
        self.bodies.push(range(span));
    }
}

fn range(span: Span) -> Range<u32> {
    span.start..span.end
}

/// Tells which of some nested spans lie around each of a rising series of offsets.
struct Sweep<'s> {
    /// By start, the outer before the inner.
    spans: &'s [Range<u32>],
    next: usize,
    open: Vec<usize>,
}

impl<'s> Sweep<'s> {
    fn new(spans: &'s [Range<u32>]) -> Self {
        Self { spans, next: 0, open: Vec::new() }
    }

    /// The innermost last.
    fn around(&mut self, offset: u32) -> &[usize] {
        while self.spans.get(self.next).is_some_and(|span| span.start <= offset) {
            self.open.push(self.next);
            self.next += 1;
        }
        self.open.retain(|&at| offset < self.spans[at].end);
        &self.open
    }
}
