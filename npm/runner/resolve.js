// Leads an import to this state's source in the scratch copy, or else to what the checkout has installed.
"use strict";

const { existsSync } = require("node:fs");
const { isBuiltin } = require("node:module");
const { join } = require("node:path");
const { below, obstacle, readContext } = require("./scratch.js");

const context = readContext();
const { root, project } = context;
const plan = /** @type {import("./protocol.js").NodePlan} */ (context.plan);
const entries = new Map(Object.entries(plan.entries));
const ownPackages = new Set([...entries.keys()].map(packageOf));
const NOT_FOUND = { import: "ERR_MODULE_NOT_FOUND", require: "MODULE_NOT_FOUND" };

/** @param {string} specifier */
function packageOf(specifier) {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** @param {string} file */
const isInstalled = (file) => /(^|[\\/])node_modules[\\/]/.test(file);

/** @param {string} file */
function sourceOf(file) {
  const path = below(project, file);
  return path !== undefined && Object.hasOwn(plan.modules, path) ? plan.modules[path] : undefined;
}

/**
 * `require` is synchronous and the hooks for `import` are not, so each drives this generator: it yields a file, and
 * gets back what Node finds for the specifier from there.
 * @param {string} specifier
 * @param {string} importer
 * @param {import("./protocol.js").ImportManner} manner
 * @returns {Generator<string, string, string | Error>}
 */
function* locate(specifier, importer, manner) {
  const own = below(project, importer);
  const code = NOT_FOUND[manner];
  const missing = () => Object.assign(new Error(`Cannot find module '${specifier}' from ${importer}`), { code });
  const imports = sourceOf(importer)?.imports ?? {};
  if (Object.hasOwn(imports, specifier)) {
    if (imports[specifier] === null) throw missing();
    return join(project, imports[specifier]);
  }
  const entry = entries.get(specifier)?.[manner];
  if (entry && own !== undefined) return join(project, entry);

  const isPackage = !/^([./#]|file:|[a-z]:[\\/])/i.test(specifier);
  if (isPackage && specifier.includes(":")) throw obstacle(`Node.js does not provide '${specifier}'`, code);
  const bases = own === undefined ? [] : [own, ...plan.bases.map((base) => join(base, "package.json"))];
  let failure;
  for (const from of isPackage && bases.length > 0 ? bases.map((base) => join(root, base)) : [importer]) {
    const found = yield from;
    if (typeof found !== "string") {
      failure ??= found;
      continue;
    }
    const inCheckout = below(project, found) === undefined ? below(root, found) : undefined;
    if (inCheckout === undefined || isInstalled(inCheckout)) return found;
    // A link in node_modules led back to the checkout.
    const copy = join(project, entry ?? inCheckout);
    if (existsSync(copy)) return copy;
    throw obstacle(`'${specifier}' leads to ${inCheckout}, whose source was not found`, code);
  }
  if (entry) return join(project, entry);
  const name = packageOf(specifier);
  if (isPackage && ownPackages.has(name)) throw missing();
  const isAbsent = /^Cannot find (module|package) /.test(failure?.message ?? "");
  const isThere = (/** @type {string} */ base) => hasPackage(name, join(root, base));
  if (isPackage && isAbsent && !bases.some(isThere)) {
    throw obstacle(`'${name}' is not installed: install it in the project (npm install ${name})`, code);
  }
  throw failure;
}

/**
 * @param {string} name
 * @param {string} file
 * @returns {boolean}
 */
function hasPackage(name, file) {
  const folder = join(file, "..");
  return existsSync(join(folder, "node_modules", name)) || (folder !== file && hasPackage(name, folder));
}

/**
 * Whether Node can be left to it.
 * @param {string} specifier
 */
const isNodes = (specifier) => isBuiltin(specifier) || /^(node|data):/.test(specifier);

module.exports = { context, isInstalled, isNodes, locate, plan, sourceOf };
