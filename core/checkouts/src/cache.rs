//! Where the pull requests of a repository are kept. `npm/github/cache.js` fills that place.

use fallow_host::{Host, SlashPath, user_folders};

use crate::Bounds;
use crate::address::{Api, is_repo};

/// Holds the head of the pull request that was fetched last.
pub(crate) const HEAD_FILE: &str = ".git/FALLOW_HEAD";
const HASH_BYTES: usize = 40;

/// The root of a repository's cache, and the head commit of the pull request that was fetched into it last.
pub fn cached(host: &dyn Host, repo: &str, bounds: Option<&Bounds>) -> Option<(SlashPath, String)> {
    let root = root_of(host, &Api::of(host).ok()?, Some(repo).filter(|repo| is_repo(repo))?, bounds)?;
    let head = host.read_text(&root.join(HEAD_FILE), HASH_BYTES as u64).ok().filter(|head| is_hash(head))?;
    Some((host.real_path(&root).ok()?, head))
}

/// GitHub ignores the case of names. A server's clients never see what its user fetched.
pub(crate) fn root_of(host: &dyn Host, api: &Api, repo: &str, bounds: Option<&Bounds>) -> Option<SlashPath> {
    let folder = if bounds.is_some() { "served-pulls" } else { "pulls" };
    Some(user_folders::cache(host)?.join(folder).join(&api.folder()).join(&repo.to_ascii_lowercase()))
}

pub(crate) fn is_hash(text: &str) -> bool {
    text.len() == HASH_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
