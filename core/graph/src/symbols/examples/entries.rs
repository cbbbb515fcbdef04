//! Where an import leads for a user of the project's packages.

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Outcome, Package, PackageId, Packages, Resolver, is_test_path, match_star};
use fallow_syntax::{Import, ImportKind, Name, Value, package_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Link, Module, ModuleId, Session};

pub(super) struct Entries<'s> {
    session: &'s Session,
    resolver: Resolver<'s>,
    packages: FxHashMap<&'s str, &'s Package>,
    /// What any package of the project depends on.
    dependencies: FxHashSet<&'s str>,
    /// By package, and the main one first.
    pub all: Vec<Entry>,
}

pub(super) struct Entry {
    pub specifier: Name,
    pub package: PackageId,
    pub modules: Vec<ModuleId>,
}

#[derive(Debug, Clone)]
pub(super) enum Destination {
    /// By the name of a package of the project.
    Package(Vec<ModuleId>),
    /// By a path or alias, which the reader's project may resolve otherwise.
    File(Vec<ModuleId>),
    /// A subpath that a package of the project does not have.
    Missing { is_sure: bool },
    /// A dependency, or a file that is no module.
    Foreign,
    /// Something of the reader's own, or something that the project no longer has.
    Nowhere,
}

impl Destination {
    pub fn modules(&self) -> &[ModuleId] {
        match self {
            Self::Package(modules) | Self::File(modules) => modules,
            _ => &[],
        }
    }
}

impl<'s> Entries<'s> {
    pub fn new(session: &'s Session) -> Self {
        let all = &session.project.packages;
        let is_product =
            |package: &Package| !package.is_fixture && fallow_project::Folder::of(&package.manifest_path()).is_none();
        let mut public: Vec<&Package> = all.iter().filter(|it| it.is_published() && is_product(it)).collect();
        if public.is_empty() {
            public.push(&all[Packages::ROOT]);
        }
        // Of two packages with one name, the workspace counts.
        public.sort_by_key(|package| !package.is_workspace);
        let mut packages = FxHashMap::default();
        public.retain(|it| packages.entry(it.name.as_deref().unwrap_or_default()).or_insert(*it).id == it.id);
        for package in all.workspaces().filter(|it| is_product(it)) {
            packages.entry(package.name.as_deref().unwrap_or_default()).or_insert(package);
        }
        let dependencies = all.iter().flat_map(|it| &it.manifest.dependencies).map(|it| it.name.as_str()).collect();
        let resolver = session.setup.resolver(&session.project);
        let mut entries = Self { session, resolver, packages, dependencies, all: Vec::new() };
        entries.all = public.par_iter().flat_map_iter(|package| entries.of_package(package)).collect();
        entries
    }

    fn of_package(&self, package: &Package) -> Vec<Entry> {
        let mut subpaths: Vec<(String, Option<&SlashPath>)> = Vec::new();
        for (key, target) in subpaths_of(package).unwrap_or(vec![(".", &Value::Unknown)]) {
            match key.contains('*') {
                true => subpaths
                    .extend(self.fillings(package, target).map(|(it, file)| (key.replacen('*', it, 1), Some(file)))),
                false => subpaths.push((key.to_owned(), None)),
            }
        }
        subpaths.sort_unstable();
        let entry = |(subpath, file): &(String, Option<&SlashPath>)| {
            let specifier = format!("{}{}", package.name.as_deref().unwrap_or_default(), subpath.strip_prefix('.')?);
            let mut modules = self.in_package(package, &specifier).modules().to_vec();
            modules.retain(|&module| file.is_none_or(|file| self.session.modules[module].path == *file));
            (!modules.is_empty()).then(|| Entry { specifier: specifier.into(), package: package.id, modules })
        };
        let mut entries: Vec<Entry> = subpaths.iter().filter_map(entry).collect();
        entries.dedup_by(|later, earlier| later.specifier == earlier.specifier);
        entries
    }

    /// What the `*` of a target may stand for: the sources in a folder named like the one before it.
    fn fillings(&self, package: &Package, target: &'s Value) -> impl Iterator<Item = (&'s str, &'s SlashPath)> {
        let pattern = target.descendants().into_iter().filter_map(Value::as_text).find_map(|it| it.split_once('*'));
        let sources = pattern.map_or(&[][..], |_| self.session.sources_below(&package.dir));
        let (before, after) = pattern.unwrap_or_default();
        let folder = before.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let (id, skipped) = (package.id, if package.dir.is_empty() { 0 } else { package.dir.len() + 1 });
        let is_shipped = move |it: &&Module| it.package == id && it.folder.is_none() && !is_test_path(&it.path);
        sources.iter().filter(is_shipped).filter_map(move |module| {
            let path = &module.path.as_str()[skipped..];
            let path = path.strip_prefix("src/").unwrap_or(path);
            let is_top = matches!(folder, "." | "src" | "dist" | "build" | "lib" | "esm" | "cjs");
            let rest = path.strip_prefix(folder).and_then(|it| it.strip_prefix('/')).or(is_top.then_some(path))?;
            let stem = rest.split('.').next()?;
            let filling = if after.starts_with('/') { stem.strip_suffix("/index")? } else { stem };
            (filling != "index").then_some((filling, &module.path))
        })
    }

    pub fn destination(&self, import: &Import, page: Option<&SlashPath>) -> Destination {
        let specifier = import.specifier.as_str();
        let is_sketch = specifier.contains(['<', '{', '[', '*', '?', ' ', '…']) || specifier.contains("...");
        if is_sketch || specifier.is_empty() || !import.is_required() && import.kind != ImportKind::Static {
            return Destination::Foreign;
        }
        if let Some(package) = self.packages.get(package_name(specifier)) {
            return self.in_package(package, specifier);
        }
        if self.dependencies.contains(package_name(specifier)) || specifier.contains("://") {
            return Destination::Foreign;
        }
        let packages = &self.session.project.packages;
        let tops = page.map(|page| packages.owner(page)).into_iter().chain([&packages[Packages::ROOT]]);
        for from in page.cloned().into_iter().chain(tops.map(Package::manifest_path)) {
            let found = self.resolver.importer(&from).resolve(&Import::new(specifier, ImportKind::Static, 0));
            let modules = self.modules_at(&found.files);
            if !modules.is_empty() {
                return Destination::File(modules);
            }
            if found.outcome == Outcome::Builtin || !found.files.is_empty() {
                return Destination::Foreign;
            }
        }
        Destination::Nowhere
    }

    fn in_package(&self, package: &Package, specifier: &str) -> Destination {
        let subpath = format!(".{}", &specifier[package.name.as_ref().map_or(0, String::len)..]);
        if let Some(subpaths) = subpaths_of(package) {
            let fits =
                |key: &str| match_star(key, &subpath).is_some() || key.ends_with('/') && subpath.starts_with(key);
            let best = subpaths.iter().filter(|it| fits(it.0)).max_by_key(|it| (it.0 == subpath, it.0.len()));
            if best.is_none_or(|(_, target)| **target == Value::Null) {
                // What is published may have a map of its own, and what is private may be reached through an alias.
                let is_final =
                    package.is_published() && package.manifest.value.select("publishConfig.exports").is_empty();
                let is_declared = self.session.declared_modules().any(|it| match_star(it, specifier).is_some());
                return Destination::Missing { is_sure: is_final && !is_declared && subpath != "." };
            }
        }
        let importer = self.resolver.importer(&package.manifest_path());
        let resolve = |specifier: &str| importer.resolve(&Import::new(specifier, ImportKind::Static, 0)).files;
        let mut files = resolve(specifier);
        if files.is_empty() && subpath == "." {
            let fields = ["types", "module", "main"].into_iter().filter_map(|field| package.manifest.text(field));
            files = fields.flat_map(|path| resolve(&format!("./{path}"))).collect();
        }
        match self.modules_at(&files) {
            _ if files.is_empty() => Destination::Missing { is_sure: false },
            modules if modules.is_empty() => Destination::Foreign,
            modules => Destination::Package(modules),
        }
    }

    fn modules_at(&self, files: &[SlashPath]) -> Vec<ModuleId> {
        let modules = files.iter().filter_map(|file| self.session.module_at(file));
        modules.filter(|&module| !self.session.modules[module].language.is_stylesheet()).collect()
    }
}

/// The keys of its `exports`, with their targets.
fn subpaths_of(package: &Package) -> Option<Vec<(&str, &Value)>> {
    let exports = package.manifest.value.get("exports").filter(|it| **it != Value::Null)?;
    let entries = exports.entries();
    Some(if entries.iter().any(|(key, _)| key.starts_with('.')) { entries } else { vec![(".", exports)] })
}

impl Session {
    /// Whether we see every name that can be imported from `top`.
    pub(super) fn lists_all_exports(&self, top: ModuleId) -> bool {
        let is_plain = |it: &Module| {
            it.is_understood()
                && !it.facts.module.is_commonjs
                && it.language.is_script()
                && stars(it).all(|link| !link.targets.is_empty())
        };
        // A file without exports is a stand-in for what a build writes, or declares its modules inside.
        self.starred_from(top).all(is_plain) && self.visible_exports(top).next().is_some()
    }

    /// Whether it hands on all of a dependency, which may have any name.
    pub(super) fn forwards_foreign(&self, top: ModuleId) -> bool {
        self.starred_from(top).flat_map(stars).any(|link| link.targets.is_empty() && link.outcome != Outcome::Missing)
    }

    /// A module, and those that its stars lead to.
    fn starred_from(&self, top: ModuleId) -> impl Iterator<Item = &Module> {
        let (mut pending, mut seen) = (vec![top], FxHashSet::from_iter([top]));
        std::iter::from_fn(move || {
            let module = &self.modules[pending.pop()?];
            pending.extend(stars(module).flat_map(|link| &link.targets).filter(|target| seen.insert(**target)));
            Some(module)
        })
    }
}

fn stars(module: &Module) -> impl Iterator<Item = &Link> {
    module.imports().filter(|(import, _)| import.kind == ImportKind::Star).map(|(_, link)| link)
}
