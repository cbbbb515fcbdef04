//! The impact record, fed by real runs on a real repository.

use super::*;

struct Tracked(Sandbox);

impl Tracked {
    /// `b` and `c` are unused exports, and one whole run has seen them.
    fn new() -> Self {
        let it = Self(Sandbox(TempDir::new().unwrap()));
        it.0.write("package.json", r#"{"name": "shop", "main": "index.ts"}"#);
        it.0.write("index.ts", "import { a } from './lib';\nconsole.log(a);\n");
        it.export(&["a", "b", "c"]);
        it.0.git("init -b main");
        it.0.commit();
        it.fallow("impact enable");
        it.fallow("");
        it
    }

    fn export(&self, names: &[&str]) {
        self.0.write("lib.ts", &String::from_iter(names.iter().map(|name| format!("export const {name} = 1;\n"))));
    }

    fn fallow_in(&self, dir: &str, args: &str, ci: &str) -> Value {
        let home = self.0.path("home");
        let folders = ["HOME", "XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, home.to_str().unwrap()));
        let env = [&folders[..], &[("CI", ci), ("GITHUB_ACTIONS", ""), ("GITLAB_CI", "")]].concat();
        let output = self.0.run(env!("CARGO_BIN_EXE_fallow"), dir, &format!("{args} --format json"), &env);
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn fallow(&self, args: &str) -> Value {
        self.fallow_in("repo", args, "")
    }

    fn figures(&self, names: [&str; 2]) -> [u64; 2] {
        let report = self.fallow("impact");
        names.map(|name| report[name].as_u64().unwrap_or_else(|| panic!("{report}")))
    }

    fn credits_after(&self, args: &str) -> [u64; 2] {
        self.fallow(args);
        self.figures(["resolved_total", "suppressed_total"])
    }

    fn gate(&self) -> Value {
        self.0.git("add -A");
        self.fallow("audit --staged --gate-marker pre-commit")
    }

    fn stored(&self, path: &str) -> PathBuf {
        let ledger = fs::read_dir(self.0.path("home/fallow/impact-ledger")).unwrap();
        ledger.map(|entry| entry.unwrap().path()).find(|path| path.is_dir()).unwrap().join(path)
    }
}

fn has_weekly_step(report: &Value) -> bool {
    report["next_steps"].as_array().into_iter().flatten().any(|step| step["id"] == "impact-report")
}

#[test]
fn a_stopped_commit_counts_at_once_and_only_once() {
    let it = Tracked::new();
    it.export(&["a", "b", "c", "d"]);
    for _ in 0..2 {
        assert_eq!(it.gate()["verdict"], "fail");
        assert_eq!(it.figures(["containment_count", "cleared_count"]), [1, 0]);
    }
    it.0.git("restore --staged lib.ts");
    assert_eq!(it.credits_after("audit --staged"), [0, 0]);
    it.export(&["a", "b", "c"]);
    assert_eq!(it.gate()["verdict"], "pass");
    assert_eq!(it.figures(["containment_count", "cleared_count"]), [1, 1]);
    assert_eq!(it.figures(["resolved_total", "record_count"]), [1, 4]);
}

#[test]
fn a_fix_is_resolved_a_comment_is_suppressed_and_the_step_shows_once() {
    let it = Tracked::new();
    it.0.write("lib.ts", "export const a = 1;\n// fallow-ignore-next-line unused-export\nexport const c = 1;\n");
    assert!(has_weekly_step(&it.fallow("")));
    assert!(!has_weekly_step(&it.fallow("")));
    assert_eq!(it.credits_after(""), [1, 1]);
    assert_eq!(it.fallow("impact")["recent_resolved"][0]["symbol"], "b");
    assert_eq!(it.fallow("impact --all --sort name --limit 0")["totals"]["resolved_total"], 1);
    assert_eq!(it.fallow("impact reset")["resolved_total"], 0);
}

#[test]
fn what_is_only_hidden_is_not_resolved() {
    let it = Tracked::new();
    assert_eq!(it.credits_after("--within index.ts"), [0, 0]);
    it.0.write(".fallowrc.json", r#"{"rules": {"unused-exports": "off"}}"#);
    assert_eq!(it.credits_after(""), [0, 0]);
    it.0.git("clean -f");
    it.0.git("switch -c other");
    it.export(&["a"]);
    it.0.commit();
    assert_eq!(it.credits_after(""), [0, 0]);
    it.0.git("switch main");
    it.0.write("index.ts", "console.log(1);\n");
    assert_eq!(it.credits_after(""), [0, 0], "the file is unused");
    it.0.git("restore index.ts");
    assert_eq!(it.credits_after(""), [1, 0], "the file is in use again");
    it.0.git("mv lib.ts moved.ts");
    it.0.write("index.ts", "import { a } from './moved';\nconsole.log(a);\n");
    assert_eq!(it.credits_after(""), [1, 0]);
}

#[test]
fn work_trees_share_a_project_and_ci_has_none() {
    let it = Tracked::new();
    it.0.git("worktree add ../linked");
    it.fallow_in("linked", "audit --base HEAD", "");
    it.fallow_in("repo", "audit --base HEAD", "true");
    assert_eq!(it.fallow("impact")["record_count"], 1);
    assert_eq!(it.fallow("impact --all")["projects"][0]["label"], "repo");
    assert_eq!(it.fallow_in("repo", "impact", "true")["enabled"], false);
    it.fallow("impact default on");
    assert_eq!(it.fallow("impact disable")["enabled"], false);
    assert_eq!(it.fallow_in("home", "impact", "")["enabled_source"], "user");
    assert_eq!(it.fallow("impact default")["error"], true);
}

#[test]
fn overlapping_processes_lose_no_run() {
    let it = Tracked::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..18).for_each(|_| drop(it.fallow("audit --base HEAD"))));
        }
    });
    it.fallow("audit --base HEAD");
    assert_eq!(it.fallow("impact")["record_count"], 145);
    assert_eq!(fs::read_dir(it.stored("history")).unwrap().count(), 1);
}

#[test]
fn a_newer_or_damaged_store_is_named_and_kept() {
    let it = Tracked::new();
    let path = it.stored("history/x.json");
    for (text, cause) in [(r#"{"version": 2}"#, "a newer fallow"), ("{", "damaged")] {
        fs::write(&path, text).unwrap();
        assert_eq!(it.fallow("audit --base HEAD")["verdict"], "pass");
        assert!(it.fallow("impact")["message"].as_str().unwrap().contains(cause));
        assert_eq!(it.fallow("impact --all")["unreadable_count"], 1);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_version_1_store_is_read() {
    let it = Tracked::new();
    it.fallow("impact reset");
    let sample = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/impact/v1");
    for folder in ["", "history", "open"] {
        let paths = fs::read_dir(sample.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            fs::copy(&path, it.stored(folder).join(path.file_name().unwrap())).unwrap();
        }
    }
    assert_eq!(it.figures(["record_count", "cleared_count"]), [2, 1]);
    assert_eq!(it.fallow("impact")["recent_resolved"][0]["symbol"], "duty");
    assert_eq!(it.fallow("impact")["onboarding_declined"], true);
}
