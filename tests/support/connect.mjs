// The official MCP client, connected to an installed server.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { userEnv } from "./install.mjs";

/** The connection closes when the test `t` ends. */
export async function connect(t, { bin, home }, env) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: bin("fallow-mcp"), cwd: home, env: userEnv(env) }));
  t.after(() => client.close());
  return client;
}

/** The JSON in a tool's result. */
export const jsonOf = (result) => JSON.parse(result.content[0].text);
