//! Keeps the facts of parsed files from one session to the next.
//!
//! Facts depend on a file's bytes and name alone. Every session still walks the project, reads each file and resolves
//! each import, and the store only spares the parse of bytes that it has seen. So it cannot change an answer, and
//! needs to trust no timestamp.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use fallow_host::{SlashPath, parallel};
use fallow_project::Project;
use fallow_syntax::{FileFacts, Language, Wanted};
use rustc_hash::FxHashMap;

use crate::cache::{FactCache, Shard};

const MOST_PROJECTS: usize = 4;
const MOST_SOURCE_BYTES: usize = 256 << 20;

/// A path, and whether its markup was read. Reading that can find a fault which the script alone does not have, so a
/// component is kept once with and once without.
type Key = (SlashPath, bool);
type Files = FxHashMap<Key, Parsed>;

#[derive(Clone)]
struct Parsed {
    content: u128,
    size: usize,
    wanted: Wanted,
    facts: Arc<FileFacts>,
}

pub struct FactStore {
    /// By root, the one used last at the end.
    projects: Mutex<Vec<(SlashPath, Arc<Files>)>>,
    most_source_bytes: usize,
}

impl Default for FactStore {
    fn default() -> Self {
        Self::holding(MOST_SOURCE_BYTES)
    }
}

impl FactStore {
    pub fn holding(most_source_bytes: usize) -> Self {
        Self { projects: Mutex::default(), most_source_bytes }
    }

    fn projects(&self) -> MutexGuard<'_, Vec<(SlashPath, Arc<Files>)>> {
        self.projects.lock().expect("nothing panics under this lock")
    }

    fn files_of(&self, root: &SlashPath) -> Arc<Files> {
        self.projects().iter().find(|(known, _)| known == root).map(|(_, files)| files.clone()).unwrap_or_default()
    }

    /// Other projects go first when room runs out, the least recently used of them before the rest.
    fn keep(&self, root: &SlashPath, files: Arc<Files>) {
        let size_of = |files: &Files| files.values().map(|parsed| parsed.size).sum::<usize>();
        let mut projects = self.projects();
        projects.retain(|(known, _)| known != root);
        projects.push((root.clone(), files));
        while projects.len() > MOST_PROJECTS
            || projects.iter().map(|(_, files)| size_of(files)).sum::<usize>() > self.most_source_bytes
        {
            projects.remove(0);
        }
    }
}

/// Where facts wait for a later session.
#[derive(Clone, Copy)]
pub enum Keeping<'s> {
    Nowhere,
    InMemory(&'s FactStore),
    OnDisk,
}

pub(crate) type Source<'p> = (&'p SlashPath, Language);

/// Gives the facts of a file, own or not, that need not even be read.
type Unchanged<'s> = &'s (dyn Fn(&SlashPath, bool) -> Option<Arc<FileFacts>> + Sync);

/// The source of facts for one session.
pub(crate) struct Parser<'s> {
    store: Option<&'s FactStore>,
    known: Arc<Files>,
    cache: Option<FactCache>,
    background: OnceLock<Shard>,
    pub unchanged: Option<Unchanged<'s>>,
    fresh: Mutex<Vec<(Key, Parsed)>>,
}

impl<'s> Parser<'s> {
    pub fn new(keeping: Keeping<'s>, project: &Project, wanted: Wanted) -> Self {
        let (store, cache) = match keeping {
            Keeping::Nowhere => (None, None),
            Keeping::InMemory(store) => (Some(store), None),
            Keeping::OnDisk => (None, FactCache::open(project, wanted)),
        };
        Self {
            store,
            known: store.map(|store| store.files_of(&project.root)).unwrap_or_default(),
            cache,
            background: OnceLock::new(),
            unchanged: None,
            fresh: Mutex::default(),
        }
    }

    pub fn reusing(self, unchanged: Unchanged<'s>) -> Self {
        Self { unchanged: Some(unchanged), ..self }
    }

    /// Maps the project's own files in order. `read` gets the shard to hand to [`Self::facts_of`].
    pub fn map_own<U: Send>(&self, files: &[Source], read: impl Fn(Source, Option<&Shard>) -> U + Sync) -> Vec<U> {
        match &self.cache {
            Some(cache) => cache.map(files.iter().map(|&(path, _)| path), |at, shard| read(files[at], Some(shard))),
            None => parallel::map_uneven(files, |&file| read(file, None)),
        }
    }

    /// The shard for all other files.
    pub fn background_shard(&self) -> Option<&Shard> {
        self.cache.as_ref().map(|cache| self.background.get_or_init(|| cache.read_background()))
    }

    pub fn facts_of(
        &self,
        (path, language): Source,
        bytes: &[u8],
        wanted: Wanted,
        shard: Option<&Shard>,
    ) -> Arc<FileFacts> {
        let parse = |wanted| FileFacts::extract(&fallow_host::as_text(bytes), language, wanted);
        if let Some(shard) = shard {
            return Arc::new(shard.facts_of(path, bytes, wanted, || parse(wanted)));
        }
        if self.store.is_none() {
            return Arc::new(parse(wanted));
        }
        let content = xxhash_rust::xxh3::xxh3_128(bytes);
        let key = (path.clone(), wanted.modules && !matches!(language, Language::Script(_)));
        let known = self.known.get(&key);
        // Whatever an earlier session wanted is taken again, or two tools would undo each other's work.
        let wanted = known.map_or(wanted, |known| known.wanted.and(wanted));
        if let Some(known) = known.filter(|known| known.content == content && known.wanted == wanted) {
            return known.facts.clone();
        }
        let parsed = Parsed { content, size: bytes.len(), wanted, facts: Arc::new(parse(wanted)) };
        self.fresh.lock().expect("nothing panics under this lock").push((key, parsed.clone()));
        parsed.facts
    }

    /// Hands the store what was parsed, and drops the files that are gone.
    pub fn finish(self, project: &Project, is_loaded: impl Fn(&SlashPath) -> bool) {
        if let Some((cache, shard)) = self.cache.zip(self.background.into_inner()) {
            cache.save(shard);
        }
        let Some(store) = self.store else { return };
        let fresh = self.fresh.into_inner().expect("nothing panics under this lock");
        let is_there = |path: &SlashPath| is_loaded(path) || project.listing.has_file(path);
        if fresh.is_empty() && self.known.keys().all(|(path, _)| is_there(path)) {
            return store.keep(&project.root, self.known);
        }
        let mut files = Arc::unwrap_or_clone(self.known);
        files.extend(fresh);
        let mut room = store.most_source_bytes;
        files.retain(|(path, _), parsed| {
            is_there(path) && room.checked_sub(parsed.size).map(|left| room = left).is_some()
        });
        store.keep(&project.root, Arc::new(files));
    }
}

#[cfg(test)]
mod tests {
    use fallow_host::{Host, MemoryHost};
    use fallow_project::OpenOptions;

    use super::*;
    use crate::Session;

    const MODULES: Wanted = Wanted { modules: true, ..Wanted::NOTHING };

    fn load(host: &Arc<MemoryHost>, store: &FactStore, root: &str, wanted: Wanted) -> Session {
        let project =
            Project::open(host.clone(), &OpenOptions { root: Some(root.to_owned()), ..OpenOptions::default() });
        Session::load_with(project.unwrap(), wanted, Keeping::InMemory(store))
    }

    /// For each file, whether the second session took the facts of the first.
    fn shared(first: &Session, second: &Session) -> Vec<bool> {
        first.modules.iter().zip(&second.modules).map(|(a, b)| Arc::ptr_eq(&a.facts, &b.facts)).collect()
    }

    #[test]
    fn only_changed_files_are_parsed_again() {
        let (host, store) = (Arc::new(MemoryHost::new(&[("a.ts", "let a"), ("b.ts", "let b")])), FactStore::default());
        let first = load(&host, &store, ".", Wanted { tokens: true, ..MODULES });
        host.write(&host.cwd().join("b.ts"), b"let c").unwrap();
        assert_eq!(shared(&first, &load(&host, &store, ".", MODULES)), [true, false]);
    }

    #[test]
    fn the_store_stays_within_its_bounds() {
        let host =
            Arc::new((0..5).fold(MemoryHost::default(), |host, root| host.with_file(&format!("{root}/a.ts"), "let a")));
        for (bytes, kept) in [(MOST_SOURCE_BYTES, 4), (12, 2), (4, 0)] {
            let store = FactStore::holding(bytes);
            (0..5).for_each(|root| drop(load(&host, &store, &root.to_string(), MODULES)));
            assert_eq!(store.projects().iter().map(|(_, files)| files.len()).sum::<usize>(), kept);
            assert_eq!(store.projects().last().unwrap().0.file_name(), "4");
        }
    }
}
