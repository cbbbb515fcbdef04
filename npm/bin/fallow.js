#!/usr/bin/env node
// The command line. Every run pays for what this file requires, so it requires little.
"use strict";

const { loadEngine } = require("../engine.js");
const { describeTerminal, runProgram, write } = require("../stdio.js");

runProgram(async () => {
  const engine = loadEngine();
  /** @param {string[]} touched */
  const run = async (touched) => {
    const { stdout, stderr, exitCode, watched } = await engine.cli(process.argv.slice(2), describeTerminal(), touched);
    const isRead = write("stdout", stdout);
    write("stderr", stderr);
    return { exitCode, watched: isRead ? watched : [] };
  };
  const first = await run([]);
  const exitCode = first.watched.length > 0 ? await require("../watch.js").watch(first.watched, run) : first.exitCode;
  // Both writes are complete, and an orderly shutdown of Node would only take time.
  return process.exit(exitCode);
});
