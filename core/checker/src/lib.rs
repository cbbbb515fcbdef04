//! Proof from the project's own TypeScript checker.
//!
//! This crate decides which files could refer to a symbol, and what the checker cannot see. The bridge in
//! `npm/checker` finds the references, in a Node process of its own.

mod bridge;
mod impact;
mod install;
mod judge;
mod nested;
mod proof;
mod question;
mod symbol;

use fallow_graph::Session;
use fallow_host::{EntryKind, Error, ErrorCode};
use fallow_trace::Tracer;

pub use bridge::{AffectedFile, CheckedReference, ReferenceMatch, SymbolNamespace};
pub use impact::{SymbolConsumer, SymbolImpact};
pub use judge::{DroppedFinding, Judgement};
pub use proof::{Proof, ProofGap, ProofGapKind};
pub use symbol::{ReExportHop, SymbolAlias, SymbolProof};

pub struct Checker<'s> {
    session: &'s Session,
    pub tracer: Tracer<'s>,
    /// The configs that the user named, from the root.
    projects: Vec<String>,
}

impl<'s> Checker<'s> {
    /// Each of `projects` is a tsconfig, or the folder of one. Without any, each file goes by the one that owns it.
    pub fn new(session: &'s Session, projects: &[String]) -> Result<Self, Error> {
        let (root, host) = (&session.project.root, &session.project.host);
        let find = |typed: &String| {
            let places = [root.join(typed), root.join(typed).join("tsconfig.json")];
            let config = places.iter().find(|place| host.kind(place).is_ok_and(|kind| kind == EntryKind::File));
            config.map(|config| config.relative_to(root).to_string()).ok_or_else(|| {
                Error::new(ErrorCode::InvalidParameters, format!("the TypeScript project '{typed}' does not exist"))
                    .with_help("Name a tsconfig file or its folder, starting from the root.")
            })
        };
        let projects = projects.iter().map(find).collect::<Result<_, _>>()?;
        Ok(Self { session, tracer: Tracer::new(session), projects })
    }
}

/// The first `limit` items, and how many there were.
fn first_of<T>(items: impl IntoIterator<Item = T>, limit: usize) -> (Vec<T>, usize) {
    let mut items = Vec::from_iter(items);
    let total = items.len();
    items.truncate(limit);
    (items, total)
}
