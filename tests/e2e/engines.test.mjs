// How FALLOW_ENGINE chooses, and what happens when an engine is missing or dies.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { install } from "../support/install.mjs";
import { CLEAN, CROWD, project } from "../support/project.mjs";

const whole = install();
const clean = project(CLEAN);

function assertRuns(installed, options) {
  const { status, stdout, stderr } = installed.fallow(["list", "--format", "json", "--root", clean], options);
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout).files, ["src/index.ts"]);
}

function assertRefuses(installed, options, pattern) {
  const { status, stdout, stderr } = installed.fallow(["--version"], options);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, pattern);
  assert.match(stderr, /^error: .+\nhelp: .+\n$/);
}

test("the installed package brings all that it needs and runs no script", () => {
  const { packages } = JSON.parse(readFileSync(join(whole.home, "package-lock.json"), "utf8"));
  assert.deepEqual(Object.keys(packages).filter((path) => !packages[path].inBundle), ["", "node_modules/fallow"]);
  assert.equal(packages["node_modules/fallow"].hasInstallScript, undefined);
});

test("an unknown engine is an error that lists the known ones", () => {
  assertRefuses(whole, { engine: "turbo" }, /"turbo".*auto, native or wasm/s);
});

test("without an addon, wasm takes over unless native was asked for", () => {
  const installed = install({ without: ["native"] });
  assertRuns(installed);
  assertRefuses(installed, { engine: "native" }, /no addon for/);
  assertRefuses(installed, { env: { NODE_OPTIONS: "--import=data:text/javascript,delete%20globalThis.WebAssembly" } }, /no engine/);
});

test("an addon that does not load counts as none", () => {
  const installed = install();
  const addons = join(installed.folder, "npm", "dist", "native");
  for (const addon of readdirSync(addons)) writeFileSync(join(addons, addon), "not a library");
  assertRuns(installed);
  assertRefuses(installed, { engine: "native" }, /the addon does not load/);
});

test("without the wasm core, the addon runs alone", () => {
  const installed = install({ without: ["wasm"] });
  assertRuns(installed);
  assertRefuses(installed, { engine: "wasm" }, /no wasm core/);
});

test("the wasm worker is replaced after an exception and after a timeout", async () => {
  const { Analyst } = createRequire(import.meta.url)(join(whole.folder, "npm/wasm/analyst.js"));
  const analyst = new Analyst({ tunesCompiler: false });
  const list = (root, signal) => analyst.ask("call", ["project_info", JSON.stringify({ root })], { signal });

  await assert.rejects(analyst.ask("call", ["project_info", "not JSON"]), /expected/);
  assert.equal(JSON.parse((await list(clean)).json).file_count, 1);
  await assert.rejects(list(project(CROWD), AbortSignal.timeout(1)), { name: "AbortError" });
  assert.equal(JSON.parse((await list(clean)).json).file_count, 1);
});
