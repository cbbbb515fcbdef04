// V8's settings for a large module that runs briefly.
"use strict";

const { availableParallelism } = require("node:os");

const FLAGS = [
  // The module is our own, and a run calls a small part of it.
  "--wasm-lazy-validation",
  // Optimizing a function costs more than it saves, unless it is very hot; and much more with its loops rewritten.
  "--wasm-tiering-budget=15000000",
  "--no-wasm-loop-unrolling",
  "--no-wasm-loop-peeling",
  // The analysis keeps a core to itself.
  `--wasm-num-compilation-tasks=${Math.max(1, availableParallelism() - 1)}`,
];

/** That of Node 24. V8 complains on stderr of a flag that it has dropped. */
const NEWEST_CHECKED_V8 = 13;

/**
 * It affects the whole process, so it is not for a program that embeds us or a server that runs on. Call it just before
 * the module loads: with changed flags, Node can no longer use the code that it has precompiled for its own modules.
 */
function tuneCompiler() {
  if (Number.parseInt(process.versions.v8, 10) <= NEWEST_CHECKED_V8) require("node:v8").setFlagsFromString(FLAGS.join(" "));
}

module.exports = { tuneCompiler };
