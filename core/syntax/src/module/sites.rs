//! Every place where a file names something that it imports. Only a trace asks for these.

use oxc_ast::AstKind;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;
use serde::{Deserialize, Serialize};

use super::facts::{ExportSource, ImportId, Use, UsePath};
use super::uses::Follower;
use super::{Extractor, outermost_wrapper};
use crate::Name;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub offset: u32,
    pub import: ImportId,
    pub path: UsePath,
    /// The identifier that the code spells, unless it goes on straight from a load.
    pub local: Option<Name>,
    pub kind: SiteKind,
    /// The top-level variable, or `default`, that holds the value or the result of calling it.
    pub defines: Option<Name>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    /// A local name is bound to it.
    Binding,
    Call,
    JsxElement,
    /// It is the whole initializer of a variable.
    Alias,
    ReExport,
    Type,
    Other,
}

/// The nodes and variables that one import's value passes through, in the order they are followed.
#[derive(Default)]
struct Trail {
    nodes: Vec<(NodeId, UsePath)>,
    symbols: Vec<(SymbolId, UsePath)>,
}

impl Follower for Trail {
    fn push(&mut self, _: Use) {}

    fn visit(&mut self, node: NodeId, path: &UsePath) {
        self.nodes.push((node, path.clone()));
    }

    fn bind(&mut self, symbol: SymbolId, path: &UsePath) {
        self.symbols.push((symbol, path.clone()));
    }
}

impl Extractor<'_, '_> {
    #[inline(never)]
    pub(super) fn sites(&self) -> Vec<Site> {
        let mut sites = Vec::new();
        for (&symbol, source) in &self.origins.bindings {
            let (import, path) = match source {
                ExportSource::Named(import, name) => (*import, UsePath::from([name.clone()])),
                ExportSource::Namespace(import) => (*import, UsePath::new()),
                ExportSource::Local(_) => continue,
            };
            let mut trail = Trail::default();
            self.follow_symbol(symbol, &path, &mut trail);
            self.add_sites(import, &trail, &mut sites);
        }
        for (&node, &import) in &self.origins.loads {
            let mut trail = Trail::default();
            match self.semantic.nodes().kind(node) {
                AstKind::ImportExpression(_) => self.follow_promise(node, &mut trail),
                AstKind::CallExpression(_) => self.follow_value(node, UsePath::new(), &mut trail),
                _ => {}
            }
            self.add_sites(import, &trail, &mut sites);
        }
        sites.sort_by(|a, b| (a.offset, a.import, &a.path).cmp(&(b.offset, b.import, &b.path)));
        sites.dedup();
        sites
    }

    fn add_sites(&self, import: ImportId, trail: &Trail, sites: &mut Vec<Site>) {
        let (nodes, scoping) = (self.semantic.nodes(), self.semantic.scoping());
        sites.extend(trail.symbols.iter().map(|(symbol, path)| Site {
            offset: scoping.symbol_span(*symbol).start,
            import,
            path: path.clone(),
            local: Some(scoping.symbol_name(*symbol).into()),
            kind: SiteKind::Binding,
            defines: None,
        }));
        // Each run is an identifier or a load, then the members that are read from it.
        let reads_on = |(inner, _): &(NodeId, _), (outer, _): &(NodeId, _)| {
            nodes.parent_id(outermost_wrapper(nodes, *inner)) == *outer
        };
        for run in trail.nodes.chunk_by(reads_on) {
            let (first, (last, path)) = (run[0].0, &run[run.len() - 1]);
            let reference = nodes.kind(first).as_identifier_reference();
            let is_type = reference.is_some_and(|name| {
                let flags = scoping.get_reference(name.reference_id()).flags();
                !flags.is_value() || flags.is_value_as_type()
            });
            let value = outermost_wrapper(nodes, *last);
            let (kind, result) = match nodes.parent_kind(value) {
                AstKind::JSXClosingElement(_) => continue,
                // The bindings say all that there is to say.
                AstKind::VariableDeclarator(variable)
                    if reference.is_none() || !variable.id.is_binding_identifier() =>
                {
                    continue;
                }
                AstKind::ExportSpecifier(_) => (SiteKind::ReExport, None),
                _ if is_type => (SiteKind::Type, None),
                AstKind::JSXOpeningElement(_) => (SiteKind::JsxElement, None),
                AstKind::VariableDeclarator(_) | AstKind::ExportDefaultDeclaration(_) => (SiteKind::Alias, Some(value)),
                AstKind::CallExpression(call) if call.callee.span() == nodes.kind(value).span() => {
                    (SiteKind::Call, Some(outermost_wrapper(nodes, nodes.parent_id(value))))
                }
                _ => (SiteKind::Other, None),
            };
            sites.push(Site {
                offset: nodes.kind(first).span().start,
                import,
                path: path.clone(),
                local: reference.map(|name| name.name.as_str().into()),
                kind,
                defines: result.and_then(|result| self.top_level_holder(result)),
            });
        }
    }

    fn top_level_holder(&self, value: NodeId) -> Option<Name> {
        let scoping = self.semantic.scoping();
        match self.semantic.nodes().parent_kind(value) {
            AstKind::ExportDefaultDeclaration(_) => Some("default".into()),
            AstKind::VariableDeclarator(variable) => {
                let name = variable.id.get_binding_identifier()?;
                (scoping.symbol_scope_id(name.symbol_id()) == scoping.root_scope_id())
                    .then(|| name.name.as_str().into())
            }
            _ => None,
        }
    }
}
