//! Turns targets and edits into the symbols that change.

use std::collections::BTreeSet;

use super::broken::Sides;
use super::report::{TouchStatus, TouchedFile, TouchedSymbol};
use super::{Diff, Edit};
use crate::map::Purpose;
use crate::{FileId, Index, SymbolId, SymbolKind, Target};

#[derive(Default)]
pub(super) struct Touched {
    /// Each changed symbol, followed by those that change with it.
    pub parts: Vec<Vec<SymbolId>>,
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

    pub fn add_target(&mut self, index: &Index, target: Target) {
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

    pub fn add_diff(&mut self, index: &Index, diff: &Diff, sides: Option<&Sides>) {
        diff.edits.iter().for_each(|edit| self.add_edit(index, edit, sides));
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

    fn add_edit(&mut self, index: &Index, edit: &Edit, sides: Option<&Sides>) {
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
        let changed = edit.changed_symbols(index, file, &removed);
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
