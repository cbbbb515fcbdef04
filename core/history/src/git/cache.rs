//! Keeps what each commit changed, by its hash. A commit never changes, so one file serves every HEAD, window, branch
//! and work tree of a repository. A cache that cannot be read or written only costs time.

use std::io;

use fallow_host::{Host, SlashPath};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::log::Record;
use crate::Reader;

/// Goes up when a record changes in shape or meaning.
const VERSION: u32 = 1;
const DEFAULT_MAX_SIZE_MB: u32 = 256;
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
        let named = host.env("FALLOW_CACHE_DIR").filter(|dir| !dir.is_empty()).map(|dir| reader.root.join(&dir));
        let named = named.map(|dir| dir.join("history")).or_else(|| {
            let written = config.dir.as_ref()?;
            let dir = Some(reader.root.join(written).join("history")).filter(|dir| is_inside(host, dir, &reader.root));
            warnings.extend(dir.is_none().then(|| {
                format!("`cache.dir` is ignored, because '{written}' is outside the project. Use FALLOW_CACHE_DIR.")
            }));
            dir
        });
        let file = match named {
            // Other repositories may use the same folder.
            Some(dir) => dir.join(&format!("{:016x}", xxh3_64(git_folder.as_bytes()))),
            None => git_folder.join("fallow/history"),
        };
        let inputs = INPUTS.iter().fold(u64::from(is_partial), |seed, name| {
            xxh3_64_with_seed(&host.read(&top.join(name), u64::from(u32::MAX)).unwrap_or_default(), seed)
        });
        let max_bytes = u64::from(config.max_size_mb.unwrap_or(DEFAULT_MAX_SIZE_MB)) << 20;
        Some(Self { host, file, inputs, max_bytes })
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
            let _ = self.write(&text);
        }
    }

    fn header(&self, body: &str) -> String {
        format!("fallow-history {VERSION} {:016x}", xxh3_64_with_seed(body.as_bytes(), self.inputs))
    }

    /// Not `Host::write`, which follows a link that a repository may have put in the file's place.
    fn write(&self, text: &str) -> io::Result<()> {
        let dir = self.file.dir();
        self.host.make_dirs(&dir)?;
        let ignore_file = dir.join(".gitignore");
        if self.host.kind(&ignore_file).is_err() {
            self.host.write_staged(&ignore_file, b"*\n", &dir)?;
        }
        self.host.write_staged(&self.file, text.as_bytes(), &dir)
    }
}

/// Whether a folder, which may not exist yet, stays below `root` once links are followed.
fn is_inside(host: &dyn Host, dir: &SlashPath, root: &SlashPath) -> bool {
    let mut folders = std::iter::once(dir.as_str()).chain(dir.ancestors());
    let nearest = folders.find_map(|folder| host.real_path(&SlashPath::new(folder)).ok());
    dir.below(root).is_some() && nearest.is_some_and(|real| real == *root || real.below(root).is_some())
}
