// Measures NDCG@10 of `search` on the questions in this folder, through the MCP server.
//
//   node tests/accuracy/search/run.mjs FALLOW_MCP CHECKOUTS NAME...
//
// CHECKOUTS/NAME is the repository of NAME.json, at the commit that the file gives. docs/search.md has the method.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const DEPTH = 10;
const ANSWER_GAIN = 3;
const RELATED_GAIN = 1;

/** @typedef {{ kind: string, query: string, answers: string[], related: string[] }} Question */
/** @typedef {{ file: string, symbol: string }} Result */
/** @typedef {{ gain: number, isMetBy: (result: Result) => boolean }} Label */
/** @typedef {{ name: string, kind: string, files: number, symbols: number, isFound: boolean }} Score */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number[]} gains */
const discounted = (gains) => sum(gains.slice(0, DEPTH).map((gain, rank) => gain / Math.log2(rank + 2)));

/**
 * Each label counts once, at the first result that meets it. Later ones still take up a rank.
 * @param {Result[]} results
 * @param {Label[]} labels
 */
function ndcg(results, labels) {
  const gainAt = (/** @type {number} */ rank) =>
    sum(labels.filter((label) => results.findIndex(label.isMetBy) === rank).map((label) => label.gain));
  const ideal = labels.map((label) => label.gain).toSorted((a, b) => b - a);
  return discounted(results.map((_, rank) => gainAt(rank))) / discounted(ideal);
}

/**
 * @param {number} gain
 * @param {string} place `FILE`, or `FILE#SYMBOL`, which what is nested in the symbol meets too.
 * @returns {Label}
 */
function labelOf(gain, place) {
  const [file, symbol] = place.split("#");
  return { gain, isMetBy: (result) => result.file === file && (!symbol || `${result.symbol}.`.startsWith(`${symbol}.`)) };
}

/**
 * @param {Question} question
 * @param {Result[]} results
 */
function judge({ answers, related }, results) {
  const files = answers.map((answer) => labelOf(ANSWER_GAIN, answer.replace(/#.*/, "")));
  return {
    files: ndcg(results, [...files, ...related.map((file) => labelOf(RELATED_GAIN, file))]),
    symbols: ndcg(results, answers.map((answer) => labelOf(ANSWER_GAIN, answer))),
    isFound: files.some((label) => results.some(label.isMetBy)),
  };
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {string} root
 */
async function measure(client, name, root) {
  /** @type {{ commit: string, questions: Question[] }} */
  const { commit, questions } = JSON.parse(readFileSync(new URL(`${name}.json`, import.meta.url), "utf8"));
  const head = execFileSync("git", ["-C", root, "rev-parse", "HEAD"], { encoding: "utf8" }).trim();
  if (head !== commit) throw new Error(`${root} is at ${head}. Check out ${commit}, which the labels describe.`);
  /** @type {Score[]} */
  const scores = [];
  for (const question of questions) {
    const params = { root, query: question.query, limit: DEPTH, format: "json" };
    const answer = await client.callTool({ name: "search", arguments: params });
    const { text } = /** @type {[{ text: string }]} */ (answer.content)[0];
    if (answer.isError) throw new Error(`${name}, "${question.query}": ${text}`);
    const score = { name, kind: question.kind, ...judge(question, JSON.parse(text).results) };
    console.error(`${score.files.toFixed(2)} ${score.symbols.toFixed(2)} ${name}: ${question.query}`);
    scores.push(score);
  }
  return scores;
}

/** @param {Score[]} scores */
function summary(scores) {
  const mean = (/** @type {"files" | "symbols" | "isFound"} */ field) =>
    Number((sum(scores.map((score) => Number(score[field]))) / scores.length).toFixed(3));
  return { queries: scores.length, files: mean("files"), symbols: mean("symbols"), found: mean("isFound") };
}

const [server, checkouts, ...names] = process.argv.slice(2);
if (!server || !checkouts || names.length === 0) {
  throw new Error("Usage: node tests/accuracy/search/run.mjs FALLOW_MCP CHECKOUTS NAME...");
}
const client = new Client({ name: "search-accuracy", version: "0" });
await client.connect(new StdioClientTransport({ command: server }));
/** @type {Score[]} */
const scores = [];
try {
  for (const name of names) scores.push(...(await measure(client, name, resolve(checkouts, name))));
} finally {
  await client.close();
}
const rows = [...new Set([...names, ...scores.map((score) => score.kind)])].map((group) => [
  group,
  summary(scores.filter((score) => score.name === group || score.kind === group)),
]);
console.table(Object.fromEntries([...rows, ["all", summary(scores)]]));
