// Runs of the installed command line under a cap on time and on memory.

import assert from "node:assert/strict";
import { join } from "node:path";
import { ENGINES, withoutTimings } from "./install.mjs";
import { project } from "./project.mjs";

/** Far above what any of these runs needs: it only catches a hang. */
const PATIENCE_MS = 240_000;
const HEAP_MB = 256;
const PEAK_MB = 1024;

/** Root can read and write anything, so it runs the analysis as `nobody`. */
export const ORDINARY_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** One command for each way in which the product reads a project. The project needs a commit and a `src/index.ts`. */
export const WHOLE_PRODUCT = [
  [],
  ["dead-code"],
  ["dupes", "--near", "--no-fragments"],
  ["health", "--css"],
  ["audit", "--base", "HEAD"],
  ["security"],
  ["flags"],
  ["map"],
  ["search", "used"],
  ["context", "src/index.ts"],
  ["docs", "check"],
  ["fix", "--dry-run"],
];

// A limit on address space would count the stacks, which are large and mostly untouched.
const REPORT_PEAK = `if (require("node:worker_threads").isMainThread) {
  delete process.env.NODE_OPTIONS;
  process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));
}`;

export function capped({ bin, run }) {
  const preload = join(project({ "peak.cjs": REPORT_PEAK }), "peak.cjs");

  /** Runs fallow, after the shell commands in `before`, and fails on a crash, a hang or a high peak. */
  function fallow(args, { before = ":", env, ...options }) {
    const finished = run("sh", ["-c", `${before}; exec "$0" "$@"`, bin("fallow"), ...args], {
      env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB} --require ${JSON.stringify(preload)}`, ...env },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      timeout: PATIENCE_MS,
      ...options,
    });
    const about = `${options.engine}: fallow ${args.join(" ")}: ${finished.stderr}`;
    assert.equal(finished.signal, null, about);
    assert.doesNotMatch(finished.stderr, /fallow crashed|panicked/, about);
    const peakMb = Number.parseInt(finished.output[3], 10) / 1024;
    assert.ok(peakMb < PEAK_MB, `a peak of ${peakMb} MB in ${about}`);
    return finished;
  }

  /** The JSON report of a run that ends in no error, and that both engines agree on. */
  function report(args, options) {
    const [native, wasm] = ENGINES.map((engine) => {
      const { status, stdout, stderr } = fallow([...args, "--format", "json", "--quiet"], { ...options, engine });
      assert.ok(status < 2, `${engine}: fallow ${args.join(" ")}: ${stdout.slice(0, 500)}${stderr}`);
      return withoutTimings(stdout);
    });
    // A failed comparison of two long lines would take minutes to print.
    if (wasm !== native) assert.deepEqual(JSON.parse(wasm), JSON.parse(native));
    assert.ok(wasm === native, `the engines order the keys of fallow ${args.join(" ")} differently`);
    return JSON.parse(native);
  }

  /** The report of each command, by its first word; that of the bare run is `bare`. */
  function reports(options, commands = WHOLE_PRODUCT) {
    return Object.fromEntries(commands.map((args) => [args[0] ?? "bare", report(args, options)]));
  }

  return { fallow, report, reports };
}

/** The files that a report names as gaps, sorted. */
export function gapPaths(report) {
  return [...new Set((report.workspace_diagnostics ?? []).map(({ path }) => path))].sort();
}
