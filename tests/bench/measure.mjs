// One run of one tool: its time from start to exit, its peak memory, and proof that it did the work.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

import { jscpdArgs } from "./tools.mjs";

/** @typedef {{ ms: number, peakBytes: number | undefined }} Measured */

/**
 * Throws unless the tool ends with a report.
 * @param {import("./tools.mjs").Tool} tool
 * @param {string[]} args
 * @param {{ folder: string, cache: string, watchMemory: boolean, kind?: string }} options `kind` is that of the report, if it
 *   is not the name of the command.
 * @returns {Promise<Measured>}
 */
export async function measure(tool, args, { folder, cache, watchMemory, kind = args.find((arg) => !arg.startsWith("-")) ?? "combined" }) {
  const env = { ...environmentOf(tool), FALLOW_CACHE_DIR: cache };

  // jscpd has one command and no cache, and writes its report to a file.
  const reportFile = tool.name === "jscpd" ? join(cache, "jscpd-report.json") : undefined;
  const words = reportFile ? jscpdArgs(cache) : [...args, "--format", "json", "--quiet"];
  if (reportFile) rmSync(reportFile, { force: true });

  const start = performance.now();
  const child = spawn(process.execPath, [tool.launcher, ...words], {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const stopWatching = watchMemory ? watchPeakMemory(String(child.pid)) : undefined;
  const [stdout, stderr, [code, signal]] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, "close"),
  ]);
  const measured = { ms: performance.now() - start, peakBytes: stopWatching?.() };

  const hasReport = reportFile ? existsSync(reportFile) : kindOf(stdout) === kind;
  // Exit code 1 means findings, but Node also uses it for an uncaught error.
  if ((code !== 0 && code !== 1) || !hasReport) {
    const said = `${stderr}${stdout.subarray(0, 500)}`.trim();
    throw new Error(`it gave no report and ended with ${signal ?? `exit code ${code}`}.\n${said}`);
  }
  return measured;
}

/** @param {import("./tools.mjs").Tool} tool */
export function environmentOf(tool) {
  // Extra certificates add some 80 ms to every start of Node, and the caller's FALLOW_* would change the work.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(NODE_EXTRA_CA_CERTS$|FALLOW_)/.test(name));
  return { ...Object.fromEntries(inherited), ...tool.env };
}

/** @param {Buffer} report */
function kindOf(report) {
  try {
    return JSON.parse(report.toString()).kind;
  } catch {
    return undefined;
  }
}

/**
 * Adds up the peak resident sizes of a process and all below it, since a launcher may start the real program as a
 * child. Only Linux has these figures; elsewhere the sum is undefined.
 * @param {string} root
 */
function watchPeakMemory(root) {
  /** @type {Map<string, number>} */
  const peaks = new Map();
  /** @param {string} pid */
  function sample(pid) {
    const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1];
    if (kibibytes !== undefined) peaks.set(pid, Number(kibibytes) * 1024);
    for (const child of readProc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? []) sample(child);
  }
  const timer = setInterval(sample, 1, root);
  return () => {
    clearInterval(timer);
    return peaks.size > 0 ? [...peaks.values()].reduce((sum, bytes) => sum + bytes) : undefined;
  };
}

/**
 * Empty once the process has ended.
 * @param {string} path
 */
function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}
