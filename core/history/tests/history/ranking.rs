//! Scores, windows, trends and change coupling.

use super::*;

#[test]
fn a_score_is_decayed_commits_times_density() {
    let repo = Repo::new();
    repo.commit(ANN, 400, &["busy.ts", "idle.ts"]);
    repo.commit(ANN, 180, &["busy.ts", "a.test.ts"]);
    repo.commit(ANN, 90, &["busy.ts", "dense.ts", "a.test.ts", "notes.md"]);
    repo.commit(ANN, 0, &["busy.ts", "dense.ts", "rare.ts"]);
    let report = Ask { min_commits: 2, ..Ask::default() }.of(&repo).unwrap();

    let fields = ["path", "score", "weighted_commits", "median_files_per_commit", "is_test_path"];
    assert_eq!(
        columns(&report["hotspots"], &fields),
        json!([
            ["dense.ts", 85.7, 1.5, 3.0, null],
            ["busy.ts", 50.0, 1.75, 3.0, null],
            ["a.test.ts", 21.4, 0.75, 2.5, true]
        ])
    );
    assert_eq!(
        report["hotspot_summary"],
        json!({
            "since": "6 months", "min_commits": 2, "files_analyzed": 3, "files_excluded": 1, "shallow_clone": false,
            "clock": { "source": "head_commit", "epoch_secs": NOW, "reproducible": true },
        })
    );
}

#[test]
fn a_window_ends_at_the_head_commit() {
    let repo = Repo::new();
    for days_ago in [400, 365, 182, 181, 90, 14, 0] {
        repo.commit(ANN, days_ago, &["a.ts"]);
    }
    let ask =
        |since: &str| Ask { request: Request { since: Some(since.into()), ..Request::default() }, ..Ask::default() };
    for (since, label, commits) in [
        ("2w", "2 weeks", 2),
        ("90d", "90 days", 3),
        ("6m", "6 months", 4),
        ("1y", "1 year", 6),
        ("3 months", "3 months", 3),
        ("2025-12-31", "2025-12-31", 5),
        ("99999y", "99999 years", 7),
    ] {
        let report = ask(since).of(&repo).unwrap();
        assert_eq!(report["hotspot_summary"]["since"], label);
        assert_eq!(report["hotspots"][0]["commits"], commits, "{since}");
    }
    assert_eq!(ask("2030-01-01").of(&repo).unwrap()["hotspots"], json!([]));
    for since in ["", "0d", "6", "m", "6x", "-3d", "2026-02-30", "1.5y", "6é"] {
        assert_eq!(ask(since).of(&repo).unwrap_err().message, format!("invalid --since '{since}'"));
    }
}

#[test]
fn a_trend_compares_the_two_halves_of_a_files_activity() {
    let repo = Repo::new();
    repo.commit(ANN, 100, &["up.ts", "down.ts", "even.ts"]);
    repo.commit(ANN, 90, &["down.ts"]);
    repo.commit(ANN, 10, &["up.ts"]);
    repo.commit(ANN, 0, &["up.ts", "down.ts", "even.ts", "once.ts"]);
    assert_eq!(
        columns(&repo.report()["hotspots"], &["path", "trend"]),
        json!([["up.ts", "accelerating"], ["down.ts", "cooling"], ["even.ts", "stable"], ["once.ts", "stable"]])
    );
}

#[test]
fn files_are_coupled_unless_one_imports_the_other() {
    let repo = Repo::new();
    repo.write(
        ".fallowrc.json",
        r#"{"health": {"changeCoupling": {"maxFilesPerCommit": 3, "minRevisions": 2, "minSharedRevisions": 2}}}"#,
    );
    repo.write("user.ts", "import { tax } from './barrel'\n");
    repo.write("barrel.ts", "export * from './tax'\n");
    repo.write("tax.ts", "import './rates'\nexport const tax = 1\n");
    repo.commit(ANN, 340, &["rates.ts"]);
    for days_ago in [300, 200] {
        repo.commit(ANN, days_ago, &["user.ts", "tax.ts", "rates.ts"]);
    }
    repo.commit(ANN, 1, &["user.ts"]);
    repo.commit(ANN, 0, &["notes.md"]);

    let coupling = &repo.report()["change_coupling"];
    assert_eq!(
        coupling["pairs"],
        json!([{
            "path_a": "rates.ts", "path_b": "user.ts", "revisions_a": 2, "revisions_b": 3, "shared_revisions": 2,
            "degree": 0.8, "strong": true,
        }])
    );
    assert_eq!(
        columns(&json!([coupling]), &["since", "commits_analyzed", "commits_skipped"]),
        json!([["12 months", 3, 1]])
    );
}

#[test]
fn tests_set_no_scale_and_come_last() {
    let repo = Repo::new();
    repo.commit(ANN, 0, &["dense.test.ts"]);
    repo.commit(ANN, 0, &["dense.test.ts", "a.ts"]);
    repo.commit(ANN, 0, &["dense.test.ts", "a.ts", "z.ts"]);
    assert_eq!(
        columns(&repo.report()["hotspots"], &["path", "score"]),
        json!([["a.ts", 100.0], ["z.ts", 50.0], ["dense.test.ts", 100.0]])
    );
}
