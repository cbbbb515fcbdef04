//! Exports whose signature names a type that importers cannot name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "private-type-leak",
    key: "private-type-leaks",
    flag: "private-type-leaks",
    title: "Private type leaks",
    why: "The export's signature has a type that its file does not export.",
    default: Severity::Off,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct PrivateTypeLeak {
    #[serde(flatten)]
    pub location: Location,
    pub export_name: String,
    pub type_name: String,
    pub span_start: u32,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<PrivateTypeLeak>> {
    let mut drafts = Vec::new();
    for (_, module) in context.reportable().filter(|(_, module)| !fallow_syntax::is_declaration_file(&module.path)) {
        let facts = &module.facts.module;
        let declared =
            facts.exports.iter().filter(|export| matches!(export.source, fallow_syntax::ExportSource::Local(_)));
        let exported_as: FxHashMap<&str, &str> =
            declared.map(|export| (export.local_name().unwrap_or(&export.name), export.name.as_str())).collect();
        let mut seen = FxHashSet::default();
        for mention in
            facts.signature_mentions.iter().filter(|mention| !exported_as.contains_key(mention.mentioned.as_str()))
        {
            if let Some(name) =
                exported_as.get(mention.owner.as_str()).filter(|name| seen.insert((**name, &mention.mentioned)))
            {
                let (export_name, type_name) = ((*name).to_owned(), mention.mentioned.to_string());
                drafts.push(Draft::sure(PrivateTypeLeak {
                    location: locate(module, mention.offset),
                    export_name,
                    type_name,
                    span_start: mention.offset,
                }));
            }
        }
    }
    drafts
}

impl Subject for PrivateTypeLeak {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        format!("{}:{}", self.export_name, self.type_name)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![Action::manual("export-type", format!("Export {}", self.type_name)), Action::suppress_line(rule.id)]
    }
}
