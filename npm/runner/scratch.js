// The scratch folder, through which the runner and the example's processes talk. fallow_guard.py reads the same layout.
"use strict";

const fs = require("node:fs");
const { dirname, isAbsolute, join, relative, sep } = require("node:path");

/** @param {string} name */
const inScratch = (name) => join(dirname(__dirname), name);

/** @returns {import("./protocol.js").Context} */
const readContext = () => JSON.parse(fs.readFileSync(inScratch("context.json"), "utf8"));

/** @param {import("./protocol.js").Note} entry */
const note = (entry) => fs.appendFileSync(inScratch("notes"), `${JSON.stringify(entry)}\n`);

/** @returns {import("./protocol.js").Note} The last of each kind. */
function readNotes() {
  const text = fs.existsSync(inScratch("notes")) ? fs.readFileSync(inScratch("notes"), "utf8") : "";
  // A kill can cut the last line short.
  const lines = text.split("\n").slice(0, -1);
  return lines.reduce((all, line) => Object.assign(all, JSON.parse(line)), {});
}

/**
 * An error that says the example cannot run here, rather than that it is wrong.
 * @param {string} reason
 * @param {string} [code] What code that handles the failure expects.
 */
const obstacle = (reason, code) => Object.assign(new Error(reason), { code, isObstacle: true });

/**
 * The rest of `path` with `/` between its parts, if it lies in `folder`.
 * @param {string} folder
 * @param {string} path
 */
function below(folder, path) {
  const rest = relative(folder, path).replaceAll(sep, "/");
  return rest === ".." || rest.startsWith("../") || isAbsolute(rest) ? undefined : rest;
}

module.exports = { below, inScratch, note, obstacle, readContext, readNotes };
