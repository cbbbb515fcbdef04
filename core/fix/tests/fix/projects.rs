//! What one file's fix means for the others, and how files are written.

use std::io;
use std::sync::Arc;

use fallow_fix::Hold;
use fallow_host::{ErrorCode, Host, MemoryHost, SlashPath};

use crate::{Fixed, Flags, fix, fix_with, host, with_fixer};

const MAIN: (&str, &str) = ("main.ts", "import { used } from './a';\nconsole.log(used);\n");
const CHAIN: [(&str, &str); 3] = [
    MAIN,
    ("a.ts", "import { b, c } from './b';\nexport const used = c;\nexport const dead = () => b;\n"),
    ("b.ts", "export const b = 1;\nexport const c = 2;\n"),
];

#[test]
fn removal_spreads_from_file_to_file() {
    let fixed = fix(&[
        ("package.json", r#"{ "main": "main.ts", "dependencies": { "pad": "1" } }"#),
        MAIN,
        ("a.ts", "export { b, c as used } from './b';\n"),
        (
            "b.ts",
            "import pad from 'pad';\n\nexport const x = 1;\n\nexport const b = () => pad();\nexport const c = 2;\n",
        ),
    ]);
    fixed.changes(&[
        ("package.json", r#"{ "main": "main.ts", "dependencies": {} }"#),
        ("a.ts", "export { c as used } from './b';\n"),
        ("b.ts", "export const c = 2;\n"),
    ]);
    let lines: Vec<_> = fixed.report.fixes.iter().map(|fix| fix.target.line()).collect();
    assert_eq!(lines, [Some(1), Some(3), Some(5), None], "lines are those before the fix");
    assert!(fixed.report.needs_install);
}

#[test]
fn a_module_is_still_loaded_if_that_does_something() {
    let loud = ("b.ts", "go();\nexport const b = 1;\n");
    let after = [("a.ts", "import './b';\nexport const used = 1;\n"), ("b.ts", "go();\n\nexport {};\n")];
    fix(&[MAIN, loud, ("a.ts", "export { b } from './b';\nexport const used = 1;\n")]).changes(&after);
    fix(&[MAIN, loud, ("a.ts", "export * as b from './b';\nexport const used = 1;\n")]).changes(&after);
    fix(&[MAIN, loud, ("a.ts", "import { b } from './b';\nexport const used = 1, x = b;\n")]).changes(&after);
    fix(&[MAIN, loud, ("a.ts", "import { b } from './b';\nexport const used = 1, x: typeof b = 1;\n")])
        .changes(&[("a.ts", "export const used = 1;\n")]);
    fix(&[
        MAIN,
        ("a.ts", "import { b, T } from './b';\nexport const used: T = 1, x = b;\n"),
        ("b.ts", "import './c';\nexport const b = 1;\nexport type T = 1;\n"),
        ("c.ts", "go();\n"),
    ])
    .changes(&[
        ("a.ts", "import { T } from './b';\nimport './b';\nexport const used: T = 1;\n"),
        ("b.ts", "import './c';\nexport type T = 1;\n"),
    ]);
}

#[test]
fn global_types_stay_in_the_program() {
    fix(&[
        MAIN,
        ("tsconfig.json", r#"{ "files": ["main.ts"] }"#),
        ("a.ts", "import type { T } from './b';\nexport const used = 1;\nexport type U = T;\n"),
        ("b.ts", "declare global { var flag: 1 }\nexport type T = 1;\n"),
    ])
    .changes(&[
        ("a.ts", "import type {} from './b';\nexport const used = 1;\n"),
        ("b.ts", "declare global { var flag: 1 }\n\nexport {};\n"),
    ]);
}

#[test]
fn a_type_that_declaration_files_may_name_stays_exported() {
    let a = "export class Shown {}\nexport class Hidden {}\nconst size = (): number => new Hidden().size;\nexport const used = [new Shown(), size];\n";
    fix(&[MAIN, ("a.ts", a), ("tsconfig.json", r#"{ "compilerOptions": { "declaration": true } }"#)])
        .changes(&[("a.ts", &a.replace("export class Hidden", "class Hidden"))])
        .holds(&[Hold::DeclarationEmit]);
}

#[test]
fn the_last_assignment_to_a_union_stays() {
    let a = "let hook: Hook | undefined = undefined;\nexport const set = (to: Hook) => { hook = to };\nexport const used = () => hook as Hook;\n";
    fix(&[MAIN, ("a.ts", a)]).changes(&[]).holds(&[Hold::NarrowedType]);
}

#[test]
fn enum_members_keep_their_values() {
    let case = |before: &str, after: &str| {
        fix(&[("main.ts", "import { E } from './a';\nconsole.log(E.B, E.D);\n"), ("a.ts", before)])
            .changes(&[("a.ts", after)]);
    };
    case("export enum E { A, B, C, D, F }\n", "export enum E { B = 1, D = 3 }\n");
    case(
        "export const enum E {\n  /** Doc. */\n  A = -5,\n  B,\n  D,\n}\n",
        "export const enum E {\n  B = -4,\n  D,\n}\n",
    );
    case("export enum E { A = 1 << 2, B, D = 'd', F = 'f' }\n", "export enum E { B = 5, D = 'd' }\n");
    case("export enum E { A = 2 * 3, B, D }\n", "export enum E { B = (2 * 3) + 1, D }\n");
}

#[test]
fn enum_members_stay_when_types_or_numbers_stand_for_them() {
    let uses = [
        "const names: Record<E, string> = { 0: 'a', 1: 'b', 2: 'c' };",
        "const names: { [key in E]?: string } = { 1: 'b' };",
        "const text: `${E}` = '1';",
        "const key: keyof typeof E = 'B';",
        "const both: E[] = [1, 2];",
        "console.log(E[1]);",
        "const show = (e: E) => (e === E.A ? '' : e.toFixed());",
        "const is = (e: E) => e === 1;\nis(2);",
    ];
    for code in uses {
        let main = format!("import {{ E }} from './a';\nconsole.log(E.A);\n{code}\n");
        let fixed = fix(&[("main.ts", &main), ("a.ts", "export enum E { A, B, C }\n")]);
        assert_eq!(fixed.report.diff, "", "{code}");
    }
    let a = ("a.ts", "export enum E { A, B = A + 1 }\n");
    fix(&[("main.ts", "import { E } from './a';\nconsole.log(E.B);\n"), a]).changes(&[]);
    fix(&[("main.ts", "import type { E } from './a';\nexport let e: E;\n"), ("a.ts", "export enum E { A, B }\n")])
        .changes(&[]);
}

#[test]
fn files_that_stay_keep_what_they_import() {
    let a = ("a.ts", "export const used = 1;\nexport const b = 2;\n");
    let user = ("old/user.ts", "import { b } from '../a';\nconsole.log(b);\nexport const idle = 1;\n");
    let kept = fix(&[MAIN, a, user]);
    kept.changes(&[]).holds(&[Hold::KeptImport]);
    assert_eq!(kept.report.unused_files_kept, 1);
    fix(&[MAIN, a, user, (".fallowrc.json", r#"{ "ignorePatterns": ["old/**"] }"#)])
        .changes(&[])
        .holds(&[Hold::KeptImport]);
    fix_with(host(&[MAIN, a, user]), Flags { show_cascade: true, ..Flags::default() })
        .changes(&[("old/user.ts", "import { b } from '../a';\nconsole.log(b);\n")]);

    let deleting = Flags { delete_files: true, ..Flags::default() };
    fix_with(host(&[MAIN, a, user]), deleting)
        .changes(&[("old/user.ts", "(deleted)"), ("a.ts", "export const used = 1;\n")]);
    let keeper = ("keeper.ts", "// fallow-ignore-file unused-file\nimport './old/user';\n");
    fix_with(host(&[MAIN, a, user, keeper]), deleting).changes(&[]);
}

#[test]
fn an_automatic_import_counts_like_a_written_one() {
    let files = [
        ("package.json", r#"{ "private": true, "dependencies": { "nuxt": "3" } }"#),
        ("nuxt.config.ts", "export default defineNuxtConfig({});\n"),
        ("app.vue", "<template><p /></template>\n<script setup>useShown()</script>\n"),
        ("components/Idle.vue", "<script setup>useLog()</script>\n"),
        ("composables/log.ts", "export function useShown() {}\nexport function useLog() {}\n"),
    ];
    fix(&files).changes(&[]).holds(&[Hold::KeptImport]);
    fix_with(host(&files), Flags { delete_files: true, ..Flags::default() })
        .changes(&[("components/Idle.vue", "(deleted)"), ("composables/log.ts", "export function useShown() {}\n")]);
}

#[test]
fn a_file_that_the_compiler_needs_is_not_deleted() {
    let files = [
        ("tsconfig.json", r#"{ "files": ["main.ts", "listed.ts"], "include": ["lib"] }"#),
        ("main.ts", "export const one = shared();\n"),
        ("listed.ts", "export const a = 1;\n"),
        ("lib/globals.ts", "function shared() {}\n"),
    ];
    fix_with(host(&files), Flags { delete_files: true, ..Flags::default() }).changes(&[]);
}

#[test]
fn production_mode_does_not_break_tests() {
    let files = [
        ("package.json", r#"{ "main": "main.ts", "devDependencies": { "vitest": "1" } }"#),
        MAIN,
        ("a.ts", "export const used = 1;\nexport const tested = 2;\nexport const dead = 3;\n"),
        ("a.test.ts", "import { test } from 'vitest';\nimport { tested } from './a';\ntest(tested);\n"),
    ];
    fix_with(host(&files), Flags { production: true, ..Flags::default() })
        .changes(&[("a.ts", "export const used = 1;\nexport const tested = 2;\n")])
        .holds(&[Hold::TestImporter]);
}

#[test]
fn a_gap_holds_back_only_what_it_could_use() {
    fix(&[
        ("main.ts", "import { used } from './a';\nimport './broken';\nconsole.log(used);\n"),
        ("a.ts", "export const used = 1;\nexport const dead = 2;\n"),
        ("broken.ts", "import { b } from './b';\nconst = {;\n"),
        ("b.ts", "import './c';\nexport const b = 1;\n"),
        ("c.ts", ""),
    ])
    .changes(&[("a.ts", "export const used = 1;\n")]);
}

#[test]
fn encodings_and_line_ends_survive() {
    let (before, after) = (
        "\u{feff}export const é = 1;\r\nexport const used = 'é';\n// x\r\n",
        "\u{feff}export const used = 'é';\n// x\r\n",
    );
    let with = |bytes: Vec<u8>| fix_with(host(&[MAIN]).with_file("a.ts", bytes), Flags::default());
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(with(before.into()).text("a.ts"), after);
    assert_eq!(with(utf16(before)).bytes("a.ts"), Some(utf16(after)));
    with(b"// caf\xe9\nexport const used = 1, a = 2;\n".into()).changes(&[]).holds(&[Hold::Unsupported]);
    fix(&[("main.ts", "import './a';\n"), ("a.ts", "go();\r\nexport const a = 1;\r\n")])
        .changes(&[("a.ts", "go();\r\n\r\nexport {};\r\n")]);
}

#[test]
fn a_file_that_changed_is_skipped_with_all_that_rests_on_it() {
    let host = Arc::new(host(&CHAIN));
    let newer = format!("{}// newer\n", CHAIN[1].1);
    let report = with_fixer(host.clone(), Flags::default(), |fixer| {
        let plan = fixer.plan().unwrap();
        host.write(&host.cwd().join("a.ts"), newer.as_bytes()).unwrap();
        fixer.apply(&plan, false).unwrap()
    });
    let fixed = Fixed { host, report };
    fixed.changes(&[]).holds(&[Hold::ContentChanged]);
    assert_eq!((fixed.text("a.ts"), fixed.text("b.ts")), (newer, CHAIN[2].1.to_owned()));
}

/// Refuses to write b.ts.
struct Locked(MemoryHost);

impl Host for Locked {
    fallow_host::forward!(0: make_dirs, read, list, kind, real_path, run, cwd, env);

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        if path.file_name() == "b.ts" {
            Err(io::ErrorKind::PermissionDenied.into())
        } else {
            self.0.write_staged(path, bytes, staging)
        }
    }
    fn clock_ms(&self) -> f64 {
        0.0
    }
}

#[test]
fn a_failed_write_takes_the_others_back() {
    let host = Arc::new(Locked(host(&CHAIN)));
    let error =
        with_fixer(host.clone(), Flags::default(), |fixer| fixer.apply(&fixer.plan().unwrap(), false).unwrap_err());
    assert_eq!(
        (error.code, error.message.as_str()),
        (ErrorCode::WriteFailed, "cannot write b.ts: permission is denied")
    );
    assert_eq!(host.read_text(&host.cwd().join("a.ts"), u64::MAX).unwrap(), CHAIN[1].1);
}
