//! Members that the runtime, a base class or a framework calls.

use fallow_graph::symbols::{DeclRef, ForeignBase};
use fallow_project::Globs;
use fallow_project::plugins::UsedMembers;
use fallow_syntax::{DeclFlags, DeclKind};

use super::{Candidate, Inquiry};

/// Called by the language or the platform on any object.
const PROTOCOLS: &[&str] = &["toString", "toLocaleString", "valueOf", "toJSON", "then", "handleEvent", "inspect"];
/// The methods of an iterator, which `for...of` and spreading call.
const ITERATOR: &[&str] = &["next", "return", "throw"];

/// Base classes of the platform, with what each calls on, or reads from, its subclasses.
const PLATFORM_BASES: &[(&[&str], &[&str])] = &[
    (
        &["Error", "TypeError", "RangeError", "SyntaxError", "AggregateError"],
        &["name", "message", "stack", "cause", "code"],
    ),
    (
        &["EventEmitter", "EventTarget"],
        &[
            "emit",
            "on",
            "off",
            "once",
            "addListener",
            "removeListener",
            "addEventListener",
            "removeEventListener",
            "dispatchEvent",
        ],
    ),
    (
        &["Readable", "Writable", "Duplex", "Transform", "PassThrough"],
        &[
            "_read",
            "_write",
            "_writev",
            "_transform",
            "_flush",
            "_final",
            "_destroy",
            "_construct",
            "write",
            "end",
            "read",
            "destroy",
            "emit",
        ],
    ),
    (
        &["HTMLElement"],
        &[
            "{connected,disconnected,adopted,attributeChanged,connectedMove}Callback",
            "form{Associated,Disabled,Reset,StateRestore}Callback",
            "observedAttributes",
            "formAssociated",
            "disabledFeatures",
        ],
    ),
];

impl Inquiry<'_> {
    pub(super) fn drop_hooks(&mut self) {
        self.retain(|this, candidate| {
            // A base that we know nothing of may declare or call any member.
            let has_unknown_base = || this.foreign_bases(candidate.owner).any(|base| !this.is_known(base));
            this.graph.decl(candidate.member).kind == DeclKind::EnumMember
                || !(this.is_hook(candidate) || has_unknown_base())
        });
    }

    fn is_hook(&self, candidate: &Candidate) -> bool {
        let (graph, name) = (self.graph, candidate.name);
        let is_listed = |members: &[String]| Globs::new(members).matches(name);
        let has_base = |wanted: &Option<String>| {
            wanted.as_ref().is_none_or(|wanted| {
                self.foreign_bases(candidate.owner).any(|base| base.name == wanted)
                    || self.family(candidate.owner).any(|relative| graph.name(relative) == wanted)
            })
        };
        let by_framework = |used: &UsedMembers| match used {
            UsedMembers::Anywhere(pattern) => is_listed(std::slice::from_ref(pattern)),
            UsedMembers::Inherited { extends, implements, members } => {
                has_base(extends) && has_base(implements) && is_listed(members)
            }
        };
        let by_platform = |base: &ForeignBase| {
            PLATFORM_BASES
                .iter()
                .any(|(bases, hooks)| bases.contains(&base.name.as_str()) && Globs::new(*hooks).matches(name))
        };
        PROTOCOLS.contains(&name)
            || (ITERATOR.contains(&name) && graph.members(candidate.owner).any(|member| graph.name(member) == "next"))
            || (candidate.flags.contains(DeclFlags::OVERRIDE) && self.foreign_bases(candidate.owner).next().is_some())
            || self.foreign_bases(candidate.owner).any(by_platform)
            || self.used_members().any(by_framework)
    }

    fn used_members(&self) -> impl Iterator<Item = &UsedMembers> {
        let session = self.session;
        session.setup.used_members.iter().chain(&session.project.config.used_class_members)
    }

    fn foreign_bases(&self, owner: DeclRef) -> impl Iterator<Item = &ForeignBase> {
        self.heirs.get(&owner).into_iter().flatten().flat_map(|heir| &self.ancestries[heir].foreign)
    }

    /// Whether we know all that a base calls. A lifecycle interface such as `OnInit` is named after its one hook.
    fn is_known(&self, base: &ForeignBase) -> bool {
        let names = |used: &UsedMembers| match used {
            UsedMembers::Anywhere(hook) => {
                base.is_implemented
                    && !base.name.is_empty()
                    && hook.to_lowercase().ends_with(base.name.to_lowercase().as_str())
            }
            UsedMembers::Inherited { extends, implements, .. } => {
                [extends, implements].into_iter().flatten().any(|name| *name == base.name)
            }
        };
        PLATFORM_BASES.iter().any(|(bases, _)| bases.contains(&base.name.as_str())) || self.used_members().any(names)
    }

    pub(super) fn has_known_base(&self, class: DeclRef) -> bool {
        self.ancestries.get(&class).is_some_and(|ancestry| ancestry.foreign.iter().any(|base| self.is_known(base)))
    }
}
