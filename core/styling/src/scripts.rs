//! Styles in scripts: CSS in template literals, and the tokens of StyleX, vanilla-extract and PandaCSS.

use fallow_graph::Module;
use fallow_syntax::{package_name, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    BindingIdentifier, BindingPattern, CallExpression, Expression, IdentifierReference, ObjectExpression,
    TemplateLiteral, VariableDeclarator,
};
use oxc_semantic::{NodeId, Semantic};
use oxc_span::GetSpan;

use crate::css::value::is_among;
use crate::css::{Dialect, Reach, Sheet};

const TEMPLATE_LIBRARIES: &str = "styled-components @emotion/styled @emotion/react @emotion/css @emotion/core \
    @linaria/core @linaria/react goober";
const TOKEN_LIBRARIES: &str = "@stylexjs/stylex stylex @vanilla-extract/css @pandacss/dev";
/// Constants can refer to each other in a circle, or to one another many times over.
const DEEPEST_TOKEN: usize = 8;
const MOST_STEPS: usize = 100_000;

#[derive(Default)]
pub(crate) struct ScriptStyles {
    pub token_sets: Vec<TokenSet>,
}

/// The tokens that one variable holds.
pub(crate) struct TokenSet {
    pub binding: String,
    /// PandaCSS finds a token by its path in a string; the others by reading members.
    pub is_read_by_call: bool,
    pub tokens: Vec<ScriptToken>,
    /// The members that the defining file reads from it, by offset.
    pub local_reads: Vec<(u32, Vec<String>)>,
}

pub(crate) struct ScriptToken {
    pub path: Vec<String>,
    pub offset: u32,
    pub value: Option<String>,
}

/// How a library tells a token from a group of them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Each key is a token, whose object holds conditions.
    Flat,
    Nested,
    /// A token is an object with a `value`.
    Valued,
}

pub(crate) fn may_use_library(text: &str) -> bool {
    TEMPLATE_LIBRARIES.split_whitespace().chain(TOKEN_LIBRARIES.split_whitespace()).any(|name| text.contains(name))
}

/// Adds the file's template literals to `sheets`.
pub(crate) fn read(module: &Module, text: &str, sheets: &mut Vec<Sheet>) -> ScriptStyles {
    let mut styles = ScriptStyles::default();
    let mut packages = module.facts.module.imports.iter().map(|import| package_name(&import.specifier));
    if !packages.any(|name| is_among(name, TEMPLATE_LIBRARIES) || is_among(name, TOKEN_LIBRARIES)) {
        return styles;
    }
    with_tree(text, module.language, |semantic| {
        let script = Script { semantic };
        for node in semantic.nodes().iter().filter(|node| node.kind().span().end as usize <= text.len()) {
            match node.kind() {
                AstKind::TaggedTemplateExpression(tagged) if script.is_style_tag(&tagged.tag) => {
                    sheets.push(sheet_of(&tagged.quasi, text));
                }
                AstKind::VariableDeclarator(variable) => styles.token_sets.extend(script.token_set(variable)),
                _ => {}
            }
        }
    });
    styles
}

fn sheet_of(template: &TemplateLiteral, text: &str) -> Sheet {
    let (start, end) = (template.span.start as usize + 1, template.span.end as usize - 1);
    let between =
        |pair: &[oxc_ast::ast::TemplateElement]| pair[0].span.end as usize - start..pair[1].span.start as usize - start;
    let holes: Vec<_> = template.quasis.windows(2).map(between).collect();
    Sheet::parse(&text[start..end], start as u32, Dialect::Template, Reach::Module, &holes)
}

struct Script<'s, 'a> {
    semantic: &'s Semantic<'a>,
}

impl<'a> Script<'_, 'a> {
    fn declaration_of(&self, name: &IdentifierReference) -> Option<NodeId> {
        let scoping = self.semantic.scoping();
        Some(scoping.symbol_declaration(scoping.get_reference(name.reference_id()).symbol_id()?))
    }

    /// The package that an expression comes from, and the names that lead from there to it.
    fn imported(&self, expression: &Expression<'a>) -> Option<(&'a str, Vec<&'a str>)> {
        match expression.get_inner_expression() {
            Expression::CallExpression(call) => self.imported(&call.callee),
            Expression::StaticMemberExpression(member) => {
                let (package, mut names) = self.imported(&member.object)?;
                names.push(member.property.name.as_str());
                Some((package, names))
            }
            Expression::Identifier(name) => {
                let (nodes, node) = (self.semantic.nodes(), self.declaration_of(name)?);
                let AstKind::ImportDeclaration(import) = nodes.parent_kind(node) else { return None };
                let named = nodes.kind(node).as_import_specifier().map(|it| it.imported.name().as_str());
                Some((package_name(import.source.value.as_str()), named.into_iter().collect()))
            }
            _ => None,
        }
    }

    fn is_style_tag(&self, tag: &Expression<'a>) -> bool {
        self.imported(tag)
            .is_some_and(|(package, names)| is_among(package, TEMPLATE_LIBRARIES) && !names.contains(&"keyframes"))
    }

    fn token_set(&self, variable: &'a VariableDeclarator<'a>) -> Option<TokenSet> {
        let Expression::CallExpression(call) = variable.init.as_ref()?.get_inner_expression() else { return None };
        let (package, names) = self.imported(&call.callee).filter(|(it, _)| is_among(it, TOKEN_LIBRARIES))?;
        let (&function, group) = names.split_first()?;
        let whole = variable.id.get_binding_identifier();
        // With a contract among its arguments, a theme gives values to tokens that are defined elsewhere.
        let (binding, argument, layout) = match (function, call.arguments.len()) {
            ("defineVars" | "defineConsts", _) => (whole?, 0, Layout::Flat),
            ("createThemeContract" | "createGlobalThemeContract", _) => (whole?, 0, Layout::Nested),
            ("createGlobalTheme", 2) => (whole?, 1, Layout::Nested),
            ("createTheme", _) if package == "@vanilla-extract/css" => (second_of(&variable.id)?, 0, Layout::Nested),
            ("defineTokens" | "defineSemanticTokens", _) => (whole?, 0, Layout::Valued),
            _ => return None,
        };
        Some(TokenSet {
            binding: binding.name.to_string(),
            is_read_by_call: layout == Layout::Valued,
            tokens: self.tokens(call, argument, group, layout)?,
            local_reads: self.reads_of(binding),
        })
    }

    /// An object literal, or the constant that holds one.
    fn object(&self, expression: &'a Expression<'a>) -> Option<&'a ObjectExpression<'a>> {
        let value = match expression.get_inner_expression() {
            Expression::Identifier(name) => {
                self.semantic.nodes().kind(self.declaration_of(name)?).as_variable_declarator()?.init.as_ref()?
            }
            other => other,
        };
        if let Expression::ObjectExpression(object) = value.get_inner_expression() { Some(object) } else { None }
    }

    fn tokens(
        &self,
        call: &'a CallExpression<'a>,
        at: usize,
        group: &[&str],
        layout: Layout,
    ) -> Option<Vec<ScriptToken>> {
        let top = self.object(call.arguments.get(at)?.as_expression()?)?;
        let mut pending = vec![(top, group.iter().map(|&name| name.to_owned()).collect::<Vec<_>>())];
        let mut tokens = Vec::new();
        for _ in 0..MOST_STEPS {
            let Some((object, above)) = pending.pop() else { break };
            for property in &object.properties {
                let Some(property) = property.as_property() else {
                    let oxc_ast::ast::ObjectPropertyKind::SpreadProperty(spread) = property else { continue };
                    pending.extend(self.object(&spread.argument).map(|object| (object, above.clone())));
                    continue;
                };
                let Some(key) = property.key.static_name().filter(|key| key != "@layer") else { continue };
                let path = [&above[..], &[key.into_owned()]].concat();
                let inner = self.object(&property.value).filter(|_| layout != Layout::Flat);
                let valued = inner.filter(|_| layout == Layout::Valued).and_then(value_in);
                match inner {
                    Some(inner) if valued.is_none() && path.len() < DEEPEST_TOKEN => pending.push((inner, path)),
                    _ => {
                        let value = string(valued.unwrap_or(&property.value));
                        tokens.push(ScriptToken { path, offset: property.span.start, value });
                    }
                }
            }
        }
        Some(tokens)
    }

    fn reads_of(&self, binding: &BindingIdentifier) -> Vec<(u32, Vec<String>)> {
        let nodes = self.semantic.nodes();
        let member = |kind: AstKind| Some(kind.as_member_expression_kind()?.static_property_name()?.to_string());
        let read =
            |node: NodeId| (nodes.kind(node).span().start, nodes.ancestor_kinds(node).map_while(member).collect());
        self.semantic.scoping().get_resolved_references(binding.symbol_id()).map(|it| read(it.node_id())).collect()
    }
}

/// `vars` in `const [className, vars]`.
fn second_of<'p, 'a>(pattern: &'p BindingPattern<'a>) -> Option<&'p BindingIdentifier<'a>> {
    let BindingPattern::ArrayPattern(array) = pattern else { return None };
    array.elements.get(1)?.as_ref()?.get_binding_identifier()
}

fn value_in<'a>(object: &'a ObjectExpression<'a>) -> Option<&'a Expression<'a>> {
    let mut properties = object.properties.iter().filter_map(|property| property.as_property());
    properties.find(|property| property.key.is_specific_static_name("value")).map(|property| &property.value)
}

fn string(expression: &Expression) -> Option<String> {
    if let Expression::StringLiteral(text) = expression { Some(text.value.to_string()) } else { None }
}
