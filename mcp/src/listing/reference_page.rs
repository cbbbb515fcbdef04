//! Writes `docs/mcp-tools.md` below its prose, and fails when it is stale.

#[path = "../../../tests/support/generated.rs"]
mod generated;

use fallow_api::reference::RESOURCES;
use fallow_api::reference::tools::Tool;
use serde_json::Value;

use super::{CORE, tools};

const NOTICE: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test -p fallow-mcp --lib -->";
/// A parameter that reads the same in more tools than this is described once.
const FEW_TOOLS: usize = 4;
const PARAMETERS: &str = "| Parameter | Type | Meaning |\n|---|---|---|\n";

#[test]
fn the_reference_of_tools_is_current() {
    generated::assert_current("docs/mcp-tools.md", |stored| {
        let (prose, _) = stored.split_once(NOTICE).expect("the page has the notice");
        format!("{prose}{NOTICE}\n{}", page(&tools()))
    });
}

fn page(tools: &[Tool]) -> String {
    let mut page = "\n## Resources\n\n| URI | Content |\n|---|---|\n".to_owned();
    page.extend(RESOURCES.iter().map(|resource| format!("| `{}` | {} |\n", resource.uri(), resource.description)));
    page += "\n## Tools\n\n| Tool | Family | In `core` | Writes |\n|---|---|---|---|\n";
    page.extend(tools.iter().map(overview_row));

    let all_rows: Vec<String> = tools.iter().flat_map(|tool| tool.parameters().map(row)).collect();
    let mut shared: Vec<String> = all_rows
        .iter()
        .filter(|row| all_rows.iter().filter(|other| other == row).count() > FEW_TOOLS)
        .cloned()
        .collect();
    shared.sort();
    shared.dedup();
    page += &format!("\n### Shared parameters\n\n{PARAMETERS}{}", shared.concat());
    page.extend(tools.iter().map(|tool| section(tool, &shared)));
    page
}

fn overview_row(tool: &Tool) -> String {
    let family: &str = tool.family.into();
    let core = if CORE.contains(&tool.name) { "yes" } else { "" };
    let writes = match tool {
        Tool { runs_code: true, .. } => "a record of the code that it runs",
        Tool { destructive: true, .. } => "source files",
        Tool { saves: true, .. } => "a baseline, snapshot or check, if asked",
        Tool { read_only: false, .. } => "a record",
        _ => "",
    };
    format!("| [`{0}`](#{0}) | `{family}` | {core} | {writes} |\n", tool.name)
}

fn row((name, property): (&str, &Value)) -> String {
    let quoted = |value: &Value| format!("`{}`", value.as_str().unwrap_or_default());
    let kind = match property["enum"].as_array() {
        Some(values) => values.iter().map(quoted).collect::<Vec<_>>().join(", "),
        None => property["type"].as_str().unwrap_or("string or array").to_owned(),
    };
    format!("| `{name}` | {kind} | {} |\n", property["description"].as_str().unwrap_or_default())
}

fn section(tool: &Tool, shared_rows: &[String]) -> String {
    let mut section = format!("\n### {}\n\n{}.\n", tool.name, tool.summary);
    let (shared, own): (Vec<_>, Vec<_>) = tool.parameters().partition(|&it| shared_rows.contains(&row(it)));
    if !own.is_empty() {
        section += &format!("\n{PARAMETERS}{}", own.into_iter().map(row).collect::<String>());
    }
    let required =
        tool.schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let lists: [(&str, Vec<&str>); 2] =
        [("Required", required.collect()), ("Shared", shared.iter().map(|it| it.0).collect())];
    for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        section += &format!("\n{title}: `{}`.\n", names.join("`, `"));
    }
    section.extend(tool.advice.iter().map(|(topic, text)| format!("\n*{topic}:* {text}\n")));
    section
}
