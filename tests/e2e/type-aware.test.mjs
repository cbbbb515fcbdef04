// The bridge to the project's TypeScript, from the installed package on both engines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ENGINES, install } from "../support/install.mjs";
import { TYPESCRIPT, project } from "../support/project.mjs";

const { fallow } = install();

const FILES = {
  "package.json": { private: true, type: "module", main: "src/main.ts" },
  "tsconfig.json": { compilerOptions: { lib: ["es5"], types: [], plugins: [{ name: "absent" }] }, include: ["src"] },
  "src/tax.ts": "export const vat = 21;\nexport const oldVat = 19;\n",
  "src/main.ts": 'import { vat as rate } from "./tax";\nconst mistake: string = rate;\n',
  "tool.js": 'import { vat } from "./src/tax";\n',
};
const cwd = project({ ...FILES, ...TYPESCRIPT }, "café au lait");

for (const engine of ENGINES) {
  function deadCode(flags, options) {
    const { status, stdout } = fallow(["dead-code", "--type-aware", ...flags, "--format", "json", "--quiet"], { engine, cwd, ...options });
    return { ...JSON.parse(stdout), status };
  }

  test(`${engine}: a trace is proven, and a gap fails only a complete one`, () => {
    const { status, semantic } = deadCode(["--trace", "src/tax.ts:vat"]);
    const references = semantic.references.map(({ file, line, kind }) => `${file}:${line} ${kind}`);
    assert.deepEqual([status, references], [0, ["src/main.ts:1 import", "src/main.ts:2 read", "tool.js:1 import"]]);
    const impact = deadCode(["--symbol-impact", "src/tax.ts:vat", "--type-aware-require", "complete"]);
    assert.deepEqual([impact.status, impact.total_consumers, impact.gaps[0].kind], [1, 2, "outside-projects"]);
  });

  test(`${engine}: a finding is confirmed`, () => {
    const [unused] = deadCode([]).unused_exports;
    assert.deepEqual([unused.export_name, unused.checker_confirmed], ["oldVat", true]);
  });

  test(`${engine}: a TypeScript that is not the project's is not used`, () => {
    const { status, code, help } = deadCode([], { cwd: project(FILES), env: { NODE_PATH: `${cwd}/node_modules` } });
    assert.deepEqual([status, code], [2, "FALLOW_TYPESCRIPT_UNAVAILABLE"]);
    assert.match(help, /npm install --save-dev typescript@6/);
  });
}
