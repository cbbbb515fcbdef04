//! What the caches on disk share: where the user wants them, how large they may be, and how a file of one is written.

use std::io;

use fallow_host::{Host, SlashPath};

use crate::{CacheConfig, find_repository};

const DEFAULT_MAX_SIZE_MB: u32 = 256;

impl CacheConfig {
    /// The folder of the cache called `name`, if the environment or the config says where caches go.
    pub fn named_folder(
        &self,
        host: &dyn Host,
        root: &SlashPath,
        name: &str,
        warnings: &mut Vec<String>,
    ) -> Option<SlashPath> {
        let named = host.env("FALLOW_CACHE_DIR").filter(|dir| !dir.is_empty());
        named.map(|dir| root.join(&dir).join(name)).or_else(|| {
            let written = self.dir.as_ref()?;
            let dir = Some(root.join(written).join(name)).filter(|dir| is_inside(host, dir, root));
            warnings.extend(dir.is_none().then(|| {
                format!("`cache.dir` is ignored, because '{written}' is outside the project. Use FALLOW_CACHE_DIR.")
            }));
            dir
        })
    }

    pub fn max_bytes(&self) -> u64 {
        u64::from(self.max_size_mb.unwrap_or(DEFAULT_MAX_SIZE_MB)) << 20
    }
}

/// The git folder of the work tree that holds `root`. In a linked work tree or a submodule, `.git` is a file that names it.
pub fn git_folder(host: &dyn Host, root: &SlashPath) -> Option<SlashPath> {
    let top = find_repository(host, root)?;
    let dot_git = top.join(".git");
    match host.read_text(&dot_git, 4096) {
        Ok(text) => Some(top.join(text.strip_prefix("gitdir:")?.trim())),
        Err(_) => Some(dot_git),
    }
    .filter(|folder| host.kind(&folder.join("HEAD")).is_ok())
}

/// Not `Host::write`, which follows a link that a repository may have put in the file's place.
pub fn write_cache_file(host: &dyn Host, file: &SlashPath, bytes: &[u8]) -> io::Result<()> {
    let dir = file.dir();
    host.make_dirs(&dir)?;
    let ignore_file = dir.join(".gitignore");
    if host.kind(&ignore_file).is_err() {
        host.write_staged(&ignore_file, b"*\n", &dir)?;
    }
    host.write_staged(file, bytes, &dir)
}

/// Whether a folder, which may not exist yet, stays below `root` once links are followed.
fn is_inside(host: &dyn Host, dir: &SlashPath, root: &SlashPath) -> bool {
    let mut folders = std::iter::once(dir.as_str()).chain(dir.ancestors());
    let nearest = folders.find_map(|folder| host.real_path(&SlashPath::new(folder)).ok());
    dir.below(root).is_some() && nearest.is_some_and(|real| real == *root || real.below(root).is_some())
}
