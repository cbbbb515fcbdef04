// Prints a seeded sample of confident dead-code findings, for a person to judge by reading the code.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { Author } from "../bench/code.mjs";
import { CHECKOUT } from "../bench/setup.mjs";

/**
 * @typedef {{ path: string, line?: number }} Place
 * @typedef {Partial<Place> & {
 *   finding_id: string, confidence: "high" | "low",
 *   imported_from?: Place[], locations?: Place[], edges?: Place[], files?: string[], packages?: string[],
 *   [field: string]: unknown
 * }} Finding
 */

const USAGE = "Usage: node tests/accuracy/sample.mjs --seed N [--size 25] [--fallow path/to/launcher] <folder>...";

/** The generator sticks at zero from any multiple of its modulus, which is one above this. */
const LARGEST_NUMBER = 0x7f_ff_ff_fe;

/**
 * @param {string | undefined} text
 * @param {string} flag
 */
function wholeNumber(text, flag) {
  const number = Number(text);
  if (Number.isInteger(number) && number >= 1 && number <= LARGEST_NUMBER) return number;
  throw new Error(`${flag} needs a whole number from 1 to ${LARGEST_NUMBER}.\n${USAGE}`);
}

/**
 * @param {string} launcher
 * @param {string} folder
 * @returns {Finding[]}
 */
function findingsIn(launcher, folder) {
  const args = [launcher, "dead-code", "--root", folder, "--format", "json", "--quiet"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: Infinity });
  // Exit code 1 means findings, but Node also uses it for an uncaught error.
  if ((status !== 0 && status !== 1) || !stdout) {
    throw new Error(`${launcher} gave no report for ${folder}.\n${stderr}${stdout}`.trim());
  }
  return Object.values(JSON.parse(stdout))
    .flat()
    .filter((item) => item?.finding_id);
}

/** @param {Finding} finding */
const kindOf = (finding) => finding.finding_id.split(":")[1];

/**
 * Takes one finding of each kind in turn, so that no kind dominates.
 * @param {Finding[]} findings
 * @param {number} size
 * @param {number} seed
 */
function sample(findings, size, seed) {
  const random = new Author(seed);
  // The first number from a small seed is always close to zero.
  random.below(1);
  const piles = [...new Set(findings.map(kindOf))].map((kind) => findings.filter((item) => kindOf(item) === kind));
  /** @type {Set<Finding>} */
  const drawn = new Set();
  while (drawn.size < Math.min(size, findings.length)) {
    for (const pile of piles) {
      const left = pile.filter((finding) => !drawn.has(finding));
      if (left.length > 0 && drawn.size < size) drawn.add(random.pick(left));
    }
  }
  return findings.filter((finding) => drawn.has(finding));
}

/** @param {Finding} finding */
function describe(finding) {
  const { path, line } = (finding.imported_from ?? finding.locations ?? finding.edges)?.[0] ?? finding;
  const names = Object.keys(finding).filter((field) => field.endsWith("_name") || field === "specifier");
  const name = (finding.files ?? finding.packages)?.join(" > ") ?? names.map((field) => finding[field]).join(".");
  const place = [path ?? finding.files?.[0], line].filter(Boolean).join(":");
  return [kindOf(finding), place, name].filter(Boolean).join("  ");
}

/** @param {string} folder */
function commitOf(folder) {
  const { status, stdout } = spawnSync("git", ["rev-parse", "HEAD"], { cwd: folder, encoding: "utf8" });
  return status === 0 ? `commit ${stdout.trim()}` : "no commit";
}

function main() {
  const { values, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: { seed: { type: "string" }, size: { type: "string" }, fallow: { type: "string" } },
  });
  const seed = wholeNumber(values.seed, "--seed");
  const size = wholeNumber(values.size ?? "25", "--size");
  if (folders.length === 0) throw new Error(`Name at least one folder.\n${USAGE}`);

  for (const folder of folders) {
    const findings = findingsIn(values.fallow ?? join(CHECKOUT, "npm/bin/fallow.js"), folder);
    const confident = findings.filter((finding) => finding.confidence === "high");
    const low = findings.length - confident.length;
    console.log(`${folder} (${commitOf(folder)}): ${confident.length} confident, ${low} low`);
    for (const finding of sample(confident, size, seed)) console.log(`  ${describe(finding)}`);
  }
}

try {
  main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
