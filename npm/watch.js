// The waiting of `fallow watch`. The core names the folders, and decides whether what happened there matters.
"use strict";

const fs = require("node:fs");
const { posix } = require("node:path");
const { setTimeout } = require("node:timers/promises");
const { FallowError } = require("./error.js");
const { write } = require("./stdio.js");

/** A round starts after this long without an event, or after the longest wait if the events never stop. */
const QUIET_MS = 100;
const LONGEST_WAIT_MS = 2000;
/** How often a folder that cannot be watched is looked at. */
const POLL_MS = 2000;

/** Elsewhere Node imitates it, with a watch on every file, ignored or not. */
const WATCHES_TREES = process.platform === "darwin" || process.platform === "win32";

/**
 * Runs rounds until one names no folder. Ctrl-C is left to end the process, which it can do in the middle of a round.
 * @param {string[]} folders
 * @param {(touched: string[]) => Promise<{ exitCode: number, watched: string[] }>} round
 * @returns {Promise<number>} The exit code.
 */
async function watch(folders, round) {
  const lookout = new Lookout();
  for (;;) {
    lookout.cover(folders);
    const touched = await lookout.next();
    try {
      const { exitCode, watched } = await round(touched);
      if (watched.length === 0) return exitCode;
      folders = watched;
    } catch (cause) {
      const error = FallowError.from(cause);
      if (error.code === "FALLOW_OUTPUT_FAILED") throw error;
      write("stderr", `error: ${error.message}\n`);
    }
  }
}

class Lookout {
  /** @type {Map<string, fs.FSWatcher>} */
  #watchers = new Map();
  /** @type {string[]} */
  #polled = [];
  /** @type {Set<string>} */
  #touched = new Set();
  #lastEvent = 0;
  #wake = () => {};
  #hasWarned = false;

  /**
   * Watches these folders and no others.
   * @param {string[]} folders
   */
  cover(folders) {
    const all = new Set(folders);
    const wanted = WATCHES_TREES ? new Set(folders.filter((folder) => !isBelowAny(folder, all))) : all;
    this.#drop((folder) => !wanted.has(folder));
    this.#polled = [...wanted].filter((folder) => !this.#watchers.has(folder) && !this.#add(folder));
  }

  /** Waits until something was touched and things have settled, and gives the paths. */
  async next() {
    if (this.#touched.size === 0) {
      await new Promise((resolve) => {
        const poll = this.#polled.length > 0 ? globalThis.setTimeout(resolve, POLL_MS) : undefined;
        this.#wake = () => resolve(clearTimeout(poll));
      });
    }
    const deadline = performance.now() + LONGEST_WAIT_MS;
    do await setTimeout(QUIET_MS);
    while (performance.now() < Math.min(this.#lastEvent + QUIET_MS, deadline));
    const touched = [...this.#touched, ...this.#polled];
    this.#touched.clear();
    return touched;
  }

  /** @param {string} folder */
  #add(folder) {
    try {
      const watcher = fs.watch(folder, { recursive: WATCHES_TREES }, (event, name) => {
        // A watch stays with its folder when that is moved or deleted, and this is all that it says about it.
        if (event === "rename" && name === posix.basename(folder)) this.#lose(folder);
        this.#touch(name ? posix.join(folder, name) : folder);
      });
      this.#watchers.set(folder, watcher.on("error", () => this.#lose(folder)));
      // It may have changed since the core read it.
      this.#touch(folder);
      return true;
    } catch (error) {
      this.#warnOfLimit(/** @type {NodeJS.ErrnoException} */ (error));
      return false;
    }
  }

  /** @param {string} path */
  #touch(path) {
    this.#touched.add(path);
    this.#lastEvent = performance.now();
    this.#wake();
  }

  /** @param {string} lost */
  #lose(lost) {
    this.#drop((folder) => folder === lost || folder.startsWith(`${lost}/`));
    this.#touch(lost);
  }

  /** @param {(folder: string) => boolean} isUnwanted */
  #drop(isUnwanted) {
    for (const [folder, watcher] of this.#watchers) {
      if (!isUnwanted(folder)) continue;
      watcher.close();
      this.#watchers.delete(folder);
    }
  }

  /** @param {NodeJS.ErrnoException} error */
  #warnOfLimit({ code }) {
    if (this.#hasWarned || (code !== "ENOSPC" && code !== "EMFILE")) return;
    this.#hasWarned = true;
    const remedy = "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances.";
    write("stderr", `warning: the system can watch no more folders, so some are read every ${POLL_MS / 1000} s. ${remedy}\n`);
  }
}

/**
 * @param {string} path
 * @param {Set<string>} folders
 * @returns {boolean}
 */
function isBelowAny(path, folders) {
  const above = posix.dirname(path);
  return above !== path && (folders.has(above) || isBelowAny(above, folders));
}

module.exports = { watch };
