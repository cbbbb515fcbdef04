//! Production dependencies that the shipped code does not load.

use fallow_project::Section;

use super::prelude::*;
use crate::dependency_use::Need;

pub(crate) const TYPE_RULE: Rule = Rule {
    id: "type-only-dependency",
    key: "type-only-dependencies",
    flag: "unused-deps",
    title: "Dependencies used only for types",
    why: "Only types are imported from this package, so production need not install it. Checked in production mode.",
    default: Severity::Warn,
};

pub(crate) const TEST_RULE: Rule = Rule {
    id: "test-only-dependency",
    key: "test-only-dependencies",
    title: "Dependencies used only by tests",
    why: "Only tests import this package, so production need not install it.",
    ..TYPE_RULE
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DevOnlyDependency {
    pub package_name: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
}

pub(crate) fn check_types(context: &Context) -> Vec<Draft<DevOnlyDependency>> {
    if context.session.project.production { check(context, Need::Types) } else { Vec::new() }
}

pub(crate) fn check_tests(context: &Context) -> Vec<Draft<DevOnlyDependency>> {
    check(context, Need::Tests)
}

fn check(context: &Context, need: Need) -> Vec<Draft<DevOnlyDependency>> {
    let found =
        context.dependencies().needed_for(need).filter(|found| found.dependency.section == Section::Dependencies);
    let draft = |found: &crate::dependency_use::Declared| {
        let subject = DevOnlyDependency {
            package_name: found.dependency.name.clone(),
            path: found.package.manifest_path(),
            line: found.dependency.line,
        };
        let shows_in_api = (need == Need::Types && found.package.is_published())
            .then(|| "the package's published types may refer to it".to_owned());
        Draft::new(subject, found.doubt.clone().or(shows_in_api))
    };
    // A package that holds nothing but tests has no production to spare.
    let ships = |package: &fallow_project::Package| {
        !fallow_project::is_test_path(&package.manifest_path()) && context.has_runtime_entry(package.id)
    };
    found.filter(|found| ships(found.package)).map(draft).collect()
}

impl Subject for DevOnlyDependency {
    fn places(&self) -> Vec<Place> {
        vec![Place::line(&self.path, self.line)]
    }

    fn name(&self) -> String {
        self.package_name.clone()
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("move-to-dev", "Move it to devDependencies"),
            Action::add_to_config("ignoreDependencies", &self.package_name),
        ]
    }
}
