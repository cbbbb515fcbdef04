//! Authors, owners and the bus factor.

use fallow_history::EmailMode;

use super::*;

fn by(commits: &[(&str, i64)]) -> Repo {
    let repo = Repo::new();
    for (author, days_ago) in commits {
        repo.commit(author, *days_ago, &["src/my app/a.ts"]);
    }
    repo
}

fn contributors(repo: &Repo, email_mode: Option<EmailMode>) -> Value {
    let history = History::load(&Ask::default().project(repo), &Request { email_mode, ..Request::default() });
    columns(&json!(history.unwrap().unwrap().contributors("src/my app/a.ts")), &["identifier", "commits"])
}

#[test]
fn shares_favour_recent_work() {
    let report = by(&[("cy@example.com", 90), (BOB, 0), (ANN, 0), (ANN, 0)]).report();
    let person = |name, share: f64, stale_days: i64, commits: u32| json!({ "identifier": name, "format": "handle", "share": share, "stale_days": stale_days, "commits": commits });
    assert_eq!(
        report["hotspots"][0]["ownership"],
        json!({
            "bus_factor": 1, "contributor_count": 3, "top_contributor": person("ann", 0.571, 0, 2),
            "recent_contributors": [person("bob", 0.286, 0, 1), person("cy", 0.143, 90, 1)],
            "suggested_reviewers": [person("bob", 0.286, 0, 1)],
            "unowned": null, "ownership_state": "active", "drift": false,
        })
    );
    assert_eq!(
        columns(&report["hotspots"][0]["actions"], &["type"]),
        json!([["refactor-file"], ["add-tests"], ["low-bus-factor"]])
    );
    let even = by(&["a@x", "b@x", "c@x", "d@x", "e@x", "f@x"].map(|author| (author, 0))).report();
    assert_eq!(even["hotspots"][0]["ownership"]["bus_factor"], 3);
}

#[test]
fn any_tracked_file_has_an_expert() {
    let repo = Repo::new();
    repo.commit(ANN, 100, &["notes.md"]);
    repo.commit(BOB, 0, &["notes.md"]);
    let history = History::load(&Ask::default().project(&repo), &Request::default()).unwrap().unwrap();
    assert_eq!(history.expert("notes.md").unwrap().identifier, "bob");
    assert_eq!(history.expert("other.md"), None);
}

#[test]
fn bots_change_files_but_own_none() {
    let repo = by(&[("49+Tidy[bot]@users.noreply.github.com", 0), ("renovate@example.com", 0), ("robot@x", 0)]);
    assert_eq!(repo.report()["hotspots"][0]["commits"], 3);
    assert_eq!(contributors(&repo, None), json!([["robot", 1]]));

    repo.write(".fallowrc.json", r#"{"health": {"ownership": {"botPatterns": ["robot", "*@users.*"]}}}"#);
    assert_eq!(contributors(&repo, None), json!([["renovate", 1]]));
    repo.write(".fallowrc.json", r#"{"health": {"ownership": {"botPatterns": ["*"]}}}"#);
    assert_eq!(repo.report()["hotspots"][0].get("ownership"), None);
}

#[test]
fn one_person_may_have_many_addresses_and_two_may_share_a_handle() {
    let github = ["7+cy@users.noreply.github.com", "cy@users.noreply.github.com"];
    let repo =
        by(&[ANN, "Ann@Example.com", "old@example.com", "ann@other.org", github[0], github[1]].map(|it| (it, 0)));
    repo.write(".mailmap", format!("Ann <{ANN}> <old@example.com>\r\n"));
    assert_eq!(contributors(&repo, None), json!([["ann", 3], ["cy", 2], ["ann (2)", 1]]));
}

#[test]
fn the_request_beats_the_config_on_how_addresses_show() {
    let repo = by(&[("t@x.org", 0)]);
    repo.write(".fallowrc.json", r#"{"health": {"ownership": {"emailMode": "hash"}}}"#);
    assert_eq!(contributors(&repo, None), json!([["xxh3:189e4fdde45702ad", 1]]));
    assert_eq!(contributors(&repo, Some(EmailMode::Anonymized)), contributors(&repo, None));
    assert_eq!(contributors(&repo, Some(EmailMode::Raw)), json!([["t@x.org", 1]]));
    assert!(!repo.report().to_string().contains("x.org"));
}

#[test]
fn declared_owners_are_checked_against_who_does_the_work() {
    let repo = by(&[(BOB, 170), (ANN, 2), (ANN, 1), (ANN, 0)]);
    let state = || {
        let fields = ["ownership/ownership_state", "ownership/drift", "ownership/declared_owner", "actions/3/type"];
        columns(&repo.report()["hotspots"], &fields)[0].clone()
    };
    assert_eq!(state(), json!(["drifting", true, null, "ownership-drift"]));
    for (owners, expected) in [
        ("* @Ann", json!(["active", false, "@Ann", null])),
        ("* @bob ann@example.com", json!(["active", false, "@bob", null])),
        ("* @acme/web", json!(["active", false, "@acme/web", null])),
        ("* @bob", json!(["declared_inactive", true, "@bob", "ownership-drift"])),
        ("/docs/ @bob", json!(["unowned", true, null, "unowned-hotspot"])),
    ] {
        repo.write("CODEOWNERS", owners);
        assert_eq!(state(), expected, "{owners}");
    }
    let pattern = repo.report()["hotspots"][0]["actions"][3]["suggested_pattern"].as_str().unwrap().to_owned();
    repo.write("CODEOWNERS", format!("{pattern} @ann"));
    assert_eq!(state()[0], "active");

    repo.write(".fallowrc.json", r#"{"codeowners": "missing"}"#);
    assert_warns(&repo.report(), "cannot read the CODEOWNERS file 'missing'");
}
