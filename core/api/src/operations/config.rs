//! `fallow config`.

use fallow_host::{Error, SlashPath};
use fallow_project::{Config, Diagnostic, find_root};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::decisions::ResolvedRun;
use crate::{CommonParams, Context, Hints, Operation};

pub struct ShowConfig;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ConfigRequest {
    /// Give only the path of the config file; the command exits 3 when there is none.
    #[arg(long)]
    pub path: bool,
    /// Give the settings of a run, each with the flag, variable, file or default that decides it.
    #[arg(long, conflicts_with = "path")]
    pub resolved: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

/// The config with all it extends and all defaults, in the shape of a config file; or what the request asks for instead.
#[derive(Serialize, Tsify)]
#[serde(transparent)]
#[tsify(type = "Record<string, unknown>")]
pub struct ConfigOutput {
    answer: Value,
    /// The config file, as an absolute path.
    #[serde(skip)]
    pub file: Option<SlashPath>,
    #[serde(skip)]
    pub remarks: Vec<Diagnostic>,
}

impl Operation for ShowConfig {
    const TOOL: &str = "config";
    const COMMAND: &str = "config";
    const SUMMARY: &str = "Show the config in force, with what it extends and its defaults";
    const HINTS: Hints = Hints { listed: false, ..Hints::READ_ONLY };

    type Request = ConfigRequest;
    type Response = ConfigOutput;

    fn run(context: &Context, request: &ConfigRequest) -> Result<ConfigOutput, Error> {
        let (host, options) = (&*context.host, request.common.open_options(context)?);
        let root = find_root(host, options.root.as_deref().unwrap_or("."))?;
        let (config, mut remarks) = Config::load(host, &root, options.config.as_deref())?;
        remarks.extend(config.unknown_rules(&crate::run::known_rules()));
        if !request.path && (config.boundaries != Default::default() || !config.rule_packs.is_empty()) {
            // Discovered zones make it depend on the project's folders whether a name is defined.
            let vet = |project: &_| Ok(fallow_architecture::Architecture::load(project)?.diagnostics(project));
            remarks.extend(context.survey(&request.common, vet)?);
        }
        let file = config.path.as_ref().map(|path| root.join(path));
        let answer = if request.path {
            json!({ "path": file })
        } else if request.resolved {
            json!(ResolvedRun::of(context, &request.common, &root, &config)?)
        } else {
            effective(&config)
        };
        Ok(ConfigOutput { answer, file, remarks })
    }
}

/// Adds every rule under its key, whichever of its names the files use.
fn effective(config: &Config) -> Value {
    let mut json = config.to_json();
    for rule in crate::rules() {
        json["rules"][rule.key] = json!(config.rules.get(&[rule.key, rule.id]).unwrap_or(rule.default));
    }
    json
}
