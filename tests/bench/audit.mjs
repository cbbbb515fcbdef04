// Times an audit of each recent small commit beside a bare run of the same checkout.

import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";

import { lastCommits } from "./commits.mjs";
import { measure } from "./measure.mjs";
import { median } from "./table.mjs";

const COMMITS = 12;
const MOST_FILES = 10;

export const AUDIT_HEADER = `\
| Project | Engine | Commits | Bare run | Audit | Median ratio | Worst ratio |
|---|---|--:|--:|--:|--:|--:|`;

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} target A git repository.
 */
export async function auditRow(tool, { name, folder: repository, runs }) {
  /** @type {{ bare: number, audit: number }[]} */
  const times = [];
  for (const { folder, files } of lastCommits(repository, COMMITS)) {
    if (files > MOST_FILES) continue;
    // Git reads again every file that was written in the same second as the index, which no working checkout has.
    await setTimeout(1100);
    spawnSync("git", ["-C", folder, "status"]);
    /** @param {string[]} args */
    const time = async (args) => (await measure(tool, [...args, "--no-cache"], { folder, cache: folder, watchMemory: false })).ms;
    const [bare, audit] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let run = 0; run < runs; run++) {
      bare.push(await time([]));
      audit.push(await time(["audit", "--base=HEAD~1"]));
    }
    times.push({ bare: median(bare), audit: median(audit) });
  }
  const ratios = times.map(({ bare, audit }) => audit / bare);
  const medians = [times.map(({ bare }) => bare), times.map(({ audit }) => audit)].map((ms) => `${Math.round(median(ms))} ms`);
  const cells = [name, tool.name, times.length, ...medians, median(ratios).toFixed(2), Math.max(...ratios).toFixed(2)];
  return `| ${cells.join(" | ")} |`;
}
