//! The formats for CI, and the files that a report can go to.

use std::collections::BTreeSet;
use std::sync::Arc;

use fallow_cli::{Outcome, Terminal};
use fallow_host::{Host, MemoryHost};
use serde_json::{Value, json};

use crate::{json, run, shop, shop_in};

/// `broken.ts` may use `a.ts`, so that finding is of low confidence.
fn doubtful() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{"main": "main.ts"}"#),
        ("main.ts", "import './broken';\n"),
        ("broken.ts", "import './a';\nconst = ;\n"),
        ("a.ts", "console.log(1);\n"),
    ])
}

fn results(host: MemoryHost, line: &str) -> Vec<Value> {
    json(host, &format!("{line} -f sarif"))["runs"][0]["results"].as_array().unwrap().clone()
}

fn place(result: &Value) -> &Value {
    &result["locations"][0]["physicalLocation"]
}

/// Runs a command, and gives a way to read what it wrote.
fn run_and_read(host: MemoryHost, line: &str) -> (Outcome, impl Fn(&str) -> String + use<>) {
    let host = Arc::new(host);
    let outcome = fallow_cli::run(host.clone(), shlex::split(line).unwrap(), &Terminal::default(), Arc::new(|_| ()));
    (outcome, move |file: &str| host.read_text(&host.cwd().join(file), u64::MAX).unwrap())
}

#[test]
fn sarif_has_each_finding_with_its_rule_and_its_id() {
    let sarif = json(shop(), "-f sarif");
    let (rules, results) =
        (&sarif["runs"][0]["tool"]["driver"]["rules"], sarif["runs"][0]["results"].as_array().unwrap());
    let kinds: Vec<String> =
        results.iter().map(|it| format!("{} {}", it["ruleId"], it["level"]).replace('"', "")).collect();
    let clone = "fallow/code-duplication warning";
    assert_eq!(kinds, ["fallow/unused-file error", "fallow/unused-export error", clone, clone]);
    for result in results {
        let rule = &rules[result["ruleIndex"].as_u64().unwrap() as usize];
        assert!(rule["id"] == result["ruleId"] && rule["help"]["text"].is_string(), "{rule}");
    }
    let finding = &json(shop(), "dead-code -f json")["unused_exports"][0];
    assert_eq!(results[1]["partialFingerprints"]["fallowFinding/v1"], finding["finding_id"]);
}

#[test]
fn sarif_columns_count_utf16_units_from_one() {
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let text = format!("{mark}/*é😀*/ export const a = 1;{line_end}/*é😀*/ export const b = 1, c = 2;{line_end}");
        let host = shop().with_file("src/main.ts", "import { c } from './x';\nc();").with_file("src/x.ts", text);
        let regions: Vec<Value> =
            results(host, "dead-code --unused-exports").iter().map(|it| place(it)["region"].clone()).collect();
        assert_eq!(regions, [1, 2].map(|line| json!({ "startLine": line, "startColumn": 22 })));
    }
}

#[test]
fn paths_for_services_start_at_the_top_of_the_repository() {
    let host = || shop_in("apps/my shop").with_file(".git/HEAD", "").with_file("apps/my shop/[é]#%.ts", "1");
    let line = |flags| format!("dead-code --unused-files --root 'apps/my shop' {flags}");
    let uri = |flags| place(&results(host(), &line(flags))[0])["artifactLocation"]["uri"].clone();
    assert_eq!(uri(""), "apps/my%20shop/%5B%C3%A9%5D%23%25.ts");
    assert_eq!(uri("--report-path-prefix ''"), "%5B%C3%A9%5D%23%25.ts");
    assert_eq!(uri("--report-path-prefix web/"), "web/%5B%C3%A9%5D%23%25.ts");
    assert_eq!(json(host(), &line("-f codeclimate"))[0]["location"]["path"], "apps/my shop/[é]#%.ts");
    for (format, expected) in [
        ("-f github-annotations", "file=apps/my shop/src/old.ts,"),
        ("-f github-summary", "- `apps/my shop/src/old.ts`\n"),
        ("-f markdown", "- `src/old.ts`\n"),
        ("-f compact", "unused-file:src/old.ts\n"),
    ] {
        let text = run(host(), &line(format)).stdout;
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_doubtful_finding_is_never_an_error_and_the_gap_is_named() {
    let sarif = json(doubtful(), "dead-code -f sarif");
    assert_eq!(sarif["runs"][0]["results"][0]["level"], "note");
    let notification = &sarif["runs"][0]["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!([&notification["descriptor"]["id"], &notification["level"]], ["parse-error", "warning"]);
    assert_eq!(json(doubtful(), "dead-code -f codeclimate")[0]["severity"], "info");

    let annotations = run(doubtful(), "dead-code -f github-annotations").stdout;
    let starts: Vec<&str> = annotations.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(starts, ["::warning file=broken.ts", "::notice file=a.ts"]);
    let markdown = run(doubtful(), "dead-code -f md").stdout;
    assert!(markdown.contains("| Unused files | 0 | 0 | 1 |") && markdown.contains("### Gaps (1)"), "{markdown}");

    let compact = run(doubtful(), "dead-code -f compact");
    assert_eq!((compact.stdout.as_str(), compact.exit_code), ("unused-file:a.ts,caveat=low-confidence\n", 0));
    assert!(compact.stderr.contains("broken.ts: "), "{}", compact.stderr);
    assert_eq!(run(doubtful(), "dead-code -f compact -q").stderr, "");
    assert!(run(doubtful(), "dead-code -f json -q --explain-skipped").stderr.starts_with("broken.ts: "));
}

#[test]
fn codeclimate_fingerprints_are_unique_and_survive_moved_lines() {
    let fingerprints = |padding: &str, format: &str| -> Vec<String> {
        let main = format!("{padding}import './bill';\nimport './cart';\nimport 'ms';\nimport 'ms/extra';\n");
        let issues = json(shop().with_file("src/main.ts", main), &format!("-f {format}"));
        issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].as_str().unwrap().to_owned()).collect()
    };
    let before = fingerprints("", "codeclimate");
    assert!(before.len() > 5 && BTreeSet::from_iter(&before).len() == before.len(), "{before:?}");
    assert_eq!(fingerprints("\n\n", "gitlab-codequality"), before);
    assert_eq!(fingerprints("// Shop\n", "gitlab-code-quality"), before);
}

#[test]
fn a_clone_is_reported_at_each_copy() {
    let issues = json(shop(), "dupes -f codeclimate");
    assert_eq!(issues[0]["location"], json!({ "path": "src/bill.ts", "lines": { "begin": 2, "end": 9 } }));
    assert_eq!(issues[0]["other_locations"], json!([issues[1]["location"]]));
    assert_eq!(issues[0]["categories"], json!(["Duplication"]));
    let results = results(shop(), "dupes");
    assert_eq!(&results[1]["relatedLocations"][0]["physicalLocation"], place(&results[0]));
}

#[test]
fn each_format_carries_the_group() {
    let line = |format| format!("dead-code --group-by directory -f {format}");
    assert_eq!(results(shop(), "dead-code --group-by directory")[0]["properties"]["group"], "src");
    assert_eq!(json(shop(), &line("codeclimate"))[0]["group"], "src");
    assert!(run(shop(), &line("compact")).stdout.starts_with("src\tunused-file:src/old.ts\n"));
    assert!(run(shop(), &line("markdown")).stdout.contains("\n## src (2 issues)\n"));
}

#[test]
fn text_formats_keep_their_shape() {
    for (format, expected) in [("compact", include_str!("compact.txt")), ("markdown", include_str!("markdown.txt"))] {
        assert_eq!(run(shop(), &format!("-f {format}")).stdout, expected.replace("\r\n", "\n"));
    }
    assert_eq!(run(shop(), "health -f md").stdout, "## Fallow: no issues found\n");
    assert_eq!(run(shop(), "health -f compact").stdout, "");
    assert_eq!(run(shop(), "health -f codeclimate").stdout, "[]\n");
}

#[test]
fn odd_names_stay_text() {
    let report = |format| {
        let host = shop().with_file("a`b,c:d%\n# <i>\x1b.ts", "1");
        run(host, &format!("dead-code --unused-files -f {format}")).stdout
    };
    assert!(report("compact").starts_with("unused-file:a`b,c:d%\\n# <i>\\u{1b}.ts\n"));
    assert!(report("markdown").contains("\n- `` a`b,c:d%\\n# <i>\\u{1b}.ts ``\n"));
    assert!(report("github-annotations").starts_with("::error file=a`b%2Cc%3Ad%25%0A# <i>\\u{1b}.ts,title="));

    let host = shop().with_file("CODEOWNERS", "* @shop/web\n");
    assert!(run(host, "dead-code --group-by owner -f md").stdout.contains("## `@shop/web` ("));
}

#[test]
fn a_comment_is_cut_to_fit_and_keeps_every_kind() {
    let host = (0..700).fold(shop(), |host, n| host.with_file(&format!("{}{n}.ts", "a".repeat(100)), "1"));
    let comment = run(host, "dead-code -f pr-comment-github").stdout;
    assert!(comment.starts_with("<!-- fallow-id: fallow-results -->\n## Fallow: 702 issues found\n"));
    assert!(comment.len() < 65_536 && comment.contains("- … and 350 more\n") && comment.contains("`spare`"));
}

#[test]
fn exit_codes_follow_the_format_only_in_the_bare_run() {
    for (formats, bare) in [
        (&["compact", "markdown"][..], 1),
        (&["sarif", "codeclimate", "github-annotations", "github-summary", "pr-comment-gitlab"], 0),
    ] {
        for format in formats {
            let codes = ["", "--fail-on-issues", "dead-code", "dupes"]
                .map(|line| run(shop(), &format!("{line} -f {format}")).exit_code);
            assert_eq!(codes, [bare, 1, 1, 0], "{format}");
        }
    }
    for format in ["sarif", "compact"] {
        let stderr = run(shop(), &format!("dead-code -f {format}")).stderr;
        assert!(stderr.lines().count() == 1 && stderr.contains(" on 2 dead-code errors"), "{stderr}");
    }
}

#[test]
fn ci_is_strict_and_quiet_and_yields_to_a_named_format() {
    let outcome = run(shop(), "dupes --ci");
    assert_eq!((outcome.stderr.as_str(), outcome.exit_code), ("", 1));
    assert_eq!(outcome.stdout, run(shop(), "dupes -f sarif").stdout);
    assert_eq!(json(shop(), "dupes --ci -f json")["kind"], "dupes");
    assert_eq!(json(shop().with_env("FALLOW_FORMAT", "json"), "--ci dupes")["kind"], "dupes");
}

#[test]
fn a_report_goes_to_several_files() {
    let line = "dead-code -o out/report.txt --json-file out/a.json --sarif-file out/a.sarif --pretty";
    let (outcome, read) = run_and_read(shop().with_env("FORCE_COLOR", "1"), line);
    assert_eq!((outcome.stdout.as_str(), outcome.exit_code), ("", 1));
    assert_eq!(read("out/report.txt"), run(shop(), "dead-code").stdout);
    let report: Value = serde_json::from_str(&read("out/a.json")).unwrap();
    assert_eq!(report["unused_files"], json(shop(), "dead-code -f json")["unused_files"]);
    assert_eq!(read("out/a.sarif"), run(shop(), "dead-code -f sarif --pretty").stdout);
}

#[test]
fn a_file_that_cannot_be_written_does_not_lose_the_report() {
    for flags in ["-o src --json-file a.json", "--sarif-file src --json-file a.json"] {
        let (outcome, read) = run_and_read(shop(), &format!("dead-code -f json {flags}"));
        assert_eq!((outcome.stdout, outcome.exit_code), (read("a.json"), 2));
        assert!(outcome.stderr.starts_with("error: cannot write `src`: "), "{}", outcome.stderr);
    }
}

#[test]
fn a_format_that_cannot_be_given_is_refused() {
    for (line, cause) in [
        ("health -f badge", "invalid value 'badge'"),
        ("list -f sarif", "`fallow list` lists no findings"),
        ("list --sarif-file a.sarif", "no sarif format"),
        ("explain unused-file -f codeclimate", "no codeclimate format"),
        ("-o a --json-file ./a", "two reports"),
    ] {
        let outcome = run(shop(), line);
        assert!(outcome.exit_code == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome:?}");
    }
    let (outcome, read) = run_and_read(shop(), "fix --yes -f sarif");
    assert!(outcome.stderr.contains("no sarif format") && read("src/bill.ts").contains("spare"), "{outcome:?}");
}

#[test]
fn summary_lean_and_explain_shape_a_report() {
    for format in ["human", "markdown"] {
        let summary = run(shop(), &format!("dead-code --summary -f {format}")).stdout;
        assert!(summary.to_lowercase().contains("unused file") && !summary.contains("  src/old.ts"), "{summary}");
    }
    let lean = json(shop(), "dead-code --lean -f json");
    assert_eq!(lean["summary"], json!({ "total_issues": 2, "unused_files": 1, "unused_exports": 1 }));
    assert!(lean.get("unused_types").is_none() && lean["unused_files"][0]["path"] == "src/old.ts");

    assert_eq!(json(shop(), "dead-code --explain -f json")["_meta"]["rules"]["unused-file"]["name"], "Unused files");
    assert!(run(shop(), "dead-code --explain").stdout.contains("A file that no entry point leads to."));
}

#[test]
fn health_explains_its_metrics_and_counts_no_rows_that_it_never_began() {
    assert_eq!(json(shop(), "health --explain -f json")["_meta"]["metrics"]["cyclomatic"]["range"], "1 or more");
    let report = run(shop(), "health").stdout;
    assert!(report.contains("on average\n  For each file: fallow health --file-scores --all"), "{report}");
}
