use fallow_graph::Session;
use fallow_host::Error;
use fallow_trace::{Tracer, UsageQuery, trace_dependency};
use serde_json::{Value, json};

use crate::{MANIFEST, load, rows, to_json};

fn trace(session: &Session, name: &str, query: Option<&UsageQuery>) -> Result<Value, Error> {
    trace_dependency(&Tracer::new(session), name, &|_| true, query).map(to_json)
}

#[test]
fn uses_without_an_import_are_named() {
    let manifest = r#"{ "main": "main.ts",
  "dependencies": { "zod": "1", "left-pad": "1" },
  "devDependencies": { "typescript": "1", "rimraf": "1", "eslint-plugin-react": "1", "@types/zod": "1", "eslint": "1" },
  "scripts": {
    "check": "tsc --noEmit"
  } }"#;
    let session = load(&[
        ("package.json", manifest),
        ("main.ts", "import type { Z } from 'zod/v4';\nimport 'undeclared';\nimport 'node:fs';\nexport type A = Z;\n"),
        (".eslintrc.json", "{\n\"plugins\": [\"eslint-plugin-react\"] }"),
        (".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - run: npx rimraf dist\n"),
    ]);
    let of = |name| trace(&session, name, None).unwrap();
    let uses = |name| rows(&of(name)["indirect_uses"], "file line kind");
    assert!(uses("typescript").contains(&"package.json 5 script".to_owned()), "{:?}", uses("typescript"));
    assert_eq!(uses("rimraf"), [".github/workflows/ci.yml 4 command"]);
    assert_eq!(uses("eslint-plugin-react"), [".eslintrc.json 2 config"]);
    assert_eq!(uses("@types/zod"), ["package.json types", "main.ts 1 code"]);
    let names = ["typescript", "rimraf", "eslint-plugin-react", "zod/v4", "left-pad", "undeclared", "fs", "zdo"];
    assert_eq!(
        rows(&names.map(of).into(), "package_name is_used used_in_scripts import_count type_only_imported_by"),
        [
            "typescript true true 0 []",
            "rimraf true true 0 []",
            "eslint-plugin-react true false 0 []",
            "zod true false 1 [\"main.ts\"]",
            "left-pad false false 0 []",
            "undeclared true false 1 []",
            "fs true false 1 []",
            "zdo false false 0 []",
        ]
    );
    assert_eq!(rows(&of("undeclared")["imports"], "from_file line unlisted"), ["main.ts 2 true"]);
    assert_eq!(of("zdo")["reason"], "Nothing declares or uses it. Did you mean zod?");
}

#[test]
fn each_workspace_has_its_own_verdict() {
    let session = load(&[
        ("package.json", r#"{ "workspaces": ["a", "b"] }"#),
        ("a/package.json", r#"{ "name": "a", "dependencies": { "zod": "1" } }"#),
        ("a/index.ts", "import 'zod';"),
        ("b/package.json", r#"{ "name": "b", "dependencies": { "zod": "1" } }"#),
    ]);
    let whole = trace(&session, "zod", None).unwrap();
    assert_eq!(rows(&whole["declared_in"], "path status"), ["a/package.json used", "b/package.json unused"]);
    let in_b = trace_dependency(&Tracer::new(&session), "zod", &|path| path.starts_with("b/"), None).unwrap();
    assert_eq!((&whole["is_used"], in_b.standing.is_used), (&json!(true), false));
}

const HOOKS: &[(&str, &str)] = &[
    MANIFEST,
    ("main.ts", "import { useApp, batch } from './hooks';\nimport './view';\nuseApp();\nbatch();\n"),
    (
        "hooks.ts",
        "import { useSelector, connect, type Hook } from 'redux';\nexport const useApp: Hook = useSelector.withTypes();\n\
         export { batch } from 'redux';\n",
    ),
    (
        "view.tsx",
        "import * as redux from 'redux';\nimport 'redux/style';\nredux.useSelector(redux.equal);\n\
         <redux.Provider></redux.Provider>;\nconst { useStore } = require('redux');\nuseStore();\n",
    ),
];

#[test]
fn usage_counts_each_name_and_follows_wrappers() {
    let query = UsageQuery { limit: Some(50), closure_depth: Some(1), ..UsageQuery::default() };
    let usage = &trace(&load(HOOKS), "redux", Some(&query)).unwrap()["usage"];
    assert_eq!(
        rows(&usage["specifiers"], "name file_count type_only_file_count call_site_count"),
        [
            "Hook 1 1 0",
            "Provider 1 0 0",
            "batch 1 0 0",
            "connect 1 0 0",
            "equal 1 0 0",
            "useSelector 2 0 2",
            "useStore 1 0 1"
        ]
    );
    assert_eq!(usage["specifiers"][3]["unresolved"]["binding_without_site"], 1);
    assert_eq!(
        rows(&usage["specifiers"][5]["wrappers"], "export shape consumer_file_count call_site_count"),
        ["useApp call 1 1"]
    );
    assert_eq!(
        rows(&usage["sites"]["items"], "file line specifier member kind via"),
        [
            "hooks.ts 2 useSelector withTypes wrapper_definition",
            "hooks.ts 3 batch re_export",
            "main.ts 3 useSelector call hooks.ts:useApp",
            "main.ts 4 batch call hooks.ts:batch",
            "view.tsx 2 side_effect_import",
            "view.tsx 3 useSelector call",
            "view.tsx 3 equal non_call_reference",
            "view.tsx 4 Provider jsx_element",
            "view.tsx 5 require",
            "view.tsx 6 useStore call",
        ]
    );
    assert_eq!(rows(&usage["closure"]["files"], "file depth"), ["main.ts 1"]);
}

#[test]
fn pages_cover_every_site_once_and_a_cursor_fits_one_query() {
    let session = load(HOOKS);
    let page = |name: &str, cursor: Option<&str>| {
        let query = UsageQuery {
            specifiers: vec![name.to_owned()],
            limit: Some(2),
            cursor: cursor.map(str::to_owned),
            closure_depth: None,
        };
        trace(&session, "redux", Some(&query)).map(|trace| trace["usage"]["sites"].clone())
    };
    let first = page("useSelector", None).unwrap();
    let cursor = first["next_cursor"].as_str();
    let second = page("useSelector", cursor).unwrap();
    assert_eq!(
        [rows(&first["items"], "file"), rows(&second["items"], "file")].concat(),
        ["hooks.ts", "main.ts", "view.tsx"]
    );
    assert_eq!((&second["total"], second.get("next_cursor")), (&json!(3), None));
    assert!(page("batch", cursor).is_err() && page("useSelector", Some("v1.99.0")).is_err());
}
