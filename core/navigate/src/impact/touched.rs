//! Turns targets and edits into the symbols that change.

use std::collections::BTreeSet;

use super::broken::Sides;
use super::edit;
use super::report::{TouchStatus, TouchedFile, TouchedSymbol};
use super::wiring::{Names, Wiring, runs_on_load};
use super::{Diff, Edit};
use crate::map::Purpose;
use crate::{Edge, FileId, Index, SymbolId, SymbolKind, Target};

/// A use of a changed file that only its imports show.
pub(super) struct Wired {
    /// To the top level of a file.
    pub edge: Edge,
    pub depth: u32,
    /// Its place in [`Touched::parts`].
    pub part: usize,
}

#[derive(Default)]
pub(super) struct Touched {
    /// Each changed symbol, followed by those that change with it.
    pub parts: Vec<Vec<SymbolId>>,
    pub wired: Vec<Wired>,
    /// Where something removed is still used: the symbol and the line.
    pub broken: Vec<(SymbolId, u32)>,
    /// The files that still exist, and whose code or path changes.
    pub files: BTreeSet<FileId>,
    pub edited_tests: BTreeSet<FileId>,
    pub removes_product: bool,
    pub listed_files: Vec<TouchedFile>,
    /// Each with whether it belongs to a test or a sample.
    pub listed_symbols: Vec<(bool, TouchedSymbol)>,
}

impl Touched {
    /// All that is removed counts as one part, the last.
    pub fn part_count(&self) -> usize {
        self.parts.len() + usize::from(!self.broken.is_empty())
    }

    pub fn add_target(&mut self, wiring: &Wiring, target: Target) {
        let index = wiring.index;
        match target {
            Target::File(id) if self.listed_files.iter().any(|it| it.file == index.files[id].path) => {}
            Target::File(id) => {
                let file = &index.files[id];
                let outer = file.symbols().filter(|it| index.symbols[*it].parent.is_none());
                let mut parts: Vec<Vec<SymbolId>> = outer.map(|it| index.with_nested(it)).collect();
                // Whoever runs any of the file runs its top level, which is a part only where it is all there is.
                match parts.first_mut() {
                    Some(first) => first.push(file.top),
                    None => parts.push(vec![file.top]),
                }
                self.parts.extend(parts);
                if let Some((code, imports)) = wiring.open(id) {
                    let holders = edit::holders(index, id);
                    let is_outside =
                        |at: &usize| holders.get(code.lines[*at].number as usize).is_none_or(Vec::is_empty);
                    let runs =
                        (0..code.lines.len()).filter(is_outside).any(|at| runs_on_load(file, (&code, &imports), at));
                    let foreign = imports.bindings.into_iter().filter(|it| !it.origin.is_empty());
                    self.add_wired(wiring, id, wiring.passed_on(id, foreign.collect()), runs);
                }
                self.edited_tests.extend(index.is_in_runnable_test(file.top).then_some(id));
                self.files.insert(id);
                self.listed_files.push(TouchedFile {
                    file: file.path.clone(),
                    status: TouchStatus::Target,
                    renamed_from: None,
                });
            }
            Target::Symbol(symbol) if self.parts.iter().any(|part| part[0] == symbol) => {}
            Target::Symbol(symbol) => {
                self.parts.push(index.with_nested(symbol).into_iter().chain(holders(index, symbol)).collect());
                self.files.insert(index.symbols[symbol].file);
                self.list(index, symbol, TouchStatus::Target);
            }
        }
    }

    pub fn add_diff(&mut self, wiring: &Wiring, diff: &Diff, sides: Option<&Sides>) {
        diff.edits.iter().for_each(|edit| self.add_edit(wiring, edit, sides));
        let other = |file| TouchedFile { file, status: TouchStatus::NotAnalyzed, renamed_from: None };
        self.listed_files.extend(diff.other_files.iter().cloned().map(other));
        let Some(sides) = sides else { return };
        for &symbol in &sides.removed {
            self.removes_product |= is_product(sides.before, symbol);
            if !sides.before.symbols[symbol].parent.is_some_and(|parent| sides.is_removed(parent)) {
                self.list(sides.before, symbol, TouchStatus::Removed);
            }
        }
    }

    fn add_edit(&mut self, wiring: &Wiring, edit: &Edit, sides: Option<&Sides>) {
        let index = wiring.index;
        let (status, path) = match (edit.old_path(), edit.new_path()) {
            (Some(old), Some(new)) if old != new => (TouchStatus::Renamed, new),
            (Some(_), Some(new)) if edit.changes_code() => (TouchStatus::Modified, new),
            (Some(_), Some(new)) => (TouchStatus::CommentsOnly, new),
            (None, Some(new)) => (TouchStatus::Added, new),
            (Some(old), None) => (TouchStatus::Removed, old),
            (None, None) => return,
        };
        let renamed_from = edit.old_path().filter(|_| status == TouchStatus::Renamed).cloned();
        self.listed_files.push(TouchedFile { file: path.clone(), status, renamed_from });
        let file = edit.new_path().and_then(|path| index.file_at(path));
        let Some(file) = file.filter(|_| status != TouchStatus::CommentsOnly) else { return };
        self.files.insert(file);

        let removed = sides.map(|sides| sides.removed_lines(edit)).unwrap_or_default();
        let rebound = edit.rebound_users(index, file, |name| sides.is_some_and(|it| it.gets_same(edit, name)));
        let changed = edit.changed_symbols(index, file, &removed, rebound);
        let top = index.files[file].top;
        if changed.iter().map(|it| it.0).chain([top]).any(|it| index.is_in_runnable_test(it)) {
            self.edited_tests.insert(file);
        }
        if status == TouchStatus::Renamed && changed.is_empty() {
            self.parts.push(vec![top]);
        }
        let is_new = |symbol: SymbolId| changed.binary_search(&(symbol, true)).is_ok();
        for &(symbol, is_added) in &changed {
            let facts = &index.symbols[symbol];
            if facts.parent.is_some_and(is_new) || (symbol == top && is_added && changed.len() > 1) {
                continue;
            }
            // The file's own row says enough about a changed test.
            if !(index.files[file].is_test && self.edited_tests.contains(&file)) {
                self.list(index, symbol, if is_added { TouchStatus::Added } else { TouchStatus::Modified });
            }
            // A field is set whenever its class is made, and a type's member is part of the type.
            let is_part_of_owner = |owner: &SymbolId| {
                matches!(index.symbols[*owner].kind, SymbolKind::Type | SymbolKind::Interface)
                    || (facts.kind == SymbolKind::Property && !is_added && index.incoming(symbol).is_empty())
            };
            let own = if is_added { index.with_nested(symbol) } else { vec![symbol] };
            if !index.is_in_runnable_test(symbol) {
                self.parts.push(
                    own.into_iter()
                        .chain(holders(index, symbol))
                        .chain(facts.parent.filter(is_part_of_owner))
                        .collect(),
                );
            }
        }
        let runs = edit.changes_loading(index, file, changed.iter().any(|it| it.0 == top));
        self.add_wired(wiring, file, wiring.passed_on(file, edit.repointed_exports()), runs);
    }

    /// Adds the users of the `names` that a file passes on and, if what it `runs` on loading changes, all that load it.
    fn add_wired(&mut self, wiring: &Wiring, file: FileId, names: Names, runs: bool) {
        let users = wiring.users(file, names).into_iter().map(|edge| (edge, 1));
        let found = Vec::from_iter(users.chain(runs.then(|| wiring.loaders(file)).into_iter().flatten()));
        if found.is_empty() {
            return;
        }
        let top = wiring.index.files[file].top;
        let part = self.parts.iter().rposition(|part| part.contains(&top)).unwrap_or_else(|| {
            self.parts.push(vec![top]);
            self.parts.len() - 1
        });
        self.wired.extend(found.into_iter().map(|(edge, depth)| Wired { edge, depth, part }));
    }

    fn list(&mut self, index: &Index, symbol: SymbolId, status: TouchStatus) {
        self.listed_symbols.push((!is_product(index, symbol), TouchedSymbol { place: index.place(symbol), status }));
    }
}

/// The functions and objects around a symbol through which alone it is used, and which so change with it.
fn holders(index: &Index, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
    let holder = |&inner: &SymbolId| index.symbols[inner].parent.filter(|_| index.is_only_held(inner));
    std::iter::successors(Some(symbol), holder).skip(1)
}

pub(super) fn is_product(index: &Index, symbol: SymbolId) -> bool {
    !index.symbols[symbol].is_test && index.file_of(symbol).purpose() == Purpose::Product
}
