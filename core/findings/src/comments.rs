//! The project's suppression comments, and which of them have hidden something.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_syntax::{Extent, LineIndex, Name, Suppression};

use crate::Place;

/// The one file outside the sources in which findings lie and comments can stand.
const CATALOG_FILE: &str = "pnpm-workspace.yaml";

/// The only rule whose findings a start and an end comment can enclose.
const RANGE_RULE: &str = "code-duplication";

/// One kind that a comment names, or a comment that names none and so hides every kind.
pub struct Marker {
    pub comment: Suppression,
    pub kind: Option<Name>,
    used: AtomicBool,
}

impl Marker {
    /// The id of the rule, without the `:pack/rule` that may narrow it.
    pub fn rule_id(&self) -> Option<&str> {
        self.kind.as_ref().and_then(|kind| kind.split(':').next())
    }

    pub fn has_hidden_something(&self) -> bool {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether its form lets it hide anything at all.
    pub fn is_well_formed(&self) -> bool {
        match self.comment.extent {
            Extent::Range { end_line } => end_line.is_some() && self.rule_id() == Some(RANGE_RULE),
            Extent::NextLine | Extent::File => true,
        }
    }

    fn names(&self, id: &str, scope: Option<&str>) -> bool {
        // A comment for every kind must not hide the findings about that very comment.
        let Some(kind) = &self.kind else { return !id.contains("suppression") };
        kind.split_once(':').map_or(kind == id, |narrowed| Some(narrowed) == scope.map(|scope| (id, scope)))
    }
}

#[derive(Default)]
struct FileMarkers {
    /// By line.
    all: Vec<Marker>,
    /// The positions in `all` of those that cover more than one line.
    wide: Vec<usize>,
}

#[derive(Default)]
pub struct Comments(BTreeMap<SlashPath, FileMarkers>);

impl Comments {
    pub fn of(session: &Session) -> Self {
        let mut comments = Self::default();
        for (_, module) in session.sources() {
            comments.add(&module.path, &module.facts.suppressions);
        }
        let catalogs = SlashPath::new(CATALOG_FILE);
        if let Ok(text) = session.project.read_text(&catalogs) {
            comments.add(&catalogs, &Suppression::find_all(&text, &LineIndex::new(&text)));
        }
        comments
    }

    fn add(&mut self, path: &SlashPath, comments: &[Suppression]) {
        for comment in comments {
            let file = self.0.entry(path.clone()).or_default();
            for kind in comment.kinds.iter().cloned().map(Some).chain(comment.kinds.is_empty().then_some(None)) {
                file.wide.extend((comment.extent != Extent::NextLine).then_some(file.all.len()));
                file.all.push(Marker { comment: comment.clone(), kind, used: AtomicBool::new(false) });
            }
        }
    }

    /// By path, then line.
    pub fn markers(&self) -> impl Iterator<Item = (&SlashPath, &Marker)> {
        self.0.iter().flat_map(|(path, file)| file.all.iter().map(move |marker| (path, marker)))
    }

    /// Whether a comment hides the rule `id` at a place. Every comment that does is noted as used.
    pub fn hide(&self, id: &str, scope: Option<&str>, place: &Place) -> bool {
        let Some(file) = self.0.get(&place.path) else { return false };
        let line = place.line.unwrap_or(0);
        let from_above = &file.all[file.all.partition_point(|marker| marker.comment.next_line < line)..];
        let near = from_above.iter().take_while(|marker| marker.comment.next_line <= line);
        let hiding = near.chain(file.wide.iter().map(|&at| &file.all[at])).filter(|marker| {
            marker.is_well_formed() && marker.names(id, scope) && marker.comment.covers(place.line, place.end_line)
        });
        hiding.inspect(|marker| marker.used.store(true, Ordering::Relaxed)).count() > 0
    }
}
