// Runtime coverage of a bundled program, from a capture that Node really makes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { repository, writeFiles } from "../support/project.mjs";

const { fallow } = install();

const PRICES = `// Prices in €, 💶 and 円.
export function total(prices: number[]): number {
  let sum = 0;
  for (const price of prices) {
    sum += price;
  }
  return sum;
}
export function refund(price: number): number {
  return -price;
}
export function legacy(): number {
  return 0;
}
export class Cart {
  sum = 0;
  clear(): void {
    this.sum = 0;
  }
}
`;

function capturedShop() {
  const root = repository({
    ".gitignore": "dist\ncaptures\n",
    "package.json": { name: "shop", private: true, main: "src/main.ts" },
    "src/prices.ts": PRICES,
    "src/main.ts": `import { Cart, refund, total } from "./prices";
const cart = new Cart();
for (let order = 0; order < 6000; order++) cart.sum += total([1, 2, 3]);
if (cart.sum < 0) refund(cart.sum);
`,
  });
  buildSync({ absWorkingDir: root, entryPoints: ["src/main.ts"], outfile: "dist/main.js", bundle: true, minify: true, sourcemap: true, platform: "node" });
  execFileSync(process.execPath, ["dist/main.js"], { cwd: root, env: userEnv({ NODE_V8_COVERAGE: "captures" }) });
  return root;
}

/** The block, which both engines must agree on. */
function runtimeCoverage(cwd, command) {
  const [native, wasm] = ENGINES.map((engine) => {
    const { status, stdout, stderr } = fallow([...command, "--runtime-coverage", "captures", "--format", "json"], { engine, cwd });
    assert.equal(status, 0, `${engine}: ${stdout}${stderr}`);
    return withoutTimings(stdout);
  });
  assert.equal(wasm, native);
  return JSON.parse(native).runtime_coverage;
}

test("counts lead through a minified bundle's source map to the TypeScript", () => {
  const { findings, hot_paths: hot } = runtimeCoverage(capturedShop(), ["coverage", "analyze"]);
  assert.deepEqual(
    hot.map((it) => [it.path, it.function, it.invocations, it.optimization_target.cost_score, it.mapping_quality]),
    [["src/prices.ts", "total", 6000, 18_000, "high"]],
  );
  // The bundler dropped `legacy`, so the capture says nothing about it.
  assert.deepEqual(
    findings.map((it) => [it.function, it.verdict, it.evidence.static_status]),
    [
      ["Cart.clear", "safe_to_delete", "unused"],
      ["refund", "review_required", "used"],
      ["legacy", "coverage_unavailable", "unused"],
    ],
  );
});

test("an audit tells from the deployed bundle's capture that a change edits a hot function", () => {
  const root = capturedShop();
  writeFiles(root, { "src/prices.ts": PRICES.replace("sum += price;", "sum += Math.round(price);") });
  const { verdict, hot_paths: hot } = runtimeCoverage(root, ["audit", "--base", "HEAD"]);
  assert.deepEqual([verdict, hot.map((it) => it.function)], ["hot-path-touched", ["total"]]);
});
