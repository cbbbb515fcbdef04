//! All that counts for one package: the ledger is filled as usual, and notes each credit to that name.

use fallow_graph::Module;
use fallow_project::{Dependency, Package, PackageId, PackageMention, Section};

use super::{DependencyUse, Ledger, Need};
use crate::{Context, Verdict};

/// Why a package is credited with a use.
#[derive(Clone, Copy)]
pub enum Cause<'s> {
    Import,
    /// Code needs it without importing it, in the way that the text says.
    Implied(&'s Module, Option<u32>, &'static str),
    /// A script or config names it, or one of its commands.
    Mention(&'s PackageMention),
    PeerOf(&'s str),
    TypesOf(&'s str),
    GlobalTypes,
    PlatformBuild,
}

pub struct DependencyEvidence<'s> {
    pub declarations: Vec<(&'s Package, &'s Dependency, Verdict)>,
    /// Each with the package that has the use.
    pub causes: Vec<(PackageId, Cause<'s>)>,
    /// The files that import it although no manifest above them declares it.
    pub unlisted_in: Vec<&'s Module>,
}

pub(super) struct Watch<'s> {
    pub name: String,
    pub causes: Vec<(PackageId, Cause<'s>)>,
}

impl<'s> Ledger<'s> {
    pub(super) fn is_watched(&self, name: &str) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.name == name)
    }

    pub(super) fn note(&mut self, name: &str, user: PackageId, cause: Cause<'s>) {
        if let Some(watch) = self.watch.as_mut().filter(|watch| watch.name == name) {
            watch.causes.push((user, cause));
        }
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = (&'s Package, &'s Dependency)> + use<'s> {
        let packages = self.session.project.packages.iter().filter(|package| !package.is_fixture);
        packages.flat_map(|package| package.manifest.dependencies.iter().map(move |dependency| (package, dependency)))
    }
}

pub(crate) fn evidence_for<'s>(context: &Context<'s>, name: &str) -> DependencyEvidence<'s> {
    let watch = Watch { name: name.to_owned(), causes: Vec::new() };
    let (found, ledger) = DependencyUse::watching(context, Some(watch));
    let judge = |(package, dependency): (&'s Package, &'s Dependency)| {
        let finding = found.needed_for(Need::Nothing).find(|unused| std::ptr::eq(unused.dependency, dependency));
        let is_peer = package.manifest.declarations(name).iter().any(|other| other.section == Section::Peer);
        let verdict = match finding {
            Some(_) if context.session.project.production && dependency.section != Section::Dependencies => {
                Verdict::kept("production mode judges only `dependencies`")
            }
            Some(unused) => Verdict::of_finding(unused.doubt.as_ref()),
            None if ledger.need(package, dependency) != Need::Nothing => Verdict::Used,
            None if is_peer => Verdict::kept("it is a peer dependency, which users of the package have to install"),
            None => Verdict::kept("ignoreDependencies matches it"),
        };
        (package, dependency, verdict)
    };
    let undeclared = found.undeclared.iter().filter(|import| import.name == name);
    DependencyEvidence {
        declarations: ledger.declarations().filter(|(_, dependency)| dependency.name == name).map(judge).collect(),
        unlisted_in: undeclared.map(|import| import.module).collect(),
        causes: ledger.watch.map(|watch| watch.causes).unwrap_or_default(),
    }
}
