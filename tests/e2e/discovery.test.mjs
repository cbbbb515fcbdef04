// What only a real disk and a real git show: tracked files and links.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, install } from "../support/install.mjs";
import { CLEAN, project, writeFiles } from "../support/project.mjs";

const { fallow } = install();

function deadCode(cwd, engine) {
  return JSON.parse(fallow(["dead-code", "--format", "json", "--quiet"], { engine, cwd }).stdout);
}

for (const engine of ENGINES) {
  test(`${engine}: what git tracks is source, whatever its name or .gitignore says`, () => {
    const root = project({ ...CLEAN, ".gitignore": "gen\n", "build/task.js": "", "gen/forced.ts": "" });
    execFileSync("git", ["init", "--quiet"], { cwd: root });
    execFileSync("git", ["add", "--force", "."], { cwd: root });
    writeFiles(root, { "gen/ignored.ts": "", "dist/index.js": "" });
    const paths = deadCode(root, engine).unused_files.map(({ path }) => path);
    assert.deepEqual(paths, ["build/task.js", "gen/forced.ts"]);
  });

  test(`${engine}: a linked file or folder is the one it leads to`, () => {
    const root = project({
      ...CLEAN,
      "src/index.ts": "import { a } from './alias';\nimport { b } from './linked/b';\nconsole.log(a, b);\n",
      "real/a.ts": "export const a = 1;\n",
      "real/b.ts": "export const b = 1;\nexport const spare = 2;\n",
    });
    symlinkSync("../real/a.ts", join(root, "src/alias.ts"));
    symlinkSync("../real", join(root, "src/linked"));
    const report = deadCode(root, engine);
    assert.equal(report.total_issues, 1);
    assert.equal(report.unused_exports[0].path, "real/b.ts");
  });
}
