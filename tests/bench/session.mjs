// Times `analyze` in a running MCP server, each time after one file was edited.

import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { median } from "./table.mjs";

export const SESSION_HEADER = "| Project | Server | First `analyze` | After a one-file edit |\n|---|---|--:|--:|";

/**
 * Works on a copy of the folder, and gives a row of the table.
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} project
 */
export async function sessionRow(tool, { name, folder, runs }) {
  const root = mkdtempSync(join(tmpdir(), "fallow-bench-"));
  const client = new Client({ name: "bench", version: "0" });
  try {
    cpSync(folder, root, { recursive: true, verbatimSymlinks: true });
    const env = { PATH: process.env.PATH ?? "", ...tool.env };
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [tool.server], cwd: root, env }));
    const first = await timedCall(client, "analyze", {});
    const { text } = await timedCall(client, "project_info", { files: true, ...(tool.name === "published" ? {} : { max_output_bytes: 4e6 }) });
    const files = /** @type {string[]} */ (JSON.parse(text).files).filter((path) => path.endsWith(".ts"));

    const times = [];
    for (let run = 0; run < runs; run++) {
      appendFileSync(join(root, files[Math.floor((files.length * run) / runs)] ?? "edited.ts"), `\nexport const edit${run} = 1;\n`);
      times.push((await timedCall(client, "analyze", {})).ms);
    }
    return `| ${name} | ${tool.name} | ${Math.round(first.ms)} ms | ${Math.round(median(times))} ms |`;
  } finally {
    await client.close();
    rmSync(root, { recursive: true });
  }
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} parameters
 */
export async function timedCall(client, name, parameters) {
  const start = performance.now();
  const result = await client.callTool({ name, arguments: parameters }, undefined, { timeout: 300_000 });
  const ms = performance.now() - start;
  const text = /** @type {{ text: string }[]} */ (result.content)[0]?.text ?? "";
  if (result.isError) throw new Error(`${name} failed: ${text}`);
  return { ms, text };
}
