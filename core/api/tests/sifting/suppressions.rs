use serde_json::{Value, json};

use super::{Checkout, each};

fn project(lib: &str) -> Checkout {
    Checkout::new(&[
        ("package.json", r#"{"name": "app", "main": "main.ts"}"#),
        ("main.ts", "import { used } from './lib';\nconsole.log(used);\n"),
        ("lib.ts", lib),
    ])
}

/// The unused exports, and the lines of the stale suppressions.
fn outcome(report: &Value) -> (String, String) {
    (each(&report["unused_exports"], "export_name").join(" "), each(&report["stale_suppressions"], "line").join(" "))
}

#[test]
fn a_comment_hides_what_it_names_and_is_stale_otherwise() {
    for (comment, unused, stale) in [
        ("// fallow-ignore-next-line unused-export", "", ""),
        ("/* fallow-ignore-next-line unused-export -- why */", "", ""),
        ("/** fallow-ignore-next-line */", "", ""),
        ("/**\n * Docs.\n * fallow-ignore-next-line unused-export\n * More docs.\n */", "", ""),
        ("/* fallow-ignore-next-line unused-export\n */", "", ""),
        ("/*\n  fallow-ignore-next-line unused-export -- why\n*/", "", ""),
        ("/*\n * fallow-ignore-next-line unused-export\n */\n", "spare", "2"),
        ("// fallow-ignore-next-line unused-export\n/** Docs. */", "spare", "1"),
        ("console.log(1); //fallow-ignore-next-line", "", ""),
        ("// fallow-ignore-file unused-export\n", "", ""),
        ("// fallow-ignore-next-line unused-type, unused-export", "", "1"),
        ("// fallow-ignore-next-line unused-export because", "", "1"),
        ("// fallow-ignore-next-line unused-exports", "spare", "1"),
        ("// fallow-ignore-next-line unused-export\n", "spare", "1"),
        ("// fallow-ignore-start unused-export", "spare", "1"),
        ("// fallow-ignore-next-line complexity private-type-leak unlisted-binary", "spare", ""),
        ("// fallow-ignore-next-line stale-suppression\n// fallow-ignore-next-line unused-type", "spare", ""),
        ("console.log('// fallow-ignore-file');", "spare", ""),
        ("// Write // fallow-ignore-file to hide it.", "spare", ""),
        ("/** @expected-unused */", "", ""),
    ] {
        for line_end in ["\n", "\r\n"] {
            let lib = format!("{comment}\nexport const spare = 1;\nexport const used = 2;\n").replace('\n', line_end);
            assert_eq!(outcome(&project(&lib).call("analyze", json!({}))), (unused.into(), stale.into()), "{comment}");
        }
    }
}

#[test]
fn a_filter_does_not_make_comments_stale() {
    let app = project(
        "// fallow-ignore-next-line unused-export\nexport const spare = 1;\n/** @expected-unused -- soon */\nexport const used = 2;\n",
    );
    let report = app.call("analyze", json!({ "issue_types": ["stale-suppressions"] }));
    assert_eq!(report["total_issues"], 1);
    assert_eq!(
        report["stale_suppressions"][0]["origin"],
        json!({ "type": "jsdoc_tag", "export_name": "used", "reason": "soon" })
    );
}

#[test]
fn reasons_can_be_required() {
    let app = project(
        "// fallow-ignore-file\n// fallow-ignore-next-line -- kept\nexport const spare = 1;\nexport const used = 2;\n",
    );
    app.write(".fallowrc.json", r#"{"rules": {"require-suppression-reason": "error"}}"#);
    let report = app.call("analyze", json!({}));
    assert_eq!((outcome(&report).1.as_str(), &report["stale_suppressions"][0]["missing_reason"]), ("1", &json!(true)));
}

#[test]
fn an_import_that_no_comment_covers_keeps_its_package_unlisted() {
    let app = project("// fallow-ignore-next-line unlisted-dependency\nimport 'x';\nexport const used = 2;\n");
    assert_eq!(app.call("analyze", json!({}))["total_issues"], 0);
    app.replace("main.ts", "console", "import 'x';\nconsole");
    assert_eq!(each(&app.call("analyze", json!({}))["unlisted_dependencies"][0]["imported_from"], "path"), ["main.ts"]);
}

#[test]
fn a_comment_in_the_catalog_file_counts() {
    let app = project("export const used = 2;\n");
    app.write(
        "pnpm-workspace.yaml",
        "catalog:\n  # fallow-ignore-next-line unused-catalog-entry\n  a: 1.0.0\n  b: 1.0.0\n",
    );
    assert_eq!(each(&app.call("analyze", json!({}))["unused_catalog_entries"], "entry_name"), ["b"]);
}

#[test]
fn the_inventory_judges_the_comments_of_every_analysis() {
    let shop = Checkout::shop();
    shop.replace(
        "src/bill.ts",
        "export function bill",
        "// fallow-ignore-start code-duplication\nexport function bill",
    );
    shop.replace(
        "src/bill.ts",
        "export function zone",
        "// fallow-ignore-end code-duplication\n// fallow-ignore-next-line -- a table\nexport function zone",
    );
    shop.replace("src/cart.ts", "line unused-export", "line complexity");
    let bare = shop.call("combined", json!({}));
    assert_eq!((&bare["duplication"]["clone_groups"], &bare["health"]["findings"]), (&json!([]), &json!([])));
    assert_eq!(each(&bare["dead_code"]["stale_suppressions"], "confidence"), ["low"]);

    let inventory = shop.call("list_suppressions", json!({}));
    assert_eq!(each(&inventory["files"][0]["suppressions"], "level"), ["range", "line"]);
    assert_eq!(each(&inventory["files"][0]["suppressions"], "stale"), ["false", "false"]);
    assert_eq!(each(&inventory["files"][1]["suppressions"], "stale"), ["true"]);
    assert_eq!(inventory["summary"]["without_reason"], 2);
    assert_eq!(shop.call("list_suppressions", json!({ "file": ["src/cart.ts"] }))["summary"]["total"], 1);
}

#[test]
fn overrides_and_ignored_files_reach_every_analysis_but_not_packages() {
    let shop = Checkout::shop();
    let rules = json!({ "unused-exports": "warn", "unused-dependencies": "off", "unlisted-dependencies": "off", "complexity-crap": "warn", "complexity-cyclomatic": "warn", "complexity-cognitive": "off" });
    shop.write(".fallowrc.json", &json!({ "overrides": [{ "files": ["**"], "rules": rules }] }).to_string());
    let bare = shop.call("combined", json!({}));
    for (findings, severity) in [
        (&bare["dead_code"]["unused_exports"], "warn"),
        (&bare["health"]["findings"], "warn"),
        (&bare["dead_code"]["unused_dependencies"], "error"),
        (&bare["dead_code"]["unlisted_dependencies"], "error"),
    ] {
        assert_eq!(each(findings, "effective_severity"), [severity]);
    }
    shop.write(".fallowrc.json", r#"{"ignoreFindings": ["src/**", "!src/a.ts"]}"#);
    let bare = shop.call("combined", json!({}));
    assert_eq!(
        (&bare["dead_code"]["total_issues"], &bare["dead_code"]["summary"]["circular_dependencies"]),
        (&json!(3), &json!(1))
    );
    assert_eq!((&bare["duplication"]["clone_groups"], &bare["health"]["findings"]), (&json!([]), &json!([])));
}
