// What the wasm core asks of the world, answered by Node. wasm/src/host.rs is the other side, and reads the `code`
// of whatever is thrown here. Every answer must equal that of the native `OsHost`.
"use strict";

const fs = require("node:fs");
const { readInput, write } = require("../stdio.js");

/** @param {fs.Dirent | fs.Stats} entry */
function kindLetter(entry) {
  if (entry.isFile()) return "f";
  if (entry.isDirectory()) return "d";
  return entry.isSymbolicLink() ? "l" : "s";
}

/** @param {string} code */
function systemError(code) {
  return Object.assign(new Error(code), { code });
}

module.exports = {
  /**
   * @param {string} path
   * @param {number} maxBytes
   */
  read(path, maxBytes) {
    const stats = fs.statSync(path);
    if (!stats.isFile()) throw systemError("EINVAL");
    if (stats.size > maxBytes) throw systemError("EFBIG");
    return fs.readFileSync(path);
  },

  /**
   * @param {string} path
   * @param {number} offset
   * @param {number} length
   */
  readPart(path, offset, length) {
    if (!fs.statSync(path).isFile()) throw systemError("EINVAL");
    const file = fs.openSync(path, "r");
    try {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, fs.readSync(file, bytes, 0, length, offset));
    } finally {
      fs.closeSync(file);
    }
  },

  /**
   * One string for the whole folder, since every value that crosses into wasm has a price.
   * @param {string} dir
   */
  list(dir) {
    const entries = fs.readdirSync(dir, { withFileTypes: true });
    return entries.map((entry) => kindLetter(entry) + entry.name).join("/");
  },

  /** @param {string} path */
  kind: (path) => kindLetter(fs.statSync(path)),

  /** @param {string} path */
  realPath: (path) => fs.realpathSync.native(path),

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {string} cwd
   * @param {Uint8Array} input
   */
  run(program, args, cwd, input) {
    const { spawnSync } = require("node:child_process");
    const finished = spawnSync(program, args, { cwd, input, maxBuffer: Infinity });
    // A program that ran and stopped reading says why itself.
    if (finished.error && finished.status === null) throw finished.error;
    return finished;
  },

  cwd: () => process.cwd(),

  /** @param {string} name */
  env: (name) => process.env[name],

  clockMs: () => performance.now(),

  unixTime: () => Date.now() / 1000,

  readInput,

  /** @param {string} path */
  readPipe: (path) => fs.readFileSync(path),

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   * @param {string} staging
   */
  writeStaged(path, bytes, staging) {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) return fs.writeFileSync(path, bytes);
    const staged = `${staging}/.fallow-${require("node:crypto").randomUUID()}`;
    try {
      fs.writeFileSync(staged, bytes, { flag: "wx", mode: old?.mode });
      // The mode of a new file passes through the umask.
      if (old) fs.chmodSync(staged, old.mode);
      fs.renameSync(staged, path);
    } catch (error) {
      fs.rmSync(staged, { force: true });
      throw error;
    }
  },

  /** @param {string} dir */
  makeDirs: (dir) => fs.mkdirSync(dir, { recursive: true }),

  /** @param {string} path */
  makeExecutable(path) {
    const { mode } = fs.statSync(path);
    fs.chmodSync(path, mode | ((mode & 0o444) >> 2));
  },

  /** @param {string} path */
  remove: (path) => fs.unlinkSync(path),

  /** @param {string} text */
  progress: (text) => write("stderr", text),
};
