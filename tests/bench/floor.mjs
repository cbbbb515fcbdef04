// Times what lies under every run: starting Node, starting our engine, and parsing the project.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { environmentOf, measure } from "./measure.mjs";
import { median } from "./table.mjs";

export const FLOOR_HEADER = `\
| Project | Engine | Empty Node | \`--version\` | Native floor | \`dead-code\`, cold | \`dead-code\`, filling the cache |
|---|---|--:|--:|--:|--:|--:|`;

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} target
 */
export async function floorRow(tool, { name, folder, runs }) {
  const floor = { ...tool, launcher: fileURLToPath(new URL("floor.cjs", import.meta.url)) };
  /** @type {number[][]} */
  const rounds = [];
  for (let run = 0; run < runs; run++) {
    const cache = mkdtempSync(join(tmpdir(), "fallow-bench-"));
    const options = { folder, cache, watchMemory: false };
    writeFileSync(join(cache, "empty.js"), "");
    rounds.push([
      timeNode(tool, [join(cache, "empty.js")]),
      timeNode(tool, [tool.launcher, "--version"]),
      (await measure(floor, ["floor"], options)).ms,
      (await measure(tool, ["dead-code", "--no-cache"], options)).ms,
      (await measure(tool, ["dead-code"], options)).ms,
    ]);
    rmSync(cache, { recursive: true });
  }
  const medians = rounds[0]?.map((_, column) => median(rounds.map((round) => Number(round[column])))) ?? [];
  return `| ${[name, tool.name, ...medians.map((ms) => `${Math.round(ms).toLocaleString("en")} ms`)].join(" | ")} |`;
}

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {string[]} args
 */
function timeNode(tool, args) {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { env: environmentOf(tool) });
  if (status !== 0) throw new Error(`node ${args.join(" ")} ended with exit code ${status}.`);
  return performance.now() - start;
}
