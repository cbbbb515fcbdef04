//! The tools as agents see them: briefly in the list that every conversation pays for, in full in a guide.

use serde_json::{Map, Value, json};

use crate::{Family, OperationInfo, catalogue, pages};

pub const SERVER: &str = "fallow-mcp";
pub const CODE_TOOL: &str = "code_execute";
pub const CODE_SUMMARY: &str = "Run a JavaScript snippet that calls read-only tools (fallow.analyze(), \
    fallow.run(tool, params)) and returns only what it picks; use it to filter or join whole results in one step";

/// Parameters of most tools. The server's instructions explain them once, so the list gives only their type.
const SHARED: &[&str] = &["root", "config", "production", "cursor", "max_output_bytes"];

/// Parameters of most docs tools. The list describes them once, with [`FIRST_DOCS_TOOL`].
const SHARED_BY_DOCS: &[&str] = &["pr_url", "base", "head", "files", "with", "repo", "offset", "limit"];
const FIRST_DOCS_TOOL: &str = "check_changes";

/// The same for the runtime tools, with [`FIRST_RUNTIME_TOOL`].
const SHARED_BY_RUNTIME: &[&str] = &["coverage_root", "max_crap", "top", "changed_since", "workspace", "group_by"];
const FIRST_RUNTIME_TOOL: &str = "check_runtime_coverage";

/// Parameters that an agent seldom needs. They are accepted, and only the guide shows them.
const RARE: &[&str] = &[
    "allow_remote_extends",
    "baseline_mode",
    "boundary_violations",
    "changed_workspaces",
    "cross_language",
    "dead_code_baseline",
    "dir",
    "dupes_baseline",
    "explain_skipped",
    "health_baseline",
    "health_baseline_mode",
    "fail_on_regression",
    "ignore_imports",
    "ignore_symlinks",
    "low_traffic_threshold",
    "max_file_size",
    "min_observation_volume",
    "no_baseline",
    "no_cache",
    "no_create_config",
    "no_package_baselines",
    "org",
    "performance",
    "production_dead_code",
    "production_dupes",
    "production_health",
    "regression_baseline",
    "repos",
    "save_regression_baseline",
    "shallow_directories",
    "threads",
    "tolerance",
    "type_aware_projects",
    "type_aware_require",
    "type_coupling",
];

pub struct Tool {
    pub name: &'static str,
    pub summary: &'static str,
    pub family: Family,
    pub read_only: bool,
    pub destructive: bool,
    pub saves: bool,
    pub runs_code: bool,
    pub open_world: bool,
    /// The nearest command line.
    pub command: Option<String>,
    /// Every parameter that it accepts.
    pub schema: Map<String, Value>,
    /// Topics, each with a paragraph.
    pub advice: Vec<(&'static str, String)>,
}

/// Every listed operation, and last Code Mode, whose schema and advice the server fills in.
pub fn all() -> Vec<Tool> {
    let operations = catalogue();
    let code = Tool {
        name: CODE_TOOL,
        summary: CODE_SUMMARY,
        family: Family::Code,
        read_only: true,
        destructive: false,
        saves: false,
        runs_code: false,
        // A snippet may call a tool that does.
        open_world: operations.iter().any(|operation| operation.open_world && operation.is_for_snippets()),
        command: None,
        schema: Map::from_iter([("properties".to_owned(), json!({ "code": {}, "timeout_ms": {} }))]),
        advice: Vec::new(),
    };
    operations.iter().filter(|operation| operation.listed).map(Tool::of).chain([code]).collect()
}

pub fn manifest(tools: &[Tool]) -> Value {
    let describe = |tool: &Tool| {
        let key_params =
            tool.parameters().map(|(name, _)| name).filter(|name| tool.is_listed(name) && !SHARED.contains(name));
        json!({
            "name": tool.name,
            "kind": tool.family,
            "description": tool.summary,
            "cli_command": tool.command,
            "key_params": key_params.collect::<Vec<_>>(),
            "license": "free",
            "read_only": tool.read_only,
            "modifies_source": tool.destructive,
        })
    };
    json!({ "server": SERVER, "tools": tools.iter().map(describe).collect::<Vec<_>>() })
}

impl Tool {
    fn of(operation: &OperationInfo) -> Self {
        let mut schema = operation.input_schema();
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            for (name, property) in pages::parameters() {
                properties.entry(name).or_insert(property);
            }
        }
        Self {
            name: operation.tool,
            summary: operation.summary,
            family: operation.family,
            read_only: operation.read_only,
            destructive: operation.destructive,
            saves: operation.saves,
            runs_code: operation.runs_code,
            open_world: operation.open_world,
            command: Some(format!("fallow {}", operation.command)),
            schema,
            advice: operation.guide.iter().map(|&(topic, text)| (topic, text.to_owned())).collect(),
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = (&str, &Value)> {
        let properties = self.schema.get("properties").and_then(Value::as_object);
        properties.into_iter().flatten().map(|(name, property)| (name.as_str(), property))
    }

    pub fn is_listed(&self, parameter: &str) -> bool {
        let is_idle = parameter == "workspace" && self.family == Family::Trace && self.name != "trace_dependency";
        // These two are all about the checker.
        let is_central = parameter.starts_with("type_aware") && matches!(self.name, "trace_symbol" | "symbol_impact");
        let is_minor = parameter == "type_aware" && !matches!(self.name, "analyze" | "audit" | "inspect_target");
        is_central || !(is_idle || is_minor || RARE.contains(&parameter))
    }

    fn is_described_earlier(&self, parameter: &str) -> bool {
        match self.family {
            Family::Docs => self.name != FIRST_DOCS_TOOL && SHARED_BY_DOCS.contains(&parameter),
            Family::Runtime => self.name != FIRST_RUNTIME_TOOL && SHARED_BY_RUNTIME.contains(&parameter),
            _ => false,
        }
    }

    /// The schema for `tools/list`. It leaves parameters out, so it must not forbid further ones.
    pub fn short_schema(&self) -> Map<String, Value> {
        let mut schema = self.schema.clone();
        if self.family != Family::Code {
            let shorten = |(name, property): (&str, &Value)| {
                let mut property =
                    if SHARED.contains(&name) { json!({ "type": property["type"] }) } else { property.clone() };
                if self.is_described_earlier(name) {
                    remove_descriptions(&mut property);
                }
                (name.to_owned(), property)
            };
            let listed: Map<String, Value> =
                self.parameters().filter(|(name, _)| self.is_listed(name)).map(shorten).collect();
            schema.insert("properties".to_owned(), listed.into());
            schema.shift_remove("additionalProperties");
        }
        schema
    }

    pub(super) fn guide(&self) -> Value {
        let sections = self.advice.iter().map(|(topic, detail)| json!({ "topic": topic, "detail": detail }));
        json!({
            "tool": self.name,
            "description": self.summary,
            "cli_command": self.command,
            "read_only": self.read_only,
            "sections": sections.collect::<Vec<_>>(),
            "input_schema": self.schema,
        })
    }
}

fn remove_descriptions(schema: &mut Value) {
    if let Value::Object(keywords) = schema {
        keywords.retain(|name, value| name != "description" || !value.is_string());
        keywords.values_mut().for_each(remove_descriptions);
    }
}
