// How calls run on each engine: progress, cancellation, and input that is no request.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, jsonOf } from "../support/connect.mjs";
import { ENGINES, install } from "../support/install.mjs";
import { CLEAN, CROWD, project } from "../support/project.mjs";

const installed = install();
const crowd = project(CROWD);
const clean = project(CLEAN);

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const call = (id, name, params, meta) => line({ id, method: "tools/call", params: { name, arguments: params, _meta: meta } });
const cancel = (requestId) => line({ method: "notifications/cancelled", params: { requestId } });
const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "0" } };

for (const engine of ENGINES) {
  describe(engine, () => {
    /** All that the server says after the handshake, when this is all of its input. */
    function converse(...lines) {
      const input = Buffer.concat([line({ id: 0, method: "initialize", params: HELLO }), ...lines].map((it) => Buffer.from(it)));
      const { status, stdout, stderr } = installed.run(installed.bin("fallow-mcp"), [], { engine, input });
      assert.deepEqual([status, stderr], [0, ""]);
      return stdout.trimEnd().split("\n").slice(1).map(JSON.parse);
    }

    test("progress rises, ends before the answer, and needs a token", () => {
      const messages = converse(call(1, "analyze", { root: crowd }, { progressToken: "t" }), call(2, "analyze", { root: crowd }));
      const notices = messages.slice(0, -2).map(({ params }) => [params.progressToken, params.progress]);
      assert.ok(notices.length > 0);
      assert.deepEqual(notices, notices.map((_, index) => ["t", index + 1]));
      assert.deepEqual(messages.slice(-2).map(({ id }) => id), [1, 2]);
    });

    test("a call that is cancelled while it runs frees the server", async (t) => {
      const client = await connect(t, installed, { FALLOW_ENGINE: engine });
      for (const [name, params] of [
        ["find_dupes", {}],
        ["code_execute", { code: "fallow.analyze(); while (true);", timeout_ms: 30_000 }],
      ]) {
        const abort = new AbortController();
        const options = { signal: abort.signal, onprogress: () => abort.abort() };
        await assert.rejects(client.callTool({ name, arguments: { root: crowd, ...params } }, undefined, options));
        assert.equal(jsonOf(await client.callTool({ name: "analyze", arguments: { root: clean } })).total_issues, 0);
      }
    });

    test("a cancelled call gets no answer, and one that goes on can write", () => {
      const messages = converse(
        call(1, "code_execute", { code: "while (true);", timeout_ms: 30_000 }),
        call(2, "analyze", { root: clean, save_baseline: `${engine}.json` }),
        cancel(1),
      );
      assert.deepEqual(messages.map(({ id, result }) => [id, result.isError]), [[2, false]]);
      assert.ok(JSON.parse(readFileSync(join(clean, `${engine}.json`), "utf8")));
    });

    test("each bad line gets its error", () => {
      const messages = converse(
        "not JSON\n",
        Uint8Array.of(0x22, 0xff, 0x22, 0x0a),
        `${"x".repeat(17 << 20)}\n`,
        line({ id: 1 }),
        line({ id: 2, method: "no/such" }).trimEnd(),
      );
      const expected = [[undefined, -32700], [undefined, -32700], [undefined, -32600], [1, -32600], [2, -32601]];
      assert.deepEqual(messages.map(({ id, error }) => [id, error.code]), expected);
    });

    test("no tool reads the protocol's input", async (t) => {
      const client = await connect(t, installed, { FALLOW_ENGINE: engine });
      for (const source of ["-", "/dev/stdin"]) {
        const result = await client.callTool({ name: "analyze", arguments: { root: clean, diff_file: source } });
        assert.match(result.content[0].text, /diff/);
        assert.deepEqual(await client.ping(), {});
      }
    });
  });
}
