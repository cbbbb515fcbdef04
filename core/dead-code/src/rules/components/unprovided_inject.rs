//! Injections whose key nothing provides.
//!
//! Only a symbol or token of the project's own is judged, since a dependency can provide any string. To provide such
//! a key takes a use of it, so it is unprovided when every use is an injection.

use fallow_graph::Module;
use fallow_syntax::Name;
use fallow_syntax::component::Role;

use super::{Mentions, judged, judged_modules};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unprovided-inject",
    key: "unprovided-injects",
    flag: "unprovided-injects",
    title: "Unprovided injections",
    why: "Nothing provides this key, and the injection has no fallback.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnprovidedInject {
    #[serde(flatten)]
    pub location: Location,
    pub key_name: String,
    pub framework: &'static str,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnprovidedInject>> {
    let injects = |module: &Module| {
        let mut roles = module.facts.components.mentions.iter().flat_map(|mention| &mention.roles);
        roles.any(|role| matches!(role, Role::Injected(..)))
    };
    if !context.session.modules.iter().any(injects) {
        return Vec::new();
    }
    let mut keys = Vec::new();
    for (id, module) in judged_modules(context) {
        let declared: Vec<&str> = module.facts.components.keys.iter().map(Name::as_str).collect();
        keys.extend(judged(context, id, declared, |key| key).into_iter().map(|key| (id, key)));
    }
    let mentions = Mentions::of(context, keys.iter().copied());
    let mut drafts = Vec::new();
    for key in keys {
        let uses = mentions.all(key).iter().filter(|(_, role)| **role != Role::Listed);
        let injections = uses.map(|(user, role)| match role {
            Role::Injected(framework, offset) => Some(((*user)?, *framework, *offset)),
            _ => None,
        });
        let mut injections = injections.collect::<Option<Vec<_>>>().unwrap_or_default();
        // One finding for each file, so that each has an identity of its own.
        injections.dedup_by_key(|(user, ..)| *user);
        for (user, framework, offset) in injections {
            let module = &context.session.modules[user];
            let subject = UnprovidedInject {
                location: locate(module, offset),
                key_name: key.1.to_owned(),
                framework: framework.name(),
            };
            drafts.extend(module.is_own.then(|| Draft::sure(subject)));
        }
    }
    drafts
}

impl Subject for UnprovidedInject {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.key_name.clone()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("provide-inject", "Provide the key, or remove the injection"),
            Action::suppress_line(rule.id),
        ]
    }
}
