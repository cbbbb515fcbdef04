// The installed MCP server, through the official client and through raw lines, with and without the addon.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { install, userEnv, withoutTimings } from "../support/install.mjs";
import { CROWD, CROWD_SIZE, OPERATIONS, newShop, project } from "../support/project.mjs";

const crowd = project(CROWD);
const TOOLS = OPERATIONS.filter(({ tool }) => tool);
const CLIENT = { name: "test", version: "0" };

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const jsonOf = (result) => JSON.parse(withoutTimings(result.content[0].text));

for (const [title, without] of [
  ["with the addon", []],
  ["without the addon", ["native"]],
]) {
  describe(title, () => {
    const { bin, fallow, home, run } = install({ without });

    async function connect(t, env) {
      const client = new Client(CLIENT);
      const args = ["--no-install", "--package", "fallow", "fallow-mcp"];
      await client.connect(new StdioClientTransport({ command: "npx", args, cwd: home, env: userEnv(env) }));
      t.after(() => client.close());
      return client;
    }

    test("every tool is listed, and answers as the command line does", async (t) => {
      const client = await connect(t);
      assert.equal(client.getServerVersion().name, "fallow-mcp");
      const { tools } = await client.listTools();
      assert.deepEqual(tools.map(({ name }) => name).sort(), TOOLS.map(({ tool }) => tool).sort());
      for (const { name, description, inputSchema, annotations } of tools) {
        assert.ok(description);
        assert.equal(inputSchema.properties.root.type, "string");
        assert.deepEqual([typeof annotations.readOnlyHint, annotations.destructiveHint], ["boolean", name === "fix_apply"]);
      }
      for (const { tool, command, params, flags = [] } of TOOLS) {
        const result = await client.callTool({ name: tool, arguments: { root: newShop(), ...params } });
        const printed = fallow([...command, ...flags, "--format", "json", "--root", newShop()]).stdout;
        assert.equal(result.isError, false);
        assert.deepEqual(jsonOf(result), JSON.parse(withoutTimings(printed)));
      }
    });

    test("errors are structured, and the server goes on", async (t) => {
      const client = await connect(t);
      for (const [parameters, code, hint] of [
        [{ root: "nowhere" }, "FALLOW_INVALID_ROOT", /nowhere/],
        [{ rot: "." }, "FALLOW_INVALID_PARAMETERS", /\broot\b/],
      ]) {
        const result = await client.callTool({ name: "analyze", arguments: parameters });
        const { message, help, ...rest } = jsonOf(result);
        assert.equal(result.isError, true);
        assert.deepEqual(rest, { error: true, exit_code: 2, code, context: "analyze" });
        assert.match(`${message} ${help}`, hint);
      }
      for (const name of ["no_such_tool", "combined"]) await assert.rejects(client.callTool({ name }), { code: -32602 });
      assert.equal((await client.callTool({ name: "project_info" })).isError, false);
    });

    test("a call that outlasts FALLOW_TIMEOUT_SECS fails alone", async (t) => {
      const client = await connect(t, { FALLOW_TIMEOUT_SECS: "0.001" });
      const result = await client.callTool({ name: "analyze", arguments: { root: crowd } });
      assert.deepEqual([result.isError, jsonOf(result).code], [true, "FALLOW_MCP_API_TIMEOUT"]);
      assert.deepEqual(await client.ping(), {});
    });

    test("a ping overtakes a call, bad lines are survived, and the end of input waits for the answer", () => {
      const input = [
        line({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: CLIENT } }),
        line({ method: "notifications/initialized" }),
        "not JSON\n\n{\"torn\": \n",
        line({ id: 2, method: "tools/call", params: { name: "analyze", arguments: { root: crowd } } }),
        '{"neither": "request nor response"}\n',
        line({ id: 3, method: "ping" }),
      ].join("");
      const { status, stdout, stderr } = run(bin("fallow-mcp"), [], { input });
      assert.deepEqual([status, stderr], [0, ""]);
      const answers = stdout.trimEnd().split("\n").map(JSON.parse).filter((answer) => answer.result);
      assert.deepEqual(answers.map(({ id }) => id), [1, 3, 2]);
      assert.equal(jsonOf(answers[2].result).unused_files.length, CROWD_SIZE);
    });

    test("the program around the protocol", () => {
      for (const [args, env, code, stream, pattern] of [
        [[], {}, 0, "stdout", /^$/],
        [["--version"], {}, 0, "stdout", /^fallow-mcp \d/],
        [["--turbo"], {}, 2, "stderr", /--turbo/],
        [[], { FALLOW_TIMEOUT_SECS: "soon" }, 2, "stderr", /FALLOW_TIMEOUT_SECS is "soon"/],
      ]) {
        const finished = run(bin("fallow-mcp"), args, { env });
        assert.equal(finished.status, code, finished.stderr);
        assert.match(finished[stream], pattern);
      }
    });
  });
}
