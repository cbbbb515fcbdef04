// Plants copies in a real package, and prints the recall and precision of three clone detectors as a Markdown table.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { TARGETS } from "../../bench/targets.mjs";
import { JSCPD, jscpd, jscpdArgs, ours, published, PUBLISHED } from "../../bench/tools.mjs";
import { Judge } from "./judge.mjs";
import { KINDS, plant } from "./plant.mjs";

/**
 * @typedef {import("./code.mjs").Lines} Lines
 * @typedef {{ name: string, settings: string[][], detect: (folder: string, flags: string[]) => Lines[][] }} Detector
 */

const USAGE = "Usage: node tests/accuracy/clones/run.mjs [--seed 1] [--copies 100] [--target effect|rxjs] [--fallow path/to/binary]";

/**
 * @param {string[]} command
 * @param {string} cwd
 */
function run([program, ...args], cwd) {
  const env = { ...process.env, DO_NOT_TRACK: "1" };
  return execFileSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

/**
 * @param {string} name
 * @param {string[]} command
 * @returns {Detector}
 */
function fallowDetector(name, command) {
  return {
    name,
    settings: [[], ["--mode", "semantic"], ["--near"]],
    detect(folder, flags) {
      const printed = run([...command, "dupes", ...flags, "--no-cache", "--no-fragments", "--format", "json", "--quiet"], folder);
      /** @type {{ instances: { file: string, start_line: number, end_line: number }[] }[]} */
      const groups = JSON.parse(printed).clone_groups;
      return groups.map(({ instances }) => instances.map((at) => ({ file: at.file, from: at.start_line, to: at.end_line })));
    },
  };
}

/** @returns {Detector} */
function jscpdDetector() {
  const { launcher } = jscpd();
  return {
    name: JSCPD,
    settings: [[], ["--ignore-identifiers"], ["--similarity", "--max-gap-lines=2"]],
    detect(folder, flags) {
      run([process.execPath, launcher, ...jscpdArgs(join(folder, "report")), ...flags], folder);
      /** @type {Record<"firstFile" | "secondFile", { name: string, start: number, end: number }>[]} */
      const pairs = JSON.parse(readFileSync(join(folder, "report/jscpd-report.json"), "utf8")).duplicates;
      return pairs.map((pair) => [pair.firstFile, pair.secondFile].map((at) => ({ file: at.name, from: at.start, to: at.end })));
    },
  };
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
function share(items, passes) {
  return items.length === 0 ? "n/a" : `${((100 * items.filter(passes).length) / items.length).toFixed(0)}%`;
}

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    copies: { type: "string", default: "100" },
    target: { type: "string", default: "effect" },
    fallow: { type: "string" },
  },
});
const [seed, copies] = [Number(values.seed), Number(values.copies)];
if (![seed, copies].every((number) => Number.isInteger(number) && number > 0) || !Object.hasOwn(TARGETS, values.target)) {
  console.error(USAGE);
  process.exit(2);
}

const detectors = [
  fallowDetector("ours", values.fallow ? [resolve(values.fallow)] : [process.execPath, ours("native").launcher]),
  fallowDetector(PUBLISHED, [process.execPath, published().launcher]),
  jscpdDetector(),
];
const folder = mkdtempSync(join(tmpdir(), "fallow-clones-"));
try {
  cpSync(TARGETS[values.target](), folder, { recursive: true });
  const [planted, judge, kinds] = [plant(folder, seed, copies), new Judge(folder), Object.keys(KINDS)];
  console.log(`${values.target}, seed ${seed}, ${planted.length / kinds.length} copies of each kind.\n`);
  console.log("| Tool | Flags | Exact | Renamed | Edited | Precision | Pairs |\n|---|---|--:|--:|--:|--:|--:|");
  for (const { name, settings, detect } of detectors) {
    for (const flags of settings) {
      const groups = detect(folder, flags);
      const recalls = kinds.map((kind) => share(planted.filter((copy) => copy.kind === kind), (copy) => judge.isFound(copy, groups)));
      const pairs = groups.flatMap(([first, ...rest]) => rest.map((other) => [first, other]));
      const precision = share(pairs, ([first, other]) => judge.areCopies(first, other));
      const shownFlags = flags.length > 0 ? `\`${flags.join(" ")}\`` : "none";
      console.log(`| ${[name, shownFlags, ...recalls, precision, pairs.length].join(" | ")} |`);
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
