//! `fallow security`.

mod limits;

use fallow_host::MemoryHost;
use serde_json::{Value, json};

use crate::{json, run};

const MAIN: &str = "import express from 'express';
import { list } from './shell';
import { show } from './page';
const app = express();
app.get('/files', (req) => list(req.query.dir));
app.get('/proxy', (req) => fetch(req.query.url));
app.get('/user', (req) => fetch(`https://api.example/users/${req.params.id}`));
app.get('/go', (req, res) => { if (isAllowed(req.query.to)) res.redirect(req.query.to) });
show();
";

const SHELL: &str = "import { exec } from 'node:child_process';
export const list = (dir) => exec(`ls ${dir}`);
";

const PAGE: &str = "export function show() {
  document.body.innerHTML = `<p>${localStorage.getItem('note')}</p>`;
  plugins[name]();
  return import(localStorage.getItem('plugin'));
}
";

const OLD: &str = "import { createHash } from 'node:crypto';\ncreateHash('md5');\n";

fn app() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{"private": true, "main": "main.js"}"#),
        ("main.js", MAIN),
        ("shell.js", SHELL),
        ("page.js", PAGE),
        ("old.js", OLD),
        ("main.test.js", "eval(location.hash);\n"),
    ])
}

fn configured(config: Value) -> MemoryHost {
    app().with_file(".fallowrc.json", config.to_string())
}

/// A line for each row, with the fields at `pointers` that it has.
fn lines(list: &Value, pointers: &str) -> Vec<String> {
    let line = |row: &Value| {
        let fields = pointers.split(' ').filter_map(|at| row.pointer(&format!("/{at}")));
        Vec::from_iter(fields.map(|it| it.to_string().replace('"', ""))).join(" ")
    };
    list.as_array().unwrap_or_else(|| panic!("{list}")).iter().map(line).collect()
}

fn found(host: MemoryHost, flags: &str, pointers: &str) -> Vec<String> {
    lines(&json(host, &format!("security -f json {flags}"))["security_findings"], pointers)
}

#[test]
fn candidates_come_most_urgent_first_with_how_much_is_known() {
    let pointers = "severity category cwe path line reachability/taint_confidence candidate/sink/url_shape";
    assert_eq!(
        found(app(), "", pointers),
        [
            "high ssrf 918 main.js 6 arg-level dynamic-origin",
            "high command-injection 78 shell.js 2 arg-level",
            "medium ssrf 918 main.js 7 arg-level fixed-origin-dynamic-path",
            "medium open-redirect 601 main.js 8 arg-level dynamic-origin",
            "medium dangerous-html 79 page.js 2 module-level",
            "medium weak-crypto 327 old.js 2",
        ]
    );
    let pointers = "source_backed reachability/reachable_from_entry reachability/reachable_from_untrusted_source";
    assert_eq!(found(app(), "", pointers)[3..], ["true true true", "false true true", "false false false"]);
    assert!(found(app(), "", "evidence").iter().all(|evidence| evidence.starts_with("Unverified: ")));
}

#[test]
fn a_flow_across_modules_names_each_place() {
    let zones = json!([{"name": "web", "patterns": ["main.js"]}, {"name": "system", "patterns": ["shell.js"]}]);
    let report = json(configured(json!({"boundaries": {"zones": zones}})), "security -f json");
    let (source, sink) =
        (json!({"path": "main.js", "line": 5, "col": 32}), json!({"path": "shell.js", "line": 2, "col": 29}));
    let (local, shell) = (&report["security_findings"][0], &report["security_findings"][1]);
    let path = json!({"intra_module": false, "cross_module_hops": 1});
    assert_eq!(shell["taint_flow"], json!({"source": source, "sink": sink, "path": path}));
    let way = ["untrusted-source main.js", "call-argument main.js", "sink shell.js"];
    assert_eq!(lines(&shell["trace"], "role path"), way);
    assert_eq!(shell["reachability"]["untrusted_source_trace"], shell["trace"]);
    let pointers = "candidate/source_kind candidate/sink/callee candidate/boundary/cross_module \
        taint_flow/path/intra_module reachability/untrusted_source_hop_count reachability/crosses_boundary";
    assert_eq!(
        lines(&json!([local, shell]), pointers),
        ["http-request-input fetch false true 0 false", "http-request-input exec true false 1 true"]
    );
    assert_eq!(shell["reachability"]["blast_radius"], 1);
    assert_eq!([&report["kind"], &report["schema_version"]], ["security", "8"]);
}

#[test]
fn what_was_not_followed_is_counted_within_the_scope() {
    let report = json(app(), "security -f json");
    assert_eq!([&report["unresolved_edge_files"], &report["unresolved_callee_sites"]], [1, 1]);
    let diagnostics = &report["unresolved_callee_diagnostics"];
    assert_eq!(lines(&diagnostics["sampled"], "path line reason"), ["page.js 3 computed-member"]);
    assert_eq!(diagnostics["top_files"], json!([{"path": "page.js", "count": 1}]));
    assert_eq!(diagnostics["by_reason"], json!([{"reason": "computed-member", "count": 1}]));
    let narrow = json(app(), "security -f json --file shell.js");
    assert_eq!([&narrow["unresolved_edge_files"], &narrow["unresolved_callee_sites"]], [0, 0]);
    assert_eq!(narrow.get("unresolved_callee_diagnostics"), None);
}

#[test]
fn a_file_picks_the_candidates_whose_way_leads_through_it() {
    assert_eq!(found(app(), "--file shell.js --file old.js", "path"), ["shell.js", "old.js"]);
    assert_eq!(found(app(), "--file main.js", "path"), ["main.js", "shell.js", "main.js", "main.js", "page.js"]);
}

#[test]
fn the_surface_has_each_way_from_a_source_with_its_checks() {
    assert_eq!(json(app(), "security -f json").get("attack_surface"), None);
    let surface = &json(app(), "security -f json --surface")["attack_surface"];
    assert_eq!(
        lines(surface, "source/path sink/category defensive_boundary/controls/0/callee"),
        [
            "main.js ssrf",
            "main.js command-injection",
            "main.js ssrf",
            "main.js open-redirect isAllowed",
            "main.js dangerous-html"
        ]
    );
    assert_eq!(lines(surface, "finding_id"), found(app(), "", "finding_id")[..5]);
    assert!(lines(surface, "defensive_boundary/verification_prompt")[4].starts_with("Only imports connect"));
}

#[test]
fn an_id_is_the_sarif_fingerprint_and_outlives_other_edits() {
    let twice = || app().with_file("old.js", format!("{OLD}createHash('md5');\n"));
    let ids = found(twice(), "", "finding_id");
    assert_eq!(std::collections::BTreeSet::from_iter(&ids).len(), 7);
    assert!(ids.iter().all(|id| id.len() == 16 && u64::from_str_radix(id, 16).is_ok()));
    assert_eq!(found(twice(), "", "stable_finding_id")[0], format!("sec1:{}", ids[0]));
    let moved = twice().with_file("main.js", format!("\u{feff}// é\n\n{MAIN}").replace('\n', "\r\n"));
    assert_eq!(found(moved, "", "finding_id"), ids);

    let log = &json(twice(), "security -f sarif")["runs"][0];
    assert_eq!(lines(&log["results"], "partialFingerprints/fallowSecurity~1v2"), ids);
    for result in log["results"].as_array().unwrap() {
        let index = usize::try_from(result["ruleIndex"].as_u64().unwrap()).unwrap();
        assert_eq!(log["tool"]["driver"]["rules"][index]["id"], result["ruleId"]);
    }
    let flow = &log["results"][1]["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(lines(flow, "location/physicalLocation/artifactLocation/uri"), ["main.js", "main.js", "shell.js"]);
}

#[test]
fn candidates_fail_a_run_only_when_asked_to() {
    let strict = || configured(json!({"rules": {"security-sink": "error"}}));
    for (host, line, expected) in [
        (app(), "security", 0),
        (app(), "security --fail-on-issues", 1),
        (strict(), "security", 1),
        (configured(json!({"rules": {"security-sink": "off"}})), "security --fail-on-issues", 0),
        (app(), "security --gate new", 2),
        (app(), "security --gate newly-reachable", 2),
        (app(), "security --gate new --diff-file missing.diff", 2),
        (app(), "security --gate old", 2),
    ] {
        assert_eq!(run(host, line).exit_code, expected, "fallow {line}");
    }
}

#[test]
fn a_diff_is_enough_for_the_gate_on_new_candidates() {
    let with_diff = |line: usize| {
        let added = MAIN.lines().nth(line - 1).unwrap();
        app().with_file("x.diff", format!("--- a/main.js\n+++ b/main.js\n@@ -{},0 +{line} @@\n+{added}\n", line - 1))
    };
    let gate = "--gate new --diff-file x.diff";
    assert_eq!(found(with_diff(5), gate, "path"), ["shell.js"]);
    assert_eq!([5, 4].map(|line| run(with_diff(line), &format!("security {gate}")).exit_code), [8, 0]);
    let report = json(with_diff(6).with_env("FALLOW_DIFF_FILE", "x.diff"), "security -f json --gate new");
    assert_eq!(report["gate"], json!({"mode": "new", "verdict": "fail", "new_count": 1}));
}

#[test]
fn a_comment_at_the_sink_hides_it_and_one_at_the_source_does_not() {
    let above =
        |text: &str, line: &str, comment: &str| text.replace(line, &format!("// fallow-ignore-{comment}\n{line}"));
    let is_found = |host: MemoryHost| found(host, "", "category").contains(&"command-injection".to_owned());
    let at_sink = |comment| app().with_file("shell.js", above(SHELL, "export const", comment));
    for comment in
        ["next-line security-sink -- checked", "next-line security-sink:command-injection", "file security-sink"]
    {
        assert!(!is_found(at_sink(comment)), "{comment}");
        assert_eq!(json(at_sink(comment), "dead-code -f json")["stale_suppressions"], json!([]), "{comment}");
    }
    assert!(is_found(at_sink("next-line security-sink:ssrf")));
    assert!(is_found(app().with_file("main.js", above(MAIN, "app.get('/files'", "next-line security-sink"))));
}

#[test]
fn the_config_picks_categories_and_names_requests() {
    let chosen = |categories| configured(json!({"security": {"categories": categories}}));
    assert_eq!(found(chosen(json!({"include": ["ssrf", "weak-crypto"], "exclude": ["ssrf"]})), "", "path"), ["old.js"]);
    for list in ["include", "exclude"] {
        let outcome = run(chosen(json!({list: ["sql-injecton"]})), "security");
        assert_eq!(outcome.exit_code, 2);
        assert!(outcome.stderr.contains("Did you mean `sql-injection`?"), "{}", outcome.stderr);
    }
    let backed = |config| {
        let host = configured(config).with_file("old.js", "export const on = (incoming) => eval(incoming.body);\n");
        found(host, "--file old.js", "source_backed")
    };
    assert_eq!([json!({}), json!({"security": {"requestReceivers": ["incoming"]}})].map(backed), [["false"], ["true"]]);
}

#[test]
fn the_manual_lists_every_category() {
    let manual = include_str!("../../../../docs/security.md");
    let missing = fallow_security::categories().map(|it| &it.id).filter(|id| !manual.contains(&format!("`{id}`")));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

#[test]
fn a_secret_is_sought_on_request_and_never_printed() {
    const SECRET: &str = "q7Zk29XvLm41TbRw83Hd";
    let code = format!(
        "const apiKey = '{SECRET}';\nfetch('http://a.example/?key={SECRET}', {{ body: process.env.DB_PASSWORD }});\n\
         connect('postgres://app:{SECRET}@db.example/app');\n"
    );
    assert_eq!(found(app().with_file("old.js", code.as_str()), "--file old.js", "category"), ["cleartext-transport"]);
    let include = ["hardcoded-secret", "secret-to-network", "cleartext-transport"];
    let host =
        || configured(json!({"security": {"categories": {"include": include}}})).with_file("old.js", code.as_str());
    let mut all = found(host(), "", "line category");
    all.sort();
    assert_eq!(all, ["1 hardcoded-secret", "2 cleartext-transport", "2 secret-to-network", "3 hardcoded-secret"]);
    let formats = "human json sarif compact markdown codeclimate github-annotations github-summary pr-comment-github pr-comment-gitlab";
    let commands = formats.split(' ').map(|format| format!("security --surface -f {format}"));
    for line in commands.chain(["inspect --file old.js".into(), "inspect --file old.js -f json".into()]) {
        let outcome = run(host(), &line);
        let printed = outcome.stdout + &outcome.stderr;
        assert!(printed.contains("old.js") && !printed.contains(&SECRET[..6]), "fallow {line}: {printed}");
    }
}

#[test]
fn a_client_file_answers_for_the_server_code_in_its_bundle() {
    let with = |directive: &str| {
        MemoryHost::new(&[
            ("button.jsx", "'use client';\nimport { key } from './keys';\n"),
            (
                "keys.js",
                &format!("{directive}import 'server-only';\nexport const key = process.env.STRIPE_SECRET_KEY;\n"),
            ),
            ("fine.jsx", "'use client';\nprocess.env.NEXT_PUBLIC_API_KEY;\n"),
        ])
    };
    assert_eq!(
        found(with(""), "", "category path candidate/boundary/client_server trace/1/path"),
        ["client-server-leak button.jsx true keys.js", "server-only-import button.jsx true keys.js"]
    );
    assert_eq!(found(with("'use server';\n"), "", "path"), [""; 0]);
}

#[test]
fn inspect_shows_the_candidates_of_its_file() {
    let section = &json(app(), "inspect --file shell.js -f json")["evidence"]["security"];
    assert_eq!(section["status"], "ok");
    assert_eq!(
        lines(&section["data"]["security_findings"], "finding_id"),
        found(app(), "--file shell.js", "finding_id")
    );
    let broken = configured(json!({"security": {"categories": {"include": ["x"]}}}));
    let evidence = &json(broken, "inspect --file shell.js -f json")["evidence"];
    assert_eq!([&evidence["security"]["status"], &evidence["dead_code"]["status"]], ["error", "ok"]);
}
