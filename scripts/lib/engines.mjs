// Builds each engine into npm/dist. Cargo decides what to compile; the steps after it run only on newer input.

import { copyFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { nativePaths, programName } from "../../npm/engine.js";
import { CHECKOUT, announce, capture, run } from "./run.mjs";
import { WASM_TARGET, installNodeModules, targetFolder, wasmEnvironment } from "./setup.mjs";

const DIST = join(CHECKOUT, "npm", "dist");

export const ENGINES = { native: buildNative, wasm: buildWasm };

function buildNative() {
  announce("Building the native engine");
  run("cargo", ["build", "--release", "--package=fallow-napi"]);
  // Built alone, boa and candle keep their features, and so their artefacts, when the engine's dependencies change.
  run("cargo", ["build", "--release", "--package=fallow-sandbox"]);
  run("cargo", ["build", "--release", "--package=fallow-embedder"]);
  const built = join(targetFolder(), "release");
  // `x86_64-unknown-linux-gnu` and `armv7-unknown-linux-gnueabihf` both name their C library last.
  const libc = capture("rustc", ["--print=host-tuple"]).match(/-linux-(gnu|musl)/)?.[1];
  const { addon, sandbox, embedder } = nativePaths(libc);
  place(join(built, libraryName("fallow_napi")), addon);
  place(join(built, programName("fallow-sandbox")), sandbox);
  place(join(built, programName("fallow-embedder")), embedder);
}

/**
 * @param {string} built
 * @param {string} shipped
 */
function place(built, shipped) {
  if (isFresh(shipped, [built])) return;
  mkdirSync(dirname(shipped), { recursive: true });
  // Writing over a binary in place would crash the processes that have it loaded.
  copyFileSync(built, `${shipped}.new`);
  renameSync(`${shipped}.new`, shipped);
}

/** The types and the Node API come from this build too, since tsify writes its declarations into the module. */
async function buildWasm() {
  announce("Building the WebAssembly engine and the types");
  // A config refers to it as ./node_modules/fallow/schema.json.
  copyFileSync(join(CHECKOUT, "npm", "schema.json"), join(CHECKOUT, "schema.json"));
  const env = wasmEnvironment();
  const sandbox = compileWasm("fallow-sandbox", "fallow-sandbox.wasm", env);
  if (!isFresh(join(DIST, "wasm", "sandbox_bg.wasm"), [sandbox])) bindWasm(sandbox, "sandbox", env);
  const module = compileWasm("fallow-wasm", "fallow_wasm.wasm", env);
  const generators = ["api.mjs", "declarations.mjs"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
  if (isFresh(join(DIST, "index.js"), [module, ...generators, join(CHECKOUT, "npm", "error.js")])) return;
  bindWasm(module, "core", env);
  installNodeModules();
  const { writeApi } = await import("./api.mjs");
  writeApi(DIST);
}

/**
 * @param {string} crate
 * @param {string} file The name that cargo gives the module.
 * @param {ReturnType<typeof wasmEnvironment>} env
 * @returns {string} The module's path.
 */
function compileWasm(crate, file, env) {
  run("cargo", ["build", "--release", `--package=${crate}`, `--target=${WASM_TARGET}`], { env });
  return join(env.CARGO_TARGET_DIR, WASM_TARGET, "release", file);
}

/**
 * Writes a module and its JavaScript binding into the package.
 * @param {string} module
 * @param {string} name
 * @param {NodeJS.ProcessEnv} env
 */
function bindWasm(module, name, env) {
  const flags = ["--target=nodejs", "--remove-name-section", "--remove-producers-section", `--out-name=${name}`];
  run("wasm-bindgen", [module, ...flags, "--out-dir", join(DIST, "wasm")], { env });
}

/** @param {string} crate */
function libraryName(crate) {
  if (process.platform === "win32") return `${crate}.dll`;
  return `lib${crate}.${process.platform === "darwin" ? "dylib" : "so"}`;
}

/**
 * @param {string} output
 * @param {string[]} inputs
 */
function isFresh(output, inputs) {
  const built = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
  return inputs.every((input) => statSync(input).mtimeMs <= built);
}
