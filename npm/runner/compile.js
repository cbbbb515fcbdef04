// Turns a file of the project into JavaScript that Node runs, line for line.
"use strict";

const { readFileSync } = require("node:fs");
const { dirname, extname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");
const { context, isInstalled, plan, sourceOf } = require("./resolve.js");
const { below, obstacle } = require("./scratch.js");

/** @type {() => typeof import("sucrase")} Most runs need it on only one of the two threads. */
const sucrase = () => require(String(context.compiler));

/** @type {Record<string, import("sucrase").Transform[]>} */
const TRANSFORMS = {
  ".js": ["jsx"],
  ".mjs": ["jsx"],
  ".cjs": ["jsx"],
  ".jsx": ["jsx"],
  ".ts": ["typescript"],
  ".mts": ["typescript"],
  ".cts": ["typescript"],
  ".tsx": ["typescript", "jsx"],
};
const COMMONJS_NAMES = ["exports", "require", "module", "__filename", "__dirname"];

/**
 * Whether it is ours to compile.
 * @param {string} file
 */
function isCompiled(file) {
  const own = below(context.project, file);
  return /\.([cm]?ts|[jt]sx)$/.test(file) || (own !== undefined && !isInstalled(own) && extname(file) in TRANSFORMS);
}

/** @param {string} file */
function readText(file) {
  const bytes = readFileSync(file);
  const mark = bytes.toString("hex", 0, 2);
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
}

/**
 * @param {string} file
 * @param {import("sucrase").Transform[]} more
 * @returns {string}
 */
function transform(file, more, transforms = TRANSFORMS[extname(file)]) {
  const source = sourceOf(file);
  if (source?.has_decorators) throw obstacle(`${file} has decorators, which the runner cannot compile`);
  const text = readText(file).replace(/^#!/, "//");
  const pragma = (/** @type {string} */ name) => text.match(new RegExp(`(?:/\\*|//|\\*) *@${name} +([^\\s*]+)`))?.[1];
  const runtime = pragma("jsxImportSource") ?? source?.jsx_runtime;
  const [element, fragment] = runtime ? [] : (source?.jsx_factories ?? []);
  try {
    return sucrase().transform(text, {
      transforms: [...transforms, ...more],
      // TypeScript's class fields become assignments, so that one which only restates a type overwrites nothing.
      disableESTransforms: !transforms.includes("typescript"),
      preserveDynamicImport: true,
      production: true,
      jsxRuntime: (pragma("jsx") ?? element) ? "classic" : "automatic",
      jsxImportSource: runtime ?? "react",
      jsxPragma: pragma("jsx") ?? element,
      jsxFragmentPragma: pragma("jsxFrag") ?? fragment,
    }).code;
  } catch (cause) {
    if (!transforms.includes("typescript") && plan.blocks.some(({ path }) => path === below(context.project, file))) {
      // The core's parser lets a type annotation pass in a block that is labelled `js`.
      return transform(file, more, TRANSFORMS[".tsx"]);
    }
    throw new SyntaxError(`${file}: ${/** @type {Error} */ (cause).message}`);
  }
}

/** @param {string} code */
function isScript(code) {
  try {
    return Boolean(compileFunction(code, COMMONJS_NAMES));
  } catch {
    return false;
  }
}

/**
 * The code for `import`. There is none for CommonJS, which `require` then loads.
 * @param {string} file
 */
function asModule(file) {
  const code = transform(file, []);
  if (isScript(code) || file.endsWith(".cts") || /^export\s*=/m.test(readText(file))) return undefined;
  const isFree = (/** @type {string} */ name) =>
    new RegExp(`\\b${name}\\b`).test(code) &&
    !new RegExp(`\\b(const|let|var|function|import|as)\\s+(\\{[^}]*)?\\b${name}\\b`).test(code);
  const shims = ["require", "__filename", "__dirname"].filter(isFree);
  return code + shims.map((name) => `\nimport { ${name} } from ${JSON.stringify(shimOf(file))};`).join("");
}

/**
 * A module with the CommonJS names of `file`, which compilers let it mix with `import`.
 * @param {string} file
 */
function shimOf(file) {
  const code = `import { createRequire } from "node:module";
    export const __filename = ${JSON.stringify(file)}, __dirname = ${JSON.stringify(dirname(file))};
    export const require = createRequire(__filename);`;
  return `data:text/javascript,${encodeURIComponent(code)}`;
}

/**
 * The code for `require`.
 * @param {string} file
 */
function asScript(file) {
  const plain = transform(file, []);
  if (isScript(plain)) return plain;
  const code = transform(file, ["imports"]);
  if (isScript(code)) return code;
  const meta = JSON.stringify({ url: pathToFileURL(file).href, filename: file, dirname: dirname(file) });
  // A module often makes these from `import.meta.url`. Here they exist, and may not be declared again.
  const renamed = code.replace(/(?<=\b(?:const|let) )(require|__filename|__dirname)\b/g, "$&_shadowed");
  return `"use strict";const __importMeta = ${meta};${renamed.replace(/\bimport\.meta\b/g, "__importMeta")}`;
}

module.exports = { EXTENSIONS: Object.keys(TRANSFORMS), asModule, asScript, isCompiled, readText };
