// `node tests/accuracy/docs-sample.mjs SEED PROJECT COMMAND...`: prints every line that the docs audit calls out of date,
// and a seeded sample of the exports that it calls undocumented, for someone to judge.

import { execFileSync } from "node:child_process";

import { Author } from "../bench/code.mjs";

const SIZE = 15;

const [seed, project, program, ...args] = process.argv.slice(2);
if (!Number(seed) || !project || !program) throw new Error("Usage: docs-sample.mjs SEED PROJECT COMMAND...");

const words = ["docs", "audit", "--root", project, "--limit", "100000", "--format", "json", "--quiet"];
/** @type {{ summary: string, stale: Record<string, string>[], undocumented: Record<string, string>[] }} */
const { summary, stale, undocumented } = JSON.parse(execFileSync(program, [...args, ...words], { encoding: "utf8", maxBuffer: Infinity }));

const random = new Author(Number(seed));
// The first number from a small seed is always close to zero.
random.below(1);
console.log(summary);
for (const { path, line, reason } of stale) console.log(`stale ${path}:${line} ${reason}`);
for (let drawn = 0; drawn < SIZE && undocumented.length > 0; drawn++) {
  for (const { symbol, module, file } of undocumented.splice(random.below(undocumented.length), 1)) {
    console.log(`undocumented ${symbol} ${module} ${file}`);
  }
}
