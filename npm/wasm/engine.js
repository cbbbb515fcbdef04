// The WebAssembly engine, as `../engine.js` describes one.
"use strict";

const { Analyst } = require("./analyst.js");

const analyst = new Analyst();

/** @type {import("../engine.js").Engine} */
module.exports = {
  cli: (args, terminal, touched) => analyst.ask("cli", [args, terminal, touched]),
  call: (tool, params) => analyst.ask("call", [tool, params]),
  serveMcp: (args) => require("./mcp.js").serveMcp(analyst, args),
};
