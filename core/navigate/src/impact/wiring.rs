//! What a change reaches through imports rather than calls: the users of a name that a file passes on, and the files
//! that load its top-level code.

use std::collections::{BTreeMap, BTreeSet};

use fallow_host::SlashPath;
use rustc_hash::{FxHashMap, FxHashSet};

use super::broken::{imported_name, specifies};
use super::code::{Code, Line};
use super::edit::holders;
use super::imports::{ALL, Binding, Imports, free_names};
use crate::{Edge, File, FileId, Index, SymbolId};

/// Lines that start so do nothing when their file loads.
const INERT_WORDS: &[&str] = &["export", "declare", "function", "type", "interface", "__all__"];

pub(super) type Names = BTreeSet<String>;

pub(super) struct Wiring<'a> {
    pub index: &'a Index,
    /// Gives the present text of a file.
    pub read: &'a dyn Fn(&SlashPath) -> Option<String>,
}

impl Wiring<'_> {
    pub fn open(&self, file: FileId) -> Option<(Code, Imports)> {
        let path = &self.index.files[file].path;
        let code = Code::new(path, &(self.read)(path)?);
        let imports = Imports::of(&code);
        Some((code, imports))
    }

    /// The names that these bindings of a file offer its importers, with all that a star stands for.
    pub fn passed_on(&self, file: FileId, bindings: Vec<Binding>) -> Names {
        let (index, mut names, mut seen) = (self.index, Names::new(), FxHashSet::from_iter([file]));
        let mut pending = Vec::from_iter(bindings.into_iter().map(|it| (file, it)));
        while let Some((file, binding)) = pending.pop() {
            if binding.name != ALL || !binding.is_passed_on {
                names.extend(binding.is_passed_on.then_some(binding.name));
                continue;
            }
            for &source in &index.files[file].imports {
                if is_named(&binding, &index.files[source]) && seen.insert(source) {
                    let outer = index.files[source].symbols().map(|it| &index.symbols[it]);
                    names.extend(
                        outer.filter(|it| it.parent.is_none() && it.name != "default").map(|it| it.name.to_string()),
                    );
                    pending.extend(self.open(source).into_iter().flat_map(|it| it.1.bindings).map(|it| (source, it)));
                }
            }
        }
        names
    }

    /// The code that uses one of `names` as `barrel` offers it, directly or through further barrels.
    pub fn users(&self, barrel: FileId, names: Names) -> Vec<Edge> {
        let (index, mut edges, mut opened) = (self.index, Vec::new(), FxHashMap::default());
        let (mut pending, mut seen) = (BTreeMap::from([(barrel, names)]), FxHashSet::default());
        while let Some((source, mut names)) = pending.pop_first() {
            names.retain(|name| seen.insert((source, name.clone())));
            for &importer in index.files[source].importers.iter().filter(|_| !names.is_empty()) {
                let Some((code, imports)) = opened.entry(importer).or_insert_with(|| self.open(importer)) else {
                    continue;
                };
                let (mut parts, mut wholes) = (FxHashSet::default(), FxHashSet::default());
                for binding in self.taken_from(source, importer, imports) {
                    let is_part = names.contains(&binding.original);
                    let is_whole = binding.original == ALL || binding.original == imported_name(&index.files[source]);
                    let mut offered = Vec::new();
                    if binding.name == ALL {
                        offered.extend(names.iter().map(String::as_str));
                        parts.extend(offered.iter().copied().filter(|_| binding.is_local));
                    } else if is_part || is_whole {
                        offered.push(&binding.name);
                        let local = if is_part { &mut parts } else { &mut wholes };
                        local.extend(binding.is_local.then_some(binding.name.as_str()));
                    }
                    if binding.is_passed_on {
                        pending.entry(importer).or_default().extend(offered.into_iter().map(str::to_owned));
                    }
                }
                let is_it = |name: &str, member: Option<&str>| {
                    parts.contains(name) || (wholes.contains(name) && member.is_none_or(|it| names.contains(it)))
                };
                let uses = uses_in(index, importer, (code, imports), is_it);
                edges.extend(uses.into_iter().map(|(from, line)| link(from, index.files[barrel].top, line)));
            }
        }
        edges
    }

    /// An alias or a package's name does not spell its file. Then all counts that spells no other.
    fn taken_from<'i>(&self, source: FileId, importer: FileId, imports: &'i Imports) -> Vec<&'i Binding> {
        let (files, all) = (&self.index.files, imports.bindings.iter());
        let named = Vec::from_iter(all.clone().filter(|it| is_named(it, &files[source])));
        let is_open = |it: &&Binding| {
            !it.origin.is_empty() && !files[importer].imports.iter().any(|other| is_named(it, &files[*other]))
        };
        if named.is_empty() { all.filter(is_open).collect() } else { named }
    }

    /// Each file that loads this one, with its distance, nearest first.
    pub fn loaders(&self, file: FileId) -> Vec<(Edge, u32)> {
        let (files, mut seen) = (&self.index.files, FxHashSet::from_iter([file]));
        let (mut queue, mut found, mut next) = (vec![(file, 0)], Vec::new(), 0);
        while let Some(&(loaded, distance)) = queue.get(next) {
            next += 1;
            for &importer in files[loaded].importers.iter().filter(|it| seen.insert(**it)) {
                let is_shown = distance == 0 || files[importer].is_test;
                let line = is_shown.then(|| self.import_line(importer, &files[loaded])).flatten();
                found.push((link(files[importer].top, files[loaded].top, line.unwrap_or(1)), distance + 1));
                queue.push((importer, distance + 1));
            }
        }
        found
    }

    fn import_line(&self, importer: FileId, source: &File) -> Option<u32> {
        let text = (self.read)(&self.index.files[importer].path)?;
        let is_it = |line: &str| line.split(['"', '\'']).skip(1).step_by(2).any(|it| specifies(it, source));
        text.lines().position(is_it).map(|at| at as u32 + 1)
    }
}

fn link(from: SymbolId, to: SymbolId, line: u32) -> Edge {
    Edge { from, to, line, is_call: false, by_name: false, via: None }
}

fn is_named(binding: &Binding, file: &File) -> bool {
    match file.language {
        "python" | "rust" => {
            [binding.origin.rsplit('.').next(), Some(&binding.original)].contains(&Some(imported_name(file)))
        }
        _ => specifies(&binding.origin, file),
    }
}

/// The symbols and lines that look up a name which `is_it` accepts, given the member that is read from it.
pub(super) fn uses_in(
    index: &Index,
    file: FileId,
    (code, imports): (&Code, &Imports),
    is_it: impl Fn(&str, Option<&str>) -> bool,
) -> Vec<(SymbolId, u32)> {
    let holders = holders(index, file);
    let holder = |line: &Line| holders.get(line.number as usize).and_then(|it| it.first().copied());
    let lines = code.lines.iter().enumerate().filter(|(at, _)| !imports.holds(*at)).map(|it| it.1);
    let using = lines.filter(|line| free_names(line).into_iter().any(|(name, member)| is_it(name, member)));
    using.map(|line| (holder(line).unwrap_or(index.files[file].top), line.number)).collect()
}

/// Whether a line outside every symbol does something when its file loads.
pub(super) fn runs_on_load(file: &File, (code, imports): (&Code, &Imports), at: usize) -> bool {
    let first = code.lines[at].words().next();
    !matches!(file.language, "rust" | "go") && !imports.holds(at) && first.is_some_and(|it| !INERT_WORDS.contains(&it))
}
