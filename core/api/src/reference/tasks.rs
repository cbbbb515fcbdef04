//! What to run before a change. No command here writes anything.

use serde::Serialize;

#[derive(Serialize)]
pub struct Task {
    pub task: &'static str,
    /// With `<placeholders>` to fill in.
    pub command: &'static str,
    /// The tool that gives the same answer.
    pub tool: &'static str,
}

const fn task(task: &'static str, command: &'static str, tool: &'static str) -> Task {
    Task { task, command, tool }
}

pub const TASKS: &[Task] = &[
    task("Clean up a project", "fallow dead-code", "analyze"),
    task("Delete an export or a member", "fallow trace-export <file>:<export>", "trace_export"),
    task("Prove who refers to a symbol", "fallow trace-symbol <file>:<export>", "trace_symbol"),
    task("Rename a symbol or change its signature", "fallow symbol-impact <file>:<export>", "symbol_impact"),
    task("Delete or move a file", "fallow trace-file <file>", "trace_file"),
    task("Remove a dependency", "fallow trace-dependency <package>", "trace_dependency"),
    task("Apply automatic fixes", "fallow fix --dry-run", "fix_preview"),
    task("Edit or create a file", "fallow guard <file>", "guard"),
    task("Change what a file exports", "fallow impact-closure <file>", "impact_closure"),
    task("Commit or open a pull request", "fallow audit", "audit"),
    task("Review a pull request", "fallow decision-surface", "decision_surface"),
    task("Get to know a file before editing it", "fallow inspect --file <file>", "inspect_target"),
    task("Get to know a project", "fallow map", "map"),
    task("Choose the tests to run after an edit", "fallow change-impact --changed", "change_impact"),
    task("Keep the docs true after an edit", "fallow docs check", "check_changes"),
    task("Find code by what it does or by name", "fallow search <words>", "search"),
    task("Clean up the files of a branch", "fallow dead-code --changed-since <ref>", "check_changed"),
    task("Keep new imports within the architecture", "fallow architecture", "check_architecture"),
    task("Cut a dependency between two files", "fallow trace-path <from> <to>", "trace_import_path"),
    task("Choose what to refactor", "fallow health --targets --top 10", "check_health"),
    task("Merge copied code", "fallow dupes", "find_dupes"),
    task("Work on one package of a monorepo", "fallow dead-code --workspace <name>", "analyze"),
    task("Debug a crash", "fallow trace-error <file>", "trace_error"),
    task("Tell the user what fallow has caught", "fallow impact", "impact"),
    task("Trust a clean report", "fallow suppressions", "list_suppressions"),
    task("Suppress a finding", "fallow explain <issue-type>", "fallow_explain"),
    task("Write a first config", "fallow recommend", "recommend"),
    task("Configure entry points", "fallow list", "project_info"),
];
