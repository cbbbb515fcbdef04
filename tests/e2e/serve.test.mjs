// `fallow serve` as an HTTP server: who gets in, what a call can reach, its limits, its log and its end.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { install } from "../support/install.mjs";
import { CLIENTS, git, organisation } from "../support/organisation.mjs";
import { project, writeFiles } from "../support/project.mjs";
import { connectOverHttp, send, startServer } from "../support/server.mjs";

const installed = install();
const [client] = CLIENTS;
const TOKEN = "the-token-of-the-team";
const HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const message = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
const post = (server, headers, body = message("ping")) => send(server, "/api/mcp", { method: "POST", headers: { ...HEADERS, ...headers }, body });
const serve = (t, options) => startServer(t, installed, { cwd: organisation(client).code, ...options });

/** A request whose body arrives only after `finish` is called. */
async function heldRequest(server) {
  const [text, signals] = [message("ping"), {}];
  const finished = new Promise((resolve) => (signals.finish = resolve));
  async function* body() {
    yield text.slice(0, 5);
    await finished;
    yield text.slice(5);
  }
  const answer = post(server, {}, body());
  // The server takes connections in order, so the one above is open once a later one has its answer.
  for (let round = 0; round < 3; round++) await send(server, "/api/health");
  return { answer, finish: signals.finish };
}

test("it answers in JSON, keeps no session, and has no stream to open or close", async (t) => {
  const server = await serve(t);
  const call = message("tools/call", { name: "project_info", arguments: {}, _meta: { progressToken: 1 } });
  const { status, headers, text } = await post(server, {}, call);
  assert.deepEqual([status, headers["content-type"], headers["mcp-session-id"]], [200, "application/json", undefined]);
  assert.equal(JSON.parse(text).result.isError, false);
  for (const method of ["GET", "DELETE"]) {
    const refused = await send(server, "/api/mcp", { method, headers: HEADERS });
    assert.deepEqual([refused.status, refused.headers.allow], [405, "POST"]);
  }
  assert.equal((await send(server, "/elsewhere")).status, 404);
  assert.equal(JSON.parse((await send(server, "/api/health")).text).status, "ok");
  assert.ok((await post(server, {}, "{")).status >= 400);
});

test("a foreign Host or Origin is refused on every route", async (t) => {
  const server = await serve(t);
  for (const headers of [{ host: "other.test" }, { origin: "https://other.test" }, { origin: "null" }]) {
    assert.equal((await post(server, headers)).status, 403);
    assert.equal((await send(server, "/api/coverage?repo=a/b", { headers })).status, 403);
  }
  assert.equal((await post(server, { origin: `http://localhost:${server.port}` })).status, 200);
});

test("a server that others can reach needs a token, which never gets into its log", async (t) => {
  for (const args of [["--host", "0.0.0.0"], ["--allow-host", "fallow.test"]]) {
    const { status, stderr } = installed.fallow(["serve", "--port", "0", ...args]);
    assert.deepEqual([status, /FALLOW_SERVE_TOKEN/.test(stderr)], [2, true]);
  }
  const server = await serve(t, { args: ["--allow-host", "fallow.test"], env: { FALLOW_SERVE_TOKEN: TOKEN } });
  for (const authorization of ["", "Bearer", `Bearer ${TOKEN}x`, `Basic ${TOKEN}`]) {
    const { status, headers } = await post(server, { authorization });
    assert.deepEqual([status, headers["www-authenticate"]], [401, "Bearer"]);
  }
  assert.equal((await post(server, { authorization: `bearer ${TOKEN}`, host: "fallow.test" })).status, 200);
  assert.equal((await send(server, `/${TOKEN}?key=${TOKEN}`)).status, 401);
  assert.equal((await send(server, "/api/health")).status, 200);
  const { raw } = await connectOverHttp(t, server, TOKEN);
  await raw("search", { query: TOKEN });
  await server.logged(/127\.0\.0\.1 POST \/api\/mcp search 200 \d+ ms/);
  assert.ok(!server.log().includes(TOKEN));
});

test("no tool edits source, runs code or reads outside what is served", async (t) => {
  const outside = project({ "package.json": {}, "secret.ts": "export const theSecretName = 1;\n", "secret.md": "# theSecretName\n" });
  const { code } = organisation(client);
  for (const name of ["secret.ts", "secret.md"]) symlinkSync(join(outside, name), join(code, name));
  symlinkSync(outside, join(code, "linked"));
  writeFiles(code, { "src/leak.ts": `export * from ${JSON.stringify(join(outside, "secret.ts"))};\n` });
  const before = git(code, "status", "--porcelain");
  const { client: mcp, raw, refusal } = await connectOverHttp(t, await serve(t, { cwd: code }));

  const { tools } = await mcp.listTools();
  const names = tools.map((tool) => tool.name);
  assert.deepEqual(["fix_apply", "run_example", "code_execute", "trace_symbol", "impact_all"].filter((name) => names.includes(name)), []);
  assert.ok(["analyze", "search", "check_pull_request", "record_verdict"].every((name) => names.includes(name)));
  assert.ok(tools.every((tool) => !("root" in tool.inputSchema.properties)));
  await assert.rejects(raw("fix_apply", {}), /unknown tool/);

  for (const params of [{ root: outside }, { root: ".." }, { config: join(outside, "package.json") }, { save_baseline: "b.json" }, { type_aware: true }]) {
    assert.match(await refusal("analyze", params), /does not take/);
  }
  assert.match(await refusal("check_changes", { dir: code }), /^send the changed files: .*cannot read your disk/);
  assert.match(await refusal("audit_docs", { with: outside }), /does not take `with`/);
  assert.match(await refusal("check_changes", { files: [{ path: "../x.ts", content: "" }] }), /outside the project/);
  const many = Array.from({ length: 51 }, (_, at) => ({ path: `${at}.ts`, content: "" }));
  assert.match(await refusal("check_changes", { files: many }), /at most 50/);
  const [there, absent] = await Promise.all(["package.json", "nothing.json"].map((name) => refusal("analyze", { baseline: join(outside, name) })));
  assert.equal(there.replace("package.json", "nothing.json"), absent);

  const attempts = [
    ["search", { query: "secret name" }],
    ["context", { target: "secret.ts" }],
    ["read_section", { section_id: "secret.md" }],
    ["read_section", { section_id: "linked/secret.md" }],
    ["trace_file", { file: "src/leak.ts" }],
    ["analyze", { root: code }],
  ];
  for (const [name, params] of attempts) assert.doesNotMatch(JSON.stringify(await raw(name, params)), /theSecretName/, name);
  assert.equal((await raw("analyze", { root: code })).isError, false);
  assert.equal(git(code, "status", "--porcelain"), before);
  assert.deepEqual([existsSync(join(code, "b.json")), readFileSync(join(code, "src/plan.ts"), "utf8")], [false, client.files["src/plan.ts"]]);
});

test("a cursor works on a server that never gave it", async (t) => {
  const { code } = organisation(client);
  writeFiles(code, Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`src/unused-${at}.ts`, "export {};\n"])));
  const [one, other] = await Promise.all([0, 1].map(async () => connectOverHttp(t, await serve(t, { cwd: code }))));
  const page = async ({ raw }, cursor) => JSON.parse((await raw("analyze", { max_output_bytes: 4000, cursor })).content[0].text);
  const { next_cursor } = (await page(one)).page;
  assert.deepEqual((await page(other, next_cursor)).unused_files, (await page(one, next_cursor)).unused_files);
});

test("the limits on size, concurrency and rate", async (t) => {
  const server = await serve(t, { args: ["--max-body-size", "1", "--max-concurrency", "1"] });
  const large = " ".repeat(2 ** 20) + message("ping");
  async function* inParts() {
    yield* [large, " "];
  }
  assert.deepEqual([(await post(server, {}, large)).status, (await post(server, {}, inParts())).status], [413, 413]);

  const { answer, finish } = await heldRequest(server);
  const crowded = await post(server);
  assert.deepEqual([crowded.status, crowded.headers["retry-after"]], [429, "1"]);
  finish();
  assert.deepEqual([(await answer).status, (await post(server)).status], [200, 200]);

  const slow = await serve(t, { args: ["--rate-limit", "1"] });
  const [first, second] = [await post(slow), await post(slow)];
  assert.deepEqual([first.status, second.status, second.headers["retry-after"] > 0], [200, 429, true]);
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`${signal} lets an open request finish`, async (t) => {
    const server = await serve(t);
    const { answer, finish } = await heldRequest(server);
    const exitCode = server.stop(signal);
    await server.logged(/stopping/);
    await assert.rejects(send(server, "/api/health"), /ECONNREFUSED/);
    finish();
    assert.deepEqual([(await answer).status, await exitCode], [200, 0]);
  });
}

test("what keeps it from starting is named", async (t) => {
  const { port } = await serve(t);
  const fails = (args, options, cause) => {
    const { status, stderr } = installed.fallow(["serve", ...args], options);
    assert.equal(status, 2, stderr);
    assert.match(stderr, cause);
  };
  fails(["--port", port], {}, /cannot listen on 127.0.0.1:\d+[^]*--port/);
  fails(["--port", "0", "--org", "../x"], {}, /cannot name an org/);
  fails([], { engine: "wasm" }, /needs the native engine/);
});
