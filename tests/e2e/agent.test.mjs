// `fallow agent` in a project that has the package installed, with a home folder of its own.

import assert from "node:assert/strict";
import { chmodSync, existsSync, lstatSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ENGINES, install, userEnv } from "../support/install.mjs";
import { CLEAN, project, writeFiles } from "../support/project.mjs";

const { fallow, home: consumer } = install();
const read = (...path) => readFileSync(join(...path), "utf8");

for (const engine of ENGINES) {
  describe(engine, () => {
    /** A folder below the install, and a new home. */
    function setUp(name, files = {}) {
      const [cwd, home] = [join(consumer, `${engine} ${name}`), project({}, "zoë")];
      writeFiles(cwd, { "src/index.ts": CLEAN["src/index.ts"], ...files });
      const env = { HOME: home, USERPROFILE: home, FALLOW_ENGINE: engine, npm_config_update_notifier: "false" };
      const agent = (...args) => fallow(["agent", ...args], { engine, cwd, env });
      return { cwd, home, env, agent };
    }

    async function connect(t, { command, args }, cwd, env) {
      const client = new Client({ name: "test", version: "0" });
      await client.connect(new StdioClientTransport({ command, args, cwd, env: userEnv(env) }));
      t.after(() => client.close());
      return client;
    }

    test("the written command starts the server, which does not offer to edit configs", async (t) => {
      const { cwd, home, env, agent } = setUp("project", { "src/orphan.ts": "export {};\n" });
      assert.match(agent("install", "--harness", "claude", "--dry-run").stdout, /^\+ +"command": "npx",$/m);
      assert.ok(!existsSync(join(cwd, ".mcp.json")));
      assert.match(agent("install", "--harness", "claude").stdout, /Claude Code +\.mcp\.json +added/);
      assert.deepEqual(readdirSync(home).filter((name) => name !== ".npm"), []);

      const client = await connect(t, JSON.parse(read(cwd, ".mcp.json")).mcpServers.fallow, cwd, env);
      const answer = await client.callTool({ name: "analyze", arguments: {} });
      assert.match(answer.content[0].text, /src\/orphan\.ts/);
      await assert.rejects(client.callTool({ name: "agent", arguments: {} }), { code: -32602 });

      assert.equal(JSON.parse(agent("status", "--format", "json").stdout).configs[0].state, "installed");
      assert.equal(agent("uninstall").status, 0);
      assert.ok(!existsSync(join(cwd, ".mcp.json")));
    });

    test("a package that is no workspace uses the install above it", async (t) => {
      const { cwd, env, agent } = setUp("nested", CLEAN);
      assert.equal(agent("install", "--harness", "cursor").status, 0);
      const entry = JSON.parse(read(cwd, ".cursor/mcp.json")).mcpServers.fallow;
      assert.equal((await connect(t, entry, cwd, env)).getServerVersion().name, "fallow-mcp");
    });

    test("an entry in the home folder starts from anywhere", async (t) => {
      const { home, env, agent } = setUp("user");
      assert.equal(agent("install", "--harness", "windsurf").status, 0);
      const { mcpServers } = JSON.parse(read(home, ".codeium/windsurf/mcp_config.json"));
      const client = await connect(t, mcpServers.fallow, home, env);
      assert.equal(client.getServerVersion().name, "fallow-mcp");
    });

    test("a link stays a link, and its file keeps its mode and gets its bytes back", () => {
      const text = '\uFEFF{\r\n\t// ours\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db" },\r\n\t},\r\n}';
      const { cwd, agent } = setUp("link", { "shared.json": text });
      chmodSync(join(cwd, "shared.json"), 0o600);
      symlinkSync("shared.json", join(cwd, ".mcp.json"));
      agent("install", "--harness", "claude");
      assert.match(read(cwd, "shared.json"), /\r\n\t\t"fallow": \{\r\n\t\t\t"type"/);
      agent("uninstall");
      assert.equal(read(cwd, "shared.json"), text);
      assert.ok(lstatSync(join(cwd, ".mcp.json")).isSymbolicLink());
      assert.equal(statSync(join(cwd, "shared.json")).mode & 0o777, 0o600);
    });
  });
}
