//! The shape of a project or of one folder: its modules, its central files and where it starts.

mod entries;
mod folder;
mod links;
mod louvain;
mod modules;
mod names;
mod report;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fallow_host::SlashPath;
use links::Links;
pub(crate) use links::Purpose;
pub(crate) use modules::Modules;
pub use report::*;
use rustc_hash::FxHashSet;

use crate::{FileId, Index, SymbolId, first_of};

const KEY_FILES: usize = 3;
const KEY_SYMBOLS: usize = 3;
const MOST_DEPENDENCIES: usize = 4;
/// An outline is the point of a focus, so it has this many times as many files as other lists have items.
const OUTLINE_ROOM: usize = 3;

/// What is known of the whole project, whatever the question.
pub(crate) struct Shape {
    purpose: Purpose,
    links: Links,
    pub modules: Modules,
}

struct RankedEntries(Vec<FileId>);

impl Index {
    /// `focus` comes from [`Self::find_folder`].
    pub fn map(&self, focus: Option<&SlashPath>, limit: usize) -> ProjectMap {
        let (shape, files) = (self.shape(), self.files_below(focus.map_or("", SlashPath::as_str)));
        let Some(folder) = focus else {
            let entries = self.derived(|| RankedEntries(entries::ranked(self, &files)));
            return Survey { index: self, links: &shape.links, files: &files, limit }.map(&shape.modules, &entries.0);
        };
        // A folder of nothing but tests or samples is mapped all the same.
        let purpose = self.best_purpose(&files);
        let own_links = (purpose != shape.purpose).then(|| Links::new(self, purpose));
        let survey = Survey { index: self, links: own_links.as_ref().unwrap_or(&shape.links), files: &files, limit };
        let modules = Modules::new(self, survey.links, &survey.counted_files());
        let mut map = survey.map(&modules, &entries::ranked(self, &files));
        map.focus = Some(survey.surroundings(folder, &shape.modules));
        (map.outline, map.outline_total) = (survey.outline(), files.len());
        map
    }

    pub(crate) fn shape(&self) -> Arc<Shape> {
        self.derived(|| {
            let mut files = self.files_below("");
            let purpose = self.best_purpose(&files);
            let links = Links::new(self, purpose);
            files.retain(|it| links.counts[*it]);
            Shape { purpose, modules: Modules::new(self, &links, &files), links }
        })
    }

    fn best_purpose(&self, files: &[FileId]) -> Purpose {
        files.iter().map(|it| self.files[*it].purpose()).min().unwrap_or(Purpose::Product)
    }
}

impl Modules {
    pub(crate) fn share(&self, (module, files): (usize, usize)) -> ModuleShare {
        ModuleShare { name: self.all[module].name.clone(), files }
    }
}

/// One question about some files.
struct Survey<'a> {
    index: &'a Index,
    links: &'a Links,
    files: &'a [FileId],
    limit: usize,
}

impl Survey<'_> {
    fn map(&self, modules: &Modules, entries: &[FileId]) -> ProjectMap {
        let Self { index, links, limit, .. } = *self;
        let mut map = ProjectMap { totals: self.totals(), languages: self.languages(), ..ProjectMap::default() };
        (map.modules, map.modules_total) =
            first_of(Vec::from_iter(0..modules.all.len()), limit, |at| self.module(modules, at));

        let mut central = self.counted_files();
        // Barrels and style sheets are imported often, and teach a reader nothing.
        central.retain(|it| links.file_users[*it] > 0 && index.files[*it].symbols().next().is_some());
        links.sort_by_rank(&mut central);
        (map.central_files, map.central_files_total) = first_of(central, limit, |it| self.central_file(it));

        let describe = |it| UsedSymbol { place: index.place(it), used_by: links.symbol_users[it] };
        (map.most_used_symbols, map.most_used_symbols_total) = first_of(self.most_used(self.files), limit, describe);
        (map.entry_points, map.entry_points_total) = first_of(entries.to_vec(), limit, |it| {
            let file = &index.files[it];
            MapEntry { file: file.path.clone(), reason: file.entry.clone().unwrap_or_default() }
        });
        map
    }

    fn counted_files(&self) -> Vec<FileId> {
        self.files.iter().copied().filter(|it| self.links.counts[*it]).collect()
    }

    fn lines(&self, files: &[FileId]) -> u64 {
        files.iter().map(|it| u64::from(self.index.files[*it].line_count)).sum()
    }

    fn totals(&self) -> MapTotals {
        let files = || self.files.iter().map(|it| &self.index.files[*it]);
        let count = |purpose| files().filter(|file| file.purpose() == purpose).count();
        MapTotals {
            files: self.files.len(),
            test_files: count(Purpose::Test),
            sample_files: count(Purpose::Sample),
            lines: self.lines(self.files),
            symbols: files().map(|file| file.symbols().count()).sum(),
        }
    }

    fn languages(&self) -> Vec<MapLanguage> {
        let mut by_language: BTreeMap<&'static str, Vec<FileId>> = BTreeMap::new();
        self.files.iter().for_each(|&it| by_language.entry(self.index.files[it].language).or_default().push(it));
        let describe = |(language, files): (_, Vec<FileId>)| MapLanguage {
            language,
            files: files.len(),
            lines: self.lines(&files),
        };
        let mut languages: Vec<MapLanguage> = by_language.into_iter().map(describe).collect();
        languages.sort_by_key(|it| Reverse(it.lines));
        languages
    }

    fn module(&self, modules: &Modules, at: usize) -> MapModule {
        let (module, files) = (&modules.all[at], &self.index.files);
        // One file of each other module for each file that uses it.
        let others_used = |&file: &FileId| {
            let used = self.links.from[file].iter().filter(|it| it.symbols > 0 || files[file].is_barrel());
            let others = used.map(|it| (modules.of_file[it.to], it.to)).filter(|(other, _)| *other != Some(at));
            BTreeMap::from_iter(others).into_values()
        };
        let used = modules.tally(module.files.iter().flat_map(others_used));
        let (depends_on, depends_on_total) = first_of(used, MOST_DEPENDENCIES, |it| modules.share(it));
        MapModule {
            name: module.name.clone(),
            folder: module.folder.clone(),
            terms: module.terms.clone(),
            files: module.files.len(),
            lines: self.lines(&module.files),
            key_files: self.key_files(&module.files).into_iter().map(|it| files[it].path.clone()).collect(),
            depends_on,
            depends_on_total,
        }
    }

    /// Rank alone would choose small files of types and constants, so size counts as well.
    fn key_files(&self, files: &[FileId]) -> Vec<FileId> {
        let worth = |id: FileId| {
            let file = &self.index.files[id];
            let is_code = file.symbols().next().is_some();
            if is_code { self.links.rank[id] * f64::from(file.line_count) } else { 0.0 }
        };
        let mut files = files.to_vec();
        files.sort_by(|a, b| worth(*b).total_cmp(&worth(*a)));
        files.truncate(KEY_FILES);
        files
    }

    fn central_file(&self, file: FileId) -> CentralFile {
        let symbols = self.most_used(&[file]).into_iter().take(KEY_SYMBOLS);
        CentralFile {
            file: self.index.files[file].path.clone(),
            rank: (self.links.rank[file] * 100.0).round() / 100.0,
            used_by: self.links.file_users[file],
            symbols: symbols.map(|it| self.index.qualified_name(it)).collect(),
        }
    }

    fn most_used(&self, files: &[FileId]) -> Vec<SymbolId> {
        let users = &self.links.symbol_users;
        let symbols = files.iter().flat_map(|it| self.index.files[*it].symbols());
        let mut used: Vec<SymbolId> = symbols.filter(|it| users[*it] > 0).collect();
        used.sort_by_key(|it| Reverse(users[*it]));
        // A type and a value of one name are one thing to a reader.
        let mut seen = FxHashSet::default();
        used.retain(|&it| {
            let symbol = &self.index.symbols[it];
            seen.insert((symbol.file, symbol.parent, &symbol.name))
        });
        used
    }

    fn surroundings(&self, folder: &SlashPath, whole: &Modules) -> MapFocus {
        let is_inside = |file: FileId| self.files.binary_search(&file).is_ok();
        let (mut used, mut users) = (BTreeSet::new(), BTreeSet::new());
        for (from, links) in self.links.from.iter_enumerated() {
            for link in links.iter().filter(|link| is_inside(from) != is_inside(link.to)) {
                _ = if is_inside(from) { used.insert(link.to) } else { users.insert(from) };
            }
        }
        let shares = |files: BTreeSet<FileId>| {
            first_of(whole.tally(files.into_iter()), self.limit.min(MOST_DEPENDENCIES), |it| whole.share(it))
        };
        let ((depends_on, depends_on_total), (used_by, used_by_total)) = (shares(used), shares(users));
        let folder = if folder.is_empty() { ".".to_owned() } else { folder.to_string() };
        MapFocus { folder, depends_on, depends_on_total, used_by, used_by_total }
    }

    fn outline(&self) -> Vec<FileOutline> {
        let mut files = self.files.to_vec();
        self.links.sort_by_rank(&mut files);
        files.sort_by_key(|it| (!self.links.counts[*it], self.index.files[*it].symbols().next().is_none()));
        files.truncate(self.limit.saturating_mul(OUTLINE_ROOM));
        files.sort_by_key(|it| &self.index.files[*it].path);
        files.into_iter().map(|file| self.file_outline(file)).collect()
    }

    fn file_outline(&self, id: FileId) -> FileOutline {
        let (index, mut symbols) = (self.index, self.index.outline(id));
        let symbols_total = symbols.len();
        symbols.sort_by_key(|&it| {
            let symbol = &index.symbols[it];
            let size = symbol.last_line - symbol.first_line;
            (symbol.is_test, Reverse(self.links.symbol_users[it]), Reverse(size))
        });
        symbols.truncate(self.limit);
        symbols.sort_unstable();
        let describe = |it: SymbolId| {
            let symbol = &index.symbols[it];
            OutlinedSymbol { line: symbol.line, symbol: index.qualified_name(it), kind: symbol.kind }
        };
        let file = &index.files[id];
        let symbols = symbols.into_iter().map(describe).collect();
        FileOutline { file: file.path.clone(), lines: file.line_count, symbols, symbols_total }
    }
}
