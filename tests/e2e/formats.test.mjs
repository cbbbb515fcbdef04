// The formats for CI, from the installed package: SARIF against its schema, and real files and repositories.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, install } from "../support/install.mjs";
import { CLEAN, SHOP, project, writeFiles } from "../support/project.mjs";
import { validRunOf } from "../support/sarif.mjs";

const { fallow } = install();

const ODD_FILE = "src/[é] 100%#.ts";
const repository = project({ ".git/HEAD": "" });
const shop = join(repository, "apps", "my shop");
writeFiles(shop, { ...SHOP, [ODD_FILE]: "console.log(1);\n", CODEOWNERS: "* @shop/web\n" });

const validRun = (args, cwd) => validRunOf(fallow([...args, "--format", "sarif"], { cwd }).stdout);

for (const args of [[], ["dead-code"], ["dupes"], ["health"], ["dead-code", "--group-by", "owner"]]) {
  test(`${["fallow", ...args].join(" ")} writes SARIF that fits the schema`, () => {
    assert.notEqual(validRun(args, shop).results.length, 0);
  });
}

test("a clean project has a run with no results, which closes old alerts", () => {
  assert.deepEqual(validRun([], project(CLEAN)).results, []);
});

test("each SARIF location leads from the top of the repository to a file", () => {
  const uris = validRun([], shop).results.map((result) => result.locations[0].physicalLocation.artifactLocation.uri);
  const paths = uris.map(decodeURIComponent);
  assert.ok(paths.includes(`apps/my shop/${ODD_FILE}`));
  for (const path of paths) assert.notEqual(readFileSync(join(repository, path)).length, 0);
});

for (const format of ["sarif", "codeclimate", "markdown", "compact", "github-annotations"]) {
  test(`both engines write the same ${format} to a file`, () => {
    const cwd = project({});
    const [native, wasm] = ENGINES.map((engine) => {
      const { stdout } = fallow(["--root", shop, "--format", format, "-o", `out/${engine}`], { engine, cwd });
      assert.equal(stdout, "");
      return readFileSync(join(cwd, "out", engine), "utf8");
    });
    assert.match(native, /src\/orphan\.ts/);
    assert.equal(wasm, native);
  });
}

for (const engine of ENGINES) {
  test(`${engine} prints the report when its file cannot be written`, () => {
    const { status, stdout, stderr } = fallow(["dead-code", "-f", "json", "-o", "package.json/a"], { engine, cwd: shop });
    assert.deepEqual([status, JSON.parse(stdout).kind], [2, "dead-code"]);
    assert.match(stderr, /^error: cannot write `package\.json\/a`/);
  });
}
