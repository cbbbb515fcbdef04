// `node tests/accuracy/replay.mjs REPOSITORY COUNT COMMAND...`: audits each of the last commits against its parent, and
// prints the verdict with the findings behind it.

import { spawnSync } from "node:child_process";

import { lastCommits } from "../bench/commits.mjs";

const [repository, count, program, ...args] = process.argv.slice(2);
if (!repository || !count || !program) throw new Error("Usage: replay.mjs REPOSITORY COUNT COMMAND...");

for (const { title, folder } of lastCommits(repository, Number(count))) {
  const audit = ["audit", "--root", folder, "--base", "HEAD~1", "--format", "compact", "--quiet"];
  const { stdout, stderr, status } = spawnSync(program, [...args, ...audit], { encoding: "utf8" });
  const verdict = [stdout.trim() === "" ? "pass" : "warn", "fail"][status ?? 2] ?? `error: ${stderr}`;
  console.log(`${verdict} ${title}\n${stdout.replace(/^(?=.)/gm, "    ")}`.trimEnd());
}
