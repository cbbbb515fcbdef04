//! Imports between zones, and files without one.

use serde_json::json;

use crate::{findings, project, report, rows, run, two_zones};

const DB: (&str, &str) = ("src/db/rows.ts", "export const rows = [], more = [];\nexport type Row = 1;\n");

#[test]
fn every_way_of_importing_crosses_the_boundary() {
    let tsconfig = ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@db/*": ["./src/db/*"]}}}"#);
    for (file, code) in [
        ("a.ts", "import { rows } from '../db/rows'"),
        ("a.ts", "import '../db/rows'"),
        ("a.ts", "import type { Row } from '../db/rows'"),
        ("a.ts", "type A = import('../db/rows').Row"),
        ("a.ts", "import db = require('../db/rows')"),
        ("a.ts", "export { rows } from '../db/rows'"),
        ("a.ts", "export * from '../db/rows'"),
        ("a.ts", "const load = () => import('@db/rows')"),
        ("a.ts", "import.meta.glob('../db/*.ts')"),
        ("a.ts", "new Worker(new URL('../db/rows.ts', import.meta.url))"),
        ("a.cjs", "const { rows } = require('../db/rows')"),
        ("a.vue", "<script setup>import { rows } from '../db/rows'</script>"),
        ("a.svelte", "<script>import { rows } from '../db/rows'</script>"),
        ("größe a.ts", "\u{feff}import { rows } from '../db/rows';\r\n"),
    ] {
        let path = format!("src/ui/{file}");
        let host = project(&two_zones(), &[DB, tsconfig, (&path, code)]);
        let found = findings(host, "boundary_violations", "from_path line to_path from_zone to_zone");
        assert_eq!(found, [format!("{path} 1 src/db/rows.ts ui db")], "{code}");
    }
}

#[test]
fn a_workspace_package_is_the_zone_of_its_files() {
    let config = json!({ "boundaries": {
        "zones": [{ "name": "pkg", "autoDiscover": ["packages"] }], "rules": [{ "from": "pkg" }],
    } });
    let files = [
        ("package.json", r#"{"workspaces": ["packages/*"]}"#),
        ("packages/db/package.json", r#"{"name": "@shop/db", "main": "index.ts"}"#),
        ("packages/db/index.ts", "export const rows = []"),
        ("packages/ui/package.json", r#"{"name": "@shop/ui", "dependencies": {"@shop/db": "*"}}"#),
        ("packages/ui/index.ts", "import { rows } from '@shop/db'"),
    ];
    assert_eq!(findings(project(&config, &files), "boundary_violations", "from_zone to_zone"), ["pkg/ui pkg/db"]);
}

#[test]
fn own_zones_unzoned_files_and_zones_without_a_rule_pass() {
    let files = [
        ("src/ui/a.ts", "import './b'; import '../loose'"),
        ("src/ui/b.ts", ""),
        ("src/loose.ts", "import './db/rows'"),
        ("src/db/rows.ts", "import '../ui/b'"),
    ];
    let outcome = run(project(&two_zones(), &files), "dead-code --boundary-violations");
    assert_eq!(outcome.exit_code, 0, "{}", outcome.stdout);
}

#[test]
fn type_only_means_written_with_type() {
    let mut config = two_zones();
    config["boundaries"]["rules"][0]["allowTypeOnly"] = json!(["db"]);
    let files = [
        DB,
        ("src/ui/a.ts", "import type { Row } from '../db/rows'; export { type Row as R } from '../db/rows'"),
        ("src/ui/b.ts", "import { type Row } from '../db/rows'"),
        ("src/ui/c.ts", "import { Row } from '../db/rows'; let row: Row"),
        (
            "src/ui/d.ts",
            "import type { Row } from '../db/rows'\nimport {\n  type Row as R,\n  rows\n} from '../db/rows'",
        ),
    ];
    let found = findings(project(&config, &files), "boundary_violations", "from_path line");
    assert_eq!(found, ["src/ui/c.ts 1", "src/ui/d.ts 2"]);
}

#[test]
fn a_barrel_does_not_hide_where_a_name_comes_from() {
    let files = [
        DB,
        ("src/all.ts", "export * from './loop'; export * from './db/rows'; export const own = 1"),
        ("src/loop.ts", "export * from './all'"),
        ("src/open.ts", "export * from './db/rows'; export const own = 1"),
        ("src/ui/a.ts", "import { rows } from '../open'"),
        ("src/ui/b.ts", "import * as all from '../open'; all.rows"),
        ("src/ui/c.ts", "import { own } from '../open'"),
        ("src/ui/d.ts", "export { rows } from '../db/rows'"),
        ("src/ui/e.ts", "import { rows } from './d'"),
        ("src/ui/f.ts", "import { rows } from '../all'"),
    ];
    assert_eq!(
        findings(project(&two_zones(), &files), "boundary_violations", "from_path via_path"),
        ["src/ui/a.ts src/open.ts", "src/ui/b.ts src/open.ts", "src/ui/d.ts", "src/ui/f.ts src/all.ts"]
    );
}

#[test]
fn a_faulty_barrel_is_reported_once() {
    let files = [
        ("src/presentation/a.ts", "import { rows } from '../application'"),
        ("src/application/index.ts", "export { rows } from '../infrastructure/rows'"),
        ("src/infrastructure/rows.ts", "export const rows = []"),
    ];
    let host = project(&json!({ "boundaries": { "preset": "layered" } }), &files);
    assert_eq!(findings(host, "boundary_violations", "from_path"), ["src/application/index.ts"]);
}

#[test]
fn other_zones_import_only_public_files() {
    let config = json!({ "boundaries": { "preset": "bulletproof", "presetPublicFiles": true } });
    let files = [
        ("src/app/a.ts", "import { total } from '../features/[cart]'"),
        ("src/app/b.ts", "import { total } from '../features/[cart]/total'"),
        ("src/features/[cart]/index.ts", "export * from './total'"),
        ("src/features/[cart]/total.ts", "export const total = 1"),
        ("src/features/user/index.ts", "import '../[cart]'"),
    ];
    assert_eq!(
        findings(project(&config, &files), "boundary_violations", "from_path to_zone reason public_files"),
        [
            "src/app/b.ts features/[cart] internal_file [src/features/[cart]/index.ts]",
            "src/features/user/index.ts features/[cart]"
        ]
    );
}

#[test]
fn coverage_reports_files_in_no_zone() {
    let mut config = two_zones();
    config["boundaries"]["coverage"] = json!({ "requireAllFiles": true, "allowUnmatched": ["scripts/**"] });
    let files =
        [DB, ("src/loose.ts", ""), ("scripts/a.ts", ""), ("src/kept.ts", "// fallow-ignore-file boundary-violation")];
    assert_eq!(findings(project(&config, &files), "boundary_coverage_violations", "path line"), ["src/loose.ts 1"]);
}

#[test]
fn a_comment_hides_a_violation_and_ignore_findings_does_not() {
    let mut config = two_zones();
    config["ignoreFindings"] = json!(["src/**"]);
    let files = [
        DB,
        ("src/ui/a.ts", "// fallow-ignore-next-line boundary-violation\nimport {\n  rows\n} from '../db/rows'"),
        ("src/ui/b.ts", "import { rows } from '../db/rows'\nimport { more } from '../db/rows'"),
    ];
    let answer = report(project(&config, &files), "dead-code");
    assert_eq!(rows(&answer["boundary_violations"], "from_path line"), ["src/ui/b.ts 1"]);
    assert_eq!(answer["stale_suppressions"], json!([]));
}
