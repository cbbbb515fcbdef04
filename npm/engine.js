// Chooses between the two engines, the native addon and WebAssembly, as FALLOW_ENGINE asks.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

/**
 * @typedef {import("./dist/wasm/core.js").CliTerminal} Terminal
 * @typedef {import("./dist/wasm/core.js").CallAnswer} Answer
 * @typedef {{ stdout: Uint8Array, stderr: string | Uint8Array, exitCode: number, watched: string[] }} Outcome
 *
 * @typedef {object} Engine
 * @property {(args: string[], terminal: Terminal, touched: string[]) => Outcome | Promise<Outcome>} cli
 * @property {(tool: string, paramsJson: string) => Promise<Answer>} call
 * @property {(args: string[]) => number | Promise<number>} serveMcp Gives the exit code.
 *
 * @typedef {Omit<Engine, "serveMcp"> & { serveMcp(args: string[], sandbox: string): number }} Addon
 */

/** @type {Map<string, (() => Engine)[]>} */
const CHOICES = new Map([
  ["auto", [loadNative, loadWasm]],
  ["native", [loadNative]],
  ["wasm", [loadWasm]],
]);

/** @returns {Engine} */
function loadEngine() {
  // The core finds the compiler for examples here.
  process.env.FALLOW_PACKAGE_DIR = join(__dirname, "..");
  const choice = process.env.FALLOW_ENGINE || "auto";
  const loaders = CHOICES.get(choice);
  if (!loaders) {
    throw engineError(`FALLOW_ENGINE is ${JSON.stringify(choice)}`, "Set it to auto, native or wasm.");
  }
  const causes = [];
  for (const load of loaders) {
    try {
      return load();
    } catch (error) {
      causes.push(/** @type {Error} */ (error).message);
    }
  }
  throw choice === "auto"
    ? engineError(`no engine loads: ${causes.join("; ")}`, "Reinstall fallow, or run `npm run build` in its checkout.")
    : engineError(`FALLOW_ENGINE is ${choice}, but ${causes[0]}`, "Unset FALLOW_ENGINE to use the engine that loads.");
}

/**
 * Where the addon for this system and processor lives, and the programs that run Code Mode's snippets and the model.
 * @param {string} [libc] On Linux, `gnu` or `musl`.
 */
function nativePaths(libc) {
  const target = [process.platform, process.arch, libc].filter(Boolean).join("-");
  const folder = join(__dirname, "dist", "native");
  return {
    addon: join(folder, `fallow.${target}.node`),
    sandbox: join(folder, programName(`fallow-sandbox.${target}`)),
    embedder: join(folder, programName(`fallow-embedder.${target}`)),
  };
}

/** The likeliest first. */
function possibleNativePaths() {
  if (process.platform !== "linux") return [nativePaths()];
  const [gnu, musl] = [nativePaths("gnu"), nativePaths("musl")];
  return existsSync(musl.addon) && runsOnMusl() ? [musl, gnu] : [gnu, musl];
}

/** Much quicker than asking Node for a report. */
function runsOnMusl() {
  return existsSync("/proc/self/maps") && readFileSync("/proc/self/maps", "latin1").includes("/ld-musl-");
}

/**
 * Tells the core of the first of these programs that the package has, unless the user has named one.
 * @param {string[]} programs
 */
function offerEmbedder(programs) {
  const found = programs.find((program) => existsSync(program));
  if (found) process.env.FALLOW_EMBEDDER ||= found;
}

/** @param {string} name */
function programName(name) {
  return process.platform === "win32" ? `${name}.exe` : name;
}

/** @returns {Engine} */
function loadNative() {
  let cause = `this package has no addon for ${process.platform}-${process.arch}`;
  for (const { addon, sandbox, embedder } of possibleNativePaths().filter((paths) => existsSync(paths.addon))) {
    try {
      const library = { exports: /** @type {Addon} */ ({}) };
      process.dlopen(library, addon);
      const { cli, call, serveMcp } = library.exports;
      offerEmbedder([embedder]);
      return { cli, call, serveMcp: (args) => serveMcp(args, sandbox) };
    } catch (error) {
      cause = `the addon does not load (${/** @type {Error} */ (error).message})`;
    }
  }
  throw new Error(cause);
}

/** @returns {Engine} */
function loadWasm() {
  if (!("WebAssembly" in globalThis)) throw new Error("this Node runs without WebAssembly");
  if (!existsSync(join(__dirname, "dist", "wasm", "core_bg.wasm"))) throw new Error("this package has no wasm core");
  offerEmbedder(possibleNativePaths().map((paths) => paths.embedder));
  return require("./wasm/engine.js");
}

/**
 * @param {string} message
 * @param {string} help
 */
function engineError(message, help) {
  const { FallowError } = require("./error.js");
  return new FallowError({ code: "FALLOW_ENGINE_UNAVAILABLE", message, help });
}

module.exports = { loadEngine, nativePaths, programName };
