// The programs compared. Each is started as `npx fallow` would start it: by Node, through its package's launcher.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CHECKOUT, npm, stored } from "./setup.mjs";
import { megabytes } from "./table.mjs";

/** @typedef {{ name: string, launcher: string, server: string, env: Record<string, string> }} Tool */

export const PUBLISHED = "fallow@3.54.0";

/** @param {string} packageFolder */
function launchersOf(packageFolder) {
  const { bin } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"));
  return { launcher: join(packageFolder, bin.fallow), server: join(packageFolder, bin["fallow-mcp"]) };
}

/**
 * @param {"native" | "wasm"} engine
 * @returns {Tool}
 */
export function ours(engine) {
  return { name: engine, ...launchersOf(CHECKOUT), env: { FALLOW_ENGINE: engine } };
}

/**
 * Installed under an alias, since our package has the same name.
 * @returns {Tool}
 */
export function published() {
  const folder = stored(PUBLISHED, (draft) => {
    writeFileSync(join(draft, "package.json"), JSON.stringify({ dependencies: { published: `npm:${PUBLISHED}` } }));
    npm(["install", "--ignore-scripts", "--no-audit", "--no-fund"], draft);
  });
  return { name: "published", ...launchersOf(join(folder, "node_modules/published")), env: { DO_NOT_TRACK: "1" } };
}

export function packageSize() {
  const output = npm(["pack", "--dry-run", "--json", "--ignore-scripts", "--foreground-scripts=false"], CHECKOUT);
  const [{ size, unpackedSize }] = JSON.parse(output);
  return `Our package: ${megabytes(size)} packed, ${megabytes(unpackedSize)} installed.`;
}
