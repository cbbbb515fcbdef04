// Node's hooks for `import`. They run on a thread of their own.
"use strict";

const { extname } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { asModule, isCompiled, readText } = require("./compile.js");
const { context, isNodes, locate } = require("./resolve.js");
const { below, obstacle } = require("./scratch.js");

/** @type {import("node:module").ResolveHook} */
exports.resolve = async (specifier, from, next) => {
  if (isNodes(specifier) || !from.parentURL?.startsWith("file:")) return next(specifier, from);
  const search = locate(specifier, fileURLToPath(from.parentURL), "import");
  let step = search.next();
  while (!step.done) {
    let found;
    try {
      found = fileURLToPath((await next(specifier, { ...from, parentURL: pathToFileURL(step.value).href })).url);
    } catch (error) {
      found = /** @type {Error} */ (error);
    }
    step = search.next(found);
  }
  return { url: pathToFileURL(step.value).href, shortCircuit: true };
};

/** @type {import("node:module").LoadHook} */
exports.load = async (url, from, next) => {
  const file = url.startsWith("file:") ? fileURLToPath(url) : undefined;
  if (file === undefined) return next(url, from);
  const asSource = (/** @type {string | undefined} */ source) => ({
    format: /** @type {"module" | "commonjs"} */ (source === undefined ? "commonjs" : "module"),
    source,
    shortCircuit: true,
  });
  if (isCompiled(file)) return asSource(asModule(file));
  if (below(context.project, file) === undefined && extname(file) !== ".css") return next(url, from);
  if (extname(file) === ".json") return asSource(jsonModule(readText(file)));
  if (extname(file) === ".css") return asSource("export default {};");
  throw obstacle(`${file} needs a bundler to load`);
};

/**
 * Bundlers ask for no import attribute, and export the keys by name.
 * @param {string} text
 */
function jsonModule(text) {
  const value = JSON.parse(text);
  const keys = value && !Array.isArray(value) && typeof value === "object" ? Object.keys(value) : [];
  const named = keys.filter((key) => /^[\w$]+$/.test(key) && key !== "default");
  const lines = named.map((key, at) => `const _${at} = json["${key}"]; export { _${at} as "${key}" };`);
  return [`const json = JSON.parse(${JSON.stringify(text)}); export default json;`, ...lines].join("\n");
}
