// The release workflow and the manual's recipes for GitHub Actions pass actionlint.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CHECKOUT } from "../../scripts/lib/run.mjs";
import { actionlintEnvironment } from "../../scripts/lib/setup.mjs";

const env = actionlintEnvironment();
const skip = !env && "neither actionlint nor micromamba is installed";
const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");

function assertPasses(input) {
  const { status, stdout, stderr } = spawnSync("actionlint", ["-no-color", "-"], { env, input, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
}

test("the release workflow", { skip }, () => assertPasses(read(".github/workflows/release.yml")));

test("the recipes in the manual", { skip }, () => {
  const recipes = [...read("docs/ci.md").matchAll(/^```yaml\n(name: [^]*?)^```/gm)];
  assert.ok(recipes.length > 0);
  for (const [, recipe] of recipes) assertPasses(recipe);
});
