//! pnpm and Bun catalogs against the manifests that refer to them.

use fallow_project::{Catalogs, DEFAULT_CATALOG, Dependency, Package, catalog_name};

use super::prelude::*;

pub(crate) const UNUSED_RULE: Rule = Rule {
    id: "unused-catalog-entry",
    key: "unused-catalog-entries",
    flag: "unused-catalog-entries",
    title: "Unused catalog entries",
    why: "No package.json or override refers to this entry.",
    default: Severity::Warn,
};

pub(crate) const EMPTY_RULE: Rule = Rule {
    id: "empty-catalog-group",
    key: "empty-catalog-groups",
    flag: "empty-catalog-groups",
    title: "Empty catalogs",
    why: "This named catalog has no entries.",
    default: Severity::Warn,
};

pub(crate) const UNRESOLVED_RULE: Rule = Rule {
    id: "unresolved-catalog-reference",
    key: "unresolved-catalog-references",
    flag: "unresolved-catalog-references",
    title: "Unresolved catalog references",
    why: "The catalog does not have this package, so `pnpm install` fails.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CatalogEntry {
    pub entry_name: String,
    pub catalog_name: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct EmptyCatalog {
    pub catalog_name: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
}

/// A workspace with the packages that may refer to its catalogs.
struct Workspace<'s> {
    catalogs: Catalogs,
    members: Vec<&'s Package>,
}

impl Workspace<'_> {
    fn references(&self) -> impl Iterator<Item = (&Package, &Dependency, &str)> {
        self.members.iter().flat_map(|&package| {
            package
                .manifest
                .dependencies
                .iter()
                .filter_map(move |dependency| Some((package, dependency, catalog_name(&dependency.range)?)))
        })
    }
}

fn workspaces<'s>(context: &Context<'s>) -> Vec<Workspace<'s>> {
    let project = &context.session.project;
    let is_top = |package: &&Package| Catalogs::file(project, package).is_some();
    let workspace = |top: &'s Package| {
        let belongs = |package: &&Package| {
            project.packages.lineage(package.id).find(is_top).is_some_and(|nearest| nearest.id == top.id)
        };
        Some(Workspace {
            catalogs: Catalogs::of(project, top)?,
            members: project.packages.iter().filter(belongs).collect(),
        })
    };
    project.packages.iter().filter(is_top).filter(|top| !top.is_fixture).filter_map(workspace).collect()
}

pub(crate) fn check_unused(context: &Context) -> Vec<Draft<CatalogEntry>> {
    let mut drafts = Vec::new();
    for workspace in workspaces(context) {
        let Catalogs { path, groups, overrides } = &workspace.catalogs;
        let in_overrides = overrides.iter().map(|(catalog, name)| (catalog.as_str(), name.as_str()));
        let used: rustc_hash::FxHashSet<_> = workspace
            .references()
            .map(|(_, dependency, catalog)| (catalog, dependency.name.as_str()))
            .chain(in_overrides)
            .collect();
        let doubt = workspace
            .members
            .iter()
            .find(|package| package.is_broken)
            .map(|package| format!("{} could not be read", package.manifest_path()));
        for catalog in groups {
            for (name, line) in catalog.entries.iter().filter(|(name, _)| !used.contains(&(&catalog.name, name))) {
                let subject = CatalogEntry {
                    entry_name: name.clone(),
                    catalog_name: catalog.name.clone(),
                    path: path.clone(),
                    line: *line,
                };
                drafts.push(Draft::new(subject, doubt.clone()));
            }
        }
    }
    drafts
}

pub(crate) fn check_empty(context: &Context) -> Vec<Draft<EmptyCatalog>> {
    let empty_in = |Workspace { catalogs: Catalogs { path, groups, .. }, .. }| {
        let empty = groups.into_iter().filter(|catalog| catalog.entries.is_empty() && catalog.name != DEFAULT_CATALOG);
        empty.map(move |catalog| {
            Draft::sure(EmptyCatalog { catalog_name: catalog.name, path: path.clone(), line: catalog.line })
        })
    };
    workspaces(context).into_iter().flat_map(empty_in).collect()
}

pub(crate) fn check_unresolved(context: &Context) -> Vec<Draft<CatalogEntry>> {
    let mut drafts = Vec::new();
    for workspace in workspaces(context) {
        let is_installed = |package: &Package| package.is_workspace || package.dir == workspace.catalogs.path.dir();
        for (package, dependency, name) in workspace.references().filter(|(package, ..)| is_installed(package)) {
            let mut entries = workspace
                .catalogs
                .groups
                .iter()
                .filter(|catalog| catalog.name == name)
                .flat_map(|catalog| &catalog.entries);
            if !entries.any(|(entry, _)| *entry == dependency.name)
                && !context.session.project.config.ignores_catalog_reference(
                    &package.manifest_path(),
                    name,
                    &dependency.name,
                )
            {
                let (entry_name, catalog_name) = (dependency.name.clone(), name.to_owned());
                drafts.push(Draft::sure(CatalogEntry {
                    entry_name,
                    catalog_name,
                    path: package.manifest_path(),
                    line: dependency.line,
                }));
            }
        }
    }
    drafts
}

impl Subject for CatalogEntry {
    fn places(&self) -> Vec<Place> {
        vec![Place::line(&self.path, self.line)]
    }

    fn name(&self) -> String {
        format!("{}:{}", self.catalog_name, self.entry_name)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![if *rule == UNUSED_RULE {
            Action::mechanical("remove-catalog-entry", "Remove the entry from the catalog")
        } else {
            Action::manual("add-catalog-entry", "Add the package to that catalog, or name a version here")
        }]
    }
}

impl Subject for EmptyCatalog {
    fn places(&self) -> Vec<Place> {
        vec![Place::line(&self.path, self.line)]
    }

    fn name(&self) -> String {
        self.catalog_name.clone()
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        vec![Action::mechanical("remove-empty-catalog-group", "Remove the catalog")]
    }
}
