//! What the names and keys of an example are linked to.

use crate::{fit_pages, library, load, uses};

#[test]
fn option_keys_link_at_any_depth() {
    let session = library(
        "interface Common { port?: number; secret?: string }
        interface Server extends Omit<Common, 'secret'> { proxy?: Record<string, { target: string }> }
        type Plugin = false | { setup(server: { listen(): void }): void } | Plugin[]
        type Config = Partial<{ server: Server | boolean }> & { plugins?: Plugin[] }
        export function define(config: Config): Config
        export function define(config: (env: { mode: string }) => Promise<Config>): Config
        export function define(config: any) { return config }",
    );
    let code = "import { define } from 'lib'
        define({ server: { port: 1, secret: '', proxy: { api: { target: '' } } } })
        define(async ({ mode }) => ({ plugins: [{ setup(it) { it.listen() } }] }))";
    assert_eq!(
        uses(&session, code),
        "Imported:define Called:define Passed:server Passed:port Passed:proxy Passed:target \
         Called:define Named:mode Passed:plugins Passed:setup Called:listen"
    );
}

#[test]
fn a_chain_keeps_its_type_through_this() {
    let session = library(
        "interface Base { optional(): this }
        export interface Text extends Base { min(length: number): this }
        export const Text: { new (): Text } = make()
        export function text(): Text { return new Text() }",
    );
    let code = "import * as z from 'lib'\nconst name: z.Text = z.text().optional().min(1)\nnew z.Text().min(2)";
    assert_eq!(uses(&session, code), "Named:Text Called:text Called:optional Called:min Called:Text Called:min");
}

#[test]
fn props_annotated_literals_and_destructured_results_link() {
    let session = library(
        "import type { FC } from 'react'
        export interface Options { retry?: number }
        export enum Mode { Fast }
        export const Panel: FC<{ title: string; options?: Options }> = () => null
        export const useData = <T,>(): { data: T; reload(): void } => load()",
    );
    let code = "import { Panel, Mode, useData, type Options } from 'lib'
        const { data, reload } = useData()
        reload()
        const options = { retry: Mode.Fast } satisfies Options;
        <Panel title='' options={{ retry: 1 }}></Panel>";
    assert_eq!(
        uses(&session, code),
        "Imported:Panel Imported:Mode Imported:useData Imported:Options Named:data Named:reload Called:useData \
         Called:reload Passed:retry Named:Mode Named:Fast Named:Options Called:Panel Passed:title Passed:options Passed:retry"
    );
}

#[test]
fn untyped_commonjs_links_by_what_it_reads() {
    let source = "class Pool { constructor({ size, retry: { delay } = {} }) { this.idle = 0 } }
        function connect(url, options) { return new Pool(options.pool) }
        module.exports = { Pool, connect }";
    let session = load(&[("package.json", r#"{ "name": "lib", "main": "index.js" }"#), ("index.js", source)]);
    let code = "const { Pool } = require('lib')
        new Pool({ size: 1, retry: { delay: 2 } }).idle
        ;(await import('lib')).connect('', { pool: {} })";
    assert_eq!(
        uses(&session, code),
        "Named:Pool Called:Pool Passed:size Passed:retry Passed:delay Named:idle Called:connect Passed:pool"
    );
}

#[test]
fn fragments_are_repaired_at_their_own_offsets() {
    let session =
        library("export function start(options: { port?: number; host?: string }) {}\nexport const Tab = () => 0");
    let both = "Called:start? Passed:port? Passed:host?";
    for (code, expected) in [
        ("\u{feff}start({\r\n  port: …,\r\n  ...\r\n  host: 'é', ... })", both),
        ("server: start({ port: 1 }),\nother: 2,", "Called:start? Passed:port?"),
        ("async mounted() {\n  start({ port: 1, host })\n}", both),
        ("$ npm install lib\nstart({\n  port: 1\n  host: '',", both),
        ("<Tab />\n<Tab />", "Called:Tab? Called:Tab?"),
    ] {
        assert_eq!(uses(&session, code), expected, "{code}");
    }
    let component = "<template><p>é</p></template>\n<script setup>\nimport { start } from 'lib'\n</script>";
    assert_eq!(fit_pages(&session, "vue", &[("a.md", &[component])]).0, "Imported:start");
}

#[test]
fn signatures_and_types_are_restated() {
    let session = library("export interface Options { port: number }\nexport function start(options: Options) {}");
    let code = "function start(options: object): void\ninterface Options { port: number; host: string }";
    let (uses, misfits) = fit_pages(&session, "ts", &[("api.md", &[code])]);
    assert_eq!(uses, "Restated:start? Restated:Options? Restated:port?");
    assert_eq!(misfits, ["MissingMember Options host at host"]);
}

#[test]
fn circular_types_and_values_come_to_an_end() {
    let session = library(
        "export interface A extends B { a: A }
        export interface B extends A {}
        type Deep<T> = Deep<T[]> | Deep<Deep<T>> | { key: T }
        export function take<T extends T>(deep: Deep<T>): A",
    );
    let code = "import { take } from 'lib'\nconst x = x.y, list = [{ list }]\ntake({}).a.none";
    assert_eq!(uses(&session, code), "Imported:take Called:take Named:a");
}
