// The WebAssembly engine, as `../engine.js` describes one.
"use strict";

const { Analyst } = require("./analyst.js");

const forCommands = new Analyst({ tunesCompiler: true });
const analyst = new Analyst({ tunesCompiler: false });

/** @type {import("../engine.js").Engine} */
module.exports = {
  cli: (args, terminal, touched) => forCommands.ask("cli", [args, terminal, touched]),
  call: (tool, params) => analyst.ask("call", [tool, params]),
  serveMcp: (args) => require("./mcp.js").serveMcp(analyst, args),
};
