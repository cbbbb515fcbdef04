// `fallow/types` describes what the program really prints, and resolves in every kind of TypeScript project.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { install } from "../support/install.mjs";
import { CLEAN, OPERATIONS, newShop, project, writeFiles } from "../support/project.mjs";

const { fallow, home, run } = install();
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");

function assertCompiles(files, options = { module: "nodenext" }) {
  const compilerOptions = { strict: true, noEmit: true, target: "es2020", lib: ["es2020"], types: [], ...options };
  writeFiles(home, { ...files, "tsconfig.json": { compilerOptions, files: Object.keys(files) } });
  const { status, stdout } = run(process.execPath, [tsc]);
  assert.equal(status, 0, stdout);
}

test("real output compiles as an object literal, so a field too many or too few would fail", () => {
  const literal = (type, args, cwd) => `(${fallow([...args, "--format", "json"], { cwd }).stdout}) satisfies types.${type};`;
  const statements = OPERATIONS.flatMap(({ type, command, params }) =>
    (params ? [newShop()] : [newShop(), project(CLEAN)]).map((root) => literal(type, command, root)),
  );
  const gated = ["--save-baseline", "b.json", "--baseline", "b.json", "--group-by", "directory"];
  const shop = newShop();
  statements.push(literal("GroupedOutput", ["dead-code", ...gated], shop), literal("CombinedOutput", gated, shop));
  statements.push(literal("ErrorOutput", ["--root", "nowhere"], home));
  assertCompiles({ "output.ts": ['import type * as types from "fallow/types";', ...statements].join("\n") });
});

const CONSUMER = `
import { FallowError, analyze, findDupes, type HealthOutput } from "fallow";
import type { CheckOutput, SchemaVersion } from "fallow/types";

export const version: SchemaVersion = 10;
// @ts-expect-error: the version is a literal
export const other: SchemaVersion = 11;

export async function use(health: HealthOutput, error: FallowError) {
  const report: CheckOutput = await analyze();
  const found: [string, number, string] = [report.unused_files[0].path, health.findings[0].cyclomatic, error.code];
  const owners: string[] = (await analyze({ group_by: "owner" })).groups.map((group) => group.key);
  await findDupes({ root: ".", mode: "strict", min_tokens: 30 });
  // @ts-expect-error: no such parameter
  await analyze({ rot: "." });
  // @ts-expect-error: no such mode
  await findDupes({ mode: "sloppy" });
  // @ts-expect-error: no such field
  report.unused_files[0].file;
  return [found, owners];
}
`;

for (const [moduleResolution, module, extensions] of [
  ["node16", "node16", ["mts", "cts"]],
  ["nodenext", "nodenext", ["mts", "cts"]],
  ["bundler", "esnext", ["ts"]],
  ["node10", "commonjs", ["ts"]],
]) {
  test(`the types resolve under ${moduleResolution}`, () => {
    const files = Object.fromEntries(extensions.map((extension) => [`consumer.${extension}`, CONSUMER]));
    assertCompiles(files, { module, moduleResolution, ignoreDeprecations: "6.0" });
  });
}
