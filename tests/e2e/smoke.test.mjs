// Every program in the tarball starts on this platform. A release runs this file alone on each, so it needs no
// development package, no git and no Unix.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { SHOP, project, writeFiles } from "../support/project.mjs";

const { folder, run } = install();
const launcher = (name) => join(folder, "npm", "bin", `${name}.js`);
const cwd = project(SHOP, "mon café");

test("both engines find the same things", () => {
  const [native, wasm] = ENGINES.map((engine) => {
    const { status, stdout, stderr } = run(process.execPath, [launcher("fallow"), "--format", "json", "--quiet"], { engine, cwd });
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(withoutTimings(stdout));
  });
  assert.deepEqual(native.dead_code.unused_exports.map((finding) => finding.export_name), ["oldVat"]);
  assert.deepEqual(wasm, native);
});

for (const engine of ENGINES) {
  test(`${engine}: the MCP server runs a snippet in its sandbox`, () => {
    const clientInfo = { name: "smoke", version: "0" };
    const messages = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/call", params: { name: "code_execute", arguments: { code: "return 6 * 7", timeout_ms: 30_000 } } },
    ];
    const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
    const { stdout, stderr } = run(process.execPath, [launcher("fallow-mcp")], { engine, cwd, input });
    const answer = JSON.parse(stdout.trim().split("\n").at(-1));
    assert.equal(JSON.parse(answer.result.content[0].text).result, 42, stdout + stderr);
  });

  test(`${engine}: the embedder that it chooses starts`, () => {
    const choose = `require(${JSON.stringify(join(folder, "npm", "engine.js"))}).loadEngine(); process.env.FALLOW_EMBEDDER`;
    const embedder = run(process.execPath, ["--print", choose], { engine }).stdout.trim();
    const { status, stderr } = run(embedder, []);
    assert.equal(status, 1, stderr);
    assert.match(stderr, /does not understand the request/);
  });

  test(`${engine}: a watch sees a new file`, { timeout: 120_000 }, async () => {
    const root = project(SHOP);
    const child = spawn(process.execPath, [launcher("fallow"), "watch", "--quiet"], { cwd: root, env: userEnv({ FALLOW_ENGINE: engine }) });
    try {
      await once(child.stdout, "data");
      writeFiles(root, { "src/deep/fresh.ts": "" });
      for await (const [text] of on(child.stdout, "data", { close: ["end"] })) if (text.includes("src/deep/fresh.ts")) return;
      assert.fail("the watch ended");
    } finally {
      child.kill();
      await once(child, "close");
    }
  });
}
