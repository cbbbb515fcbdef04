// Running other programs from a script.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message says all there is to say. */
export class ScriptError extends Error {}

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/**
 * Runs a program in the checkout. Its output goes to stderr, which leaves stdout to `npm start` and `npm pack`.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(program, args, options) {
  const finished = spawnSync(program, args, { cwd: CHECKOUT, stdio: ["ignore", 2, 2], ...options });
  if (finished.error) {
    const missing = /** @type {NodeJS.ErrnoException} */ (finished.error).code === "ENOENT";
    const cause = missing ? "it is not on PATH; docs/building.md lists what a build needs" : finished.error.message;
    throw new ScriptError(`cannot run ${program}: ${cause}`);
  }
  if (finished.status !== 0) throw new ScriptError(`\`${[program, ...args].join(" ")}\` failed`);
  return finished;
}

/**
 * Runs a program and gives what it printed.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function capture(program, args, options) {
  return String(run(program, args, { stdio: ["ignore", "pipe", 2], ...options }).stdout).trim();
}

/**
 * Runs npm and gives what it printed.
 * @param {string[]} args
 * @param {Options} [options]
 */
export function npm(args, options) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32";
  return capture("npm", shell ? args.map((arg) => `"${arg}"`) : args, { shell, ...options });
}

/** @param {string} text */
export function announce(text) {
  console.error(`==> ${text}`);
}

/**
 * Runs a script's work, and ends a foreseen failure with one line instead of a stack trace.
 * @param {() => unknown} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}

/**
 * Picks the named entries of a table, or all of them when none is named.
 * @template T
 * @param {Record<string, T>} table
 * @param {string[]} names
 */
export function select(table, names) {
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown) throw new ScriptError(`unknown argument "${unknown}"; choose from ${Object.keys(table).join(", ")}`);
  return Object.entries(table).filter(([name]) => names.length === 0 || names.includes(name));
}
