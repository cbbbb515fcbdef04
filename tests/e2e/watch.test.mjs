// `fallow watch` on a real disk.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ENGINES, install, userEnv } from "../support/install.mjs";
import { CLEAN, project, writeFiles } from "../support/project.mjs";

const { bin } = install();

/** Only a hang takes this long. */
const timeout = 120_000;

/** Stands in for a system that can watch no more folders. */
const NO_WATCHES = `require("node:fs").watch = () => { throw Object.assign(new Error("full"), { code: "ENOSPC" }); };`;

for (const engine of ENGINES) {
  describe(engine, { timeout }, () => {
    function start(t, files, env) {
      const root = project({ ...CLEAN, ...files });
      const child = spawn(bin("fallow"), ["watch", root, "--format", "json"], { env: userEnv({ FALLOW_ENGINE: engine, ...env }) });
      t.after(() => child.kill());
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      let stderr = "";
      child.stderr.on("data", (text) => (stderr += text));

      /** The unused files of the next report, or the code of its error. */
      async function next() {
        const { done, value } = await lines.next();
        assert.ok(!done, stderr);
        const report = JSON.parse(value);
        return report.code ?? report.dead_code.unused_files.map(({ path }) => path).join(" ");
      }

      /** A change of several steps may be reported halfway too. */
      async function until(expected) {
        while ((await next()) !== expected);
      }

      return { root, child, next, until, stderr: () => stderr, write: (changes) => writeFiles(root, changes) };
    }

    test("it follows edits, new folders and folders that are replaced, and Ctrl-C ends it", async (t) => {
      const { root, child, next, until, write, stderr } = start(t, { "src/a.ts": "" });
      assert.equal(await next(), "src/a.ts");
      write({ "src/index.ts": 'import "./a";' });
      await until("");
      write({ "lib/deep/b.ts": "" });
      await until("lib/deep/b.ts");
      rmSync(join(root, "lib"), { recursive: true });
      write({ "lib/deep/c.ts": "" });
      await until("lib/deep/c.ts");
      renameSync(join(root, "lib"), join(root, "old"));
      write({ "lib/deep/c.ts": "" });
      await until("lib/deep/c.ts old/deep/c.ts");
      write({ "lib/deep/d.ts": "" });
      await until("lib/deep/c.ts lib/deep/d.ts old/deep/c.ts");

      child.kill("SIGINT");
      assert.deepEqual(await once(child, "close"), [null, "SIGINT"]);
      assert.match(stderr(), /Gone {2}1\n {2}- .*src\/a\.ts[^]*New {2}1\n {2}\+ .*lib\/deep\/b\.ts/);
      assert.doesNotMatch(stderr(), /error/i);
    });

    test("what the analysis ignores brings no report, and a file that never rests holds none back", async (t) => {
      const { root, next, write } = start(t, { ".gitignore": "out\n*.gen.ts\n", "out/a.ts": "" });
      assert.equal(await next(), "");
      const noise = setInterval(() => appendFileSync(join(root, "server.log"), "a request\n"), 10);
      t.after(() => clearInterval(noise));
      write({ "out/a.ts": "let a", "src/b.gen.ts": "", "node_modules/c/index.js": "" });
      await setTimeout(2500);
      write({ "src/d.ts": "" });
      assert.equal(await next(), "src/d.ts");
    });

    test("it outlives a broken file, a broken config and the loss of its root", async (t) => {
      const { root, next, until, write } = start(t, { ".fallowrc.json": "{ nope", "src/a.ts": "" });
      assert.equal(await next(), "FALLOW_INVALID_CONFIG");
      write({ ".fallowrc.json": {}, "src/index.ts": "export const = {;" });
      await until("src/a.ts");
      rmSync(root, { recursive: true });
      await until("FALLOW_INVALID_ROOT");
      write({ ...CLEAN, "src/b.ts": "" });
      await until("src/b.ts");
    });

    test("where the system has no watches left, it looks for itself", async (t) => {
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(project({ "full.cjs": NO_WATCHES }), "full.cjs"))}` };
      const { next, write, stderr } = start(t, {}, env);
      assert.equal(await next(), "");
      write({ "src/a.ts": "" });
      assert.equal(await next(), "src/a.ts");
      assert.match(stderr(), /max_user_watches/);
    });

    test("it ends when its reader has left", async (t) => {
      const { child, next, write } = start(t, {});
      await next();
      child.stdout.destroy();
      await once(child.stdout, "close");
      write({ "src/a.ts": "" });
      assert.deepEqual(await once(child, "exit"), [0, null]);
    });
  });
}
