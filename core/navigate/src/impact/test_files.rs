//! Which tests to run for a change, the most telling first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fallow_project::Folder;
use oxc_index::{IndexVec, index_vec};

use super::broken::imported_name;
use super::report::TestToRun;
use super::touched::Touched;
use crate::{CallConfidence, Direction, File, FileId, Index, SymbolId};

/// Words in the name of a file that a test runner picks up.
const TEST_WORDS: &[&str] = &["test", "tests", "spec", "e2e", "cy"];
/// Methods that a framework or the language calls on whatever is made of their class.
const CALLED_UNSEEN: &[&str] = &["render", "component", "getDerivedState", "ngOn", "connectedCallback", "__"];

/// Each test's name is compared with those of this many changed files.
const MOST_COMPARED: usize = 50;
/// Far from a change, most tests of an application reach it alike, and a few will do.
const MOST_FAR_TESTS: usize = 3;

/// One bit for each part of the change. Beyond 64 parts, neighbours share one.
type Parts = u64;

/// Whether some test reaches each symbol, at any distance.
pub(super) struct Tested(pub IndexVec<SymbolId, bool>);

struct Hit {
    depth: u32,
    /// Of its nearest use.
    line: u32,
    by_name: bool,
    parts: Parts,
    uses: usize,
}

/// A symbol that runs another: with the line, and whether that is only known by name.
type Runner = (SymbolId, u32, bool);

impl Index {
    /// Whether the symbol is in something that a test runner runs, rather than in a helper or a fixture.
    pub(super) fn is_in_runnable_test(&self, symbol: SymbolId) -> bool {
        let (id, file) = (self.symbols[symbol].file, self.file_of(symbol));
        if !file.is_test {
            return self.symbols[symbol].is_test;
        }
        let name = file.path.file_name();
        let words = Vec::from_iter(name.split(['.', '_', '-']));
        let is_marked = name.split('.').skip(1).any(|mark| mark.split('-').any(|word| TEST_WORDS.contains(&word)))
            || name.starts_with("test_")
            || name.contains("_test.");
        let is_used = || file.symbols().flat_map(|it| self.incoming(it)).any(|it| self.symbols[it.from].file != id);
        let is_support = ["setup", "conftest", "config", "stories", "story", "bench", "fixture", "d", "__init__"]
            .iter()
            .any(|word| words.contains(word) || name.starts_with(&format!("{word}.")))
            || file.path.contains("__mocks__/")
            || Folder::of(&file.path) == Some(Folder::Fixtures);
        let is_imported = file.language != "rust" && !file.importers.is_empty();
        !matches!(file.language, "css" | "html") && (is_marked || !(is_support || is_imported || is_used()))
    }

    /// Whether it lies in a function or an object and nothing calls it by name, like a callback.
    pub(super) fn is_only_held(&self, id: SymbolId) -> bool {
        self.symbols[id].parent.is_some_and(|it| self.runs_nested(it)) && self.incoming(id).iter().all(|it| !it.is_call)
    }

    /// What only names a symbol counts if that `is_changed` itself.
    fn runners(&self, id: SymbolId, is_changed: bool) -> Vec<Runner> {
        let symbol = &self.symbols[id];
        let holder = |&it: &SymbolId| self.symbols[it].parent.filter(|_| self.is_only_held(it) && !symbol.is_test);
        // It is no further from a test than what holds it.
        let outermost = std::iter::successors(Some(id), holder).last().unwrap_or(id);
        let own = self.incoming(id).iter().copied().filter(|_| outermost != id);
        let steps = own.chain(self.steps_from(outermost, Direction::Callers));
        let steps = steps.filter(|edge| (is_changed && !symbol.kind.is_member()) || self.carries_behaviour(edge));
        let mut runners: Vec<Runner> = steps.map(|edge| (edge.from, edge.line, edge.by_name)).collect();
        if symbol.kind.is_member() && CALLED_UNSEEN.iter().any(|start| symbol.name.starts_with(start)) {
            runners.extend(symbol.parent.filter(|_| runners.is_empty()).map(|class| (class, symbol.line, false)));
        }
        if self.is_top_level(id) {
            let importers = self.file_of(id).importers.iter().map(|it| &self.files[*it]);
            runners.extend(importers.filter(|file| file.is_test).map(|file| (file.top, 1, false)));
        }
        runners
    }

    pub(super) fn find_tested(&self) -> Tested {
        let mut runs: IndexVec<SymbolId, Vec<SymbolId>> = index_vec![Vec::new(); self.symbols.len()];
        for symbol in self.symbols.indices() {
            self.runners(symbol, false).into_iter().for_each(|(runner, ..)| runs[runner].push(symbol));
        }
        let is_test_file: IndexVec<FileId, bool> =
            self.files.iter().map(|it| self.is_in_runnable_test(it.top)).collect();
        let is_test = |it: &crate::Symbol| it.is_test && (is_test_file[it.file] || !self.files[it.file].is_test);
        let mut is_tested: IndexVec<SymbolId, bool> = self.symbols.iter().map(is_test).collect();
        let mut pending: Vec<SymbolId> = self.symbols.indices().filter(|it| is_tested[*it]).collect();
        while let Some(runner) = pending.pop() {
            pending.extend(runs[runner].iter().filter(|it| !std::mem::replace(&mut is_tested[**it], true)));
        }
        Tested(is_tested)
    }

    /// With how many were left out for lying beyond `depth`.
    pub(super) fn tests_to_run(&self, change: &Touched, depth: u32) -> (Vec<TestToRun>, usize) {
        let hits = self.walk_to_tests(change, depth);
        let changed: Vec<&File> = change.files.iter().map(|it| &self.files[*it]).filter(|it| !it.is_test).collect();
        let mut files: BTreeMap<FileId, Option<&Hit>> = hits.iter().map(|(&file, hit)| (file, Some(hit))).collect();
        // A test that is named after a file and imports it belongs here, even if its calls could not be followed.
        let mut namesakes = BTreeSet::new();
        for file in &changed {
            let is_namesake = |it: &FileId| {
                subject(&self.files[*it]) == subject(file) && self.is_in_runnable_test(self.files[*it].top)
            };
            namesakes.extend(file.importers.iter().copied().filter(is_namesake));
        }
        change.edited_tests.union(&namesakes).for_each(|&test| _ = files.entry(test).or_default());

        let all_parts = change.part_count().clamp(1, Parts::BITS as usize);
        let mut files = Vec::from_iter(files);
        files.sort_by_cached_key(|&(file, hit)| {
            let nearness = changed.iter().take(MOST_COMPARED).map(|it| nearness(&self.files[file], it)).max();
            let distance = hit.map_or(u32::MAX, |it| it.depth);
            let (reach, uses) = hit.map_or((0, 0), |it| (it.parts.count_ones(), it.uses));
            (!change.edited_tests.contains(&file), distance, Reverse((reach, nearness, uses)))
        });
        let mut far = 0;
        files.retain(|(file, hit)| {
            let is_kept_anyway = change.edited_tests.contains(file) || namesakes.contains(file);
            let is_far = !is_kept_anyway && hit.is_some_and(|it| it.depth > depth);
            far += usize::from(is_far);
            !is_far || far <= MOST_FAR_TESTS
        });
        let describe = |(file, hit): (FileId, Option<&Hit>)| TestToRun {
            file: self.files[file].path.clone(),
            is_changed: change.edited_tests.contains(&file),
            depth: hit.map(|it| it.depth),
            line: hit.map(|it| it.line),
            confidence: CallConfidence::of(hit.is_some_and(|it| it.by_name)),
            reaches_percent: hit.map_or(0, |it| (100 * it.parts.count_ones()).div_ceil(all_parts as u32)),
        };
        (files.into_iter().map(describe).collect(), far.saturating_sub(MOST_FAR_TESTS))
    }

    /// Past `most_depth` the walk goes on only for the parts that have met no test yet, until they do.
    fn walk_to_tests(&self, change: &Touched, most_depth: u32) -> BTreeMap<FileId, Hit> {
        let count = change.part_count();
        let bit = |part: usize| -> Parts { 1 << (part as u64 * u64::from(Parts::BITS) / count.max(64) as u64) };
        let mut seen: IndexVec<SymbolId, Parts> = index_vec![0; self.symbols.len()];
        let mut level: BTreeMap<SymbolId, (Parts, bool)> = BTreeMap::new();
        for (part, symbols) in change.parts.iter().enumerate() {
            symbols.iter().for_each(|&symbol| level.entry(symbol).or_default().0 |= bit(part));
        }
        level.iter().for_each(|(&symbol, &(parts, _))| seen[symbol] = parts);
        let broken = change.broken.iter().map(|&(symbol, line)| ((symbol, line, false), bit(count - 1)));
        let mut steps: Vec<(Runner, Parts)> = broken.collect();
        let (mut hits, mut met, mut is_runnable) = (BTreeMap::new(), 0, BTreeMap::new());
        for depth in 1.. {
            let wanted = if depth <= most_depth { Parts::MAX } else { !met };
            for (symbol, (parts, by_name)) in std::mem::take(&mut level).into_iter().filter(|it| it.1.0 & wanted != 0) {
                let runners = self.runners(symbol, depth == 1).into_iter();
                steps.extend(
                    runners.map(|(runner, line, guessed)| ((runner, line, by_name || guessed), parts & wanted)),
                );
            }
            let wired = change.wired.iter().filter(|it| it.depth == depth && bit(it.part) & wanted != 0);
            steps.extend(wired.map(|it| ((it.edge.from, it.edge.line, false), bit(it.part))));
            if steps.is_empty() {
                break;
            }
            steps.sort_by_key(|&((_, line, by_name), _)| (by_name, line));
            for ((symbol, line, by_name), parts) in steps.drain(..) {
                let file = self.symbols[symbol].file;
                if self.symbols[symbol].is_test
                    && *is_runnable.entry(file).or_insert_with(|| self.is_in_runnable_test(symbol))
                {
                    let hit = hits.entry(file).or_insert(Hit { depth, line, by_name, parts, uses: 0 });
                    hit.parts |= parts;
                    hit.uses += usize::from(hit.depth == depth);
                    met |= parts;
                }
                if parts & !seen[symbol] != 0 {
                    level.entry(symbol).or_insert((0, by_name)).0 |= parts & !seen[symbol];
                    seen[symbol] |= parts;
                }
            }
        }
        hits
    }
}

/// What a file is about: `cart` for `cart.ts`, `cart/index.ts`, `Cart.test.ts` and `test_cart.py`.
fn subject(file: &File) -> String {
    let name = imported_name(file).split('.').next().unwrap_or_default();
    let name = if name == "index" { file.path.rsplit('/').nth(1).unwrap_or(name) } else { name };
    name.trim_start_matches("test_").trim_end_matches("_test").replace(['-', '_'], "").to_lowercase()
}

/// How alike the names are, then how many folders the two share.
fn nearness(test: &File, changed: &File) -> (u8, usize) {
    let (own, other) = (subject(test), subject(changed));
    let likeness = u8::from(own == other) + u8::from(own.contains(&other) || other.contains(&own));
    (likeness, test.path.dir().split('/').zip(changed.path.dir().split('/')).take_while(|(a, b)| a == b).count())
}
