//! The cache saves work, and never shows in an answer.

use super::*;

const FILE: &str = ".git/fallow/history";

fn two_commits() -> Repo {
    let repo = Repo::new();
    repo.commit(ANN, 200, &["a.ts"]);
    repo.commit(BOB, 5, &["a.ts"]);
    repo
}

/// How many commits a cached run diffs. It must answer as one without a cache does.
#[track_caller]
fn work(ask: &Ask, repo: &Repo) -> usize {
    let uncached = Ask { no_cache: true, request: ask.request.clone(), ..Ask::default() };
    assert_eq!(ask.of(repo).unwrap(), uncached.of(repo).unwrap());
    ask.diffed()
}

#[test]
fn only_new_commits_are_read() {
    let (repo, mut ask) = (two_commits(), Ask::default());
    assert_eq!([work(&ask, &repo), work(&ask, &repo)], [2, 0]);
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");

    repo.commit(ANN, 1, &["a.ts"]);
    assert_eq!(work(&ask, &repo), 1);
    repo.git(&["commit", "--amend", "--message=Reworded"]);
    assert_eq!(work(&ask, &repo), 1);
    repo.git(&["switch", "--detach", "HEAD~1"]);
    assert_eq!(work(&ask, &repo), 0);

    // The lines of the oldest commit were not needed until now.
    ask.request.since = Some("1y".into());
    assert_eq!(work(&ask, &repo), 1);
    assert_eq!(work(&Ask::default(), &repo), 0);
}

#[test]
fn a_new_mailmap_starts_it_anew() {
    let (repo, ask) = (two_commits(), Ask::default());
    work(&ask, &repo);
    repo.write(".mailmap", format!("<{ANN}> <{BOB}>\n"));
    assert_eq!(work(&ask, &repo), 2);
}

#[test]
fn a_damaged_or_foreign_one_is_replaced() {
    let (repo, ask) = (two_commits(), Ask::default());
    work(&ask, &repo);
    let text = fs::read_to_string(repo.dir.join(FILE)).unwrap();
    for damaged in
        [&text[..text.len() / 2], "", &text.replace("bob", "eve"), &text.replacen("history ", "history 9", 1)]
    {
        repo.write(FILE, damaged);
        assert_eq!([work(&ask, &repo), work(&ask, &repo)], [2, 0]);
    }
}

#[test]
fn one_that_cannot_be_written_is_done_without() {
    let (repo, ask) = (two_commits(), Ask::default());
    repo.write(".git/fallow", "a file in the folder's place");
    assert_eq!([work(&ask, &repo), work(&ask, &repo)], [2, 2]);
}

#[test]
fn no_cache_neither_reads_nor_writes() {
    let (repo, ask) = (two_commits(), Ask { no_cache: true, ..Ask::default() });
    work(&ask, &repo);
    assert!(!repo.dir.join(".git/fallow").exists());
    repo.report();
    assert_eq!(work(&ask, &repo), 2);
}

#[test]
fn it_can_live_elsewhere_unseen_by_git() {
    let repo = two_commits();
    repo.write(".fallowrc.json", r#"{"cache": {"dir": "tmp"}}"#);
    let host = Arc::new(Watched { cache_dir: Some(repo.dir.join("../shared")), ..Watched::default() });
    for (ask, folder) in [(Ask { host, ..Ask::default() }, "../shared"), (Ask::default(), "tmp")] {
        assert_eq!([work(&ask, &repo), work(&ask, &repo)], [2, 0]);
        assert!(repo.dir.join(folder).join("history").is_dir());
    }
    assert!(!repo.dir.join(FILE).exists());
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .fallowrc.json");
}

#[test]
fn a_config_cannot_send_it_outside_the_project() {
    let repo = two_commits();
    fs::create_dir(repo.dir.join("../outside")).unwrap();
    let mut folders = vec!["../outside"];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside", repo.dir.join("link")).unwrap();
    folders.extend(cfg!(unix).then_some("link/below"));
    for dir in folders {
        repo.write(".fallowrc.json", json!({ "cache": { "dir": dir } }).to_string());
        assert_warns(&repo.report(), "`cache.dir` is ignored");
    }
    assert_eq!(fs::read_dir(repo.dir.join("../outside")).unwrap().count(), 0);
}

#[test]
fn one_above_the_size_limit_is_not_written() {
    let repo = two_commits();
    repo.write(".fallowrc.json", r#"{"cache": {"maxSizeMb": 0}}"#);
    repo.report();
    assert!(!repo.dir.join(FILE).exists());
}
