// The installed command line: the same answers from both engines, and the conduct of a good Unix program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { CLEAN, CROWD, CROWD_SIZE, OPERATIONS, SHOP, newShop, project } from "../support/project.mjs";

const { bin, fallow, folder, npx } = install();
const [shop, clean, crowd] = [SHOP, CLEAN, CROWD].map((files) => project(files));
const JSON_FORMAT = ["--format", "json", "--quiet"];

for (const { command } of OPERATIONS) {
  test(`both engines print the same bytes for ${["fallow", ...command].join(" ")}`, () => {
    const [native, wasm] = ENGINES.map((engine) => fallow([...command, ...JSON_FORMAT], { engine, cwd: newShop() }));
    assert.equal(JSON.parse(native.stdout).error, undefined, native.stdout);
    assert.equal(withoutTimings(wasm.stdout), withoutTimings(native.stdout));
    assert.deepEqual([wasm.status, wasm.stderr], [native.status, native.stderr]);
  });
}

for (const engine of ENGINES) {
  describe(engine, () => {
    const report = (args, cwd) => JSON.parse(fallow([...args, ...JSON_FORMAT], { engine, cwd }).stdout);

    test("npx fallow reports all three analyses to a person", () => {
      const { stdout, status } = npx(["fallow", "--root", shop], { engine });
      for (const path of ["src/orphan.ts", "src/cart.ts", "src/shipping.ts"]) assert.ok(stdout.includes(path), stdout);
      assert.ok(!stdout.includes("\x1b"), "a pipe gets no colour");
      assert.equal(status, 1);
    });

    test("--version is the package's", () => {
      const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      assert.equal(fallow(["--version"], { engine }).stdout, `fallow ${version}\n`);
    });

    test("the findings are the planted ones", () => {
      const { dead_code: dead, duplication, health } = report([], shop);
      const pluck = (items, key) => items.map((item) => item[key]);
      assert.ok(pluck(dead.unused_files, "path").includes("src/orphan.ts"));
      assert.deepEqual(pluck(dead.unused_exports, "export_name"), ["oldVat"]);
      assert.deepEqual(pluck(dead.unused_types, "export_name"), ["Rate"]);
      assert.deepEqual(pluck(dead.unused_dependencies, "package_name"), ["left-pad"]);
      assert.deepEqual(pluck(dead.unlisted_dependencies, "package_name"), ["not-listed"]);
      assert.deepEqual(pluck(dead.unresolved_imports, "specifier"), ["./missing"]);
      assert.deepEqual(pluck(dead.circular_dependencies, "files"), [["src/ping.ts", "src/pong.ts"]]);
      assert.deepEqual(pluck(duplication.clone_groups[0].instances, "file"), ["src/cart.ts", "src/invoice.ts"]);
      assert.deepEqual(pluck(health.findings, "name"), ["shippingZone"]);
    });

    test("exit codes", () => {
      for (const [cwd, args, expected] of [
        [clean, [], 0],
        [clean, ["dead-code"], 0],
        [shop, ["dead-code", ...JSON_FORMAT], 1],
        [shop, JSON_FORMAT, 0],
        [shop, ["--fail-on-issues", ...JSON_FORMAT], 1],
        [shop, ["dupes"], 0],
        [shop, ["dupes", "--threshold", "1"], 1],
        [shop, ["health"], 1],
        [shop, ["list"], 0],
      ]) {
        assert.equal(fallow(args, { engine, cwd }).status, expected, `fallow ${args.join(" ")}`);
      }
    });

    test("an error is JSON on stdout for a program, and text on stderr for a person", () => {
      const misconfigured = project({ ...CLEAN, ".fallowrc.json": "{ nope" });
      for (const [args, code, culprit] of [
        [["--no-such-flag"], "FALLOW_INVALID_CLI_ARGUMENTS", "--no-such-flag"],
        [["--root", "nowhere"], "FALLOW_INVALID_ROOT", "nowhere"],
        [["--root", misconfigured], "FALLOW_INVALID_CONFIG", ".fallowrc.json"],
      ]) {
        const json = fallow(["dead-code", ...JSON_FORMAT, ...args], { engine });
        const error = JSON.parse(json.stdout);
        assert.deepEqual([json.status, error.error, error.exit_code, error.code], [2, true, 2, code]);
        assert.ok(error.message.includes(culprit), error.message);

        const human = fallow(["dead-code", ...args], { engine });
        assert.deepEqual([human.status, human.stdout], [2, ""]);
        assert.ok(human.stderr.includes(culprit), human.stderr);
      }
    });

    test("spaces and accents in paths change nothing", () => {
      const files = {
        ...CLEAN,
        "src/index.ts": 'import "./crème brûlée";',
        "src/crème brûlée.ts": "",
        "src/œuf à 2.ts": "",
      };
      const [plain, fancy] = [project(files), project(files, "mon café 日本")].map((root) => report(["dead-code"], root));
      assert.deepEqual(fancy.unused_files, plain.unused_files);
      assert.deepEqual([fancy.total_issues, fancy.unused_files[0].path], [1, "src/œuf à 2.ts"]);
    });

    test("a long report survives a slow, non-blocking pipe", async () => {
      // The first use of `process.stdout` makes a pipe non-blocking, as a parent that shares ours might.
      const args = ["--import", "data:text/javascript,process.stdout", bin("fallow"), "dead-code", ...JSON_FORMAT];
      const child = spawn(process.execPath, args, { cwd: crowd, env: userEnv({ FALLOW_ENGINE: engine }) });
      const chunks = [];
      for await (const chunk of child.stdout) chunks.push(await setTimeout(10, chunk));
      assert.equal(JSON.parse(Buffer.concat(chunks)).unused_files.length, CROWD_SIZE);
    });
  });
}
