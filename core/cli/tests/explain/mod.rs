//! `fallow explain`, and the truth of its examples.

use fallow_api::operations::explain;
use fallow_host::MemoryHost;

use crate::{json, run};

#[test]
fn every_rule_has_an_example_in_which_it_fires() {
    let mut silent = Vec::new();
    for explanation in explain::list() {
        let files = explanation.example_files.iter();
        let host = files.fold(MemoryHost::default(), |host, file| host.with_file(&file.path, file.code.as_str()));
        let is_styling = explanation.rule.id.starts_with("css-");
        let command = match explanation.rule.flag {
            "runtime-coverage" => "coverage cleanup --runtime-coverage capture.json -f codeclimate",
            "security" => "security -f codeclimate",
            _ if explanation.rule.id == "feature-flag" => "flags -f codeclimate",
            _ if is_styling => "health --css -f codeclimate",
            _ => "-f codeclimate",
        };
        let issues = json(host, command);
        // Unused and undefined styles are never more than candidates.
        let is_sure = |issue: &serde_json::Value| {
            issue["check_name"] == explanation.id && (issue["severity"] != "info" || is_styling)
        };
        if !issues.as_array().unwrap().iter().any(is_sure) {
            silent.push(format!("{}: {issues}", explanation.id));
        }
    }
    assert!(silent.is_empty(), "{}", silent.join("\n"));
}

#[test]
fn a_rule_answers_to_each_of_its_names() {
    for (names, id) in [
        (
            &["unused-export", "fallow/unused-export", "unused_exports", "Unused exports", "-- --unused-exports"][..],
            "unused-export",
        ),
        (&["unused-deps", "unused-dependencies"], "unused-dependency"),
        (&["unused-dev-dependencies", "unused-devdep"], "unused-dev-dependency"),
        (&["complexity", "high complexity", "fallow/high-cognitive-complexity"], "high-complexity"),
    ] {
        for name in names {
            assert_eq!(json(MemoryHost::default(), &format!("-f json explain {name}"))["id"], format!("fallow/{id}"));
        }
    }
    for rule in fallow_api::rules() {
        assert_eq!(explain::lookup(rule.id).unwrap().explanation.rule, rule);
    }
}

#[test]
fn an_explanation_has_every_part_in_every_format() {
    let explanation = json(MemoryHost::default(), "explain unused-export -f json");
    let keys: Vec<&str> = explanation.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(
        keys.join(" "),
        "kind id name summary rationale example example_files example_base_files how_to_fix docs"
    );
    assert_eq!(explanation["docs"], "node_modules/fallow/docs/rules.md#unused-export");
    for (format, start, part) in [
        ("human", "Unused exports", "    export const oldVat = 19;\n"),
        ("markdown", "# Unused exports\n", "```ts\nexport const vat = 21;\n"),
        ("compact", "explain:fallow/unused-export:", "#unused-export\n"),
    ] {
        let text = run(MemoryHost::default(), &format!("explain unused-export -f {format}")).stdout;
        assert!(text.starts_with(start) && text.contains(part), "{text}");
    }
}

#[test]
fn an_unknown_type_gets_the_nearest_ones() {
    for (name, help) in [
        ("unsued-exprot", "Did you mean `unused-export`"),
        ("cycle", "Did you mean `package-cycle` or `re-export-cycle`?"),
        ("zzz", "Valid issue types: unresolved-import, "),
    ] {
        let error = json(MemoryHost::default(), &format!("explain {name} -f json"));
        assert!(error["code"] == "unknown_issue_type" && error["help"].as_str().unwrap().starts_with(help), "{error}");
    }
}
