// What becomes of a running call, in memory that two threads share: it is cancelled or it writes, whichever is first.
"use strict";

const RUNNING = 0;
const CANCELLED = 1;
const WRITING = 2;

const newFate = () => new Int32Array(new SharedArrayBuffer(4));

/**
 * @param {Int32Array} fate
 * @param {number} wanted
 */
function settle(fate, wanted) {
  return [RUNNING, wanted].includes(Atomics.compareExchange(fate, 0, RUNNING, wanted));
}

/** @param {Int32Array} fate */
const tryCancel = (fate) => settle(fate, CANCELLED);

/** @param {Int32Array} fate */
const tryWrite = (fate) => settle(fate, WRITING);

module.exports = { newFate, tryCancel, tryWrite };
