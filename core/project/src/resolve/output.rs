//! From a file that a build writes back to the source it is built from.

use fallow_host::SlashPath;
use fallow_syntax::{Language, is_declaration_file};

use super::Resolver;
use crate::Package;
use crate::conventions::OUTPUT_FOLDERS;

const SOURCE_FOLDERS: &[&str] = &["src", "source", "lib", ""];
/// What builds put between a file's name and its extension, and the extensions themselves.
const OUTPUT_MARKS: &[&str] = &[
    "js",
    "mjs",
    "cjs",
    "jsx",
    "ts",
    "mts",
    "cts",
    "d",
    "min",
    "esm",
    "es",
    "umd",
    "module",
    "modern",
    "legacy",
    "development",
    "production",
    "dev",
    "prod",
    "esm-bundler",
    "esm-browser",
    "global",
    "iife",
];

impl Resolver<'_> {
    /// The listed files that `path` means or, when it lies in a build's output, the ones it is built from.
    pub(crate) fn source_of(&self, path: &SlashPath) -> Vec<SlashPath> {
        let files = self.listed(path);
        if !files.is_empty() || path.escapes() {
            return files;
        }
        let mut candidates = self.source_places(path).into_iter().flat_map(|place| {
            let stem = SlashPath::new(without_output_marks(&place));
            let sheet = place.strip_suffix(".css").map(|stem| SlashPath::new(&format!("{stem}.scss")));
            [Some(place), Some(stem), sheet].into_iter().flatten()
        });
        candidates.find_map(|place| Some(self.listed(&place)).filter(|files| !files.is_empty())).unwrap_or_default()
    }

    /// Where the source of an output path may be: first as tsconfig says, then by custom. `path` may hold a `*`.
    pub(crate) fn source_places(&self, path: &SlashPath) -> Vec<SlashPath> {
        let packages = &self.project.packages;
        let package = packages
            .at(path)
            .and_then(|package| package.parent)
            .map_or_else(|| packages.owner(path), |parent| &packages[parent]);
        let mut places = Vec::new();
        for config in self.tsconfigs.in_dir(&package.dir) {
            for rest in config.out_dirs.iter().filter(|dir| **dir != package.dir).filter_map(|dir| path.below(dir)) {
                places.extend(config.root_dir.iter().chain(config.included_dirs()).map(|dir| dir.join(rest)));
            }
        }
        let inside = path.below(&package.dir).unwrap_or_default();
        let top = inside.split('/').next().unwrap_or_default();
        let is_absent = !self.project.listing.has_dir(&package.dir.join(top));
        if is_absent
            && (OUTPUT_FOLDERS.contains(&top) || top.starts_with("dist") || top == "types" || !places.is_empty())
        {
            // Builds add a folder for each format or target, as in `dist/esm/node/`.
            for rest in
                inside.match_indices('/').take(3).map(|(at, _)| &inside[at + 1..]).chain((top == inside).then_some(""))
            {
                let folders = SOURCE_FOLDERS.iter().filter(|folder| !folder.is_empty() || !rest.is_empty());
                places.extend(folders.map(|folder| package.dir.join(folder).join(rest)));
            }
        }
        places
    }

    /// For a bundle whose name says nothing: the source named after the subpath that exports it.
    pub(crate) fn guess_source(&self, package: &Package, subpath: &str) -> Vec<SlashPath> {
        let names: &[&str] = if subpath == "." { &["index", "main"] } else { &[subpath] };
        let places =
            SOURCE_FOLDERS.iter().flat_map(|folder| names.iter().map(move |name| package.dir.join(folder).join(name)));
        let is_code = |file: &SlashPath| Language::of(file).is_some() && !is_declaration_file(file);
        places.map(|place| self.listed(&place)).find(|files| files.iter().any(is_code)).unwrap_or_default()
    }
}

/// `dist/index.esm.min.js` without everything after `index`.
pub(crate) fn without_output_marks(mut path: &str) -> &str {
    while let Some((stem, _)) = path.rsplit_once('.').filter(|(_, mark)| OUTPUT_MARKS.contains(mark)) {
        path = stem;
    }
    path
}
