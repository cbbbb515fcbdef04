//! From a path as imports write it to the file it means: extensions, `.js` for `.ts`, and folders.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fallow_host::{EntryKind, SlashPath};
use fallow_syntax::{Language, SCRIPT_EXTENSIONS, is_declaration_file};
use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric};
use rustc_hash::FxHashMap;

use super::{Resolution, Resolver};
use crate::conventions::OUTPUT_FOLDERS;
use crate::{Listing, Project};

/// Tried after the script extensions.
const OTHER_EXTENSIONS: &[&str] = &["d.ts", "json", "vue", "svelte", "node", "gts", "gjs", "coffee"];

/// What TypeScript tries when an import names the file that it will emit.
const EMITTED_FROM: &[(&str, &[&str])] = &[
    (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx", ".ts", ".jsx", ".d.ts"]),
    (".mjs", &[".mts", ".mjs", ".d.mts"]),
    (".cjs", &[".cts", ".cjs", ".d.cts"]),
];

pub(super) struct FileFinder(ResolverGeneric<ListingFileSystem>);

impl FileFinder {
    pub fn new(project: &Project) -> Self {
        let mains = project.packages.iter().filter_map(|package| {
            let main = package.manifest.text("main")?;
            Some((package.manifest_path(), serde_json::json!({ "main": main }).to_string()))
        });
        let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect::<Vec<_>>();
        let options = ResolveOptions {
            extensions: SCRIPT_EXTENSIONS
                .iter()
                .chain(OTHER_EXTENSIONS)
                .map(|extension| format!(".{extension}"))
                .collect(),
            extension_alias: EMITTED_FROM
                .iter()
                .map(|(emitted, sources)| ((*emitted).to_owned(), owned(sources)))
                .collect(),
            symlinks: false,
            node_path: false,
            ..ResolveOptions::default()
        };
        let file_system = ListingFileSystem { listing: Arc::clone(&project.listing), manifests: mains.collect() };
        Self(ResolverGeneric::new_with_file_system(file_system, options))
    }

    fn find(&self, path: &SlashPath) -> Option<SlashPath> {
        let found = self.0.resolve("/", &format!("./{}", path.as_str())).ok()?;
        Some(project_path(found.path()))
    }
}

impl Resolver<'_> {
    /// The listed file that `path` means, and the other half when it is a script with its declarations beside it.
    pub(crate) fn listed(&self, path: &SlashPath) -> Vec<SlashPath> {
        let listing = &self.project.listing;
        if path.escapes() {
            return Vec::new();
        }
        let path = listing.without_links(path.clone());
        // Most misses, and most hits, are plain from the names that start like the one asked for.
        let stem = EMITTED_FROM.iter().find_map(|(emitted, _)| path.strip_suffix(emitted)).unwrap_or(&path);
        let by_names = || match listing.files_starting_with(stem) {
            [] => None,
            [only] if only.path == path => Some(path.clone()),
            _ => self.files.find(&path),
        };
        let found = match listing.has_link_starting_with(stem) {
            true => self.files.find(&path),
            false => typescript_for(listing, &path).or_else(by_names),
        };
        let mut files = Vec::from_iter(found.map(|file| listing.without_links(file)));
        if listing.has_file(&path) && !files.contains(&path) {
            files.push(path);
        }
        if let Some((stem, extension)) = files.first().and_then(|file| file.rsplit_once('.')) {
            let declarations = match extension {
                "js" | "jsx" => Some(format!("{stem}.d.ts")),
                "mjs" | "cjs" => Some(format!("{stem}.d.{}ts", &extension[..1])),
                _ => None,
            };
            files.extend(declarations.and_then(|path| listing.get(&path)).map(|file| file.path.clone()));
        }
        files
    }

    /// A file that the listing does not have: ignored, outside the root, or yet to be generated.
    pub(super) fn unlisted(&self, path: &SlashPath) -> Option<Resolution> {
        let project = self.project;
        let in_package = path.below(&project.packages.owner(path).dir).unwrap_or(path);
        let is_output = in_package.split('/').rev().skip(1).any(|folder| folder == "dist" || folder == "node_modules")
            || in_package.split_once('/').is_some_and(|(top, _)| {
                OUTPUT_FOLDERS.contains(&top)
                    && top != "lib"
                    && !project.listing.has_dir(&path[..path.len() - in_package.len() + top.len()])
            });
        if is_output {
            return Some(Resolution::default());
        }
        let stem = path.strip_suffix(".js").unwrap_or(path);
        let extensions = || SCRIPT_EXTENSIONS.iter().chain(OTHER_EXTENSIONS);
        let spellings: Vec<SlashPath> = std::iter::once(path.clone())
            .chain(extensions().map(|extension| SlashPath::new(&format!("{stem}.{extension}"))))
            .chain(extensions().map(|extension| path.join(&format!("index.{extension}"))))
            .collect();
        let is_file =
            |path: &SlashPath| project.host.kind(&project.root.join(path)).is_ok_and(|kind| kind == EntryKind::File);
        if let Some(file) = spellings.iter().find(|path| project.listing.was_skipped(path) && is_file(path)) {
            let is_source = !file.escapes() && Language::of(file).is_some() && !is_declaration_file(file);
            return Some(Resolution {
                files: is_source.then(|| file.clone()).into_iter().collect(),
                ..Resolution::default()
            });
        }
        // Projects that compile in place ignore `*.js`, which says nothing about a missing source file.
        let has_own_extension =
            !path.extension().is_empty() && path.extension() != "js" && project.listing.would_be_ignored(path);
        (has_own_extension
            || project.listing.would_be_ignored(&spellings[1])
            || project.listing.would_be_ignored(&path.join("index.ts")))
        .then(Resolution::default)
    }
}

/// The commonest case, and what a full search would try first: `a.js`, or an `a` that is no file, means `a.ts` or `a.tsx`.
fn typescript_for(listing: &Listing, path: &SlashPath) -> Option<SlashPath> {
    let stem = path.strip_suffix(".js").or((path.extension().is_empty() && !listing.has_file(path)).then_some(path))?;
    let mut name = String::with_capacity(stem.len() + ".tsx".len());
    name.extend([stem, ".ts"]);
    let found = listing.get(&name).or_else(|| listing.get(&(name + "x")));
    found.map(|file| file.path.clone())
}

/// The listing as a file system whose root is the project's.
#[derive(Default)]
struct ListingFileSystem {
    listing: Arc<Listing>,
    /// Only `main` matters for a folder, and a broken manifest must not fail the files around it.
    manifests: FxHashMap<SlashPath, String>,
}

fn project_path(path: &Path) -> SlashPath {
    SlashPath::new(path.to_string_lossy().trim_start_matches(['/', '\\']))
}

impl FileSystem for ListingFileSystem {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.manifests.get(&project_path(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let mut path = project_path(path);
        if self.listing.has_link_starting_with(&path) {
            path = self.listing.without_links(path);
        }
        match (self.listing.has_file(&path), self.listing.has_dir(&path)) {
            (false, false) => Err(io::ErrorKind::NotFound.into()),
            (is_file, is_dir) => Ok(FileMetadata::new(is_file, is_dir, false)),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _path: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
