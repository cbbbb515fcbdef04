//! A repository as a store keeps it: the text of one commit, from which any server can answer without a checkout.

use std::collections::BTreeSet;
use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, MemoryHost, SlashPath};
use fallow_project::{Project, Visibility};
use fallow_prose::Page;
use fallow_syntax::Language;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::packages::{imported_by, published_by};
use crate::store::{key_of, to_json};

/// Past this, a JSON or YAML file is data rather than settings.
const MOST_SETTINGS_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct IndexedRepo {
    /// `owner/name`.
    pub name: String,
    /// Absent for a folder without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// In seconds since 1970.
    pub indexed_at: u64,
    /// The version of fallow that did it.
    pub indexed_by: String,
    /// Of its name and its files.
    pub digest: String,
    pub files: usize,
    pub pages: usize,
    pub bytes: u64,
    pub packages: Vec<String>,
    /// The packages that its examples import.
    pub imports: Vec<String>,
    /// The repositories that it documents whatever it imports, in lower case.
    pub describes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub repo: IndexedRepo,
    /// Paths and texts. A file that docs can only point at has no text.
    pub files: Vec<(String, String)>,
}

/// A snapshot as a project on a host of its own.
#[derive(Clone)]
pub struct SnapshotView {
    pub repo: IndexedRepo,
    pub host: Arc<dyn Host>,
    pub root: SlashPath,
}

impl IndexedRepo {
    pub(crate) fn documents(&self, repo: &str, packages: &[String]) -> bool {
        let repo = repo.to_lowercase();
        self.name.to_lowercase() != repo
            && (self.describes.contains(&repo) || self.imports.iter().any(|it| packages.contains(it)))
    }
}

impl Snapshot {
    /// `repo` has the name, commit and time, and the rest is filled in.
    pub fn of(project: &Project, repo: IndexedRepo, most_bytes: u64) -> Result<Self, Error> {
        let (mut files, mut imports, mut pages, mut bytes) = (Vec::new(), BTreeSet::new(), 0, 0);
        for file in project.listing.files().iter().filter(|file| !file.is_link) {
            let Some(text) = kept_text(project, &file.path, file.visibility) else { continue };
            bytes += (file.path.len() + text.len()) as u64;
            if bytes > most_bytes {
                let message =
                    format!("cannot index {}: it has over {} MB of code and docs", repo.name, most_bytes >> 20);
                return Err(Error::new(ErrorCode::IndexingFailed, message)
                    .with_help("Raise --max-repo-size, or leave some of it out with `ignorePatterns`."));
            }
            if fallow_prose::is_page(&file.path) {
                pages += 1;
                imports.extend(imported_by(&Page::parse(file.path.clone(), text.clone())));
            }
            files.push((file.path.to_string(), text));
        }
        let digest = key_of(&to_json(&(repo.name.to_lowercase(), &files)));
        let (packages, imports) = (published_by(project), Vec::from_iter(imports));
        Ok(Self { repo: IndexedRepo { digest, files: files.len(), pages, bytes, packages, imports, ..repo }, files })
    }

    pub(crate) fn into_view(self) -> SnapshotView {
        let root = root_of(&self.repo);
        let add = |host: MemoryHost, (path, text): (String, String)| host.with_file(&root.join(&path), text);
        // An empty repository needs a folder too.
        let host = MemoryHost::default().with_file(&root.join(".gitkeep"), "");
        SnapshotView::new(self.repo, Arc::new(self.files.into_iter().fold(host, add)))
    }
}

impl SnapshotView {
    pub(crate) fn new(repo: IndexedRepo, host: Arc<dyn Host>) -> Self {
        Self { root: root_of(&repo), repo, host }
    }
}

/// Parsed files are kept by root, so each repository has its own.
fn root_of(repo: &IndexedRepo) -> SlashPath {
    SlashPath::new("/indexed").join(&repo.name.to_lowercase())
}

/// `None` leaves the file out, since an empty one would be misread.
fn kept_text(project: &Project, path: &SlashPath, visibility: Visibility) -> Option<String> {
    let is_code = Language::of(path).is_some() || matches!(path.extension(), "py" | "pyi" | "rs" | "go");
    let is_setting = matches!(path.extension(), "json" | "jsonc" | "yaml" | "yml" | "toml" | "cfg" | "mod");
    if is_setting {
        project.read_text(path).ok().filter(|text| text.len() <= MOST_SETTINGS_BYTES)
    } else if visibility != Visibility::Excluded && (is_code || fallow_prose::is_page(path)) {
        project.read_text(path).ok()
    } else {
        Some(String::new())
    }
}
