//! Rule packs.

use fallow_host::MemoryHost;
use serde_json::{Value, json};

use crate::{findings, project, refusal, report, rows, run, two_zones};

const SAMPLE: &str = include_str!("team-pack.v1.jsonc");

fn with_pack(pack: &str, files: &[(&str, &str)]) -> MemoryHost {
    let mut config = two_zones();
    config["rulePacks"] = json!(["règles/team pack.jsonc"]);
    project(&config, files).with_file("règles/team pack.jsonc", pack)
}

fn pack_of(rule: Value) -> String {
    json!({ "version": 1, "name": "team", "rules": [rule] }).to_string()
}

#[test]
fn the_sample_of_version_1_applies() {
    let files = [
        ("src/ui/a.ts", "import { exec } from 'node:child_process'\nexec()\nexport default 1"),
        ("src/ui/b.ts", "import type { A } from 'moment'\nimport 'moment/locale/nl'\nimport 'moment-timezone'"),
        ("src/ui/c.ts", "import {\n  Vector3,\n  Mesh as M\n} from 'three'\nexport * from 'three'"),
        ("src/old/d.ts", "import 'moment'"),
        ("src/db/e.ts", "export default 1\nexport const internalId = 1, id = 2"),
    ];
    for pack in [SAMPLE.to_owned(), format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
        let answer = report(with_pack(&pack, &files), "dead-code");
        assert_eq!(
            rows(&answer["policy_violations"], "path line rule_id matched severity message"),
            [
                "src/db/e.ts 1 no-default default warn",
                "src/db/e.ts 2 no-default internalId warn",
                "src/ui/a.ts 2 no-shell exec error Use run().",
                "src/ui/b.ts 2 no-moment moment/locale/nl warn",
                "src/ui/c.ts 3 math-only three: Mesh warn",
                "src/ui/c.ts 5 math-only three: * warn",
            ]
        );
        let remarks = rows(&answer["workspace_diagnostics"], "kind message").join("\n");
        assert!(remarks.contains("unsupported-rule-kind The rule `team/offline`"), "{remarks}");
        assert!(remarks.contains("gdp-proof-producer"), "{remarks}");
    }
}

#[test]
fn a_banned_import_is_found_in_every_form() {
    let pack = pack_of(json!({ "id": "no", "kind": "banned-import", "specifiers": ["fs", "@ui/kit/*"] }));
    let code = "import { a, b } from 'node:fs'\nrequire('fs/promises')\nimport('fs')\nexport * from '@ui/kit/a'\n\
                import '@ui/kit'\nvi.mock('fs')\nimport 'fs-extra'";
    assert_eq!(
        findings(with_pack(&pack, &[("a.ts", code)]), "policy_violations", "line matched"),
        ["1 node:fs", "2 fs/promises", "3 fs", "4 @ui/kit/a"]
    );
}

#[test]
fn a_comment_can_name_one_rule() {
    let code = "// fallow-ignore-next-line policy-violation:team/no-moment\nimport {\n  a\n} from 'moment'\n\
                // fallow-ignore-next-line policy-violation:team/no-shell\nimport 'moment/a'\n\
                // fallow-ignore-next-line policy-violation\nimport 'moment/b'";
    assert_eq!(findings(with_pack(SAMPLE, &[("a.ts", code)]), "policy_violations", "matched"), ["moment/a"]);
}

#[test]
fn a_rule_sets_its_severity_unless_policies_are_off() {
    let check = |code: &str, rules: Value| {
        let mut config = two_zones();
        (config["rulePacks"], config["rules"]) = (json!(["team.jsonc"]), rules);
        run(project(&config, &[("team.jsonc", SAMPLE), ("a.ts", code)]), "dead-code --policy-violations").exit_code
    };
    let shell = "require('child_process').exec()";
    assert_eq!(check("import 'moment'", json!({})), 0);
    assert_eq!(check("import 'moment'", json!({ "policy-violation": "error" })), 1);
    assert_eq!(check(shell, json!({})), 1);
    assert_eq!(check(shell, json!({ "policy-violation": "off" })), 0);
}

#[test]
fn a_baseline_of_the_published_package_holds_these_findings() {
    let mut config = two_zones();
    config["rulePacks"] = json!(["team.jsonc"]);
    config["boundaries"]["coverage"] = json!({ "requireAllFiles": true });
    config["boundaries"]["calls"] = json!({ "forbidden": [{ "from": "ui", "callee": "Date" }] });
    let baseline = json!({
        "kind": "dead-code",
        "identity": "dc1",
        "boundary_violations": ["boundary-violation:src/ui/a.ts:src/db/b.ts"],
        "boundary_coverage_violations": ["boundary-coverage:src/c.ts"],
        "boundary_call_violations": ["boundary-call-violation:src/ui/a.ts:new Date"],
        "policy_violations": ["policy-violation:src/c.ts:team:math-only:three%3A Mesh"],
    });
    let files = [
        ("team.jsonc", SAMPLE),
        ("known.json", &baseline.to_string()),
        ("src/ui/a.ts", "import '../db/b'\nnew Date()\nnew Date()"),
        ("src/db/b.ts", ""),
        ("src/c.ts", "import { Mesh } from 'three'"),
    ];
    let answer =
        report(project(&config, &files), "dead-code --boundary-violations --policy-violations --baseline known.json");
    assert_eq!((&answer["total_issues"], &answer["summary"]["boundary_call_violations"]), (&json!(1), &json!(1)));
}

#[test]
fn a_bad_pack_is_refused_with_its_place() {
    let rule = |more: Value| {
        let mut rule = json!({ "id": "no", "kind": "banned-import", "specifiers": ["a"] });
        rule.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        pack_of(rule)
    };
    for (pack, words) in [
        ("{ \"version\": 1,".to_owned(), "syntax"),
        (SAMPLE.replace("\"version\": 1", "\"version\": 2"), "`version` must be 1"),
        (SAMPLE.replace("paused", "offline"), "same id"),
        (json!({ "version": 1, "name": "team", "rules": [] }).to_string(), "no rules"),
        (rule(json!({ "kind": "banned-imports" })), "Did you mean \"banned-import\""),
        (rule(json!({ "specifier": [] })), "Did you mean `specifiers`"),
        (rule(json!({ "specifiers": [] })), "needs `specifiers`"),
        (rule(json!({ "specifiers": ["a*"] })), "`a*` is not valid"),
        (rule(json!({ "callees": ["a"] })), "`callees` does not apply"),
        (rule(json!({ "id": "a b" })), "not a valid name"),
        (rule(json!({ "files": ["src/[a"] })), "invalid glob"),
        (rule(json!({ "zones": ["uii"] })), "undefined zone `uii`"),
    ] {
        let said = refusal(with_pack(&pack, &[]), "dupes");
        assert!(said.contains("règles/team pack.jsonc:") && said.contains(words), "{said}");
    }
    assert!(refusal(project(&json!({ "rulePacks": ["gone.json"] }), &[]), "dead-code").contains("gone.json"));
}

#[test]
fn a_rule_that_can_match_nothing_gets_a_remark() {
    for (rule, words) in [
        (json!({ "id": "no", "kind": "banned-call", "callees": ["eval"], "files": ["scr/**"] }), "no source file"),
        (json!({ "id": "no", "kind": "banned-call", "callees": ["eval()"] }), "can match no call"),
    ] {
        let host = with_pack(&pack_of(rule), &[("src/ui/a.ts", ""), ("src/db/a.ts", "")]);
        let remarks = findings(host, "workspace_diagnostics", "message");
        assert!(remarks.len() == 1 && remarks[0].contains(words), "{remarks:?}");
    }
}

#[test]
fn guard_lists_the_rules_of_a_file_that_does_not_exist() {
    let answer = report(with_pack(SAMPLE, &[]), "guard src/db/new.ts ./src/old/a.ts");
    assert_eq!(rows(&answer["files"], "path exists"), ["src/db/new.ts false", "src/old/a.ts false"]);
    assert_eq!(
        rows(&answer["files"][1]["policy_rules"], "suppress_token severity patterns"),
        ["policy-violation:team/no-shell error [child_process.*]", "policy-violation:team/math-only warn [three]"]
    );
    assert_eq!(
        rows(&answer["files"][0]["policy_rules"], "rule_id"),
        ["no-shell", "no-moment", "math-only", "no-default"]
    );
    assert!(run(with_pack(SAMPLE, &[]), "guard a.ts").stdout.contains("Use run()."));
}

#[test]
fn the_schema_describes_packs() {
    let schema = report(MemoryHost::default(), "rule-pack-schema");
    assert_eq!(schema["required"], json!(["version", "name", "rules"]));
}
