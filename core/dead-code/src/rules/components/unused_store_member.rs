//! State, getters and actions of a Pinia store that nothing uses.

use fallow_syntax::component::{Role, Store};
use rustc_hash::FxHashSet;

use super::{Mentions, display_name, judged, judged_modules, roaming_reads, unused};
use crate::rules::UnusedMember;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-store-member",
    key: "unused-store-members",
    flag: "unused-store-members",
    title: "Unused store members",
    why: "Neither the store nor any of its users reads or calls this member.",
    default: Severity::Warn,
};

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedMember>> {
    let mut stores = Vec::new();
    for (id, module) in judged_modules(context) {
        let declared: Vec<&Store> = module.facts.components.stores.iter().collect();
        stores.extend(judged(context, id, declared, |store| &store.name).into_iter().map(|store| (id, module, store)));
    }
    let mentions = Mentions::of(context, stores.iter().map(|(id, _, store)| (*id, store.name.as_str())));
    let roaming = roaming_reads(context);
    let mut drafts = Vec::new();
    for (id, module, store) in stores {
        let reads = mentions.roles((id, &store.name)).filter(|role| **role != Role::Listed).map(|role| match role {
            Role::Read(names) => Some(names),
            _ => None,
        });
        let Some(reads) = reads.collect::<Option<Vec<_>>>().filter(|reads| !reads.is_empty()) else { continue };
        let read: FxHashSet<_> = reads.into_iter().flatten().collect();
        drafts.extend(
            unused(&store.members)
                .filter(|member| !read.contains(&member.name) && !roaming.contains(&member.name))
                .map(|member| {
                    Draft::sure(UnusedMember {
                        location: locate(module, member.offset),
                        parent_name: display_name(module, &store.name),
                        member_name: member.name.to_string(),
                        kind: "store_member",
                        checker_confirmed: None,
                        empties_enum: false,
                    })
                }),
        );
    }
    drafts
}
