//! How much each file depends on each other one, and which files that makes central.

use oxc_index::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::{File, FileId, Index, SymbolId};

const DAMPING: f64 = 0.85;
const RANK_ROUNDS: usize = 30;
/// Each file shares its rank with everyone as if by a link of this weight. Otherwise the only dependency of a central
/// file would rank as high as that does, and two files that import each other would hoard what reaches them.
const LEAK: f64 = 3.0;

/// What a file is there for, the most important first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Product,
    /// The config files of tools, and what lies in hidden folders.
    Tooling,
    /// Examples, benchmarks, templates and playgrounds.
    Sample,
    Test,
}

impl File {
    pub(crate) fn purpose(&self) -> Purpose {
        let name = self.path.file_name();
        let is_for_tests = |folder: &str| ["-tests", "_tests", "-e2e"].iter().any(|end| folder.ends_with(end));
        if self.is_test || self.path.ancestors().any(is_for_tests) {
            Purpose::Test
        } else if fallow_project::Folder::of(&self.path).is_some() {
            Purpose::Sample
        } else if self.path.split('/').any(|it| it.starts_with('.'))
            || (name.contains(".config.") && !self.path.split('/').any(|it| it == "src"))
        {
            Purpose::Tooling
        } else {
            Purpose::Product
        }
    }

    /// It defines nothing, and only passes on what it imports.
    pub(crate) fn is_barrel(&self) -> bool {
        self.symbols().next().is_none() && !self.imports.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub to: FileId,
    /// How many symbols of `to` are used; none for a bare import.
    pub symbols: usize,
    /// How strongly it says that the two belong together. What everyone uses says little.
    pub bond: f64,
}

/// The dependencies among the files of one purpose and those more important.
pub(crate) struct Links {
    pub counts: IndexVec<FileId, bool>,
    /// Sorted by `to`.
    pub from: IndexVec<FileId, Vec<Link>>,
    /// How many other files use each file.
    pub file_users: IndexVec<FileId, usize>,
    /// How many other files use each symbol.
    pub symbol_users: IndexVec<SymbolId, usize>,
    /// PageRank, scaled so that the average file has 1.
    pub rank: IndexVec<FileId, f64>,
}

impl Links {
    pub fn new(index: &Index, purpose: Purpose) -> Self {
        let counts: IndexVec<FileId, bool> = index.files.iter().map(|file| file.purpose() <= purpose).collect();
        let used = |file| if counts[file] { symbols_used_by(index, file, &counts, purpose) } else { Vec::new() };
        let used: IndexVec<FileId, Vec<SymbolId>> = index.files.indices().map(used).collect();
        let mut symbol_users = index_vec![0; index.symbols.len()];
        used.iter().flatten().for_each(|&symbol| symbol_users[symbol] += 1);

        let links_of = |(id, file): (FileId, &File)| {
            let mut links: FxHashMap<FileId, Link> = FxHashMap::default();
            for &symbol in &used[id] {
                let to = index.symbols[symbol].file;
                let link = links.entry(to).or_insert(Link { to, symbols: 0, bond: 0.0 });
                link.symbols += 1;
                link.bond += 1.0 / symbol_users[symbol] as f64;
            }
            links.values_mut().for_each(|link| link.bond = link.bond.sqrt());
            for &to in file.imports.iter().filter(|to| counts[id] && counts[**to]) {
                // All the imports of a barrel, and all the imports in it, are worth about one bond each.
                let sharers =
                    index.files[to].importers.len().max(if file.is_barrel() { file.imports.len() } else { 1 });
                links.entry(to).or_insert(Link { to, symbols: 0, bond: 1.0 / sharers as f64 });
            }
            let mut links: Vec<Link> = links.into_values().collect();
            links.sort_unstable_by_key(|link| link.to);
            links
        };
        let from: IndexVec<FileId, Vec<Link>> = index.files.iter_enumerated().map(links_of).collect();
        let mut file_users = index_vec![0; from.len()];
        from.iter().flatten().for_each(|link| file_users[link.to] += 1);
        Self { rank: page_rank(&from, &counts), counts, from, file_users, symbol_users }
    }

    /// The most central first.
    pub fn sort_by_rank(&self, files: &mut [FileId]) {
        files.sort_by(|a, b| self.rank[*b].total_cmp(&self.rank[*a]));
    }
}

/// The symbols of other files that the code of a file names.
fn symbols_used_by(index: &Index, id: FileId, counts: &IndexVec<FileId, bool>, purpose: Purpose) -> Vec<SymbolId> {
    let file = &index.files[id];
    let own = file.symbols().chain([file.top]).filter(|it| purpose == Purpose::Test || !index.symbols[*it].is_test);
    let written = own.flat_map(|it| index.outgoing(it)).filter(|edge| edge.via.is_none() && !edge.by_name);
    let is_foreign = |it: &SymbolId| {
        let symbol = &index.symbols[*it];
        symbol.file != id && counts[symbol.file] && !symbol.is_constructor()
    };
    let mut used: Vec<SymbolId> = written.map(|edge| edge.to).filter(is_foreign).collect();
    used.sort_unstable();
    used.dedup();
    used
}

fn page_rank(from: &IndexVec<FileId, Vec<Link>>, counts: &IndexVec<FileId, bool>) -> IndexVec<FileId, f64> {
    let weight = |link: &Link| if link.symbols == 0 { 0.25 } else { (link.symbols as f64).sqrt() };
    let totals: IndexVec<FileId, f64> = from.iter().map(|links| LEAK + links.iter().map(weight).sum::<f64>()).collect();
    let size = counts.iter().filter(|it| **it).count().max(1) as f64;
    let evenly = |share: f64| counts.iter().map(|&counts| if counts { share } else { 0.0 }).collect();
    let mut rank: IndexVec<FileId, f64> = evenly(1.0);
    for _ in 0..RANK_ROUNDS {
        let leaked: f64 = rank.iter().zip(&totals).map(|(rank, total)| rank * LEAK / total).sum();
        let mut next: IndexVec<FileId, f64> = evenly(1.0 - DAMPING + DAMPING * leaked / size);
        for (file, links) in from.iter_enumerated() {
            links.iter().for_each(|link| next[link.to] += DAMPING * rank[file] * weight(link) / totals[file]);
        }
        rank = next;
    }
    rank
}
