// `npm start -- <dir> [arguments]`: builds one engine, then runs fallow from the folder where npm was started.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ENGINES } from "./lib/engines.mjs";
import { CHECKOUT, main } from "./lib/run.mjs";

await main(async () => {
  await ENGINES[process.env.FALLOW_ENGINE === "wasm" ? "wasm" : "native"]();

  const cwd = process.env.INIT_CWD ?? process.cwd();
  const args = process.argv.slice(2);
  if (args[0] && statSync(resolve(cwd, args[0]), { throwIfNoEntry: false })?.isDirectory()) args.unshift("--root");
  const launcher = join(CHECKOUT, "npm", "bin", "fallow.js");
  process.exitCode = spawnSync(process.execPath, [launcher, ...args], { cwd, stdio: "inherit" }).status ?? 1;
});
