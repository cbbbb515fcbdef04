//! The settings worth a look on a first run, each classed by who decides it.

use fallow_project::Config;
use serde::Serialize;
use serde_json::{Value, json};
use tsify::Tsify;

use super::DetectedProject;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SettingKind {
    /// Detection decides it.
    Auto,
    /// It has a default that can be overridden.
    Default,
    /// Only the user can decide it.
    Taste,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SettingDecision {
    pub setting: String,
    #[tsify(type = "unknown")]
    pub value: Value,
    pub rationale: String,
    pub kind: SettingKind,
    #[tsify(type = "SettingQuestion | null")]
    pub question: Option<SettingQuestion>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SettingQuestion {
    pub header: String,
    pub question: String,
    pub options: Vec<SettingOption>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SettingOption {
    pub label: String,
    pub description: String,
}

fn stated(kind: SettingKind, setting: &str, value: Value, rationale: &str) -> SettingDecision {
    SettingDecision { setting: setting.to_owned(), value, rationale: rationale.to_owned(), kind, question: None }
}

fn taste(setting: &str, rationale: &str, header: &str, question: &str, options: [(&str, &str); 2]) -> SettingDecision {
    let option =
        |(label, description): (&str, &str)| SettingOption { label: label.into(), description: description.into() };
    let question =
        SettingQuestion { header: header.into(), question: question.into(), options: options.map(option).into() };
    SettingDecision { question: Some(question), ..stated(SettingKind::Taste, setting, Value::Null, rationale) }
}

pub(super) fn decide(detected: &DetectedProject, entry_count: usize, proposed: &Value) -> Vec<SettingDecision> {
    let entry = match entry_count {
        0 => "No entry point was found. List the files that your program starts from.".to_owned(),
        count => format!(
            "Manifests, scripts and plugins already give the entry points ({count}; see `fallow list`). Add only files \
             that run without being imported: a guess would hide dead code."
        ),
    };
    let mut decisions = vec![
        stated(
            SettingKind::Auto,
            "$schema",
            proposed["$schema"].clone(),
            "Lets an editor complete and check the file.",
        ),
        stated(SettingKind::Auto, "entry", proposed["entry"].clone(), &entry),
    ];
    if detected.is_monorepo {
        let rationale = "Workspaces are read from your package manager's files, so the config does not repeat them.";
        decisions.push(stated(SettingKind::Auto, "workspaces", Value::Null, rationale));
    }
    if detected.has_typescript {
        let rationale = "This project has TypeScript. The opt-in (`fallow dead-code --type-aware`) has its own \
             compiler judge the unused exports, types and members. That takes seconds where a plain run takes a \
             fraction of one, and needs the dependencies installed. Guide: docs/type-aware.md";
        decisions.push(stated(SettingKind::Default, "typeAware.enabled", Value::Null, rationale));
    }
    decisions.extend(defaults());
    decisions.extend(tastes());
    decisions
}

fn defaults() -> [SettingDecision; 4] {
    let Config { duplicates, health, .. } = Config::default();
    [
        (
            "duplicates.mode",
            json!(duplicates.mode),
            "`semantic` also finds copies with renamed variables, and more noise.",
        ),
        ("duplicates.minOccurrences", json!(duplicates.min_occurrences), "Raise it to see only widespread copies."),
        (
            "health.maxCyclomatic",
            json!(health.max_cyclomatic),
            "Paths through one function. Prefer a baseline to a higher limit.",
        ),
        ("health.maxCognitive", json!(health.max_cognitive), "How hard one function is to read; nesting weighs most."),
    ]
    .map(|(setting, value, rationale)| stated(SettingKind::Default, setting, value, rationale))
}

fn tastes() -> [SettingDecision; 2] {
    [
        taste(
            "ci-strictness",
            "Rules at `warn`, such as unused devDependencies, are reported but fail no run.",
            "CI gate",
            "Should warnings fail CI too?",
            [
                ("Advisory", "Change nothing. Only rules at `error` stop a merge."),
                (
                    "Strict",
                    "Pass --fail-on-issues in CI, or set single rules to `error`. Old code may need a baseline.",
                ),
            ],
        ),
        taste(
            "private-type-leak",
            "The rule is off, because many projects keep such types private on purpose.",
            "API hygiene",
            "Report exports whose signature names a type that is not exported?",
            [
                ("Keep off", "Change nothing."),
                ("Warn", "Set `rules.private-type-leaks` to `warn`. Libraries gain the most."),
            ],
        ),
    ]
}
