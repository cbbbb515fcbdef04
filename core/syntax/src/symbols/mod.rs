//! Copies declarations and member reads out of a bound syntax tree.

mod classes;
mod contracts;
mod declarations;
mod definitions;
mod expectations;
pub(crate) mod facts;
pub(crate) mod fine;
mod references;
mod snippet;
mod types;
mod uses;
mod values;

use oxc_ast::AstKind;
use oxc_ast::ast::{ExportDefaultDeclarationKind, IdentifierReference, Statement};
use oxc_semantic::{NodeId, Semantic, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::Origins;
use crate::{ExportSource, ImportId, ModuleFacts, Name, Outline, parse, tighten};
use facts::{Decl, DeclFlags, DeclId, DeclKind, Flow, NameId, SymbolFacts, Term, TermId, TermList};
use fine::Form;
pub(crate) use snippet::extract_snippet;

const UNKNOWN: TermId = SymbolFacts::UNKNOWN;

struct Builder<'s, 'a> {
    semantic: &'s Semantic<'a>,
    origins: &'s Origins,
    facts: SymbolFacts,
    name_ids: FxHashMap<&'a str, NameId>,
    term_ids: FxHashMap<Term, TermId>,
    /// The term of each expression, and of each node that declares something, once it is asked for.
    node_terms: Vec<Option<TermId>>,
    symbol_terms: Vec<Option<TermId>>,
    flows: FxHashSet<Flow>,
    /// Declarations refer to each other in circles, so each gets its id first and its contents later.
    unfilled: Vec<(DeclId, Unfilled)>,
    /// What each function returns, by its node.
    returns: FxHashMap<NodeId, Vec<NodeId>>,
    /// The script is a template's, in which `this` is the component.
    is_template: bool,
    /// The form of `this` for each plain term of it.
    own_types: FxHashMap<TermId, TermId>,
    /// Where the file reads `arguments`, once that is asked for.
    argument_reads: Option<Vec<u32>>,
    /// For an example, its imports by the offsets of their specifiers.
    snippet_imports: Option<FxHashMap<u32, ImportId>>,
}

#[derive(Clone, Copy)]
enum Unfilled {
    Node(NodeId),
    Binding(SymbolId),
}

pub(crate) fn extract(
    semantic: &Semantic,
    module: &ModuleFacts,
    origins: &Origins,
    with_outline: bool,
) -> (SymbolFacts, Outline) {
    let mut builder = Builder::new(semantic, origins, false);
    builder.facts.fine = with_outline.then(Box::default);
    builder.read_nodes();
    builder.read_exports(module);
    if with_outline && module.is_commonjs {
        builder.read_assigned_exports();
    }
    let outline = if with_outline { builder.read_outline() } else { Outline::default() };
    (builder.finish(), outline)
}

impl SymbolFacts {
    /// The member reads of an Angular template.
    pub fn of_template(markup: &str) -> Option<Self> {
        let code = crate::angular_template_script(markup);
        let read = |_: parse::Script, semantic: &Semantic| {
            let origins = Origins::default();
            let mut builder = Builder::new(semantic, &origins, true);
            builder.read_nodes();
            builder.finish()
        };
        parse::with_script(&code, oxc_span::SourceType::ts(), false, read).ok()
    }
}

impl<'s, 'a> Builder<'s, 'a> {
    fn new(semantic: &'s Semantic<'a>, origins: &'s Origins, is_template: bool) -> Self {
        let nodes = semantic.nodes().len();
        let mut builder = Self {
            semantic,
            origins,
            facts: SymbolFacts::default(),
            name_ids: FxHashMap::with_capacity_and_hasher(nodes / 16, rustc_hash::FxBuildHasher),
            term_ids: FxHashMap::with_capacity_and_hasher(nodes / 8, rustc_hash::FxBuildHasher),
            node_terms: vec![None; nodes],
            symbol_terms: vec![None; semantic.scoping().symbols_len()],
            flows: FxHashSet::default(),
            unfilled: Vec::new(),
            returns: FxHashMap::default(),
            is_template,
            own_types: FxHashMap::default(),
            argument_reads: None,
            snippet_imports: None,
        };
        builder.term(Term::Opaque(TermList::default()));
        builder
    }

    fn read_exports(&mut self, module: &ModuleFacts) {
        let scoping = self.semantic.scoping();
        let top_level: FxHashMap<&str, SymbolId> = scoping
            .iter_bindings_in(scoping.root_scope_id())
            .map(|symbol| (scoping.symbol_name(symbol), symbol))
            .collect();
        let default = self.semantic.nodes().program().body.iter().find_map(|statement| match statement {
            Statement::ExportDefaultDeclaration(export) => Some(&export.declaration),
            _ => None,
        });
        for export in module.exports.iter().filter(|export| matches!(export.source, ExportSource::Local(_))) {
            let term = match (
                export.local_name().and_then(|name| top_level.get(name)),
                default.filter(|_| export.name == "default"),
            ) {
                (Some(&symbol), _) => self.symbol(symbol),
                (_, Some(ExportDefaultDeclarationKind::ClassDeclaration(class))) => self.declared(class.node_id()),
                (_, Some(ExportDefaultDeclarationKind::FunctionDeclaration(function))) => {
                    self.declared(function.node_id())
                }
                (_, value) => value.and_then(|value| value.as_expression()).map_or(UNKNOWN, |value| self.value(value)),
            };
            let name = self.facts.names.push(export.name.clone());
            self.facts.exports.push((name, term));
        }
        let names = &self.facts.names;
        self.facts.exports.sort_by(|a, b| names[a.0].cmp(&names[b.0]));
    }

    fn finish(mut self) -> SymbolFacts {
        while let Some((decl, source)) = self.unfilled.pop() {
            match source {
                Unfilled::Node(node) => {
                    self.fill(decl, node);
                    if self.is_fine() {
                        self.read_contract(decl, node);
                    }
                }
                Unfilled::Binding(symbol) => self.facts.decls[decl].ty = self.binding_type(symbol),
            }
        }
        let mut facts = self.facts;
        tighten(&mut facts.names.raw);
        tighten(&mut facts.terms.raw);
        tighten(&mut facts.decls.raw);
        tighten(&mut facts.accesses);
        tighten(&mut facts.flows);
        tighten(&mut facts.lists);
        facts
    }

    fn name(&mut self, text: &'a str) -> NameId {
        *self.name_ids.entry(text).or_insert_with(|| self.facts.names.push(Name::from(text)))
    }

    fn term(&mut self, term: Term) -> TermId {
        *self.term_ids.entry(term).or_insert_with(|| self.facts.terms.push(term))
    }

    fn list(&mut self, terms: &[TermId]) -> TermList {
        if terms.is_empty() {
            return TermList::default();
        }
        let list = TermList { start: self.facts.lists.len() as u32, len: terms.len() as u32 };
        self.facts.lists.extend_from_slice(terms);
        list
    }

    /// Applies `wrap` unless there is nothing to learn from `inner`.
    fn wrap(&mut self, inner: TermId, wrap: impl FnOnce(TermId) -> Term) -> TermId {
        if inner == UNKNOWN { UNKNOWN } else { self.term(wrap(inner)) }
    }

    fn union(&mut self, mut terms: Vec<TermId>) -> TermId {
        terms.sort_unstable();
        terms.dedup();
        // Copies of one term count once, as they do where there are no forms.
        if terms.len() > 1 && terms.iter().any(|term| self.facts.form(*term).is_some()) {
            let plain = self.union(terms.iter().map(|term| self.term_ids[&self.facts.terms[*term]]).collect());
            return self.formed(plain, |this| Form::Any(this.list(&terms)));
        }
        match terms[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => {
                let list = self.list(&terms);
                self.term(Term::Union(list))
            }
        }
    }

    fn opaque(&mut self, mut parts: Vec<TermId>) -> TermId {
        parts.retain(|part| *part != UNKNOWN);
        let list = self.list(&parts);
        self.term(Term::Opaque(list))
    }

    fn add_decl(&mut self, name: &'a str, kind: DeclKind, offset: u32, flags: DeclFlags) -> DeclId {
        let name = self.name(name);
        self.facts.decls.push(Decl { name, kind, offset, ty: UNKNOWN, flags, details: None })
    }

    fn reference(&mut self, identifier: &IdentifierReference<'a>) -> TermId {
        match identifier.reference_id.get().and_then(|id| self.semantic.scoping().get_reference(id).symbol_id()) {
            Some(symbol) if self.snippet_imports.is_some() => self.symbol_before(symbol, identifier.span.start),
            Some(symbol) => self.symbol(symbol),
            None if identifier.name == "undefined" => self.term(Term::Nothing),
            None => {
                let name = self.name(identifier.name.as_str());
                self.term(Term::Global(name))
            }
        }
    }

    fn kind(&self, node: NodeId) -> AstKind<'a> {
        self.semantic.nodes().kind(node)
    }
}
