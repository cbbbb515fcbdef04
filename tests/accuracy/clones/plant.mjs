// Copies functions of a real project into new files of that project: unchanged, renamed or edited.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import ts from "typescript";

import { Author } from "../../bench/code.mjs";
import { linesOf, localsOf, nodesOf, parse, tokensOf } from "./code.mjs";

/**
 * @typedef {import("./code.mjs").Lines} Lines
 * @typedef {{ kind: string, original: Lines, copy: Lines }} Planted
 * @typedef {{ start: number, end: number, text: string }} Edit
 * @typedef {ts.FunctionDeclaration | ts.VariableStatement} Original
 */

/** Comfortably above the 50 tokens and 5 lines from which all three tools report. */
const LEAST = { tokens: 70, lines: 7, statements: 3 };

/** @type {Record<string, (original: Original, author: Author) => Edit[]>} */
export const KINDS = { exact: () => [], renamed: rename, edited: edit };

/**
 * @param {string} folder
 * @param {number} seed
 * @param {number} most Copies of each kind.
 * @returns {Planted[]}
 */
export function plant(folder, seed, most) {
  const author = new Author(seed);
  const files = readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const sources = files.toSorted().map((file) => parse(folder, `src/${file.replaceAll("\\", "/")}`));
  const pool = sources.flatMap((source) => source.statements.filter(isOriginal));
  const kinds = Object.entries(KINDS);
  const each = Math.min(most, Math.floor(pool.length / kinds.length));
  mkdirSync(join(folder, "src/planted"));
  return Array.from({ length: each }).flatMap((_, round) =>
    kinds.map(([kind, change]) => {
      const [original] = pool.splice(author.below(pool.length), 1);
      const [file, text] = [`src/planted/${kind}-${round}.ts`, applied(original, change(original, author))];
      writeFileSync(join(folder, file), `${text}\n`);
      return { kind, original: linesOf(original), copy: { file, from: 1, to: text.split("\n").length } };
    }),
  );
}

/**
 * @param {ts.Statement} statement
 * @returns {statement is Original}
 */
function isOriginal(statement) {
  const isFunction =
    ts.isFunctionDeclaration(statement) ||
    (ts.isVariableStatement(statement) && ts.isFunctionLike(statement.declarationList.declarations[0].initializer));
  const { from, to } = linesOf(statement);
  return (
    isFunction &&
    to - from + 1 >= LEAST.lines &&
    tokensOf(statement).length >= LEAST.tokens &&
    statementsOf(statement).length >= LEAST.statements
  );
}

/** @param {ts.Node} node */
function statementsOf(node) {
  return nodesOf(node).filter(ts.isBlock).flatMap((block) => [...block.statements]);
}

/**
 * Gives the function, its parameters and its variables new names.
 * @param {Original} original
 */
function rename(original) {
  return [...localsOf(original)].map((name) => {
    const key = ts.isShorthandPropertyAssignment(name.parent) ? `${name.getText()}: ` : "";
    return replacing(name, `${key}${name.getText()}Copy`);
  });
}

/**
 * Inserts, removes or replaces a statement, once for every 100 tokens and at most three times.
 * @param {Original} original
 * @param {Author} author
 */
function edit(original, author) {
  const [size, statements] = [tokensOf(original).length, statementsOf(original)];
  /** @type {Edit[]} */
  const edits = [];
  while (edits.length < Math.min(3, Math.ceil(size / 100)) && statements.length > 0) {
    const [statement] = statements.splice(author.below(statements.length), 1);
    const number = author.below(1000);
    const added = [`audit("step", ${number});`, `const limit${number} = settings.limit + 1;`, `if (halted${number}) return;`][author.below(3)];
    const mayGo = tokensOf(statement).length <= size / 8;
    const before = { start: statement.getStart(), end: statement.getStart(), text: `${added}\n` };
    const chosen = [before, replacing(statement, ""), replacing(statement, added)][mayGo ? author.below(3) : 0];
    if (edits.every(({ start, end }) => end < chosen.start || chosen.end < start)) edits.push(chosen);
  }
  return edits;
}

/**
 * @param {ts.Node} node
 * @param {string} text
 */
function replacing(node, text) {
  return { start: node.getStart(), end: node.getEnd(), text };
}

/**
 * @param {Original} original
 * @param {Edit[]} edits
 */
function applied(original, edits) {
  const offset = original.getStart();
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((code, { start, end, text }) => code.slice(0, start - offset) + text + code.slice(end - offset), original.getText());
}
