//! Copies out what the search for feature flags needs.
//!
//! A node gets its recipe's id when something first names it, and the recipe later from a worklist, so nothing recurses.

pub mod facts;
mod guards;
mod recipes;

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentExpression, AssignmentTarget, Expression, IdentifierReference};
use oxc_semantic::{NodeId, Semantic, SymbolId};
use oxc_span::GetSpan;
use oxc_syntax::operator::{AssignmentOperator, UnaryOperator};
use rustc_hash::FxHashMap;

use crate::module::{Origins, outermost_wrapper};
use crate::{LineIndex, ModuleFacts};
use facts::{FlagFacts, Probe, Recipe, RecipeId};

const UNKNOWN: RecipeId = RecipeId::from_raw_unchecked(0);

struct Extractor<'s, 'a> {
    semantic: &'s Semantic<'a>,
    origins: &'s Origins,
    facts: FlagFacts,
    ids: FxHashMap<NodeId, RecipeId>,
    pending: Vec<(NodeId, RecipeId)>,
    /// The name in the first declaration of each symbol.
    bindings: FxHashMap<SymbolId, NodeId>,
    /// The first value that an assignment gives a variable.
    assigned: FxHashMap<SymbolId, NodeId>,
    /// What each class assigns to members of `this`.
    fields: FxHashMap<NodeId, Vec<(&'a str, NodeId)>>,
    returns: FxHashMap<NodeId, Vec<NodeId>>,
}

pub(crate) fn extract(semantic: &Semantic, module: &ModuleFacts, origins: &Origins, lines: &LineIndex) -> FlagFacts {
    let (facts, ids, pending, bindings, assigned, fields, returns) = Default::default();
    let mut extractor = Extractor { semantic, origins, facts, ids, pending, bindings, assigned, fields, returns };
    extractor.add(Recipe::Unknown);
    for (id, node) in semantic.nodes().iter_enumerated() {
        extractor.note(id, node.kind());
        if extractor.is_probe(id, node.kind()) {
            let (guards, holder) = guards::of(semantic, lines, id);
            let (recipe, is_callee) = (extractor.of(id), extractor.is_callee(id));
            extractor.facts.probes.push(Probe { offset: node.kind().span().start, recipe, is_callee, guards, holder });
        }
    }
    for export in &module.exports {
        let symbol = export.local_name().and_then(|name| semantic.scoping().get_root_binding(name.into()));
        if let Some(symbol) = symbol {
            let recipe = extractor.of_symbol(symbol);
            extractor.facts.exports.insert(export.name.clone(), recipe);
        }
    }
    while let Some((node, id)) = extractor.pending.pop() {
        extractor.facts.recipes[id] = extractor.recipe(node).unwrap_or(Recipe::Unknown);
    }
    extractor.facts.recipes.shrink_to_fit();
    extractor.facts
}

impl<'a> Extractor<'_, 'a> {
    fn add(&mut self, recipe: Recipe) -> RecipeId {
        self.facts.recipes.push(recipe)
    }

    fn of(&mut self, node: NodeId) -> RecipeId {
        *self.ids.entry(node).or_insert_with(|| {
            let id = self.facts.recipes.push(Recipe::Unknown);
            self.pending.push((node, id));
            id
        })
    }

    fn of_value(&mut self, expression: &Expression) -> RecipeId {
        self.of(expression.get_inner_expression().node_id())
    }

    fn of_symbol(&mut self, symbol: SymbolId) -> RecipeId {
        self.bindings.get(&symbol).copied().map_or(UNKNOWN, |node| self.of(node))
    }

    fn symbol_of(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(name.reference_id.get()?).symbol_id()
    }

    /// The functions and classes around `node`, innermost first.
    fn owners(&self, node: NodeId) -> impl Iterator<Item = (NodeId, AstKind<'a>)> {
        let (nodes, scoping) = (self.semantic.nodes(), self.semantic.scoping());
        let owners = scoping.scope_ancestors(nodes.get_node(node).scope_id()).map(|scope| scoping.get_node_id(scope));
        let owners = owners.map(|owner| (owner, nodes.kind(owner)));
        owners.filter(|(_, kind)| kind.is_function_like() || matches!(kind, AstKind::Class(_)))
    }

    /// The class or object literal that `this` means at `node`.
    fn this_at(&self, node: NodeId) -> Option<NodeId> {
        let nodes = self.semantic.nodes();
        let (owner, kind) = self.owners(node).find(|(_, kind)| !matches!(kind, AstKind::ArrowFunctionExpression(_)))?;
        let member = nodes.parent_id(owner);
        match (kind, nodes.kind(member)) {
            (AstKind::Class(_), _) => Some(owner),
            (_, AstKind::MethodDefinition(_)) => Some(nodes.parent_id(nodes.parent_id(member))),
            (_, AstKind::ObjectProperty(_)) => Some(nodes.parent_id(member)),
            _ => None,
        }
    }

    /// Notes what a recipe needs and cannot reach from its own node.
    fn note(&mut self, node: NodeId, kind: AstKind<'a>) {
        match kind {
            AstKind::BindingIdentifier(name) => {
                if let Some(symbol) = name.symbol_id.get() {
                    self.bindings.entry(symbol).or_insert(node);
                }
            }
            AstKind::ReturnStatement(statement) => {
                let owner = self.owners(node).next();
                if let (Some(value), Some((function, _))) = (&statement.argument, owner) {
                    self.returns.entry(function).or_default().push(value.get_inner_expression().node_id());
                }
            }
            AstKind::ExportDefaultDeclaration(export) => {
                let recipe = self.of(export.declaration.node_id());
                self.facts.exports.insert("default".into(), recipe);
            }
            AstKind::AssignmentExpression(it) if !it.right.is_null_or_undefined() => self.note_assignment(node, it),
            _ => {}
        }
    }

    fn note_assignment(&mut self, node: NodeId, assignment: &'a AssignmentExpression<'a>) {
        let value = assignment.right.get_inner_expression().node_id();
        if let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left
            && let Some(symbol) = self.symbol_of(name)
        {
            self.assigned.entry(symbol).or_insert(value);
        }
        let Some(member) = assignment.left.as_member_expression() else { return };
        let name = match &assignment.left {
            AssignmentTarget::PrivateFieldExpression(private) => Some(private.field.name.as_str()),
            _ => member.static_property_name(),
        };
        let (Some(name), object) = (name, member.object()) else { return };
        let is_whole = object.is_specific_id("module") && name == "exports";
        if is_whole || object.is_specific_id("exports") || object.is_specific_member_access("module", "exports") {
            let recipe = self.of(value);
            self.facts.exports.insert(if is_whole { "default" } else { name }.into(), recipe);
        } else if let Expression::ThisExpression(_) = object
            && let Some(class) = self.this_at(node)
        {
            self.fields.entry(class).or_default().push((name, value));
        }
    }

    fn is_probe(&self, node: NodeId, kind: AstKind) -> bool {
        let nodes = self.semantic.nodes();
        let parent = || nodes.parent_kind(outermost_wrapper(nodes, node));
        let is_written = || match parent() {
            AstKind::AssignmentExpression(it) => {
                it.operator == AssignmentOperator::Assign && !it.right.span().contains_inclusive(kind.span())
            }
            AstKind::UnaryExpression(it) => it.operator == UnaryOperator::Delete,
            _ => false,
        };
        match kind {
            AstKind::CallExpression(_) | AstKind::BindingProperty(_) => true,
            AstKind::JSXOpeningElement(element) => !element.attributes.is_empty(),
            AstKind::StaticMemberExpression(_) | AstKind::ComputedMemberExpression(_) => !is_written(),
            AstKind::IdentifierReference(it) => {
                !it.name.contains(char::is_lowercase)
                    && !matches!(parent(), AstKind::ExportSpecifier(_))
                    && !is_written()
            }
            _ => false,
        }
    }

    fn is_callee(&self, node: NodeId) -> bool {
        let nodes = self.semantic.nodes();
        let outer = outermost_wrapper(nodes, node);
        matches!(nodes.parent_kind(outer), AstKind::CallExpression(it) if it.callee.span() == nodes.kind(outer).span())
    }
}
