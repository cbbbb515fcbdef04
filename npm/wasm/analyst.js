// The worker thread that holds the analyzing wasm instance, seen from the main thread.
//
// Only a worker can have a stack deep enough for the parser, be stopped mid-call, and be replaced after a trap.
"use strict";

const { on } = require("node:events");
const { join } = require("node:path");
const { SHARE_ENV, Worker } = require("node:worker_threads");

/** As much as a native worker has (`STACK_BYTES` in core/host). */
const STACK_MB = 256;

/**
 * @typedef {import("./worker.js").Methods} Methods
 * @typedef {object} Oversight
 * @property {AbortSignal} [signal] Replaces the worker, and fails the call.
 * @property {(message: string) => void} [onProgress]
 */

class Analyst {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #workerData;

  /** @param {{ tunesCompiler: boolean }} workerData */
  constructor(workerData) {
    this.#workerData = workerData;
  }

  /**
   * Calls a method of the core once earlier calls have ended.
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Parameters<Methods[Name]>} args
   * @param {Oversight} [oversight]
   * @returns {Promise<ReturnType<Methods[Name]>>}
   */
  ask(method, args, oversight = {}) {
    const answer = this.#queue.then(() => this.#send({ method, args }, oversight));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {object} request
   * @param {Oversight} oversight
   */
  async #send(request, { signal, onProgress }) {
    signal?.throwIfAborted();
    const worker = (this.#worker ??= startWorker("worker.js", { env: SHARE_ENV, workerData: this.#workerData }));
    try {
      worker.ref();
      worker.postMessage(request);
      for await (const [message] of on(worker, "message", { signal })) {
        if ("answer" in message) return message.answer;
        onProgress?.(message.progress);
      }
    } catch (error) {
      this.#worker = undefined;
      void worker.terminate();
      throw explainTrap(/** @type {Error} */ (error));
    } finally {
      // An idle worker must not keep the process alive.
      worker.unref();
    }
  }
}

/**
 * @param {string} script A file of this folder.
 * @param {import("node:worker_threads").WorkerOptions} options
 */
function startWorker(script, options) {
  const worker = new Worker(join(__dirname, script), {
    // Flags meant for the embedding program, such as --input-type or a loader, would break or slow the worker.
    execArgv: [],
    resourceLimits: { stackSizeMb: STACK_MB },
    ...options,
  });
  // A worker that was given up on may still fail, and an error that nobody listens for ends the process.
  return worker.on("error", () => {});
}

/**
 * Panics arrive with their own message, so a bare trap is a failed allocation.
 * @param {Error} error
 */
function explainTrap(error) {
  if (error.message !== "unreachable") return error;
  return new Error("WebAssembly ran out of memory (it has 4 GB); use the native engine or a smaller root");
}

module.exports = { Analyst, startWorker };
