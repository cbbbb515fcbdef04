// `fallow serve` from the installed package, the official client for it, and its database.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { NO_FALKORDB, installFalkorDb, startFalkorDb } from "../../scripts/lib/falkordb.mjs";
import { userEnv } from "./install.mjs";
import { project } from "./project.mjs";

/** The server ends with the test `t`. It has a cache and a data folder of its own, unless `env` names others. */
export async function startServer(t, { bin }, { cwd = project({}), args = [], env } = {}) {
  const folders = { FALLOW_CACHE_DIR: project({}), FALLOW_DATA_DIR: project({}) };
  const child = spawn(bin("fallow"), ["serve", "--port", "0", ...args], { cwd, env: userEnv({ ...folders, ...env }) });
  const ended = once(child, "close");
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  /** Gives the match. */
  const logged = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => pattern.test(log) && resolve(pattern.exec(log));
      child.stderr.on("data", look);
      look();
      ended.then(() => reject(new Error(`the server ended:\n${log}`)), reject);
    });
  /** Gives the exit code. */
  async function stop(signal = "SIGTERM") {
    child.kill(signal);
    return (await ended)[0];
  }
  t.after(() => stop("SIGKILL"));
  const [, port] = await logged(/listening on http:\S+:(\d+)\/api\/mcp\n/);
  return { url: `http://127.0.0.1:${port}`, port, stop, logged, log: () => log };
}

export async function connectOverHttp(t, { url }, token) {
  const client = new Client({ name: "test", version: "0" });
  const requestInit = token && { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", url), { requestInit }));
  t.after(() => client.close());
  return docsClient(client);
}

export function docsClient(client) {
  const raw = (name, params) => client.callTool({ name, arguments: params });
  return {
    client,
    raw,
    async call(name, params) {
      const { isError, content } = await raw(name, params);
      assert.equal(isError, false, content[0].text);
      return { ...JSON.parse(content[1].text), said: content[0].text, cypher: content[2]?.text };
    },
    async refusal(name, params) {
      const { isError, content } = await raw(name, params);
      assert.equal(isError, true, content[0].text);
      return JSON.parse(content[0].text).message;
    },
  };
}

/** One request with any headers, which `fetch` would not allow. `body` may be an async iterable. */
export function send({ url }, path, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(new URL(path, url), { agent: false, ...options }, async (response) => {
      const text = (await response.setEncoding("utf8").toArray()).join("");
      resolve({ status: response.statusCode, headers: response.headers, text });
    }).on("error", reject);
    if (!body?.[Symbol.asyncIterator]) return void sent.end(body);
    (async () => {
      for await (const part of body) sent.write(part);
      sent.end();
    })().catch(reject);
  });
}

/** The options of a test that needs the database. */
export function needsDatabase() {
  if (installFalkorDb()) return {};
  assert.ok(!process.env.CI, NO_FALKORDB);
  return { skip: NO_FALKORDB };
}

export async function startDatabase(t, folder = project({}), options = {}) {
  const database = await startFalkorDb(folder, options);
  t.after(database.kill);
  return { ...database, restart: () => startDatabase(t, folder, { ...options, port: database.port }) };
}
