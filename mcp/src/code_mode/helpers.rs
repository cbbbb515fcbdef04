//! Which operations a snippet may call, and under which names. Both follow from the catalogue.

use fallow_api::{OperationInfo, catalogue, closest};

/// Helpers that go by a second name, and their tools.
const ALIASES: [(&str, &str); 1] = [("explain", "fallow_explain")];

fn is_fix(tool: &str) -> bool {
    tool.starts_with("fix_")
}

fn offered() -> impl Iterator<Item = OperationInfo> {
    catalogue().into_iter().filter(|operation| operation.is_for_snippets() && !is_fix(operation.tool))
}

/// The name of each helper on `fallow`, and its tool.
pub fn helpers() -> Vec<(String, &'static str)> {
    let aliases = ALIASES.map(|(name, tool)| (name.to_owned(), tool));
    offered().map(|operation| (operation.function, operation.tool)).chain(aliases).collect()
}

/// The operation behind a tool's name, or why a snippet cannot have it.
pub fn operation(tool: &str) -> Result<OperationInfo, String> {
    let tool = ALIASES.iter().find(|(alias, _)| *alias == tool).map_or(tool, |(_, tool)| tool);
    offered().find(|operation| operation.tool == tool).ok_or_else(|| {
        if is_fix(tool) {
            return format!("Code Mode does not offer fix tools; call `{tool}` as a tool of its own");
        }
        if let Some(refused) = catalogue().iter().find(|operation| operation.tool == tool) {
            let deed = if refused.runs_code { "runs code" } else { "writes files" };
            let remedy = match refused.listed {
                true => "call it as a tool of its own".to_owned(),
                false => format!("run `fallow {}`", refused.command),
            };
            return format!("`{tool}` {deed}, and Code Mode is read-only; {remedy}");
        }
        let tools: Vec<&str> = offered().map(|operation| operation.tool).collect();
        let guess = closest(tool, &tools).map(|guess| format!(" (did you mean `{guess}`?)")).unwrap_or_default();
        format!("unsupported tool `{tool}`{guess}; Code Mode offers {}", tools.join(", "))
    })
}
