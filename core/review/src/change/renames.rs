//! Pairs deleted files with added ones by their lines. Git cannot do it for us: it does not compare untracked files.

use std::cmp::Reverse;

use fallow_host::SlashPath;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// The share of their text, in percent, that two files must have in common. It is git's own default.
const LEAST_SHARED: usize = 50;
/// A line that more deleted files than this have says nothing, and would make the search quadratic.
const MOST_HOLDERS: usize = 64;

/// A file's distinct lines, by hash, each with its length.
pub(super) struct Lines<'p> {
    path: &'p SlashPath,
    lengths: FxHashMap<u64, usize>,
    size: usize,
}

impl<'p> Lines<'p> {
    pub fn new(path: &'p SlashPath, text: &str) -> Self {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lengths: FxHashMap<u64, usize> = lines.map(|line| (xxh3_64(line.as_bytes()), line.len())).collect();
        Self { path, size: lengths.values().sum(), lengths }
    }

    fn percent_shared(&self, other: &Self) -> usize {
        let shared = self.lengths.iter().filter(|(hash, _)| other.lengths.contains_key(hash)).map(|(_, size)| size);
        match self.size + other.size {
            0 => 100,
            both => (200 * shared.sum::<usize>() as u64 / both as u64) as usize,
        }
    }
}

/// The indices of each deleted file and the added one that it became.
pub(super) fn find(deleted: &[Lines], added: &[Lines]) -> Vec<(usize, usize)> {
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    // The name stands in as one more line, so that files with only common lines still meet their namesakes.
    let keys = |file: &Lines| Vec::from_iter(file.lengths.keys().copied().chain(name_keys(file.path)));
    for (index, file) in deleted.iter().enumerate() {
        keys(file).into_iter().for_each(|key| holders.entry(key).or_default().push(index));
    }
    let mut pairs = Vec::new();
    for (to, file) in added.iter().enumerate() {
        let lists = keys(file).into_iter().filter_map(|key| holders.get(&key));
        let mut candidates: Vec<usize> = lists.filter(|list| list.len() <= MOST_HOLDERS).flatten().copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        for from in candidates {
            let (old, shared) = (deleted[from].path, deleted[from].percent_shared(file));
            let same_end = old.rsplit('/').zip(file.path.rsplit('/')).take_while(|(a, b)| a == b).count();
            // A short file that moves can have most of its text in the imports that the move rewrites.
            if shared >= LEAST_SHARED || (same_end > 0 && shared >= LEAST_SHARED / 4) {
                pairs.push((Reverse((shared, same_end)), from, to));
            }
        }
    }
    pairs.sort_unstable();
    let (mut is_moved, mut is_filled) = (vec![false; deleted.len()], vec![false; added.len()]);
    let mut is_free = |from: usize, to: usize| {
        let is_free = !is_moved[from] && !is_filled[to];
        if is_free {
            (is_moved[from], is_filled[to]) = (true, true);
        }
        is_free
    };
    pairs.into_iter().map(|(_, from, to)| (from, to)).filter(|&(from, to)| is_free(from, to)).collect()
}

/// The file's name, alone and with that of its folder.
fn name_keys(path: &SlashPath) -> [u64; 2] {
    let name = path.file_name();
    [format!("/{name}"), format!("{}/{name}", path.dir().file_name())].map(|key| xxh3_64(key.as_bytes()))
}
