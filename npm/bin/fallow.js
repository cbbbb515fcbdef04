#!/usr/bin/env node
// The command line. Every run pays for what this file requires, so it requires little.
"use strict";

const { loadEngine } = require("../engine.js");
const { describeTerminal, runProgram, write } = require("../stdio.js");

runProgram(async () => {
  const { stdout, stderr, exitCode } = await loadEngine().cli(process.argv.slice(2), describeTerminal());
  write("stdout", stdout);
  write("stderr", stderr);
  // Both writes are complete, and an orderly shutdown of Node would only take time.
  return process.exit(exitCode);
});
