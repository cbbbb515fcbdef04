// Loads `fallow serve` with 32 clients on the loopback interface, each of which waits for its answer.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { installFalkorDb, startFalkorDb } from "../../scripts/lib/falkordb.mjs";

const CLIENTS = 32;
const SECONDS = 5;

export const SERVE_HEADER = `\
| Project | Store | Request | Requests a second | Median | p99 | Requests |
|---|---|---|--:|--:|--:|--:|`;

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string }} target It needs docs that name its code.
 */
export async function serveRows(tool, { name, folder }) {
  const scratch = mkdtempSync(join(tmpdir(), "fallow-bench-"));
  const database = installFalkorDb() && (await startFalkorDb(join(scratch, "database")));
  try {
    const rows = [];
    for (const [store, url] of [["files", ""], ...(database ? [["FalkorDB", database.url]] : [])]) {
      const env = { ...process.env, ...tool.env, FALKORDB_URL: url, FALLOW_DATA_DIR: scratch };
      const server = spawn(process.execPath, [tool.launcher, "serve", "--port=0", "--rate-limit=0"], { cwd: folder, env });
      try {
        const address = await addressOf(server);
        for (const [label, message] of await requestsFor(address)) rows.push(`| ${name} | ${store} | ${label} | ${await load(address, message)} |`);
      } finally {
        server.kill("SIGKILL");
      }
    }
    return rows.join("\n");
  } finally {
    await database?.kill();
    rmSync(scratch, { recursive: true });
  }
}

/**
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} server
 * @returns {Promise<string>}
 */
function addressOf(server) {
  let log = "";
  return new Promise((resolve, reject) => {
    server.stderr.on("data", function look(text) {
      const found = /listening on (\S+)\n/.exec((log += text));
      if (!found) return;
      server.stderr.off("data", look).resume();
      resolve(found[1]);
    });
    server.on("close", () => reject(new Error(`the server ended: ${log}`)));
  });
}

/** @type {(name: string, parameters: object) => object} */
const toolCall = (name, parameters) => ({ method: "tools/call", params: { name, arguments: parameters } });

/**
 * Asks about the first function that `search` finds and some docs reach.
 * @param {string} address
 * @returns {Promise<[string, object][]>}
 */
async function requestsFor(address) {
  const { content } = await send(address, toolCall("search", { query: "create", format: "json", limit: 50 }));
  for (const { symbol } of JSON.parse(content[0].text).results) {
    const docsFor = toolCall("docs_for_symbol", { symbol });
    const [section] = JSON.parse((await send(address, docsFor).catch(() => undefined))?.content[1].text ?? "{}").sections ?? [];
    if (!section) continue;
    return [
      ["`ping`", { method: "ping" }],
      ["`read_section`", toolCall("read_section", { section_id: section.section_id })],
      ["`context`", toolCall("context", { target: symbol })],
      ["`docs_for_symbol`", docsFor],
    ];
  }
  throw new Error("--serve needs a project whose docs name its code.");
}

/**
 * @param {string} address
 * @param {object} message
 */
async function load(address, message) {
  const agent = new Agent({ keepAlive: true });
  await send(address, message, agent);
  const [start, times] = [performance.now(), /** @type {number[]} */ ([])];
  async function client() {
    for (let sent = start; sent - start < SECONDS * 1000; sent = performance.now()) {
      await send(address, message, agent);
      times.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const rate = (times.length / (performance.now() - start)) * 1000;
  agent.destroy();
  times.sort((a, b) => a - b);
  const at = (/** @type {number} */ share) => `${Math.round(times[Math.ceil(times.length * share) - 1]).toLocaleString("en")} ms`;
  return [Math.round(rate).toLocaleString("en"), at(0.5), at(0.99), times.length.toLocaleString("en")].join(" | ");
}

/**
 * Gives the result, and throws at any other answer.
 * @param {string} address
 * @param {object} message
 * @param {Agent} [agent]
 */
async function send(address, message, agent) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(address, { method: "POST", headers, agent }).end(JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }));
  const answer = /** @type {{ result?: { isError?: boolean, content: { text: string }[] } }} */ (await json((await once(sent, "response"))[0]));
  if (!answer.result || answer.result.isError) throw new Error(`the server refused: ${JSON.stringify(answer)}`);
  return answer.result;
}
