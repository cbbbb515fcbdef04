//! Istanbul's report, as an instrumenter writes it and as a converter from V8 does.

use fallow_captures::CaptureFormat;
use serde_json::{Value, json};

use crate::{Folder, calls};

const TEXT: &str = "const add = (a) => (b) => a + b;\nfunction total(l) {\n  for (const n of l) add(n+1);\n}\nfunction idle() { [].map(() => 1) }\n";

fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": { "line": start.0, "column": start.1 }, "end": { "line": end.0, "column": end.1 } })
}

fn instrumented() -> Value {
    let function =
        |name: &str, head, start, end| json!({ "name": name, "decl": range(head, head), "loc": range(start, end) });
    json!({
        "statementMap": { "0": range((3, 2), (3, 30)), "1": range((3, 21), (3, 30)) },
        "fnMap": {
            "0": function("(anonymous_0)", (1, 12), (1, 19), (1, 31)),
            "1": function("(anonymous_1)", (1, 19), (1, 26), (1, 31)),
            "2": function("total", (2, 9), (2, 18), (4, 1)),
            "3": function("idle", (5, 9), (5, 16), (5, 35)),
        },
        "s": { "0": 2, "1": 9 },
        "f": { "0": 9, "1": 0, "2": 2, "3": 0 },
    })
}

fn converted() -> Value {
    let lines =
        TEXT.lines().zip(1..).map(|(text, line)| (line.to_string(), range((line, 0), (line, text.len() as u32))));
    json!({
        "all": false,
        "statementMap": lines.collect::<serde_json::Map<_, _>>(),
        "fnMap": {
            "0": { "name": "add", "loc": range((1, 12), (1, 31)) },
            "1": { "name": "total", "loc": range((2, 0), (4, 1)) },
            "2": { "name": "idle", "loc": range((5, 0), (5, 35)) },
        },
        "s": { "1": 1, "2": 2, "3": 9, "4": 2, "5": 0 },
        "f": { "0": 9, "1": 2, "2": 0 },
    })
}

fn recorded(file: Value) -> Folder {
    let report = json!({ r"D:\ci\src\a.js": file }).to_string();
    Folder::new(&[("src/a.js", TEXT), ("captures/coverage-final.json", &report)])
}

#[test]
fn both_kinds_of_report_give_calls_and_the_busiest_statement() {
    for file in [instrumented(), converted()] {
        let seen = recorded(file).read();
        assert_eq!(seen.observations.format, CaptureFormat::Istanbul);
        assert_eq!(
            seen.calls("src/a.js"),
            calls([("add", Some(9)), ("arrow", Some(0)), ("total", Some(2)), ("idle", Some(0))])
        );
        assert_eq!(seen.functions("src/a.js")["total"].busiest_block, Some(9));
    }
}

#[test]
fn places_that_do_not_fit_make_the_file_stale() {
    for file in [instrumented(), converted()] {
        for (from, to) in
            [("const add", "// Adds.\nconst add"), ("total", "count"), ("function idle() { [].map(() => 1) }\n", "")]
        {
            let folder = recorded(file.clone());
            folder.edit("src/a.js", from, to);
            folder.read().assert_left_out("src/a.js");
        }
    }
}
