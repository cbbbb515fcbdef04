// The analyst's own side. An exception is left to end the thread, since it leaves the instance in an unknown state.
"use strict";

const { parentPort, workerData } = require("node:worker_threads");
const { tryWrite } = require("./fate.js");
const host = require("./host.js");

if (workerData.tunesCompiler) require("./tuning.js").tuneCompiler();
const { Core, McpAnalyst } = require("../dist/wasm/core.js");

// The host reports a missing file by throwing, and collecting a trace each time is slow.
Error.stackTraceLimit = 0;

const core = new Core(host);
const mcp = new McpAnalyst(host);

/** @typedef {typeof methods} Methods */
const methods = {
  cli: core.cli.bind(core),
  call: core.call.bind(core),
  /**
   * @param {string} call
   * @param {Int32Array} fate
   */
  mcp: (call, fate) =>
    mcp.answer(call, {
      beginWriting: () => tryWrite(fate),
      progress: (progress) => parentPort?.postMessage({ progress }),
    }),
};

/** @param {{ method: keyof Methods, args: unknown[] }} request */
function answer({ method, args }) {
  parentPort?.postMessage({ answer: Reflect.apply(methods[method], undefined, args) });
}

parentPort?.on("message", answer);

module.exports = {};
