//! One reading of captures, as it is sent and stored.

use std::collections::BTreeSet;

use fallow_host::{Error, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::labels::{Labels, is_hex};

const MOST_PATH_BYTES: usize = 4096;
/// Keeps any sum finite, as JSON needs.
const MOST_SECONDS: f64 = 1e12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub version: u32,
    /// 32 hexadecimal digits: a hash of the captures' bytes and of the labels. A server keeps one upload for each.
    pub id: String,
    pub repo: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit_sha: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    pub format: Format,
    /// How many capture files were added up.
    pub captures: u32,
    pub observed_seconds: Option<f64>,
    pub has_blocks: bool,
    /// All calls of the product's functions, which leaves out tests.
    pub volume: u64,
    pub unmatched_scripts: u32,
    /// Captures and source maps that could not be used.
    pub unreadable_inputs: u32,
    pub files: Vec<UploadedFile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    V8,
    Istanbul,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UploadedFile {
    /// From the top of the repository.
    pub path: String,
    /// 16 hexadecimal digits, of its whole text.
    pub hash: String,
    /// Some capture was made from other text, and was left out.
    pub is_stale: bool,
    pub functions: Vec<UploadedFunction>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UploadedFunction {
    /// Such as `Cart.add`.
    pub name: String,
    /// 16 hexadecimal digits, of its name and its own text. No other function of the file has the same.
    pub hash: String,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// `None` when the captures cannot tell.
    pub calls: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub busiest_block: Option<u64>,
    /// `None` when the source itself ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolution_status: Option<Mapping>,
}

/// How far a source map can be trusted for one function, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mapping {
    Resolved,
    Fallback,
    Unresolved,
}

impl Upload {
    pub const VERSION: u32 = 1;
    pub const MOST_NAME_BYTES: usize = 512;

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let invalid = |cause: String| {
            Error::new(ErrorCode::InvalidParameters, format!("the upload is not valid: {cause}"))
                .with_help("Send captures with `fallow coverage upload`.")
        };
        let Versioned { version } = serde_json::from_slice(bytes).map_err(|cause| invalid(cause.to_string()))?;
        if version > Self::VERSION {
            let message = format!("the upload has version {version}, and this fallow reads up to {}", Self::VERSION);
            return Err(Error::new(ErrorCode::InvalidParameters, message).with_help("Update fallow on the server."));
        }
        let upload: Self = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(bytes))
            .map_err(|cause| invalid(cause.to_string()))?;
        upload.check().map_err(invalid)?;
        Ok(upload)
    }

    fn check(&self) -> Result<(), String> {
        require(self.version > 0, "`version` must be at least 1")?;
        require(is_hex(&self.id, 32..=32), "`id` must be 32 lowercase hexadecimal digits")?;
        let labels = Labels {
            repo: &self.repo,
            project_id: self.project_id.as_deref(),
            environment: self.environment.as_deref(),
            commit_sha: self.commit_sha.as_deref(),
        };
        labels.check()?;
        require(self.captures > 0, "`captures` must be at least 1")?;
        let is_span = |seconds| (0.0..=MOST_SECONDS).contains(&seconds);
        require(self.observed_seconds.is_none_or(is_span), "`observed_seconds` must be from 0 to 1e12")?;
        let mut paths = BTreeSet::new();
        for (at, file) in self.files.iter().enumerate() {
            let checked =
                require(paths.insert(&file.path), "path is that of an earlier file").and_then(|()| file.check());
            checked.map_err(|cause| format!("files[{at}].{cause}"))?;
        }
        let calls = self.files.iter().flat_map(|file| &file.functions).filter_map(|function| function.counts.calls);
        require(self.volume <= calls.fold(0, u64::saturating_add), "`volume` exceeds the calls of all its functions")
    }
}

impl UploadedFile {
    fn check(&self) -> Result<(), String> {
        const NO_HASH: &str = "hash must be 16 lowercase hexadecimal digits";
        let is_inside = self.path.split('/').all(|name| !matches!(name, "" | "." | ".."));
        require(is_inside && self.path.len() <= MOST_PATH_BYTES, "path must lead down from the top of the repository")?;
        require(is_hex(&self.hash, 16..=16), NO_HASH)?;
        let mut hashes = BTreeSet::new();
        for (at, UploadedFunction { name, hash, .. }) in self.functions.iter().enumerate() {
            require(name.len() <= Upload::MOST_NAME_BYTES, "name is too long")
                .and(require(is_hex(hash, 16..=16), NO_HASH))
                .and(require(hashes.insert(hash), "hash is that of an earlier function"))
                .map_err(|cause| format!("functions[{at}].{cause}"))?;
        }
        Ok(())
    }
}

fn require(holds: bool, cause: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause.to_owned()) }
}
