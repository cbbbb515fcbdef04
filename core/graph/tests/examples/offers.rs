//! What the packages of a project offer.

use crate::load;

#[test]
fn exports_come_first_and_then_what_is_behind_them() {
    let source = "interface Options { retry?: { delay: number } }
        class Base { close() {} }
        export class Client extends Base {
            constructor(options: Options) {}
            private secret = 1
            /** @deprecated */
            fork(): this { return this }
        }
        export const connect = async (client: Client) => new Base()
        export * as tools from './tools/text'";
    let session = load(&[
        (
            "package.json",
            r#"{ "name": "lib", "exports": { ".": "./dist/index.js", "./tools/*": "./dist/tools/*.js" } }"#,
        ),
        ("src/index.ts", source),
        ("src/tools/text.ts", "/** @internal */\nexport function trim() {}"),
        ("examples/app/package.json", r#"{ "name": "app", "main": "index.js" }"#),
        ("examples/app/index.js", "export const sample = 1"),
    ]);
    let offers = session.offers();
    let names = |places: &[usize]| Vec::from_iter(places.iter().map(|at| offers[*at].name.as_str())).join(" ");
    let rows = offers.iter().map(|it| {
        let mark = if it.is_discouraged { "-" } else { "" };
        format!(
            "{mark}{:?} {} [{}] .({}) ({})",
            it.kind,
            it.name,
            it.modules.join(" "),
            names(&it.members),
            names(&it.options)
        )
    });
    assert_eq!(
        Vec::from_iter(rows),
        [
            "Class Client [lib] .(fork close) (retry)",
            "Function connect [lib] .(close) ()",
            "Namespace tools [lib] .(trim) ()",
            "-Function trim [lib/tools/text] .() ()",
            "Class Base [] .(close) ()",
            "-Method fork [] .(fork close) ()",
            "Method close [] .() ()",
            "Type Options [] .(retry) ()",
            "Property retry [] .(delay) ()",
            "Property delay [] .() ()",
        ]
    );
}
