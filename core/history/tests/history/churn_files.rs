//! History imported from a `fallow-churn/v1` file.

use super::*;

const FILE: &str = "my churn.json";

fn import(repo: &Repo) -> Result<Value, Error> {
    Ask { request: Request { churn_file: Some(SlashPath::new(FILE)), ..Request::default() }, ..Ask::default() }.of(repo)
}

fn event(path: &str, days_ago: i64) -> Value {
    json!({ "path": path, "timestamp": NOW - days_ago * DAY, "added": 2, "deleted": 1, "author": ANN })
}

fn document(events: &[Value]) -> String {
    format!("{:#}", json!({ "schema": "fallow-churn/v1", "events": events }))
}

#[test]
fn the_file_sets_the_window_and_needs_no_git() {
    let repo = Repo::folder();
    repo.write("src/é.ts", "");
    let text = document(&[event("src/é.ts", 360), event("./src/é.ts", 90), event("src\\é.ts", 0), event("gone.ts", 0)]);
    repo.write(FILE, &text);
    let report = import(&repo).unwrap();
    let fields =
        ["path", "weighted_commits", "lines_added", "median_files_per_commit", "ownership/top_contributor/identifier"];
    assert_eq!(columns(&report["hotspots"], &fields), json!([["src/é.ts", 1.56, 6, null, "ann"]]));
    assert_eq!(report["hotspot_summary"]["since"], "imported churn");
    assert_eq!(report["hotspot_summary"]["clock"]["source"], "newest_event");

    repo.write(FILE, format!("\u{feff}// Exported.\r\n{}", text.replace("\n  ]", ",\n  ]").replace('\n', "\r\n")));
    assert_eq!(import(&repo).unwrap(), report);
}

#[test]
fn beside_git_it_replaces_the_commits_and_keeps_the_clock() {
    let repo = Repo::new();
    repo.commit(ANN, 0, &["a.ts", "b.ts"]);
    repo.write(FILE, document(&[event("a.ts", 90)]));
    assert_eq!(columns(&import(&repo).unwrap()["hotspots"], &["path", "weighted_commits"]), json!([["a.ts", 0.5]]));
}

#[test]
fn events_that_name_their_commit_show_coupling() {
    let repo = Repo::folder();
    let mut events = Vec::new();
    for (path, day) in ["a.ts", "b.ts"].into_iter().flat_map(|path| (0..5).map(move |day| (path, day))) {
        repo.write(path, "");
        events.push(event(path, day));
        events.last_mut().unwrap()["commit"] = json!(format!("r{day}"));
    }
    repo.write(FILE, document(&events));
    let report = import(&repo).unwrap();
    assert_eq!(
        columns(&report["change_coupling"]["pairs"], &["path_a", "path_b", "degree"]),
        json!([["a.ts", "b.ts", 1.0]])
    );
    assert_eq!(report["hotspots"][0]["median_lines_per_commit"], 6.0);
}

#[test]
fn a_mistake_names_the_file_the_event_and_the_field() {
    let repo = Repo::folder();
    let assert_fails = |cause: &str| {
        let message = import(&repo).unwrap_err().message;
        assert!(
            message.starts_with("cannot read the churn file 'my churn.json': ") && message.contains(cause),
            "{message}"
        );
    };
    assert_fails("it does not exist");
    for (text, cause) in [
        ("{\n\"schema\"", "line 2"),
        ("", "`schema` is missing"),
        ("[]", "`schema` is missing"),
        (r#"{"schema": "fallow-churn/v2"}"#, r#"`schema` must be "fallow-churn/v1", but is "fallow-churn/v2""#),
        (r#"{"schema": "fallow-churn/v1", "events": {}}"#, "`events` must be a list"),
        (r#"{"schema": "fallow-churn/v1", "events": [{"path": "a.ts"}]}"#, "in events[0], `timestamp` is missing"),
    ] {
        repo.write(FILE, text);
        assert_fails(cause);
    }
    for (field, value) in [
        ("path", json!("../a.ts")),
        ("path", json!("/a.ts")),
        ("path", json!("")),
        ("timestamp", json!(NOW * 1000)),
        ("timestamp", json!("2026-01-01")),
        ("added", json!(-1)),
        ("deleted", json!(1.5)),
        ("author", json!(7)),
    ] {
        let mut wrong = event("a.ts", 0);
        wrong[field] = value;
        repo.write(FILE, document(&[event("a.ts", 0), wrong]));
        assert_fails(&format!("in events[1], `{field}` must be"));
    }
}
