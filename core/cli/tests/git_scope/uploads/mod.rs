//! Captures that Node makes during the test, sent to a server and read back.

mod server;

use std::collections::BTreeMap;
use std::fs;
use std::process::Output;

use fallow_uploads::Upload;
use serde_json::{Value, json};
use tempfile::TempDir;

use self::server::{Server, answer};
use super::Sandbox;
use super::runtime::{lines, row};

/// The project from which the stored upload was made, after `node src/main.js 6000`.
const PROJECT: &str = include_str!("../../../../../tests/stored/uploads/v1/project.json");
const STORED: &[u8] = include_bytes!("../../../../../tests/stored/uploads/v1/upload.json");
const KEY: &str = "s3cret-key";
const UPLOAD: &str = "coverage upload --runtime-coverage captures";
const READ: &str = "coverage analyze --cloud";
const FINDINGS: [&str; 3] =
    ["safe_to_delete legacy", "review_required refund [static_proof]", "review_required steps.<arrow> [static_proof]"];

struct Team {
    sandbox: Sandbox,
    server: Server,
}

impl Team {
    fn new() -> Self {
        Self::in_folder(".")
    }

    fn in_folder(folder: &str) -> Self {
        let sandbox = Sandbox(TempDir::new().unwrap());
        let files: BTreeMap<String, String> = serde_json::from_str(PROJECT).unwrap();
        files.iter().for_each(|(path, text)| sandbox.write(&format!("{folder}/{path}"), text));
        sandbox.git("init -b main");
        sandbox.git("remote add origin git@example.com:Acme/Shop.git");
        sandbox.commit();
        Self { sandbox, server: Server::start() }
    }

    fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.sandbox.path("repo/src/shop.js")).unwrap();
        assert!(text.contains(from), "{from}");
        self.sandbox.write("src/shop.js", &text.replace(from, to));
    }

    /// In place of the earlier capture.
    fn capture(&self, args: &str) {
        let folder = self.sandbox.path("repo/captures");
        fs::remove_dir_all(&folder).ok();
        let output = self.sandbox.run("node", "repo", args, &[("NODE_V8_COVERAGE", folder.to_str().unwrap())]);
        assert!(output.status.success(), "{output:?}");
    }

    fn ship(&self, args: &str) {
        self.capture(&format!("src/main.js {args}"));
        assert_eq!(self.json(UPLOAD)["is_new"], true);
    }

    fn run(&self, args: &str, env: &[(&str, &str)]) -> Output {
        let env = [&[("FALLOW_API_URL", self.server.url.as_str()), ("FALLOW_API_KEY", KEY)], env].concat();
        let output = self.sandbox.run(env!("CARGO_BIN_EXE_fallow"), "repo", args, &env);
        assert!(!format!("{output:?}").contains(KEY), "{output:?}");
        output
    }

    fn json_with(&self, args: &str, env: &[(&str, &str)]) -> Value {
        let output = self.run(&format!("{args} --format json"), env);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }

    fn json(&self, args: &str) -> Value {
        self.json_with(args, &[])
    }

    fn block(&self) -> Value {
        self.json(READ)["runtime_coverage"].take()
    }
}

fn findings(block: &Value) -> Vec<String> {
    lines(&block["findings"], "verdict function evidence/missing evidence/untracked_reason")
}

fn hot(block: &Value) -> Vec<String> {
    lines(&block["hot_paths"], "function invocations")
}

fn codes(block: &Value) -> Vec<String> {
    lines(&block["warnings"], "code")
}

#[test]
fn what_is_read_back_is_the_local_report() {
    let team = Team::new();
    team.ship("6000");
    let mut local = team.json("coverage analyze --runtime-coverage captures")["runtime_coverage"].take();
    local["summary"]["data_source"] = "cloud".into();
    assert_eq!(team.block(), local);
    assert_eq!(findings(&local), FINDINGS);

    let state = team.server.state();
    let upload = state.uploads.values().next().unwrap();
    assert_eq!(upload.commit_sha.as_deref(), Some(team.sandbox.git("rev-parse HEAD").trim()));
    assert!(!json!(upload).to_string().contains("price"), "it holds no source text");
    assert!(state.requests[1].starts_with("GET /api/coverage?repo=acme%2Fshop&period_days=30 "));
    assert!(state.requests.iter().all(|head| head.contains(&format!("authorization: Bearer {KEY}"))));
}

#[test]
fn the_stored_upload_still_fits_its_project_with_any_line_breaks() {
    let team = Team::new();
    team.server.state().uploads.insert(String::new(), Upload::parse(STORED).unwrap());
    let block = team.block();
    assert_eq!(hot(&block), ["total 6000", "steps.<arrow> 6000"]);
    assert_eq!(findings(&block), FINDINGS);
    assert!(codes(&block).is_empty());
    team.edit("\n", "\r\n");
    team.edit("// Prices", "\u{feff}// Prices");
    assert_eq!(team.block(), block);
}

#[test]
fn a_retry_counts_once_and_an_equal_capture_again() {
    let team = Team::new();
    team.ship("100");
    fs::rename(team.sandbox.path("repo/captures"), team.sandbox.path("moved")).unwrap();
    assert_eq!(team.json("coverage upload --runtime-coverage ../moved")["is_new"], false);
    assert_eq!(team.json("coverage upload --runtime-coverage ../moved --environment test")["is_new"], true);
    team.ship("100");
    assert_eq!(row(&team.block()["hot_paths"], "total")["invocations"], 300);
}

#[test]
fn counts_survive_edits_to_other_functions_and_prove_nothing_there() {
    let team = Team::new();
    team.ship("6000");
    team.edit("// Prices", "// New.\n// Prices");
    team.edit("-price", "0 - price");
    let block = team.block();
    assert_eq!(hot(&block), ["total 6000", "steps.<arrow> 6000"]);
    assert_eq!(
        findings(&block),
        [
            "review_required legacy [current_source]",
            "review_required steps.<arrow> [static_proof,current_source]",
            "coverage_unavailable refund stale_source"
        ]
    );
    assert_eq!(codes(&block), ["cloud_functions_unmatched", "stale_source"]);
    let output = team.run(&format!("{READ} --debug-unmatched"), &[]);
    assert!(output.stderr.ends_with(b"\nunmatched: src/shop.js refund\n"), "{output:?}");
}

#[test]
fn a_twin_does_not_take_the_counts_of_another() {
    let team = Team::new();
    team.ship("6000");
    team.edit("  () => 1,\n  () => 1,\n", "  () => 1,\n");
    assert_eq!(hot(&team.block()), ["total 6000"]);
}

#[test]
fn a_function_that_ran_before_an_edit_is_not_cold() {
    let team = Team::new();
    team.ship("6000 refund");
    team.edit("-price", "0 - price");
    team.ship("6000");
    assert_eq!(row(&team.block()["findings"], "refund")["verdict"], "coverage_unavailable");
}

#[test]
fn calls_from_before_a_function_was_written_do_not_make_it_safe_to_delete() {
    let team = Team::new();
    team.ship("6000");
    team.edit("// Prices", "export function fresh() {}\n// Prices");
    team.ship("10");
    let verdicts = |block: &Value| ["legacy", "fresh"].map(|name| row(&block["findings"], name)["verdict"].clone());
    let block = team.block();
    assert_eq!(verdicts(&block), ["safe_to_delete", "review_required"]);
    assert_eq!(row(&block["findings"], "fresh")["evidence"]["missing"], json!(["observation_volume"]));
    team.ship("6000");
    assert_eq!(verdicts(&team.block()), ["safe_to_delete"; 2]);
}

#[test]
fn an_unreadable_capture_holds_back_every_deletion() {
    let team = Team::new();
    team.capture("src/main.js 6000");
    team.sandbox.write("captures/cut.json", r#"{"result": [{"#);
    assert_eq!(codes(&team.json(UPLOAD)), ["unreadable_input"]);
    assert_eq!(findings(&team.block())[0], "review_required legacy [complete_captures]");
}

#[test]
fn other_code_and_no_uploads_give_no_findings() {
    let team = Team::new();
    let block = team.block();
    assert_eq!((codes(&block)[0].as_str(), &block["findings"]), ("cloud_no_uploads", &json!([])));
    team.ship("6000");
    team.sandbox.write("src/shop.js", "export function other() {}\n");
    let block = team.block();
    assert_eq!((codes(&block)[0].as_str(), &block["findings"]), ("cloud_functions_unmatched", &json!([])));
    assert_eq!(block["verdict"], "unknown");
    assert_eq!(team.json(UPLOAD)["message"], "captures has a count for no function of this project");
}

#[test]
fn a_changed_function_has_the_counts_of_its_base() {
    let team = Team::new();
    team.ship("6000");
    team.edit("sum += price", "sum = sum + price");
    let block = team.json(&format!("{READ} --changed-since HEAD"))["runtime_coverage"].take();
    assert_eq!((&block["verdict"], hot(&block)), (&json!("hot-path-touched"), vec!["total 6000".to_owned()]));
    assert_eq!(codes(&block), ["stale_source"]);
}

#[test]
fn projects_of_one_repository_stay_apart() {
    let team = Team::in_folder("apps/caf\u{e9} one");
    team.sandbox.write("apps/two/package.json", "{}");
    let shop = fs::read_to_string(team.sandbox.path("repo/apps/café one/src/shop.js")).unwrap();
    team.sandbox.write("apps/two/src/shop.js", &shop);
    team.capture("'apps/café one/src/main.js' 6000");
    assert_eq!(team.json("coverage upload --root 'apps/café one' --coverage ../../captures")["is_new"], true);
    let read = |root: &str| team.json(&format!("{READ} --root '{root}'"))["runtime_coverage"].take();
    assert_eq!(hot(&read("apps/café one")), ["total 6000", "steps.<arrow> 6000"]);
    assert_eq!(hot(&read(".")), hot(&read("apps/café one")));
    assert_eq!(codes(&read("apps/two")), ["cloud_functions_unmatched", "nothing_tracked"]);
}

#[test]
fn passing_faults_are_tried_again() {
    let team = Team::new();
    team.capture("src/main.js 100");
    let faults = [String::new(), answer("503 Busy", ""), answer("429 Slow\r\nretry-after: 1", "")];
    team.server.state().faults.extend(faults);
    assert_eq!(team.json(UPLOAD)["is_new"], false);
    let state = team.server.state();
    assert_eq!((state.requests.len(), state.uploads.len()), (4, 1));
}

#[test]
fn a_refusal_is_explained_without_the_key_and_not_tried_again() {
    let (team, elsewhere) = (Team::new(), Server::start());
    let echo = json!({ "error": true, "message": format!("bad\u{1b} {KEY}"), "help": KEY }).to_string();
    for (fault, ending) in [
        (answer("400 Bad", &echo), "answered 400: bad  ***"),
        (answer("401 No", &echo), "does not accept FALLOW_API_KEY (401)"),
        (answer("413 Large", "<html>"), "answered 413"),
        (answer("429 Slow\r\nretry-after: 3600", ""), "answered 429"),
        (answer(&format!("307 Moved\r\nlocation: {}", elsewhere.url), ""), "the key follows no redirect"),
        (answer("200 OK", &json!({ "version": KEY }).to_string()), "is not that of a `fallow serve`"),
        (answer("200 OK", r#"{"version": 2}"#), "answers in a newer format"),
    ] {
        team.server.state().faults.push_back(fault);
        let error = team.json(READ);
        assert!(error["message"].as_str().unwrap().ends_with(ending), "{error}");
        assert_eq!(error["code"], "FALLOW_CLOUD_REQUEST_FAILED");
        assert_eq!(team.server.state().requests.drain(..).count(), 1);
    }
    assert!(elsewhere.state().requests.is_empty());
}

#[test]
fn bad_settings_and_a_dry_run_send_nothing() {
    let team = Team::new();
    team.capture("src/main.js 100");
    let with_password = team.server.url.replace("//", &format!("//me:{KEY}@"));
    for command in [UPLOAD, READ] {
        for (flags, env, code) in [
            ("--root missing", ("FALLOW_API_KEY", " "), "cloud_api_key_missing"),
            ("", ("FALLOW_API_URL", ""), "cloud_api_url_missing"),
            ("", ("FALLOW_API_URL", "no address"), "FALLOW_CLOUD_REQUEST_FAILED"),
            ("", ("FALLOW_API_URL", &with_password), "FALLOW_CLOUD_REQUEST_FAILED"),
            ("", ("FALLOW_API_KEY", &format!("{KEY}\nmore")), "FALLOW_CLOUD_REQUEST_FAILED"),
            ("", ("FALLOW_REPO", "../shop"), "FALLOW_INVALID_PARAMETERS"),
            ("--commit-sha main", ("FALLOW_REPO", ""), "FALLOW_INVALID_PARAMETERS"),
        ] {
            assert_eq!(team.json_with(&format!("{command} {flags}"), &[env])["code"], code, "{command} {env:?}");
        }
    }
    assert_eq!(team.json(&format!("{READ} --coverage-period 91"))["code"], "FALLOW_INVALID_PARAMETERS");
    let shown = team.json_with(&format!("{UPLOAD} --dry-run"), &[("FALLOW_API_KEY", "")]);
    assert_eq!(Upload::parse(shown["upload"].to_string().as_bytes()).unwrap().volume, 200);
    assert!(team.server.state().requests.is_empty());
}
