// Runs one job. core/checkouts embeds the files of this folder and writes this one to Node's standard input, followed
// by a call. The token is no part of that: it comes from the environment, and is struck from whatever goes back.
"use strict";

const { compileFunction } = require("node:vm");

/**
 * @param {Record<string, string>} sources The other files, each under the name by which it is required.
 * @param {string} job The one whose export is called with `request`.
 * @param {unknown} request
 */
module.exports = async function boot(sources, job, request) {
  /** @type {Record<string, { exports: any }>} */
  const loaded = {};
  /** @type {(name: string) => any} */
  const load = (name) => {
    if (!Object.hasOwn(sources, name)) return require(name);
    if (!loaded[name]) compileFunction(sources[name], ["module", "require"], { filename: name })((loaded[name] = { exports: {} }), load);
    return loaded[name].exports;
  };

  const { redact } = load("./token.js");
  const reply = await load(job)(request).then(
    (/** @type {unknown} */ answer) => ({ answer }),
    (/** @type {Error & { help?: string }} */ error) => ({ failure: { cause: redact(error.message), help: error.help } }),
  );
  // Whatever a preloaded script prints stays on earlier lines.
  process.stdout.write(`\n${JSON.stringify(reply)}`);
};
