//! Files that ran through a compiler or a bundler.

use std::fs;

use fallow_captures::ResolutionStatus;
use serde_json::{Value, json};

use crate::{FORMS, Folder, calls};

const MAIN: &str = "import './forms'; import { used } from './library'; used(1 as number);";
const LIBRARY: &str = "export function used(n: number) { globalThis.n = n }\nexport function dropped() { return 2 }\n";

fn project() -> Folder {
    Folder::new(&[("src/main.ts", MAIN), ("src/forms.ts", FORMS), ("src/library.ts", LIBRARY)])
}

fn bundle(folder: &Folder, options: &str) {
    folder.build(&format!(
        "require('esbuild').buildSync({{ entryPoints: ['src/main.ts'], outfile: 'dist/app.js', bundle: true,
            sourcemap: true, {options} }})"
    ));
}

fn compile(folder: &Folder, target: &str) {
    folder.build(&format!(
        "const ts = require('typescript'); ts.createProgram(['src/main.ts'], {{ outDir: 'dist', sourceMap: true,
            module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.{target}, noLib: true, types: [] }}).emit()"
    ));
}

fn forget_cached_maps(folder: &Folder) {
    folder.rewrite_captures(|capture| drop(capture.as_object_mut().unwrap().remove("source-map-cache")));
}

fn rewrite_map(folder: &Folder, change: impl Fn(&mut Value)) {
    let mut map = serde_json::from_str(&folder.text("dist/app.js.map")).unwrap();
    change(&mut map);
    folder.write("dist/app.js.map", map.to_string());
}

#[test]
fn counts_agree_through_a_bundle_with_the_map_in_the_capture_or_on_disk() {
    for options in [
        "",
        "minify: true",
        "minify: true, keepNames: true, target: 'es2016'",
        "sourcemap: 'inline'",
        "sourcemap: 'external'",
        "sourcesContent: false",
    ] {
        let folder = project();
        bundle(&folder, options);
        let counted = folder.record("dist/app.js");
        for _ in ["in the capture", "on disk"] {
            let seen = folder.read();
            seen.assert_agrees("src/forms.ts", &counted);
            assert_eq!(seen.calls("src/library.ts"), calls([("used", Some(1)), ("dropped", None)]), "{options}");
            assert_eq!(seen.functions("src/library.ts")["used"].mapping, Some(ResolutionStatus::Resolved));
            forget_cached_maps(&folder);
        }
    }
}

#[test]
fn counts_agree_through_typescript_with_a_bom_and_crlf() {
    for target in ["ES2022", "ES2015"] {
        let folder = project();
        folder.write("src/forms.ts", format!("\u{feff}{}", FORMS.replace('\n', "\r\n")));
        compile(&folder, target);
        let counted = folder.record("dist/main.js");
        folder.read().assert_agrees("src/forms.ts", &counted);
    }
}

/// Compiles on load, as tsx does.
const LOADER: &str =
    "require.extensions['.ts'] = (module, sourcefile) => module._compile(require('esbuild').transformSync(
            require('fs').readFileSync(sourcefile, 'utf8'), { loader: 'ts', format: 'cjs', sourcefile, keepNames: true,
            minifyWhitespace: true, sourcemap: 'inline' }).code, sourcefile); require('../src/main.ts')";

#[test]
fn a_file_compiled_on_load_needs_the_map_in_the_capture() {
    let folder = project();
    folder.write("node_modules/loader.cjs", LOADER);
    let counted = folder.record("node_modules/loader.cjs");
    let seen = folder.read();
    seen.assert_agrees("src/forms.ts", &counted);
    assert_eq!(seen.calls("src/library.ts"), calls([("used", Some(1)), ("dropped", Some(0))]));

    forget_cached_maps(&folder);
    let seen = folder.read();
    let used = seen.functions("src/library.ts")["used"];
    assert_eq!((used.calls, used.mapping), (None, Some(ResolutionStatus::Unresolved)));
    assert!(seen.observations.problems.iter().any(|problem| problem.path == "src/library.ts"));
}

#[test]
fn bundles_add_up_and_need_no_build_on_disk() {
    let folder = project();
    for options in ["", "minify: true"] {
        bundle(&folder, options);
        folder.record("dist/app.js");
    }
    fs::remove_dir_all(folder.root.join("dist")).unwrap();
    folder.relocate("file:///app");
    assert_eq!(folder.read().calls("src/library.ts")["used"], Some(2));
}

#[test]
fn an_inlined_function_is_unknown() {
    let folder = Folder::new(&[("src/main.ts", "function same(n) { return n }\nglobalThis.n = same(globalThis.n)")]);
    bundle(&folder, "minify: true");
    folder.record("dist/app.js");
    assert_eq!(folder.read().calls("src/main.ts"), calls([("same", None)]));
}

#[test]
fn index_maps_source_roots_and_webpack_names_lead_to_the_files() {
    let changes: [fn(&mut Value); 3] = [
        |map| {
            *map = json!({ "version": 3, "sections": [{ "offset": { "line": 0, "column": 0 }, "map": map.clone() }] })
        },
        |map| {
            map["sources"] = json!(["forms.ts", "library.ts", "main.ts"]);
            map["sourceRoot"] = json!("../src/");
        },
        |map| {
            map["sources"] = json!([
                "webpack://@my/app/./src/forms.ts",
                "webpack:///./src/library.ts?1f",
                "webpack://app/src/main.ts"
            ])
        },
    ];
    for change in changes {
        let folder = project();
        folder.write("package.json", r#"{ "name": "@my/app" }"#);
        bundle(&folder, "sourcesContent: false");
        rewrite_map(&folder, change);
        let counted = folder.record("dist/app.js");
        for _ in ["in the capture", "on disk"] {
            let seen = folder.read();
            seen.assert_agrees("src/forms.ts", &counted);
            assert_eq!(seen.calls("src/library.ts")["used"], Some(1));
            forget_cached_maps(&folder);
        }
    }
}

#[test]
fn a_map_of_lines_alone_is_a_fallback() {
    let text = "function one() {\n  return 1\n}\none()\n";
    let folder = Folder::new(&[("src/a.js", text), ("dist/app.js", &format!("{text}//# sourceMappingURL=app.js.map"))]);
    let map = json!({ "version": 3, "sources": ["../src/a.js"], "names": [], "mappings": "AAAA;AACA;AACA;AACA" });
    folder.write("dist/app.js.map", map.to_string());
    folder.record("dist/app.js");
    let one = folder.read().functions("src/a.js")["one"];
    assert_eq!((one.calls, one.mapping), (Some(1), Some(ResolutionStatus::Fallback)));
}

#[test]
fn an_edited_source_is_stale_with_or_without_its_text_in_the_map() {
    for (options, from, to) in [
        ("", "return 2", "return 3"),
        ("sourcesContent: false", "export function used", "// Why.\nexport function used"),
    ] {
        let folder = project();
        bundle(&folder, options);
        let counted = folder.record("dist/app.js");
        folder.edit("src/library.ts", from, to);
        let seen = folder.read();
        seen.assert_left_out("src/library.ts");
        seen.assert_agrees("src/forms.ts", &counted);
    }
}

#[test]
fn a_new_build_or_a_lost_map_is_a_problem() {
    let folder = project();
    bundle(&folder, "");
    folder.record("dist/app.js");
    forget_cached_maps(&folder);
    bundle(&folder, "minify: true");
    let seen = folder.read();
    assert_eq!(seen.stale(), ["src/forms.ts", "src/library.ts", "src/main.ts"]);
    assert!(seen.observations.problems[0].message.contains("new build"));

    fs::remove_file(folder.root.join("dist/app.js.map")).unwrap();
    let observations = folder.read().observations;
    assert_eq!((observations.files, observations.unmatched_scripts), (vec![], vec!["dist/app.js".to_owned()]));
    assert!(observations.problems[0].message.contains("dist/app.js.map: it does not exist"));
}

#[test]
fn a_browser_capture_carries_its_text_and_a_web_address() {
    for options in ["", "sourcemap: 'inline'"] {
        let folder = project();
        bundle(&folder, options);
        let counted = folder.record("dist/app.js");
        let capture: Value = serde_json::from_str(&folder.text(&folder.captures()[0])).unwrap();
        let is_app = |script: &&Value| script["url"].as_str().unwrap().ends_with("app.js");
        let functions = &capture["result"].as_array().unwrap().iter().find(is_app).unwrap()["functions"];
        let script = json!({ "source": folder.text("dist/app.js"), "functions": functions, "url": "https://app.example/app.js?v=1" });
        folder.write("page.json", json!([script]).to_string());
        folder.try_read("page.json", None).unwrap().assert_agrees("src/forms.ts", &counted);
    }
}
