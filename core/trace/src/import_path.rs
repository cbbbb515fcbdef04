//! The shortest chain of imports from one file to another.

use std::collections::VecDeque;

use fallow_graph::{ModuleId, Session};
use fallow_host::words::counted;
use fallow_syntax::{ImportKind, Timing};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::imports::{AUTO_IMPORT, Edge, edges_from, kind_of};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ImportPathTrace {
    #[tsify(type = "\"1\"")]
    pub schema_version: &'static str,
    pub from: String,
    pub to: String,
    pub reachable: bool,
    pub hops: usize,
    pub path: Vec<ImportHop>,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ImportHop {
    pub from: String,
    pub to: String,
    /// Such as `import`, `require` or `star re-export`.
    pub kind: &'static str,
    /// The compiler removes it.
    pub type_only: bool,
    /// It loads later than the importing file, if at all.
    pub dynamic: bool,
    /// Absent for an import that a framework adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import_line: Option<u32>,
}

impl ImportHop {
    pub(crate) fn new(session: &Session, from: ModuleId, to: ModuleId, edge: Option<Edge>) -> Self {
        Self {
            from: session.modules[from].path.to_string(),
            to: session.modules[to].path.to_string(),
            kind: edge.map_or(AUTO_IMPORT, |edge| kind_of(edge.facts(session))),
            type_only: edge.is_some_and(|edge| edge.is_type_only(session)),
            dynamic: edge.is_some_and(|edge| is_lazy(session, edge)),
            import_line: edge.map(|edge| edge.line(session)),
        }
    }
}

fn is_lazy(session: &Session, edge: Edge) -> bool {
    edge.facts(session).timing == Timing::Lazy
}

/// With `eager_only`, only imports that load `to` before `from` runs are followed.
pub fn trace_import_path(session: &Session, from: ModuleId, to: ModuleId, eager_only: bool) -> ImportPathTrace {
    let path = shortest(session, from, to, eager_only);
    let (from, to) = (session.modules[from].path.to_string(), session.modules[to].path.to_string());
    let reason = match &path {
        None if eager_only => format!("No chain of eager imports leads from {from} to {to}"),
        None => format!("No chain of imports leads from {from} to {to}"),
        Some(path) if path.is_empty() => format!("Both ends are {from}"),
        Some(path) => format!("{from} reaches {to} in {}", counted(path.len(), "hop")),
    };
    let (reachable, path) = (path.is_some(), path.unwrap_or_default());
    ImportPathTrace { schema_version: "1", from, to, reachable, hops: path.len(), path, reason }
}

fn shortest(session: &Session, from: ModuleId, to: ModuleId, eager_only: bool) -> Option<Vec<ImportHop>> {
    let automatic = session.auto_imported();
    let weakness = |edge: Edge| (edge.is_type_only(session), is_lazy(session, edge));
    let is_followed = |edge: Edge| {
        !matches!(edge.facts(session).kind, ImportKind::PathString { .. })
            && (!eager_only || weakness(edge) == (false, false))
    };
    let mut reached_by: FxHashMap<ModuleId, Option<(ModuleId, Option<Edge>)>> = [(from, None)].into_iter().collect();
    let mut pending = VecDeque::from([from]);
    while !reached_by.contains_key(&to) {
        let module = pending.pop_front()?;
        let mut edges: Vec<_> = edges_from(session, module).filter(|(edge, _)| is_followed(*edge)).collect();
        // Of two imports of one file, the one that runs says more.
        edges.sort_by_key(|(edge, _)| weakness(*edge));
        let added = automatic.iter().filter(|offer| offer.users.contains(&module)).map(|offer| (None, offer.module));
        for (edge, next) in edges.into_iter().map(|(edge, next)| (Some(edge), next)).chain(added) {
            reached_by.entry(next).or_insert_with(|| {
                pending.push_back(next);
                Some((module, edge))
            });
        }
    }
    let (mut path, mut at) = (Vec::new(), to);
    while let Some((before, edge)) = reached_by[&at] {
        path.push(ImportHop::new(session, before, at, edge));
        at = before;
    }
    path.reverse();
    Some(path)
}
