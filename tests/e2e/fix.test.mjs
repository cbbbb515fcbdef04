// After a fix, the real compiler has no complaint and the program prints what it printed before.

import assert from "node:assert/strict";
import { chmodSync, lstatSync, readFileSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { program } from "../support/generated.mjs";
import { ENGINES, install } from "../support/install.mjs";
import { project } from "../support/project.mjs";

const { fallow, run } = install();
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const PROGRAMS = 30;

function fix(root, flags, engine) {
  const { status, stdout, stderr } = fallow(["fix", ...flags, "--format", "json"], { cwd: root, engine });
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(stdout);
}

function compileAndRun(root) {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  const compiled = run(process.execPath, [tsc], { cwd: root });
  assert.equal(compiled.stdout, "");
  const { status, stdout, stderr } = run(process.execPath, ["dist/main.js"], { cwd: root });
  assert.equal(status, 0, stderr);
  return stdout;
}

for (const [round, [options, flags]] of [
  [{ declaration: true }, []],
  [{ verbatimModuleSyntax: true }, ["--delete-files"]],
  [{ isolatedModules: true }, ["--show-cascade"]],
].entries()) {
  test(`generated programs compile and run as before, with ${Object.keys(options)} ${flags}`, () => {
    const seeds = Array.from({ length: PROGRAMS }, (_, index) => round * PROGRAMS + index);
    const marksTypes = options.verbatimModuleSyntax;
    const strict = { strict: true, noUnusedLocals: true, noUnusedParameters: true, skipLibCheck: true, types: [] };
    const output = { module: "nodenext", target: "es2022", rootDir: "src", outDir: "dist" };
    const root = project({
      "package.json": { name: "generated", private: true, type: "module", main: "src/main.ts" },
      "tsconfig.json": { compilerOptions: { ...strict, ...output, ...options }, include: ["src"] },
      "src/main.ts": seeds.map((seed) => `import "./p${seed}/main.js";\n`).join(""),
      ...Object.assign({}, ...seeds.map((seed) => program(seed, `src/p${seed}`, { marksTypes }))),
    });
    const before = compileAndRun(root);
    const [preview, other] = ENGINES.map((engine) => fix(root, ["--dry-run", ...flags], engine));
    assert.deepEqual(preview, other);

    const applied = fix(root, ["--yes", ...flags]);
    assert.ok(applied.total_fixed > PROGRAMS * 3, `only ${applied.total_fixed} fixes`);
    assert.equal(applied.diff, preview.diff);
    assert.equal(compileAndRun(root), before);
    assert.equal(fix(root, ["--yes", ...flags]).diff, "");
  });
}

for (const engine of ENGINES) {
  test(`${engine}: a file keeps its mode, a link stays a link, and nothing is left behind`, () => {
    const source = "export const used = 1;\nexport const dead = 2;\n";
    const outside = join(project({ "shared.ts": source }), "shared.ts");
    const root = project({
      "package.json": { main: "main.ts" },
      "main.ts": 'import { used } from "./café one";\nimport { used as too } from "./linked";\nconsole.log(used, too);\n',
      "café one.ts": source,
    });
    const edited = join(root, "café one.ts");
    chmodSync(edited, 0o751);
    symlinkSync(outside, join(root, "linked.ts"));
    const listing = readdirSync(root);

    const { held_back } = fix(root, ["--yes"], engine);
    assert.deepEqual([readFileSync(edited, "utf8"), statSync(edited).mode & 0o777], ["export const used = 1;\n", 0o751]);
    assert.deepEqual([readFileSync(outside, "utf8"), lstatSync(join(root, "linked.ts")).isSymbolicLink()], [source, true]);
    assert.deepEqual([readdirSync(root), held_back.map(({ path }) => path)], [listing, ["linked.ts"]]);
  });
}
