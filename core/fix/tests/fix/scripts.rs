//! Edits to one script, of which the project uses only `used`.

use crate::fix;

const STRICT: &str = r#"{ "compilerOptions": { "noUnusedLocals": true, "jsx": "react" } }"#;

/// Reports every case that fails, not only the first.
#[track_caller]
fn check_in(name: &str, others: &[(&str, &str)], cases: &[(&str, &str)]) {
    let main = format!("import {{ used }} from './{name}';\nconsole.log(used);\n");
    let failure = |(before, after): &(&str, &str)| {
        let fixed = fix(&[&[("main.ts", main.as_str()), (name, before)], others].concat());
        let (text, held) = (fixed.text(name), &fixed.report.held_back);
        (text != *after).then(|| format!("from {before:?}\nwant {after:?}\n got {text:?}\n{held:?}\n"))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// Each case follows a line that exports `used`.
#[track_caller]
fn check_below(name: &str, others: &[(&str, &str)], cases: &[(&str, &str)]) {
    let whole = |text: &str| format!("export const used = 1;\n{text}");
    let cases: Vec<_> = cases.iter().map(|(before, after)| (whole(before), whole(after))).collect();
    check_in(name, others, &cases.iter().map(|(before, after)| (before.as_str(), after.as_str())).collect::<Vec<_>>());
}

#[test]
fn dead_declarations_go_with_what_only_they_used() {
    let gone = [
        "export function f(a: string): void;\nexport function f(a: number): void;\nexport function f(a: unknown) {}\n",
        "export interface A { a: 1 }\nexport interface A { b: 1 }\nexport const A = 1;\nexport namespace A { export type B = 1 }\n",
        "function even(n: number): boolean { return odd(n) }\nfunction odd(n: number): boolean { return even(n) }\nexport const f = even;\n",
        "type Id = string;\nenum Kind { A }\nexport abstract class C { id?: Id; kind = Kind.A; static all = new Map() }\n",
        "function twice(n: number) { return n * 2 }\nconst box = (n: number) => ({ n: twice(n) });\nexport const a = box(1);\n",
        "const keys = ['a'] as const;\nexport const a = keys.map((key) => `${key}!`).join(), b = 'b'.repeat(2);\n",
        "export default function () {}\n",
        "export default async function main() { return main }\n",
        "export default class {}\n",
        "export default interface Shape {}\n",
        "const a = 1;\nexport default a;\n",
        "export default { a: [1, `${2}`] };\n",
        "const a = 1, b = 2;\nexport { a, b as 'c d' };\n",
        "export declare const version: string;\n",
        "export const { a, b: [c] } = { a: 1, b: [2] };\n",
        "export const a = /* @__PURE__ */ make(1), b = Object.freeze({}), c = Symbol('c');\n",
        "export const Button = () => null;\nButton.displayName = 'Button';\n",
        "export const a = () => b;\nexport const b = () => a;\n",
    ];
    check_below("a.ts", &[], &gone.map(|before| (before, "")));
}

#[test]
fn what_the_file_still_uses_loses_only_its_export() {
    check_in(
        "a.ts",
        &[],
        &[
            (
                "/** Doc. */\nexport function f() {}\nexport const used = f;\n",
                "/** Doc. */\nfunction f() {}\nexport const used = f;\n",
            ),
            ("export default function f() {}\nexport const used = f;\n", "function f() {}\nexport const used = f;\n"),
            ("const a = 1;\nexport { a as used, a as b, a };\n", "const a = 1;\nexport { a as used };\n"),
            ("export const a = 1, used = 2, b = 3;\n", "export const used = 2;\n"),
            ("export const a = 1,\n  used = a;\n", "const a = 1;\nexport const used = a;\n"),
            ("export const { a, used, b } = make();\n", "export const { used } = make();\n"),
            ("export const [a, used, b] = make();\n", "export const [, used] = make();\n"),
            ("export const { a, ...used } = make();\n", "const { a, ...used } = make();\nexport { used };\n"),
            (
                "function idle() { return f() }\nexport function f() {}\nexport const used = 1;\n",
                "function idle() { return f() }\nfunction f() {}\nexport const used = 1;\n",
            ),
            ("export const a = 1;\nexport const used = eval('a');\n", "const a = 1;\nexport const used = eval('a');\n"),
        ],
    );
}

#[test]
fn side_effects_stay() {
    check_below(
        "a.ts",
        &[],
        &[
            ("export const a = register('a');\n", "register('a');\n"),
            ("export const a = { id: next() };\n", "const a = { id: next() };\n"),
            ("export const a = css`b`;\n", "css`b`;\n"),
            ("export const a = [1].map((n) => go(n)).join();\n", "const a = [1].map((n) => go(n)).join();\n"),
            ("export const { a } = await load();\n", "await load();\n"),
            ("export default (function () { go() })();\n", "void ((function () { go() })());\n"),
            ("export const a = /* @__PURE__ */ make(next());\n", "make(next());\n"),
            (
                "const o = { get x() { return go() } };\nexport const a = o.x;\n",
                "const o = { get x() { return go() } };\nconst a = o.x;\n",
            ),
            ("export class A { static { go() } }\n", "class A { static { go() } }\n"),
            ("@dec\nexport class A {}\n", "@dec\nclass A {}\n"),
            ("export @dec class A {}\n", "@dec class A {}\n"),
            ("export class A { constructor(@inject a: 1) {} }\n", "class A { constructor(@inject a: 1) {} }\n"),
            ("export default class { static a = go() }\n", "export default class { static a = go() }\n"),
            ("export const a: Handler = wrap((b) => b);\n", "const a: Handler = wrap((b) => b);\n"),
        ],
    );
}

#[test]
fn a_helper_with_an_effect_is_still_called() {
    let helpers = [
        "const f = (to) => { to.a = 1 };",
        "const f = (run) => run();",
        "function f(a = go()) {}",
        "declare function f(a): void;",
        "function f() { f() }",
    ];
    for helper in helpers {
        check_below("a.ts", &[], &[(&format!("{helper}\nexport const a = f(b);\n"), &format!("{helper}\nf(b);\n"))]);
    }
}

#[test]
fn no_local_is_left_unread() {
    check_below(
        "a.ts",
        &[("tsconfig.json", STRICT)],
        &[
            ("export class A { static { go() } }\n", "class A { static { go() } }\nvoid A;\n"),
            (
                "let n = 0; // count\non(() => { n = 1 });\nexport const get = () => n;\n",
                "let n = 0; // count\nvoid n;\non(() => { n = 1 });\n",
            ),
            ("const { a, b } = make();\ngo(a);\nexport const f = () => b;\n", "const { a } = make();\ngo(a);\n"),
            ("const log = open();\nexport const f = () => log;\n", "open();\n"),
            ("if (go) { var a = 1 }\nexport const f = () => a;\n", "if (go) { var a = 1 }\nvoid a;\n"),
        ],
    );
}

#[test]
fn statements_do_not_run_together() {
    check_in(
        "a.ts",
        &[],
        &[
            ("export const used = go\nexport function f() {}\n(go)()\n", "export const used = go\n;(go)()\n"),
            ("export const used = go\nexport const a = 1\n;[1].map(go)\n", "export const used = go\n;[1].map(go)\n"),
            ("export const a = 1; export const used = 2; export const b = 3;\n", "export const used = 2;\n"),
            (
                "export const a = 1;\n'use client';\nexport const used = 2;\n",
                "export const a = 1;\n'use client';\nexport const used = 2;\n",
            ),
        ],
    );
}

#[test]
fn comments_go_only_with_their_own_code() {
    let header = |header: &str| {
        (format!("{header}export const a = 1;\nexport const used = 2;\n"), format!("{header}export const used = 2;\n"))
    };
    let headers = [
        "/** @license MIT */\n",
        "// Copyright A\n// All rights reserved.\n",
        "#!/usr/bin/env node\n'use strict';\n",
        "/* eslint-disable no-console */\n",
        "/// <reference lib=\"dom\" />\n",
        "/** About the file. */\n\n",
        "go();\n\n// Numbers\n",
    ]
    .map(header);
    check_in("a.ts", &[], &headers.each_ref().map(|(before, after)| (before.as_str(), after.as_str())));
    check_below(
        "a.ts",
        &[],
        &[
            ("\n/**\n * Doc.\n */\n// eslint-disable-next-line x\nexport const a = 1; // why\n\ngo();\n", "\ngo();\n"),
            ("// @ts-expect-error\nexport const a: string = 1;\ngo();\n", "go();\n"),
            ("\n// One\n// two\nexport function a() {}\n\nexport function b() {}\n", ""),
            ("export const a = 1;\n\nexport const b = 1;\ngo();\n", "\ngo();\n"),
            (
                "// fallow-ignore-next-line unused-export\nexport const a = 1;\nexport const b = 1;\n",
                "// fallow-ignore-next-line unused-export\nexport const a = 1;\n",
            ),
        ],
    );
}

#[test]
fn imports_lose_only_the_names_that_fell_out_of_use() {
    check_in(
        "a.ts",
        &[],
        &[
            (
                "import { a, b, c } from 'node:fs';\nexport const used = b, x = [a, c];\n",
                "import { b } from 'node:fs';\nexport const used = b;\n",
            ),
            (
                "import d, { a } from 'node:fs';\nexport const used = d, x = a;\n",
                "import d from 'node:fs';\nexport const used = d;\n",
            ),
            (
                "import d, * as a from 'node:fs';\nexport const used = a, x = d;\n",
                "import * as a from 'node:fs';\nexport const used = a;\n",
            ),
            (
                "import {\n  a, // one\n  b, // two\n  c\n} from 'node:fs';\nexport const used = b, x = [a, c];\n",
                "import {\n  b // two\n} from 'node:fs';\nexport const used = b;\n",
            ),
            (
                "// About the file\nimport { a } from 'node:fs';\nimport { idle } from 'node:os';\nexport const used = 1, x = a;\n",
                "// About the file\nimport { idle } from 'node:os';\nexport const used = 1;\n",
            ),
            (
                "// @ts-expect-error\nimport a from 'abort-polyfill';\nexport const used = 1, x = a;\n",
                "import 'abort-polyfill';\nexport const used = 1;\n",
            ),
        ],
    );
}

#[test]
fn jsx_and_jsdoc_read_names() {
    let both = "import React from 'react';\nexport const used = <a />;\n";
    let pragma = "/** @jsx h */\nimport { h } from 'preact';\nexport const used = <a />;\n";
    check_in(
        "a.tsx",
        &[("tsconfig.json", STRICT)],
        &[
            (&format!("{both}export const A = React.memo(() => null);\n"), both),
            (&format!("{pragma}export const a = () => h('a');\n"), pragma),
            (
                "import React from 'react';\nexport const used = 1;\nexport const A = () => <a />;\n",
                "export const used = 1;\n",
            ),
        ],
    );
    check_in(
        "a.js",
        &[],
        &[(
            "export class A {}\n/** @param {A[]} a */\nexport function used(a) {}\n",
            "class A {}\n/** @param {A[]} a */\nexport function used(a) {}\n",
        )],
    );
}

#[test]
fn commonjs_exports_go_too() {
    check_in(
        "a.cjs",
        &[],
        &[
            (
                "const fs = require('fs');\nfunction a() { fs.x() }\nconst used = 1;\nmodule.exports = { a, used, b: 2 };\n",
                "const used = 1;\nmodule.exports = { used };\n",
            ),
            (
                "exports.used = 1;\n/** Doc. */\nexports.a = function () {};\nmodule.exports.b = go();\n",
                "exports.used = 1;\ngo();\n",
            ),
            (
                "exports.used = 1;\nif (go()) exports.a = 1;\nexports.b = 1;\n",
                "exports.used = 1;\nif (go()) exports.a = 1;\n",
            ),
        ],
    );
}

#[test]
fn components_keep_what_their_templates_read() {
    check_in(
        "A.vue",
        &[],
        &[(
            "<script lang=\"ts\">\nexport const used = 1\nexport const shown = 2\n\nexport const dead = 3\n</script>\n<template>{{ shown }}</template>\n",
            "<script lang=\"ts\">\nexport const used = 1\nconst shown = 2\n</script>\n<template>{{ shown }}</template>\n",
        )],
    );
    check_in(
        "A.svelte",
        &[],
        &[(
            "<script module>\n  export const used = 1;\n  const n = 2;\n  export const dead = n</script>\n<p>é</p>\n",
            "<script module>\n  export const used = 1;\n  </script>\n<p>é</p>\n",
        )],
    );
    check_in(
        "A.astro",
        &[],
        &[(
            "---\nexport const used = 1;\nexport const shown = 2;\nexport const dead = 3;\n---\n<p>{shown}</p>\n",
            "---\nexport const used = 1;\nconst shown = 2;\n---\n<p>{shown}</p>\n",
        )],
    );
}
