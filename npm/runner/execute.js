// Runs a program with bounds on its time and output, and leaves none of its process group behind.
"use strict";

const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");

/** Of each stream, this many characters are kept from the start and as many from the end. */
const KEPT = 8000;
/** How long to wait for output from a process that left the group and still holds the pipes. */
const GRACE_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const IS_WINDOWS = process.platform === "win32";

/** @param {import("node:stream").Readable} stream */
function collect(stream) {
  let [head, tail, length] = ["", "", 0];
  stream.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
    const room = KEPT - head.length;
    head += text.slice(0, room);
    tail = (tail + text.slice(room)).slice(-KEPT);
    length += text.length;
  });
  return () => {
    stream.destroy();
    const gap = length > 2 * KEPT ? `\n[${length - 2 * KEPT} characters left out]\n` : "";
    // The round trip mends a surrogate pair that the cut went through.
    return Buffer.from(head + gap + tail).toString();
  };
}

/**
 * @param {import("./protocol.js").Launch} launch
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} options
 * @param {number} timeoutMs
 */
async function execute({ program, args }, options, timeoutMs) {
  const started = performance.now();
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"], detached: !IS_WINDOWS });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  const closed = new Promise((resolve) => child.on("close", resolve));
  const killAll = () => {
    if (child.pid === undefined) return;
    try {
      if (!IS_WINDOWS) process.kill(-child.pid, "SIGKILL");
      else if (child.exitCode === null) spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
    } catch {
      // They have all ended.
    }
  };
  let isLate = false;
  const onTimeout = () => {
    isLate = true;
    killAll();
  };
  const timer = setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS));
  process.prependListener("exit", killAll);
  const [code, signal] = await once(child, "exit").finally(() => clearTimeout(timer));
  const duration_ms = Math.round(performance.now() - started);
  killAll();
  process.off("exit", killAll);
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  return { code, signal, isLate, duration_ms, stdout: stdout(), stderr: stderr() };
}

module.exports = { execute };
