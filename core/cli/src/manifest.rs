//! `fallow schema`: the whole interface as JSON. It is no entry of the registry, since only this crate has the grammar.

use clap::{Arg, Command, ValueEnum};
use fallow_api::operations::plugin_schema::{PluginSchema, PluginSchemaOutput, PluginSchemaRequest};
use fallow_api::reference::{MIME_TYPE, RESOURCES, Resource, issue_types, tasks, tools};
use fallow_api::{Context, Operation, VERSION};
use fallow_host::Error;
use serde_json::{Map, Value, json};

use crate::args::{self, takes_values};
use crate::formats::Format;
use crate::human::{Human, View};
use crate::nesting;

const VARIABLES: &[(&str, &str)] = &[
    ("FALLOW_FORMAT", "The default of --format."),
    ("FALLOW_QUIET", "1 means --quiet."),
    ("FALLOW_PRODUCTION", "1 means --production."),
    ("FALLOW_PRODUCTION_DEAD_CODE", "Production mode for dead code alone."),
    ("FALLOW_PRODUCTION_DUPES", "Production mode for duplication alone."),
    ("FALLOW_COVERAGE", "The coverage file, unless --coverage names one."),
    ("FALLOW_COVERAGE_ROOT", "The root in its paths, unless --coverage-root names one."),
    ("FALLOW_PRODUCTION_HEALTH", "Production mode for health alone."),
    ("FALLOW_CHANGED_SINCE", "A git ref: report only the files changed since."),
    ("FALLOW_DIFF_FILE", "A unified diff: report only the lines that it changes."),
    ("FALLOW_MAX_FILE_SIZE", "The default of --max-file-size."),
    (
        "FALLOW_CACHE_DIR",
        "The folder for the caches of facts, git history, pull requests and vectors, and for the model.",
    ),
    ("FALLOW_EMBEDDER", "The program that runs the model of similar-code, in place of the package's own."),
    ("HF_ENDPOINT", "A mirror of the Hugging Face Hub, for `similar-code setup --local`."),
    ("GITHUB_API_URL", "The API that is asked about a pull request (default https://api.github.com)."),
    ("GITHUB_TOKEN", "The token for that API and its git host; GH_TOKEN stands in for it."),
    ("FALLOW_GITHUB_TIMEOUT_SECS", "How long that API or a fetch may stay silent (default 30)."),
    ("FALLOW_API_URL", "The `fallow serve` that keeps uploaded coverage. There is no default."),
    ("FALLOW_API_KEY", "The token of that server."),
    ("FALLOW_API_TIMEOUT_SECS", "How long a request to that server may take (default 60)."),
    ("FALLOW_REPO", "The default of --repo for uploaded coverage, in place of the origin's name."),
    ("FALKORDB_URL", "The database that holds the team's store, in place of files."),
    ("FALLOW_ORG", "The default of --org."),
    ("FALLOW_DATA_DIR", "The folder of the team's store without a database."),
    ("FALLOW_SERVE_TOKEN", "The bearer token that `fallow serve` demands."),
    ("BROWSER", "The program that `viz --open` starts, in place of the system's choice."),
    ("FALLOW_SUGGESTIONS", "off leaves out next steps."),
    ("FALLOW_ENGINE", "auto, native or wasm: the engine that the npm package runs."),
    ("FALLOW_TIMEOUT_SECS", "How long one MCP call may run (default 120)."),
    ("FALLOW_MCP_MAX_OUTPUT_BYTES", "The most bytes in an MCP answer (default 40000)."),
    ("FALLOW_MCP_WARM_SESSION", "0 stops the MCP server from keeping parsed files between calls."),
];

pub(crate) struct Manifest;

impl Operation for Manifest {
    const TOOL: &str = "schema";
    const COMMAND: &str = "schema";
    const SUMMARY: &str = "Print every command, flag, issue type, MCP tool and exit code as JSON";

    type Request = PluginSchemaRequest;
    type Response = PluginSchemaOutput;

    fn run(_context: &Context, _request: &PluginSchemaRequest) -> Result<PluginSchemaOutput, Error> {
        Ok(PluginSchemaOutput::from(manifest(&args::command())))
    }
}

impl Human for Manifest {
    fn render(view: &mut View, request: &PluginSchemaRequest, response: &PluginSchemaOutput) {
        PluginSchema::render(view, request, response);
    }
}

fn manifest(fallow: &Command) -> Map<String, Value> {
    let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
    let variables: Map<String, Value> = VARIABLES.iter().map(|&(name, effect)| (name.into(), effect.into())).collect();
    let plugins: Vec<&str> = fallow_project::plugins::built_in().iter().map(|plugin| plugin.name.as_str()).collect();
    let manifest = json!({
        "name": fallow.get_name(),
        "version": VERSION,
        "manifest_version": "1",
        "description": fallow.get_about().map(ToString::to_string),
        "global_flags": flags(fallow),
        "commands": nesting::leaves(fallow).into_iter().map(command).collect::<Vec<_>>(),
        "default_command": null,
        "default_behavior": "Without a command, fallow reports dead code, duplication and health together.",
        "issue_types": issue_types::all(),
        "suppression_comments": {
            "next_line": "// fallow-ignore-next-line <issue-type>",
            "file": "// fallow-ignore-file <issue-type>",
        },
        "output_formats": formats.map(|format| format.get_name().to_owned()).collect::<Vec<_>>(),
        "exit_codes": {
            "0": "The run passed.",
            "1": "Findings failed a gate.",
            "2": "The run could not be done.",
            "3": "`config --path` found no config.",
            "8": "Candidates failed the gate of `security`.",
        },
        "environment_variables": variables,
        "severity_levels": ["error", "warn", "off"],
        "related_schemas": {
            "config_schema_command": "fallow config-schema",
            "plugin_schema_command": "fallow plugin-schema",
            "rule_pack_schema_command": "fallow rule-pack-schema",
        },
        "mcp_tools": tools::manifest(&tools::all()),
        "mcp_resources": { "server": tools::SERVER, "resources": RESOURCES.iter().map(resource).collect::<Vec<_>>() },
        "plugins": { "count": plugins.len(), "names": plugins },
        "task_matrix": tasks::TASKS,
    });
    manifest.as_object().cloned().unwrap_or_default()
}

fn command((name, command): (String, &Command)) -> Value {
    json!({
        "name": name,
        "aliases": command.get_visible_aliases().collect::<Vec<_>>(),
        "description": command.get_about().map(ToString::to_string),
        "flags": flags(command),
    })
}

fn flags(command: &Command) -> Vec<Value> {
    command.get_arguments().filter(|arg| !arg.is_hide_set()).map(flag).collect()
}

fn flag(arg: &Arg) -> Value {
    let mut flag = json!({
        "name": arg.get_long().map_or_else(|| arg.get_id().to_string(), |long| format!("--{long}")),
        "type": if takes_values(arg) { "string" } else { "bool" },
        "required": arg.is_required_set(),
        "description": arg.get_help().map(ToString::to_string),
    });
    if let Some(short) = arg.get_short() {
        flag["short"] = format!("-{short}").into();
    }
    let values = arg.get_possible_values();
    if takes_values(arg) && !values.is_empty() {
        flag["possible_values"] = values.iter().map(|value| Value::from(value.get_name())).collect();
    }
    flag
}

fn resource(resource: &Resource) -> Value {
    json!({
        "uri": resource.uri(),
        "name": resource.name,
        "description": resource.description,
        "mime_type": MIME_TYPE,
        "template": resource.is_template(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_names_a_command_that_parses_and_its_tool() {
        let (tools, grammar) = (tools::all(), args::command());
        for task in tasks::TASKS {
            let parsed = args::command().try_get_matches_from(task.command.split(' ').skip(1));
            let matches = parsed.unwrap_or_else(|error| panic!("{}: {error}", task.command));
            let tool = tools.iter().find(|tool| tool.name == task.tool).expect(task.tool);
            let (name, _) = nesting::find(&grammar, tool.command.as_ref().unwrap().split(' ').skip(1));
            assert_eq!(name, nesting::Typed::of(&grammar, &matches).name);
        }
    }

    #[test]
    fn the_manifest_follows_the_grammar() {
        let manifest = manifest(&args::command());
        let named =
            |list: &Value, name: &str| list.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone();
        let mode = named(&named(&manifest["commands"], "dupes")["flags"], "--mode");
        assert_eq!(mode["possible_values"], json!(["strict", "mild", "weak", "semantic"]));
        assert_eq!(named(&manifest["global_flags"], "--quiet")["type"], "bool");
    }
}
