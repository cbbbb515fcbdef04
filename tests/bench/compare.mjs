// Times several tools on one command and project.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { measure } from "./measure.mjs";

/**
 * @typedef {object} Result
 * @property {import("./tools.mjs").Tool} tool
 * @property {number[]} cold Milliseconds of each run without a cache.
 * @property {number[]} warm Milliseconds of each run with the cache filled.
 * @property {number | undefined} [peakBytes] Of a cold run.
 * @property {string} [failure] Why the tool has no figures.
 */

/**
 * @param {import("./tools.mjs").Tool[]} peers
 * @param {import("./tools.mjs").Tool[]} engines
 * @param {string[]} args
 * @param {string} folder
 * @param {number} runs
 */
export async function compare(peers, engines, args, folder, runs) {
  const caches = mkdtempSync(join(tmpdir(), "fallow-bench-"));
  /** @type {(tool: import("./tools.mjs").Tool) => Result} */
  const blank = (tool) => ({ tool, cold: [], warm: [] });
  const baselines = peers.map(blank);
  const results = engines.map(blank);
  const cold = [...args, "--no-cache"];

  /**
   * Tools take turns, so a busy moment on the machine slows them alike.
   * @param {string[]} command
   * @param {(result: Result, measured: import("./measure.mjs").Measured) => unknown} record
   */
  async function round(command, record, { watchMemory = false } = {}) {
    for (const result of [...baselines, ...results].filter(({ failure }) => failure === undefined)) {
      const cache = join(caches, result.tool.name);
      try {
        record(result, await measure(result.tool, command, { folder, cache, watchMemory }));
      } catch (error) {
        result.failure = /** @type {Error} */ (error).message;
      }
    }
  }

  try {
    // Untimed: the first round fills each tool's cache and the system's, and watching memory takes CPU.
    await round(args, () => {});
    await round(cold, (result, { peakBytes }) => (result.peakBytes = peakBytes), { watchMemory: true });
    for (let run = 0; run < runs; run++) {
      await round(cold, (result, { ms }) => result.cold.push(ms));
      await round(args, (result, { ms }) => result.warm.push(ms));
    }
    return { baselines, results };
  } finally {
    rmSync(caches, { recursive: true, force: true });
  }
}
