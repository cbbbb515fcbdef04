//! Names each module after the folder that it fills and the words that set it apart.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::Module;
use crate::{FileId, Index};

const MOST_TERMS: usize = 3;
/// A module that is this much of a folder, and lies this much in it, needs no other name.
const WHOLE_FOLDER: f64 = 0.8;
/// A second folder is named if it holds this much of the module.
const SECOND_FOLDER: f64 = 0.25;
/// What a word counts for in the name of a symbol, against one in a path.
const SYMBOL_WEIGHT: f64 = 0.3;
const SYMBOLS_READ: usize = 12;
const EMPTY_WORDS: &[&str] = &[
    "src", "lib", "index", "mod", "init", "main", "packages", "internal", "pkg", "get", "set", "use", "new", "create",
    "default", "props", "options", "type", "types", "util", "utils", "for", "from", "with", "and", "the", "has",
];

pub(super) fn name(index: &Index, groups: Vec<Vec<FileId>>) -> Vec<Module> {
    let sizes = place_sizes(index, &groups.concat());
    let words: Vec<BTreeMap<String, f64>> = groups.iter().map(|files| word_weights(index, files)).collect();
    let mut everywhere: FxHashMap<&str, f64> = FxHashMap::default();
    words.iter().flatten().for_each(|(word, weight)| *everywhere.entry(word).or_default() += weight);

    let mut taken = FxHashSet::default();
    let describe = |(files, words): (Vec<FileId>, &BTreeMap<String, f64>)| {
        let (folders, is_whole) = home(index, &files, &sizes);
        let place = Vec::from_iter(folders.iter().map(|it| it.name())).join(" + ");
        let terms = terms(words, &everywhere, &place);
        let key_file = &index.files[files[0]].path;
        let choices = [
            (files.len() == 1 && !is_whole).then(|| key_file.to_string()),
            (is_whole || terms.is_empty()).then(|| place.clone()),
            (!terms.is_empty()).then(|| format!("{place} ({})", terms.join(", "))),
        ];
        let name = choices.into_iter().flatten().find(|name| taken.insert(name.clone()));
        let name = name.unwrap_or_else(|| format!("{place} (around {key_file})"));
        Module { name, folder: folders[0].folder_name(), terms, files }
    };
    groups.into_iter().zip(&words).map(describe).collect()
}

/// A folder with all that is below it, or only with the files that lie directly in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'i> {
    folder: &'i str,
    is_deep: bool,
}

impl Place<'_> {
    fn holds(self, other: Self) -> bool {
        let is_below = other.folder.strip_prefix(self.folder).is_some_and(|rest| rest.starts_with('/'));
        self.folder == other.folder || (self.is_deep && (self.folder.is_empty() || is_below))
    }

    fn folder_name(self) -> String {
        if self.folder.is_empty() { ".".to_owned() } else { self.folder.to_owned() }
    }

    fn name(self) -> String {
        self.folder_name() + if self.is_deep { "" } else { "/*" }
    }
}

fn place_sizes<'i>(index: &'i Index, files: &[FileId]) -> BTreeMap<Place<'i>, usize> {
    let mut sizes = BTreeMap::new();
    for path in files.iter().map(|it| &index.files[*it].path) {
        let own = path.ancestors().next().map(|folder| Place { folder, is_deep: false });
        let all = path.ancestors().map(|folder| Place { folder, is_deep: true }).chain(own);
        all.for_each(|place| *sizes.entry(place).or_default() += 1);
    }
    sizes
}

/// The one or two places that say best where the files are, and whether the files are all but the same as those.
fn home<'i>(index: &'i Index, files: &[FileId], sizes: &BTreeMap<Place<'i>, usize>) -> (Vec<Place<'i>>, bool) {
    let held = place_sizes(index, files);
    let share = |place: Place| held[&place] as f64 / files.len() as f64;
    let filled = |place: Place<'i>| held[&place] as f64 / sizes[&place] as f64;
    let fit = |place| share(place) * filled(place).sqrt();
    // Of equals the last wins, which is the deepest.
    let best = |keep: &dyn Fn(Place<'i>) -> bool| {
        held.keys().copied().filter(|it| keep(*it)).max_by(|a, b| fit(*a).total_cmp(&fit(*b)))
    };
    let first = best(&|it| !it.folder.is_empty() || !it.is_deep).expect("a module has a file, which lies somewhere");
    let second = best(&|it| share(it).min(filled(it)) >= SECOND_FOLDER && !it.holds(first) && !first.holds(it));
    let places = Vec::from_iter([first].into_iter().chain(second));
    let is_whole = places.iter().map(|it| share(*it)).sum::<f64>() >= WHOLE_FOLDER
        && places.iter().all(|it| filled(*it) >= WHOLE_FOLDER && it.is_deep);
    (places, is_whole)
}

/// A file gives each of its words once.
fn word_weights(index: &Index, files: &[FileId]) -> BTreeMap<String, f64> {
    let mut weights = BTreeMap::new();
    for file in files.iter().map(|it| &index.files[*it]) {
        let stem = file.path.file_name().split('.').next().unwrap_or_default();
        let symbols = file.symbols().map(|it| &index.symbols[it]).filter(|it| it.parent.is_none() && !it.is_test);
        let in_path: BTreeSet<String> = words(&file.path.dir()).into_iter().chain(words(stem)).collect();
        let in_symbols: BTreeSet<String> = symbols.take(SYMBOLS_READ).flat_map(|it| words(&it.name)).collect();
        for (words, weight) in [(in_path, 1.0), (in_symbols, SYMBOL_WEIGHT)] {
            words.into_iter().for_each(|word| *weights.entry(word).or_default() += weight);
        }
    }
    weights
}

fn words(text: &str) -> Vec<String> {
    let says_something = |word: &&str| word.len() > 2 && !EMPTY_WORDS.contains(word);
    text.to_snake_case().split('_').filter(says_something).map(str::to_owned).collect()
}

/// The words that are frequent here and rare elsewhere, without those that `place` has said.
fn terms(own: &BTreeMap<String, f64>, everywhere: &FxHashMap<&str, f64>, place: &str) -> Vec<String> {
    let score = |word: &str| own[word] * own[word] / everywhere[word];
    let mut ranked: Vec<(f64, &String)> = own.keys().map(|word| (score(word), word)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let singular = |word: &str| word.trim_end_matches('s').to_owned();
    let mut said: FxHashSet<String> = words(place).iter().map(|word| singular(word)).collect();
    ranked.into_iter().filter(|(_, word)| said.insert(singular(word))).take(MOST_TERMS).map(|it| it.1.clone()).collect()
}
