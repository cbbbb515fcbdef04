// Lets one process at a time work on a cache.
"use strict";

const fs = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");

const BEAT_MS = 1000;
/** A lock that has not been touched for this long was left by a process that died. */
const STALE_MS = 15_000;
const POLL_MS = 50;

/**
 * @template T
 * @param {string} lock A folder that exists while the lock is held.
 * @param {() => Promise<T>} work
 */
async function withLock(lock, work) {
  while (!tryTake(lock)) await sleep(POLL_MS);
  const beat = setInterval(() => fs.utimes(lock, new Date(), new Date(), () => {}), BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(beat);
    release(lock);
  }
}

/** @param {string} lock */
function tryTake(lock) {
  if (tryMake(lock)) return true;
  // Those who wait take turns to judge it, or one could remove the lock that another has just taken.
  const judging = `${lock}.judge`;
  if (isStale(judging)) release(judging);
  if (isStale(lock) && tryMake(judging)) {
    if (isStale(lock)) release(lock);
    release(judging);
  }
  return false;
}

/** @param {string} folder */
function tryMake(folder) {
  try {
    fs.mkdirSync(folder);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "EEXIST") return false;
    throw error;
  }
}

/** @param {string} folder */
function isStale(folder) {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

/** @param {string} folder */
function release(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
}

module.exports = { withLock };
