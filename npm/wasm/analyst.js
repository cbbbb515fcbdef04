// The worker thread that holds the analyzing wasm instance, seen from the main thread.
//
// Only a worker can have a stack deep enough for the parser, be stopped mid-call, and be replaced after a trap.
"use strict";

const { once } = require("node:events");
const { join } = require("node:path");
const { SHARE_ENV, Worker } = require("node:worker_threads");

/** As much as a native worker has (`STACK_BYTES` in core/host). */
const STACK_MB = 256;

/** @typedef {Pick<import("../dist/wasm/core.js").Core, "cli" | "call">} Methods */

class TimeLimitError extends Error {}

class Analyst {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * Calls a method of the core once earlier calls have ended.
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Parameters<Methods[Name]>} args
   * @param {number} [timeLimitMs] Past it, the call fails with a `TimeLimitError`.
   * @returns {Promise<ReturnType<Methods[Name]>>}
   */
  ask(method, args, timeLimitMs) {
    const answer = this.#queue.then(() => this.#send({ method, args }, timeLimitMs));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {object} message
   * @param {number} [timeLimitMs]
   */
  async #send(message, timeLimitMs) {
    const worker = (this.#worker ??= startWorker());
    const signal = timeLimitMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeLimitMs));
    try {
      worker.ref();
      worker.postMessage(message);
      const [answer] = await once(worker, "message", { signal });
      return answer;
    } catch (error) {
      this.#worker = undefined;
      void worker.terminate();
      throw signal?.aborted ? new TimeLimitError() : explainTrap(/** @type {Error} */ (error));
    } finally {
      // An idle worker must not keep the process alive.
      worker.unref();
    }
  }
}

function startWorker() {
  const worker = new Worker(join(__dirname, "worker.js"), {
    env: SHARE_ENV,
    // Flags meant for the embedding program, such as --input-type or a loader, would break or slow the worker.
    execArgv: [],
    resourceLimits: { stackSizeMb: STACK_MB },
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

module.exports = { Analyst, TimeLimitError };
