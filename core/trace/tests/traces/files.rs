use fallow_host::ErrorCode;
use fallow_trace::{Tracer, find_module, impact_closure, trace_file, trace_import_path};
use serde_json::json;

use crate::{MANIFEST, load, module, rows, to_json};

const SHOP: &[(&str, &str)] = &[
    MANIFEST,
    ("main.ts", "import type { Rate } from './lib';\nimport { vat } from './lib';\nimport('./lazy');\nvat as Rate;\n"),
    ("lazy.ts", "import './café au lait';\n"),
    ("café au lait.ts", ""),
    ("lib/index.ts", "export * from './tax';\nexport { z as schema } from 'zod';\nimport './gone';\n"),
    ("lib/tax.ts", "export const vat = 21;\nexport type Rate = number;\nexport const old = 19;\n"),
    ("lib/tax.test.ts", "import { old } from './tax';\nold;\n"),
    ("data.json", "{}"),
];

#[test]
fn a_file_trace_has_every_edge_and_the_way_from_an_entry_point() {
    let session = load(SHOP);
    let trace = |path| to_json(trace_file(&Tracer::new(&session), module(&session, path)));
    let (tax, barrel) = (trace("lib/tax.ts"), trace("lib/index.ts"));
    assert_eq!(rows(&tax["exports"], "name status reference_count"), ["vat used 1", "Rate used 1", "old unknown 1"]);
    assert_eq!(
        rows(&tax["importers"], "from_file kind from_unused_file"),
        ["lib/index.ts star re-export", "lib/tax.test.ts import true"]
    );
    assert_eq!(rows(&tax["entry_chain"], "from to"), ["main.ts lib/index.ts", "lib/index.ts lib/tax.ts"]);
    assert_eq!(tax["reason"], "The entry point main.ts (package.json main) reaches it in 2 hops");
    assert_eq!(
        rows(&barrel["re_exports"], "source_file imported_name exported_name"),
        ["lib/tax.ts * *", "zod z schema"]
    );
    assert_eq!([&barrel["packages"], &barrel["unresolved_imports"]], [&json!(["zod"]), &json!(["./gone"])]);
}

#[test]
fn an_import_path_is_the_shortest_and_prefers_the_import_that_runs() {
    let session = load(SHOP);
    let path =
        |from, to, eager| to_json(trace_import_path(&session, module(&session, from), module(&session, to), eager));
    let hops = |to| rows(&path("main.ts", to, false)["path"], "from import_line type_only dynamic");
    assert_eq!(hops("lib/tax.ts"), ["main.ts 2 false false", "lib/index.ts 1 false false"]);
    assert_eq!(hops("café au lait.ts"), ["main.ts 3 false true", "lazy.ts 1 false false"]);
    let empty =
        [path("main.ts", "lazy.ts", true), path("lazy.ts", "main.ts", false), path("main.ts", "main.ts", false)];
    assert_eq!(rows(&empty.into(), "reachable hops path"), ["false 0 []", "false 0 []", "true 0 []"]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    let file = |index: usize| (format!("f{index}.ts"), format!("export * from './f{}';", index + 1));
    let files: Vec<_> = (0..3000).map(file).collect();
    let session = load(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
    let (first, last) = (module(&session, "f0.ts"), module(&session, "f2999.ts"));
    assert_eq!(trace_import_path(&session, first, last, false).hops, 2999);
    assert_eq!(impact_closure(&Tracer::new(&session), last).affected_not_shown.len(), 2999);
}

#[test]
fn the_impact_of_a_change_goes_through_barrels() {
    let session = load(SHOP);
    let impact = |path| to_json(impact_closure(&Tracer::new(&session), module(&session, path)));
    let tax = impact("lib/tax.ts");
    assert_eq!(tax["affected_not_shown"], json!(["lib/index.ts", "lib/tax.test.ts", "main.ts"]));
    assert_eq!(
        [&tax["affected_tests"], &tax["affected_entry_points"]],
        [&json!(["lib/tax.test.ts"]), &json!(["main.ts"])]
    );
    let consumers = |impact: &serde_json::Value| rows(&impact["coordination_gap"], "consumer_file consumed_symbols");
    assert_eq!(consumers(&tax), [r#"lib/tax.test.ts ["old"]"#, r#"main.ts ["Rate","vat"]"#]);
    assert_eq!(consumers(&impact("lib/index.ts")), [r#"main.ts ["Rate","vat"]"#]);
}

#[test]
fn paths_are_taken_however_they_are_typed() {
    let session = load(SHOP);
    let absolute = session.project.root.join("lib/tax.ts");
    for typed in ["./lib/tax.ts", "lib\\tax.ts", "lib/../lib//tax.ts", &absolute] {
        assert_eq!(session.modules[module(&session, typed)].path.as_str(), "lib/tax.ts");
    }
    let failure = |typed| find_module(&session, typed).unwrap_err();
    assert_eq!(failure("src/tax.js").code, ErrorCode::TraceTargetNotFound);
    assert!(failure("lib/tax").help.unwrap().starts_with("Did you mean lib/tax.ts"));
    assert_eq!(failure("lib").message, "'lib' cannot be traced: it is a folder");
    assert_eq!(failure("data.json").message, "'data.json' cannot be traced: it is not a source file");
}
