//! What a server lets other people make it fetch.

use fallow_host::{Error, ErrorCode, Host};
use serde_json::{Value, json};

use crate::address::{Api, origin_of};
use crate::node::Failure;

#[derive(Debug, Clone)]
pub struct Bounds {
    /// Such as `https://github.com`. A repository that is named without a host is on the first.
    origins: Vec<String>,
    allows_files: bool,
    /// For one fetch, and for one index.
    pub most_bytes: u64,
    most_secs: u32,
}

impl Bounds {
    /// Without any `git_hosts`, only that of `GITHUB_API_URL` is allowed.
    pub fn new(host: &dyn Host, git_hosts: &[String], most_bytes: u64, most_secs: u32) -> Result<Self, Error> {
        let origin = |written: &String| {
            origin_of(written).ok_or_else(|| {
                Error::new(
                    ErrorCode::InvalidCliArguments,
                    "--git-host takes the name of a host, or its http or https URL",
                )
                .with_help("Write it as github.com or https://git.example.com:8443.")
            })
        };
        let (api, mut origins) = (Api::of(host)?, git_hosts.iter().map(origin).collect::<Result<Vec<_>, _>>()?);
        let allows_files = origins.is_empty() && api.is_loopback();
        origins.extend(origins.is_empty().then(|| api.git_origin()));
        Ok(Self { origins, allows_files, most_bytes, most_secs })
    }

    pub(crate) fn first_origin(&self) -> &str {
        &self.origins[0]
    }

    /// Goes by the start of the text, which no parser of URLs can read as another host.
    pub(crate) fn admit(&self, clone_url: &str) -> Result<(), Failure> {
        let is_on = |origin: &String| clone_url.strip_prefix(origin.as_str()).is_some_and(|rest| rest.starts_with('/'));
        let is_file = clone_url.starts_with('/') || clone_url.starts_with("file:///");
        if self.origins.iter().any(is_on) || (self.allows_files && is_file) {
            return Ok(());
        }
        let cause = format!("its repository is not on an allowed git host ({})", self.origins.join(", "));
        Err(Failure::new(&cause, "Whoever runs the server can add one with --git-host."))
    }

    /// The `Limits` of `npm/github/git.js`.
    pub(crate) fn limits(&self) -> Value {
        json!({ "bytes": self.most_bytes, "secs": self.most_secs })
    }
}
