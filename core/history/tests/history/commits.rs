//! What counts as a change to a file.

use super::*;

fn with_ten_lines(path: &str) -> Repo {
    let repo = Repo::new();
    repo.commit(ANN, 50, &[path; 10]);
    repo
}

#[test]
fn a_file_keeps_its_past_through_renames_and_a_new_file_of_its_old_name_has_none() {
    let repo = with_ten_lines("a.ts");
    repo.git(&["mv", "a.ts", "b.ts"]);
    repo.commit(ANN, 40, &["b.ts"]);
    repo.git(&["mv", "b.ts", "c.ts"]);
    repo.commit(ANN, 40, &[]);
    repo.commit(ANN, 40, &["a.ts"]);
    assert_eq!(churn(&repo.report()), json!([["c.ts", 3, 11], ["a.ts", 1, 1]]));
}

#[test]
fn a_merge_is_no_change_and_its_branch_follows_a_rename_that_it_never_saw() {
    let repo = with_ten_lines("old.ts");
    repo.git(&["branch", "side"]);
    repo.git(&["mv", "old.ts", "new.ts"]);
    repo.commit(ANN, 30, &[]);
    repo.git(&["switch", "side"]);
    repo.commit(BOB, 40, &["old.ts"]);
    repo.commit(BOB, 20, &["old.ts"]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-edit", "side"]);
    assert_eq!(churn(&repo.report()), json!([["new.ts", 4, 12]]));
}

#[test]
fn odd_names_and_binary_files_disturb_nothing() {
    let repo = Repo::new();
    let mut names = vec!["-n.ts", "a => b.ts", "été {x}.ts"];
    if cfg!(unix) {
        names.extend([":100644 M.ts", "1\t2\t.ts", "new\nline \"q\".ts"]);
    }
    names.sort_unstable();
    repo.write("binary.ts", [0, 159, 146, 150]);
    repo.commit(ANN, 1, &names);
    repo.commit(ANN, 1, &[]);
    repo.commit(ANN, 0, &names);
    let expected = names.iter().map(|name| json!([name, 2, 2])).chain([json!(["binary.ts", 1, 0])]);
    assert_eq!(churn(&repo.report()), expected.collect::<Value>());
}

#[test]
fn a_root_below_the_top_sees_its_own_files_with_their_past_elsewhere() {
    let repo = with_ten_lines("old/a.ts");
    repo.git(&["mv", "old", "app"]);
    repo.commit(ANN, 1, &[]);
    repo.commit(ANN, 0, &["a.ts", "app-two/a.ts"]);
    assert_eq!(churn(&repo.at("app").report()), json!([["a.ts", 2, 10]]));
}

#[test]
fn git_settings_change_nothing() {
    let repo = with_ten_lines("app/a.ts");
    repo.git(&["mv", "app/a.ts", "app/é.ts"]);
    repo.commit("zoë@example.com", 0, &["app/é.ts", "HEAD"]);
    let ask = Ask { no_cache: true, ..Ask::default() };
    let plain = ask.of(&repo).unwrap();
    assert_eq!(churn(&plain), json!([["app/é.ts", 2, 11]]));

    repo.git(&["notes", "add", "--message=A note"]);
    repo.git(&["replace", "--graft", "HEAD"]);
    repo.write("../mailmap", format!("<{BOB}> <{ANN}>\n"));
    repo.write("../attributes", "* -diff\n");
    let settings = "color.ui=always diff.renames=false diff.renameLimit=1 diff.relative=true diff.orderFile=missing \
        diff.external=missing diff.algorithm=patience log.showRoot=false log.showSignature=true log.decorate=full \
        log.follow=true log.abbrevCommit=true format.pretty=oneline i18n.logOutputEncoding=UTF-16 \
        core.bigFileThreshold=1 core.attributesFile=../attributes mailmap.file=../mailmap";
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        repo.git(&["config", key, value]);
    }
    assert_eq!(ask.of(&repo).unwrap(), plain);
}

#[test]
fn the_lack_of_history_is_no_error() {
    assert_eq!(Repo::folder().report(), Value::Null);

    let repo = Repo::new();
    repo.write("a.ts", "");
    assert_eq!(repo.report()["hotspots"], json!([]));
    assert_warns(&repo.report(), "has no commits");

    let host = Arc::new(Watched { lacks_git: true, ..Watched::default() });
    assert_warns(&Ask { host, ..Ask::default() }.of(&repo).unwrap(), "git is not installed");
}
