//! Keeps the facts of parsed files on disk, from one command to the next.
//!
//! An entry is found by a file's name and bytes, so no timestamp is trusted and the cache cannot change an answer. It
//! is split into shards by name, which are read and written side by side, and of which an edit rewrites one.
//!
//! A shard is a checksum, then entries of a key, a length and the facts. One that cannot be read or written costs time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use fallow_host::parallel::{self, prelude::*};
use fallow_host::{Host, SlashPath};
use fallow_project::{Project, git_folder, write_cache_file};
use fallow_syntax::{FileFacts, Wanted};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

const SHARDS: u64 = 16;
/// A project that lists fewer files is parsed in about the time that it takes to open the shards.
const FEWEST_FILES: usize = 100;
const CHECKSUM_BYTES: usize = size_of::<u64>();

pub(crate) struct FactCache {
    host: Arc<dyn Host>,
    /// The name of each shard starts with this.
    stem: SlashPath,
    most_shard_bytes: u64,
}

pub(crate) struct Shard {
    file: SlashPath,
    old: Entries,
    /// Room for the checksum, then the entries that this session made.
    fresh: Mutex<Vec<u8>>,
}

#[derive(Default)]
struct Entries {
    bytes: Vec<u8>,
    /// Where the facts are, and whether this session took them.
    by_key: FxHashMap<u128, (Range<usize>, AtomicBool)>,
}

impl FactCache {
    /// Commands that want other facts or other files have a cache each, so that they do not undo each other's work.
    pub fn open(project: &Project, wanted: Wanted) -> Option<Self> {
        let (host, config) = (&*project.host, &project.config.cache);
        if project.listing.files().len() < FEWEST_FILES {
            return None;
        }
        let named = config.named_folder(host, &project.root, "facts", &mut Vec::new());
        let folder = named.or_else(|| Some(git_folder(host, &project.root)?.join("fallow/facts")))?;
        let name = xxh3_64(format!("{} {wanted:?} {}", project.root, project.production).as_bytes());
        let stem = folder.join(&format!("{name:016x}"));
        Some(Self { host: project.host.clone(), stem, most_shard_bytes: config.max_bytes() / (SHARDS + 1) })
    }

    /// Maps the indices of the project's own files in order, each with its shard. Only the shards at work are in memory.
    pub fn map<'p, U: Send>(
        &self,
        paths: impl Iterator<Item = &'p SlashPath>,
        work: impl Fn(usize, &Shard) -> U + Sync,
    ) -> Vec<U> {
        let mut members = vec![Vec::new(); SHARDS as usize];
        for (at, path) in paths.enumerate() {
            members[(xxh3_64(path.as_bytes()) % SHARDS) as usize].push(at);
        }
        let of_shard = |(number, members): (usize, &Vec<usize>)| {
            let shard = self.read(number as u64);
            let mapped = parallel::map_uneven(members, |&at| (at, work(at, &shard)));
            self.save(shard);
            mapped
        };
        let mut mapped: Vec<_> = members.par_iter().enumerate().with_max_len(1).flat_map_iter(of_shard).collect();
        mapped.sort_by_cached_key(|&(at, _)| at);
        mapped.into_iter().map(|(_, value)| value).collect()
    }

    /// The shard of the files that are only followed, which turn up round by round.
    pub fn read_background(&self) -> Shard {
        self.read(SHARDS)
    }

    fn read(&self, number: u64) -> Shard {
        let file = SlashPath::new(&format!("{}-{number}", self.stem));
        let old = self.host.read(&file, self.most_shard_bytes).ok().and_then(Entries::of).unwrap_or_default();
        Shard { file, old, fresh: Mutex::new(vec![0; CHECKSUM_BYTES]) }
    }

    /// Rewrites a shard that gained an entry, without those entries that no file asked for.
    pub fn save(&self, Shard { file, old, fresh }: Shard) {
        let mut bytes = fresh.into_inner().expect("nothing panics under this lock");
        if bytes.len() == CHECKSUM_BYTES {
            return;
        }
        for (key, (range, is_taken)) in old.by_key {
            if is_taken.into_inner() {
                push_entry(&mut bytes, key, &old.bytes[range]);
            }
        }
        let (head, entries) = bytes.split_at_mut(CHECKSUM_BYTES);
        head.copy_from_slice(&checksum(entries));
        if bytes.len() as u64 <= self.most_shard_bytes {
            let _ = write_cache_file(&*self.host, &file, &bytes);
        }
    }
}

impl Shard {
    pub fn facts_of(&self, path: &str, bytes: &[u8], wanted: Wanted, parse: impl FnOnce() -> FileFacts) -> FileFacts {
        let seed = xxh3_64_with_seed(format!("{wanted:?}").as_bytes(), xxh3_64(path.as_bytes()));
        let key = xxh3_128_with_seed(bytes, seed);
        self.old.take(key).unwrap_or_else(|| {
            let facts = parse();
            let encoded = facts.to_bytes();
            push_entry(&mut self.fresh.lock().expect("nothing panics under this lock"), key, &encoded);
            facts
        })
    }
}

impl Entries {
    fn of(bytes: Vec<u8>) -> Option<Self> {
        let (_, mut rest) = bytes.split_first_chunk().filter(|(sum, entries)| **sum == checksum(entries))?;
        let mut by_key = FxHashMap::default();
        while let Some((key, after_key)) = rest.split_first_chunk() {
            let (length, facts) = after_key.split_first_chunk()?;
            rest = facts.get(u32::from_le_bytes(*length) as usize..)?;
            let range = bytes.len() - facts.len()..bytes.len() - rest.len();
            by_key.insert(u128::from_le_bytes(*key), (range, AtomicBool::new(false)));
        }
        Some(Self { bytes, by_key })
    }

    fn take(&self, key: u128) -> Option<FileFacts> {
        let (range, is_taken) = self.by_key.get(&key)?;
        FileFacts::from_bytes(&self.bytes[range.clone()]).inspect(|_| is_taken.store(true, Ordering::Relaxed))
    }
}

fn push_entry(shard: &mut Vec<u8>, key: u128, facts: &[u8]) {
    shard.extend(key.to_le_bytes());
    shard.extend((facts.len() as u32).to_le_bytes());
    shard.extend_from_slice(facts);
}

/// It fails for a shard of another format, as for a damaged one.
fn checksum(entries: &[u8]) -> [u8; CHECKSUM_BYTES] {
    xxh3_64_with_seed(entries, xxh3_64(FileFacts::FORMAT.as_bytes())).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use fallow_host::MemoryHost;
    use fallow_project::OpenOptions;
    use fallow_syntax::Language;

    use super::*;

    const MODULES: Wanted = Wanted { modules: true, ..Wanted::NOTHING };

    fn project_of(files: usize) -> Arc<MemoryHost> {
        let host = MemoryHost::new(&[(".git/HEAD", "")]);
        Arc::new((0..files).fold(host, |host, n| host.with_file(&format!("{n}.ts"), format!("export let a{n};"))))
    }

    fn cache_of(host: &Arc<MemoryHost>) -> Option<FactCache> {
        FactCache::open(&Project::open(host.clone(), &OpenOptions::default()).unwrap(), MODULES)
    }

    /// The number of files that a session has to parse. It gets the right facts of all.
    fn parsed(host: &Arc<MemoryHost>) -> usize {
        let paths = Vec::from_iter((0..FEWEST_FILES).map(|n| SlashPath::new(&format!("{n}.ts"))));
        let read = cache_of(host).unwrap().map(paths.iter(), |at, shard| {
            let (text, mut is_parsed) = (host.read_text(&host.cwd().join(&paths[at]), u64::MAX).unwrap(), false);
            let facts = shard.facts_of(&paths[at], text.as_bytes(), MODULES, || {
                is_parsed = true;
                FileFacts::extract(&text, Language::of(&paths[at]).unwrap(), MODULES)
            });
            assert_eq!(format!("export let {};", facts.module.exports.raw[0].name), text);
            (at, is_parsed)
        });
        assert!(read.iter().map(|&(at, _)| at).eq(0..FEWEST_FILES));
        read.iter().filter(|&&(_, is_parsed)| is_parsed).count()
    }

    #[test]
    fn only_an_edited_file_is_parsed_again() {
        let host = project_of(FEWEST_FILES);
        assert_eq!([parsed(&host), parsed(&host)], [FEWEST_FILES, 0]);
        host.write(&host.cwd().join("7.ts"), b"export let b7;").unwrap();
        assert_eq!([parsed(&host), parsed(&host)], [1, 0]);
        // The entry for the first text went when its shard was rewritten.
        host.write(&host.cwd().join("7.ts"), b"export let a7;").unwrap();
        assert_eq!(parsed(&host), 1);
    }

    #[test]
    fn a_damaged_shard_is_made_anew() {
        let host = project_of(FEWEST_FILES);
        parsed(&host);
        let file = cache_of(&host).unwrap().read(0).file;
        let whole = host.read(&file, u64::MAX).unwrap();
        let entries = Entries::of(whole.clone()).unwrap().by_key.len();
        let flipped = whole.iter().map(|&byte| if byte == b'a' { b'b' } else { byte }).collect();
        for damaged in [Vec::new(), whole[..whole.len() - 1].to_vec(), flipped] {
            host.write(&file, &damaged).unwrap();
            assert_eq!([parsed(&host), parsed(&host)], [entries, 0]);
        }
    }

    #[test]
    fn a_small_project_has_none() {
        assert!(cache_of(&project_of(3)).is_none());
    }
}
