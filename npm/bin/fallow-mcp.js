#!/usr/bin/env node
// The MCP server, on stdin and stdout.
"use strict";

const { loadEngine } = require("../engine.js");
const { runProgram } = require("../stdio.js");

runProgram(async () => loadEngine().serveMcp(process.argv.slice(2)));
