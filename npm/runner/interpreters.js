// Finds the program that runs an example, and says how to start it.
"use strict";

const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const Module = require("node:module");
const { delimiter, dirname, join } = require("node:path");
const { inScratch } = require("./scratch.js");

/** @import { Launch, NodePlan, PythonPlan, Request } from "./protocol.js" */

const IS_WINDOWS = process.platform === "win32";
const PROBE_MS = 20_000;
const PROBE = `import json, site, sys, sysconfig
installs = [sysconfig.get_path("purelib"), site.getusersitepackages()]
print(json.dumps([sys.executable, sys.version, site.getuserbase(), installs]))`;
/** npm, pnpm and Yarn each rewrite one of these on every install. */
const INSTALL_MARKS = [".", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

/**
 * @param {Request} request
 * @returns {Launch | string} A string says what to install.
 */
function findInterpreter(request) {
  const { plan } = request;
  return plan.interpreter === "node" ? node(request, plan) : python(request, plan);
}

/**
 * @param {Request} request
 * @param {NodePlan} plan
 * @returns {Launch | string}
 */
function node(request, plan) {
  if (!Module.register) return `examples need Node.js 20.6 or later, and this is ${process.version}: upgrade it`;
  const folders = new Set(plan.bases.flatMap((base) => withAncestors(join(request.root, base))));
  return {
    program: process.execPath,
    args: [join(__dirname, "main.js")],
    // Through the environment, the guard also reaches the Node processes that the example starts.
    env: { NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, "guard.js"))}` },
    version: process.version,
    installs: [...folders].flatMap((folder) => INSTALL_MARKS.map((mark) => join(folder, "node_modules", mark))),
    compiler: findCompiler(request),
  };
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function withAncestors(folder) {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** @param {Request} request */
function findCompiler({ package_dir, root }) {
  try {
    const own = package_dir ?? dirname(require.resolve("fallow/package.json", { paths: [root] }));
    return require.resolve("sucrase", { paths: [own] });
  } catch {
    const help = "Reinstall fallow, or set FALLOW_PACKAGE_DIR to the folder that it is installed in.";
    throw Object.assign(new Error("fallow's copy of sucrase, which compiles examples, was not found"), { help });
  }
}

/**
 * @param {Request} request
 * @param {PythonPlan} plan
 * @returns {Launch | string}
 */
function python({ root, virtual_env }, plan) {
  const folders = [...plan.roots.map((folder) => join(root, folder, ".venv")), ...(virtual_env ? [virtual_env] : [])];
  const venv = folders.find((folder) => existsSync(join(folder, "pyvenv.cfg")));
  const candidates = venv ? [join(venv, IS_WINDOWS ? "Scripts/python.exe" : "bin/python")] : ["python3", "python"];
  for (const candidate of candidates) {
    // Version managers need the user's environment to pick an interpreter. `-I` keeps the project's files out.
    const probe = spawnSync(candidate, ["-I", "-B", "-c", PROBE], { encoding: "utf8", timeout: PROBE_MS });
    if (probe.status !== 0) continue;
    const [program, version, userBase, installs] = JSON.parse(probe.stdout.trimEnd().split("\n").at(-1) ?? "");
    const paths = [__dirname, ...plan.roots.map((folder) => join(inScratch("project"), folder))];
    const env = {
      PYTHONPATH: paths.join(delimiter),
      PYTHONUSERBASE: userBase,
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONUNBUFFERED: "1",
      PYTHONUTF8: "1",
    };
    return { program, args: [join(__dirname, "fallow_main.py")], env, version, installs };
  }
  return venv
    ? "the Python of the project's virtual environment does not start: create the environment again"
    : "Python was not found: install Python 3.8 or later, and put python3 on the PATH";
}

module.exports = { findInterpreter };
