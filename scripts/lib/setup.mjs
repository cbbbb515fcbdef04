// Installs what a build needs besides Rust and Node. Each function does nothing when its part is already there.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { CHECKOUT, ScriptError, announce, capture, npm, run } from "./run.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** The oldest Rust at or above our `rust-version` for which conda-forge has a wasm standard library. */
const CONDA_RUST = "1.96.0";
const RUSTUP_PATIENCE_MS = 60_000;
export const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fallow-build");
const CONDA_PREFIX = join(TOOLS, "rust-wasm");

export function installNodeModules() {
  /** @type {{ packages: Record<string, { version: string, optional?: boolean }> }} */
  const { packages } = readJson("package-lock.json");
  const complete = Object.entries(packages).every(([folder, { version, optional }]) => {
    const manifest = join(folder, "package.json");
    return optional || (existsSync(join(CHECKOUT, manifest)) && readJson(manifest).version === version);
  });
  if (complete) return;
  announce("Installing the development packages");
  // Scripts would start `prepare`, a whole build. The other flags undo what an enclosing `npm install` passes down.
  npm(["ci", "--ignore-scripts", "--include=dev", "--no-global", "--no-audit", "--no-fund"]);
}

/** @returns {string} Cargo's target folder, wherever its settings put it. */
export function targetFolder() {
  return JSON.parse(capture("cargo", ["metadata", "--no-deps", "--format-version=1"])).target_directory;
}

/** The environment in which `cargo` builds for WebAssembly and finds wasm-bindgen's programs. */
export function wasmEnvironment() {
  const programs = [installWasmBindgen()];
  let target = targetFolder();
  if (!installWasmTarget()) {
    programs.push(installCondaRust());
    // Two compilers in one folder would keep rebuilding each other's work.
    target = join(target, "conda");
  }
  return { ...process.env, PATH: [...programs, process.env.PATH].join(delimiter), CARGO_TARGET_DIR: target };
}

/** @returns {boolean} Whether the Rust on PATH can now build for WebAssembly. */
function installWasmTarget() {
  const library = capture("rustc", ["--print=target-libdir", `--target=${WASM_TARGET}`]);
  if (!existsSync(library) && !hasCondaRust()) {
    announce(`Adding Rust's ${WASM_TARGET} target`);
    const env = { ...process.env, RUSTUP_MAX_RETRIES: "0" };
    spawnSync("rustup", ["target", "add", WASM_TARGET], { cwd: CHECKOUT, env, timeout: RUSTUP_PATIENCE_MS });
  }
  return existsSync(library);
}

function hasCondaRust() {
  return existsSync(join(CONDA_PREFIX, "lib", "rustlib", WASM_TARGET));
}

/** @returns {string} The folder of its programs. */
function installCondaRust() {
  if (!hasCondaRust()) {
    if (spawnSync("micromamba", ["--version"]).error) {
      throw new ScriptError(`Rust has no ${WASM_TARGET} target. Run \`rustup target add ${WASM_TARGET}\`.`);
    }
    announce(`Installing Rust ${CONDA_RUST} for WebAssembly from conda-forge into ${CONDA_PREFIX}`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    run("micromamba", ["create", "--yes", "--quiet", "-p", CONDA_PREFIX, "-c", "conda-forge", ...packages]);
  }
  return join(CONDA_PREFIX, "bin");
}

/** @returns {string} The folder of its programs, whose version must equal the crate's. */
function installWasmBindgen() {
  const lock = readFileSync(join(CHECKOUT, "Cargo.lock"), "utf8");
  const version = lock.match(/^name = "wasm-bindgen"\r?\nversion = "(.+)"/m)?.[1];
  const root = join(TOOLS, `wasm-bindgen-${version}`);
  if (!existsSync(join(root, "bin", process.platform === "win32" ? "wasm-bindgen.exe" : "wasm-bindgen"))) {
    announce(`Installing wasm-bindgen ${version} into ${root} (once; it takes a few minutes)`);
    // An optimized build of it costs more time than it will ever save.
    const args = ["install", "wasm-bindgen-cli", `--version=${version}`, "--debug", "--root", root];
    run("cargo", args, { env: { ...process.env, CARGO_TARGET_DIR: undefined } });
  }
  return join(root, "bin");
}

/** The environment in which `actionlint` is on the PATH, if it is installed or micromamba can install it. */
export function actionlintEnvironment() {
  const prefix = join(TOOLS, "actionlint");
  const env = { ...process.env, PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter) };
  if (!spawnSync("actionlint", ["-version"], { env }).error) return env;
  if (spawnSync("micromamba", ["--version"]).error) return undefined;
  announce(`Installing actionlint from conda-forge into ${prefix}`);
  run("micromamba", ["create", "--yes", "--quiet", "-p", prefix, "-c", "conda-forge", "actionlint", "shellcheck"]);
  return env;
}

/** @param {string} file */
function readJson(file) {
  return JSON.parse(readFileSync(join(CHECKOUT, file), "utf8"));
}
