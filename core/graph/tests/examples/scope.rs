//! Where imports lead, and where free names come from.

use crate::{fit_pages, library, load};

const SOURCE: &str = "export class QueryClient { clear() {} }
    export class App { get(handler: (context: { text(): void }) => void) {} }
    export function text() {}
    export class Request {}";

#[test]
fn a_free_name_means_the_latest_binding_before_it() {
    let session = library(SOURCE);
    let first = "import { App, QueryClient } from 'lib'\nconst it = new App()\nit.get(f)\nconst it = new QueryClient()";
    let uses = |blocks: &[&str]| fit_pages(&session, "js", &[("a.md", blocks)]).0;
    assert_eq!(uses(&[first]), "Imported:App Imported:QueryClient Called:App Called:get Called:QueryClient");
    assert_eq!(uses(&[first, "it.clear()"]), "Called:clear");
}

#[test]
fn other_free_names_are_assumed() {
    let session = library(SOURCE);
    let others: [(&str, &[&str]); 2] = [
        ("docs/a.md", &["import * as z from 'lib'\nconst server = new z.App()\nserver.get((c) => c)"]),
        ("docs/other/a.md", &["import * as z from 'zod'"]),
    ];
    let fit = |path, code| fit_pages(&session, "js", &[others[0], others[1], (path, &[code])]);
    assert_eq!(fit("docs/b.md", "z.text()").0, "Called:text?");
    assert_eq!(fit("docs/other/b.md", "z.text()").0, "");
    assert_eq!(
        fit("docs/b.md", "server.get(f), c.text(), queryClient.clear()").0,
        "Called:get? Called:text? Called:clear?"
    );
    assert_eq!(fit("docs/b.md", "function plugin(server) { server.get(f) }").0, "Called:get?");
    assert_eq!(fit("docs/b.md", "this.queryClient.clear()").0, "Called:clear?");
    assert_eq!(fit("docs/b.md", "new App(), new Request(), print(text)").0, "Called:App?");
    assert_eq!(
        fit("docs/b.md", "z.gone(), removed()").1,
        ["MissingExport lib gone at gone", "MissingExport lib removed at removed"]
    );
}

#[test]
fn comments_see_the_names_of_their_file() {
    let session = library("function hidden(options: { deep: boolean }) {}\nexport const shown = () => hidden");
    assert_eq!(
        fit_pages(&session, "ts", &[("src/index.ts", &["hidden({ deep: true })"])]).0,
        "Called:hidden Passed:deep"
    );
}

#[test]
fn a_specifier_means_the_published_package_from_anywhere() {
    let session = load(&[
        ("package.json", r#"{ "private": true, "workspaces": ["docs", "packages/*"] }"#),
        ("docs/package.json", r#"{ "name": "docs", "private": true, "dependencies": { "lib": "npm:lib@1" } }"#),
        ("fixtures/lib/package.json", r#"{ "name": "lib", "main": "index.js" }"#),
        ("fixtures/lib/index.js", "export const fake = 1"),
        ("packages/lib/package.json", r#"{ "name": "lib", "exports": { "./*": "./dist/*.js", "./own": null } }"#),
        ("packages/lib/src/tools.ts", "export { real as renamed } from './own'"),
        ("packages/lib/src/own.ts", "export const real = 1"),
    ]);
    for page in ["docs/a.md", "fixtures/lib/a.md", ""] {
        let (uses, misfits) =
            fit_pages(&session, "js", &[(page, &["import { renamed } from 'lib/tools'\nimport 'lib/own'"])]);
        assert_eq!(uses, "Imported:renamed=real");
        assert_eq!(misfits, ["!MissingModule lib lib/own at lib"]);
    }
}

#[test]
fn a_name_for_several_entry_points_is_only_sure_to_lack_what_all_lack() {
    let session = load(&[
        ("package.json", r#"{ "name": "lib", "exports": { ".": "./index.ts", "./mini": "./mini.ts" } }"#),
        ("index.ts", "export const big = 1"),
        ("mini.ts", "export const small = 1"),
    ]);
    let pages: [(&str, &[&str]); 2] =
        [("a.md", &["import * as z from 'lib/mini'"]), ("b.md", &["import * as z from 'lib'", "z.small, z.gone"])];
    assert_eq!(
        fit_pages(&session, "js", &pages).1,
        ["MissingExport lib small at small", "!MissingExport lib gone at gone"]
    );
}
