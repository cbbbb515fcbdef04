// Projects on disk for one test run.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fallow-test-")));
// One test runs as another user.
chmodSync(scratch, 0o755);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

let count = 0;

/** Writes `files` (text, bytes, or an object for JSON) into a new folder, and gives its path. */
export function project(files, name = "project") {
  const root = join(scratch, String(++count), name);
  mkdirSync(root, { recursive: true });
  writeFiles(root, files);
  return root;
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2));
  }
}

/** A git repository in which `files` are committed, and `changes` are not. */
export function repository(files, changes = {}) {
  const root = project(files);
  // Reports hold the time and the hash of the commit, and two copies of a project must report alike.
  const date = "2026-01-01T12:00:00Z";
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  for (const args of [["init"], ["add", "."], ["commit", "--message=Start"]]) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: root, env, stdio: "pipe" });
  }
  writeFiles(root, changes);
  return root;
}

/** Files that install this checkout's TypeScript in a project. */
export const TYPESCRIPT = {
  "node_modules/typescript/package.json": { name: "typescript", version: "6.0.0", bin: { tsc: "tsc" } },
  "node_modules/typescript/index.js": `module.exports = require(${JSON.stringify(createRequire(import.meta.url).resolve("typescript"))});`,
};

const zone = { start: { line: 1, column: 7 }, end: { line: 27, column: 1 } };
const SHOP_CAPTURE = {
  "src/shipping.ts": { path: "src/shipping.ts", statementMap: {}, s: {}, fnMap: { 0: { name: "shippingZone", decl: zone, loc: zone } }, f: { 0: 6000 } },
};

/** A project on which every one of `OPERATIONS` has something to say. */
export const newShop = () =>
  repository(SHOP, {
    ...TYPESCRIPT,
    ".git/info/exclude": "node_modules\ncapture.json\n",
    "capture.json": SHOP_CAPTURE,
    "src/tax.ts": `${SHOP["src/tax.ts"]}export const newVat = 22;\n`,
  });

const lines = (length, line) => Array.from({ length }, (_, index) => line(index)).join("\n");

const tally = (name) => `export function ${name}(orders: number[]) {
  let total = 0;
${lines(12, (index) => `  total += (orders[${index}] * ${index + 2}) % ${index + 7};`)}
  return total;
}
`;

export const CLEAN = {
  "package.json": { name: "clean", main: "src/index.ts" },
  "src/index.ts": "export const answer = 42;\n",
};

/** Something for every analysis to find, and one file that none can read. */
export const SHOP = {
  "package.json": {
    name: "shop",
    main: "src/index.ts",
    workspaces: ["packages/*"],
    scripts: { seed: "node scripts/seed.js" },
    dependencies: { "left-pad": "1.3.0", "@shop/money": "*" },
    devDependencies: { "is-odd": "3.0.1", typescript: "6.0.3" },
  },
  "tsconfig.json": { compilerOptions: { paths: { "~/*": ["./src/*"] } } },
  "packages/money/package.json": { name: "@shop/money", main: "index.ts" },
  "packages/money/index.ts": "export const cents = 100;\n",
  "README.md": '# Shop\n\n```ts\nimport { cents, euros } from "@shop/money";\n```\n',
  "crash.txt": "Error: no zone\n    at shippingZone (/app/src/shipping.ts:2:3)\n",
  "knip.json": { ignore: ["scripts/**"] },
  "scripts/seed.js": "console.log('seeded', eval(process.argv[2]));\n",
  "src/index.ts": `import { cents } from "@shop/money";
import { vat } from "~/tax.js";
import { cartTotal } from "./cart";
import { invoiceTotal } from "./invoice";
import { shippingZone } from "./shipping";
import { ping } from "./ping";
import "./missing";
import "not-listed";
console.log(cents, vat, cartTotal, invoiceTotal, shippingZone, ping);
`,
  "src/tax.ts": "export const vat = 21;\nexport const oldVat = 19;\nexport type Rate = number;\n",
  "src/cart.ts": tally("cartTotal"),
  "src/invoice.ts": tally("invoiceTotal"),
  "src/shipping.ts": `export function shippingZone(code: number) {
${lines(25, (index) => `  if (code === ${index}) return "zone ${index}";`)}
}
`,
  "src/ping.ts": 'import { pong } from "./pong";\nexport const ping = (): unknown => pong;\n',
  "src/pong.ts": 'import { ping } from "./ping";\nexport const pong = (): unknown => ping;\n',
  "src/orphan.ts": "export const forgotten = true;\n",
  "src/broken.ts": "export const = {;\n",
};

/** The shop with something for security, flags and styling too, and a change to it for an audit and the docs. */
export const BUSY_SHOP = {
  ...SHOP,
  "src/index.ts": `${SHOP["src/index.ts"]}export { used } from "./server";\nimport "./theme.css";\nimport "./Badge.vue";\n`,
  "src/server.ts": `import { exec } from "node:child_process";
// cafe

export function used(req) {
  if (process.env.FEATURE_ECHO) exec("echo " + req.query.text);
}
`,
  "src/theme.css": ":root {\n  --brand: #c00;\n}\n.badge {\n  color: var(--brand);\n}\n",
  "src/Badge.vue": '<script setup>\nconst text = "new";\n</script>\n<template>\n  <b class="badge">{{ text }}</b>\n</template>\n',
};
export const BUSY_SHOP_CHANGE = {
  "src/tax.ts": `${SHOP["src/tax.ts"]}export const newVat = 22;\n`,
  "packages/money/index.ts": "export const pennies = 100;\n",
};

/** Enough unused files that the report outgrows any pipe, and the analysis any ping. */
export const CROWD_SIZE = 3000;
export const CROWD = {
  ...CLEAN,
  ...Object.fromEntries(Array.from({ length: CROWD_SIZE }, (_, index) => [`src/f${index}.ts`, tally(`f${index}`)])),
};

/**
 * Each operation by its three names, its type, and the `params` and `flags` under which all three answer alike.
 * One of them edits the project, so each call needs a `newShop()`.
 */
export const OPERATIONS = [
  { command: ["dead-code"], tool: "analyze", function: "analyze", type: "CheckOutput" },
  { command: ["dead-code", "--changed-since", "HEAD"], tool: "check_changed", function: "checkChanged", type: "CheckOutput", params: { since: "HEAD" } },
  { command: ["architecture"], tool: "check_architecture", function: "checkArchitecture", type: "ArchitectureOutput" },
  { command: ["dupes"], tool: "find_dupes", function: "findDupes", type: "DupesOutput", flags: ["--no-fragments"] },
  { command: ["health"], tool: "check_health", function: "checkHealth", type: "HealthOutput" },
  { command: ["coverage", "analyze", "--runtime-coverage", "capture.json"], tool: "check_runtime_coverage", function: "checkRuntimeCoverage", type: "RuntimeCoverageOutput", params: { coverage: "capture.json" } },
  { command: ["coverage", "hot-paths", "--runtime-coverage", "capture.json"], tool: "get_hot_paths", function: "getHotPaths", type: "RuntimeListOutput", params: { coverage: "capture.json" } },
  { command: ["coverage", "blast-radius", "--runtime-coverage", "capture.json"], tool: "get_blast_radius", function: "getBlastRadius", type: "RuntimeListOutput", params: { coverage: "capture.json" } },
  { command: ["coverage", "importance", "--runtime-coverage", "capture.json"], tool: "get_importance", function: "getImportance", type: "RuntimeListOutput", params: { coverage: "capture.json" } },
  { command: ["coverage", "cleanup", "--runtime-coverage", "capture.json"], tool: "get_cleanup_candidates", function: "getCleanupCandidates", type: "RuntimeListOutput", params: { coverage: "capture.json" } },
  { command: ["audit", "--base", "HEAD"], tool: "audit", function: "audit", type: "AuditOutput", params: { base: "HEAD" } },
  { command: ["review", "--base", "HEAD"], function: "review", type: "ReviewOutput", params: { base: "HEAD" } },
  { command: ["decision-surface", "--base", "HEAD"], tool: "decision_surface", function: "decisionSurface", type: "DecisionSurfaceOutput", params: { base: "HEAD" } },
  { command: ["flags"], tool: "feature_flags", function: "featureFlags", type: "FeatureFlagsOutput" },
  { command: ["security", "--surface"], tool: "security_candidates", function: "securityCandidates", type: "SecurityOutput", params: { surface: true } },
  { command: ["inspect", "--symbol", "src/tax.ts:vat"], tool: "inspect_target", function: "inspectTarget", type: "InspectOutput", params: { target: { type: "symbol", file: "src/tax.ts", export_name: "vat" } } },
  { command: ["map", "--focus", "src"], tool: "map", function: "map", type: "MapOutput", params: { format: "json", focus: "src" } },
  { command: ["change-impact", "--changed"], tool: "change_impact", function: "changeImpact", type: "ChangeImpactOutput", params: { format: "json", changed: true } },
  { command: ["context", "shippingZone"], tool: "context", function: "context", type: "ContextOutput", params: { format: "json", target: "shippingZone" } },
  { command: ["trace", "src/tax.ts:vat", "--depth", "2"], tool: "trace", function: "trace", type: "TraceCallsOutput", params: { format: "json", from: "src/tax.ts:vat", depth: 2 } },
  { command: ["search", "vat"], tool: "search", function: "search", type: "SearchOutput", params: { format: "json", query: "vat" } },
  { command: ["docs", "check"], tool: "check_changes", function: "checkChanges", type: "CheckChangesOutput", params: {} },
  { command: ["docs", "impact"], tool: "docs_impact", function: "docsImpact", type: "DocsImpactOutput", params: {} },
  { command: ["docs", "clearance"], tool: "clearance", function: "clearance", type: "ClearanceOutput", params: {} },
  { command: ["docs", "pr", "--base", "HEAD"], function: "checkPullRequest", type: "CheckPullRequestOutput", params: { base: "HEAD" } },
  { command: ["docs", "for", "cents"], tool: "docs_for_symbol", function: "docsForSymbol", type: "DocsForSymbolOutput", params: { symbol: "cents" } },
  { command: ["docs", "audit"], tool: "audit_docs", function: "auditDocs", type: "AuditDocsOutput" },
  { command: ["docs", "read", "README.md#shop"], tool: "read_section", function: "readSection", type: "ReadSectionOutput", params: { section_id: "README.md#shop" } },
  { command: ["docs", "rank", "README.md#shop"], tool: "rank_sections", function: "rankSections", type: "RankSectionsOutput", params: { section_ids: ["README.md#shop"] } },
  { command: ["docs", "decisions", "README.md#shop"], tool: "decisions_for", function: "decisionsFor", type: "DecisionsForOutput", params: { target_id: "README.md#shop" } },
  { command: ["docs", "patch"], tool: "docs_patch", function: "docsPatch", type: "DocsPatchOutput", params: {} },
  { command: ["tokens"], tool: "get_token_blast_radius", function: "getTokenBlastRadius", type: "TokenBlastRadiusOutput" },
  { command: ["suppressions"], tool: "list_suppressions", function: "listSuppressions", type: "SuppressionsOutput" },
  { command: ["list"], tool: "project_info", function: "projectInfo", type: "ProjectInfoOutput" },
  { command: ["trace-export", "src/tax.ts:vat"], tool: "trace_export", function: "traceExport", type: "TraceExportOutput", params: { file: "src/tax.ts", export_name: "vat" } },
  { command: ["trace-symbol", "src/tax.ts:vat"], tool: "trace_symbol", function: "traceSymbol", type: "TraceSymbolOutput", params: { file: "src/tax.ts", export_name: "vat" } },
  { command: ["symbol-impact", "src/tax.ts:vat"], tool: "symbol_impact", function: "symbolImpact", type: "SymbolImpactOutput", params: { file: "src/tax.ts", export_name: "vat" } },
  { command: ["trace-file", "src/tax.ts"], tool: "trace_file", function: "traceFile", type: "TraceFileOutput", params: { file: "src/tax.ts" } },
  { command: ["trace-dependency", "@shop/money", "--sites"], tool: "trace_dependency", function: "traceDependency", type: "TraceDependencyOutput", params: { package_name: "@shop/money", sites: true } },
  { command: ["trace-clone", "src/cart.ts:8"], tool: "trace_clone", function: "traceClone", type: "TraceCloneOutput", params: { file: "src/cart.ts", line: 8 }, flags: ["--no-fragments"] },
  { command: ["trace-path", "src/index.ts", "src/pong.ts"], tool: "trace_import_path", function: "traceImportPath", type: "TraceImportPathOutput", params: { from: "src/index.ts", to: "src/pong.ts" } },
  { command: ["trace-error", "crash.txt", "--source", "crash"], tool: "trace_error", function: "traceError", type: "TraceErrorOutput", params: { trace: SHOP["crash.txt"], source: "crash" } },
  { command: ["impact-closure", "src/tax.ts"], tool: "impact_closure", function: "impactClosure", type: "ImpactClosureOutput", params: { path: "src/tax.ts" } },
  { command: ["impact"], tool: "impact", function: "impact", type: "ImpactAnswer" },
  { command: ["impact", "--all"], tool: "impact_all", function: "impactAll", type: "ImpactAllOutput" },
  { command: ["explain", "unused-export"], tool: "fallow_explain", function: "fallowExplain", type: "ExplainOutput", params: { issue_type: "unused-export" } },
  { command: ["recommend"], tool: "recommend", function: "recommend", type: "RecommendOutput" },
  { command: ["init"], function: "init", type: "InitOutput" },
  { command: ["hooks", "status"], function: "hooks", type: "HooksOutput" },
  { command: ["agent", "status"], function: "agent", type: "AgentOutput" },
  { command: ["migrate", "--dry-run"], function: "migrate", type: "MigrateOutput", params: { dry_run: true } },
  { command: ["config"], function: "config", type: "ConfigOutput" },
  { command: ["config-schema"], function: "configSchema", type: "PluginSchemaOutput" },
  { command: ["plugin-schema"], tool: "plugin_schema", function: "pluginSchema", type: "PluginSchemaOutput" },
  { command: ["fix", "--dry-run"], tool: "fix_preview", function: "fixPreview", type: "FixOutput" },
  { command: ["fix", "--yes"], tool: "fix_apply", function: "fixApply", type: "FixOutput" },
  { command: ["guard", "src/main.ts"], tool: "guard", function: "guard", type: "GuardOutput", params: { files: ["src/main.ts"] } },
  { command: ["list", "--boundaries"], tool: "list_boundaries", function: "listBoundaries", type: "ProjectInfoOutput" },
  { command: ["rule-pack-schema"], function: "rulePackSchema", type: "PluginSchemaOutput" },
  { command: [], function: "combined", type: "CombinedOutput", flags: ["--no-fragments"] },
];
