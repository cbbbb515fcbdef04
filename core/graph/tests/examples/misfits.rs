//! What does not fit, and when that is sure.

use crate::{MANIFEST, library, load, misfits};

#[test]
fn plain_cases_are_sure() {
    let session = library(
        "export class Client {
            constructor(url: string, options?: { retry?: number; token: string }) {}
            close(force = false) {}
        }",
    );
    let code = "import { Client, Server } from 'lib'
        import extra from 'lib/extra'
        const client = new Client()
        new Client('', { retries: 1 })
        client.open()
        client.close(true, 1)
        client.toString()";
    assert_eq!(
        misfits(&session, code),
        [
            "!MissingExport lib Server at Server",
            "!MissingModule lib lib/extra at lib",
            "!MissingArgument Client url at Client",
            "MissingArgument Client token at Client",
            "!UnknownOption Client retries at retries",
            "!MissingMember Client open at open",
            "!ExtraArgument Client.close 1 at close",
        ]
    );
}

#[test]
fn nothing_is_sure_of_a_subject_that_is_seen_in_part() {
    let subjects = [
        "import { Base } from 'other'\nexport interface Thing extends Base { a?: 1 }",
        "export interface Thing { a?: 1; [key: string]: unknown }",
        "export type Thing = { [K in keyof Shape]: 1 }\ninterface Shape { a?: 1 }",
        "export type Thing = 1 extends 2 ? { a?: 1 } : { b?: 1 }",
        "export type Thing = { a?: 1 } & import('other').Base",
        "export interface Thing {}",
        "export interface Thing { a?: 1 }\ndeclare module 'lib' { interface Thing { b?: 1 } }",
    ];
    for subject in subjects {
        let session = library(&format!("{subject}\nexport declare function use(thing: Thing): Thing"));
        let found = misfits(&session, "import { use } from 'lib'\nuse({ key: 1 }).member");
        assert_eq!(found.len(), 2, "{subject}: {found:?}");
        assert!(!found.iter().any(|misfit| misfit.starts_with('!')), "{subject}: {found:?}");
    }
    let session = load(&[
        MANIFEST,
        ("src/index.ts", "export declare const canvas: HTMLCanvasElement"),
        ("src/dom.d.ts", "interface HTMLCanvasElement { own: 1 }"),
    ]);
    assert_eq!(
        misfits(&session, "import { canvas } from 'lib'\ncanvas.width"),
        ["MissingMember HTMLCanvasElement width at width"]
    );
    let session = library("export * from 'other'\nexport const own = 1");
    assert_eq!(misfits(&session, "import { theirs } from 'lib'"), [""; 0]);
}

#[test]
fn nothing_is_sure_that_the_example_may_know_better() {
    let session = library(
        "export class Shape { area() {} }
        class Circle extends Shape { radius = 1 }
        export function shape(): Shape { return new Circle() }
        export function draw<T extends { color?: string }>(style: T, size: number) {}",
    );
    for (code, expected) in [
        ("shape().radius", "MissingMember Shape radius at radius"),
        ("const it = shape()\nif (it instanceof Error) it.own", "MissingMember Shape own at own"),
        ("Shape.prototype.own = 1\nshape().own", "MissingMember Shape own at own"),
        ("declare module 'lib' { interface Shape { own: 1 } }\nshape().own", "MissingMember Shape own at own"),
        ("draw({ own: 1 }, 1)", "UnknownOption draw own at own"),
        ("draw({} /* and so on */)", "MissingArgument draw size at draw"),
    ] {
        assert_eq!(misfits(&session, &format!("import {{ Shape, shape, draw }} from 'lib'\n{code}")), [expected]);
    }
    assert_eq!(misfits(&session, "import { draw } from 'lib'\ndraw(...)\ndraw(...[])"), [""; 0]);
    assert_eq!(misfits(&session, "import { gone } from './src'"), ["MissingExport ./src gone at gone"]);
}

#[test]
fn every_overload_counts_but_not_the_implementation() {
    let session = library(
        "export function get(key: string): string
        export function get(key: string, from: number, to: number): string
        export function get(...all: any[]) { return '' }",
    );
    let code = "import { get } from 'lib'\nget('')\nget('', 1, 2)\nget('', 1)\nget('', 1, 2, 3)";
    assert_eq!(misfits(&session, code), ["!MissingArgument get to at get", "!ExtraArgument get 3 at get"]);
}

#[test]
fn a_class_in_javascript_has_what_it_assigns() {
    let source = "export class Client { constructor(url) { this.url = url } }
        export class Mixed { constructor(more) { Object.assign(this, more) } }";
    let session = load(&[MANIFEST, ("src/index.js", source)]);
    let code = "import { Client, Mixed } from 'lib'\nconst it = new Client()\nit.url, it.host, new Mixed({}).host";
    assert_eq!(
        misfits(&session, code),
        [
            "MissingArgument Client url at Client",
            "!MissingMember Client host at host",
            "MissingMember Mixed host at host"
        ]
    );
}
