//! From the URL of a pull request to its two commits on this machine.

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use serde::Deserialize;
use serde_json::json;

use crate::Bounds;
use crate::address::{Api, PullAddress, is_repo};
use crate::cache::{self, HEAD_FILE, is_hash};
use crate::node::{self, Failure};

const DEFAULT_TIMEOUT_SECS: f64 = 30.0;
/// Beyond a day, Node's timers soon overflow.
const LONGEST_TIMEOUT_SECS: f64 = 86_400.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequest {
    /// One spelling, however it was typed.
    pub url: String,
    /// `owner/repo` of its base, as GitHub spells that today.
    pub repo: String,
    pub number: u64,
    pub title: String,
    /// The branch that it is to be merged into.
    pub base_ref: String,
    /// The commit of that branch at which its own change starts.
    pub base_sha: String,
    pub head_sha: String,
    /// A repository with an empty work tree, which has the files of these two commits.
    pub root: SlashPath,
}

/// What we read of the API's answer.
#[derive(Deserialize)]
struct Described {
    title: Option<String>,
    base: Base,
    head: Head,
    merge_commit_sha: Option<String>,
    commits: Option<u64>,
}

#[derive(Deserialize)]
struct Base {
    #[serde(rename = "ref")]
    branch: String,
    sha: String,
    repo: Repository,
}

/// Its repository is of no use: a fork may be gone, and the base's has the commits too.
#[derive(Deserialize)]
struct Head {
    sha: String,
}

#[derive(Deserialize)]
struct Repository {
    full_name: Option<String>,
    clone_url: String,
}

/// `owner/name`, as the URL has it.
pub fn repo_of_pull(host: &dyn Host, pr_url: &str) -> Result<String, Error> {
    Ok(PullAddress::parse(pr_url, &Api::of(host)?)?.repo)
}

/// Asks the API at `GITHUB_API_URL` about a pull request, and fetches what the cache lacks of it.
pub fn fetch(host: &dyn Host, pr_url: &str, bounds: Option<&Bounds>) -> Result<PullRequest, Error> {
    let api = Api::of(host)?;
    let address = PullAddress::parse(pr_url, &api)?;
    let url = address.url();
    bring(host, &api, address, bounds).map_err(|Failure { cause, help }| {
        let message = format!("cannot fetch {url}: {}", cause.replace(char::is_control, " "));
        Error { code: ErrorCode::PullRequestFailed, message, help }
    })
}

fn bring(host: &dyn Host, api: &Api, address: PullAddress, bounds: Option<&Bounds>) -> Result<PullRequest, Failure> {
    let timeout_secs = timeout_secs(host)?;
    let Described { title, base, head, merge_commit_sha, commits } = describe(host, api, &address, timeout_secs)?;
    bounds.map_or(Ok(()), |bounds| bounds.admit(&base.repo.clone_url))?;
    let address = PullAddress { repo: base.repo.full_name.unwrap_or(address.repo), ..address };
    let no_cache = |cause| Failure::new(cause, "Set FALLOW_CACHE_DIR to a folder that you can write to.");
    let root =
        cache::root_of(host, api, &address.repo, bounds).ok_or_else(|| no_cache("this user has no cache folder"))?;
    let request = json!({
        "root": root,
        "head_file": root.join(HEAD_FILE),
        "origin": format!("{}/{}.git", address.origin, address.repo),
        "remote": {
            "clone_url": base.repo.clone_url,
            "token_origin": api.git_origin(),
            "allows_files": api.is_loopback(),
            "timeout_secs": timeout_secs,
            "limits": bounds.map(Bounds::limits),
        },
        "base": base.sha,
        "head": head.sha,
        "merge": merge_commit_sha.filter(|sha| is_hash(sha)),
        "commits": commits,
    });
    let start = node::run(host, "./cache.js", &request)?;
    let (base_sha, root) =
        start.as_str().zip(host.real_path(&root).ok()).ok_or_else(|| no_cache("its cache was removed meanwhile"))?;
    Ok(PullRequest {
        url: address.url(),
        repo: address.repo,
        number: address.number,
        title: title.unwrap_or_default(),
        base_ref: base.branch,
        base_sha: base_sha.to_owned(),
        head_sha: head.sha,
        root,
    })
}

fn describe(host: &dyn Host, api: &Api, address: &PullAddress, timeout_secs: f64) -> Result<Described, Failure> {
    let url = format!("{}/repos/{}/pulls/{}", api.url, address.repo, address.number);
    let answer = node::run(host, "./api.js", &json!({ "url": url, "timeout_secs": timeout_secs }))?;
    // These go into paths and git's command lines.
    let is_sound = |Described { base, head, .. }: &Described| {
        is_hash(&base.sha) && is_hash(&head.sha) && base.repo.full_name.as_deref().is_none_or(is_repo)
    };
    Described::deserialize(answer).ok().filter(is_sound).ok_or_else(|| {
        let help = "Check GITHUB_API_URL. That of a GitHub Enterprise Server ends in /api/v3.";
        Failure::new(&format!("what {} answered is not a pull request", api.url), help)
    })
}

pub(crate) fn timeout_secs(host: &dyn Host) -> Result<f64, Failure> {
    let Some(text) = host.env("FALLOW_GITHUB_TIMEOUT_SECS").filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_TIMEOUT_SECS);
    };
    match text.trim().parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => Ok(seconds.min(LONGEST_TIMEOUT_SECS)),
        _ => Err(Failure::new(
            &format!("FALLOW_GITHUB_TIMEOUT_SECS is {text:?}"),
            "Set it to a number of seconds above 0.",
        )),
    }
}
