//! Where the project lay when it ran: here, in a container, on a CI runner, behind a web server.

use std::collections::{BTreeMap, BTreeSet};

use fallow_health::below_coverage_root;
use fallow_host::SlashPath;

use crate::ledger::Ledger;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RootId(usize);

impl RootId {
    /// The project's own root, or the one that the user named.
    pub const KNOWN: Self = Self(0);
}

pub(crate) struct Roots(Vec<(RootId, SlashPath)>);

impl Roots {
    pub fn known(roots: &[SlashPath]) -> Self {
        Self(roots.iter().map(|root| (RootId::KNOWN, root.clone())).collect())
    }

    /// The root that holds a recorded path, and the path from there.
    pub fn place(&self, path: &SlashPath) -> Option<(RootId, SlashPath)> {
        self.places(path).next()
    }

    /// As [`Self::place`], for each root that holds the path.
    pub fn places(&self, path: &SlashPath) -> impl Iterator<Item = (RootId, SlashPath)> {
        let relative = (!path.is_absolute()).then(|| (RootId::KNOWN, path.clone()));
        let below = |(id, root): &(RootId, SlashPath)| Some((*id, SlashPath::new(below_coverage_root(path, root)?)));
        relative.into_iter().chain(self.0.iter().filter_map(below))
    }

    /// Whether a recorded path leads into a dependency or a package manager. The project itself may lie in a `node_modules`.
    pub fn is_dependency(&self, path: &SlashPath) -> bool {
        let rest = self.place(path).map(|(_, rest)| rest);
        let path = rest.as_ref().unwrap_or(path);
        let is_package_manager =
            path.contains("/node/corepack/") || path.ends_with(".pnp.cjs") || path.ends_with(".pnp.loader.mjs");
        is_package_manager || path.split('/').any(|name| matches!(name, "node_modules" | ".yarn"))
    }

    /// Adds the folders that stand for the root in `paths`: each time the one that explains the most paths, unless
    /// another explains the same ones. `exists` takes a path from the root.
    pub fn infer(&mut self, paths: BTreeSet<SlashPath>, exists: impl Fn(&str) -> bool, ledger: &mut Ledger) {
        let is_placed = |path: &SlashPath| self.places(path).any(|(_, rest)| exists(&rest));
        let open: Vec<&SlashPath> = paths.iter().filter(|path| !is_placed(path) && !self.is_dependency(path)).collect();
        let mut explained: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (at, path) in open.iter().enumerate() {
            for folder in path.ancestors().filter(|folder| path.below(folder).is_some_and(&exists)) {
                explained.entry(folder).or_default().push(at);
            }
        }
        let mut folders: Vec<_> = explained.into_iter().collect();
        folders.sort_by_key(|(folder, paths)| (std::cmp::Reverse(paths.len()), paths[0], *folder));
        let mut is_taken = vec![false; open.len()];
        for (at, (folder, paths)) in folders.iter().enumerate() {
            if paths.iter().any(|&path| is_taken[path]) {
                continue;
            }
            match folders.get(at + 1).filter(|rival| rival.1 == *paths) {
                Some((rival, _)) => ledger.problem(
                    open[paths[0]],
                    format!(
                        "Either {folder} or {rival} could stand for the project's root. Name it with --coverage-root."
                    ),
                ),
                None => self.0.push((RootId(self.0.len()), SlashPath::new(folder))),
            }
            paths.iter().for_each(|&path| is_taken[path] = true);
        }
    }
}

/// The path in a script's URL or in a source's name, without its query. `None` for any scheme but those of files and
/// of the web, such as `node:`.
pub(crate) fn path_of(url: &str) -> Option<SlashPath> {
    let Some((scheme, rest)) = split_scheme(url) else { return Some(SlashPath::new(url)) };
    let rest = rest.strip_prefix("//")?;
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let path = decoded(without_query(path));
    match (scheme, path.as_bytes()) {
        ("file", [b'/', drive, b':', ..]) if drive.is_ascii_alphabetic() => Some(SlashPath::new(&path[1..])),
        ("file", _) if !matches!(host, "" | "localhost") => Some(SlashPath::new(&format!("//{host}{path}"))),
        // Vite serves what lies outside its root by the full path.
        ("file" | "http" | "https", _) => Some(SlashPath::new(path.strip_prefix("/@fs").unwrap_or(&path))),
        _ => None,
    }
}

/// The path in `//app/./src/a.ts?1f2e` (webpack) or `///[project]/src/a.ts` (Turbopack).
pub(crate) fn bundler_path(name: &str) -> String {
    let name = decoded(without_query(name));
    let name = name.strip_prefix("//").unwrap_or(&name);
    // A namespace can be a scoped package's name.
    let segments = if name.starts_with('@') { 3 } else { 2 };
    let path =
        name.split_once("/./").map(|(_, path)| path).or_else(|| name.splitn(segments, '/').last()).unwrap_or(name);
    path.strip_prefix("[project]/").unwrap_or(path).to_owned()
}

/// A single letter is a drive.
pub(crate) fn split_scheme(url: &str) -> Option<(&str, &str)> {
    let is_scheme = |name: &str| name.len() > 1 && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    url.split_once(':').filter(|(name, _)| is_scheme(name))
}

pub(crate) fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

pub(crate) fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
