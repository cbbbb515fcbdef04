//! Rules about the components, stores and injection keys of UI frameworks.

pub(crate) mod absent_prop;
mod angular;
mod mentions;
pub(crate) mod unprovided_inject;
pub(crate) mod unrendered_component;
pub(crate) mod unused_emit;
pub(crate) mod unused_input;
pub(crate) mod unused_output;
pub(crate) mod unused_prop;
pub(crate) mod unused_store_member;
pub(crate) mod unused_svelte_event;

use fallow_graph::{ExportRef, Liveness, Module, ModuleId};
use fallow_project::is_test_path;
use fallow_syntax::Name;
use fallow_syntax::component::{Component, DEFAULT, Framework, Member, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
pub(crate) use absent_prop::AbsentProp;
use mentions::{Declaration, Mention, Mentions};
pub(crate) use unprovided_inject::UnprovidedInject;
pub(crate) use unrendered_component::UnrenderedComponent;
pub(crate) use unused_emit::UnusedEmit;
pub(crate) use unused_input::UnusedInput;
pub(crate) use unused_output::UnusedOutput;
pub(crate) use unused_prop::UnusedProp;
pub(crate) use unused_svelte_event::UnusedSvelteEvent;

/// A component that a rule may report on.
#[derive(Clone, Copy)]
struct Candidate<'s> {
    id: ModuleId,
    module: &'s Module,
    component: &'s Component,
}

impl<'s> Candidate<'s> {
    fn declaration(&self) -> Declaration<'s> {
        (self.id, &self.component.name)
    }

    fn name(&self) -> String {
        display_name(self.module, &self.component.name)
    }
}

fn display_name(module: &Module, name: &str) -> String {
    let mut stems = module.path.rsplit('/').filter_map(|segment| segment.split('.').next());
    let of_file = stems.find(|stem| *stem != "index").filter(|_| name == DEFAULT);
    of_file.unwrap_or(name).to_owned()
}

/// The used files whose declarations are judged. What a test declares is often odd on purpose.
fn judged_modules<'s>(context: &Context<'s>) -> impl Iterator<Item = (ModuleId, &'s Module)> {
    context.reportable().filter(|(id, module)| {
        context.usage.modules[*id] == Liveness::Used && module.facts.problem.is_none() && !is_test_path(&module.path)
    })
}

/// Keeps those of a module's declarations that are ours to judge: neither public API, nor reported as unused exports.
fn judged<'s, T>(context: &Context<'s>, id: ModuleId, mut items: Vec<T>, name: impl Fn(&T) -> &'s str) -> Vec<T> {
    if items.is_empty() {
        return items;
    }
    let mut verdicts: FxHashMap<&str, (bool, bool)> = FxHashMap::default();
    for (export, facts) in context.session.modules[id].facts.module.exports.iter_enumerated() {
        let export = ExportRef { module: id, export };
        let (is_public, is_used) = verdicts.entry(mentions::declaration(context.session, export).1).or_default();
        *is_public |= context.public_api().export(export) == Liveness::Used;
        *is_used |= facts.used_locally || context.usage.export(export) == Liveness::Used;
    }
    items.retain(|item| verdicts.get(name(item)).is_none_or(|(is_public, is_used)| !is_public && *is_used));
    items
}

fn components<'s>(context: &Context<'s>, is_wanted: impl Fn(&Component) -> bool) -> Vec<Candidate<'s>> {
    let of_module = |(id, module): (ModuleId, &'s Module)| {
        let wanted = module.facts.components.components.iter().filter(|component| is_wanted(component));
        let wanted = wanted.map(|component| Candidate { id, module, component }).collect();
        judged(context, id, wanted, |found| &found.component.name)
    };
    judged_modules(context).flat_map(of_module).collect()
}

fn unused(members: &[Member]) -> impl Iterator<Item = &Member> {
    members.iter().filter(|member| !member.is_used)
}

/// The names that some file may read from any Vue component or store.
fn roaming_reads<'s>(context: &Context<'s>) -> FxHashSet<&'s Name> {
    let facts = context.session.modules.iter().map(|module| &module.facts.components);
    facts.filter(|facts| facts.roams).flat_map(|facts| &facts.instance_reads).collect()
}

/// The props or events that their component ignores, unless another one reaches or inherits them, or uses their type.
fn ignored_members<'s>(
    context: &Context<'s>,
    frameworks: &[Framework],
    members: fn(&Component) -> &[Member],
) -> Vec<(Candidate<'s>, &'s Member)> {
    let found = components(context, |component| {
        frameworks.contains(&component.framework) && unused(members(component)).next().is_some()
    });
    let types = |found: &Candidate<'s>| {
        let id = found.id;
        found.component.types.iter().map(move |name| (id, name.as_str()))
    };
    let mentions = Mentions::of(context, found.iter().flat_map(|found| types(found).chain([found.declaration()])));
    let roaming = roaming_reads(context);
    let mut ignored = Vec::new();
    for found in found {
        let is_extended = mentions.roles(found.declaration()).any(|role| *role == Role::Extended);
        if is_extended || types(&found).any(|shared| mentions.has_users(shared)) {
            continue;
        }
        let is_reached = |member: &Member| {
            let is_read_by = |(user, role): &Mention| match (user, role) {
                (Some(user), Role::Rendered(element)) => {
                    let reads = &context.session.modules[*user].facts.components.instance_reads;
                    element.bound.contains(&member.name)
                        || (element.is_held && reads.binary_search(&member.name).is_ok())
                }
                _ => false,
            };
            (found.component.framework == Framework::Vue && roaming.contains(&member.name))
                || mentions.all(found.declaration()).iter().any(is_read_by)
        };
        ignored.extend(
            unused(members(found.component)).filter(|member| !is_reached(member)).map(|member| (found, member)),
        );
    }
    ignored
}

/// Declares the finding about one member of a component. They differ in the name of a field, and in their remedy.
macro_rules! member_finding {
    ($subject:ident, $field:ident, $remedy:expr) => {
        #[derive(Debug, Clone, Serialize, Tsify)]
        pub struct $subject {
            #[serde(flatten)]
            pub location: Location,
            pub component_name: String,
            pub $field: String,
        }

        impl $subject {
            fn draft((found, member): (super::Candidate, &fallow_syntax::component::Member)) -> Draft<Self> {
                let location = locate(found.module, member.offset);
                Draft::sure(Self { location, component_name: found.name(), $field: member.name.to_string() })
            }
        }

        impl Subject for $subject {
            fn places(&self) -> Vec<Place> {
                vec![self.location.place()]
            }

            fn name(&self) -> String {
                format!("{}.{}", self.component_name, self.$field)
            }

            fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
                vec![format!("{}:{}:{}:{}", rule.id, self.location.path, self.component_name, self.$field)]
            }

            fn actions(&self, rule: &Rule) -> Vec<Action> {
                let remedy: Option<Action> = $remedy;
                remedy.into_iter().chain([Action::suppress_line(rule.id)]).collect()
            }
        }
    };
}
use member_finding;
