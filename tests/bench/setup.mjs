// Where the benchmark keeps what it downloads and generates: a per-user folder outside the checkout.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

const STORE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fallow-bench");

/**
 * The stored folder of this name, made on first use. One that `fill` did not finish is never used.
 * @param {string} name
 * @param {(folder: string) => void} fill
 */
export function stored(name, fill) {
  const folder = join(STORE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(STORE, { recursive: true });
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    fill(draft);
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/**
 * Runs npm and returns what it printed. Our own standard output is kept for the table.
 * @param {string[]} args
 * @param {string} cwd
 */
export function npm(args, cwd, { showOutput = false } = {}) {
  return execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", showOutput ? 2 : "pipe", "inherit"] });
}
