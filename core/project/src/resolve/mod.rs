//! What a specifier means, as TypeScript, Node and bundlers see it, with or without `node_modules`.
//!
//! A runtime picks one answer; we keep every answer that some runtime could pick (each condition of `exports`, each
//! platform's file, a bundler's alias beside the compiler's), since each keeps its file alive.

mod alias;
mod files;
mod loose;
mod output;
mod package_map;

use fallow_host::SlashPath;
use fallow_syntax::{Import, ImportKind, Name, Value, package_name};
use smallvec::SmallVec;

pub(crate) use alias::Alias;
pub(crate) use output::without_output_marks;
pub(crate) use package_map::{all_targets, map_targets, map_targets_under};

use crate::{Package, PackageId, Project, Tsconfig, Tsconfigs};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Resolution {
    /// Files of the project, including ones that the listing leaves out.
    pub files: SmallVec<[SlashPath; 1]>,
    /// The dependency that the specifier uses, if one of that name is declared.
    pub package: Option<Name>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing has to be declared for it: a file by path or alias, or something that a tool or a build provides.
    #[default]
    Provided,
    /// It works only if `package` is installed.
    Package,
    /// A module of Node itself.
    Builtin,
    Missing,
}

/// What tool configs add to resolution below a folder.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scope {
    pub aliases: Vec<Alias>,
    /// Names, with at most one `*`, that a tool answers itself.
    pub virtual_modules: Vec<String>,
    /// `.ios` and the like.
    pub platform_suffixes: Vec<String>,
    /// Folders that act like the compiler's `baseUrl`.
    pub module_roots: Vec<SlashPath>,
}

impl Scope {
    pub fn absorb(&mut self, other: Self) {
        self.aliases.extend(other.aliases);
        self.virtual_modules.extend(other.virtual_modules);
        self.platform_suffixes.extend(other.platform_suffixes);
        self.module_roots.extend(other.module_roots);
    }
}

pub struct Resolver<'a> {
    project: &'a Project,
    tsconfigs: &'a Tsconfigs,
    scopes: &'a rustc_hash::FxHashMap<SlashPath, Scope>,
    files: files::FileFinder,
}

/// Resolves on behalf of one file.
pub struct Importer<'r> {
    resolver: &'r Resolver<'r>,
    dir: SlashPath,
    package: &'r Package,
    pub tsconfig: Option<&'r Tsconfig>,
    scopes: Vec<&'r Scope>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        project: &'a Project,
        tsconfigs: &'a Tsconfigs,
        scopes: &'a rustc_hash::FxHashMap<SlashPath, Scope>,
    ) -> Self {
        Self { project, tsconfigs, scopes, files: files::FileFinder::new(project) }
    }

    pub fn importer(&self, file: &SlashPath) -> Importer<'_> {
        Importer {
            resolver: self,
            dir: file.dir(),
            package: self.project.packages.owner(file),
            tsconfig: self.tsconfigs.owner(file),
            scopes: file.ancestors().filter_map(|dir| self.scopes.get(dir)).collect(),
        }
    }

    /// The files behind a subpath of one of the project's own packages: `.` or `./rest`.
    fn in_package(&self, package: &Package, subpath: &str) -> Vec<SlashPath> {
        let manifest = &package.manifest;
        let targets = match manifest.value.get("exports") {
            Some(exports) => map_targets_under(exports, subpath, &self.project.config.resolve.conditions),
            None if subpath == "." => {
                MAIN_FIELDS.iter().filter_map(|field| manifest.text(field)).map(str::to_owned).collect()
            }
            None => Vec::new(),
        };
        let mut files: Vec<SlashPath> =
            targets.iter().flat_map(|target| self.source_of(&package.dir.join(target))).collect();
        if files.is_empty() {
            files = self.source_of(&package.dir.join(subpath));
        }
        if files.is_empty() {
            files = self.guess_source(package, subpath);
        }
        files
    }
}

/// The package.json fields that name what a bare import of the package loads.
pub(crate) const MAIN_FIELDS: &[&str] =
    &["source", "main", "module", "types", "typings", "browser", "svelte", "react-native"];

impl Importer<'_> {
    pub fn resolve(&self, import: &Import) -> Resolution {
        let mut resolution = match &import.kind {
            ImportKind::Glob { exclude } => self.glob(&import.specifier, exclude),
            ImportKind::Context { is_deep, filter } => self.context(&import.specifier, *is_deep, filter.as_deref()),
            ImportKind::Url => self.url(&import.specifier),
            ImportKind::Style => self.stylesheet(&import.specifier),
            ImportKind::PathString { anchored } => self.path_string(&import.specifier, *anchored),
            _ => self.module(&import.specifier),
        };
        resolution.files.sort_unstable();
        resolution.files.dedup();
        resolution
    }

    /// Whether a config that we read claims the specifier, so that a miss is a real one.
    pub fn has_alias_for(&self, specifier: &str) -> bool {
        !self.tsconfig_places(specifier).is_empty()
            || self.alias_targets(specifier).next().is_some()
            || (specifier.starts_with('#') && self.package.manifest.value.get("imports").is_some())
    }

    pub fn package_id(&self) -> PackageId {
        self.package.id
    }

    pub(crate) fn module(&self, written: &str) -> Resolution {
        // webpack's `loader!./file` and Vite's `./file?raw`
        let specifier = written.rsplit('!').next().unwrap_or(written);
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        let mut resolution = if is_relative(specifier) {
            self.relative(specifier)
        } else if specifier.starts_with('/') {
            self.url(specifier)
        } else {
            self.bare(specifier)
        };
        if matches!(resolution.outcome, Outcome::Missing | Outcome::Package) && self.is_virtual(specifier) {
            resolution.outcome = Outcome::Provided;
        }
        resolution
    }

    fn relative(&self, specifier: &str) -> Resolution {
        let path = self.dir.join(specifier);
        if let Some((_, inside)) = path.rsplit_once("node_modules/") {
            return Resolution { package: Some(package_name(inside).into()), ..Resolution::default() };
        }
        let roots = self.tsconfig.map_or(&[][..], |config| &config.root_dirs);
        let elsewhere = roots
            .iter()
            .filter_map(|root| path.below(root))
            .flat_map(|rest| roots.iter().map(move |root| root.join(rest)));
        // A trailing slash, `.` and `..` mean the folder even when a file of that name stands beside it.
        let as_folder = (specifier.ends_with('/') || specifier.ends_with('.')).then(|| path.join("index"));
        self.first_of(as_folder.into_iter().chain([path.clone()]).chain(elsewhere))
    }

    /// The first of several places that holds a file, or that a build will fill.
    fn first_of(&self, places: impl Iterator<Item = SlashPath> + Clone) -> Resolution {
        for place in places.clone() {
            let mut files = self.resolver.source_of(&place);
            let own_suffixes = self.tsconfig.iter().flat_map(|config| &config.module_suffixes);
            for suffix in own_suffixes.chain(self.scopes.iter().flat_map(|scope| &scope.platform_suffixes)) {
                files.extend(
                    [format!("{place}{suffix}"), format!("{place}/index{suffix}")]
                        .iter()
                        .flat_map(|path| self.resolver.listed(&SlashPath::new(path))),
                );
            }
            if !files.is_empty() {
                return Resolution { files: files.into(), ..Resolution::default() };
            }
        }
        let unlisted = places.into_iter().find_map(|place| self.resolver.unlisted(&place));
        unlisted.unwrap_or(Resolution { outcome: Outcome::Missing, ..Resolution::default() })
    }

    fn bare(&self, specifier: &str) -> Resolution {
        let name = package_name(specifier);
        let mut local = self.aliased(specifier);
        let is_found = local.as_ref().is_some_and(|found| found.outcome != Outcome::Missing);
        let mut standard = match self.by_tsconfig(specifier) {
            Some(found) if found.outcome != Outcome::Missing => found,
            _ if specifier.starts_with('#') => self.subpath_import(specifier),
            // A pattern such as `*` or `@acme/*` also matches packages, which TypeScript tries next.
            by_tsconfig => match self.package(specifier) {
                found
                    if found.outcome == Outcome::Package
                        && (local.is_some() || by_tsconfig.is_some() && self.has_narrow_path(specifier))
                        && !self.knows_package(name) =>
                {
                    Resolution { outcome: Outcome::Missing, ..Resolution::default() }
                }
                found => found,
            },
        };
        if let Some(aliased) = local.take().filter(|_| is_found) {
            standard.files.extend(aliased.files);
            standard.outcome = aliased.outcome;
            standard.package = aliased.package.or(standard.package);
        }
        if standard.package.is_none() && is_package_name(name) {
            standard.package = Some(name.into());
        }
        standard
    }

    fn has_narrow_path(&self, specifier: &str) -> bool {
        let mut patterns = self.tsconfig.iter().flat_map(|config| &config.paths);
        patterns.any(|(pattern, _)| !pattern.starts_with('*') && match_star(pattern, specifier).is_some())
    }

    fn knows_package(&self, name: &str) -> bool {
        let packages = &self.resolver.project.packages;
        packages.local(self.package.id, name).is_some()
            || packages.lineage(self.package.id).any(|package| !package.manifest.declarations(name).is_empty())
    }

    /// Through the nearest tool configs that have an alias for it.
    fn aliased(&self, specifier: &str) -> Option<Resolution> {
        let mut targets = self.alias_targets(specifier).peekable();
        targets.peek()?;
        let mut merged = Resolution { outcome: Outcome::Missing, ..Resolution::default() };
        for target in targets {
            let found = match target {
                alias::Target::Path(path) => self.first_of(std::iter::once(path)),
                alias::Target::Module(other) => Resolution { outcome: Outcome::Provided, ..self.package(&other) },
            };
            if found.outcome != Outcome::Missing {
                merged.outcome = Outcome::Provided;
                merged.files.extend(found.files);
                merged.package = merged.package.or(found.package);
            }
        }
        Some(merged)
    }

    fn alias_targets<'s>(&'s self, specifier: &'s str) -> impl Iterator<Item = alias::Target> + 's {
        self.scopes.iter().flat_map(|scope| &scope.aliases).filter_map(move |alias| alias.apply(specifier))
    }

    fn by_tsconfig(&self, specifier: &str) -> Option<Resolution> {
        let places = self.tsconfig_places(specifier);
        let by_pattern = (!places.is_empty()).then(|| self.first_of(places.into_iter()));
        if by_pattern.as_ref().is_some_and(|found| found.outcome != Outcome::Missing) {
            return by_pattern;
        }
        let roots = self.scopes.iter().flat_map(|scope| &scope.module_roots);
        let mut by_base = self
            .tsconfig
            .and_then(|config| config.base_url.as_ref())
            .into_iter()
            .chain(roots)
            .map(|base| self.resolver.listed(&base.join(specifier)));
        by_base
            .find(|files| !files.is_empty())
            .map(|files| Resolution { files: files.into(), ..Resolution::default() })
            .or(by_pattern)
    }

    /// The targets of the `paths` pattern that fits best: an exact one, else the one with the longest prefix.
    fn tsconfig_places(&self, specifier: &str) -> Vec<SlashPath> {
        let patterns = self.tsconfig.iter().flat_map(|config| &config.paths);
        let matches =
            patterns.filter_map(|(pattern, targets)| Some((pattern, targets, match_star(pattern, specifier)?)));
        let best = matches.min_by_key(|(pattern, ..)| std::cmp::Reverse(pattern.find('*').unwrap_or(usize::MAX)));
        best.iter()
            .flat_map(|(_, targets, filling)| {
                targets.iter().map(move |target| SlashPath::new(&target.replacen('*', filling, 1)))
            })
            .collect()
    }

    /// `#name`, from the `imports` of the nearest package.json.
    fn subpath_import(&self, specifier: &str) -> Resolution {
        let imports: Option<&Value> = self.package.manifest.value.get("imports");
        let mut merged = Resolution { outcome: Outcome::Missing, ..Resolution::default() };
        let conditions = &self.resolver.project.config.resolve.conditions;
        for target in imports.map(|map| map_targets_under(map, specifier, conditions)).unwrap_or_default() {
            let found = if is_relative(&target) {
                self.first_of(std::iter::once(self.package.dir.join(&target)))
            } else {
                self.package(&target)
            };
            merged.files.extend(found.files);
            if merged.outcome == Outcome::Missing || found.outcome == Outcome::Package {
                (merged.outcome, merged.package) = (found.outcome, found.package);
            }
        }
        merged
    }

    fn package(&self, specifier: &str) -> Resolution {
        let name = package_name(specifier);
        let outcome = |outcome| Resolution { outcome, ..Resolution::default() };
        if specifier.starts_with("node:") || nodejs_built_in_modules::is_nodejs_builtin_module(specifier) {
            return outcome(Outcome::Builtin);
        }
        // `bun:test`, `astro:content`, `virtual:x`, `npm:x` and URLs are answered by a runtime or a plugin.
        if name.contains(':') || specifier == "bun" || specifier.starts_with('\0') {
            return Resolution { package: name.starts_with("bun").then(|| "bun".into()), ..outcome(Outcome::Provided) };
        }
        if !is_package_name(name) {
            return outcome(Outcome::Missing);
        }
        let local = self.resolver.project.packages.local(self.package.id, name);
        let is_own = local.is_some_and(|local| {
            self.resolver.project.packages.lineage(self.package.id).any(|above| above.id == local.id)
        });
        let subpath = format!(".{}", &specifier[name.len()..]);
        let files = local.map(|local| self.resolver.in_package(local, &subpath)).unwrap_or_default();
        let is_closed = || {
            local
                .and_then(|local| local.manifest.value.get("exports"))
                .is_some_and(|map| map_targets(map, &subpath).is_empty())
        };
        let outcome = match (files.is_empty() && is_closed(), is_own) {
            (true, _) => Outcome::Missing,
            (_, true) => Outcome::Provided,
            _ => Outcome::Package,
        };
        Resolution { files: files.into(), package: Some(name.into()), outcome }
    }

    fn is_virtual(&self, specifier: &str) -> bool {
        self.scopes
            .iter()
            .flat_map(|scope| &scope.virtual_modules)
            .any(|pattern| match_star(pattern, specifier).is_some())
    }
}

/// What the `*` of `pattern` stands for in `text`; empty for an exact match.
pub fn match_star<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((prefix, suffix)) => text.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == text).then_some(""),
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier, "." | "..") || specifier.starts_with("./") || specifier.starts_with("../")
}

/// Whether npm could have a package of this name, unlike `@/x`, `~/x` or `$lib`.
pub(crate) fn is_package_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
    };
    match name.strip_prefix('@') {
        Some(scoped) => {
            scoped.split_once('/').is_some_and(|(scope, name)| is_part(scope) && is_part(name.trim_start_matches('_')))
        }
        None => is_part(name),
    }
}
