//! Matches what code, scripts and configs use against what each package.json declares.

mod doubts;
mod indirect;

use fallow_graph::{Link, Module, Session};
use fallow_project::{Dependency, Folder, Globs, Installed, Mention, Outcome, Package, PackageId, Section, match_star};
use fallow_syntax::{Import, ImportKind, package_name};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct DependencyUse<'s> {
    pub unused: Vec<Unused<'s>>,
    pub undeclared: Vec<Undeclared<'s>>,
    ignored: Globs,
}

pub(crate) struct Unused<'s> {
    pub package: &'s Package,
    pub dependency: &'s Dependency,
    pub doubt: Option<String>,
}

/// An import of a package that neither the importer's manifest nor one above it declares.
pub(crate) struct Undeclared<'s> {
    pub name: &'s str,
    pub module: &'s Module,
    pub offset: u32,
    pub doubt: Option<&'static str>,
}

/// The declarations known to be used so far.
struct Ledger<'s> {
    session: &'s Session,
    installed: Installed<'s>,
    used: FxHashSet<(PackageId, &'s str)>,
    /// Commands that are run, by the package that runs them.
    commands: Vec<(PackageId, &'s str)>,
    /// For each optional peer of a used package, that package.
    optional_peers: FxHashMap<(PackageId, String), &'s str>,
}

impl<'s> DependencyUse<'s> {
    pub fn compute(session: &'s Session) -> Self {
        let project = &session.project;
        let mut ledger = Ledger {
            session,
            installed: Installed::new(project),
            used: FxHashSet::default(),
            commands: Vec::new(),
            optional_peers: FxHashMap::default(),
        };
        let mut undeclared = Vec::new();
        for module in &session.modules {
            ledger.read_module(module, &mut undeclared);
        }
        for mention in &session.setup.mentions {
            match mention.kind {
                Mention::Package => _ = ledger.credit(mention.package, &mention.name),
                Mention::Binary | Mention::UnknownBinary => ledger.commands.push((mention.package, &mention.name)),
            }
        }
        ledger.credit_indirect_uses();
        let unused = ledger.uncredited().into_iter().map(|(package, dependency)| Unused {
            package,
            dependency,
            doubt: ledger.doubt(package, dependency),
        });
        Self { unused: unused.collect(), undeclared, ignored: Globs::new(&project.config.ignore_dependencies) }
    }

    pub fn is_ignored(&self, name: &str) -> bool {
        self.ignored.matches(name)
    }
}

impl<'s> Ledger<'s> {
    fn read_module(&mut self, module: &'s Module, undeclared: &mut Vec<Undeclared<'s>>) {
        for (import, link) in module.imports().filter(|(import, _)| import.kind != ImportKind::Guess) {
            if let ImportKind::TestEnvironment(runner) = import.kind {
                self.credit(module.package, &format!("{runner}-environment-{}", import.specifier));
            }
            if link.outcome == Outcome::Builtin {
                self.credit(module.package, "@types/node");
            }
            // Browser builds stand in for Node's modules with packages of the same name.
            let Some(name) =
                link.package.as_deref().or((link.outcome == Outcome::Builtin).then(|| package_name(&import.specifier)))
            else {
                continue;
            };
            let is_declared = self.credit(module.package, name);
            let has_types = self.credit(module.package, &types_package(name));
            let is_satisfied = is_declared || (has_types && !module.survives_compilation(import));
            if !is_satisfied && self.must_be_declared(module, import, link) {
                undeclared.push(Undeclared {
                    name,
                    module,
                    offset: import.offset,
                    doubt: self.unlisted_doubt(module, import),
                });
            }
        }
        if module.facts.module.has_jsx {
            let configured =
                self.session.setup.tsconfigs.owner(&module.path).and_then(|config| config.jsx_runtime.as_deref());
            for name in configured
                .map_or(&["react", "preact", "solid-js", "vue"][..], |_| &[])
                .iter()
                .copied()
                .chain(configured.map(package_name))
            {
                self.credit(module.package, name);
                self.credit(module.package, &types_package(name));
            }
        }
    }

    fn must_be_declared(&self, module: &Module, import: &Import, link: &Link) -> bool {
        let lineage = || self.session.project.packages.lineage(module.package);
        link.outcome == Outcome::Package
            && import.is_required()
            && module.is_own
            && module.folder != Some(Folder::Fixtures)
            && lineage().any(|package| package.has_manifest)
            && !lineage().any(|package| package.is_broken)
            && !self.session.project.packages.is_declared_above_root(package_name(&import.specifier))
            && !self.session.declared_modules().any(|pattern| match_star(pattern, &import.specifier).is_some())
    }

    fn unlisted_doubt(&self, module: &Module, import: &Import) -> Option<&'static str> {
        let project = &self.session.project;
        let name = package_name(&import.specifier);
        let has_folder = |path: &str| project.listing.has_dir(&project.packages[module.package].dir.join(path));
        (name != import.specifier && (has_folder(name) || has_folder(&format!("src/{name}"))))
            .then_some("a folder of the package has that name, so this may be an alias")
    }

    /// Marks the declarations that give `from` the packages that `pattern` names, and tells whether there are any.
    fn credit(&mut self, from: PackageId, pattern: &str) -> bool {
        let mut is_declared = false;
        for package in self.session.project.packages.lineage(from) {
            let mut is_installed_here = false;
            for dependency in package.manifest.matching(pattern) {
                self.used.insert((package.id, &dependency.name));
                is_declared = true;
                is_installed_here |= dependency.section != Section::Peer;
            }
            if is_installed_here && !pattern.ends_with('*') {
                break;
            }
        }
        is_declared
    }

    /// The declarations that could be reported, as things stand.
    fn uncredited(&self) -> Vec<(&'s Package, &'s Dependency)> {
        let packages = self
            .session
            .project
            .packages
            .iter()
            .filter(|package| Folder::of(&package.manifest_path()) != Some(Folder::Fixtures));
        let declared = packages
            .flat_map(|package| package.manifest.dependencies.iter().map(move |dependency| (package, dependency)));
        declared
            .filter(|(package, dependency)| !self.used.contains(&(package.id, dependency.name.as_str())))
            // A peer is a demand on the user, and the same name in another section installs it for development.
            .filter(|(package, dependency)| {
                package.manifest.declarations(&dependency.name).iter().all(|other| other.section != Section::Peer)
            })
            .collect()
    }
}

fn types_package(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}
