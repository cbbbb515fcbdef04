//! The ages of flags, and flags in a change.

use serde_json::{Value, json};

use super::Sandbox;

const FILE: &str = "libs/a/my café.ts";

fn commit_on(sandbox: &Sandbox, day: &str, text: &str) {
    sandbox.write(FILE, text);
    sandbox.git("add -A");
    let date = format!("{day}T12:00:00Z");
    let commit = "-c user.name=a -c user.email=a@example.com commit -m change";
    assert!(sandbox.run("git", "repo", commit, &[("GIT_COMMITTER_DATE", &date)]).status.success());
}

fn flags(sandbox: &Sandbox, dir: &str, options: &str) -> (Value, Option<i32>) {
    let output = sandbox.run(env!("CARGO_BIN_EXE_fallow"), dir, &format!("flags -f json --retirement {options}"), &[]);
    (serde_json::from_slice(&output.stdout).unwrap(), output.status.code())
}

fn column(report: &Value, key: &str) -> Value {
    report["retirement"]["flags"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn an_age_runs_from_the_oldest_line_or_the_first_commit_to_head() {
    let sandbox = Sandbox::new();
    commit_on(&sandbox, "2026-01-01", "useFlag('a.b'); useFlag('late-not');\n");
    commit_on(&sandbox, "2026-01-11", "go(useFlag('a.b'));\n");
    commit_on(&sandbox, "2026-01-31", "go(useFlag('a.b'));\nuseFlag('late');\n");
    sandbox.write("libs/b/new.ts", "useFlag('new');\n");
    for dir in ["repo", "repo/libs"] {
        assert_eq!(column(&flags(&sandbox, dir, "").0, "age_days"), json!([20, 0, null]));
        assert_eq!(column(&flags(&sandbox, dir, "--flag-age pickaxe").0, "age_days"), json!([30, 0, null]));
    }
    assert_eq!(column(&flags(&sandbox, "repo", "--min-age 1").0, "flag_name"), json!(["a.b"]));
    assert_eq!(
        ["20", "19"].map(|days| flags(&sandbox, "repo", &format!("--max-flag-age {days}")).1),
        [Some(0), Some(1)]
    );
}

#[test]
fn a_scope_picks_the_flags_and_not_their_reasons() {
    let sandbox = Sandbox::new();
    commit_on(&sandbox, "2026-01-01", "useFlag('shared'); useFlag('old');\n");
    sandbox.write("libs/b/new.ts", "useFlag('shared');\n");
    for scope in ["--changed-since HEAD", "--workspace b"] {
        let (report, _) = flags(&sandbox, "repo", scope);
        assert_eq!((&report["total_flags"], column(&report, "read_sites")), (&json!(1), json!([2])));
    }
}
