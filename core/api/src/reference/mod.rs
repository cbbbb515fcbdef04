//! What fallow says about itself, from its registries: the `fallow://` resources, which `fallow schema` shares.

pub mod issue_types;
pub mod tasks;
pub mod tools;

use std::sync::Arc;

use fallow_host::MemoryHost;
use serde_json::{Value, json};

use crate::operations::explain;
use crate::{Engine, closest};
use tools::Tool;

pub const MIME_TYPE: &str = "application/json";
const SCHEME: &str = "fallow://";

pub struct Resource {
    /// What follows the scheme. That of a template ends in a `{placeholder}`.
    path: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    /// Takes the tools, and what stands for the placeholder.
    read: fn(&[Tool], &str) -> Result<Value, Missing>,
}

/// Why a URI leads nowhere, with `data` on where to look instead.
#[derive(Debug)]
pub struct Missing {
    pub message: String,
    pub data: Value,
}

pub const RESOURCES: &[Resource] = &[
    Resource {
        path: "tools",
        name: "tools",
        description: "Every tool with its family, main parameters and command line",
        read: |tools, _| Ok(tools::manifest(tools)),
    },
    Resource {
        path: "issue-types",
        name: "issue-types",
        description: "Every kind of finding with its config key, default severity and whether it can be fixed",
        read: |_, _| Ok(json!({ "issue_types": issue_types::all() })),
    },
    Resource {
        path: "explain",
        name: "explain",
        description: "One line on each kind of finding, with the URI of its explanation",
        read: |_, _| Ok(issue_types::index()),
    },
    Resource {
        path: "task-matrix",
        name: "task-matrix",
        description: "Which read-only command or tool to run before deleting, refactoring or committing",
        read: |_, _| Ok(json!({ "rows": tasks::TASKS })),
    },
    Resource {
        path: "schema/config",
        name: "schema-config",
        description: "The JSON Schema of the config file",
        read: |_, _| Ok(schema("config_schema")),
    },
    Resource {
        path: "schema/plugin",
        name: "schema-plugin",
        description: "The JSON Schema of a plugin file",
        read: |_, _| Ok(schema("plugin_schema")),
    },
    Resource {
        path: "schema/rule-pack",
        name: "schema-rule-pack",
        description: "The JSON Schema of a rule pack",
        read: |_, _| Ok(schema("rule_pack_schema")),
    },
    Resource {
        path: "tools/{name}",
        name: "tool-guide",
        description: "All parameters of one tool, also those that the list of tools leaves out, and advice on its use",
        read: guide,
    },
    Resource {
        path: "explain/{issue_type}",
        name: "explain-issue-type",
        description: "Why one kind of finding matters, an example, and how to fix or keep it",
        read: |_, issue_type| explanation(issue_type),
    },
];

impl Resource {
    pub fn uri(&self) -> String {
        format!("{SCHEME}{}", self.path)
    }

    pub fn is_template(&self) -> bool {
        self.path.contains('{')
    }

    /// What stands for the placeholder, if `uri` is this resource's.
    fn argument_in<'a>(&self, uri: &'a str) -> Option<&'a str> {
        let path = uri.strip_prefix(SCHEME)?;
        match self.path.split_once('{') {
            Some((start, _)) => path.strip_prefix(start),
            None => (path == self.path).then_some(""),
        }
    }
}

pub fn read(tools: &[Tool], uri: &str) -> Result<Value, Missing> {
    let found = RESOURCES.iter().find_map(|resource| Some((resource.read)(tools, resource.argument_in(uri)?)));
    found.unwrap_or_else(|| Err(unknown_uri(uri))).map_err(|mut missing| {
        missing.data["uri"] = uri.into();
        missing
    })
}

fn unknown_uri(uri: &str) -> Missing {
    let uris = |templates: bool| -> Vec<String> {
        RESOURCES.iter().filter(|resource| resource.is_template() == templates).map(Resource::uri).collect()
    };
    let data = json!({ "known_uris": uris(false), "templates": uris(true) });
    Missing { message: format!("unknown resource `{uri}`"), data }
}

fn schema(tool: &str) -> Value {
    let json = Engine::new(Arc::new(MemoryHost::default())).call(tool, Value::Null).expect("a schema needs no project");
    serde_json::from_str(&json).expect("the engine writes JSON")
}

fn guide(tools: &[Tool], name: &str) -> Result<Value, Missing> {
    tools.iter().find(|tool| tool.name == name).map(Tool::guide).ok_or_else(|| {
        let names: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
        let data = json!({
            "code": "unknown_tool",
            "tool": name,
            "registered_tool": false,
            "nearest_matches": closest(name, &names).as_slice(),
            "documented_tools": names,
            "index": format!("{SCHEME}tools"),
        });
        Missing { message: format!("unknown tool `{name}`"), data }
    })
}

fn explanation(issue_type: &str) -> Result<Value, Missing> {
    // A client that expands the template escapes the slash of `fallow/unused-export`.
    let issue_type = issue_type.replace("%2F", "/").replace("%2f", "/").replace("%20", " ");
    explain::lookup(&issue_type).map(|explanation| json!(explanation)).map_err(|error| {
        let nearest = fallow_explain::guesses(&crate::rules(), &issue_type);
        let data = json!({
            "code": error.code.as_str(),
            "issue_type": issue_type,
            "nearest_matches": nearest.into_iter().map(issue_types::uri).collect::<Vec<_>>(),
            "index": format!("{SCHEME}explain"),
        });
        Missing { message: error.message, data }
    })
}
