// Captures that Node really makes of a bundle, sent to `fallow serve` and read back by every front end.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { connect, jsonOf } from "../support/connect.mjs";
import { ENGINES, install, userEnv } from "../support/install.mjs";
import { CLEAN, repository, writeFiles } from "../support/project.mjs";
import { startServer } from "../support/server.mjs";

const installed = install();
const KEY = "a-token-of-the-team-0123456789abcdef";
const REPO = "acme/shop";
const UPLOAD = ["coverage", "upload", "--runtime-coverage", "captures"];
const READ = ["coverage", "analyze", "--cloud"];

const PRICES = `export function total(prices: number[]): number {
  let sum = 0;
  for (const price of prices) sum += price;
  return sum;
}
export class Cart {
  sum = 0;
  clear(): void {
    this.sum = 0;
  }
}
`;

/** A checkout with one capture, and a server that has none. */
async function newTeam(t) {
  const root = repository({
    ".gitignore": "dist\ncaptures\n",
    "package.json": { name: "shop", private: true, main: "src/main.ts" },
    "src/prices.ts": PRICES,
    "src/main.ts": `import { Cart, total } from "./prices";
const cart = new Cart();
for (let order = 0; order < 3000; order++) cart.sum += total([1, 2, 3]);
`,
  });
  buildSync({ absWorkingDir: root, entryPoints: ["src/main.ts"], outfile: "dist/main.js", bundle: true, minify: true, sourcemap: true, platform: "node" });
  const capture = () => {
    rmSync(join(root, "captures"), { recursive: true, force: true });
    execFileSync(process.execPath, ["dist/main.js"], { cwd: root, env: userEnv({ NODE_V8_COVERAGE: "captures" }) });
  };
  capture();
  const server = await startServer(t, installed, { cwd: repository(CLEAN), env: { FALLOW_SERVE_TOKEN: KEY } });
  const env = { FALLOW_API_URL: server.url, FALLOW_API_KEY: KEY, FALLOW_REPO: REPO };
  const run = (args, options) => {
    const { stdout, stderr } = installed.fallow([...args, "--format", "json"], { cwd: root, ...options, env: { ...env, ...options?.env } });
    assert.ok(!`${stdout}${stderr}`.includes(KEY));
    return JSON.parse(stdout);
  };
  return { root, env, capture, run };
}

const hot = (report) => report.runtime_coverage.hot_paths.map((it) => [it.function, it.invocations, it.resolution_status, it.mapping_quality]);
const verdicts = (report) => report.runtime_coverage.findings.map((it) => [it.function, it.verdict]);
const codes = (report) => report.runtime_coverage.warnings.map((it) => it.code);

test("a retry counts once on either engine, and two captures add up to enough evidence", async (t) => {
  const { capture, run } = await newTeam(t);
  assert.deepEqual(ENGINES.map((engine) => run(UPLOAD, { engine }).is_new), [true, false]);
  assert.deepEqual(verdicts(run(READ)), [["Cart.clear", "review_required"]]);
  capture();
  assert.equal(run(UPLOAD, { engine: "wasm" }).is_new, true);
  for (const engine of ENGINES) {
    const report = run(READ, { engine });
    assert.deepEqual([report.uploads, report.capabilities, report.runtime_coverage.summary.data_source], [2, ["function_identity_v2"], "cloud"]);
    assert.deepEqual(hot(report), [["total", 6000, "resolved", "high"]]);
    assert.deepEqual(verdicts(report), [["Cart.clear", "safe_to_delete"]]);
  }
});

test("labels select uploads", async (t) => {
  const { capture, run } = await newTeam(t);
  const { commit_sha: head } = run([...UPLOAD, "--environment", "eu & us=1"]);
  capture();
  run([...UPLOAD, "--project-id", "web", "--commit-sha", "abcdef1"]);
  const uploads = (...flags) => run([...READ, ...flags]).uploads;
  assert.deepEqual(
    [uploads("--coverage-period", "1"), uploads("--environment", "eu & us=1"), uploads("--project-id", "web"), uploads("--commit-sha", head.slice(0, 8))],
    [2, 1, 1, 1],
  );
  assert.equal(codes(run([...READ, "--repo", "acme/other"]))[0], "cloud_no_uploads");
});

test("a wrong key neither writes nor reads", async (t) => {
  const { run } = await newTeam(t);
  for (const command of [UPLOAD, READ]) {
    assert.match(run(command, { env: { FALLOW_API_KEY: "wrong" } }).message, /does not accept FALLOW_API_KEY \(401\)/);
  }
  assert.equal(run(READ).uploads, 0);
});

test("the tool and the Node function answer as the command does", async (t) => {
  const { root, env, run } = await newTeam(t);
  run(UPLOAD);
  const { runtime_coverage: expected } = run(READ);
  const source = `import { getCloudRuntimeContext } from "fallow";
    console.log(JSON.stringify(await getCloudRuntimeContext(${JSON.stringify({ root, repo: REPO })})));`;
  assert.deepEqual(JSON.parse(installed.script(source, { env }).stdout).runtime_coverage, expected);

  const [client, keyless] = [await connect(t, installed, env), await connect(t, installed, { ...env, FALLOW_API_KEY: "" })];
  const call = async (on, parameters) => jsonOf(await on.callTool({ name: "get_cloud_runtime_context", arguments: { root, repo: REPO, ...parameters } }));
  assert.deepEqual((await call(client)).runtime_coverage, expected);
  assert.equal((await call(keyless)).code, "cloud_api_key_missing");
  for (const parameters of [{ repo: undefined }, { period_days: 91 }, { api_endpoint: env.FALLOW_API_URL }, { api_key: KEY }]) {
    assert.equal((await call(client, parameters)).code, "FALLOW_INVALID_PARAMETERS");
  }

  writeFiles(root, { "src/prices.ts": PRICES.replaceAll("sum", "amount") });
  const other = await call(client);
  assert.deepEqual([verdicts(other), codes(other)[0]], [[], "cloud_functions_unmatched"]);
});
