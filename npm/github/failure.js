"use strict";

/** Why a pull request or a repository cannot be had, with the remedy. */
class Failure extends Error {
  /**
   * @param {string} cause
   * @param {string} help
   */
  constructor(cause, help) {
    super(cause);
    this.help = help;
  }
}

module.exports = { Failure };
