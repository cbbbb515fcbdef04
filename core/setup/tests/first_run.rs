//! `recommend`, `init` and `hooks` on a machine held in memory.

use std::io;
use std::sync::Arc;

use fallow_host::{ErrorCode, Host, MemoryHost, ProcessOutput, SlashPath};
use fallow_project::{Config, OpenOptions, Project};
use fallow_setup::agent::{AgentChange, AgentEntryState};
use fallow_setup::hooks::{self, HookTarget, HooksAction, HooksOutput};
use fallow_setup::init::{self, ConfigFormat};
use serde_json::json;

/// A git repository whose hooks are in `hooks`.
struct Repository {
    disk: MemoryHost,
    hooks: &'static str,
}

impl Host for Repository {
    fallow_host::forward!(disk: read, list, kind, real_path, cwd, write, make_executable, remove);

    fn run(&self, _: &str, args: &[&str], _: &SlashPath) -> io::Result<ProcessOutput> {
        let folder = if args.contains(&"hooks") { self.hooks } else { ".git" };
        Ok(ProcessOutput { success: true, stdout: format!("{folder}\n").into(), stderr: Vec::new() })
    }
    fn env(&self, _: &str) -> Option<String> {
        None
    }
    fn clock_ms(&self) -> f64 {
        0.0
    }
}

impl Repository {
    fn new(hooks: &'static str, files: &[(&str, &str)]) -> Self {
        Self { disk: MemoryHost::new(&[files, &[(".git/HEAD", "")]].concat()), hooks }
    }

    fn hooks(&self, action: HooksAction, target: HookTarget) -> HooksOutput {
        hooks::run(self, self.cwd(), hooks::Options { action, target: Some(target), ..Default::default() }).unwrap()
    }
}

fn text(host: &dyn Host, path: &str) -> Option<String> {
    host.read(&host.cwd().join(path), u64::MAX).ok().map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn a_hook_goes_in_once_and_comes_out_without_a_trace() {
    use HookTarget::{Agent, Git};
    let (plain, hook) = (".git/hooks", ".git/hooks/pre-commit");
    let cases = [
        (Git, plain, hook, None, "#!/bin/sh\n# >>> fallow >>>"),
        (Git, plain, hook, Some("#!/bin/bash\nexec lint\n"), "# <<< fallow <<<\nexec lint"),
        (Git, plain, hook, Some("#!/usr/bin/env node\nlint()\n"), "/pre-commit-before-fallow\""),
        (Git, ".husky/_", ".husky/pre-commit", Some("npm test\n"), "<<<\nnpm test"),
        (Git, ".husky", ".husky/pre-commit", Some("#!/bin/sh\n. \"$d/_/husky.sh\"\nx\n"), "husky.sh\"\n# >>>"),
        (Git, plain, "lefthook.yml", Some("# none\n"), "pre-commit:\n  commands:\n    \"fallow\":"),
        (
            Git,
            plain,
            "lefthook.yml",
            Some("pre-commit: # a\r\n  commands:\r\n    é:\r\n      run: x\r\n"),
            "    \"fallow\":\r\n",
        ),
        (Git, plain, "package.json", Some(r#"{"simple-git-hooks": {"pre-commit": "x"}}"#), ".sh || exit 1; x"),
        (Agent, plain, ".claude/settings.json", None, "PreToolUse"),
        (Agent, plain, ".claude/settings.json", Some("\u{feff}{\r\n  // é\r\n  \"a\": 1\r\n}\r\n"), "\"Bash\",\r\n"),
    ];
    for (target, folder, path, before, expected) in cases {
        let repository = Repository::new(folder, &Vec::from_iter(before.map(|text| (path, text))));
        assert_eq!(repository.hooks(HooksAction::Install, target).hooks[0].change, AgentChange::Added);
        let written = text(&repository, path).unwrap();
        assert!(written.contains(expected), "{written}");
        let again = repository.hooks(HooksAction::Install, target);
        assert_eq!((again.hooks[0].state, again.diff.as_str()), (AgentEntryState::Installed, ""));
        repository.hooks(HooksAction::Uninstall, target);
        assert_eq!(text(&repository, path).as_deref(), before);
    }
}

#[test]
fn a_config_that_cannot_be_edited_gets_instructions() {
    for (path, before) in [("lefthook.yml", "pre-commit: {commands: {}}\n"), ("simple-git-hooks.js", "")] {
        let repository = Repository::new(".git/hooks", &[(path, before)]);
        let hook = &repository.hooks(HooksAction::Install, HookTarget::Git).hooks[0];
        assert!(hook.note.as_ref().unwrap().starts_with("Add `sh ./.fallow-pre-commit.sh`"));
        assert_eq!(text(&repository, path).unwrap(), before);
    }
}

#[test]
fn an_agents_command_gets_the_audits_that_cover_it() {
    let cases: [(&str, &[&str]); 9] = [
        ("git commit -m 'a; git push'", &["staged"]),
        ("git commit -m \"$(cat <<'EOF'\nSay \"it's\ngit push\nEOF\n)\"", &["staged"]),
        ("git add -A && git commit -m x", &["uncommitted"]),
        ("A=1 /usr/bin/git -c a=b commit -am x", &["uncommitted"]),
        ("git commit -m x a.ts", &["uncommitted"]),
        ("cd a && git commit -m x; git push", &["staged", "branch"]),
        ("bash -lc 'git -C a push'", &["branch"]),
        ("echo git commit # git push", &[]),
        ("git log --grep commit", &[]),
    ];
    for (command, expected) in cases {
        let host = MemoryHost::new(&[]).with_input(&json!({ "tool_input": { "command": command } }).to_string());
        let output = hooks::run(&host, host.cwd(), hooks::Options { action: HooksAction::Match, ..Default::default() });
        assert_eq!(Vec::from_iter(output.unwrap().audits.iter().map(|audit| audit.change)), expected, "{command}");
    }
}

#[test]
fn init_writes_a_config_that_loads_and_never_a_second() {
    for format in [ConfigFormat::Json, ConfigFormat::Toml] {
        let host = MemoryHost::new(&[("package.json", "{}")]);
        let options = init::Options { config: Some(format), ..Default::default() };
        init::run(&host, host.cwd(), &options).unwrap();
        let (config, remarks) = Config::load(&host, &host.cwd(), None).unwrap();
        assert!(config.path.is_some() && remarks.is_empty());
        assert_eq!(init::run(&host, host.cwd(), &options).unwrap_err().code, ErrorCode::AlreadyExists);
    }
}

#[test]
fn the_guide_is_refreshed_in_place() {
    let host = MemoryHost::new(&[("AGENTS.md", "\u{feff}# Zoë\r\nBe kind.")]);
    let write = |command| {
        let options = init::Options { tasks: Some(&[("Commit", command)]), ..Default::default() };
        init::run(&host, host.cwd(), &options).unwrap().written.len()
    };
    assert_eq!([write("old"), write("new"), write("new")], [1, 1, 0]);
    let guide = text(&host, "AGENTS.md").unwrap();
    assert!(guide.starts_with("\u{feff}# Zoë\r\nBe kind.\r\n\r\n<!-- fallow:begin -->\r\n"));
    assert!(guide.contains("| Commit | `new` |\r\n") && !guide.contains("`old`"));
}

#[test]
fn recommend_reads_every_workspace() {
    let host = MemoryHost::new(&[
        ("package.json", r#"{"workspaces": ["apps/*"], "packageManager": "yarn@4.0.0"}"#),
        ("apps/web/package.json", r#"{"name": "web", "dependencies": {"react": "19"}}"#),
        ("apps/web/index.ts", ""),
    ]);
    let project = Project::open(Arc::new(host), &OpenOptions::default()).unwrap();
    let output = fallow_setup::recommend::run(&project).unwrap();
    assert_eq!(output.detected.workspace_tool.as_deref(), Some("yarn"));
    assert_eq!(output.detected.workspace_patterns, ["apps/*"]);
    assert_eq!(output.detected.ui_framework.as_deref(), Some("React"));
    assert!(output.decisions.iter().any(|decision| decision.setting == "typeAware.enabled"));
    assert_eq!(output.proposed_config.get("typeAware"), None);
}
