// Files that cannot be analyzed are named gaps on both engines: never a crash, a hang or a silent skip.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, install, withoutTimings } from "../support/install.mjs";
import { CLEAN, project } from "../support/project.mjs";

const { fallow } = install();

/** Root can read anything, so it runs the analysis as `nobody`. */
const ORDINARY_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** The report of a bare run, which both engines must agree on. */
function analyze(cwd) {
  const [native, wasm] = ENGINES.map((engine) => {
    const { status, stdout, stderr } = fallow(["--format", "json", "--quiet"], { engine, cwd, ...ORDINARY_USER });
    assert.equal(status, 0, `${engine}: ${stderr}`);
    return withoutTimings(stdout);
  });
  assert.equal(wasm, native);
  const report = JSON.parse(native);
  const gaps = (report.workspace_diagnostics ?? []).filter(({ path }) => path.startsWith("src/"));
  return { deadCode: report.dead_code, gapPaths: [...new Set(gaps.map(({ path }) => path))].sort() };
}

test("each file that cannot be read or parsed is named, and the rest is analyzed", () => {
  const hostile = {
    "src/unreadable.ts": "export {};",
    "src/unparsable.ts": "export const = {;",
    "src/oversize.ts": `export const text = "${"x".repeat(6 << 20)}";`,
    "src/brackets.ts": `export const nested = ${"[".repeat(2000)}${"]".repeat(2000)};`,
    "src/negations.ts": `export const not = ${"!".repeat(50_000)}true;`,
    "src/arrows.ts": `export const curried = ${"x => ".repeat(20_000)}1;`,
  };
  const root = project({ ...CLEAN, ...hostile, "src/orphan.ts": "export {};" });
  chmodSync(join(root, "src/unreadable.ts"), 0);
  execFileSync("mkfifo", [join(root, "src/pipe.ts")]);
  symlinkSync("loop.ts", join(root, "src/loop.ts"));

  const { deadCode, gapPaths } = analyze(root);
  assert.deepEqual(gapPaths, [...Object.keys(hostile), "src/pipe.ts", "src/loop.ts"].sort());
  assert.ok(deadCode.unused_files.some(({ path }) => path === "src/orphan.ts"));
});

test("a link to a folder above it is not walked forever", () => {
  const root = project(CLEAN);
  symlinkSync("..", join(root, "src/up"));
  assert.equal(analyze(root).deadCode.total_issues, 0);
});

for (const [shape, expression] of Object.entries({
  "a sum of 20,000 terms": `used${" + 1".repeat(20_000)}`,
  "a chain of 20,000 calls": `used${".next()".repeat(20_000)}`,
  "brackets nested 1,000 deep": `${"[".repeat(1000)}used${"]".repeat(1000)}`,
})) {
  test(`${shape} is analyzed`, () => {
    const { deadCode, gapPaths } = analyze(
      project({
        ...CLEAN,
        "src/index.ts": `import { used } from "./values";\nexport const result = () => ${expression};\n`,
        "src/values.ts": "export const used = 1;\nexport const spare = 2;\n",
      }),
    );
    assert.deepEqual(gapPaths, []);
    assert.deepEqual(deadCode.unused_exports.map((finding) => finding.export_name), ["spare"]);
  });
}
