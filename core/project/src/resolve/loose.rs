//! References that follow other rules than a module specifier: globs, URLs, stylesheets and plain path strings.

use fallow_host::SlashPath;
use fallow_syntax::{Name, package_name};

use super::alias::Target;
use super::{Importer, Outcome, Resolution, is_package_name, is_relative};
use crate::{Globs, glob};

const STYLE_EXTENSIONS: &[&str] = &["scss", "sass", "css", "less"];

fn files(files: impl IntoIterator<Item = SlashPath>) -> Resolution {
    Resolution { files: files.into_iter().collect(), ..Resolution::default() }
}

impl Importer<'_> {
    pub(super) fn glob(&self, pattern: &str, exclude: &[Name]) -> Resolution {
        let pattern = pattern.split_once("?r").or_else(|| pattern.split_once("?u")).map_or(pattern, |(path, _)| path);
        let mut matches = self.glob_matches(pattern);
        for excluded in exclude {
            if excluded.starts_with("**") {
                let anywhere = Globs::new([excluded]);
                matches.retain(|file| !anywhere.matches(file));
            } else {
                let mut dropped = self.glob_matches(excluded);
                dropped.sort_unstable();
                matches.retain(|file| dropped.binary_search(file).is_err());
            }
        }
        let name = package_name(pattern);
        Resolution { package: is_package_name(name).then(|| name.into()), ..files(matches) }
    }

    /// A filter that we cannot compile lets everything through.
    pub(super) fn context(&self, folder: &str, is_deep: bool, filter: Option<&str>) -> Resolution {
        let matches = self.glob_matches(&format!("{folder}/{}", if is_deep { "**/*" } else { "*" }));
        let filter = filter.and_then(|pattern| regex::Regex::new(&pattern.replace("\\/", "/")).ok());
        // The folder may be an alias, so each tail of the path is tried, with and without its extension.
        let passes = |file: &SlashPath| {
            let mut tails = file.ancestors().filter_map(|dir| Some(format!("./{}", file.below(dir)?)));
            filter.as_ref().is_none_or(|filter| {
                tails.any(|tail| {
                    filter.is_match(&tail) || tail.rsplit_once('.').is_some_and(|(stem, _)| filter.is_match(stem))
                })
            })
        };
        files(matches.into_iter().filter(passes))
    }

    fn glob_matches(&self, pattern: &str) -> Vec<SlashPath> {
        let mut places: Vec<(SlashPath, String)> = if is_relative(pattern) {
            vec![(self.dir.clone(), pattern.to_owned())]
        } else if pattern.starts_with(['/', '*']) {
            self.site_roots().map(|root| (root, pattern.trim_start_matches('/').to_owned())).collect()
        } else {
            let aliased = self
                .alias_targets(pattern)
                .filter_map(|target| if let Target::Path(path) = target { Some(path) } else { None });
            let from_base = self.tsconfig.and_then(|config| config.base_url.as_ref()).map(|base| base.join(pattern));
            aliased
                .chain(self.tsconfig_places(pattern))
                .chain(from_base)
                .map(|path| (SlashPath::default(), path.as_str().to_owned()))
                .collect()
        };
        let built_from = places.iter().flat_map(|(dir, pattern)| self.resolver.source_places(&dir.join(pattern)));
        places.extend(built_from.map(|path| (SlashPath::default(), path.as_str().to_owned())).collect::<Vec<_>>());

        let listing = &self.resolver.project.listing;
        let matches_at = |(dir, pattern): &(SlashPath, String)| {
            // As in any import, the extension may be left out or be the emitted one.
            let mut spellings = vec![pattern.clone(), format!("{pattern}.*"), format!("{pattern}/index.*")];
            spellings.extend(pattern.strip_suffix(".js").map(|stem| format!("{stem}.{{ts,tsx}}")));
            spellings.iter().flat_map(|pattern| listing.glob(dir, pattern)).cloned().collect::<Vec<_>>()
        };
        places.iter().map(matches_at).find(|matches| !matches.is_empty()).unwrap_or_default()
    }

    /// The folders that a leading `/` may stand for: only the server knows, and it is one of those above the file.
    fn site_roots(&self) -> impl Iterator<Item = SlashPath> + Clone {
        std::iter::successors(Some(self.dir.clone()), |dir| (!dir.is_empty()).then(|| dir.dir()))
    }

    pub(super) fn url(&self, url: &str) -> Resolution {
        let path = url.split(['?', '#']).next().unwrap_or(url).replace("%20", " ");
        if let Some((_, inside)) = path.rsplit_once("node_modules/") {
            return Resolution { package: Some(package_name(inside).into()), ..Resolution::default() };
        }
        if let Some(rooted) = path.strip_prefix('/') {
            let places = self
                .site_roots()
                .flat_map(|root| ["", "public", "static"].map(|folder| root.join(folder).join(rooted)));
            return files(
                places.map(|place| self.resolver.source_of(&place)).find(|found| !found.is_empty()).unwrap_or_default(),
            );
        }
        match self.relative(&path) {
            Resolution { outcome: Outcome::Missing, .. } if !is_relative(&path) => {
                Resolution { outcome: Outcome::Provided, ..self.bare(&path) }
            }
            resolution => resolution,
        }
    }

    pub(super) fn stylesheet(&self, written: &str) -> Resolution {
        let specifier = written.split('?').next().unwrap_or(written).trim_start_matches("pkg:");
        let specifier = specifier.strip_prefix('~').filter(|rest| !rest.starts_with('/')).unwrap_or(specifier);
        if specifier.starts_with('/') {
            return self.url(specifier);
        }
        if let Some(sheet) = self.find_stylesheet(&self.dir.join(specifier)) {
            return files([sheet]);
        }
        if is_relative(specifier) {
            return self.relative(specifier);
        }
        let aliased = self
            .alias_targets(specifier)
            .filter_map(|target| if let Target::Path(path) = target { Some(path) } else { None });
        let local_package = self.resolver.project.packages.local(self.package.id, package_name(specifier));
        let in_package =
            local_package.map(|package| package.dir.join(&format!(".{}", &specifier[package_name(specifier).len()..])));
        let mut resolution = self.bare(specifier);
        let places = aliased.chain(self.tsconfig_places(specifier)).chain(in_package);
        resolution.files.extend(places.filter_map(|place| self.find_stylesheet(&place)));
        if resolution.files.is_empty() {
            resolution.files.extend(self.on_load_path(specifier));
        }
        // Load paths are set in too many places for a miss here to prove anything.
        Resolution { outcome: Outcome::Provided, ..resolution }
    }

    fn find_stylesheet(&self, place: &SlashPath) -> Option<SlashPath> {
        let listing = &self.resolver.project.listing;
        stylesheet_spellings(place)
            .iter()
            .find_map(|path| listing.get(&listing.without_links(SlashPath::new(path))))
            .map(|file| file.path.clone())
    }

    /// Stylesheets of the package that the specifier would find from some folder.
    fn on_load_path(&self, specifier: &str) -> Vec<SlashPath> {
        let endings: Vec<String> =
            stylesheet_spellings(&SlashPath::new(specifier)).iter().map(|path| format!("/{path}")).collect();
        let nearby = self.resolver.project.listing.files_below(&self.package.dir).iter().map(|file| &file.path);
        let sheets = nearby.filter(|path| path.ends_with("ss"));
        sheets
            .filter(|path| {
                endings.iter().any(|ending| path.ends_with(ending) || **path == SlashPath::new(&ending[1..]))
            })
            .cloned()
            .collect()
    }

    /// A string counts as a path only when it names something that exists.
    pub(super) fn path_string(&self, text: &str, anchored: bool) -> Resolution {
        if text.contains("node_modules/") {
            return self.url(text);
        }
        if anchored && glob::has_wildcards(text) && text.contains('*') {
            return files(self.glob_matches(&format!("./{text}")));
        }
        let mut bases = vec![self.dir.clone()];
        if !anchored {
            bases.extend([self.package.dir.clone(), SlashPath::default()]);
        }
        let mut found = bases.iter().map(|base| self.resolver.source_of(&base.join(text.trim_start_matches('/'))));
        match found.find(|found| !found.is_empty()) {
            Some(found) => files(found),
            None if anchored || text.starts_with(['.', '/']) || !text.contains('/') => Resolution::default(),
            None => Resolution { outcome: Outcome::Provided, ..self.bare(text) },
        }
    }
}

/// Sass and Less add the extension, and Sass also tries a partial and a folder's index.
fn stylesheet_spellings(place: &SlashPath) -> Vec<String> {
    let partial = place.dir().join(&format!("_{}", place.file_name()));
    let stems = [place.clone(), partial, place.join("_index"), place.join("index")];
    let as_written =
        stems.iter().take(2).filter(|stem| STYLE_EXTENSIONS.contains(&stem.extension())).map(ToString::to_string);
    as_written
        .chain(
            stems.iter().flat_map(|stem| STYLE_EXTENSIONS.iter().map(move |extension| format!("{stem}.{extension}"))),
        )
        .collect()
}
