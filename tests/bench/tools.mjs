// The programs compared. Each is started as `npx fallow` would start it: by Node, through its package's launcher.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CHECKOUT, npm, stored } from "./setup.mjs";
import { megabytes } from "./table.mjs";

/** @typedef {{ name: string, launcher: string, server: string, env: Record<string, string> }} Tool */

export const PUBLISHED = "fallow@3.54.0";
export const JSCPD = "jscpd@5.4.3";

/**
 * @param {string} packageFolder
 * @param {string} [command]
 */
function launchersOf(packageFolder, command = "fallow") {
  const { bin } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"));
  return { launcher: join(packageFolder, bin[command]), server: join(packageFolder, bin["fallow-mcp"] ?? bin[command]) };
}

/**
 * @param {"native" | "wasm"} engine
 * @returns {Tool}
 */
export function ours(engine) {
  return { name: engine, ...launchersOf(CHECKOUT), env: { FALLOW_ENGINE: engine } };
}

/**
 * The folder of a package. It is installed under an alias, since ours has the same name as one of them.
 * @param {string} spec
 */
function installed(spec) {
  const folder = stored(spec, (draft) => {
    writeFileSync(join(draft, "package.json"), JSON.stringify({ dependencies: { published: `npm:${spec}` } }));
    npm(["install", "--ignore-scripts", "--no-audit", "--no-fund"], draft);
  });
  return join(folder, "node_modules/published");
}

/** @returns {Tool} */
export function published() {
  return { name: "published", ...launchersOf(installed(PUBLISHED)), env: { DO_NOT_TRACK: "1" } };
}

/** @returns {Tool} */
export function jscpd() {
  return { name: "jscpd", ...launchersOf(installed(JSCPD), "jscpd"), env: {} };
}

/**
 * The work of `fallow dupes --format json`: scripts and components without tests, reported as JSON in `output`.
 * @param {string} output
 */
export function jscpdArgs(output) {
  const formats = "javascript,jsx,typescript,tsx,vue,svelte,astro";
  const ignored = "**/node_modules/**,**/*.test.*,**/*.spec.*,**/__tests__/**,**/__mocks__/**";
  return [".", "--format", formats, "--ignore", ignored, "--reporters", "json", "--output", output, "--silent"];
}

export function packageSize() {
  const output = npm(["pack", "--dry-run", "--json", "--ignore-scripts", "--foreground-scripts=false"], CHECKOUT);
  const [{ size, unpackedSize }] = JSON.parse(output);
  return `Our package: ${megabytes(size)} packed, ${megabytes(unpackedSize)} installed.`;
}
