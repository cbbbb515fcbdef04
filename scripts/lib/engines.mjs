// Builds each engine into npm/dist. Cargo decides what to compile; the steps after it run only on newer input.

import { copyFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { addonPath } from "../../npm/engine.js";
import { CHECKOUT, announce, capture, run } from "./run.mjs";
import { WASM_TARGET, installNodeModules, targetFolder, wasmEnvironment } from "./setup.mjs";

const DIST = join(CHECKOUT, "npm", "dist");

export const ENGINES = { native: buildNative, wasm: buildWasm };

function buildNative() {
  announce("Building the native engine");
  run("cargo", ["build", "--release", "--package=fallow-napi"]);
  const library = join(targetFolder(), "release", libraryName("fallow_napi"));
  // `x86_64-unknown-linux-gnu` and `armv7-unknown-linux-gnueabihf` both name their C library last.
  const libc = capture("rustc", ["--print=host-tuple"]).match(/-linux-(gnu|musl)/)?.[1];
  const addon = addonPath(libc);
  if (isFresh(addon, [library])) return;
  mkdirSync(dirname(addon), { recursive: true });
  // Writing over a library in place would crash the processes that have it loaded.
  copyFileSync(library, `${addon}.new`);
  renameSync(`${addon}.new`, addon);
}

/** The types and the Node API come from this build too, since tsify writes its declarations into the module. */
async function buildWasm() {
  announce("Building the WebAssembly engine and the types");
  // A config refers to it as ./node_modules/fallow/schema.json.
  copyFileSync(join(CHECKOUT, "npm", "schema.json"), join(CHECKOUT, "schema.json"));
  const env = wasmEnvironment();
  run("cargo", ["build", "--release", "--package=fallow-wasm", `--target=${WASM_TARGET}`], { env });
  const module = join(env.CARGO_TARGET_DIR, WASM_TARGET, "release", "fallow_wasm.wasm");
  const generators = ["api.mjs", "declarations.mjs"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
  if (isFresh(join(DIST, "index.js"), [module, ...generators, join(CHECKOUT, "npm", "error.js")])) return;
  const flags = ["--target=nodejs", "--remove-name-section", "--remove-producers-section", "--out-name=core"];
  run("wasm-bindgen", [module, ...flags, "--out-dir", join(DIST, "wasm")], { env });
  installNodeModules();
  const { writeApi } = await import("./api.mjs");
  writeApi(DIST);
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
