// Starts the runner. core/examples embeds the files of this folder and gives this one to `node -e`. It unpacks the
// others into a scratch folder, which it removes afterwards.
"use strict";

const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { buffer } = require("node:stream/consumers");

/** @param {string} scratch */
function remove(scratch) {
  try {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // The example left something that we may not delete, which is no reason to lose its result.
  }
}

/** @returns {Promise<import("./protocol.js").Run>} */
async function boot() {
  const input = await buffer(process.stdin);
  const end = input.indexOf("\n");
  /** @type {import("./protocol.js").Request} */
  const request = JSON.parse(input.toString("utf8", 0, end));
  const scratch = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "fallow-example-")));
  process.on("exit", () => remove(scratch));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
  fs.mkdirSync(join(scratch, "runner"));
  fs.writeFileSync(join(scratch, "package.json"), "{}");
  for (const [name, text] of request.sources) fs.writeFileSync(join(scratch, "runner", name), text);
  return require(join(scratch, "runner", "run.js")).run(request, input.subarray(end + 1));
}

/** @param {import("./protocol.js").Reply} reply */
function send(reply) {
  // Whatever a preloaded script prints stays on earlier lines.
  process.stdout.write(`\n${JSON.stringify(reply)}`);
}

boot().then(
  (run) => send({ run }),
  ({ message, help = "Check that the temp folder (TMPDIR) is writable and has room." }) => {
    send({ failure: { message, help } });
  },
);
