//! Packages that code imports and its package.json does not declare.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::dependency_use::{Need, Undeclared};

pub(crate) const RULE: Rule = Rule {
    id: "unlisted-dependency",
    key: "unlisted-dependencies",
    flag: "unlisted-deps",
    title: "Unlisted dependencies",
    why: "The import works only while something else happens to install this package.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnlistedDependency {
    pub package_name: String,
    pub imported_from: Vec<Location>,
    /// Another workspace declares it and does not use it, so the declaration should move.
    pub misplaced: bool,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnlistedDependency>> {
    let dependencies = context.dependencies();
    let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for import in &dependencies.undeclared {
        by_name.entry(import.name).or_default().push(import);
    }
    let draft = |(name, imports): (&str, Vec<&Undeclared>)| {
        let mut imported_from: Vec<Location> =
            imports.iter().map(|import| locate(import.module, import.offset)).collect();
        imported_from.sort_unstable();
        imported_from.dedup_by(|a, b| a.path == b.path);
        let doubt = imports.iter().map(|import| import.doubt).reduce(Option::and).flatten();
        let misplaced = dependencies.needed_for(Need::Nothing).any(|unused| unused.dependency.name == name);
        Draft::new(UnlistedDependency { package_name: name.to_owned(), imported_from, misplaced }, doubt)
    };
    by_name.into_iter().map(draft).collect()
}

impl Subject for UnlistedDependency {
    const TAKES_OVERRIDES: bool = false;

    fn places(&self) -> Vec<Place> {
        self.imported_from.iter().map(Location::place).collect()
    }

    fn name(&self) -> String {
        self.package_name.clone()
    }

    fn identity(&self) -> String {
        self.name()
    }

    fn survives_without(&mut self, hidden: &[&Place]) -> bool {
        self.imported_from.retain(|import| !hidden.contains(&&import.place()));
        !self.imported_from.is_empty()
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        let install =
            Action::manual("install-dependency", "Declare it in the package.json of each package that imports it");
        vec![install, Action::add_to_config("ignoreDependencies", &self.package_name)]
    }
}
