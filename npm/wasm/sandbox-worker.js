// One snippet's thread, with an instance of the sandbox module of its own. `startSandbox` in mcp.js is the other side.
"use strict";

const { parentPort, receiveMessageOnPort, workerData } = require("node:worker_threads");
const sandbox = require("../dist/wasm/sandbox.js");

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
/** @type {Int32Array} */
const told = workerData;
let heard = 0;

/** The snippet's calls are synchronous, so the thread sleeps until the reply is there. */
function receive() {
  while (Atomics.load(told, 0) === heard) Atomics.wait(told, 0, heard);
  heard += 1;
  return receiveMessageOnPort(port)?.message;
}

try {
  port.postMessage({ crashed: sandbox.run({ send: (answered) => port.postMessage({ answered }), receive }) });
} catch (error) {
  port.postMessage({ crashed: `trap: ${/** @type {Error} */ (error).message}` });
}
