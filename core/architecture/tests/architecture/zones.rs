//! How a config becomes zones and rules, as `list --boundaries` and `guard` show them.

use serde_json::{Value, json};

use crate::{findings, project, refusal, report, rows, run, two_zones};

const FEATURES: &[(&str, &str)] =
    &[("src/features/a/index.ts", ""), ("src/features/b/index.ts", ""), ("src/features/index.ts", "")];

fn listing(boundaries: Value, files: &[(&str, &str)]) -> Value {
    report(project(&json!({ "boundaries": boundaries }), files), "list --boundaries")["boundaries"].take()
}

#[test]
fn each_preset_has_its_rules() {
    for (preset, rules) in [
        ("layered", "presentation [application]; application [domain]; domain []; infrastructure [domain,application]"),
        ("hexagonal", "adapters [ports]; ports [domain]; domain []"),
        (
            "feature-sliced",
            "app [pages,widgets,features,entities,shared]; pages [widgets,features,entities,shared]; \
             widgets [features,entities,shared]; features [entities,shared]; entities [shared]; shared []",
        ),
        (
            "bulletproof",
            "app [features/a,features/b,features,shared,server]; features/a [shared,server]; features/b [shared,server]; \
             features [shared,server,features/a,features/b]; shared []; server [shared]",
        ),
        ("deep-modules", ""),
    ] {
        assert_eq!(rows(&listing(json!({ "preset": preset }), FEATURES)["rules"], "from allow").join("; "), rules);
    }
}

#[test]
fn own_zones_and_rules_replace_those_of_a_preset_that_follows_root_dir() {
    let boundaries = json!({
        "preset": "hexagonal",
        "zones": [{ "name": "ports", "patterns": ["api/**"] }],
        "rules": [{ "from": "adapters", "allow": ["domain"] }],
    });
    let files = [("tsconfig.json", r#"{"compilerOptions": {"rootDir": "./lib"}}"#), ("lib/domain/a.ts", "")];
    let listed = listing(boundaries, &files);
    assert_eq!(
        rows(&listed["zones"], "name patterns file_count"),
        ["adapters [lib/adapters/**] 0", "domain [lib/domain/**] 1", "ports [api/**] 0"]
    );
    assert_eq!(rows(&listed["rules"], "from allow"), ["adapters [domain]", "domain []", "ports [domain]"]);
}

#[test]
fn the_catch_all_of_deep_modules_comes_after_own_zones() {
    let boundaries = json!({ "preset": "deep-modules", "zones": [{ "name": "cli", "patterns": ["src/cli/**"] }] });
    let listed = listing(boundaries, &[("src/modules/m/a.ts", ""), ("src/cli/a.ts", ""), ("src/a.ts", "")]);
    assert_eq!(rows(&listed["zones"], "name file_count"), ["modules/m 1", "modules 0", "cli 1", "app 1", "tests 0"]);
}

#[test]
fn logical_groups_tell_how_zones_were_discovered() {
    let boundaries = json!({
        "zones": [
            { "name": "f", "root": "./src", "autoDiscover": ["features"], "patterns": ["features/**"] },
            { "name": "flat", "autoDiscover": ["src/features/a"] },
            { "name": "gone", "autoDiscover": ["nowhere"] },
            { "name": "f", "autoDiscover": ["more"] },
        ],
        "rules": [{ "from": "f", "allow": ["gone"] }, { "from": "f/a", "allow": ["f/b"] }],
    });
    let listed = listing(boundaries, &[FEATURES, &[("more/c/a.ts", "")]].concat());
    assert_eq!(
        listed["logical_groups"][0],
        json!({
            "name": "f", "children": ["f/a", "f/b", "f/c"], "auto_discover": ["features", "more"], "status": "ok",
            "source_zone_index": 0, "file_count": 4, "authored_rule": { "allow": ["gone"] }, "fallback_zone": "f",
            "merged_from": [0, 3], "original_zone_root": "./src", "child_source_indices": [0, 0, 1],
        })
    );
    assert_eq!(rows(&listed["logical_groups"], "status"), ["ok", "empty", "invalid_path"]);
    assert_eq!(rows(&listed["rules"], "from allow"), ["f/a [f/b]", "f/b []", "f [f/a,f/b,f/c]", "f/c []"]);
}

#[test]
fn without_a_config_nothing_is_configured() {
    let host = || project(&json!({}), FEATURES);
    let answer = report(host(), "list --boundaries");
    assert_eq!(rows(&json!([answer, answer["boundaries"]]), "kind configured"), ["list-boundaries false", "false"]);
    assert_eq!(report(host(), "list").get("boundaries"), None);
    let answer = report(host(), "dead-code --boundary-violations");
    assert_eq!(rows(&answer["workspace_diagnostics"], "kind"), ["boundaries-not-configured"]);
    assert_eq!((&answer["boundary_violations"], &answer["policy_violations"]), (&json!([]), &json!([])));
}

#[test]
fn an_undefined_zone_ends_every_command() {
    let config =
        "{ \"boundaries\": {\n\"zones\": [{ \"name\": \"domain\" }],\n\"rules\": [{ \"from\": \"domian\" }] } }";
    for command in ["dead-code", "dupes", "health", "list", "list --boundaries", "guard a.ts", "config"] {
        let said = refusal(project(&json!({}), &[(".fallowrc.json", config)]), command);
        assert!(said.contains(".fallowrc.json:3:21: undefined zone `domian`"), "{said}");
        assert!(said.contains("Did you mean `domain`?"), "{said}");
    }
}

#[test]
fn a_zone_that_holds_nothing_gets_a_remark() {
    let zones = |zones: Value| json!({ "zones": zones });
    let all = json!({ "name": "all", "patterns": ["src/**"] });
    for (boundaries, words) in [
        (zones(json!([{ "name": "f", "patterns": ["src/features"] }])), "`f` matches no source file"),
        (zones(json!([all, { "name": "f", "patterns": ["src/features/**"] }])), "`all` comes first"),
        (zones(json!([{ "name": "f", "autoDiscover": ["src/feature"] }])), "which is not a folder"),
        (zones(json!([{ "name": "f", "patterns": ["src/**"], "publicFiles": ["index.ts"] }])), "`publicFiles`"),
        (json!({ "preset": "layered" }), "No source file is in a zone of the preset"),
        (json!({ "zones": [all], "rules": [{ "from": "all" }, { "from": "all" }] }), "has an earlier rule"),
    ] {
        let remarks =
            findings(project(&json!({ "boundaries": boundaries }), FEATURES), "workspace_diagnostics", "message");
        assert!(remarks.len() == 1 && remarks[0].contains(words), "{remarks:?}");
    }
}

#[test]
fn guard_foresees_the_zone_of_a_new_folder() {
    let config = json!({ "boundaries": {
        "preset": "bulletproof",
        "calls": { "forbidden": [{ "from": "features", "callee": "fetch" }] },
        "coverage": { "requireAllFiles": true },
    } });
    let files = report(project(&config, FEATURES), "guard src/features/new/a.ts loose.ts")["files"].take();
    assert_eq!(files[0]["zone"], json!({ "name": "features/new", "patterns": ["src/features/new/**"] }));
    assert_eq!(
        rows(
            &json!([files[0]["boundary"], files[1]["boundary"]]),
            "unrestricted allowed_zones forbidden_calls coverage_required"
        ),
        ["false [features/new,server,shared] [fetch] false", "true [] [] true"]
    );
}

#[test]
fn guard_refuses_what_is_no_file_of_the_project() {
    assert!(refusal(project(&two_zones(), FEATURES), "guard ../a.ts").contains("outside the project"));
    assert!(refusal(project(&two_zones(), FEATURES), "guard src").contains("it is a folder"));
}

#[test]
fn people_read_the_rules_in_words() {
    let host = || project(&two_zones(), &[("src/ui/a.ts", ""), ("src/db/a.ts", "")]);
    let listed = run(host(), "list --boundaries").stdout;
    assert!(listed.contains("ui  1 file  src/ui/**") && listed.contains("may import no other zone"), "{listed}");
    let guarded = run(host(), "guard src/ui/b.ts").stdout;
    assert!(guarded.starts_with("src/ui/b.ts  zone ui · new file\n  may import  ui\n"), "{guarded}");
}
