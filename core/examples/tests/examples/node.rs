use fallow_examples::ExampleStatus::Failed;

use crate::Checkout;

fn monorepo() -> Checkout {
    let checkout = Checkout::new(&[
        ("package.json", r#"{"private": true, "workspaces": ["lib"]}"#),
        (
            "lib/package.json",
            r#"{"name": "lib", "type": "module", "version": "1.2.3", "exports": {
                ".": {"browser": "./dist/a.js", "node": "./dist/index.js"}, "./jsx-runtime": "./dist/jsx.js"}}"#,
        ),
        ("lib/dist/index.js", "export const greet = () => 'stale';"),
        ("lib/src/a.ts", "export const greet = () => 'browser';"),
        (
            "lib/src/index.ts",
            "\u{feff}import { Shape } from './types.js';\r\nexport { Shape };\r\n\
             export { Options, Color, util, Only } from './types';\r\nexport { Theirs, Thing } from 'dep';\r\n\
             export { greet } from './greet';\r\nexport { version } from '../package.json';",
        ),
        ("lib/src/greet.ts", "export { hi as greet }\nconst hi = (name: string) => `hi ${name}`;"),
        (
            "lib/src/types.ts",
            "export interface Options {}\nexport type Shape = 1;\nexport const enum Color { Red = 4 }\n\
             export namespace Only { export type T = 1 }\nexport function util() {}\n\
             export namespace util { export type T = 1; export const { one } = { one: 1 }\n\
               export namespace a.b { export function two() { return one + 1 } } }",
        ),
        ("lib/src/jsx.ts", "export const jsx = (tag: string, props: any) => `<${tag}>${props.children}`;"),
        ("lib/node_modules/dep/index.js", "exports.Thing = 'thing';"),
        ("node_modules/plugin/index.js", "exports.shout = () => require('lib').greet('plugin');"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../lib", fallow_host::Host::cwd(&checkout).join("node_modules/lib").as_str()).unwrap();
    checkout
}

#[test]
fn every_kind_of_module_gets_the_source() {
    let checkout = monorepo();
    let uses = "console.log(greet('you'), Color.Red, util.a.b.two(), Thing, version)";
    let names = "greet, Color, util, Thing, version";
    for (language, start) in [
        ("ts", format!("import {{ {names}, Options }} from 'lib'; enum E {{ A }}; const o: Options = await E.A")),
        ("js", format!("const {{ {names} }} = require('lib'); sloppy = 1")),
        ("js", format!("const {{ {names} }} = require('lib'); await 0")),
        ("js", format!("const {{ {names} }}: any = await import('l' + 'ib')")),
    ] {
        assert_eq!(checkout.prints(&[(language, &format!("{start};\n{uses}"))]), "hi you 4 2 thing 1.2.3");
    }
    assert_eq!(checkout.prints(&[("jsx", "/** @jsxImportSource lib */\nconsole.log(<b>bold</b>)")]), "<b>bold");
}

#[test]
fn dependencies_too_get_the_state_of_the_session() {
    let other = monorepo().showing("lib/src/greet.ts", "export const greet = (name: string) => `bye ${name}`;");
    let code = "import { greet } from 'lib'; import { shout } from 'plugin'; import { Thing } from 'dep';
        console.log(greet('you'), shout(), Thing)";
    assert_eq!(other.prints(&[("js", code)]), "bye you bye plugin thing");
}

#[test]
fn what_the_project_lacks_fails_and_what_the_machine_lacks_cannot_run() {
    let checkout = monorepo();
    for (code, error) in [
        ("import { gone } from 'lib'", "does not provide an export named 'gone'"),
        ("import 'lib/gone'", "Cannot find module 'lib/gone' from docs/guide.md.1.js"),
        ("const a = ;", "docs/guide.md.1.js: Unexpected token (1:11)"),
        ("\nthrow new Error('no')", "Error: no\n    at Object.<anonymous> (docs/guide.md.1.js:2:7)\n"),
        ("await new Promise(() => {})", "never settles"),
    ] {
        let run = checkout.example(&[("js", code)]);
        assert!(run.status == Failed && run.stderr.contains(error), "{run:#?}");
    }
    for code in ["import '@no/such/file'", "require('@no/such')"] {
        let reason = "'@no/such' is not installed: install it in the project (npm install @no/such)";
        assert_eq!(checkout.obstacle("js", code), reason);
    }
    assert_eq!(checkout.obstacle("js", "document.title"), "it needs a browser: document is not defined");
    assert!(checkout.obstacle("ts", "@sealed\nclass A {}").contains("has decorators"));
    assert!(checkout.obstacle("vue", "<template/>").starts_with("it is written in vue"));
}

#[test]
fn only_the_blocks_whose_names_it_uses_run_first() {
    let checkout = monorepo();
    let mut blocks = vec![
        ("js", "const text = 'shadowed'; throw 1"),
        ("js", "import { greet } from 'lib'; let count = 1; console.log('first')"),
        ("ts", "interface Unused {}; throw 2"),
        ("js", "not code at all"),
        ("js", "const text = greet('you'); console.log('second')"),
        ("ts", "const greet: Unused = 0; count++; console.log(text, count)"),
    ];
    assert_eq!(checkout.prints(&blocks), "first\nsecond\nhi you 2");
    blocks[4].1 = "const text = nothing";
    let reason = "block 5, whose names it uses, reads 'nothing', which no block before it defines";
    assert_eq!(checkout.example(&blocks).reason.unwrap(), reason);
    blocks[4].1 = "const text = null.length";
    assert_eq!(checkout.example(&blocks).reason.unwrap(), "block 5, whose names it uses, failed");
}
