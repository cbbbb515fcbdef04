//! The newest commit of a repository's default branch, in a folder that lasts as long as it is needed.

use fallow_host::{Error, ErrorCode, Host, SlashPath, user_folders};
use serde::Deserialize;
use serde_json::json;

use crate::Bounds;
use crate::address::{Api, is_repo};
use crate::name::name_in;
use crate::node::{self, Failure};
use crate::pull_request::timeout_secs;

pub struct Head {
    /// `owner/name`.
    pub repo: String,
    /// A repository with an empty work tree.
    pub root: SlashPath,
    pub commit: String,
}

/// `written` is `owner/name` or, without `bounds`, any git URL.
pub fn with_head<T>(
    host: &dyn Host,
    written: &str,
    bounds: Option<&Bounds>,
    work: impl FnOnce(&Head) -> Result<T, Error>,
) -> Result<T, Error> {
    let api = Api::of(host)?;
    let (repo, url) = match name_in(written, &host.cwd()) {
        _ if is_repo(written) => {
            let origin = bounds.map_or_else(|| api.git_origin(), |it| it.first_origin().to_owned());
            (written.to_owned(), format!("{origin}/{written}.git"))
        }
        Some(repo) if bounds.is_none() && written.contains(':') && !written.starts_with('-') => {
            (repo, written.to_owned())
        }
        // It may hold credentials, so it is not repeated.
        _ => {
            return Err(Error::new(ErrorCode::InvalidParameters, "this names no repository")
                .with_help("Write it as OWNER/NAME."));
        }
    };
    let (root, commit) = bring(host, &api, &url, bounds).map_err(|Failure { cause, help }| {
        let message = format!("cannot index {repo}: {}", cause.replace(char::is_control, " "));
        Error { code: ErrorCode::IndexingFailed, message, help }
    })?;
    let head = Head { repo, root: SlashPath::new(&root), commit };
    let outcome = work(&head);
    // The next fetch removes what is left.
    let _ = node::run(host, "./head.js", &json!({ "discard": head.root }));
    outcome
}

/// The root and the commit.
fn bring(host: &dyn Host, api: &Api, url: &str, bounds: Option<&Bounds>) -> Result<(String, String), Failure> {
    let no_cache =
        || Failure::new("there is no cache folder", "Set FALLOW_CACHE_DIR to a folder that you can write to.");
    let request = json!({
        "folder": user_folders::cache(host).ok_or_else(no_cache)?.join("heads"),
        "remote": {
            "clone_url": url,
            "token_origin": api.git_origin(),
            "allows_files": bounds.is_none(),
            "timeout_secs": timeout_secs(host)?,
            "limits": bounds.map(Bounds::limits),
        },
    });
    Deserialize::deserialize(node::run(host, "./head.js", &request)?).map_err(|_| no_cache())
}
