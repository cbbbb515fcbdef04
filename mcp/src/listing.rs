//! Which tools the server offers, and how `tools/list` shows them.

#[cfg(test)]
mod reference_page;

use fallow_api::reference::tools::{self, Tool};
use rmcp::model::ToolAnnotations;

use crate::code_mode;

/// What `--tools core` stands for: enough to find, verify and fix.
const CORE: &[&str] = &[
    "analyze",
    "check_changed",
    "find_dupes",
    "check_health",
    "trace_export",
    "trace_file",
    "trace_dependency",
    "fix_preview",
    "fix_apply",
    "project_info",
    code_mode::TOOL,
];

pub(crate) fn tools() -> Vec<Tool> {
    let mut tools = tools::all();
    if let Some(code) = tools.iter_mut().find(|tool| tool.name == code_mode::TOOL) {
        code.schema = code_mode::input_schema();
        code.advice = vec![("snippets", code_mode::guide())];
    }
    tools
}

/// The words of `--tools` that select a tool, the widest first.
fn selectors(tool: &Tool) -> impl Iterator<Item = &'static str> {
    let core = CORE.contains(&tool.name).then_some("core");
    [Some("all"), core, Some(tool.family.into()), Some(tool.name)].into_iter().flatten()
}

/// The names of the tools that `words` select.
pub(crate) fn select(words: &[&str]) -> Result<Vec<&'static str>, String> {
    let tools = tools();
    let mut valid: Vec<&str> = tools.iter().flat_map(selectors).collect();
    if let Some(word) = words.iter().find(|word| !valid.contains(word)) {
        valid.sort_by_key(|word| (tools.iter().any(|tool| tool.name == *word), *word));
        valid.dedup();
        return Err(format!("--tools knows no family or tool {word:?}. Choose from: {}.", valid.join(", ")));
    }
    Ok(tools.iter().filter(|tool| selectors(tool).any(|word| words.contains(&word))).map(|tool| tool.name).collect())
}

pub(crate) fn describe(tool: &Tool) -> rmcp::model::Tool {
    let hints =
        ToolAnnotations::new().read_only(tool.read_only).destructive(tool.destructive).open_world(tool.open_world);
    rmcp::model::Tool::new(tool.name, tool.summary, tool.short_schema()).with_annotations(hints)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fifty_eight_tools_of_this_size_fit_in_the_budget() {
        let listed: Vec<_> = tools().iter().map(describe).collect();
        let projected = serde_json::to_string(&listed).unwrap().len() * 58 / listed.len();
        assert!(projected < 60_000, "the list would have {projected} bytes");
    }

    #[test]
    fn families_names_and_the_core_select_tools() {
        assert_eq!(select(&["fix", "guard", "fix_apply"]).unwrap(), ["fix_apply", "guard", "fix_preview"]);
        assert_eq!(select(&["core"]).unwrap().len(), CORE.len());
        assert!(select(&["core"]).unwrap().len() <= 12);
        assert!(select(&["fixes"]).unwrap_err().contains("dupes, fix,"));
    }
}
