//! Imports of a file that is not there.

use fallow_project::{NameGlobs, Outcome, match_star};
use fallow_syntax::ImportKind;
use rustc_hash::FxHashSet;

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unresolved-import",
    key: "unresolved-imports",
    flag: "unresolved-imports",
    title: "Unresolved imports",
    why: "The specifier names no file, package or module that a tool provides.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedImport {
    #[serde(flatten)]
    pub location: Location,
    pub specifier: String,
    pub specifier_col: u32,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnresolvedImport>> {
    let resolver = std::cell::LazyCell::new(|| context.session.setup.resolver(&context.session.project));
    let ignored = NameGlobs::new(&context.session.project.config.ignore_unresolved_imports);
    let mut drafts = Vec::new();
    for (_, module) in context.reportable() {
        let mut seen = FxHashSet::default();
        for (import, _) in
            module.imports().filter(|(import, link)| link.outcome == Outcome::Missing && import.is_required())
        {
            let is_relative = import.specifier.starts_with('.') || import.kind == ImportKind::Url;
            let is_declared =
                || context.session.declared_modules().any(|pattern| match_star(pattern, &import.specifier).is_some());
            if (!is_relative && is_declared()) || ignored.matches(&import.specifier) || !seen.insert(&import.specifier)
            {
                continue;
            }
            let subject = UnresolvedImport {
                location: locate(module, import.offset),
                specifier: import.specifier.to_string(),
                specifier_col: module.position(import.specifier_offset).col,
            };
            let is_foreign_alias = !is_relative && !resolver.importer(&module.path).has_alias_for(&import.specifier);
            drafts.push(Draft::new(
                subject,
                is_foreign_alias.then_some("it looks like an alias, which a tool whose config was not read may define"),
            ));
        }
    }
    drafts
}

impl Subject for UnresolvedImport {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.specifier.clone()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![Action::manual("resolve-import", "Correct the path, or restore the file"), Action::suppress_line(rule.id)]
    }
}
