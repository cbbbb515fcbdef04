//! Reasons why a dependency that nothing is known to use may be needed all the same.

use fallow_project::{Dependency, Package, Section};
use fallow_syntax::{ImportKind, word_hash};

use super::Ledger;

impl Ledger<'_> {
    pub(super) fn doubt(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        self.named_in_code(package, dependency)
            .or_else(|| self.hidden_by_gap(package))
            .or_else(|| self.optional_peer(package, dependency))
            .or_else(|| self.untraceable(package, dependency).map(str::to_owned))
    }

    fn named_in_code(&self, package: &Package, dependency: &Dependency) -> Option<String> {
        let hash = word_hash(&dependency.name);
        self.session.sources_below(&package.dir).iter().filter(|module| module.package == package.id).find_map(
            |module| {
                let is_guessed = || {
                    module.imports().any(|(import, link)| {
                        import.kind == ImportKind::Guess && link.package.as_deref() == Some(&dependency.name)
                    })
                };
                if module.facts.module.words.binary_search(&hash).is_ok() {
                    Some(format!("a string in {} names it", module.path))
                } else if module.unreadable.is_some() || (!module.is_understood() && is_guessed()) {
                    Some(format!("{} could not be analyzed and may use it", module.path))
                } else {
                    None
                }
            },
        )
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
