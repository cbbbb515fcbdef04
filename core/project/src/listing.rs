//! Every file of the project, in memory, so that later stages need not ask the disk.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use fallow_host::SlashPath;
use ignore::gitignore::Gitignore;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::glob::{self, Glob};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// Analyzed and reported on.
    Own,
    /// In a tool's dot-folder, or generated: read when something leads to it, and never reported on.
    Background,
    /// Matched by `ignorePatterns`: it resolves, and is never read.
    Excluded,
}

#[derive(Debug, Clone)]
pub struct ListedFile {
    pub path: SlashPath,
    pub visibility: Visibility,
    /// It is a link to a file outside the project.
    pub is_link: bool,
}

/// The `.gitignore` files that govern a folder, nearest first.
pub(crate) struct IgnoreChain {
    /// The absolute folder that the rules are relative to.
    pub dir: SlashPath,
    pub rules: Gitignore,
    pub outer: Option<Arc<IgnoreChain>>,
}

impl IgnoreChain {
    pub fn ignores(&self, absolute: &SlashPath, is_dir: bool) -> bool {
        std::iter::successors(Some(self), |chain| chain.outer.as_deref())
            .filter_map(|chain| Some(chain.rules.matched(absolute.below(&chain.dir)?, is_dir)))
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

#[derive(Default)]
pub struct Listing {
    root: SlashPath,
    /// Sorted by path, which puts the files below any folder side by side.
    files: Vec<ListedFile>,
    index: FxHashMap<SlashPath, usize>,
    dirs: FxHashMap<SlashPath, Option<Arc<IgnoreChain>>>,
    /// Linked files and folders, and where in the project each leads.
    links: BTreeMap<SlashPath, SlashPath>,
    /// Files and folders that exist and were left out.
    skipped: FxHashSet<SlashPath>,
}

/// What a walk found, in any order.
#[derive(Default)]
pub(crate) struct Found {
    pub files: Vec<ListedFile>,
    pub dirs: Vec<(SlashPath, Option<Arc<IgnoreChain>>)>,
    pub links: Vec<(SlashPath, SlashPath)>,
    pub skipped: Vec<SlashPath>,
}

impl Listing {
    pub(crate) fn new(root: SlashPath, found: Found) -> Self {
        let mut files = found.files;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Self {
            root,
            index: files.iter().enumerate().map(|(at, file)| (file.path.clone(), at)).collect(),
            files,
            dirs: found.dirs.into_iter().collect(),
            links: found.links.into_iter().collect(),
            skipped: found.skipped.into_iter().collect(),
        }
    }

    pub fn files(&self) -> &[ListedFile] {
        &self.files
    }

    pub fn get(&self, path: &str) -> Option<&ListedFile> {
        self.index.get(path).map(|&at| &self.files[at])
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.index.contains_key(path)
    }

    pub fn has_dir(&self, path: &str) -> bool {
        self.dirs.contains_key(path)
    }

    /// The files whose path starts with `prefix`, which need not end at a separator.
    pub fn files_starting_with(&self, prefix: &str) -> &[ListedFile] {
        let from = &self.files[self.files.partition_point(|file| file.path.as_str() < prefix)..];
        &from[..from.partition_point(|file| file.path.starts_with(prefix))]
    }

    pub fn files_below(&self, dir: &str) -> &[ListedFile] {
        if dir.is_empty() { &self.files } else { self.files_starting_with(&format!("{dir}/")) }
    }

    /// The files that `pattern`, a glob or a plain path, names when read from `dir`.
    pub fn glob(&self, dir: &SlashPath, pattern: &str) -> Vec<&SlashPath> {
        if let Some(file) = self.get(&self.without_links(dir.join(pattern))) {
            return vec![&file.path];
        }
        if !glob::has_wildcards(pattern) {
            return Vec::new();
        }
        let (dir, rest) = glob::anchor(dir, pattern);
        let (dir, glob) = (self.without_links(dir), Glob::new(rest));
        let paths = self.files_below(&dir).iter().map(|file| &file.path);
        paths.filter(|path| path.below(&dir).is_some_and(|rest| glob.matches(rest))).collect()
    }

    /// The links that lead to a file or folder of the project, and where each leads. They are not among the files.
    pub fn links(&self) -> &BTreeMap<SlashPath, SlashPath> {
        &self.links
    }

    /// Where a path leads once a link in it is followed.
    pub fn without_links(&self, path: SlashPath) -> SlashPath {
        if self.links.is_empty() || self.has_file(&path) {
            return path;
        }
        let through_link = |link: &str| Some(self.links.get(link)?.join(path.below(link)?));
        let real = through_link(&path).or_else(|| path.ancestors().find_map(through_link));
        real.unwrap_or(path)
    }

    /// Whether a link's path starts with `prefix`.
    pub fn has_link_starting_with(&self, prefix: &str) -> bool {
        self.links
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .next()
            .is_some_and(|(link, _)| link.starts_with(prefix))
    }

    /// Whether the walk passed over this path or a folder above it, or never could have seen it.
    pub fn was_skipped(&self, path: &SlashPath) -> bool {
        path.escapes() || self.skipped.contains(path) || path.ancestors().any(|dir| self.skipped.contains(dir))
    }

    /// Whether git would ignore a file at `path`, which need not exist: generated files are missing until a build.
    pub fn would_be_ignored(&self, path: &SlashPath) -> bool {
        let Some(Some(chain)) = path.ancestors().find_map(|dir| self.dirs.get(dir)) else {
            return false;
        };
        chain.ignores(&self.root.join(path), false)
            || path
                .ancestors()
                .filter(|above| !above.is_empty())
                .any(|above| chain.ignores(&self.root.join(above), true))
    }
}
