// A launcher that only walks, reads, parses and binds the project in the working folder.
"use strict";

const { existsSync, writeSync } = require("node:fs");
const { nativePaths } = require("../../npm/engine.js");

const addon = [undefined, "gnu", "musl"].map((libc) => nativePaths(libc).addon).find((path) => existsSync(path));
const library = { exports: /** @type {{ floor(): number }} */ ({}) };
process.dlopen(library, String(addon));
writeSync(1, JSON.stringify({ kind: "floor", files: library.exports.floor() }));
process.exit();
