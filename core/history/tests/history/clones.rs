//! Checkouts that do not hold the whole repository.

use super::*;

fn origin() -> Repo {
    let repo = Repo::new();
    repo.commit(ANN, 3, &["old.ts", "still.ts"]);
    repo.git(&["mv", "old.ts", "a.ts"]);
    repo.commit(ANN, 2, &[]);
    repo.commit(ANN, 1, &["a.ts"]);
    repo.commit(ANN, 0, &["a.ts"]);
    repo
}

fn missing_objects(repo: &Repo) -> usize {
    repo.git(&["rev-list", "--objects", "--missing=print", "HEAD"]).matches('?').count()
}

#[test]
fn a_shallow_clone_is_named_and_its_cut_is_no_change() {
    let origin = origin();
    let clone = origin.clone_with("--depth=2");
    let report = clone.report();
    assert_eq!(churn(&report), json!([["a.ts", 1, 1]]));
    assert_eq!(report["hotspot_summary"]["shallow_clone"], true);
    assert_warns(&report, "--unshallow");

    clone.git(&["fetch", "--unshallow"]);
    assert_eq!(clone.report(), origin.report());
}

#[test]
fn a_clone_without_contents_counts_commits_and_fetches_nothing() {
    let clone = origin().clone_with("--filter=blob:none");
    clone.git(&["config", "protocol.file.allow", "always"]);
    let missing = missing_objects(&clone);
    let report = clone.report();
    assert_eq!(churn(&report), json!([["a.ts", 4, 0], ["still.ts", 1, 0]]));
    assert_eq!(report["hotspot_summary"]["partial_clone"], true);
    assert_warns(&report, "partial clone");
    assert!(missing > 0 && missing_objects(&clone) == missing);
}

#[test]
fn a_clone_without_trees_says_so_and_fetches_nothing() {
    let clone = origin().clone_with("--filter=tree:0");
    clone.git(&["config", "protocol.file.allow", "always"]);
    let missing = missing_objects(&clone);
    let report = clone.report();
    assert_eq!(report["hotspots"], json!([]));
    assert_warns(&report, "without --filter");
    assert!(missing > 0 && missing_objects(&clone) == missing);
}

#[test]
fn a_lost_object_costs_only_the_lines_of_its_commits_until_it_is_back() {
    let repo = origin();
    repo.commit(ANN, 0, &["still.ts"]);
    let whole = Ask { no_cache: true, ..Ask::default() }.of(&repo).unwrap();
    let blob = repo.git(&["rev-parse", "HEAD~1:a.ts"]);
    let (object, aside) =
        (repo.dir.join(format!(".git/objects/{}/{}", &blob[..2], &blob[2..])), repo.dir.join("../blob"));
    fs::rename(&object, &aside).unwrap();

    let report = repo.report();
    assert_eq!(churn(&report), json!([["a.ts", 4, 2], ["still.ts", 2, 2]]));
    assert_warns(&report, "for 1 of its commits");
    assert_eq!(repo.report(), report);

    fs::rename(&aside, &object).unwrap();
    assert_eq!(repo.report(), whole);
}

#[test]
fn a_linked_work_tree_has_its_own_head_and_shares_the_cache() {
    let (repo, ask) = (origin(), Ask::default());
    repo.report();
    repo.git(&["worktree", "add", "--detach", "../linked", "HEAD~1"]);
    assert_eq!(churn(&ask.of(&repo.at("../linked")).unwrap()), json!([["a.ts", 3, 2], ["still.ts", 1, 1]]));
    assert_eq!(ask.diffed(), 0);
}
