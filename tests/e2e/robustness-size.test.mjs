// The limits in docs/limits.md: what is within them is analyzed, and what is past them is named, by every command.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WHOLE_PRODUCT, capped, gapPaths } from "../support/capped.mjs";
import { install } from "../support/install.mjs";
import { CLEAN, project, repository } from "../support/project.mjs";

const { report, reports } = capped(install());

const range = (length) => Array.from({ length }, (_, index) => index);
const nest = (open, close, depth, core = "used") => open.repeat(depth) + core + close.repeat(depth);
const modules = (count, text) => Object.fromEntries(range(count).map((index) => [`src/m${index}.ts`, text(index)]));
const unusedExports = (answer) => answer.unused_exports.map((finding) => finding.export_name);

const BASE = { ...CLEAN, "README.md": "# Clean\n\nCall `used`.\n", "src/values.ts": "export const used = 1;\nexport const spare = 2;\n" };

/** The bare run holds dead code, clones and health, and `search` reads the index that `map` builds. */
const OVER_MANY_FILES = WHOLE_PRODUCT.filter(([word]) => !["dead-code", "dupes", "health", "search"].includes(word));

/** Every file is in the change too, so that an audit and the docs read it on both sides. */
function changed(files) {
  return repository({ ...BASE, ...files }, Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `${text}\n`])));
}

test("what is past a limit is named, and the rest is analyzed", () => {
  const scripts = {
    "src/arrows.ts": nest("x => ", "", 20_000),
    "src/brackets.ts": `used = ${nest("[", "]", 1025)}`,
    "src/calls.ts": `used${".next()".repeat(200_000)}`,
    "src/labels.ts": nest("a: ", "", 50_000),
    "src/negations.ts": nest("!", "", 50_000),
    "src/oversize.ts": `"${"x".repeat(5 << 20)}"`,
    "src/tags.tsx": nest("<a>", "</a>", 50_000),
    "src/types.ts": `type A = ${nest("B<", ">", 50_000)}`,
  };
  const others = {
    "src/deep.scss": nest("a{", "}", 50_000, "b:c"),
    "src/deep.vue": `<template>${nest("<p>", "</p>", 5000)}</template>`,
    "src/tsconfig.json": nest('{"a":', "}", 50_000, "1"),
    "pnpm-workspace.yaml": `a: ${nest("[", "]", 50_000)}`,
    "docs/deep.md": `${"> ".repeat(50_000)}a\n\n\`\`\`ts\n${nest("[", "]", 50_000)}\n\`\`\`\n`,
  };
  const answers = reports({ cwd: changed({ ...scripts, ...others }) });
  for (const command of ["bare", "dead-code", "dupes", "health", "audit", "security", "flags"]) {
    assert.deepEqual(gapPaths(answers[command]).filter((path) => /\.tsx?$/.test(path)), Object.keys(scripts), command);
  }
  assert.ok(answers["dead-code"].unused_files.some(({ path }) => path === "src/values.ts"));
});

test("--max-file-size moves the limit on size", () => {
  const cwd = project({ ...BASE, "src/index.ts": `export { used } from "./values"; // ${"x".repeat(5 << 20)}` });
  const answer = report(["dead-code", "--max-file-size", "6"], { cwd });
  assert.deepEqual([gapPaths(answer), unusedExports(answer)], [[], ["spare"]]);
});

test("chains of 20,000 terms and nesting 1,000 deep are analyzed", () => {
  const expressions = [
    `used${" + 1".repeat(20_000)}`,
    `used${".next()".repeat(20_000)}`,
    `used as ${range(20_000).map((index) => `"${index}"`).join(" | ")}`,
    ...[["[", "]"], ["f({ a: ", " })"], ["!", ""], ["x => ", ""], ["a ? b : ", ""], ["<a>{", "}</a>"]].map((pair) => nest(...pair, 1000)),
  ];
  const files = {
    ...modules(expressions.length, (index) => `import { used } from "./values";\nexport const v${index} = () => ${expressions[index]};`),
    "src/index.ts": range(expressions.length).map((index) => `export { v${index} } from "./m${index}";`).join("\n"),
  };
  const withJsx = Object.fromEntries(Object.entries(files).map(([path, text]) => [text.includes("<a>") ? `${path}x` : path, text]));
  const answers = reports({ cwd: changed(withJsx) });
  assert.deepEqual(Object.values(answers).flatMap(gapPaths), []);
  assert.deepEqual(unusedExports(answers["dead-code"]), ["spare"]);
});

test("a chain of 10,000 files is followed to its end, through imports, stars and re-exports", () => {
  const link = (index) => {
    const next = index === 9999 ? "./values" : `./m${index + 1}`;
    if (index < 3000) return `import { used as next } from "${next}";\nexport const used = (a) => next(a);`;
    return index < 7000 ? `export * from "${next}";` : `export { used } from "${next}";`;
  };
  const cwd = repository({ ...BASE, ...modules(10_000, link) }, { "src/index.ts": 'export { used } from "./m0";' });
  const { dead_code: dead, ...rest } = reports({ cwd }, OVER_MANY_FILES).bare;
  assert.deepEqual([gapPaths(rest), dead.unused_files, unusedExports(dead)], [[], [], ["spare"]]);
});

test("of the cycles among 300 files that all import each other, 20 are listed and the rest counted", () => {
  const others = (index) => range(300).filter((other) => other !== index);
  const cwd = repository(
    { ...BASE, ...modules(300, (index) => others(index).map((other) => `import "./m${other}";`).join("\n")) },
    { "src/index.ts": 'import "./m0";' },
  );
  const cycles = reports({ cwd }, OVER_MANY_FILES).bare.dead_code.circular_dependencies;
  assert.equal(cycles.length, 20);
  assert.equal(cycles[0].tangle_cycles_omitted, 300 * 299 - 300 + 1 - 20);
});
