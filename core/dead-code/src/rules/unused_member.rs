//! Members of exported classes and enums that nothing reads.

use fallow_syntax::DeclKind;

use super::prelude::*;
use crate::member_use::DeadMember;

pub(crate) const CLASS_RULE: Rule = Rule {
    id: "unused-class-member",
    key: "unused-class-members",
    flag: "unused-class-members",
    title: "Unused class members",
    why: "No code, interface, base class or framework reads this member.",
    default: Severity::Error,
};

pub(crate) const ENUM_RULE: Rule = Rule {
    id: "unused-enum-member",
    key: "unused-enum-members",
    flag: "unused-enum-members",
    title: "Unused enum members",
    why: "No code names this member, and none goes through the whole enum.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedMember {
    #[serde(flatten)]
    pub location: Location,
    pub parent_name: String,
    pub member_name: String,
    #[tsify(type = "\"class_method\" | \"class_property\" | \"enum_member\" | \"store_member\"")]
    pub kind: &'static str,
    /// In a type-aware run: whether the checker saw every file that could use it, and no use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_confirmed: Option<bool>,
    /// No member of its enum is named, so the enum serves as a type for values from elsewhere.
    #[serde(skip)]
    pub(crate) empties_enum: bool,
}

pub(crate) fn check_classes(context: &Context) -> Vec<Draft<UnusedMember>> {
    check(context, false)
}

pub(crate) fn check_enums(context: &Context) -> Vec<Draft<UnusedMember>> {
    check(context, true)
}

fn check(context: &Context, of_enums: bool) -> Vec<Draft<UnusedMember>> {
    let mut dead_in = rustc_hash::FxHashMap::<_, usize>::default();
    context
        .dead_members()
        .iter()
        .for_each(|member| *dead_in.entry((member.module, member.owner.as_str())).or_default() += 1);
    let draft = |member: &DeadMember| {
        let subject = UnusedMember {
            location: locate(&context.session.modules[member.module], member.offset),
            parent_name: member.owner.clone(),
            member_name: member.name.clone(),
            kind: match member.kind {
                DeclKind::EnumMember => "enum_member",
                DeclKind::Method => "class_method",
                _ => "class_property",
            },
            checker_confirmed: None,
            empties_enum: of_enums && dead_in[&(member.module, member.owner.as_str())] == member.owner_size,
        };
        Draft::new(subject, member.doubt.clone())
    };
    context
        .dead_members()
        .iter()
        .filter(|member| (member.kind == DeclKind::EnumMember) == of_enums)
        .map(draft)
        .collect()
}

impl Subject for UnusedMember {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        format!("{}.{}", self.parent_name, self.member_name)
    }

    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        vec![format!("{}:{}:{}:{}", rule.id, self.location.path, self.parent_name, self.member_name)]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let remove = match self.kind {
            "enum_member" if self.empties_enum => Some(
                Action::manual("remove-enum-member", "Remove the member")
                    .with_note(Some("No member of the enum is named, so its values may all come from outside.")),
            ),
            "enum_member" => {
                Some(Action::mechanical("remove-enum-member", "Remove the member, keeping the values of the others"))
            }
            "store_member" => None,
            _ => Some(Action::manual("remove-class-member", "Remove the member")),
        };
        remove.into_iter().chain([Action::suppress_line(rule.id)]).collect()
    }
}
