// The cache of facts changes no answer, whichever engine filled it and whatever happened to it since.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { WHOLE_PRODUCT } from "../support/capped.mjs";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { BUSY_SHOP, BUSY_SHOP_CHANGE, project, repository } from "../support/project.mjs";

const installed = install();

/** A small project has no cache. */
const FILLER = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`src/filler/f${n}.ts`, `export const f${n} = ${n};\n`]));
const newShop = () => repository({ ...BUSY_SHOP, ...FILLER }, BUSY_SHOP_CHANGE);
const CACHE = ".git/fallow/facts";
const JSON_FORMAT = ["--format", "json", "--quiet"];

function answer(args, options) {
  const { status, stdout, stderr } = installed.run(installed.bin("fallow"), [...args, ...JSON_FORMAT], options);
  assert.ok(status < 2, `fallow ${args.join(" ")}: ${stdout}${stderr}`);
  return withoutTimings(stdout);
}

/** A shard is replaced and never changed, so its inode tells whether it was written. */
const shards = (folder) => Object.fromEntries(readdirSync(folder).map((name) => [name, statSync(join(folder, name)).ino]));

test("every command answers alike without the cache, while it fills it, and from it on the other engine", () => {
  const cwd = newShop();
  const uncached = WHOLE_PRODUCT.map((args) => answer([...args, "--no-cache"], { cwd }).replaceAll(" --no-cache", ""));
  assert.ok(!existsSync(join(cwd, CACHE)));
  assert.deepEqual(WHOLE_PRODUCT.map((args) => answer(args, { cwd, engine: "native" })), uncached);
  const filled = shards(join(cwd, CACHE));
  assert.deepEqual(WHOLE_PRODUCT.map((args) => answer(args, { cwd, engine: "wasm" })), uncached);
  assert.deepEqual(shards(join(cwd, CACHE)), filled);
});

for (const engine of ENGINES) {
  test(`${engine}: an edit that keeps a file's size and time is seen, and rewrites one shard`, () => {
    const cwd = newShop();
    const isReported = (target) => {
      writeFileSync(join(cwd, "src/index.ts"), `import "./filler/${target}";`);
      utimesSync(join(cwd, "src/index.ts"), 1e9, 1e9);
      return JSON.parse(answer(["dead-code"], { cwd, engine })).unused_files.some(({ path }) => path === "src/filler/f1.ts");
    };
    assert.ok(isReported("f2"));
    const before = shards(join(cwd, CACHE));
    assert.ok(!isReported("f1"));
    assert.equal(Object.entries(shards(join(cwd, CACHE))).filter(([name, inode]) => before[name] !== inode).length, 1);
  });

  test(`${engine}: concurrent runs mend a damaged cache`, async () => {
    const cwd = newShop();
    const expected = answer([], { cwd, engine });
    const files = readdirSync(join(cwd, CACHE)).map((name) => join(cwd, CACHE, name));
    const sizes = files.map((file) => statSync(file).size);
    for (const file of files.filter((path) => !path.endsWith(".gitignore"))) writeFileSync(file, "damaged");
    const start = () => promisify(execFile)(installed.bin("fallow"), JSON_FORMAT, { cwd, env: userEnv({ FALLOW_ENGINE: engine }) });
    for (const { stdout } of await Promise.all([start(), start(), start()])) assert.equal(withoutTimings(stdout), expected);
    assert.deepEqual(files.map((file) => statSync(file).size), sizes);
  });
}

test("the cache is in a linked work tree's own git folder, or where FALLOW_CACHE_DIR says, or nowhere", () => {
  const [main, linked, named] = [newShop(), project({}), project({})];
  execFileSync("git", ["worktree", "add", "--detach", linked], { cwd: main, stdio: "pipe" });
  answer(["dead-code"], { cwd: linked });
  assert.ok(existsSync(join(main, ".git/worktrees/project/fallow/facts")));

  const cwd = project({ ...BUSY_SHOP, ...FILLER });
  const files = readdirSync(cwd, { recursive: true });
  answer(["dead-code"], { cwd });
  answer(["dead-code"], { cwd, env: { FALLOW_CACHE_DIR: named } });
  assert.deepEqual(readdirSync(named), ["facts"]);
  assert.deepEqual(readdirSync(cwd, { recursive: true }), files);
});
