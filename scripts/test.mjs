// `npm test [-- step...]`: sets everything up, then runs every check, or the steps named.

import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { installChromium } from "./lib/chromium.mjs";
import { ENGINES } from "./lib/engines.mjs";
import { NO_FALKORDB, installFalkorDb } from "./lib/falkordb.mjs";
import { pack } from "./lib/pack.mjs";
import { CHECKOUT, ScriptError, announce, main, run, select } from "./lib/run.mjs";
import { WASM_TARGET, installNodeModules, wasmEnvironment } from "./lib/setup.mjs";

const WASM_CRATE = ["--package=fallow-wasm", `--target=${WASM_TARGET}`];
const DENY_WARNINGS = ["--", "-D", "warnings"];

/** In the order they run: quick checks first. */
const STEPS = {
  format() {
    check("cargo", ["fmt", "--all", "--check"]);
  },
  lint() {
    check(process.execPath, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]);
    check("cargo", ["clippy", "--workspace", "--all-targets", ...DENY_WARNINGS]);
    const sandbox = "--package=fallow-sandbox";
    check("cargo", ["clippy", ...WASM_CRATE, sandbox, "--all-targets", ...DENY_WARNINGS], wasmEnvironment());
  },
  rust() {
    // The sandbox and the embedder are tested end to end, which spares a second build of boa and of candle.
    check("cargo", ["test", "--workspace", "--exclude=fallow-sandbox", "--exclude=fallow-embedder"], withFalkorDb());
  },
  wasm() {
    // The release profile is the one that ships, and it shares most dependencies with the engine.
    check("cargo", ["test", "--release", ...WASM_CRATE], wasmEnvironment());
  },
  async types() {
    await ENGINES.wasm();
    check(process.execPath, ["node_modules/typescript/bin/tsc"]);
    check(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "npm/viz"]);
  },
  async e2e() {
    installChromium();
    for (const build of Object.values(ENGINES)) await build();
    const folder = mkdtempSync(join(tmpdir(), "fallow-pack-"));
    try {
      const env = { ...withFalkorDb(), FALLOW_TEST_TARBALL: pack(folder) };
      // Node would leave one core idle.
      const flags = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
      check(process.execPath, [...flags, ...testFiles("tests", 1)], env);
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};

/** The environment in which tests find the database. */
function withFalkorDb() {
  const variables = installFalkorDb();
  if (!variables && process.env.CI) throw new ScriptError(NO_FALKORDB);
  if (!variables) announce(`SKIPPING THE DATABASE TESTS. ${NO_FALKORDB}`);
  return { ...process.env, ...variables };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function check(program, args, env) {
  run(program, args, { env, stdio: ["ignore", "inherit", "inherit"] });
}

/**
 * Every `*.test.mjs` down to `depth` folders below; what lies deeper belongs to fixture projects.
 * @param {string} folder
 * @param {number} depth
 * @returns {string[]}
 */
function testFiles(folder, depth) {
  return readdirSync(join(CHECKOUT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? testFiles(path, depth - 1) : [];
    return entry.name.endsWith(".test.mjs") ? [path] : [];
  });
}

await main(async () => {
  const steps = select(STEPS, process.argv.slice(2));
  installNodeModules();
  for (const [name, step] of steps) {
    announce(`Step: ${name}`);
    await step();
  }
});
