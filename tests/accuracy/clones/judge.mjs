// Scores a report: which planted copies it found, and which of all its claims hold.

import { linesOf, localsOf, parse, tokensOf } from "./code.mjs";

/** @typedef {import("./code.mjs").Lines} Lines */

/** How much of a copy must be reported, and how much two reported places must have in common. */
const ENOUGH = 0.7;

export class Judge {
  #folder;
  /** @type {Map<string, { line: number, text: string }[]>} */
  #files = new Map();

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /**
   * Whether the groups that join the copy to its original cover enough of the copy between them.
   * @param {import("./plant.mjs").Planted} planted
   * @param {Lines[][]} groups
   */
  isFound({ original, copy }, groups) {
    const joining = groups.filter((group) => group.some((place) => overlap(place, original)));
    const reported = joining.flat().filter((place) => overlap(place, copy));
    const tokens = this.#tokens(copy);
    const covered = tokens.filter(({ line }) => reported.some(({ from, to }) => from <= line && line <= to));
    return covered.length >= ENOUGH * tokens.length;
  }

  /**
   * Whether two places are apart, and have enough tokens in common and in the same order. Only local names may differ.
   * @param {Lines} first
   * @param {Lines} second
   */
  areCopies(first, second) {
    const isApart = first.file !== second.file || first.to <= second.from || second.to <= first.from;
    const [a, b] = [first, second].map((place) => this.#tokens(place).map(({ text }) => text));
    return isApart && 2 * longestCommon(a, b) >= ENOUGH * (a.length + b.length);
  }

  /** @param {Lines} lines */
  #tokens({ file, from, to }) {
    let tokens = this.#files.get(file);
    if (tokens === undefined) {
      const source = parse(this.#folder, file);
      tokens = source.statements.flatMap((statement) => {
        const locals = localsOf(statement);
        return tokensOf(statement).map((token) => ({ line: linesOf(token).from, text: locals.has(token) ? "" : token.getText() }));
      });
      this.#files.set(file, tokens);
    }
    return tokens.filter(({ line }) => from <= line && line <= to);
  }
}

/**
 * @param {Lines} a
 * @param {Lines} b
 */
function overlap(a, b) {
  return a.file === b.file && a.from <= b.to && b.from <= a.to;
}

/**
 * The length of the longest common subsequence.
 * @param {string[]} a
 * @param {string[]} b
 */
function longestCommon(a, b) {
  let [above, row] = [new Uint32Array(b.length + 1), new Uint32Array(b.length + 1)];
  for (const token of a) {
    for (let at = 0; at < b.length; at++) row[at + 1] = token === b[at] ? above[at] + 1 : Math.max(row[at], above[at + 1]);
    [above, row] = [row, above];
  }
  return above[b.length];
}
