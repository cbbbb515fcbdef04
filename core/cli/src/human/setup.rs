//! `fallow recommend`, `fallow init` and `fallow hooks`.

use fallow_api::operations::hooks::{HookReport, Hooks, HooksAction, HooksOutput, HooksRequest};
use fallow_api::operations::init::{Init, InitOutput, InitRequest};
use fallow_api::operations::recommend::{Recommend, RecommendOutput, RecommendRequest, SettingDecision};

use super::agent::outcome;
use super::{Human, View};
use crate::screen::{COMMAND, FAINT, GOOD, PLAIN, STRONG};

impl Human for Recommend {
    fn render(view: &mut View, _: &RecommendRequest, response: &RecommendOutput) {
        let detected = &response.detected;
        let facts = [
            ("Language", if detected.has_typescript { "TypeScript" } else { "JavaScript" }.to_owned()),
            ("Package manager", detected.package_manager.clone().unwrap_or_default()),
            ("Workspaces", detected.workspace_patterns.join(", ")),
            ("Frameworks", detected.frameworks_present.join(", ")),
            ("Tests", detected.test_framework.clone().unwrap_or_default()),
        ];
        let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
        view.screen.table(&known.map(|(name, value)| [(FAINT, name.to_owned()), (PLAIN, value)]).collect::<Vec<_>>());
        view.screen.gap();
        view.screen.put(STRONG, "Proposed .fallowrc.json").end();
        for line in format!("{:#}", response.proposed_config).lines() {
            view.screen.put(PLAIN, &format!("  {line}")).end();
        }
        view.screen.gap();
        response.decisions.iter().for_each(|it| decision(view, it));
        view.screen.gap();
        view.screen.put(PLAIN, &response.note).end();
    }
}

fn decision(view: &mut View, SettingDecision { setting, value, rationale, question, .. }: &SettingDecision) {
    let value = if value.is_null() { String::new() } else { format!(" = {value}") };
    view.screen.put(STRONG, setting).put(PLAIN, &value).end();
    view.screen.put(FAINT, &format!("  {rationale}")).end();
    let Some(question) = question else { return };
    view.screen.put(PLAIN, &format!("  {}", question.question)).end();
    for option in &question.options {
        view.screen.put(PLAIN, &format!("    {}: ", option.label)).put(FAINT, &option.description).end();
    }
}

impl Human for Init {
    fn render(view: &mut View, _: &InitRequest, response: &InitOutput) {
        if response.declined {
            view.screen.put(PLAIN, "fallow will no longer suggest setting this project up.").end();
        } else if response.written.is_empty() {
            view.screen.put(PLAIN, "No file was changed.").end();
        }
        for path in &response.written {
            let path = view.path(path);
            view.screen.put(GOOD, "Wrote ").put(PLAIN, &path).end();
        }
        notes(view, &response.hooks);
    }
}

impl Human for Hooks {
    fn render(view: &mut View, _: &HooksRequest, response: &HooksOutput) {
        if response.action == HooksAction::Match {
            // The agent hook reads these lines.
            for audit in &response.audits {
                view.screen.put(PLAIN, &format!("{} {}", audit.change, audit.folder)).end();
            }
            return;
        }
        if response.dry_run {
            super::fix::diff(&mut view.screen, &response.diff);
            view.screen.gap();
        }
        let row = |hook: &HookReport| {
            [
                (STRONG, hook.runner.clone()),
                (PLAIN, hook.path.clone()),
                outcome(hook.change, hook.state, response.dry_run),
            ]
        };
        view.screen.table(&response.hooks.iter().map(row).collect::<Vec<_>>());
        notes(view, &response.hooks);
        if response.dry_run && !response.diff.is_empty() {
            let command = view.rerun.again_with(&[]);
            view.screen.gap();
            view.screen.put(PLAIN, "No file was changed. To make these changes: ").put(COMMAND, &command).end();
        }
    }
}

fn notes(view: &mut View, hooks: &[HookReport]) {
    for (runner, note) in hooks.iter().filter_map(|hook| Some((&hook.runner, hook.note.as_ref()?))) {
        view.screen.put(FAINT, &format!("{runner}: ")).put(PLAIN, note).end();
    }
}
