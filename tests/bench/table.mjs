// Results as rows of a Markdown table.

/** @typedef {import("./compare.mjs").Result} Result */

export const HEADER = `\
| Project | Command | Engine | Cold | Published cold | Speed-up | Warm | Published warm | Speed-up | Memory | Published memory |
|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|`;

/**
 * @param {string} project
 * @param {string} command
 * @param {Result} ours
 * @param {Result} published
 */
export function row(project, command, ours, published) {
  const both = [ours, published];
  /** @param {"cold" | "warm"} cache */
  const times = (cache) => [
    ...both.map((result) => (result.failure ? "failed" : `${Math.round(median(result[cache])).toLocaleString("en")} ms`)),
    both.some(({ failure }) => failure) ? "n/a" : `${(median(published[cache]) / median(ours[cache])).toFixed(1)}x`,
  ];
  const memory = both.map(({ failure, peakBytes }) => (failure || !peakBytes ? "n/a" : megabytes(peakBytes)));
  const cells = [project.replaceAll("|", "\\|"), command, ours.tool.name, ...times("cold"), ...times("warm"), ...memory];
  return `| ${cells.join(" | ")} |`;
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {number[]} numbers */
export function median(numbers) {
  const half = numbers.length / 2;
  const middle = numbers.toSorted((a, b) => a - b).slice(Math.ceil(half) - 1, Math.floor(half) + 1);
  return middle.reduce((sum, number) => sum + number) / middle.length;
}
