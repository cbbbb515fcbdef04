// The example's process: teaches Node to load the project's source, then runs the blocks in order.
"use strict";

const Module = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { EXTENSIONS, asScript, isCompiled } = require("./compile.js");
const { context, isNodes, locate, plan } = require("./resolve.js");
const { note } = require("./scratch.js");

const OTHER_RUNTIMES = new Map([
  ["window", "a browser"],
  ["document", "a browser"],
  ["Deno", "Deno"],
  ["Bun", "Bun"],
]);

/** Node 20 has no public hooks for `require`. */
function hookRequire() {
  const internals = /** @type {any} */ (Module);
  const [resolveFilename, loadScript] = [internals._resolveFilename, internals._extensions[".js"]];
  /** @type {(specifier: string, parent?: NodeJS.Module, isMain?: boolean, options?: object) => string} */
  internals._resolveFilename = (specifier, parent, isMain, options) => {
    if (isNodes(specifier) || !parent?.filename || options) return resolveFilename(specifier, parent, isMain, options);
    const search = locate(specifier, parent.filename, "require");
    let step = search.next();
    while (!step.done) {
      const filename = step.value;
      const paths = internals._nodeModulePaths(join(filename, ".."));
      const from = filename === parent.filename ? parent : Object.assign(new Module(filename), { filename, paths });
      let found;
      try {
        found = resolveFilename(specifier, from, isMain);
      } catch (error) {
        found = error;
      }
      step = search.next(found);
    }
    return step.value;
  };
  for (const extension of EXTENSIONS) {
    /** @type {(module: any, file: string) => void} */
    internals._extensions[extension] = (module, file) =>
      isCompiled(file) ? module._compile(asScript(file), file) : loadScript(module, file);
  }
}

/** @param {any} error What nothing caught. */
function noteCause(error) {
  const found = [error, error?.cause].find((it) => it?.isObstacle);
  const name = error instanceof ReferenceError && error.message.match(/^(\S+) is not defined$/)?.[1];
  if (found) return note({ obstacle: found.message });
  if (!name) return;
  if (OTHER_RUNTIMES.has(name)) return note({ obstacle: `it needs ${OTHER_RUNTIMES.get(name)}: ${error.message}` });
  const frame = String(error.stack).split("\n")[1] ?? "";
  const files = plan.blocks.map(({ path }) => join(context.project, path));
  if (files.some((file) => frame.includes(file) || frame.includes(pathToFileURL(file).href))) {
    note({ undefined_name: name });
  }
}

function reportUnfinished() {
  console.error("The example awaits a promise that never settles.");
  process.exitCode = 13;
}

async function main() {
  process.on("uncaughtExceptionMonitor", noteCause).once("beforeExit", reportUnfinished);
  // Blocks hand names to later ones through this; core/examples writes the code that does so.
  Object.assign(globalThis, { [Symbol.for("blocks")]: [] });
  Module.register(pathToFileURL(join(__dirname, "hooks.js")));
  hookRequire();
  for (const { path, number } of plan.blocks) {
    note({ block: number });
    await import(pathToFileURL(join(context.project, path)).href);
  }
  process.off("beforeExit", reportUnfinished);
}

void main();
