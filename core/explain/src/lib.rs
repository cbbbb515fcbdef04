//! What each rule means, why it matters and what to do about it.
//!
//! `fallow explain`, the help in SARIF and `docs/rules.md` all come from the one text file that a rule has in `rules/`.

mod names;
mod texts;

use fallow_findings::Rule;
use serde::Serialize;
use tsify::Tsify;

pub use names::{find, guesses, qualified_id};

use crate::texts::Text;

/// Where a project that has installed fallow finds the reference of rules.
const REFERENCE: &str = "node_modules/fallow/docs/rules.md";

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Explanation {
    #[serde(skip)]
    pub rule: &'static Rule,
    /// The rule's id in SARIF and CodeClimate, such as `fallow/unused-export`.
    pub id: String,
    pub name: &'static str,
    pub summary: String,
    pub rationale: String,
    /// What to notice in `example_files`.
    pub example: String,
    /// A whole project in which the rule fires.
    pub example_files: Vec<ExampleFile>,
    /// The project before the change, for a rule that compares two versions.
    pub example_base_files: Vec<ExampleFile>,
    /// The remedy, then when and how to keep the code as it is.
    pub how_to_fix: String,
    /// The rule's section in the manual that comes with the package.
    pub docs: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ExampleFile {
    pub path: String,
    pub code: String,
}

impl Explanation {
    pub fn of(rule: &'static Rule) -> Self {
        let Text { summary, rationale, example, fix, keep, files } = Text::of(rule.id);
        Self {
            rule,
            id: qualified_id(rule),
            name: rule.title,
            summary,
            rationale,
            example,
            example_files: files.into_iter().map(|(path, code)| ExampleFile { path, code }).collect(),
            example_base_files: Vec::new(),
            how_to_fix: format!("{fix} {keep}"),
            docs: format!("{REFERENCE}#{}", rule.id),
        }
    }
}
