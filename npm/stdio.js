// The standard streams and the exit code of a launcher.
//
// It goes by file descriptor where it can: the first use of `process.stdout` loads Node's whole stream machinery.
"use strict";

const { fstatSync, readSync, writeSync } = require("node:fs");

const DESCRIPTORS = { stdout: 1, stderr: 2 };
const EXIT_ERROR = 2;

/** @typedef {keyof typeof DESCRIPTORS} Stream */

/** @param {Stream} stream */
function isTerminal(stream) {
  const fd = DESCRIPTORS[stream];
  return fstatSync(fd).isCharacterDevice() && require("node:tty").isatty(fd);
}

/** @returns {import("./engine.js").Terminal} */
function describeTerminal() {
  const stdoutIsTty = isTerminal("stdout");
  return { stdoutIsTty, stderrIsTty: isTerminal("stderr"), columns: (stdoutIsTty && process.stdout.columns) || undefined };
}

/**
 * Writes everything before it returns, however slow the reader. A reader that has left is no error.
 * @param {Stream} stream
 * @param {string | Uint8Array} data
 * @returns {boolean} Whether the reader is still there.
 */
function write(stream, data) {
  if (process.platform === "win32" && isTerminal(stream)) {
    // A Windows console reads raw bytes in its own code page.
    process[stream].write(data);
    return true;
  }
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(DESCRIPTORS[stream], bytes, written);
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === "EPIPE" || code === "ECONNRESET") return false;
      if (code !== "EAGAIN") throw writeError(stream, /** @type {Error} */ (error));
      pause();
    }
  }
  return true;
}

/**
 * Standard input to its end, or up to a line end.
 * @param {boolean} whole
 */
function readInput(whole) {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(whole ? 65536 : 1);
    try {
      const length = readSync(0, chunk);
      chunks.push(chunk.subarray(0, length));
      if (length === 0 || (!whole && chunk[0] === 0x0a)) break;
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === "EOF") break;
      if (code !== "EAGAIN") throw error;
      pause();
    }
  }
  return Buffer.concat(chunks);
}

/** Sleeps for a millisecond, since some process made the pipe non-blocking and it is not ready. */
function pause() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

/**
 * @param {Stream} stream
 * @param {Error} cause
 */
function writeError(stream, cause) {
  const { FallowError } = require("./error.js");
  return new FallowError({ code: "FALLOW_OUTPUT_FAILED", message: `cannot write to ${stream}: ${cause.message}` });
}

/**
 * Runs a launcher's work and exits with the code it gives, or with an error on stderr.
 * @param {() => Promise<number>} main
 */
async function runProgram(main) {
  try {
    process.exitCode = await main();
  } catch (cause) {
    const { message, help } = require("./error.js").FallowError.from(cause);
    process.exitCode = EXIT_ERROR;
    write("stderr", `error: ${message}\n${help ? `help: ${help}\n` : ""}`);
  }
}

module.exports = { describeTerminal, readInput, runProgram, write };
