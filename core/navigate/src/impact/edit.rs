//! What changed in one source file, and which symbols hold that.

use std::collections::BTreeSet;
use std::ops::Range;

use fallow_host::SlashPath;
use fallow_host::diff::{self, Algorithm, DiffTag};
use rustc_hash::FxHashSet;

use super::code::{Code, Line};
use super::imports::{ALL, Binding, Imports, free_names};
use super::wiring::{runs_on_load, uses_in};
use crate::{FileId, Index, SymbolId};

pub struct Edit {
    pub(super) before: Option<Code>,
    pub(super) after: Option<Code>,
    /// All runs of lines, the equal ones too, by their places in the two `Code`s.
    runs: Vec<Run>,
    /// Before and after.
    imports: [Imports; 2],
    /// The imports of the base that now lead elsewhere, or are gone while their name is still used.
    pub(super) rebound: Vec<Binding>,
}

struct Run {
    is_equal: bool,
    old: Range<usize>,
    new: Range<usize>,
}

fn lines_of(code: &Option<Code>) -> &[Line] {
    code.as_ref().map_or(&[], |code| &code.lines)
}

impl Edit {
    /// The path and text of a file in each state where it exists.
    pub fn new(before: Option<(&SlashPath, String)>, after: Option<(&SlashPath, String)>) -> Self {
        let [before, after] = [before, after].map(|side| side.map(|(path, text)| Code::new(path, &text)));
        let [old, new] = [&before, &after].map(|code| Vec::from_iter(lines_of(code).iter().map(|it| it.text.as_str())));
        let runs = diff::steps(Algorithm::Patience, &old, &new).into_iter().map(|op| {
            let (tag, old, new) = op.as_tag_tuple();
            Run { is_equal: tag == DiffTag::Equal, old, new }
        });
        let imports = [&before, &after].map(|code| code.as_ref().map(Imports::of).unwrap_or_default());
        let rebound = rebound(&imports, lines_of(&after));
        Self { runs: runs.collect(), before, after, imports, rebound }
    }

    /// The re-exports that take the place of others.
    pub(super) fn repointed_exports(&self) -> Vec<Binding> {
        let [old, new] = self.imports.each_ref().map(|it| it.bindings.iter());
        let (old, names) = (FxHashSet::from_iter(old), FxHashSet::from_iter(self.rebound.iter().map(|it| &it.name)));
        new.filter(|it| it.is_passed_on && names.contains(&it.name) && !old.contains(it)).cloned().collect()
    }

    /// The symbols that use a name which the file imports from another place, or no longer. `is_same` tells of a name
    /// that leads where it did.
    pub(super) fn rebound_users(&self, index: &Index, file: FileId, is_same: impl Fn(&str) -> bool) -> Vec<SymbolId> {
        let now = FxHashSet::from_iter(self.imports[1].bindings.iter().map(|it| (&it.name, &it.original)));
        let is_kept = |it: &Binding| now.contains(&(&it.name, &it.original)) && is_same(&it.original);
        let names = self.rebound.iter().filter(|it| it.is_local && !is_kept(it)).map(|it| it.name.as_str());
        let names = FxHashSet::from_iter(names);
        let Some(code) = self.after.as_ref().filter(|_| !names.is_empty()) else { return Vec::new() };
        uses_in(index, file, (code, &self.imports[1]), |name, _| names.contains(name))
            .into_iter()
            .map(|it| it.0)
            .collect()
    }

    /// Whether a line still uses `original` under a name of the file's own, whose import is gone.
    pub(super) fn leaves_unbound(&self, line: u32, original: &str) -> bool {
        let lines = lines_of(&self.after);
        let Ok(at) = lines.binary_search_by_key(&line, |it| it.number) else { return false };
        let is_unbound = |Binding { name, original: taken, .. }: &Binding| {
            [original, "default"].contains(&taken.as_str())
                && name != original
                && free_names(&lines[at]).iter().any(|it| it.0 == name)
                && self.imports[1].bindings.iter().all(|it| it.name != *name)
                && !self.rebinds(name)
        };
        self.rebound.iter().any(is_unbound)
    }

    /// Whether the file does something else when it loads. `is_top` says that code outside its symbols changes.
    pub(super) fn changes_loading(&self, index: &Index, file: FileId, is_top: bool) -> bool {
        let (Some(before), Some(after)) = (&self.before, &self.after) else { return false };
        let (holders, file, [old, new]) = (holders(index, file), &index.files[file], &self.imports);
        let is_outside = |at: &usize| holders.get(after.lines[*at].number as usize).is_none_or(Vec::is_empty);
        let runs = |run: &Run| match run.new.is_empty() {
            true => run.old.clone().any(|at| before.lines[at].indent == 0 && runs_on_load(file, (before, old), at)),
            false => run.new.clone().filter(is_outside).any(|at| runs_on_load(file, (after, new), at)),
        };
        old.bare != new.bare || (is_top && self.runs.iter().filter(|run| !run.is_equal).any(runs))
    }

    /// Whether something that other code may name could be gone. Only the index of the base can tell what named it.
    pub fn may_remove(&self) -> bool {
        let Some(before) = &self.before else { return false };
        let Some(after) = self.after.as_ref().filter(|after| after.path == before.path) else { return true };
        match (&before.names, &after.names) {
            _ if !self.rebound.is_empty() => true,
            (Some(old), Some(new)) => {
                !old.is_subset(new) || self.hunks().flat_map(|it| it.0).any(|it| it.text.starts_with("export *"))
            }
            _ => self.hunks().any(|(old, new)| {
                let kept: BTreeSet<&str> = new.iter().flat_map(Line::words).collect();
                old.iter().flat_map(Line::words).any(|word| !kept.contains(word))
            }),
        }
    }

    pub(super) fn old_path(&self) -> Option<&SlashPath> {
        self.before.as_ref().map(|code| &code.path)
    }

    pub(super) fn new_path(&self) -> Option<&SlashPath> {
        self.after.as_ref().map(|code| &code.path)
    }

    pub(super) fn changes_code(&self) -> bool {
        self.hunks().next().is_some()
    }

    /// The lines that went, and those that came in their place.
    fn hunks(&self) -> impl Iterator<Item = (&[Line], &[Line])> {
        self.runs.iter().filter(|run| !run.is_equal).map(|run| self.sides(run))
    }

    fn sides(&self, run: &Run) -> (&[Line], &[Line]) {
        (&lines_of(&self.before)[run.old.clone()], &lines_of(&self.after)[run.new.clone()])
    }

    /// The run that holds a line of the base, and the line's place in the old code.
    fn run_at(&self, old_line: u32) -> Option<(&Run, usize)> {
        let at = lines_of(&self.before).partition_point(|line| line.number <= old_line).checked_sub(1)?;
        Some((self.runs.iter().find(|run| run.old.contains(&at))?, at))
    }

    pub(super) fn rewrites(&self, old_line: u32) -> bool {
        self.run_at(old_line).is_some_and(|(run, _)| !run.is_equal)
    }

    /// Where a line of the base that mentions `name` is now, if it or what replaced it still does.
    pub(super) fn line_now(&self, old_line: u32, name: &str, is_member: bool) -> Option<u32> {
        let reads_member =
            |line: &Line| [".", ". ", "::"].iter().any(|mark| line.text.contains(&format!("{mark}{name}")));
        let (run, at) = self.run_at(old_line)?;
        let (old, new) = self.sides(run);
        match run.is_equal {
            true => Some(new[at - run.old.start].number + old_line - old[at - run.old.start].number),
            false => new
                .iter()
                .find(|line| line.mentions(name) && (!is_member || reads_member(line)))
                .map(|line| line.number),
        }
    }

    /// Whether the file now gets `name` from somewhere else, such as a package or a local variable.
    pub(super) fn rebinds(&self, name: &str) -> bool {
        let (Some(before), Some(after)) = (&self.before, &self.after) else { return false };
        let declarations = ["const", "let", "var"].map(|keyword| format!("{keyword} {name}"));
        if self.hunks().flat_map(|it| it.1).any(|line| declarations.iter().any(|it| line.mentions(it))) {
            return true;
        }
        let Some(at) = after.first_mention(name) else { return false };
        let is_new = self.runs.iter().any(|run| !run.is_equal && run.new.contains(&at));
        let origin_before = before.first_mention(name).and_then(|at| origin(&before.lines, at, name));
        is_new && origin(&after.lines, at, name).is_some_and(|origin| Some(origin) != origin_before)
    }

    /// The symbols whose own code differs, each with whether it is new. `removed` are the lines that symbols which are
    /// gone had in the base, and `changed` the symbols that are known to change already.
    pub(super) fn changed_symbols(
        &self,
        index: &Index,
        file: FileId,
        removed: &[(u32, u32)],
        mut changed: Vec<SymbolId>,
    ) -> Vec<(SymbolId, bool)> {
        let lines = lines_of(&self.after);
        let (top, holders) = (index.files[file].top, holders(index, file));
        let on = |line: &Line| holders.get(line.number as usize).map_or(&[][..], Vec::as_slice);
        let innermost = |line: &Line| on(line).last().copied().unwrap_or(top);
        let body = body_start(index, file);
        let mut changes_top = false;
        for run in self.runs.iter().filter(|run| !run.is_equal) {
            let (old, new) = self.sides(run);
            for line in new {
                changes_top |= on(line).is_empty() && line.number >= body;
                changed.extend(on(line).iter().copied());
            }
            let is_removed = |line: &&Line| removed.iter().any(|it| (it.0..=it.1).contains(&line.number));
            if let (Some(gone), []) = (old.iter().find(|line| !is_removed(line)), new) {
                let (previous, next) = (lines[..run.new.start].last(), lines.get(run.new.start));
                let holder = match next {
                    Some(next) if gone.text.trim_start().starts_with(['@', '#']) => Some(innermost(next)),
                    _ => previous.and_then(|previous| holder_of_gap(index, innermost(previous), lines, gone, next)),
                };
                changes_top |= holder.is_none_or(|it| it == top) && next.is_none_or(|it| it.number > body);
                changed.extend(holder.filter(|it| *it != top));
            }
        }
        // Imports change with the code that needs them, and are worth a mention only when nothing else is.
        if changes_top || (changed.is_empty() && removed.is_empty() && self.changes_code()) {
            changed.push(top);
        }
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().map(|symbol| (symbol, self.is_new(index, symbol))).collect()
    }

    fn is_new(&self, index: &Index, id: SymbolId) -> bool {
        let Some(before) = &self.before else { return true };
        let symbol = &index.symbols[id];
        match &before.names {
            _ if index.is_top_level(id) => false,
            Some(names) => !names
                .contains(&Vec::from_iter(index.lineage(id).map(|it| index.symbols[it].name.as_str())).join(" in ")),
            None => {
                self.hunks().any(|(_, new)| new.iter().any(|line| line.number == symbol.line))
                    && !self.hunks().flat_map(|(old, _)| old).any(|line| line.mentions(&symbol.name))
            }
        }
    }
}

fn rebound([old, new]: &[Imports; 2], lines: &[Line]) -> Vec<Binding> {
    let kept = FxHashSet::from_iter(new.bindings.iter());
    let mut lost = Vec::from_iter(old.bindings.iter().filter(|it| !kept.contains(it)).cloned());
    if !lost.is_empty() {
        let used = lines.iter().flat_map(free_names).map(|it| it.0);
        let names: FxHashSet<&str> = used.chain(kept.iter().map(|it| it.name.as_str())).collect();
        lost.retain(|it| it.name == ALL || names.contains(it.name.as_str()));
    }
    lost
}

/// For each line, the symbols that are named on it, or else the innermost that spans it.
pub(super) fn holders(index: &Index, file: FileId) -> Vec<Vec<SymbolId>> {
    let symbols = || index.files[file].symbols().map(|id| (id, &index.symbols[id]));
    let size = index.files[file].line_count as usize + 2;
    let (mut spanning, mut named) = (vec![None; size], vec![Vec::new(); size]);
    for (id, symbol) in symbols() {
        spanning
            .iter_mut()
            .take(symbol.last_line as usize + 1)
            .skip(symbol.first_line as usize)
            .for_each(|it| *it = Some(id));
        named.get_mut(symbol.line as usize).into_iter().for_each(|line| line.push(id));
    }
    let choose = |(named, spanning): (Vec<_>, _)| if named.is_empty() { Vec::from_iter(spanning) } else { named };
    named.into_iter().zip(spanning).map(choose).collect()
}

/// The first line that is surely past the imports.
fn body_start(index: &Index, file: FileId) -> u32 {
    let file = &index.files[file];
    let first_call = index.outgoing(file.top).iter().find(|edge| edge.is_call).map(|edge| edge.line);
    file.symbols().next().map(|it| index.symbols[it].first_line).into_iter().chain(first_call).min().unwrap_or(0)
}

/// What `gone` was cut from: a symbol around the line before it that goes on to `next`, or that it was indented under.
fn holder_of_gap(index: &Index, above: SymbolId, lines: &[Line], gone: &Line, next: Option<&Line>) -> Option<SymbolId> {
    index.lineage(above).find(|&it| {
        let symbol = &index.symbols[it];
        let head = lines.get(lines.partition_point(|line| line.number < symbol.first_line));
        next.is_some_and(|next| next.number <= symbol.last_line) || head.is_some_and(|head| head.indent < gone.indent)
    })
}

/// Where the statement at `lines[at]` gets `name` from, in any words that differ when that place does. `None` if it
/// only uses the name.
pub(super) fn origin<'l>(lines: &'l [Line], at: usize, name: &str) -> Option<&'l str> {
    // In a list of imported names, the statement starts further up.
    let start = lines[..=at].iter().rposition(|line| line.indent == 0).unwrap_or(at);
    let head = lines[start].text.as_str();
    match lines[start].words().find(|word| *word != "pub")? {
        "import" | "export" if head.contains('{') && !head.contains(['(', '=']) || head.starts_with("import") => {
            lines[at..].iter().find_map(|line| line.text.split(['"', '\'']).nth(1))
        }
        "from" => head.split(" import").next(),
        "use" => head.rsplit_once("::").map(|(path, _)| path),
        _ => {
            let (before, after) = lines[at].text.split_once(name)?;
            let declares = ["const", "let", "var"].iter().any(|word| before.split(' ').any(|it| it == *word));
            (!before.contains('=') && (declares || after.starts_with(" = "))).then_some(before)
        }
    }
}
