// fallow on its own scripts and its own manual.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CHECKOUT } from "../../scripts/lib/run.mjs";
import { install } from "../support/install.mjs";
import { project } from "../support/project.mjs";

const { fallow, folder } = install();
const inCheckout = (...args) => fallow([...args, "--no-cache"], { cwd: CHECKOUT });

for (const command of ["dead-code", "dupes"]) {
  test(`${command} finds nothing`, () => {
    const { status, stdout, stderr } = inCheckout(command, "--fail-on-issues");
    assert.equal(status, 0, stdout + stderr);
  });
}

test("the manual's examples fit the Node API", () => {
  // The API is generated, and fallow takes a `dist` folder for no part of a project.
  const cwd = project({ "package.json": { name: "fallow", exports: { ".": "./api/index.d.ts", "./types": "./api/types.d.ts" } } });
  for (const name of ["README.md", "docs"]) cpSync(join(folder, name), join(cwd, name), { recursive: true });
  for (const name of ["index.d.ts", "types.d.ts"]) cpSync(join(folder, "npm/dist", name), join(cwd, "api", name));
  const { stale, examples } = JSON.parse(fallow(["docs", "audit", "--format", "json"], { cwd }).stdout);
  assert.ok(examples.checked > 0);
  assert.deepEqual(stale, []);
});
