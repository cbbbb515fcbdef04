// The installed MCP server, through the official client and through raw lines, with and without the addon.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { install, userEnv, withoutTimings } from "../support/install.mjs";
import { CROWD, CROWD_SIZE, OPERATIONS, newShop, project } from "../support/project.mjs";

const crowd = project(CROWD);
const TOOLS = OPERATIONS.filter(({ tool }) => tool);
/** These store something new each time, or do not answer in JSON. The docs tests call them. */
const OF_DOCS_TESTS = ["check_pull_request", "run_example", "write_decision", "propose_edit", "record_verdict"];
/** These need a model, and have a test file of their own. */
const OF_SIMILAR_TESTS = ["find_similar_code", "inspect_similar_code"];
/** This needs a server, and has a test file of its own. */
const OF_UPLOAD_TESTS = ["get_cloud_runtime_context"];
const WRITERS = ["analyze", "check_changed", "find_dupes", "check_health", "fix_apply", ...OF_DOCS_TESTS];
const CLIENT = { name: "test", version: "0" };

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const bytes = (text) => Buffer.byteLength(text);
const jsonOf = (result) => JSON.parse(withoutTimings(result.content.at(-1).text));

for (const [title, without] of [
  ["with the addon", []],
  ["without the addon", ["native"]],
]) {
  describe(title, () => {
    const { bin, fallow, home, run } = install({ without });

    async function connect(t, env, flags = []) {
      const client = new Client(CLIENT);
      const args = ["--no-install", "--package", "fallow", "fallow-mcp", ...flags];
      await client.connect(new StdioClientTransport({ command: "npx", args, cwd: home, env: userEnv(env) }));
      t.after(() => client.close());
      return client;
    }

    test("every tool is listed, and answers as the command line does", async (t) => {
      const client = await connect(t);
      assert.equal(client.getServerVersion().name, "fallow-mcp");
      const { tools } = await client.listTools();
      assert.match(client.getInstructions(), /next_cursor/);
      assert.ok((bytes(JSON.stringify(tools)) / tools.length) * 58 < 60_000, "58 such tools fit in the budget");
      const uncalled = new Set(tools.map(({ name }) => name));
      const call = (name, parameters) => {
        assert.ok(uncalled.delete(name), `${name} is listed`);
        return client.callTool({ name, arguments: parameters });
      };
      for (const { name, description, inputSchema, annotations } of tools) {
        assert.ok(description);
        assert.equal(inputSchema.properties.root?.type, name === "impact_all" ? undefined : "string");
        assert.deepEqual([annotations.readOnlyHint, annotations.destructiveHint], [!WRITERS.includes(name), name === "fix_apply"]);
      }
      for (const { tool, command, params, flags = [] } of TOOLS) {
        const [root, twin] = [newShop(), newShop()];
        const result = await call(tool, tool === "impact_all" ? {} : { root, ...params });
        const printed = fallow([...command, ...flags, "--format", "json", "--root", twin]).stdout.replaceAll(twin, root);
        assert.equal(result.isError, false);
        assert.deepEqual(jsonOf(result), JSON.parse(withoutTimings(printed)));
      }
      const snippet = await call("code_execute", { root: newShop(), code: "return fallow.analyze().kind", timeout_ms: 30_000 });
      assert.equal(jsonOf(snippet).result, "dead-code");
      assert.deepEqual([...uncalled], [...OF_SIMILAR_TESTS, ...OF_UPLOAD_TESTS, ...OF_DOCS_TESTS]);
    });

    test("parameters that the list leaves out are accepted", async (t) => {
      const client = await connect(t);
      const rare = { no_cache: true, threads: 1, allow_remote_extends: false, explain_skipped: true };
      const result = await client.callTool({ name: "find_dupes", arguments: { root: newShop(), ...rare } });
      assert.equal(jsonOf(result).kind, "dupes");
      const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "find_dupes");
      assert.deepEqual([inputSchema.properties.threads, inputSchema.additionalProperties], [undefined, undefined]);
    });

    test("a large answer comes in pages within the budget, which hold every finding once", async (t) => {
      const client = await connect(t);
      const paths = [];
      let parameters = { root: crowd };
      do {
        const result = await client.callTool({ name: "analyze", arguments: parameters });
        assert.ok(bytes(result.content[0].text) <= 40_000);
        const { page, summary, unused_files } = jsonOf(result);
        assert.equal(summary.unused_files, CROWD_SIZE);
        assert.deepEqual(page.cut.unused_files, { shown: unused_files.length, total: CROWD_SIZE });
        paths.push(...unused_files.map(({ path }) => path));
        parameters = { cursor: page.next_cursor };
      } while (parameters.cursor);
      assert.deepEqual([paths.length, new Set(paths).size], [CROWD_SIZE, CROWD_SIZE]);
    });

    test("--tools narrows what is listed and what runs", async (t) => {
      const client = await connect(t, {}, ["--tools", "fix,guard"]);
      assert.deepEqual((await client.listTools()).tools.map(({ name }) => name).sort(), ["fix_apply", "fix_preview", "guard"]);
      await assert.rejects(client.callTool({ name: "analyze" }), { code: -32602 });
    });

    test("every resource can be read, and agrees with the command line", async (t) => {
      const client = await connect(t);
      const printed = (...args) => JSON.parse(fallow([...args, "--format", "json"]).stdout);
      const read = async (uri) => {
        const [content] = (await client.readResource({ uri })).contents;
        assert.deepEqual([content.uri, content.mimeType], [uri, "application/json"]);
        assert.equal(content["_meta"].fallow_version, client.getServerVersion().version);
        return JSON.parse(content.text);
      };
      const manifest = printed("schema");
      const uris = (await client.listResources()).resources.map(({ uri }) => uri);
      const templates = (await client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate);
      assert.deepEqual([...uris, ...templates], manifest.mcp_resources.resources.map(({ uri }) => uri));
      assert.deepEqual(templates, ["fallow://tools/{name}", "fallow://explain/{issue_type}"]);

      const documents = {};
      for (const uri of uris) documents[uri.replace("fallow://", "")] = await read(uri);
      const { explain, ...rest } = documents;
      assert.deepEqual(rest, {
        tools: manifest.mcp_tools,
        "issue-types": { issue_types: manifest.issue_types },
        "task-matrix": { rows: manifest.task_matrix },
        "schema/config": printed("config-schema"),
        "schema/plugin": printed("plugin-schema"),
        "schema/rule-pack": printed("rule-pack-schema"),
      });
      for (const { uri, rule_id } of explain.issue_types) assert.equal((await read(uri)).id, rule_id);
      const explanation = printed("explain", "unused-export");
      for (const name of ["fallow/unused-export", "fallow%2Funused-export", "unused-exports"]) {
        assert.deepEqual(await read(`fallow://explain/${name}`), explanation);
      }
      for (const { name, inputSchema } of (await client.listTools()).tools) {
        const { input_schema } = await read(`fallow://tools/${name}`);
        for (const parameter of Object.keys(inputSchema.properties)) assert.ok(input_schema.properties[parameter].description);
      }

      for (const [path, code, list, suggestion] of [
        ["nothing", undefined, "known_uris", "fallow://tools"],
        ["tools/analyse", "unknown_tool", "nearest_matches", "analyze"],
        ["explain/unused-exprt", "unknown_issue_type", "nearest_matches", "fallow://explain/unused-export"],
      ]) {
        await assert.rejects(read(`fallow://${path}`), (error) => {
          assert.deepEqual([error.code, error.data.code, error.data[list][0]], [-32002, code, suggestion]);
          return true;
        });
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
      assert.equal(jsonOf(answers[2].result).summary.unused_files, CROWD_SIZE);
    });

    test("the program around the protocol", () => {
      for (const [args, env, code, stream, pattern] of [
        [[], {}, 0, "stdout", /^$/],
        [["--version"], {}, 0, "stdout", /^fallow-mcp \d/],
        [["--tools", "turbo"], {}, 2, "stderr", /"turbo".*dead-code/],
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
