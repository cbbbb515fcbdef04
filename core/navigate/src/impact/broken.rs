//! What a change removes, and the code that still relies on it.

use fallow_host::SlashPath;
use fallow_syntax::Language;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Edit;
use super::code::{Code, Line};
use super::edit::origin;
use super::report::BrokenUse;
use crate::{CallSite, Edge, File, FileId, Index, SymbolId, SymbolPlace};

/// Files that an import names by their folder.
const FOLDER_FILES: &[&str] = &["index", "mod", "__init__"];

/// The indexes on both sides of a change.
pub(super) struct Sides<'a> {
    pub before: &'a Index,
    after: &'a Index,
    /// Gives the present text of a file.
    read: &'a dyn Fn(&SlashPath) -> Option<String>,
    /// By the file's id in `before`.
    edits: FxHashMap<FileId, &'a Edit>,
    /// Symbols of `before` that their file no longer has, in order.
    pub removed: Vec<SymbolId>,
}

impl<'a> Sides<'a> {
    pub fn new(
        before: &'a Index,
        after: &'a Index,
        edits: &'a [Edit],
        read: &'a dyn Fn(&SlashPath) -> Option<String>,
    ) -> Self {
        let edits = edits.iter().filter_map(|edit| Some((before.file_at(edit.old_path()?)?, edit))).collect();
        let mut sides = Self { before, after, read, edits, removed: Vec::new() };
        let removed_from = |&file: &FileId| {
            let now = sides.file_now(file).into_iter().flat_map(|it| after.files[it].symbols());
            let kept: FxHashSet<String> = now.map(|it| after.qualified_name(it)).collect();
            before.files[file].symbols().filter(move |it| !kept.contains(&before.qualified_name(*it)))
        };
        sides.removed = sides.edits.keys().flat_map(removed_from).collect();
        sides.removed.sort_unstable();
        sides
    }

    fn file_now(&self, file: FileId) -> Option<FileId> {
        self.after.file_at(self.edits.get(&file).map_or(Some(&self.before.files[file].path), |edit| edit.new_path())?)
    }

    pub fn is_removed(&self, symbol: SymbolId) -> bool {
        self.removed.binary_search(&symbol).is_ok()
    }

    /// Whether a file that now imports `name` from another place still gets the same symbol.
    pub fn gets_same(&self, edit: &Edit, name: &str) -> bool {
        let source = |index: &Index, path: Option<&SlashPath>| {
            let file = index.file_at(path?)?;
            let is_used = |it: &&SymbolId| index.incoming(**it).iter().any(|it| index.symbols[it.from].file == file);
            let mut outer = index.named(name).iter().filter(|it| index.symbols[**it].parent.is_none());
            outer.find(is_used).map(|it| index.symbols[*it].file)
        };
        let was = source(self.before, edit.old_path()).and_then(|it| self.file_now(it));
        was.is_some() && was == source(self.after, edit.new_path())
    }

    /// The first and last lines of what an edit removes.
    pub fn removed_lines(&self, edit: &Edit) -> Vec<(u32, u32)> {
        let file = edit.old_path().and_then(|path| self.before.file_at(path));
        let removed = file.into_iter().flat_map(|it| self.before.files[it].symbols()).filter(|it| self.is_removed(*it));
        removed.map(|it| (self.before.symbols[it].first_line, self.before.symbols[it].last_line)).collect()
    }

    /// Each with the symbol of `after` that holds it. Product code first, then by place.
    pub fn broken_uses(&self) -> Vec<(SymbolId, BrokenUse)> {
        let edges = self.before.symbols.indices().flat_map(|it| self.before.outgoing(it));
        let mut broken: Vec<_> = edges.filter_map(|edge| self.broken_use(edge)).collect();
        // An import is worth a mention where no use of it has told the same.
        let told: FxHashSet<(FileId, SlashPath)> =
            broken.iter().map(|(holder, it)| (self.after.symbols[*holder].file, it.missing_from.clone())).collect();
        for (&id, edit) in &self.edits {
            let (file, lost) = (&self.before.files[id], self.lost_names(id, edit));
            let importers = file.importers.iter().filter_map(|it| self.file_now(*it));
            let importers = importers.filter(|it| !told.contains(&(*it, file.path.clone())));
            if edit.old_path() != edit.new_path() {
                broken.extend(importers.filter_map(|it| self.stale_import(it, file)));
            } else if !lost.is_empty() {
                broken.extend(importers.flat_map(|it| self.stale_names(it, file, &lost)));
            }
        }
        broken.sort_by_cached_key(|(holder, it)| {
            (
                self.after.symbols[*holder].is_test,
                it.site.place.file.clone(),
                it.site.place.line,
                it.what_is_missing(),
                it.missing_from.clone(),
            )
        });
        broken.dedup_by(|(_, a), (_, b)| (a.site.place.text(), &a.missing) == (b.site.place.text(), &b.missing));
        broken
    }

    /// A use is broken when it is still written and leads nowhere, since its symbol, the export or the file is gone.
    fn broken_use(&self, edge: &Edge) -> Option<(SymbolId, BrokenUse)> {
        let (before, after) = (self.before, self.after);
        let (from, to) = (&before.symbols[edge.from], &before.symbols[edge.to]);
        let is_removed = self.is_removed(edge.to);
        let is_imported = to.parent.is_none() && to.file != from.file;
        // The loss of a class says all about its members.
        let is_implied = to.is_constructor() || to.parent.is_some_and(|it| self.is_removed(it));
        if edge.via.is_some() || is_implied || !(is_removed || is_imported) || self.is_still_linked(edge) {
            return None;
        }
        let (file, edit) = (self.file_now(from.file)?, self.edits.get(&from.file));
        let line = edit.map_or(Some(edge.line), |edit| edit.line_now(edge.line, &to.name, to.kind.is_member()))?;
        let now = after.files[file].symbols().chain([after.files[file].top]);
        let spans = |it: &SymbolId| (after.symbols[*it].first_line..=after.symbols[*it].last_line).contains(&line);
        let mut targets = now.filter(spans).flat_map(|it| after.outgoing(it)).filter(|it| it.line == line);
        let was_there = |name: &str| {
            before.outgoing(edge.from).iter().any(|it| it.line == edge.line && before.symbols[it.to].name == name)
        };
        let is_rewritten = edit.is_some_and(|edit| edit.rewrites(edge.line));
        // An alias or a default import may now lead to a symbol of another name.
        let takes_its_place = |it: &Edge| {
            let name = &after.symbols[it.to].name;
            (*name == to.name && (edge.by_name || !it.by_name)) || (!was_there(name) && !is_rewritten)
        };
        let is_unbound = || edit.is_some_and(|edit| edit.leaves_unbound(line, &to.name));
        if targets.any(takes_its_place) || !(is_removed || self.is_out_of_reach(&to.name, file) || is_unbound()) {
            return None;
        }
        let on_the_way = before.files[from.file].imports.iter().filter(|it| is_removed || **it != to.file);
        let is_rebound = |file: &FileId| self.edits.get(file).is_some_and(|edit| edit.rebinds(&to.name));
        if on_the_way.chain([&from.file]).any(is_rebound) {
            return None;
        }
        let holder = after.symbol_on(file, line);
        let site = CallSite { place: SymbolPlace { line, ..after.place(holder) }, ..before.caller(edge) };
        let missing_from = before.files[to.file].path.clone();
        Some((holder, BrokenUse { site, missing: Some(before.qualified_name(edge.to)), missing_from }))
    }

    /// Whether a file names a symbol that still exists and nowhere reaches it. A use that was only inferred from types
    /// can be lost with no harm.
    fn is_out_of_reach(&self, name: &str, file: FileId) -> bool {
        let after = self.after;
        let mut uses = after.named(name).iter().flat_map(|it| after.incoming(*it));
        !uses.any(|edge| after.symbols[edge.from].file == file && !edge.by_name)
            && (self.read)(&after.files[file].path).is_some_and(|text| text.contains(name))
    }

    /// A quick answer for the many files that the change leaves alone, whose symbols are numbered alike on both sides.
    fn is_still_linked(&self, edge: &Edge) -> bool {
        let file = self.before.symbols[edge.from].file;
        let Some(now) = self.file_now(file).filter(|_| !self.edits.contains_key(&file)) else { return false };
        let from = self.after.files[now].top + (edge.from.index() - self.before.files[file].top.index());
        let edges = self.after.symbols.get(from).map_or(&[][..], |_| self.after.outgoing(from));
        let on_line =
            edges[edges.partition_point(|it| it.line < edge.line)..].iter().take_while(|it| it.line == edge.line);
        let name = &self.before.symbols[edge.to].name;
        on_line.into_iter().any(|it| !it.by_name && self.after.symbols[it.to].name == *name)
    }

    fn code_of(&self, file: FileId) -> Option<Code> {
        let path = &self.after.files[file].path;
        (self.read)(path).map(|text| Code::new(path, &text))
    }

    /// The names removed from the top of a file, which it cannot be passing on from elsewhere.
    fn lost_names(&self, file: FileId, edit: &Edit) -> Vec<&str> {
        let passes_all_on =
            |code: &&Code| code.lines.iter().any(|it| it.text.contains("export *") || it.text.ends_with('*'));
        let Some(code) = edit.after.as_ref().filter(|code| !passes_all_on(code)) else { return Vec::new() };
        let removed = self.before.files[file].symbols().filter(|it| self.is_removed(*it));
        let outer = removed.map(|it| &self.before.symbols[it]).filter(|it| it.parent.is_none());
        outer.map(|it| it.name.as_str()).filter(|name| code.first_mention(name).is_none()).collect()
    }

    /// Imports and re-exports of names that `source` has lost.
    fn stale_names(&self, importer: FileId, source: &File, lost: &[&str]) -> Vec<(SymbolId, BrokenUse)> {
        let imports_it = self.after.files[importer].imports.iter().any(|it| self.after.files[*it].path == source.path);
        let Some(code) = self.code_of(importer).filter(|_| imports_it) else { return Vec::new() };
        let stale = |name: &&str| {
            let at = code.first_mention(name)?;
            let origin = origin(&code.lines, at, name)?;
            let is_from_source = match origin.contains('/') {
                true => specifies(origin, source),
                false => origin.split(['.', ':', ' ']).any(|it| it == imported_name(source)),
            };
            is_from_source.then(|| self.stale(importer, &code.lines[at], Some(name), source))
        };
        lost.iter().filter_map(stale).collect()
    }

    fn stale(&self, importer: FileId, line: &Line, missing: Option<&str>, source: &File) -> (SymbolId, BrokenUse) {
        let top = self.after.files[importer].top;
        let edge = Edge { from: top, to: top, line: line.number, is_call: false, by_name: false, via: None };
        let (missing, missing_from) = (missing.map(str::to_owned), source.path.clone());
        (top, BrokenUse { site: self.after.caller(&edge), missing, missing_from })
    }

    /// An import of a file that was deleted or moved, which nothing has taken the place of.
    fn stale_import(&self, importer: FileId, gone: &File) -> Option<(SymbolId, BrokenUse)> {
        let (now, name, code) = (&self.after.files[importer], imported_name(gone), self.code_of(importer)?);
        let is_import = |line: &&Line| {
            let opens =
                line.words().find(|word| *word != "pub").is_some_and(|it| matches!(it, "from" | "import" | "mod"));
            match line.text.contains(['"', '\'']) {
                true => {
                    line.text.split(['"', '\'']).skip(1).step_by(2).any(|it| it.contains('/') && specifies(it, gone))
                }
                false => opens && line.mentions(name),
            }
        };
        let is_replaced = now.imports.iter().any(|it| imported_name(&self.after.files[*it]) == name);
        // A Go import names a folder, which outlives any one of its files.
        let line = code.lines.iter().find(is_import).filter(|_| !is_replaced && gone.language != "go")?;
        Some(self.stale(importer, line, None, gone))
    }
}

/// Whether a path in an import ends in the name of the file.
pub(super) fn specifies(specifier: &str, file: &File) -> bool {
    let path = SlashPath::new(specifier);
    let written = if Language::of(&path).is_some() { stem(&path) } else { path.file_name() };
    written == imported_name(file) || written == stem(&file.path)
}

fn stem(path: &SlashPath) -> &str {
    path.file_name().rsplit_once('.').map_or(path.file_name(), |(stem, _)| stem.trim_end_matches(".d"))
}

/// The last name in an import of the file.
pub(super) fn imported_name(file: &File) -> &str {
    let own = stem(&file.path);
    if FOLDER_FILES.contains(&own) { file.path.rsplit('/').nth(1).unwrap_or(own) } else { own }
}
