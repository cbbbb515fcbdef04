// The packed package, installed outside the checkout as a user's devDependency.

import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pack } from "../../scripts/lib/pack.mjs";
import { npm } from "../../scripts/lib/run.mjs";
import { project } from "./project.mjs";

export const ENGINES = ["native", "wasm"];

const DATA = project({});

/** The environment of a user's shell: nothing from `npm test`, and none of the developer's own settings. */
export function userEnv(extra) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|FALLOW_|FALKORDB_|NODE_TEST_CONTEXT$|INIT_CWD$|(NO|FORCE)_COLOR$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), FALLOW_DATA_DIR: DATA, ...extra };
}

/** Installs the package, leaving out the engines named in `without`. */
export function install({ without = [] } = {}) {
  const home = project({ "package.json": { name: "consumer", private: true } });
  const tarball = resolve(process.env.FALLOW_TEST_TARBALL ?? pack(project({})));
  npm(["install", "--save-dev", "--offline", "--no-audit", "--loglevel=error", tarball], { cwd: home, env: userEnv() });
  const folder = join(home, "node_modules", "fallow");
  for (const engine of without) rmSync(join(folder, "npm", "dist", engine), { recursive: true });

  /** Runs a program in `home` to its end. */
  function run(program, args, { engine, env, ...options } = {}) {
    const settings = { cwd: home, env: userEnv({ FALLOW_ENGINE: engine, ...env }), ...options };
    const finished = spawnSync(program, args, { encoding: "utf8", maxBuffer: Infinity, timeout: 300_000, ...settings });
    if (finished.error) throw finished.error;
    return finished;
  }

  const bin = (name) => join(home, "node_modules", ".bin", name);
  return {
    home,
    folder,
    bin,
    run,
    /** The command line, without the half second that npx adds. */
    fallow: (args, options) => run(bin("fallow"), args, options),
    /** `--no-install` keeps npx from fetching the registry's package of the same name. */
    npx: (args, options) => run("npx", ["--no-install", ...args], options),
    /** Runs the source of an ES module. */
    script: (source, options) => run(process.execPath, ["--input-type=module", "--eval", source], options),
  };
}

/** JSON text with its timings, the only thing that may differ between two runs, set to 0. */
export function withoutTimings(json) {
  return json.replace(/("elapsed_ms":\s*)[\d.]+/g, (_, key) => `${key}0`);
}
