//! A host that remembers what a run looked at. Only a change to one of those things can change the run's answer, so a
//! watch needs no rules of its own for what to ignore.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use fallow_host::{DirEntry, EntryKind, Host, SlashPath};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    Content { max_bytes: u64 },
    Part { offset: u64, length: u32 },
    Entries,
    Kind,
}

/// A hash of what the host said, or `None` for a failure.
type Answer = Option<u64>;

#[derive(Default)]
pub(super) struct Seen {
    answers: BTreeMap<(SlashPath, Question), Answer>,
    /// Caches and reports, which must not start the next run.
    written: BTreeSet<SlashPath>,
}

impl Seen {
    /// Whether anything at or below the `touched` paths, or the entries beside them, would now look different.
    pub fn has_changed(&self, host: &dyn Host, touched: &[String]) -> bool {
        let touched: BTreeSet<SlashPath> = touched.iter().map(|path| SlashPath::new(path)).collect();
        let holders: BTreeSet<SlashPath> = touched.iter().map(SlashPath::dir).collect();
        self.answers.iter().any(|((path, question), answer)| {
            let is_touched = touched.contains(path)
                || (*question == Question::Entries && holders.contains(path))
                || path.ancestors().any(|above| touched.contains(above));
            is_touched && ask(host, path, *question) != *answer
        })
    }

    pub fn has_same_contents(&self, other: &Self) -> bool {
        self.contents().eq(other.contents())
    }

    fn contents(&self) -> impl Iterator<Item = (&SlashPath, u64)> {
        let reads = self.answers.iter().filter(|((_, question), _)| question.is_read());
        reads.filter_map(|((path, _), answer)| Some((path, (*answer)?)))
    }

    /// The folders in which a change would show. Of installed packages, only their coming and going is followed.
    pub fn folders(&self, host: &dyn Host, root: &SlashPath) -> Vec<String> {
        let mut holders = BTreeSet::from([root.clone()]);
        for ((path, question), answer) in &self.answers {
            let holder = if *question == Question::Entries { path.clone() } else { path.dir() };
            let holder =
                holder.find(PACKAGES).map(|at| SlashPath::new(&holder[..at + PACKAGES.len()])).unwrap_or(holder);
            // Searches upwards go through every folder above the root.
            if holder.below(root).is_some() || (question.is_read() && answer.is_some()) {
                holders.insert(holder);
            }
        }
        let exists = |folder: &SlashPath| folder == root || host.kind(folder).is_ok_and(|kind| kind == EntryKind::Dir);
        let nearest = |holder: &SlashPath| {
            std::iter::once(holder.as_str()).chain(holder.ancestors()).map(SlashPath::new).find(exists)
        };
        BTreeSet::from_iter(holders.iter().filter_map(nearest)).iter().map(SlashPath::to_string).collect()
    }
}

const PACKAGES: &str = "/node_modules/";

impl Question {
    fn is_read(self) -> bool {
        matches!(self, Self::Content { .. } | Self::Part { .. })
    }
}

fn ask(host: &dyn Host, path: &SlashPath, question: Question) -> Answer {
    match question {
        Question::Content { max_bytes } => host.read(path, max_bytes).ok().map(|bytes| xxh3_64(&bytes)),
        Question::Part { offset, length } => host.read_part(path, offset, length).ok().map(|bytes| xxh3_64(&bytes)),
        Question::Entries => host.list(path).ok().map(|entries| hash_in_any_order(&entries)),
        Question::Kind => host.kind(path).ok().map(|kind| kind as u64),
    }
}

fn hash_in_any_order(entries: &[DirEntry]) -> u64 {
    entries.iter().fold(0, |hash, entry| hash ^ xxh3_64(entry.name.as_bytes()).wrapping_add(entry.kind as u64))
}

pub(super) struct Witness {
    host: Arc<dyn Host>,
    seen: Mutex<Seen>,
}

impl Witness {
    pub fn after(earlier: &Seen, host: Arc<dyn Host>) -> Self {
        Self { host, seen: Mutex::new(Seen { written: earlier.written.clone(), ..Seen::default() }) }
    }

    pub fn finish(&self) -> Seen {
        let Seen { mut answers, written } = std::mem::take(&mut *self.seen());
        answers.retain(|(path, _), _| !written.contains(path));
        Seen { answers, written }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("nothing panics under this lock")
    }

    /// The first answer stays, so that a file which changes between two reads is found to have changed.
    fn note<T>(
        &self,
        (path, question): (&SlashPath, Question),
        result: io::Result<T>,
        hash: impl FnOnce(&T) -> u64,
    ) -> io::Result<T> {
        let answer = result.as_ref().ok().map(hash);
        self.seen().answers.entry((path.clone(), question)).or_insert(answer);
        result
    }
}

impl Host for Witness {
    fallow_host::forward!(host: real_path, run, run_with_input, cwd, env, clock_ms, unix_time, make_dirs);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.note((path, Question::Content { max_bytes }), self.host.read(path, max_bytes), |bytes| xxh3_64(bytes))
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        let part = self.host.read_part(path, offset, length);
        self.note((path, Question::Part { offset, length }), part, |bytes| xxh3_64(bytes))
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.note((dir, Question::Entries), self.host.list(dir), |entries| hash_in_any_order(entries))
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.note((path, Question::Kind), self.host.kind(path), |&kind| kind as u64)
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        self.seen().written.insert(path.clone());
        self.host.write_staged(path, bytes, staging)
    }
}
