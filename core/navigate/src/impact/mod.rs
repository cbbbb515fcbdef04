//! What a change reaches: its callers, its importers and its tests, and how risky that makes it.

mod broken;
mod code;
mod edit;
mod imports;
mod report;
mod risk;
mod test_files;
mod touched;
mod wiring;

use std::collections::BTreeSet;

use broken::Sides;
pub use edit::Edit;
use fallow_host::SlashPath;
use fallow_host::words::counted;
pub use report::*;
use risk::{Evidence, some_of};
use rustc_hash::FxHashSet;
use touched::{Touched, is_product};
use wiring::Wiring;

use crate::map::Purpose;
use crate::{Direction, Edge, File, FileId, Index, Reached, SymbolId, SymbolKind, Target, first_of};

const MOST_OTHER_LINES: usize = 4;
const MANY_ENTRIES: usize = 50;
/// No code depends on these.
const PROSE_EXTENSIONS: &[&str] =
    &["md", "txt", "rst", "adoc", "png", "jpg", "jpeg", "gif", "svg", "snap", "ttf", "woff2"];

pub struct Question<'a> {
    pub targets: &'a [Target],
    pub diff: Option<Diff<'a>>,
    pub depth: u32,
    pub limit: usize,
}

/// How the project differs from a base.
pub struct Diff<'a> {
    pub base: &'a str,
    pub edits: &'a [Edit],
    /// Changed files that are no source.
    pub other_files: &'a [SlashPath],
    /// The index of the base. It is needed if an edit [may remove](Edit::may_remove) something.
    pub before: Option<&'a Index>,
}

struct Extensions(FxHashSet<String>);

impl Index {
    /// `read` gives the text of a file.
    pub fn change_impact(&self, question: &Question, read: impl Fn(&SlashPath) -> Option<String>) -> ChangeImpact {
        let Question { targets, ref diff, depth, limit } = *question;
        let (mut touched, mut broken) = (Touched::default(), Vec::new());
        let wiring = Wiring { index: self, read: &read };
        if let Some(diff) = diff {
            let sides = diff.before.map(|before| Sides::new(before, self, diff.edits, &read));
            touched.add_diff(&wiring, diff, sides.as_ref());
            broken = sides.map(|sides| sides.broken_uses()).unwrap_or_default();
            touched.broken = broken.iter().map(|(holder, it)| (*holder, it.site.place.line)).collect();
        }
        targets.iter().for_each(|&target| touched.add_target(&wiring, target));
        let broken: Vec<BrokenUse> = broken.into_iter().map(|(_, it)| it).collect();

        let starts = touched.parts.concat();
        let mut callers = self.callers_of(&touched, &starts, depth.saturating_add(1));
        let beyond = callers.split_off(callers.partition_point(|it| it.depth <= depth));
        let (tests, far_tests) = self.tests_to_run(&touched, depth);
        let shape = self.shape();
        let holders = callers.iter().map(|it| it.symbol).chain(touched.broken.iter().map(|it| it.0));
        let files: BTreeSet<FileId> = self.product_files(holders).chain(touched.files.iter().copied()).collect();
        let modules = shape.modules.tally(files.into_iter());

        let mut impact = ChangeImpact { base: diff.as_ref().map(|it| it.base.to_owned()), ..ChangeImpact::default() };
        let evidence = self.evidence(&touched, &callers, &broken, depth);
        impact.risk = Evidence { modules: modules.len(), has_tests: !tests.is_empty(), ..evidence }.judge();
        (impact.callers_by_depth, impact.callers_total) = (self.caller_levels(&callers, limit), callers.len());
        (impact.broken, impact.broken_total) = first_of(broken, limit, |it| it);
        (impact.implementations, impact.implementations_total) =
            first_of(self.implementations(&starts), limit, |it| self.place(it));
        (impact.importers, impact.importers_total) =
            first_of(self.importers(&touched.files), limit, |it| self.files[it].path.clone());
        (impact.modules, impact.modules_total) = first_of(modules, limit, |it| shape.modules.share(it));
        (impact.tests, impact.tests_total) = first_of(tests, limit, |it| it);
        self.doubts(question, &starts, &beyond).for_each(|doubt| impact.add_doubt(doubt));
        if far_tests > 0 {
            impact.add_doubt(format!("the tests leave out {} past depth {depth}.", counted(far_tests, "file")));
        }

        let Touched { listed_files: mut files, listed_symbols: mut symbols, .. } = touched;
        files.sort_by_key(|it| it.status.max(TouchStatus::Added));
        (impact.changed_files, impact.changed_files_total) = first_of(files, limit, |it| it);
        symbols.sort_by_key(|(is_aside, it)| (*is_aside, it.status == TouchStatus::Added));
        let total = symbols.len();
        symbols.truncate(limit);
        symbols.sort_by_cached_key(|(is_aside, it)| (*is_aside, it.place.file.clone(), it.place.line));
        (impact.changed_symbols, impact.changed_symbols_total) = (symbols.into_iter().map(|it| it.1).collect(), total);
        impact
    }

    /// Whether a file of this name would be source, were it there.
    pub fn knows_language_of(&self, path: &SlashPath) -> bool {
        let extensions =
            self.derived(|| Extensions(self.files.iter().map(|it| it.path.extension().to_owned()).collect()));
        fallow_syntax::Language::of(path).is_some() || extensions.0.contains(path.extension())
    }

    /// Each once, by depth. What depends on the change through an import is at depth 1.
    fn callers_of(&self, touched: &Touched, starts: &[SymbolId], depth: u32) -> Vec<Reached> {
        let mut seen: FxHashSet<SymbolId> = starts.iter().copied().collect();
        let follows = |edge: &Edge| seen.contains(&edge.to) || self.carries_behaviour(edge);
        let mut callers = self.reach(starts, Direction::Callers, depth, follows);
        let wired = touched.wired.iter().filter(|it| it.depth == 1).map(|it| it.edge);
        let users = Vec::from_iter(wired.clone().map(|edge| edge.from));
        callers.extend(wired.map(|edge| Reached { symbol: edge.from, depth: 1, edge, previous: None, by_name: false }));
        let further = self.reach(&users, Direction::Callers, depth - 1, follows);
        callers.extend(further.into_iter().map(|it| Reached { depth: it.depth + 1, ..it }));
        callers.sort_by_key(|it| it.depth);
        callers.retain(|it| seen.insert(it.symbol));
        callers
    }

    /// Whether a change in what `edge.to` does is one in `edge.from`. To name code in a type is not to run it.
    fn carries_behaviour(&self, edge: &Edge) -> bool {
        use SymbolKind::{Class, Function, Interface, Method, Type};
        match (self.symbols[edge.from].kind, self.symbols[edge.to].kind) {
            (Type | Interface, Function | Method | Class) => false,
            (from, Class) => edge.is_call || from == Class,
            _ => true,
        }
    }

    fn product_files(&self, symbols: impl Iterator<Item = SymbolId>) -> impl Iterator<Item = FileId> {
        symbols.filter(|it| is_product(self, *it)).map(|it| self.symbols[it].file)
    }

    fn caller_levels(&self, callers: &[Reached], limit: usize) -> Vec<CallerLevel> {
        let describe = |it: &Reached| {
            let same =
                self.outgoing(it.symbol).iter().filter(|edge| edge.to == it.edge.to && edge.line != it.edge.line);
            let other_lines = BTreeSet::from_iter(same.map(|edge| edge.line)).into_iter().take(MOST_OTHER_LINES);
            ImpactCaller {
                site: self.caller(&Edge { by_name: it.by_name, ..it.edge }),
                uses: match self.is_top_level(it.edge.to) {
                    true => self.file_of(it.edge.to).path.to_string(),
                    false => self.qualified_name(it.edge.to),
                },
                other_lines: other_lines.collect(),
            }
        };
        let level = |all: &[Reached]| {
            let mut shown = Vec::from_iter(all);
            // When the list is cut, one caller from each of many files says more than all those of one.
            let mut files = FxHashSet::default();
            let is_repeat: Vec<bool> = all.iter().map(|it| !files.insert(self.symbols[it.symbol].file)).collect();
            let mut order = is_repeat.into_iter();
            shown.sort_by_cached_key(|it| (!is_product(self, it.symbol), order.next()));
            shown.truncate(limit);
            shown.sort_by_cached_key(|it| (!is_product(self, it.symbol), self.symbols[it.symbol].file, it.edge.line));
            CallerLevel { depth: all[0].depth, callers: shown.into_iter().map(describe).collect(), total: all.len() }
        };
        callers.chunk_by(|a, b| a.depth == b.depth).map(level).collect()
    }

    fn implementations(&self, changed: &[SymbolId]) -> Vec<SymbolId> {
        let members = changed.iter().map(|it| &self.symbols[*it]).filter(|it| it.kind.is_member());
        let all: BTreeSet<SymbolId> = members.flat_map(|it| it.subtypes.iter().copied()).collect();
        all.difference(&changed.iter().copied().collect()).copied().collect()
    }

    fn importers(&self, files: &BTreeSet<FileId>) -> Vec<FileId> {
        let all: BTreeSet<FileId> = files.iter().flat_map(|it| self.files[*it].importers.iter().copied()).collect();
        let mut others: Vec<FileId> = all.difference(files).copied().collect();
        others.sort_by_cached_key(|it| self.files[*it].purpose());
        others
    }

    fn evidence(&self, touched: &Touched, callers: &[Reached], broken: &[BrokenUse], depth: u32) -> Evidence {
        let changed = Vec::from_iter(touched.parts.iter().filter(|part| is_product(self, part[0])));
        let calling: Vec<FileId> = self.product_files(callers.iter().map(|it| it.symbol)).collect();
        let tested = self.derived(|| self.find_tested());
        let is_untested = |part: &&&Vec<SymbolId>| {
            let runs =
                !matches!(self.symbols[part[0]].kind, SymbolKind::Type | SymbolKind::Interface | SymbolKind::Module);
            runs && !part.iter().any(|it| tested.0[*it] && !self.is_top_level(*it))
        };
        Evidence {
            changes_product: !changed.is_empty() || touched.removes_product,
            depth,
            callers: calling.len(),
            calling_files: BTreeSet::from_iter(calling).len(),
            modules: 0,
            entries: self.exposing_entries(changed.iter().map(|part| self.symbols[part[0]].file).collect()),
            broken_uses: broken.len(),
            missing: BTreeSet::from_iter(broken.iter().map(BrokenUse::what_is_missing)).into_iter().collect(),
            untested: changed.iter().filter(is_untested).map(|part| self.spoken_name(part[0])).collect(),
            has_tests: false,
        }
    }

    fn spoken_name(&self, symbol: SymbolId) -> String {
        let name = self.qualified_name(symbol);
        if name == "default" { self.file_of(symbol).path.to_string() } else { name }
    }

    /// The entry points among the files, and those that pass them on.
    fn exposing_entries(&self, changed: BTreeSet<FileId>) -> Vec<String> {
        // A wildcard in a manifest can make an entry point of every file, which says nothing about any one.
        let count = self.files.iter().filter(|it| it.entry.is_some() && it.purpose() == Purpose::Product).count();
        let is_wild = count > MANY_ENTRIES && 2 * count > self.files.iter().filter(|it| !it.is_test).count();
        let is_entry = |it: &&File| it.entry.is_some() && is_product(self, it.top) && (!is_wild || it.has_main_name());
        let (mut pending, mut seen, mut entries) = (Vec::from_iter(changed.clone()), changed, BTreeSet::new());
        while let Some(id) = pending.pop() {
            let file = &self.files[id];
            if is_entry(&file) {
                entries.insert(file.path.to_string());
                continue;
            }
            let uses = file.symbols().flat_map(|it| self.incoming(it));
            let users: FxHashSet<FileId> = uses.map(|edge| self.symbols[edge.from].file).collect();
            // What imports a file and uses none of it re-exports it. Who uses none of a barrel cannot be told.
            let passes_on = |it: &&FileId| {
                let importer = &self.files[**it];
                let is_index = importer.is_barrel() && self.outgoing(importer.top).iter().all(|edge| !edge.is_call);
                is_index || (is_entry(&importer) && !file.is_barrel() && !users.contains(it))
            };
            pending.extend(file.importers.iter().filter(passes_on).filter(|it| seen.insert(**it)));
        }
        Vec::from_iter(entries)
    }

    fn doubts(&self, question: &Question, starts: &[SymbolId], beyond: &[Reached]) -> impl Iterator<Item = String> {
        let members = starts.iter().map(|it| &self.symbols[*it]).filter(|it| it.kind.is_member() && !it.is_test);
        let names = BTreeSet::from_iter(members.map(|it| it.name.to_string()));
        let names = Vec::from_iter(names.into_iter().filter(|name| !self.unresolved_calls(name).is_empty()));
        let calls: usize = names.iter().map(|name| self.unresolved_calls(name).len()).sum();
        let others = question.diff.iter().flat_map(|diff| diff.other_files);
        let others =
            Vec::from_iter(others.filter(|it| !PROSE_EXTENSIONS.contains(&it.extension())).map(SlashPath::to_string));
        let next = question.depth.saturating_add(1);
        let doubts = [
            (!beyond.is_empty()).then(|| format!("depth {next} has {}.", counted(beyond.len(), "more caller"))),
            (calls > 0).then(|| format!("{} of {} could not be resolved.", counted(calls, "call"), some_of(&names))),
            (!others.is_empty()).then(|| format!("what depends on {} is not known.", some_of(&others))),
        ];
        doubts.into_iter().flatten()
    }
}
