// The MCP server on WebAssembly: the protocol runs in this thread's instance, and its jobs on workers and timers.
"use strict";

const { McpServer } = require("../dist/wasm/core.js");
const { write } = require("../stdio.js");
const { startWorker } = require("./analyst.js");
const { newFate, tryCancel } = require("./fate.js");
const host = require("./host.js");

/**
 * @typedef {import("../dist/wasm/core.js").McpJob} Job
 * @typedef {{ progress: string } | { answered: string } | { refused: string } | { crashed: string } | "elapsed"} Event
 * @typedef {(event: Event) => void} Report
 */

/**
 * Gives the exit code once the input is over. A call that is still running keeps the process alive for its answer.
 * @param {import("./analyst.js").Analyst} analyst
 * @param {string[]} args
 * @returns {Promise<number>}
 */
function serveMcp(analyst, args) {
  return new Promise((resolve, reject) => {
    /** @type {(id: number) => Report} */
    const reporter = (id) => (event) => server.report(id, event);
    const server = new McpServer(host, args, {
      send: (bytes) => write("stdout", bytes),
      call: (id, call) => startCall(analyst, call, reporter(id)),
      sandbox: (id) => startSandbox(reporter(id)),
      timer: (id, ms) => startTimer(ms, reporter(id)),
      exit(text, code) {
        write(code === 0 ? "stdout" : "stderr", text);
        process.stdin.destroy();
        resolve(code);
      },
    });
    process.stdin.on("data", (bytes) => server.receive(/** @type {Buffer} */ (bytes)));
    process.stdin.on("error", reject).on("end", () => {
      // The last line may lack its end.
      server.receive(Buffer.from("\n"));
      resolve(0);
    });
  });
}

/**
 * @param {import("./analyst.js").Analyst} analyst
 * @param {string} call
 * @param {Report} report
 * @returns {Job}
 */
function startCall(analyst, call, report) {
  const [fate, abort] = [newFate(), new AbortController()];
  analyst
    .ask("mcp", [call, fate], { signal: abort.signal, onProgress: (progress) => report({ progress }) })
    .then(report, (error) => report({ crashed: error.message }));
  return {
    stop() {
      if (tryCancel(fate)) abort.abort();
      return abort.signal.aborted;
    },
  };
}

/**
 * @param {Report} report
 * @returns {Job}
 */
function startSandbox(report) {
  // The number of lines told so far, which the worker sleeps on.
  const told = new Int32Array(new SharedArrayBuffer(4));
  const worker = startWorker("sandbox-worker.js", { env: {}, workerData: told });
  worker.on("message", report).on("error", (error) => report({ crashed: error.message }));
  return {
    tell(line) {
      worker.postMessage(line);
      Atomics.add(told, 0, 1);
      Atomics.notify(told, 0);
    },
    stop() {
      void worker.terminate();
      return true;
    },
  };
}

/**
 * @param {number} ms
 * @param {Report} report
 * @returns {Job}
 */
function startTimer(ms, report) {
  const timer = setTimeout(report, ms, "elapsed");
  return {
    stop() {
      clearTimeout(timer);
      return true;
    },
  };
}

module.exports = { serveMcp };
