//! Files that may be used in a way we cannot follow, each with the reason.

use fallow_host::SlashPath;
use fallow_project::{DiagnosticKind, Folder, Origin, Outcome, Package, PackageId, Role, is_test_path};
use fallow_syntax::ImportKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Module, ModuleId, Session};

const SCRIPT_FOLDERS: &[&str] = &["scripts", "script", "tools", "bin", "tasks", "migrations", "seeds"];

pub(crate) struct Doubt {
    pub modules: Vec<ModuleId>,
    pub reason: String,
}

impl Session {
    /// `is_reached` tells what is already known to be used.
    pub(crate) fn doubts(&self, is_reached: impl Fn(ModuleId) -> bool) -> Vec<Doubt> {
        let unreached: Vec<(ModuleId, &Module)> = self.sources().filter(|(id, _)| !is_reached(*id)).collect();
        let mut doubts = Vec::new();
        for (_, module) in self
            .modules
            .iter_enumerated()
            .filter(|(id, module)| is_reached(*id) && module.folder != Some(Folder::Fixtures))
        {
            self.doubts_from(module, &unreached, &mut doubts);
        }
        let mut strings: FxHashMap<(PackageId, &str), Vec<(&str, &SlashPath)>> = FxHashMap::default();
        for (_, module) in
            self.modules.iter_enumerated().filter(|(id, module)| is_reached(*id) && !is_test_path(&module.path))
        {
            for (import, _) in module.imports().filter(|(import, link)| {
                matches!(import.kind, ImportKind::PathString { .. }) && link.targets.is_empty()
            }) {
                let text = import.specifier.trim_start_matches(['.', '/']);
                strings
                    .entry((module.package, text.rsplit('/').next().unwrap_or(text)))
                    .or_default()
                    .push((text, &module.path));
            }
        }
        // The rest of the path is joined on somewhere else.
        let named_by_string = |module: &Module| {
            let (text, user) = strings
                .get(&(module.package, module.path.file_name()))?
                .iter()
                .find(|(text, _)| ends_like(&module.path, text))?;
            Some(format!("the string '{text}' in {user} may mean it"))
        };
        let with_entries: FxHashSet<PackageId> = self
            .entries()
            .filter(|(_, entry)| entry.role == Role::Runtime)
            .map(|(id, _)| self.modules[id].package)
            .collect();
        let configured = self.entries().any(|(_, entry)| entry.origin == Origin::Config("entry"));
        for &(id, module) in &unreached {
            let package = &self.project.packages[module.package];
            let reason = run_by_hand(module, package)
                .map(str::to_owned)
                .or_else(|| self.compiled_apart(module, package))
                .or_else(|| named_by_string(module))
                .or_else(|| self.shadowed(module, &is_reached))
                .or_else(|| self.broken_setup(package))
                .or_else(|| {
                    let manifest = package.manifest_path();
                    (!configured && !with_entries.contains(&package.id))
                        .then(|| format!("no entry point was found for {manifest}"))
                });
            doubts.extend(reason.map(|reason| Doubt { modules: vec![id], reason }));
        }
        doubts
    }

    /// What a used file might reach beyond its resolved imports.
    fn doubts_from(&self, module: &Module, unreached: &[(ModuleId, &Module)], doubts: &mut Vec<Doubt>) {
        let path = &module.path;
        let among = |fits: &dyn Fn(&Module) -> bool| {
            unreached.iter().filter(|(_, other)| fits(other)).map(|(id, _)| *id).collect()
        };
        if module.unreadable.is_some() {
            let modules =
                self.sources().filter(|(_, other)| other.package == module.package).map(|(id, _)| id).collect();
            doubts.push(Doubt { modules, reason: format!("{path} could not be read and may use it") });
        }
        for (import, link) in module.imports() {
            let specifier = &import.specifier;
            let (modules, reason) = match import.kind {
                ImportKind::Guess if !link.targets.is_empty() => {
                    (link.targets.to_vec(), format!("{path} could not be parsed and may use it"))
                }
                ImportKind::PathString { anchored: true }
                    if link.targets.is_empty() && (module.facts.module.has_computed_import || is_test_path(path)) =>
                {
                    let folder = path.dir().join(specifier);
                    if path.below(&folder).is_some()
                        || self.project.packages.at(&folder).is_some_and(|package| package.is_workspace)
                    {
                        continue;
                    }
                    (
                        among(&|other| other.path.below(&folder).is_some()),
                        format!("{path} may load the files in {folder}"),
                    )
                }
                ImportKind::Static | ImportKind::Star | ImportKind::Dynamic | ImportKind::Require
                    if link.outcome == Outcome::Missing =>
                {
                    // macOS and Windows find a file whatever its letter case; an alias stands for some folder.
                    let relative = specifier.starts_with('.').then(|| path.dir().join(specifier));
                    let tail = specifier
                        .split_once('/')
                        .map_or(specifier.trim_start_matches(['#', '~', '$', '@']), |(_, tail)| tail);
                    let may_be_meant = |other: &Module| match &relative {
                        Some(relative) => {
                            spellings(&other.path).any(|name| name.eq_ignore_ascii_case(without_js(relative)))
                        }
                        None => other.package == module.package && ends_like(&other.path, tail),
                    };
                    let named = self.sources().filter(|(_, other)| may_be_meant(other));
                    (
                        named.map(|(id, _)| id).collect(),
                        format!("the unresolved import '{specifier}' in {path} may mean it"),
                    )
                }
                _ => continue,
            };
            doubts.push(Doubt { modules, reason });
        }
    }

    /// TypeScript takes `a.ts` for `./a`, where some bundlers take `a.js`.
    fn shadowed(&self, module: &Module, is_reached: &impl Fn(ModuleId) -> bool) -> Option<String> {
        let stem = module.path.strip_suffix(".js").or_else(|| module.path.strip_suffix(".jsx"))?;
        let twin = ["ts", "tsx"]
            .iter()
            .filter_map(|extension| self.module_at(&format!("{stem}.{extension}")))
            .find(|twin| is_reached(*twin))?;
        Some(format!("a bundler may take it for imports of {}", self.modules[twin].path))
    }

    /// A folder with a tsconfig of its own and nothing that ships is a program for the compiler alone.
    fn compiled_apart(&self, module: &Module, package: &Package) -> Option<String> {
        let config = self
            .setup
            .tsconfigs
            .iter()
            .filter(|config| module.path.below(&config.path.dir()).is_some())
            .max_by_key(|config| config.path.dir().len())?;
        let dir = config.path.dir();
        let inside = dir.below(&package.dir).filter(|inside| !inside.is_empty())?;
        let ships = || self.entries().any(|(_, entry)| entry.role == Role::Runtime && entry.path.below(&dir).is_some());
        ((is_test_path(&config.path) || !inside.starts_with("src")) && !ships())
            .then(|| format!("{} compiles it, perhaps to test types", config.path))
    }

    fn broken_setup(&self, package: &Package) -> Option<String> {
        let gap = self.setup_gap(package)?;
        Some(match gap.kind {
            DiagnosticKind::UnmappedEntryPoint => format!("{} has an entry point whose source was not found", gap.path),
            _ => format!("{} could not be read and may lead to it", gap.path),
        })
    }
}

/// The ways in which an import can name `path`.
fn spellings(path: &SlashPath) -> impl Iterator<Item = &str> {
    let stem = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
    [path.as_str(), stem, stem.trim_end_matches("/index")].into_iter()
}

fn without_js(specifier: &str) -> &str {
    specifier.strip_suffix(".js").unwrap_or(specifier)
}

/// Whether `tail`, the end of a specifier, could name `path`.
fn ends_like(path: &SlashPath, tail: &str) -> bool {
    spellings(path)
        .any(|name| name.strip_suffix(without_js(tail)).is_some_and(|head| head.is_empty() || head.ends_with('/')))
}

/// Why a file that nothing names may be in use all the same.
fn run_by_hand(module: &Module, package: &Package) -> Option<&'static str> {
    let inside = module.path.below(&package.dir).unwrap_or(&module.path);
    let name = module.path.file_name();
    let facts = &module.facts.module;
    let is_shipped = || {
        let covers =
            |listed: &str| SlashPath::new(inside).below(&SlashPath::new(listed.trim_start_matches('/'))).is_some();
        package.is_published()
            && package.manifest.value.get("exports").is_none()
            && !inside.starts_with("src/")
            && package.manifest.value.texts("files").into_iter().any(covers)
    };
    if facts.has_shebang {
        Some("it starts with #!, so it may be run by hand")
    } else if is_test_path(name) {
        Some("it is named like a test or story, though no runner's config includes it")
    } else if name.contains(".config.") || name.contains(".conf.") || name.starts_with('.') {
        Some("it is named like the config of a tool that has no plugin")
    } else if module.language.is_script()
        && inside.split('/').rev().skip(1).any(|folder| SCRIPT_FOLDERS.contains(&folder))
        && !inside.starts_with("src/")
    {
        Some("it lies among scripts, which may be run by hand")
    } else if facts.exports.is_empty()
        && !inside.starts_with("src/")
        && module.links.iter().any(|link| link.outcome == Outcome::Builtin)
    {
        Some("it is a Node program that exports nothing, so it may be run by hand")
    } else if is_shipped() {
        Some("the package ships it, and has no `exports` to stop users from importing it")
    } else {
        None
    }
}
