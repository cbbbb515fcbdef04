//! A script as its top-level items: the names that each declares and reads, and which names anything still needs.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_semantic::{NodeId, Semantic};
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::commonjs;
use super::effects::Effects;
use super::statements::{declaration_of, extent};
use crate::text::words;

pub(super) type Names<'s> = FxHashSet<&'s str>;

/// A statement, or one specifier or declarator of it.
pub(super) struct Item<'s> {
    pub statement: usize,
    pub span: Span,
    pub declares: Vec<&'s str>,
    pub mentions: Vec<Mention<'s>>,
    pub is_exported: bool,
    pub has_effects: bool,
}

pub(super) struct Mention<'s> {
    pub name: &'s str,
    /// `None` for a mention in a comment, or one that JSX implies.
    pub node: Option<NodeId>,
    pub is_write: bool,
}

pub(super) struct Outline<'s> {
    pub items: Vec<Item<'s>>,
    /// Names that stay whatever becomes of the items.
    pinned: Vec<&'s str>,
}

impl<'s> Outline<'s> {
    /// `jsx_factories` are the names that JSX reads, as far as the compiler's options say.
    pub fn new<'a>(semantic: &'s Semantic<'a>, effects: &Effects<'s, 'a>, jsx_factories: &'s [String]) -> Self {
        let mut outline = Self { items: items(semantic, effects), pinned: Vec::new() };
        outline.read_references(semantic);
        outline.read_jsx(semantic, jsx_factories);
        if semantic.source_type().is_javascript() {
            outline.read_jsdoc(semantic);
        }
        outline
    }

    /// Keeps every name that the markup or style of a component spells, whether or not it was understood as code.
    pub fn pin_markup(&mut self, text: &'s str, script: &str) {
        let is_outside = |word: &&str| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            script.get(start..start + word.len()) != Some(word)
        };
        self.pinned.extend(words(text).filter(is_outside).map(|word| word.trim_start_matches('$')));
    }

    /// The names that exports, effects and `kept` lead to.
    pub fn needed(&self, kept: &'s FxHashSet<String>) -> Names<'s> {
        let is_root = |item: &Item| item.is_exported || item.has_effects || item.declares.is_empty();
        self.spread(kept.iter().map(String::as_str).chain(self.pinned.iter().copied()), is_root, |_| true)
    }

    /// The names that `seeds` and the root items lead to, along the mentions that count.
    pub fn spread(
        &self,
        seeds: impl Iterator<Item = &'s str>,
        is_root: impl Fn(&Item) -> bool,
        counts: impl Fn(&Mention) -> bool,
    ) -> Names<'s> {
        let mentions = |item: &Item<'s>| -> Vec<&'s str> {
            item.mentions.iter().filter(|mention| counts(mention)).map(|mention| mention.name).collect()
        };
        let mut by_name: FxHashMap<&str, Vec<&Item<'s>>> = FxHashMap::default();
        let mut pending: Vec<&str> = seeds.collect();
        for item in &self.items {
            item.declares.iter().for_each(|name| by_name.entry(name).or_default().push(item));
            if is_root(item) {
                pending.extend(mentions(item));
                pending.extend(item.declares.iter().filter(|_| item.is_exported));
            }
        }
        let mut found = Names::default();
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending.extend(by_name.get(name).into_iter().flatten().flat_map(|item| mentions(item)));
            }
        }
        found
    }

    /// The names that `noUnusedLocals` is content with: exported, or read outside their own declaration.
    pub fn read_names(&self) -> Names<'s> {
        let mut names: Names = self.pinned.iter().copied().collect();
        for item in &self.items {
            let reads = item.mentions.iter().filter(|mention| !mention.is_write).map(|mention| mention.name);
            names.extend(reads.filter(|name| !item.declares.contains(name)));
            names.extend(item.declares.iter().filter(|_| item.is_exported));
        }
        names
    }

    pub fn mentioned_names(&self) -> Names<'s> {
        let mentions = self.items.iter().flat_map(|item| &item.mentions).map(|mention| mention.name);
        mentions.chain(self.pinned.iter().copied()).collect()
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &'s str> {
        self.items.iter().flat_map(|item| item.declares.iter().copied())
    }

    fn mention(&mut self, offset: u32, mention: Mention<'s>) {
        let at = self.items.partition_point(|item| item.span.end <= offset);
        match self.items.get_mut(at) {
            Some(item) => item.mentions.push(mention),
            None => self.pinned.push(mention.name),
        }
    }

    fn read_references(&mut self, semantic: &'s Semantic) {
        let scoping = semantic.scoping();
        let symbols = || scoping.iter_bindings_in(scoping.root_scope_id());
        let bound = symbols().flat_map(|symbol| {
            semantic.symbol_references(symbol).map(move |reference| (scoping.symbol_name(symbol), reference))
        });
        // The binder tells types from values more strictly than the compiler, so a name that it leaves open counts too.
        let open = scoping.root_unresolved_references().iter().flat_map(|(name, references)| {
            references.iter().map(|reference| (name.as_str(), scoping.get_reference(*reference)))
        });
        for (name, reference) in bound.chain(open) {
            let (node, is_write) = (reference.node_id(), reference.is_write());
            self.mention(semantic.nodes().kind(node).span().start, Mention { name, node: Some(node), is_write });
            // Svelte reads the store `count` as `$count`.
            self.pinned.extend(name.strip_prefix('$'));
            if name == "eval" {
                self.pinned.extend(symbols().map(|symbol| scoping.symbol_name(symbol)));
            }
        }
    }

    fn read_jsx(&mut self, semantic: &'s Semantic, configured: &'s [String]) {
        let mut factories: Vec<&str> = configured.iter().map(String::as_str).collect();
        for comment in semantic.comments() {
            let words: Vec<&str> =
                comment.content_span().source_text(semantic.source_text()).split_whitespace().collect();
            for pair in words.windows(2) {
                match (pair[0].trim_start_matches('*'), pair[1]) {
                    ("@jsx" | "@jsxFrag", name) => factories.push(name),
                    ("@jsxRuntime", "classic") => factories.push("React"),
                    _ => {}
                }
            }
        }
        for node in semantic.nodes().iter() {
            if matches!(node.kind(), AstKind::JSXOpeningElement(_) | AstKind::JSXOpeningFragment(_)) {
                for name in factories.iter().filter_map(|factory| factory.split('.').next()) {
                    self.mention(node.kind().span().start, Mention { name, node: None, is_write: false });
                }
            }
        }
    }

    /// In JavaScript the types are in comments. Any word between braces may be one.
    fn read_jsdoc(&mut self, semantic: &'s Semantic) {
        for comment in semantic.comments().iter().filter(|comment| comment.is_jsdoc()) {
            let text = comment.span.source_text(semantic.source_text());
            let stands_alone = text.contains("@typedef") || text.contains("@callback");
            let types = text.split('{').skip(1).filter(|rest| !rest.starts_with('@'));
            let types = types.map(|rest| rest.rsplit_once('}').map_or(rest, |(inside, _)| inside));
            for name in types.flat_map(words) {
                if stands_alone {
                    self.pinned.push(name);
                } else {
                    self.mention(comment.span.start, Mention { name, node: None, is_write: false });
                }
            }
        }
    }
}

fn items<'s, 'a>(semantic: &'s Semantic<'a>, effects: &Effects<'s, 'a>) -> Vec<Item<'s>> {
    let mut items = Vec::new();
    for (index, statement) in semantic.nodes().program().body.iter().enumerate() {
        let is_exported = statement.is_module_declaration() && !matches!(statement, Statement::ImportDeclaration(_));
        let mut push = |span, declares, has_effects| {
            items.push(Item { statement: index, span, declares, mentions: Vec::new(), is_exported, has_effects });
        };
        match (statement, declaration_of(statement)) {
            (Statement::ImportDeclaration(import), _) => {
                for specifier in import.specifiers.iter().flatten() {
                    push(specifier.span(), vec![specifier.local().name.as_str()], false);
                }
            }
            (_, Some(Declaration::VariableDeclaration(variables))) => {
                for variable in &variables.declarations {
                    let has_effects = effects.of(|search| search.visit_variable_declarator(variable));
                    push(variable.span, bound_names(&variable.id), has_effects || variables.kind.is_using());
                }
            }
            (Statement::ExpressionStatement(plain), _) => {
                let expression = &plain.expression;
                let (owner, evaluated) = attachment(semantic, effects, expression).unzip();
                let exported = commonjs::exported_value(effects, expression);
                let has_effects = effects.of_value(evaluated.or(exported).unwrap_or(expression));
                push(statement.span(), owner.into_iter().collect(), has_effects);
            }
            _ => push(
                extent(statement, semantic),
                own_name(statement).into_iter().collect(),
                effects.of(|search| search.visit_statement(statement)),
            ),
        }
    }
    items
}

pub(super) fn bound_names<'s>(pattern: &'s BindingPattern) -> Vec<&'s str> {
    pattern.get_binding_identifiers().into_iter().map(|identifier| identifier.name.as_str()).collect()
}

/// The name of a declaration that has just one.
pub(super) fn own_name<'s>(statement: &'s Statement) -> Option<&'s str> {
    let identifier = match statement {
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => Some(&interface.id),
            _ => None,
        },
        _ => declaration_of(statement)?.id(),
    };
    identifier.map(|identifier| identifier.name.as_str())
}

/// `Button.displayName = "Button"` is part of the function that it completes. Gives that name and the value.
fn attachment<'s, 'a>(
    semantic: &'s Semantic<'a>,
    effects: &Effects,
    expression: &'s Expression<'a>,
) -> Option<(&'s str, &'s Expression<'a>)> {
    let Expression::AssignmentExpression(assignment) = expression else { return None };
    let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else { return None };
    let owner = target.object.get_identifier_reference()?;
    let symbol = semantic.scoping().get_reference(owner.reference_id()).symbol_id()?;
    let is_own_function = match semantic.symbol_declaration(symbol).kind() {
        AstKind::Function(function) => !function.declare,
        AstKind::VariableDeclarator(variable) if variable.id.is_binding_identifier() => {
            match variable.init.as_ref()?.get_inner_expression() {
                Expression::CallExpression(call) => effects.wraps_component(call),
                other => other.is_function(),
            }
        }
        _ => false,
    };
    (is_own_function && !semantic.scoping().symbol_is_mutated(symbol)).then(|| (owner.name.as_str(), &assignment.right))
}
