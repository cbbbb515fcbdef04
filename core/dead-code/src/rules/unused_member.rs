//! Members of exported classes and enums that nothing reads.

use super::prelude::*;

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
}

pub(crate) fn check_classes(_context: &Context) -> Vec<Draft<UnusedMember>> {
    Vec::new()
}

pub(crate) fn check_enums(_context: &Context) -> Vec<Draft<UnusedMember>> {
    Vec::new()
}

impl Subject for UnusedMember {
    fn places(&self) -> Vec<(&SlashPath, Option<u32>)> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        format!("{}.{}", self.parent_name, self.member_name)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let remove = match self.kind {
            "enum_member" => {
                Some(Action::mechanical("remove-enum-member", "Remove the member, keeping the values of the others"))
            }
            "store_member" => None,
            _ => Some(Action::manual("remove-class-member", "Remove the member")),
        };
        remove.into_iter().chain([Action::suppress_line(rule.id)]).collect()
    }
}
