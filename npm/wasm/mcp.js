// The MCP server on WebAssembly: the protocol runs in this thread's instance, and analysis in the analyst's.
"use strict";

const { McpServer } = require("../dist/wasm/core.js");
const { write } = require("../stdio.js");
const { TimeLimitError } = require("./analyst.js");
const host = require("./host.js");

/**
 * Gives the exit code once the input is over. A call that is still running keeps the process alive for its answer.
 * @param {import("./analyst.js").Analyst} analyst
 * @param {string[]} args
 * @returns {Promise<number>}
 */
function serveMcp(analyst, args) {
  return new Promise((resolve, reject) => {
    const server = new McpServer(host, args, {
      send: (bytes) => write("stdout", bytes),
      start(tool, params, timeLimitMs) {
        analyst.ask("call", [tool, params], timeLimitMs).then(
          (answer) => server.answered(answer),
          (error) => (error instanceof TimeLimitError ? server.timedOut() : server.crashed(error.message)),
        );
      },
      exit(text, code) {
        write(code === 0 ? "stdout" : "stderr", text);
        process.stdin.destroy();
        resolve(code);
      },
    });
    process.stdin.on("data", (bytes) => server.receive(/** @type {Buffer} */ (bytes)));
    process.stdin.on("end", () => resolve(0)).on("error", reject);
  });
}

module.exports = { serveMcp };
