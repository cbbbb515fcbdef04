// Starts the bridge. core/checker embeds the files of this folder and writes this one to Node's standard input,
// followed by a call, so nothing has to be on disk and no command line grows long.
"use strict";

const { compileFunction } = require("node:vm");

/**
 * @param {[string, string][]} sources The other files, each under the name by which it is required.
 * @param {import("./protocol.js").Request} request
 */
module.exports = function boot(sources, request) {
  const texts = new Map(sources);
  /** @type {Map<string, { exports: unknown }>} */
  const loaded = new Map();

  /** @param {string} name */
  function load(name) {
    const text = texts.get(name);
    if (text === undefined) return require(name);
    if (!loaded.has(name)) {
      loaded.set(name, { exports: {} });
      compileFunction(text, ["module", "require"], { filename: name })(loaded.get(name), load);
    }
    return loaded.get(name)?.exports;
  }

  // Whatever a preloaded script prints stays on earlier lines.
  process.stdout.write(`\n${JSON.stringify(load("./answer.js").answer(request))}`);
};
