// A team's store, in files and in FalkorDB, through servers, stdio clients and the command line.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect } from "../support/connect.mjs";
import { startGitHub } from "../support/github.mjs";
import { install } from "../support/install.mjs";
import { CLIENTS, checkout, git, organisation } from "../support/organisation.mjs";
import { project, writeFiles } from "../support/project.mjs";
import { connectOverHttp, docsClient, needsDatabase, send, startDatabase, startServer } from "../support/server.mjs";

const installed = install();
const [SCRIPT, PYTHON] = CLIENTS;
const pr_url = "https://github.com/acme/mini-client/pull/7";
const [EXPLAIN, PROFILE] = ["acme/mini-docs:explain.mdx#explain", "acme/mini-docs:profile.mdx#profile"];
const ids = (sections) => sections.map((it) => it.section_id);
const serve = async (t, options) => {
  const server = await startServer(t, installed, options);
  return { ...server, ...(await connectOverHttp(t, server)) };
};

/** Two repositories that know nothing of each other, with a pull request on the code. */
async function newTeam(t, client = SCRIPT, more = []) {
  const { code, docs } = organisation(client, { apart: true });
  const [path, edit] = client.plan;
  git(code, "switch", "--create", "topic");
  writeFiles(code, { [path]: edit(client.files[path]) });
  git(code, "commit", "--all", "--message=Mend the parser");
  git(code, "switch", "-");
  const pulls = [{ repo: "acme/mini-client", number: 7, dir: code, base: "topic~", head: "topic" }, { repo: "acme/mini-docs", number: 0, dir: docs }, ...more];
  const github = await startGitHub(pulls);
  t.after(github.close);
  return { code, docs, github, env: { GITHUB_API_URL: github.url, FALLOW_DATA_DIR: project({}) } };
}

function index(args, options) {
  const { status, stdout, stderr } = installed.fallow(["docs", "index", ...args, "--format", "json"], options);
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(stdout);
}

/** From the impact of the pull request to a patch that git applies in the other repository. */
async function docsSession({ call, raw, refusal }, { docs }, changed) {
  const impact = await call("docs_impact", { pr_url });
  assert.deepEqual(ids(impact.sections), [EXPLAIN, PROFILE]);
  assert.match(impact.sections[0].evidence[0].path, new RegExp(`^${changed} ← Plan.* ← Graph.explain ← acme/mini-docs:explain.mdx:0$`));
  assert.match((await call("clearance", { pr_url })).cleared[0].symbol, /unused_?helper/i);
  assert.deepEqual(ids((await call("rank_sections", { section_ids: [EXPLAIN, PROFILE] })).sections), [PROFILE, EXPLAIN]);
  const { markdown } = await call("read_section", { section_id: EXPLAIN });
  const { decision } = await call("write_decision", { title: `Keep "it" \\ 'short' $x }) \0`, governs: ["acme/mini-docs:profile.mdx"] });
  await call("record_verdict", { pr_url, section_ids: [PROFILE], verdict: "ok", reason: "It holds." });
  await call("record_verdict", { pr_url, section_ids: [PROFILE], verdict: "governed", reason: "So.", decision_id: decision.id });
  const known = await call("decisions_for", { target_id: PROFILE });
  assert.deepEqual([known.decisions, known.verdicts.map((it) => it.verdict)], [[decision], ["governed", "ok"]]);
  const proposal = { pr_url, markdown: markdown.replace('""', '"a, b"'), reason: "It fails before and after." };
  assert.match(await refusal("propose_edit", { ...proposal, section_id: "acme/mini-docs:explain.mdx#other" }), /refused: no path/);
  await call("propose_edit", { ...proposal, section_id: EXPLAIN });
  const [report, stored] = (await raw("check_pull_request", { pr_url, run_examples: true })).content.map((it) => it.text);
  assert.match(report, /Verdict \*\*stale\*\*[^]*Verdict \*\*governed\*\*[^]*runs no examples/);
  execFileSync("git", ["apply"], { cwd: docs, input: (await call("docs_patch", { pr_url })).diff });
  assert.match(readFileSync(join(docs, "explain.mdx"), "utf8"), /explain\("a, b"\)/);
  return { impact, report, checkId: /^Stored as check (chk-\w+)\. /.exec(stored)[1] };
}

/** Writes from four clients until `crash` has struck among them, and gives the ids that were acknowledged. */
async function writeUntil({ raw }, crash) {
  const acknowledged = [];
  let crashing;
  async function write() {
    for (;;) {
      const params = { repo: "acme/mini-client", files: [], section_ids: [PROFILE, EXPLAIN], verdict: "ok", reason: randomBytes(8).toString("hex") };
      const answer = await raw("record_verdict", params).catch(() => ({ isError: true }));
      if (answer.isError) return assert.ok(crashing, JSON.stringify(answer));
      acknowledged.push(JSON.parse(answer.content[1].text).verdicts[0].id);
      if (acknowledged.length >= 12) crashing ??= crash();
    }
  }
  await Promise.all([write(), write(), write(), write()]);
  await crashing;
  return acknowledged;
}

async function assertKept({ call }, acknowledged) {
  const [profile, explain] = await Promise.all([PROFILE, EXPLAIN].map(async (target_id) => (await call("decisions_for", { target_id })).verdicts));
  assert.deepEqual(acknowledged.filter((id) => !profile.some((it) => it.id === id)), []);
  assert.equal(profile.length, explain.length, "a write is whole or absent");
}

for (const store of ["files", "FalkorDB"]) {
  describe(`in ${store}`, store === "files" ? {} : needsDatabase(), () => {
    async function teamOf(t, ...options) {
      const team = await newTeam(t, ...options);
      return store === "files" ? team : { ...team, env: { ...team.env, FALKORDB_URL: (await startDatabase(t)).url } };
    }

    for (const client of [SCRIPT, PYTHON]) {
      test(`the docs session over HTTP, on ${client.language} with its docs in another repository`, async (t) => {
        const team = await teamOf(t, client);
        assert.deepEqual(index([team.docs], { env: team.env }).indexed, ["acme/mini-docs"]);
        const server = await serve(t, { cwd: team.code, env: team.env });
        const { impact, report, checkId } = await docsSession(server, team, client.plan[2]);
        assert.equal(JSON.parse((await send(server, `/api/checks?id=${checkId}`)).text).report, report);
        assert.equal((await send(server, "/api/checks?id=chk-0")).status, 404);
        assert.equal(readdirSync(team.code).includes(".fallow-docs"), store === "files");
        if (store === "files") return assert.deepEqual([impact.queries, impact.cypher], [undefined, undefined]);
        assert.ok(impact.queries.some((it) => it.name === "impact" && it.rows > 0));
        assert.match(impact.cypher, /^Cypher run on FalkorDB:\n[^]*-- impact \(\d+ rows, [\d.]+ ms\)\nUNWIND \$changed/);
      });
    }

    test("indexing again changes the pages and keeps the records, and a repository can be taken out", async (t) => {
      const { code, docs, env } = await teamOf(t);
      const notes = checkout("acme/notes", { "n.md": "# Notes\n\nCall `Graph.query` first.\n" });
      index([docs, checkout("acme/unrelated", { "package.json": { name: "other", main: "a.js" }, "u.md": "# U\n\n`Graph.query`\n" })], { env });
      index([code, notes], { env });
      const { call } = await serve(t, { cwd: code, env });
      const repos = async () => [...new Set((await call("docs_for_symbol", { symbol: "Graph.query" })).sections.map((it) => it.repo))].toSorted();
      assert.deepEqual(await repos(), ["acme/mini-docs", "acme/notes"]);
      const { decision } = await call("write_decision", { title: "Keep it", governs: [PROFILE] });

      writeFiles(docs, { "profile.mdx": "# Profile\n\nNew text.\n" });
      git(docs, "commit", "--all", "--message=Rewrite");
      writeFiles(docs, { "profile.mdx": "# Profile\n\nNot committed.\n" });
      index([docs, "--org", "ACME"], { env });
      index([notes], { env });
      assert.match((await call("read_section", { section_id: PROFILE })).markdown, /New text/);
      assert.deepEqual((await call("decisions_for", { target_id: PROFILE })).decisions, [decision]);
      assert.deepEqual(await repos(), ["acme/mini-docs", "acme/notes"]);
      assert.deepEqual(index(["--remove", "acme/notes"], { env }).removed, ["acme/notes"]);
      assert.deepEqual(await repos(), ["acme/mini-docs"]);
      assert.deepEqual(index(["--list", "--org", "other"], { env }).repos, []);
    });

    test("a hosted server indexes on first use, once, and routes by repository", async (t) => {
      const team = await teamOf(t);
      const server = await serve(t, { args: ["--hosted"], env: team.env });
      const { call, refusal } = server;
      assert.equal((await server.client.listTools()).tools.length, 13);
      assert.match(await refusal("audit_docs", {}), /^name a repository: pass a pull request URL/);
      assert.match(await refusal("read_section", { section_id: PROFILE }), /^acme\/mini-docs is not indexed yet: call check_pull_request/);
      assert.match(await refusal("audit_docs", { repo: "acme/absent" }), /^cannot index acme\/absent/);
      assert.match(await refusal("audit_docs", { repo: "../../etc" }), /^name a repository/);

      await Promise.all([0, 1, 2].map(() => call("audit_docs", { repos: ["acme/mini-docs"] })));
      assert.equal(server.log().match(/indexing acme\/mini-docs/g).length, 1);
      await docsSession(server, team, SCRIPT.plan[2]);
      const [path, edit] = SCRIPT.graph;
      const { impact, change } = await call("check_changes", { repo: "acme/mini-client", files: [{ path, content: edit(SCRIPT.files[path]) }] });
      assert.deepEqual([impact.predicted.map((it) => it.example_id), change.base_sha], [["acme/mini-docs:start.mdx:0"], git(team.code, "rev-parse", "HEAD").trim()]);
      assert.deepEqual(index(["--list", "--org", "gh-acme"], { env: team.env }).repos.map((it) => it.name), ["acme/mini-client", "acme/mini-docs"]);
    });

    test("killing the server among writes loses none that it acknowledged", async (t) => {
      const { code, docs, env } = await teamOf(t);
      index([docs], { env });
      const server = await serve(t, { cwd: code, env });
      const acknowledged = await writeUntil(server, () => server.stop("SIGKILL"));
      await assertKept(await serve(t, { cwd: code, env }), acknowledged);
    });
  });
}

test("a hosted index is renewed after 7 days or a change of version, and serves on if that fails", async (t) => {
  const { env, github } = await newTeam(t);
  const server = await serve(t, { args: ["--hosted"], env });
  const folder = join(env.FALLOW_DATA_DIR, "teams/gh-acme/repos");
  async function indexings(pattern, replacement) {
    for (const path of pattern ? readdirSync(folder).map((name) => join(folder, name)) : []) {
      writeFileSync(path, readFileSync(path, "utf8").replace(pattern, replacement));
    }
    await server.call("audit_docs", { repo: "acme/mini-docs" });
    return server.log().match(/indexing acme/g).length;
  }
  const aged = (days) => [/"indexed_at":\d+/, `"indexed_at":${Math.round(Date.now() / 1000 - days * 86_400)}`];
  const counts = [await indexings(), await indexings(...aged(6)), await indexings(...aged(8)), await indexings(/"indexed_by":"/, "$&0.0.0-")];
  assert.deepEqual(counts, [1, 1, 2, 3]);
  await github.close();
  await indexings(...aged(8));
  await server.logged(/the old index stays/);
});

test("a server fetches only from allowed hosts, and only so much", async (t) => {
  const elsewhere = await startGitHub([]);
  t.after(elsewhere.close);
  const dir = checkout("acme/large", { "noise.bin": randomBytes(3 << 20).toString("base64") });
  const text = checkout("acme/wordy", { "a.md": "word ".repeat(300_000) });
  const { code, env } = await newTeam(t, SCRIPT, [{ repo: "acme/large", number: 1, dir }, { repo: "acme/wordy", number: 1, dir: text }]);
  const cache = project({});
  const { refusal } = await serve(t, { args: ["--hosted", "--max-repo-size", "1"], env: { ...env, FALLOW_CACHE_DIR: cache } });
  assert.match(await refusal("audit_docs", { repo: "acme/large" }), /larger than 1 MB/);
  assert.match(await refusal("audit_docs", { repo: "acme/wordy" }), /over 1 MB of code and docs/);
  assert.deepEqual(readdirSync(join(cache, "heads")), []);
  const hasty = await serve(t, { args: ["--hosted", "--fetch-timeout", "0"], env });
  assert.match(await hasty.refusal("audit_docs", { repo: "acme/mini-docs" }), /took over 0 s/);

  const moved = await startGitHub([{ repo: "acme/mini-client", number: 7, dir: code, base: "topic~", head: "topic", cloneUrl: `${elsewhere.url}/acme/mini-client.git` }]);
  t.after(moved.close);
  const plain = await serve(t, { cwd: code, env: { GITHUB_API_URL: moved.url } });
  assert.match(await plain.refusal("docs_impact", { pr_url }), /not on an allowed git host/);
  assert.deepEqual(elsewhere.requests, []);
});

test("both engines find the docs of an indexed repository", async (t) => {
  const { code, docs, env } = await newTeam(t);
  index([docs], { env, engine: "wasm" });
  for (const engine of ["native", "wasm"]) {
    const { stdout } = installed.fallow(["docs", "check", "--head", "topic", "--format", "json"], { cwd: code, env, engine });
    assert.deepEqual(ids(JSON.parse(stdout).impact.sections), [EXPLAIN, PROFILE]);
  }
  const { status, stderr } = installed.fallow(["docs", "audit"], { cwd: code, env: { FALKORDB_URL: "falkor://127.0.0.1:1" }, engine: "wasm" });
  assert.deepEqual([status, /needs the native engine/.test(stderr)], [2, true]);
});

describe("on one FalkorDB", needsDatabase(), () => {
  test("two servers and a stdio client share docs, verdicts and runs", async (t) => {
    const team = await newTeam(t);
    const env = { GITHUB_API_URL: team.github.url, FALKORDB_URL: (await startDatabase(t)).url };
    const [ofCode, ofDocs] = await Promise.all([team.code, team.docs].map((cwd) => serve(t, { cwd, env, args: ["--org", "acme"] })));
    const local = docsClient(await connect(t, installed, { ...env, FALLOW_CACHE_DIR: project({}) }));

    const [path, edit] = SCRIPT.graph;
    const sent = { repo: "acme/mini-client", files: [{ path, content: edit(SCRIPT.files[path]) }] };
    const answers = await Promise.all([ofCode, ofDocs, local].map(async ({ call }) => (await call("check_changes", sent)).impact));
    assert.deepEqual(answers[0].predicted.map((it) => it.example_id), ["acme/mini-docs:start.mdx:0"]);
    assert.deepEqual(answers, [answers[0], answers[0], answers[0]]);

    const { runs } = await local.call("run_example", { root: team.code, example_id: "acme/mini-docs:profile.mdx:0", pr_url });
    const verdict = { pr_url, section_ids: [PROFILE], verdict: "ok", reason: "It passes both times." };
    assert.match(await ofCode.refusal("record_verdict", { ...verdict, runs: ["run-0"] }), /no run/);
    await ofCode.call("record_verdict", { ...verdict, runs: runs.map((it) => it.id) });
    for (const { call } of [ofDocs, local]) {
      assert.deepEqual((await call("docs_impact", { pr_url })).sections.map((it) => it.verdict?.verdict), [undefined, "ok"]);
    }
  });

  test("killing the database among writes loses none that was acknowledged, and the server recovers", async (t) => {
    const [{ code, docs }, database] = [await newTeam(t), await startDatabase(t)];
    const env = { FALKORDB_URL: database.url };
    index([docs], { env });
    const server = await serve(t, { cwd: code, env });
    const acknowledged = await writeUntil(server, database.kill);
    assert.equal((await send(server, "/api/health")).status, 503);
    await database.restart();
    await assertKept(server, acknowledged);
    assert.equal((await server.call("docs_for_symbol", { symbol: "Graph.query" })).total, 2);
  });

  test("a database that cannot be used is named without its password", async (t) => {
    const database = await startDatabase(t, project({}), { args: ["--requirepass", "right@word"] });
    const run = (args, password) => installed.fallow(args, { env: { FALKORDB_URL: database.url.replace("//", `//:${password}@`) } });
    assert.match(run(["docs", "index", "--list"], "right%40word").stdout, /falkor:\/\/:\*\*\*@127/);
    const outcomes = [run(["docs", "audit"], "wrongword")];
    await database.kill();
    outcomes.push(run(["serve", "--port", "0"], "right%40word"));
    for (const { status, stdout, stderr } of outcomes) {
      assert.equal(status, 2);
      assert.match(stderr, /cannot reach FalkorDB at falkor:\/\/:\*\*\*@127.0.0.1:\d+: /);
      assert.doesNotMatch(stdout + stderr, /wrongword|right(@|%40)word/);
    }
  });
});
