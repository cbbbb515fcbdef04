//! Proposes a first config. It repeats nothing that detection finds, so it cannot go stale or change a result.

mod decisions;
mod detect;

use fallow_host::{Error, ErrorCode, Host, MemoryHost};
use fallow_project::{Config, Project, Setup};
use serde::Serialize;
use serde_json::{Value, json};
use tsify::Tsify;

pub use decisions::{SettingDecision, SettingKind, SettingOption, SettingQuestion};
pub use detect::DetectedProject;

use crate::machine::Machine;

const SCHEMA: &str = "node_modules/fallow/schema.json";

#[derive(Debug, Serialize, Tsify)]
pub struct RecommendOutput {
    #[tsify(type = "\"recommendation\"")]
    kind: &'static str,
    #[tsify(type = "\"1\"")]
    schema_version: &'static str,
    pub detected: DetectedProject,
    /// The content of a `.fallowrc.json`.
    #[tsify(type = "Record<string, unknown>")]
    pub proposed_config: Value,
    pub decisions: Vec<SettingDecision>,
    pub note: String,
    pub config_schema_command: String,
}

pub fn run(project: &Project) -> Result<RecommendOutput, Error> {
    let (machine, setup) = (Machine { host: &*project.host, root: project.root.clone() }, Setup::load(project));
    let (detected, proposed_config) = (detect::detect(&machine, project, &setup), proposed_config(&machine)?);
    let entries: std::collections::BTreeSet<_> = setup.entries.iter().map(|entry| &entry.path).collect();
    let note = match &project.config.path {
        Some(path) => format!("This project already has a config, {path}. Keep it, and use the decisions to review it."),
        None => "`fallow init` writes the proposed config. Ask the user each `taste` question. Having no config is fine too.".to_owned(),
    };
    Ok(RecommendOutput {
        kind: "recommendation",
        schema_version: "1",
        decisions: decisions::decide(&detected, entries.len(), &proposed_config),
        detected,
        proposed_config,
        note,
        config_schema_command: "fallow config-schema".to_owned(),
    })
}

/// It has passed the loader without a remark.
pub(crate) fn proposed_config(machine: &Machine) -> Result<Value, Error> {
    let installed = machine.upwards().map(|dir| dir.join(SCHEMA)).find(|path| machine.exists(path));
    let above = installed.map(|path| path.relative_to(&machine.root)).filter(|path| path.escapes());
    let schema = above.map_or_else(|| format!("./{SCHEMA}"), |path| path.to_string());
    let config = json!({ "$schema": schema, "entry": [], "ignorePatterns": [], "rules": {} });

    let trial = MemoryHost::new(&[(".fallowrc.json", &config.to_string())]);
    match Config::load(&trial, &trial.cwd(), Some(".fallowrc.json"))?.1.first() {
        Some(remark) => {
            Err(Error::new(ErrorCode::Internal, format!("the proposed config is faulty: {}", remark.message)))
        }
        None => Ok(config),
    }
}
