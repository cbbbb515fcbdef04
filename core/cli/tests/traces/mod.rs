//! The trace commands, under all their spellings.

use std::sync::Arc;

use fallow_api::Engine;
use serde_json::{Value, json};

use crate::{json, run, shop, shop_in};

#[test]
fn flags_of_other_commands_lead_to_the_same_traces() {
    for (own, other) in [
        ("trace-export src/bill.ts:spare", "dead-code --trace src/bill.ts:spare"),
        ("trace-file src/bill.ts", "check --trace-file=src/bill.ts"),
        ("trace-clone src/bill.ts:3 --near", "dupes --near --trace src/bill.ts:3"),
        ("trace-dependency zod", "dead-code --trace-dependency zod"),
        ("impact-closure src/bill.ts", "dead-code --impact-closure src/bill.ts"),
        ("trace-path src/main.ts src/bill.ts", "trace --path src/main.ts src/bill.ts"),
        ("trace-dependency zod --specifier z --limit 5", "trace --sites --specifier z --dependency zod --limit 5"),
    ] {
        let [own, other] = [own, other].map(|line| json(shop(), &format!("{line} --format json")));
        assert_eq!(own["kind"], "trace");
        assert_eq!(own, other);
    }
}

#[test]
fn each_tool_answers_as_its_command_does() {
    let stack = "Error: x\n    at cart (src/cart.ts:2:3)\n";
    for (line, tool, params) in [
        ("trace-export src/bill.ts:bill", "trace_export", json!({ "file": "src/bill.ts", "export_name": "bill" })),
        ("trace-file src/old.ts --production", "trace_file", json!({ "file": "src/old.ts", "production": true })),
        (
            "trace-dependency zod --specifier z",
            "trace_dependency",
            json!({ "package_name": "zod", "specifiers": ["z"] }),
        ),
        (
            "trace-path src/main.ts src/cart.ts",
            "trace_import_path",
            json!({ "from": "src/main.ts", "to": "src/cart.ts" }),
        ),
        ("trace-error --source ci", "trace_error", json!({ "trace": stack, "source": "ci" })),
        ("impact-closure src/cart.ts", "impact_closure", json!({ "path": "src/cart.ts" })),
    ] {
        let answer: Value = serde_json::from_str(&Engine::new(Arc::new(shop())).call(tool, params).unwrap()).unwrap();
        assert_eq!(answer, json(shop().with_input(stack), &format!("{line} --format json")));
    }
}

#[test]
fn a_workspace_narrows_a_dependency_trace() {
    let host = || {
        let root = shop().with_file("package.json", r#"{ "workspaces": ["a", "b"] }"#);
        ["a", "b"].into_iter().fold(root, |host, name| {
            host.with_file(&format!("{name}/package.json"), format!(r#"{{ "name": "{name}" }}"#))
                .with_file(&format!("{name}/index.ts"), "import 'zod';")
        })
    };
    assert_eq!(
        json(host(), "dead-code --trace-dependency zod -w b --format json")["imported_by"],
        json!(["b/index.ts"])
    );
    assert_eq!(json(host(), "trace-file a/index.ts -w b --format json")["is_reachable"], true);
}

#[test]
fn a_person_reads_the_verdict_then_places_from_the_working_folder() {
    let outcome = run(shop_in("shop"), "trace-export shop/src/bill.ts:bill --root shop");
    let expected = "\
bill is used  shop/src/bill.ts:2
  Used by 1 file

References  1
  shop/src/main.ts:2  used on 3

From an entry point  package.json main
  shop/src/main.ts:2  import
  shop/src/bill.ts
";
    assert_eq!((outcome.stdout.as_str(), outcome.exit_code), (expected, 0));
}

#[test]
fn the_command_for_the_next_page_gives_it() {
    let host = || shop().with_file("src/form.ts", "import { z } from 'zod';\nz.a();\nz.b();\n");
    let first = run(host(), "trace --dependency zod --limit 1").stdout;
    let (_, command) = first.split_once("Next page: fallow ").unwrap();
    let second = run(host(), command.trim()).stdout;
    assert!(first.contains("z.a") && second.contains("z.b") && !second.contains("Next page"), "{first}{second}");
}

#[test]
fn a_stack_trace_comes_from_a_file_or_from_standard_input() {
    let stack = "Error: x\n    at cart (/app/src/cart.ts:2:3)\n";
    for (operand, source) in [("", "stdin"), ("-", "stdin"), ("crash.txt", "crash.txt")] {
        let trace = json(
            shop().with_input(stack).with_file("crash.txt", stack),
            &format!("trace-error {operand} --format json"),
        );
        assert_eq!((trace["source"].as_str(), trace["counts"]["resolved"].as_u64()), (Some(source), Some(1)));
    }
}

#[test]
fn a_bad_request_ends_with_its_code() {
    for (line, code) in [
        ("trace-export src/bill.ts:nothing", "FALLOW_TRACE_TARGET_NOT_FOUND"),
        ("trace-path src/main.ts src/nothing.ts", "FALLOW_TRACE_TARGET_NOT_FOUND"),
        ("trace-export src/bill.ts", "FALLOW_INVALID_CLI_ARGUMENTS"),
        ("trace-dependency zod --limit 0", "FALLOW_INVALID_PARAMETERS"),
        ("trace-dependency zod --cursor stale", "FALLOW_INVALID_PARAMETERS"),
        ("trace-error nothing.txt", "FALLOW_INVALID_PARAMETERS"),
    ] {
        let outcome = run(shop(), &format!("{line} --format json"));
        assert!(outcome.exit_code == 2 && outcome.stdout.contains(code), "{line}: {outcome:?}");
    }
}
