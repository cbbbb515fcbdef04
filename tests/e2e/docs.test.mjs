// The docs tools as an agent uses them: on a pull request, and before there is one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect } from "../support/connect.mjs";
import { startGitHub } from "../support/github.mjs";
import { install } from "../support/install.mjs";
import { CLIENTS, fence, git, organisation } from "../support/organisation.mjs";
import { project, repository, writeFiles } from "../support/project.mjs";

const installed = install();

for (const client of CLIENTS) {
  for (const engine of client.engines) {
    describe(`${client.language} on ${engine}`, () => {
      async function session(t, root, env) {
        const server = await connect(t, installed, { FALLOW_ENGINE: engine, FALLOW_CACHE_DIR: project({}), ...env });
        const raw = (name, params) => server.callTool({ name, arguments: { root, ...params } });
        async function call(name, params) {
          const { isError, content } = await raw(name, params);
          assert.equal(isError, false, content[0].text);
          return { ...JSON.parse(content[1].text), said: content[0].text };
        }
        async function refusal(name, params) {
          const { isError, content } = await raw(name, params);
          assert.equal(isError, true, content[0].text);
          return content[0].text;
        }
        return { raw, call, refusal };
      }

      test("a pull request, from its impact to its patch", async (t) => {
        const { code, docs } = organisation(client);
        const [path, edit, changed] = client.plan;
        const base = git(code, "rev-parse", "HEAD").trim();
        writeFiles(code, { [path]: edit(client.files[path]) });
        git(code, "commit", "--all", "--message=Mend the parser");
        const github = await startGitHub([{ repo: "acme/mini-client", number: 7, dir: code, base, title: "Mend <b>it</b>", token: "s3cret" }]);
        t.after(github.close);
        const { raw, call, refusal } = await session(t, code, { GITHUB_API_URL: github.url, GITHUB_TOKEN: "s3cret" });
        const pr_url = "https://github.com/acme/mini-client/pull/7";
        const [explain, profile] = ["acme/mini-docs:explain.mdx#explain", "acme/mini-docs:profile.mdx#profile"];

        const impact = await call("docs_impact", { pr_url });
        assert.deepEqual(impact.sections.map((it) => [it.section_id, it.severity]), [[explain, "behavior"], [profile, "behavior"]]);
        assert.match(impact.sections[0].evidence[0].path, new RegExp(`^${changed} ← Plan.* ← Graph.explain ← acme/mini-docs:explain.mdx:0$`));
        assert.deepEqual(impact.predicted, []);
        assert.match((await call("docs_impact", { pr_url, limit: 1 })).said, /pass offset 1/);
        assert.match((await call("clearance", { pr_url })).cleared.map((it) => it.command).join(), /^git grep .*unused_?helper/i);
        assert.deepEqual((await call("rank_sections", { section_ids: [explain, profile] })).sections.map((it) => it.section_id), [profile, explain]);

        const { markdown, examples } = await call("read_section", { section_id: explain });
        const broken = await call("run_example", { example_id: examples[0].example_id, pr_url });
        assert.deepEqual(broken.runs.map((it) => [it.side, it.status]), [["before", "failed"], ["after", "failed"]]);
        assert.match(broken.runs[0].stderr, /empty query/);
        const working = await call("run_example", { example_id: "acme/mini-docs:profile.mdx:0", pr_url });
        assert.deepEqual(working.runs.map((it) => [it.status, it.stdout.trim()]), [["passed", "a"], ["passed", "a"]]);
        assert.match((await call("run_example", { example_id: working.example_id, pr_url })).said, /\(recorded earlier; not re-run\)$/);

        assert.deepEqual((await call("decisions_for", { target_id: profile })).decisions, []);
        const runs = working.runs.map((it) => it.id);
        await call("record_verdict", { pr_url, section_ids: [profile], verdict: "ok", reason: "It passes both times.", runs });
        assert.equal((await call("docs_patch", { pr_url })).said, "No proposed edits for this pull request yet.");
        assert.match(await refusal("record_verdict", { pr_url, section_ids: [profile], verdict: "governed", reason: "So." }), /cite a decision/);
        const { decision } = await call("write_decision", { title: "Keep it short", governs: ["acme/mini-docs:profile.mdx"] });
        await call("record_verdict", { pr_url, section_ids: [profile], verdict: "governed", reason: "So.", decision_id: decision.id });
        const known = await call("decisions_for", { target_id: profile });
        assert.deepEqual([known.decisions[0].id, known.verdicts.map((it) => it.verdict)], [decision.id, ["governed", "ok"]]);

        const proposal = { pr_url, markdown: markdown.replace('""', '"a, b"'), reason: "It fails before and after." };
        assert.match(await refusal("propose_edit", { ...proposal, section_id: "acme/mini-docs:explain.mdx#other" }), /refused: no path/);
        await call("propose_edit", { ...proposal, section_id: explain });
        const [report, summary] = (await raw("check_pull_request", { pr_url })).content.map((it) => it.text);
        assert.match(report, /^## Docs check: `Mend <b>it<\/b>`[^]*Verdict \*\*stale\*\*[^]*Verdict \*\*governed\*\*/);
        assert.match(summary, /2 doc sections/);

        const patch = await call("docs_patch", { pr_url });
        assert.deepEqual(patch.files, ["acme/mini-docs:explain.mdx"]);
        const original = readFileSync(join(docs, "explain.mdx"), "utf8");
        execFileSync("git", ["apply"], { cwd: docs, input: patch.diff });
        assert.equal(readFileSync(join(docs, "explain.mdx"), "utf8"), original.replace('""', '"a, b"'));
        assert.deepEqual((await call("docs_patch", { pr_url })).applied, [explain]);
        writeFiles(docs, { "explain.mdx": original.replace("Like", "Unlike") });
        const late = await call("docs_patch", { pr_url });
        assert.deepEqual([late.diff, late.conflicts.map((it) => it.section_id)], ["", [explain]]);
      });

      test("before a pull request", async (t) => {
        const { code } = organisation(client);
        const { raw, call } = await session(t, code);
        const found = await call("docs_for_symbol", { symbol: "Graph.query", repos: ["acme/mini-client"] });
        assert.deepEqual(found.sections.map((it) => it.evidence[0].path), [
          "Graph.query ← acme/mini-docs:start.mdx:0",
          `Graph.query ← Graph.${client.read} ← acme/mini-docs:start.mdx:1`,
        ]);
        assert.deepEqual(found.already_stale.map((it) => [it.line, it.reason]), [[17, "`Graph` has no member `close`"]]);

        const [path, edit] = client.graph;
        const content = edit(client.files[path]);
        const sent = await call("check_changes", { repo: "acme/mini-client", files: [{ path, content }] });
        assert.deepEqual(sent.impact.predicted.map((it) => [it.example_id, it.line, it.reason]), [
          ["acme/mini-docs:start.mdx:0", 10, "`Graph.query` requires `timeout`, which the example does not pass"],
        ]);
        assert.deepEqual(sent.impact.already_stale.map((it) => it.line), [17]);
        assert.equal(git(code, "status", "--porcelain"), "");

        writeFiles(code, { [path]: content });
        assert.deepEqual((await call("check_changes", { dir: code })).impact, sent.impact);
        const snippet = await raw("code_execute", { code: 'return fallow.run("run_example", { example_id: "x:0" })', timeout_ms: 30_000 });
        assert.equal(snippet.isError, true);
        assert.ok(!readdirSync(code).includes(".fallow-docs"));
      });
    });
  }
}

test("the command line proposes an edit, and prints a patch that git applies", () => {
  const [{ files, graph: [path, edit], start }] = CLIENTS;
  const page = `# Use\r\n\r\n${fence("ts", `${start}\n\tgraph.query("a");`).replaceAll("\n", "\r\n")}`;
  const cwd = repository({ ...files, "docs/é use.md": page }, { [path]: edit(files[path]) });
  const fallow = (args, input) => installed.fallow(args, { cwd, input });

  assert.match(fallow(["docs", "check"]).stdout, /docs\/é use.md:6 +`Graph.query` requires `timeout`/);
  assert.deepEqual([fallow(["docs", "check"]).status, fallow(["docs", "check", "--fail-on-issues"]).status], [0, 1]);
  const audit = JSON.parse(fallow(["audit", "--base", "HEAD", "--format", "json"]).stdout);
  assert.deepEqual([audit.verdict, audit.docs.predicted_total], ["pass", 1]);

  const markdown = fallow(["docs", "read", "docs/é use.md#use"]).stdout.replace('"a"', '"a", 5');
  assert.equal(fallow(["docs", "propose", "docs/é use.md#use", "--from", "-", "--reason", "It needs a timeout."], markdown).status, 0);
  execFileSync("git", ["apply"], { cwd, input: fallow(["docs", "patch"]).stdout, stdio: "pipe" });
  assert.equal(readFileSync(join(cwd, "docs/é use.md"), "utf8"), page.replace('"a"', '"a", 5'));
  assert.deepEqual(JSON.parse(fallow(["docs", "check", "--format", "json"]).stdout).impact.predicted, []);
});
