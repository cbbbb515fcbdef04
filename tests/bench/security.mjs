// Times `security` beside `dead-code` on the same project.

import { measure } from "./measure.mjs";
import { median } from "./table.mjs";

export const SECURITY_HEADER = `\
| Project | Engine | \`dead-code\` | \`security\` | Ratio |
|---|---|--:|--:|--:|`;

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} target
 */
export async function securityRow(tool, { name, folder, runs }) {
  /** @param {string} command */
  const time = async (command) => (await measure(tool, [command, "--no-cache"], { folder, cache: folder, watchMemory: false })).ms;
  const [deadCode, security] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let run = 0; run < runs; run++) {
    deadCode.push(await time("dead-code"));
    security.push(await time("security"));
  }
  const medians = [deadCode, security].map((ms) => `${Math.round(median(ms))} ms`);
  return `| ${[name, tool.name, ...medians, (median(security) / median(deadCode)).toFixed(2)].join(" | ")} |`;
}
