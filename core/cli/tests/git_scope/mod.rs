//! Scopes that ask git, on real repositories. The program runs as a process, since git reads the environment.

mod audit;
mod change_impact;
mod decisions;
mod flags;
mod hotspots;
mod impact;
mod runtime;
mod security;
mod uploads;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder for checkouts. The first is `repo`: a monorepo on branch `topic`, where every source file is unused.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("package.json", r#"{"private": true, "workspaces": ["libs/*"]}"#);
        for name in ["a", "b"] {
            let manifest = json!({"name": name, "private": true, "dependencies": {"left-pad": "1"}});
            sandbox.write(&format!("libs/{name}/package.json"), &manifest.to_string());
            sandbox.add_sources(&[&format!("libs/{name}/one.ts"), &format!("libs/{name}/two.ts")]);
        }
        sandbox.git("init -b main");
        sandbox.commit();
        sandbox.git("switch -c topic");
        sandbox
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path("repo").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn add_sources(&self, paths: &[&str]) {
        paths.iter().for_each(|path| self.write(path, &format!("export const name = {path:?};\n")));
    }

    fn run(&self, program: &str, dir: &str, args: &str, env: &[(&str, &str)]) -> Output {
        let inherited = std::env::vars().filter(|(name, _)| !name.starts_with("GIT_") && !name.starts_with("FALLOW_"));
        let mut command = Command::new(program);
        command.env_clear().envs(inherited).envs(env.iter().copied());
        command.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(self.path(dir)).args(shlex::split(args).unwrap()).output().unwrap()
    }

    fn git(&self, args: &str) -> String {
        let output = self.run("git", "repo", &format!("-c user.name=a -c user.email=a@example.com {args}"), &[]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -m change");
    }

    fn report_with(&self, dir: &str, flags: &str, env: &[(&str, &str)]) -> Value {
        let output = self.run(env!("CARGO_BIN_EXE_fallow"), dir, &format!("dead-code --format json {flags}"), env);
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn report(&self, dir: &str, flags: &str) -> Value {
        self.report_with(dir, flags, &[])
    }
}

fn paths<'a>(report: &'a Value, list: &str) -> Vec<&'a str> {
    let findings = report[list].as_array().unwrap_or_else(|| panic!("{report}"));
    findings.iter().map(|finding| finding["path"].as_str().unwrap()).collect()
}

fn files(report: &Value) -> Vec<&str> {
    paths(report, "unused_files")
}

#[test]
fn changes_count_from_the_merge_base_to_the_work_tree() {
    let sandbox = Sandbox::new();
    sandbox.git("switch main");
    sandbox.write("libs/b/one.ts", "export const onMain = 1;\n");
    sandbox.commit();
    sandbox.git("switch topic");
    sandbox.git("mv libs/a/one.ts libs/a/moved.ts");
    sandbox.commit();
    sandbox.add_sources(&["libs/a/staged é.ts"]);
    sandbox.git("add -A");
    sandbox.add_sources(&["libs/a/untracked dir/x.ts"]);
    sandbox.write("libs/a/two.ts", "export const unstaged = 1;\n");
    sandbox.write("notes.txt", "");
    for setting in ["diff.relative true", "diff.external false", "color.ui always", "status.showUntrackedFiles no"] {
        sandbox.git(&format!("config {setting}"));
    }

    let report = sandbox.report("repo", "--changed-since main");
    let changed = ["moved.ts", "staged é.ts", "two.ts", "untracked dir/x.ts"];
    assert_eq!(files(&report), changed.map(|name| format!("libs/a/{name}")));
    assert_eq!(paths(&report, "unused_dependencies"), ["libs/a/package.json"]);
    let outcome = json!({"status": "applied", "affects": "scope", "requested": "main", "scope_size": 4});
    assert_eq!(report["request_outcomes"]["changed-since"], outcome);
    assert_eq!(files(&sandbox.report("repo/libs/a", "--changed-since main")), changed);
    assert!(files(&sandbox.report("repo", "--changed-since main --workspace b")).is_empty());
}

#[test]
fn an_unchanged_project_is_an_empty_scope_and_the_index_is_left_alone() {
    let sandbox = Sandbox::new();
    let file = fs::File::options().write(true).open(sandbox.path("repo/libs/a/one.ts")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    let index = fs::read(sandbox.path("repo/.git/index")).unwrap();
    let report = sandbox.report("repo", "--changed-since HEAD");
    assert_eq!(report["total_issues"], 0);
    assert!(report["warnings"].to_string().contains("empty scope"), "{report}");
    assert_eq!(fs::read(sandbox.path("repo/.git/index")).unwrap(), index);
}

#[cfg(unix)]
#[test]
fn a_name_may_hold_a_newline_or_a_quote() {
    let (sandbox, names) = (Sandbox::new(), ["new\nline.ts", "quo\"te.ts"]);
    sandbox.add_sources(&names);
    assert_eq!(files(&sandbox.report("repo", "--changed-since main")), names);
    sandbox.commit();
    assert_eq!(files(&sandbox.report("repo", "--changed-since main")), names);
    sandbox.git("diff main --output=../pr.diff");
    assert_eq!(files(&sandbox.report("repo", "--diff-file ../pr.diff")), names);
}

#[test]
fn hooks_and_linked_worktrees_see_their_own_changes() {
    let sandbox = Sandbox::new();
    sandbox.git("worktree add ../linked main");
    sandbox.add_sources(&["libs/a/here.ts", "../linked/libs/a/there.ts"]);
    let (linked, flags) = (sandbox.path("repo/.git/worktrees/linked"), "--changed-since HEAD");
    let hook = [("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")];
    assert_eq!(files(&sandbox.report_with("repo/libs/a", flags, &hook)), ["here.ts"]);
    assert_eq!(files(&sandbox.report("linked/libs/a", flags)), ["there.ts"]);
    let index = linked.join("index");
    let hook = [("GIT_DIR", linked.to_str().unwrap()), ("GIT_INDEX_FILE", index.to_str().unwrap())];
    assert_eq!(files(&sandbox.report_with("linked/libs/a", flags, &hook)), ["there.ts"]);
}

#[test]
fn a_ref_that_git_cannot_use_leaves_the_report_whole_and_says_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "");
    sandbox.commit();
    sandbox.git("clone --no-local --depth 1 --no-single-branch . ../shallow");
    let check = |report: Value, reason: &str, remedy: &str| {
        let outcome = &report["request_outcomes"]["changed-since"];
        assert_eq!((&outcome["status"], &outcome["reason"]), (&json!("not-applied"), &json!(reason)));
        assert!(outcome["message"].as_str().unwrap().contains(remedy), "{outcome}");
        assert_eq!(files(&report).len(), 4);
    };
    check(sandbox.report("repo", "--changed-since nope"), "git-failed", "git fetch");
    check(sandbox.report("shallow", "--changed-since main"), "git-failed", "origin/main?");
    check(sandbox.report("shallow", "--changed-since origin/main"), "git-failed", "--unshallow");
    check(sandbox.report("shallow", "--changed-since HEAD~1"), "git-failed", "--unshallow");
    let no_programs = sandbox.path("none");
    let env = [("PATH", no_programs.to_str().unwrap())];
    check(sandbox.report_with("repo", "--changed-since main", &env), "git-missing", "Install git");
    fs::rename(sandbox.path("shallow/.git"), sandbox.path("elsewhere")).unwrap();
    check(sandbox.report("shallow", "--changed-since main"), "not-a-repository", "--diff-file");
}

#[test]
fn text_that_is_no_ref_is_an_error() {
    let sandbox = Sandbox::new();
    for flags in ["--changed-since=--all", "--changed-since main..topic", "--changed-workspaces nope"] {
        assert_eq!(sandbox.report("repo", flags)["exit_code"], 2, "{flags}");
    }
}

#[test]
fn a_deletion_changes_its_workspace() {
    let sandbox = Sandbox::new();
    sandbox.git("rm libs/b/one.ts");
    sandbox.add_sources(&["top.ts"]);
    assert_eq!(files(&sandbox.report("repo", "--changed-workspaces main")), ["libs/b/two.ts"]);
}

#[test]
fn every_form_of_git_diff_selects_the_same_files() {
    let sandbox = Sandbox::new();
    sandbox.git("mv libs/a/one.ts 'libs/a/moved é.ts'");
    sandbox.write("libs/a/logo.png", "\0\u{1}");
    sandbox.commit();
    sandbox.write("libs/a/no newline.ts", "export {}");
    sandbox.commit();
    for command in [
        "diff main",
        "diff main --no-prefix -U0",
        "diff main --binary --src-prefix=x/old/ --dst-prefix=x/new/",
        "diff main --relative=libs/a",
        "-c diff.mnemonicPrefix -c core.quotePath=false diff main",
        "format-patch main --stdout",
    ] {
        sandbox.write("../pr.diff", &sandbox.git(command));
        let report = sandbox.report("repo/libs/a", "--diff-file ../../../pr.diff");
        assert_eq!(files(&report), ["moved é.ts", "no newline.ts"], "{command}");
    }
}
