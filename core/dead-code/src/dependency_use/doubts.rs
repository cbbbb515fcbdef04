//! Reasons why a dependency that nothing is known to use may be needed all the same.

use fallow_host::SlashPath;
use fallow_project::{Dependency, Outcome, Package, Section, is_test_path};
use fallow_syntax::{ImportKind, Value, package_name, word_hash};

use super::Ledger;

/// Keys of package.json that describe, pin or are read elsewhere, and so use nothing that they name.
const DESCRIPTIVE_KEYS: &[&str] = &[
    "name",
    "description",
    "keywords",
    "scripts",
    "files",
    "overrides",
    "resolutions",
    "pnpm",
    "workspaces",
    "packageManager",
    "author",
    "homepage",
    "repository",
    "bugs",
    "peerDependenciesMeta",
];

fn is_tool_config(path: &SlashPath) -> bool {
    let name = path.file_name();
    (matches!(path.extension(), "json" | "jsonc" | "json5" | "yml" | "yaml" | "toml") || name.ends_with("rc"))
        && !["lock", "package.json", "pnpm-workspace", "renovate", "knip", "fallow", "tsconfig", "npmrc"]
            .iter()
            .any(|word| name.contains(word))
}

/// A baseline, a saved report or a rule pack can have any file name, and names packages without using them.
fn is_our_own(text: &str) -> bool {
    let marks = ["unused-dependency", "unused-dev-dependency", "unused-optional-dependency", "\"banned-import\""];
    marks.iter().any(|mark| text.contains(mark))
}

impl Ledger<'_> {
    pub(super) fn doubt(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        self.named_in_code(package, dependency)
            .or_else(|| self.named_in_data(package, dependency))
            .or_else(|| self.hidden_by_gap(package))
            .or_else(|| self.bundled_with(package, dependency))
            .or_else(|| self.hoisted(package, dependency))
            .or_else(|| self.optional_peer(package, dependency))
            .or_else(|| self.untraceable(package, dependency).map(str::to_owned))
    }

    fn named_in_code(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let hash = word_hash(&dependency.name);
        let packages = &self.session.project.packages;
        let modules_of = |above: &Package| {
            let id = above.id;
            self.session.sources_below(&above.dir).iter().filter(move |module| module.package == id)
        };
        // Scripts and loaders of the packages around it reach into its `node_modules` too.
        packages.lineage(package.id).flat_map(modules_of).find_map(|module| {
            let is_guessed = || {
                module.imports().any(|(import, link)| {
                    import.kind == ImportKind::Guess && link.package.as_deref() == Some(&dependency.name)
                })
            };
            if module.facts.module.words.binary_search(&hash).is_ok() {
                Some(format!("a string in {} names it", module.path))
            } else if module.package == package.id
                && (module.unreadable.is_some() || (!module.is_understood() && is_guessed()))
            {
                Some(format!("{} could not be analyzed and may use it", module.path))
            } else {
                None
            }
        })
    }

    /// Tools without a plugin keep their config beside the manifest, or in it.
    fn named_in_data(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let project = &self.session.project;
        let names_it = |text: &str| {
            text.split(|c: char| !(c.is_alphanumeric() || "@/-_.".contains(c)))
                .any(|word| package_name(word) == dependency.name)
        };
        let mut options = package
            .manifest
            .value
            .entries()
            .into_iter()
            .filter(|(key, _)| !key.ends_with("ependencies") && !DESCRIPTIVE_KEYS.contains(key));
        if let Some((key, _)) =
            options.find(|(_, value)| value.descendants().into_iter().filter_map(Value::as_text).any(names_it))
        {
            return Some(format!("`{key}` in {} names it", package.manifest_path()));
        }
        let beside = project
            .listing
            .files_below(&package.dir)
            .iter()
            .map(|file| &file.path)
            .filter(|path| path.ancestors().next() == Some(&package.dir));
        let mut configs = beside.filter(|path| is_tool_config(path));
        configs
            .find(|path| project.read_text(path).is_ok_and(|text| names_it(&text) && !is_our_own(&text)))
            .map(|path| format!("{path} names it"))
    }

    /// A package that takes in another's source by path or alias has to supply what that source imports.
    fn bundled_with(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let (session, packages) = (self.session, &self.session.project.packages);
        let own = session.sources_below(&package.dir).iter().filter(|module| {
            dependency.section == Section::Dependencies && module.package == package.id && !is_test_path(&module.path)
        });
        let links = own.flat_map(|module| {
            module.imports().filter(|(import, link)| {
                import.is_required() && module.survives_compilation(import) && link.outcome == Outcome::Provided
            })
        });
        let mut others =
            links.flat_map(|(_, link)| &link.targets).map(|target| &packages[session.modules[*target].package]);
        let other = others.find(|other| {
            other.id != package.id
                && self.used.contains_key(&(other.id, dependency.name.as_str()))
                && other.name.as_ref().is_none_or(|name| package.manifest.declarations(name).is_empty())
        })?;
        Some(format!("the package takes in source from {}, which uses it", other.dir))
    }

    /// npm, Yarn and Bun put every workspace's dependencies where all the others find them too.
    fn hoisted(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let project = &self.session.project;
        let is_isolated = project
            .packages
            .lineage(package.id)
            .any(|above| project.listing.has_file(&above.dir.join("pnpm-workspace.yaml")));
        let user =
            &project.packages[*self.borrowed.get(&dependency.name).filter(|_| package.is_workspace && !is_isolated)?];
        Some(format!("a tool of {} needs it, and that package does not declare it", user.manifest_path()))
    }

    fn hidden_by_gap(&self, package: &Package) -> Option<String> {
        let gap = self.session.setup_gap(package)?;
        (gap.kind != fallow_project::DiagnosticKind::UnmappedEntryPoint)
            .then(|| format!("{} could not be read and may name it", gap.path))
    }

    fn optional_peer(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let user = self.optional_peers.get(&(package.id, dependency.name.clone()))?;
        Some(format!("{user} loads it when it is installed"))
    }

    fn untraceable(&self, package: &Package, dependency: &Dependency) -> Option<&'static str> {
        if dependency.name.starts_with("@types/") {
            let types_a_dependency =
                package.manifest.dependencies.iter().any(|other| super::types_package(&other.name) == dependency.name);
            return (!types_a_dependency && self.loads_all_types(package))
                .then_some("the compiler loads it unasked, and it may declare globals");
        }
        match self.installed.describe(package, dependency) {
            Some(known) if known.has_unnamed_binaries && self.runs_unknown_command(package) => Some(
                "it provides commands, and a script runs one that no dependency is known to provide; install dependencies to be sure",
            ),
            None if dependency.section == Section::Dev && self.runs_unknown_command(package) => {
                Some("a script runs a command that no dependency is known to provide; install dependencies to be sure")
            }
            _ => None,
        }
    }

    fn runs_unknown_command(&self, package: &Package) -> bool {
        let packages = &self.session.project.packages;
        let is_explained = |command: &str| {
            packages.lineage(package.id).any(|above| {
                let provides =
                    |dependency: &Dependency| self.commands_of(above, dependency).iter().any(|name| name == command);
                above.manifest.scripts().any(|(script, _)| script == command)
                    || above.manifest.dependencies.iter().any(provides)
            })
        };
        self.session.setup.unknown_commands(package.id).any(|command| !is_explained(command))
    }
}
