//! Keeps vectors on disk, in a folder for each project.
//!
//! Each chunk is a file that is named after the hash of its bytes and never changed, so runs can share the folder and a
//! damaged file is known at once. A cache that cannot be read or written only costs time.

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_write_error, user_folders};
use fallow_project::{Project, write_cache_file};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::vectors::{Key, Vector};

/// Goes up when a file changes in shape or meaning.
const VERSION: u64 = 1;
const EXTENSION: &str = ".vectors";
const MOST_FILES: usize = 32;

pub(crate) struct Cache<'a> {
    host: &'a dyn Host,
    folder: SlashPath,
    max_bytes: u64,
    /// The size of each file that was read or written.
    files: FxHashMap<String, u64>,
    /// Why some vectors are not kept.
    pub failure: Option<String>,
}

impl<'a> Cache<'a> {
    pub fn open(project: &'a Project, warnings: &mut Vec<String>) -> Option<Self> {
        let folder = if project.no_cache { None } else { folder_of(project, warnings) }?;
        let max_bytes = project.config.cache.max_bytes();
        Some(Self { host: &*project.host, folder, max_bytes, files: FxHashMap::default(), failure: None })
    }

    pub fn load(&mut self) -> FxHashMap<Key, Vector> {
        let mut known = FxHashMap::default();
        for name in file_names(self.host, &self.folder) {
            let path = self.folder.join(&name);
            let Ok(bytes) = self.host.read(&path, self.max_bytes) else { continue };
            if name == name_of(&bytes) {
                let mut rest = bytes.as_slice();
                known.extend(std::iter::from_fn(|| read_entry(&mut rest)));
                self.files.insert(name, bytes.len() as u64);
            } else {
                let _ = self.host.remove(&path);
            }
        }
        known
    }

    pub fn add(&mut self, entries: &[(Key, &Vector)]) {
        let room = self.max_bytes.saturating_sub(self.files.values().sum());
        if let Err(cause) = self.write(entries, room) {
            let folder = &self.folder;
            self.failure =
                Some(format!("Vectors are not kept in {folder}, since {cause}. The next run embeds them again."));
        }
    }

    /// Replaces all files with one that holds `live`, once they are many, or full, or half of the `known` is stale.
    pub fn compact(&mut self, live: &[(Key, &Vector)], known: usize) {
        let is_due = self.files.len() > MOST_FILES || known > 2 * live.len() || self.failure.is_some();
        if is_due && !live.is_empty() {
            let Ok(kept) = self.write(live, self.max_bytes) else { return };
            self.failure = None;
            for (name, _) in self.files.extract_if(|name, _| *name != kept) {
                let _ = self.host.remove(&self.folder.join(&name));
            }
        }
    }

    /// Gives the name of the new file.
    fn write(&mut self, entries: &[(Key, &Vector)], room: u64) -> Result<String, &'static str> {
        let mut bytes = Vec::new();
        for (key, vector) in entries {
            bytes.extend(key.to_le_bytes());
            bytes.push(vector.is_cut.into());
            bytes.extend((vector.values.len() as u32).to_le_bytes());
            bytes.extend(vector.values.iter().flat_map(|value| value.to_le_bytes()));
        }
        if bytes.len() as u64 > room {
            return Err("they exceed cache.maxSizeMb");
        }
        let name = name_of(&bytes);
        write_cache_file(self.host, &self.folder.join(&name), &bytes).map_err(|cause| describe_write_error(&cause))?;
        self.files.insert(name.clone(), bytes.len() as u64);
        Ok(name)
    }
}

/// Removes the project's vectors, and tells how many files held them.
pub fn clear_cache(project: &Project) -> Result<usize, Error> {
    let Some(folder) = folder_of(project, &mut Vec::new()) else { return Ok(0) };
    let names = file_names(&*project.host, &folder);
    for path in names.iter().map(|name| folder.join(name)) {
        project.host.remove(&path).map_err(|cause| {
            Error::new(ErrorCode::WriteFailed, format!("cannot remove {path}: {}", describe_write_error(&cause)))
                .with_help("Check the permissions of its folder.")
        })?;
    }
    Ok(names.len())
}

fn folder_of(project: &Project, warnings: &mut Vec<String>) -> Option<SlashPath> {
    let (host, root, name) = (&*project.host, &project.root, "vectors");
    let named = project.config.cache.named_folder(host, root, name, warnings);
    let shared = named.or_else(|| Some(user_folders::cache(host)?.join(name)))?;
    Some(shared.join(&format!("{:016x}", xxh3_64(root.as_bytes()))))
}

fn file_names(host: &dyn Host, folder: &SlashPath) -> Vec<String> {
    let names = host.list(folder).into_iter().flatten().map(|entry| entry.name);
    names.filter(|name| name.ends_with(EXTENSION)).collect()
}

fn name_of(bytes: &[u8]) -> String {
    format!("{:016x}{EXTENSION}", xxh3_64_with_seed(bytes, VERSION))
}

fn read_entry(bytes: &mut &[u8]) -> Option<(Key, Vector)> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (&is_cut, rest) = rest.split_first()?;
    let (count, rest) = rest.split_first_chunk()?;
    let (values, rest) = rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(2)?)?;
    *bytes = rest;
    let values = values.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    Some((Key::from_le_bytes(*key), Vector { values, is_cut: is_cut != 0 }))
}
