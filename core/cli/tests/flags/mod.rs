//! `fallow flags`.

use fallow_host::MemoryHost;
use serde_json::{Value, json};

use crate::{json, run};

const MAIN: &str = "import { useFlags, useLDClient } from 'launchdarkly-react-client-sdk';
import { banner } from './flags';
const ld = useLDClient(), ENABLE_OLD = false;
if (useFlags().newCart) { a() } else { a() }
const empty = ld.variation('empty'); if (!empty) {}
if (ENABLE_OLD) banner();
// fallow-ignore-next-line feature-flag
ld.variation('hidden');
";

const FLAGS: &str = "import { flag } from 'flags/next';
export const banner = flag({ key: 'banner' });
export const never = flag({ key: 'never' });
export const dead = process.env.FF_DEAD ? 1 : 2;
";

const STATE: &str = r#"{"schema_version": 1, "source": "launchdarkly", "exported_at": "2026-01-31", "flags": [
    {"key": "web.new-cart", "state": "rolled_out"}, {"key": "hidden", "state": "on"},
    {"key": "tested", "state": "archived"}, {"key": "gone", "state": "off"}]}"#;

fn app() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{"private": true, "main": "main.ts"}"#),
        (".fallowrc.json", r#"{"flags": {"vendorKeyPrefix": "web."}, "rules": {"feature-flags": "off"}}"#),
        ("main.ts", MAIN),
        ("flags.ts", FLAGS),
        ("main.test.ts", "useFlag('tested'); useFlag('tested');\n"),
        ("state.json", &format!("\u{feff}{STATE}")),
    ])
}

#[test]
fn every_format_lists_the_sites_and_passes() {
    let report = json(app(), "flags -f json --top 3");
    let head = ["kind", "schema_version", "total_flags", "omitted_flags"].map(|key| report[key].clone());
    assert_eq!(head, [json!("feature-flags"), json!(8), json!(3), json!(5)]);
    let site = &report["feature_flags"][2];
    let fields = ["path", "line", "col", "flag_name", "kind", "confidence"].map(|key| site[key].clone());
    assert_eq!(json!(fields), json!(["flags.ts", 4, 20, "FF_DEAD", "environment_variable", "high"]));
    assert_eq!(
        site["dead_code_overlap"],
        json!({"guarded_lines": 1, "dead_export_count": 1, "dead_exports": ["dead"]})
    );
    assert_eq!(run(app(), "flags -f compact --top 1").stdout, "feature-flag-sdk:flags.ts:2:banner\n");
    for format in ["human", "sarif", "compact", "markdown"] {
        let outcome = run(app(), &format!("flags --production -f {format}"));
        assert!(outcome.stdout.contains("newCart") && !outcome.stdout.contains("tested"), "{}", outcome.stdout);
        assert_eq!(outcome.exit_code, 0);
    }
}

#[test]
fn a_comment_is_neither_stale_nor_unknown() {
    assert_eq!(json(app(), "dead-code -f json")["stale_suppressions"], json!([]));
    let summary = &json(app(), "suppressions -f json")["summary"];
    assert_eq!((&summary["total"], &summary["stale"]), (&json!(1), &json!(0)));
}

#[test]
fn retirement_gives_each_flag_its_reasons() {
    let report = json(app(), "flags --retirement --flag-state state.json -f json");
    let describe = |row: &Value| format!("{} {}", row["flag_name"], row["reasons"]).replace('"', "");
    let rows: Vec<_> = report["retirement"]["flags"].as_array().unwrap().iter().map(describe).collect();
    let expected = [
        "ENABLE_OLD [single-read-site,literal-constant]",
        "FF_DEAD [single-read-site,guards-dead-code]",
        "banner [single-read-site]",
        "empty [single-read-site,empty-branch,missing-in-vendor]",
        "gone [vendor-only]",
        "never [defined-never-read]",
        "newCart [single-read-site,identical-branches,fully-rolled-out]",
        "tested [test-only,archived-in-vendor]",
    ];
    assert_eq!(rows, expected);
    assert_eq!(report["retirement"]["flags"][4]["evidence"][0]["line"], 3);
    assert_eq!(report["warnings"], json!(["Flags have no age, because the project is not in a git repository."]));
}

#[test]
fn a_bad_flag_state_names_the_file_and_the_cause() {
    for (from, to, cause) in [
        ("rolled_out", "done", "flags[0].state: unknown variant `done`"),
        ("\": 1", "\": 2", "schema_version is 2"),
        ("2026-01-31", "today", "exported_at"),
        ("]}", "", "line 3"),
    ] {
        let host = app().with_file("bad.json", STATE.replace(from, to).as_str());
        let error = json(host, "flags --retirement --flag-state bad.json -f json");
        let message = error["message"].as_str().unwrap();
        assert!(message.contains("'bad.json'") && message.contains(cause), "{message}");
        assert_eq!(error["code"], "FALLOW_FLAG_STATE_INVALID");
    }
}
