// Compares the callers that `context` gives with those that the TypeScript checker finds, for every function and method.
//
//   node tests/accuracy/callers.mjs PROJECT SERVER [ARGUMENTS...]
//
// SERVER starts fallow-mcp. The unit is a pair of a definition and a file that calls it. DETAILS=1 lists each difference.

import { resolve } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { checkedCalls } from "./checked-calls.mjs";

const [project, command, ...args] = process.argv.slice(2);
if (!project || !command) throw new Error("Usage: callers.mjs PROJECT SERVER [ARGUMENTS...]");
const root = resolve(project);

const client = new Client({ name: "callers", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));

/**
 * @param {string} name
 * @param {Record<string, unknown>} params
 */
async function call(name, params) {
  const answer = await client.callTool({ name, arguments: { root, max_output_bytes: 1e8, ...params } });
  return JSON.parse(/** @type {{ text: string }[]} */ (answer.content)[0]?.text ?? "{}");
}

/** @type {string[]} */
const files = (await call("project_info", { files: true })).files.filter((/** @type {string} */ it) => /\.[cm]?[jt]sx?$/.test(it));
const { definitions, untyped } = checkedCalls(root, files);
const checked = new Set(files);

const blank = () => ({ definitions: 0, both: 0, missed: 0, wrong: 0, untyped: 0 });
const tallies = { function: blank(), method: blank() };
for (const { file, line, name, kind, callers } of definitions) {
  const answer = await call("context", { target: `${file}:${line}:${name}`, code_lines: 0, limit: 1e6, format: "json" });
  /** @type {{ file: string, line: number }[]} */
  const ours = (answer.callers ?? []).filter((/** @type {{ file: string }} */ it) => checked.has(it.file));
  const tally = tallies[kind];
  tally.definitions++;
  for (const caller of new Set([...callers, ...ours.map((it) => it.file)])) {
    const sites = ours.filter((it) => it.file === caller);
    const isUntyped = sites.every((it) => untyped.has(`${it.file}:${it.line}`));
    const verdict = sites.length === 0 ? "missed" : callers.has(caller) ? "both" : isUntyped ? "untyped" : "wrong";
    tally[verdict]++;
    if (verdict !== "both" && process.env.DETAILS) console.log(verdict, kind, `${file}:${line}`, name, "from", `${caller}:${sites[0]?.line ?? ""}`);
  }
}
await client.close();

/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${((100 * part) / Math.max(whole, 1)).toFixed(1)}%`;
console.log("| Kind | Definitions | Pairs | Recall | Precision | Precision, with calls of `any` as wrong |\n|---|--:|--:|--:|--:|--:|");
for (const [kind, { definitions: count, both, missed, wrong, untyped: unjudged }] of Object.entries(tallies)) {
  const figures = [percent(both, both + missed), percent(both, both + wrong), percent(both, both + wrong + unjudged)];
  console.log(`| ${[kind, count, both + missed, ...figures].join(" | ")} |`);
}
