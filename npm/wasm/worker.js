// The analyst's own side. An exception is left to end the thread, since it leaves the instance in an unknown state.
"use strict";

const { parentPort } = require("node:worker_threads");
const { Core } = require("../dist/wasm/core.js");
const host = require("./host.js");

// The host reports a missing file by throwing, and collecting a trace each time is slow.
Error.stackTraceLimit = 0;

const core = new Core(host);

/** @param {{ method: keyof import("./analyst.js").Methods, args: unknown[] }} request */
function answer({ method, args }) {
  parentPort?.postMessage(Reflect.apply(core[method], core, args));
}

parentPort?.on("message", answer);
