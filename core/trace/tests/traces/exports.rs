use fallow_graph::Session;
use fallow_host::ErrorCode;
use fallow_trace::{Tracer, trace_export};
use serde_json::Value;

use crate::{MANIFEST, load, module, rows, to_json};

fn trace(session: &Session, file: &str, name: &str) -> Value {
    to_json(trace_export(&Tracer::new(session), module(session, file), name).unwrap())
}

const ROUTES: &[(&str, &str)] = &[
    ("package.json", r#"{ "private": true, "main": "main.ts", "workspaces": ["lib"] }"#),
    ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "~/*": ["./lib/*"] } } }"#),
    ("lib/package.json", r#"{ "name": "@shop/lib", "private": true, "main": "index.ts" }"#),
    ("lib/tax.ts", "export const other = 1;\nexport const vat = () => 21;\n"),
    ("lib/star.ts", "export * from './tax';\n"),
    ("lib/index.ts", "export * from './star';\nexport { vat as rate } from './star';\nexport * as tax from './tax';\n"),
    (
        "main.ts",
        "import './a';\nimport './b';\nimport './c';\nimport './d';\nimport './e';\nimport './f';\nimport './g';\nimport './h.vue';\n",
    ),
    ("a.ts", "import {\n  other,\n  vat,\n} from '@shop/lib';\nvat(other);\n\nvat();\n"),
    ("b.ts", "import { rate as r } from '~/index';\nr();\n"),
    ("c.ts", "import * as lib from './lib';\nlib.other;\nlib.tax.vat();\n"),
    ("d.ts", "\nimport('./lib/star').then(({ vat }) =>\n  vat());\n"),
    ("e.js", "const { vat } = require('./lib/tax');\nvat();\n"),
    ("f.ts", "import * as all from './lib/tax';\nimport * as lib from './lib';\nconsole.log(all, lib);\n"),
    ("g.ts", "import * as some from './lib/tax';\nsome.other;\n"),
    ("h.vue", "<script setup>\nimport { vat } from './lib/tax';\n</script>\n<template>{{ vat() }}</template>\n"),
    ("old.ts", "import type { vat } from './lib';\nexport type Vat = typeof vat;\n"),
];

#[test]
fn references_follow_every_kind_of_import_however_files_are_saved() {
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved: Vec<String> =
            ROUTES.iter().map(|(_, text)| format!("{mark}{}", text.replace('\n', line_end))).collect();
        let files: Vec<_> = ROUTES.iter().zip(&saved).map(|((path, _), text)| (*path, text.as_str())).collect();
        let vat = trace(&load(&files), "lib/tax.ts", "vat");
        assert_eq!(
            rows(
                &vat["direct_references"],
                "from_file line kind use_lines via search_visibility search_as from_unused_file"
            ),
            [
                "a.ts 3 named import [5,7] lib/index.ts found",
                "b.ts 1 named import [2] lib/index.ts renamed r",
                "c.ts 1 namespace import [3] lib/index.ts found",
                "d.ts 2 dynamic import [3] lib/star.ts found",
                "e.js 1 require [2] found",
                "f.ts 1 namespace import [] unnamed",
                "h.vue 2 named import [4] found",
                "old.ts 1 named import [2] lib/index.ts found true",
            ]
        );
        assert_eq!(
            rows(&vat["re_export_chains"], "barrel_file line exported_as reference_count"),
            ["lib/index.ts 3 tax.vat 1", "lib/star.ts 1 vat 4", "lib/index.ts 1 vat 2", "lib/index.ts 2 rate 1"]
        );
        assert_eq!(rows(&vat["possible_references"], "from_file line via"), ["f.ts 2 lib/index.ts"]);
        assert_eq!(vat["reason"], "Used by 7 files, re-exported through 2 barrels, named in 1 unused file");
    }
}

#[test]
fn a_name_can_be_traced_at_a_barrel() {
    let session = load(ROUTES);
    let (starred, renamed) = (trace(&session, "lib/index.ts", "vat"), trace(&session, "lib/index.ts", "rate"));
    assert_eq!(starred["direct_references"], trace(&session, "lib/tax.ts", "vat")["direct_references"]);
    assert_eq!(rows(&renamed["direct_references"], "from_file search_visibility"), ["b.ts renamed"]);
    assert_eq!(rows(&[starred, renamed].into(), "file declared_in line"), ["lib/index.ts lib/tax.ts 2"; 2]);
}

#[test]
fn each_status_has_its_reason() {
    let session = load(&[
        MANIFEST,
        ("main.ts", "import { make } from './lib';\nmake();\nexport { shown } from './lib';\n"),
        (
            "lib.ts",
            "export interface Made {}\nexport const make = (): Made => helper;\nexport const helper = 1;\n\
             /** @public */\nexport const tagged = 1;\nexport const shown = 1;\n// fallow-ignore-next-line unused-export\nexport default function named() {}\n",
        ),
        ("scripts/once.ts", "export const maybe = 1;\n"),
    ]);
    let traces = ["Made", "helper", "tagged", "shown", "named"].map(|name| trace(&session, "lib.ts", name));
    assert_eq!(
        rows(&traces.into(), "export_name is_used status reason"),
        [
            "Made true kept Only its own file uses it, but it stays: a used export has it in its signature",
            "helper false unused Only its own file uses it",
            "tagged true kept No used file imports it, but it stays: its JSDoc has @public",
            "shown true used Exported by the entry point main.ts (package.json main), re-exported through 1 barrel",
            "default false unused No used file imports it; a fallow-ignore comment hides the finding",
        ]
    );
    assert_eq!(
        rows(&[trace(&session, "scripts/once.ts", "maybe")].into(), "is_used status doubt"),
        ["false unknown it lies among scripts, which may be run by hand"]
    );
}

#[test]
fn barrels_that_export_each_other_end() {
    let session = load(&[
        MANIFEST,
        ("main.ts", "import { a } from './b';\na.b.a.x;\n"),
        ("a.ts", "export * from './b';\nexport * as b from './b';\nexport const x = 1;\n"),
        ("b.ts", "export * from './a';\nexport * as a from './a';\n"),
    ]);
    let x = trace(&session, "a.ts", "x");
    assert_eq!(rows(&x["direct_references"], "from_file use_lines"), ["main.ts [2]"]);
    assert!(x["re_export_chains"].as_array().unwrap().len() <= 12, "{x}");
}

#[test]
fn members_are_traced_by_name_or_with_their_owner() {
    let session = load(&[
        MANIFEST,
        (
            "main.ts",
            "import { Cart, Box, Size, useShopStore } from './all';\nnew Cart().total();\nnew Box();\nSize.Small;\nconst shop = useShopStore();\nshop.open;\n",
        ),
        ("all.ts", "export * from './shop';\n"),
        (
            "shop.ts",
            "import { defineStore } from 'pinia';\nexport class Cart { total() {} toString() {} }\nexport class Box { total() {} }\n\
             export enum Size { Small, Large }\nexport const useShopStore = defineStore('shop', { state: () => ({ open: 1, shut: 2 }) });\n\
             export class Gone { run() {} }\n",
        ),
    ]);
    let traces = ["total", "Box.total", "toString", "Size.Small", "Large", "open", "useShopStore.shut", "run"];
    let traces = Value::from(traces.map(|name| trace(&session, "all.ts", name)));
    assert_eq!(
        rows(&traces, "owner_export member_name member_kind status owner_is_used namesakes"),
        [
            "Cart total class-method used true [\"Box.total\"]",
            "Box total class-method unused true",
            "Cart toString class-method kept true",
            "Size Small enum-member used true",
            "Size Large enum-member unused true",
            "useShopStore open store-member used true",
            "useShopStore shut store-member unused true",
            "Gone run class-method unused false",
        ]
    );
    assert_eq!(rows(&traces[0]["references"], "from_file line matched"), ["main.ts 2 exact"]);
}

#[test]
fn an_unknown_name_is_an_error_with_near_names() {
    let session = load(&[
        MANIFEST,
        ("main.ts", "export class Cart { total() {} }\nexport const price = 1;"),
        ("b.ts", "export const far = 1;"),
    ]);
    let help = |name| {
        let error = trace_export(&Tracer::new(&session), module(&session, "main.ts"), name).unwrap_err();
        assert_eq!(error.code, ErrorCode::TraceTargetNotFound);
        error.help.unwrap()
    };
    assert_eq!(
        ["prise", "totl", "far"].map(help),
        ["Did you mean price?", "Did you mean Cart.total?", "b.ts exports that name."]
    );
}
