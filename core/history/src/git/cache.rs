//! Keeps what each commit changed, by its hash. A commit never changes, so one file serves every HEAD, window, branch
//! and work tree of a repository. A cache that cannot be read or written only costs time.

use fallow_host::{Host, SlashPath};
use fallow_project::write_cache_file;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::log::Record;
use crate::Reader;

/// Goes up when a record changes in shape or meaning.
const VERSION: u32 = 1;
/// The files of the work tree that change what git says of a commit.
const INPUTS: [&str; 2] = [".mailmap", ".gitattributes"];

pub(super) struct Cache<'a> {
    host: &'a dyn Host,
    file: SlashPath,
    /// A hash of all that the records depend on besides their commits.
    inputs: u64,
    max_bytes: u64,
}

impl<'a> Cache<'a> {
    pub fn open(
        reader: &'a Reader,
        top: &SlashPath,
        git_folder: &SlashPath,
        is_partial: bool,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let (host, config) = (&*reader.host, reader.cache.as_ref()?);
        let file = match config.named_folder(host, &reader.root, "history", warnings) {
            // Other repositories may use the same folder.
            Some(dir) => dir.join(&format!("{:016x}", xxh3_64(git_folder.as_bytes()))),
            None => git_folder.join("fallow/history"),
        };
        let inputs = INPUTS.iter().fold(u64::from(is_partial), |seed, name| {
            xxh3_64_with_seed(&host.read(&top.join(name), u64::from(u32::MAX)).unwrap_or_default(), seed)
        });
        Some(Self { host, file, inputs, max_bytes: config.max_bytes() })
    }

    pub fn load(&self) -> FxHashMap<String, Record> {
        let text = self.host.read_text(&self.file, self.max_bytes).unwrap_or_default();
        let intact = text.split_once('\n').filter(|(header, body)| *header == self.header(body));
        let records: Vec<Record> = intact.and_then(|(_, body)| serde_json::from_str(body).ok()).unwrap_or_default();
        records.into_iter().map(|record| (record.hash.clone(), record)).collect()
    }

    /// Commits from before `keep_from` are forgotten.
    pub fn save(&self, records: &FxHashMap<String, Record>, keep_from: i64) {
        let mut kept: Vec<&Record> = records.values().filter(|record| record.committed >= keep_from).collect();
        kept.sort_unstable_by_key(|record| &record.hash);
        let body = serde_json::to_string(&kept).expect("records are plain data");
        let text = format!("{}\n{body}", self.header(&body));
        if text.len() as u64 <= self.max_bytes {
            let _ = write_cache_file(self.host, &self.file, text.as_bytes());
        }
    }

    fn header(&self, body: &str) -> String {
        format!("fallow-history {VERSION} {:016x}", xxh3_64_with_seed(body.as_bytes(), self.inputs))
    }
}
