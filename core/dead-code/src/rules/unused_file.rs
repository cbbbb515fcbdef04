//! Files that no entry point leads to.

use fallow_graph::Liveness;

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-file",
    key: "unused-files",
    flag: "unused-files",
    title: "Unused files",
    why: "No entry point leads to this file, so nothing in it runs.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedFile {
    #[tsify(type = "string")]
    pub path: SlashPath,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedFile>> {
    let unused = context.reportable().filter(|(id, _)| context.usage.modules[*id] != Liveness::Used);
    unused
        .map(|(id, module)| {
            Draft::new(UnusedFile { path: module.path.clone() }, context.usage.doubt(context.usage.modules[id]))
        })
        .collect()
}

impl Subject for UnusedFile {
    fn places(&self) -> Vec<Place> {
        vec![Place::file(&self.path)]
    }

    fn name(&self) -> String {
        String::new()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("delete-file", "Delete the file"),
            Action::add_to_config("entry", &self.path),
            Action::suppress_file(rule.id),
        ]
    }
}
