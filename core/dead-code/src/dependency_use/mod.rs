//! Matches what code, scripts and configs use against what each package.json declares.

mod doubts;
mod evidence;
mod indirect;

use fallow_graph::{Link, Module, Session};
use fallow_project::{
    Dependency, Folder, Installed, Mention, Outcome, Package, PackageId, PackageMention, Section, is_test_path,
    match_star,
};
use fallow_syntax::{Import, ImportKind, package_name, word_hash};
use rustc_hash::FxHashMap;

use crate::Context;
use evidence::Watch;
pub(crate) use evidence::evidence_for;
pub use evidence::{Cause, DependencyEvidence};

pub(crate) struct DependencyUse<'s> {
    /// Every declaration that production may not need.
    needless: Vec<Declared<'s>>,
    pub undeclared: Vec<Undeclared<'s>>,
}

/// The strongest thing that a dependency is needed for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    Nothing,
    Tests,
    Types,
    Anything,
}

pub(crate) struct Declared<'s> {
    pub need: Need,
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
    used: FxHashMap<(PackageId, &'s str), Need>,
    /// Commands that are run.
    commands: Vec<&'s PackageMention>,
    /// What a script, config or peer requires of a package that does not declare it, with the first such package.
    borrowed: FxHashMap<String, PackageId>,
    /// For each optional peer of a used package, that package.
    optional_peers: FxHashMap<(PackageId, String), &'s str>,
    watch: Option<Watch<'s>>,
}

impl<'s> DependencyUse<'s> {
    pub fn compute(context: &Context<'s>) -> Self {
        Self::watching(context, None).0
    }

    fn watching(context: &Context<'s>, watch: Option<Watch<'s>>) -> (Self, Ledger<'s>) {
        let (session, project) = (context.session, &context.session.project);
        let mut ledger = Ledger {
            session,
            installed: Installed::new(project),
            used: FxHashMap::default(),
            commands: Vec::new(),
            borrowed: FxHashMap::default(),
            optional_peers: FxHashMap::default(),
            watch,
        };
        let mut undeclared = Vec::new();
        for (id, module) in session.modules.iter_enumerated() {
            ledger.read_module(module, is_test_path(&module.path) && !context.is_shipped(id), &mut undeclared);
        }
        for mention in &session.setup.mentions {
            if mention.kind != Mention::Package {
                ledger.commands.push(mention);
                ledger.note(&mention.name, mention.package, Cause::Mention(mention));
            }
            ledger.require(mention.package, &mention.name, Cause::Mention(mention));
        }
        ledger.credit_indirect_uses();
        let is_ignored = |package: &Package, name: &str| package.settings.ignored_dependencies.matches(name);
        undeclared.retain(|import| !is_ignored(&project.packages[import.module.package], import.name));
        let in_question =
            ledger.in_question().into_iter().filter(|(package, dependency)| !is_ignored(package, &dependency.name));
        let describe = |(package, dependency)| Declared {
            need: ledger.need(package, dependency),
            package,
            dependency,
            doubt: ledger.doubt(package, dependency),
        };
        (Self { needless: in_question.map(describe).collect(), undeclared }, ledger)
    }

    /// The declarations that are needed for this and no more.
    pub fn needed_for(&self, need: Need) -> impl Iterator<Item = &Declared<'s>> {
        self.needless.iter().filter(move |declared| declared.need == need)
    }
}

impl<'s> Ledger<'s> {
    fn read_module(&mut self, module: &'s Module, is_test: bool, undeclared: &mut Vec<Undeclared<'s>>) {
        for (import, link) in module.imports().filter(|(import, _)| import.kind != ImportKind::Guess) {
            let implied = |how| Cause::Implied(module, Some(import.offset), how);
            if let ImportKind::TestEnvironment(runner) = &import.kind {
                self.credit(
                    module.package,
                    &format!("{runner}-environment-{}", import.specifier),
                    implied("names it as its test environment"),
                );
            }
            // webpack's `style-loader!css-loader?modules!./a.css`
            for loader in import.specifier.split('!').rev().skip(1) {
                self.credit(
                    module.package,
                    package_name(loader.split('?').next().unwrap_or(loader)),
                    implied("names it as a loader"),
                );
            }
            if link.outcome == Outcome::Builtin {
                self.credit(module.package, "@types/node", implied("imports a module of Node"));
            }
            // Browser builds stand in for Node's modules with packages of the same name.
            let Some(name) =
                link.package.as_deref().or((link.outcome == Outcome::Builtin).then(|| package_name(&import.specifier)))
            else {
                continue;
            };
            let need = match (is_test, module.survives_compilation(import)) {
                (true, _) => Need::Tests,
                (_, false) => Need::Types,
                _ => Need::Anything,
            };
            let is_declared = self.credit_for(need, module.package, name, Cause::Import);
            let has_types =
                self.credit(module.package, &types_package(name), implied("imports what it has the types of"));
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
                let cause = Cause::Implied(module, None, "has JSX");
                self.credit(module.package, name, cause);
                self.credit(module.package, &types_package(name), cause);
            }
        }
    }

    fn must_be_declared(&self, module: &Module, import: &Import, link: &Link) -> bool {
        let lineage = || self.session.project.packages.lineage(module.package);
        link.outcome == Outcome::Package
            && (import.is_required() || import.kind == ImportKind::TypesReference)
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
        let is_named = |other: &Module| {
            other.facts.module.words.binary_search(&word_hash(name)).is_ok() && other.path.contains(".config.")
        };
        if import.kind == ImportKind::TypesReference {
            Some("only a reference to its types names it")
        } else if name != import.specifier && (has_folder(name) || has_folder(&format!("src/{name}"))) {
            Some("a folder of the package has that name, so this may be an alias")
        } else if self.session.sources_below(&project.packages[module.package].dir).iter().any(is_named) {
            Some("a config of the package names it, so a tool may provide it")
        } else if project.packages.local(module.package, name).is_none() && self.installed.rules_out_scope(name) {
            Some("the lockfile has nothing of that scope, so this may be an alias")
        } else {
            None
        }
    }

    fn require(&mut self, from: PackageId, name: &str, cause: Cause<'s>) {
        if !self.credit(from, name, cause) && !self.session.project.packages[from].is_fixture {
            self.borrowed.entry(name.to_owned()).and_modify(|first| *first = from.min(*first)).or_insert(from);
        }
    }

    fn credit(&mut self, from: PackageId, pattern: &str, cause: Cause<'s>) -> bool {
        self.credit_for(Need::Anything, from, pattern, cause)
    }

    /// Marks the declarations that give `from` the packages that `pattern` names, and tells whether there are any.
    fn credit_for(&mut self, need: Need, from: PackageId, pattern: &str, cause: Cause<'s>) -> bool {
        let mut is_declared = false;
        for package in self.session.project.packages.lineage(from) {
            let mut is_installed_here = false;
            for dependency in package.manifest.matching(pattern) {
                self.used
                    .entry((package.id, &dependency.name))
                    .and_modify(|known| *known = need.max(*known))
                    .or_insert(need);
                self.note(&dependency.name, from, cause);
                is_declared = true;
                is_installed_here |= dependency.section != Section::Peer;
            }
            if is_installed_here && !pattern.ends_with('*') {
                break;
            }
        }
        is_declared
    }

    fn need(&self, package: &Package, dependency: &Dependency) -> Need {
        self.used.get(&(package.id, dependency.name.as_str())).copied().unwrap_or(Need::Nothing)
    }

    /// The declarations that could be reported, as things stand.
    fn in_question(&self) -> Vec<(&'s Package, &'s Dependency)> {
        self.declarations()
            .filter(|(package, dependency)| match self.need(package, dependency) {
                Need::Nothing => true,
                Need::Tests => dependency.section == Section::Dependencies,
                Need::Types => dependency.section == Section::Dependencies && self.session.project.production,
                Need::Anything => false,
            })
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
