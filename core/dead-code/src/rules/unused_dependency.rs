//! Declared packages that nothing uses.

use fallow_project::Section;

use super::prelude::*;
use crate::dependency_use::{Declared, Need};

pub(crate) const RULE: Rule = Rule {
    id: "unused-dependency",
    key: "unused-dependencies",
    flag: "unused-deps",
    title: "Unused dependencies",
    why: "No file, script, tool config or other dependency uses this package.",
    default: Severity::Error,
};

pub(crate) const DEV_RULE: Rule = Rule {
    id: "unused-dev-dependency",
    key: "unused-dev-dependencies",
    title: "Unused dev dependencies",
    default: Severity::Warn,
    ..RULE
};

pub(crate) const OPTIONAL_RULE: Rule = Rule {
    id: "unused-optional-dependency",
    key: "unused-optional-dependencies",
    title: "Unused optional dependencies",
    ..DEV_RULE
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedDependency {
    pub package_name: String,
    #[tsify(type = "\"dependencies\" | \"devDependencies\" | \"optionalDependencies\"")]
    pub location: &'static str,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
    /// Other workspaces import it without declaring it, so it should move rather than go.
    pub misplaced: bool,
    /// The folders of those workspaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub used_in_workspaces: Vec<String>,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedDependency>> {
    check_section(context, Section::Dependencies)
}

pub(crate) fn check_dev(context: &Context) -> Vec<Draft<UnusedDependency>> {
    check_section(context, Section::Dev)
}

pub(crate) fn check_optional(context: &Context) -> Vec<Draft<UnusedDependency>> {
    check_section(context, Section::Optional)
}

fn check_section(context: &Context, section: Section) -> Vec<Draft<UnusedDependency>> {
    let (dependencies, project) = (context.dependencies(), &context.session.project);
    if project.production && section != Section::Dependencies {
        return Vec::new();
    }
    let unused = dependencies.needed_for(Need::Nothing).filter(|unused| unused.dependency.section == section);
    let draft = |unused: &Declared| {
        let importers = dependencies.undeclared.iter().filter(|import| import.name == unused.dependency.name);
        let mut used_in_workspaces: Vec<String> =
            importers.map(|import| project.packages[import.module.package].dir.to_string()).collect();
        used_in_workspaces.sort_unstable();
        used_in_workspaces.dedup();
        let subject = UnusedDependency {
            package_name: unused.dependency.name.clone(),
            location: section.key(),
            path: unused.package.manifest_path(),
            line: unused.dependency.line,
            misplaced: !used_in_workspaces.is_empty(),
            used_in_workspaces,
        };
        Draft::new(subject, unused.doubt.clone())
    };
    unused.map(draft).collect()
}

impl Subject for UnusedDependency {
    fn places(&self) -> Vec<Place> {
        vec![Place::line(&self.path, self.line)]
    }

    fn name(&self) -> String {
        self.package_name.clone()
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        let resolve = if self.misplaced {
            Action::mechanical("move-dependency", format!("Move it to {}", self.used_in_workspaces.join(", ")))
        } else {
            Action::mechanical("remove-dependency", format!("Remove it from {}", self.location))
        };
        vec![resolve, Action::add_to_config("ignoreDependencies", &self.package_name)]
    }
}
