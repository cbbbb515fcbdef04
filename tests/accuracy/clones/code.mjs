// Source files as TypeScript's own parser sees them, so that the benchmark owes nothing to the tools it judges.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import ts from "typescript";

/** @typedef {{ file: string, from: number, to: number }} Lines */

/**
 * @param {string} folder
 * @param {string} file
 */
export function parse(folder, file) {
  return ts.createSourceFile(file, readFileSync(join(folder, file), "utf8"), ts.ScriptTarget.Latest, true);
}

/**
 * The node and all below it, tokens included, in the order of the text.
 * @param {ts.Node} node
 * @returns {ts.Node[]}
 */
export function nodesOf(node) {
  return ts.isJSDoc(node) ? [] : [node, ...node.getChildren().flatMap(nodesOf)];
}

/** @param {ts.Node} node */
export function tokensOf(node) {
  return nodesOf(node).filter((inner) => ts.isToken(inner) && inner.getWidth() > 0);
}

/**
 * @param {ts.Node} node
 * @returns {Lines}
 */
export function linesOf(node) {
  const source = node.getSourceFile();
  /** @param {number} offset */
  const line = (offset) => source.getLineAndCharacterOfPosition(offset).line + 1;
  return { file: source.fileName, from: line(node.getStart()), to: line(node.getEnd()) };
}

/**
 * The tokens that name a variable, parameter or function which is declared within `node`.
 * @param {ts.Node} node
 */
export function localsOf(node) {
  const nodes = nodesOf(node);
  const declarations = nodes.filter(
    (inner) => ts.isVariableDeclaration(inner) || ts.isParameter(inner) || ts.isFunctionDeclaration(inner),
  );
  const names = new Set(declarations.map(({ name }) => name?.getText()).filter((name) => name !== "this"));
  /** @param {ts.Identifier} name */
  const isProperty = (name) => {
    const { parent } = name;
    return (ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent)) && parent.name === name;
  };
  return new Set(nodes.filter((inner) => ts.isIdentifier(inner) && names.has(inner.text) && !isProperty(inner)));
}
