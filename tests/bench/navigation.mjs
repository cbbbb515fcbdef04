// Times each navigation tool over MCP: the first answer of a fresh server, then further ones on unchanged files.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { timedCall } from "./session.mjs";
import { median } from "./table.mjs";

export const NAVIGATION_HEADER = `\
| Project | Engine | \`map\` | \`search\` | \`context\` | \`trace\` | \`change_impact\` |
|---|---|--:|--:|--:|--:|--:|`;

/**
 * Each cell is cold, then warm. The questions are about the first hits of one search.
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} project
 */
export async function navigationRow(tool, { name, folder, runs }) {
  /** @type {<T>(work: (client: Client) => Promise<T>) => Promise<T>} */
  const withServer = async (work) => {
    const client = new Client({ name: "bench", version: "0" });
    const env = { PATH: process.env.PATH ?? "", ...tool.env };
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [tool.server], cwd: folder, env }));
    return work(client).finally(() => client.close());
  };
  const query = { query: "get value total count name", kind: "function", limit: runs + 1, format: "json" };
  /** @type {{ file: string, line: number, symbol: string }[]} */
  const hits = JSON.parse((await withServer((client) => timedCall(client, "search", query))).text).results;
  const targets = hits.map(({ file, line }) => `${file}:${line}`);
  const questions = {
    map: targets.map(() => ({})),
    search: hits.map(({ symbol }) => ({ query: symbol })),
    context: targets.map((target) => ({ target })),
    trace: targets.map((from) => ({ from })),
    change_impact: targets.map((target) => ({ target })),
  };
  const cells = [name, tool.name];
  for (const [asked, calls] of Object.entries(questions)) {
    const [cold = NaN, ...warm] = await withServer(async (client) => {
      const times = [];
      for (const parameters of calls) times.push((await timedCall(client, asked, parameters)).ms);
      return times;
    });
    cells.push(`${Math.round(cold)} / ${Math.round(median(warm))} ms`);
  }
  return `| ${cells.join(" | ")} |`;
}
