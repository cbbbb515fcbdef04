// FalkorDB for the tests and the benchmark. It is under the Server Side Public License, so no package of ours holds it.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { announce, npm } from "./run.mjs";
import { TOOLS } from "./setup.mjs";

const MODULE_PACKAGE = "@falkordblite/linux-x64@8.2.3-falkordb.4.16.3";
/** The server in that package needs a newer glibc than Debian 12 has. */
const SERVER_PACKAGE = "redis-server=8.8.0";
const FOLDER = join(TOOLS, "falkordb-4.16.3");

export const NO_FALKORDB =
  "FalkorDB cannot be started here: that takes Linux on x64 and micromamba, or FALLOW_TEST_REDIS and FALLOW_TEST_FALKORDB.";

/** The paths of the server and of the module, as the variables that name them; nothing where they cannot be had. */
export function installFalkorDb() {
  const { FALLOW_TEST_REDIS, FALLOW_TEST_FALKORDB } = process.env;
  if (FALLOW_TEST_REDIS && FALLOW_TEST_FALKORDB) return { FALLOW_TEST_REDIS, FALLOW_TEST_FALKORDB };
  if (process.platform !== "linux" || process.arch !== "x64") return undefined;
  const [server, module] = ["server/bin/redis-server", "node_modules/@falkordblite/linux-x64/bin/falkordb.so"].map((path) => join(FOLDER, path));
  if (!existsSync(server)) {
    announce(`Installing ${SERVER_PACKAGE} from conda-forge into ${FOLDER}`);
    // The module is linked against OpenMP, and finds it beside the server.
    const packages = [SERVER_PACKAGE, "libgomp"];
    spawnSync("micromamba", ["create", "--yes", "--quiet", "-p", join(FOLDER, "server"), "-c", "conda-forge", ...packages], { stdio: ["ignore", 2, 2] });
    if (!existsSync(server)) return undefined;
  }
  if (!existsSync(module)) npm(["install", "--prefix", FOLDER, "--no-global", "--ignore-scripts", "--no-audit", "--no-fund", MODULE_PACKAGE]);
  return { FALLOW_TEST_REDIS: server, FALLOW_TEST_FALKORDB: module };
}

/**
 * Starts it on the loopback interface, with every write on disk before it is acknowledged.
 * @param {string} folder For its data.
 * @param {{ port?: number, args?: string[] }} options
 */
export async function startFalkorDb(folder, { port, args = [] } = {}) {
  const installed = installFalkorDb();
  if (!installed) throw new Error(NO_FALKORDB);
  mkdirSync(folder, { recursive: true });
  port ??= await freePort();
  const durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
  const place = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder];
  const server = spawn(installed.FALLOW_TEST_REDIS, [...place, ...durable, ...args, "--loadmodule", installed.FALLOW_TEST_FALKORDB]);
  const ended = once(server, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    server.stdout.on("data", (text) => (log += text).includes("Ready to accept connections") && resolve(undefined));
    ended.then(() => reject(new Error(`FalkorDB did not start:\n${log}`)), reject);
  });
  async function kill() {
    server.kill("SIGKILL");
    await ended;
  }
  return { port, url: `falkor://127.0.0.1:${port}`, kill };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}
