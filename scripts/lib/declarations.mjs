// Picks the public types out of the declarations that wasm-bindgen wrote, which also describe the binding itself.

import ts from "typescript";
import { ScriptError } from "./run.mjs";

/**
 * The declarations of `roots` and of every type they mention, in alphabetical order.
 * @param {string} text
 * @param {string[]} roots
 */
export function declarationsOf(text, roots) {
  const file = ts.createSourceFile("core.d.ts", text, ts.ScriptTarget.Latest);
  const declarations = file.statements.filter((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node));
  const picked = new Map();
  // A Set's iterator also visits what is added on the way.
  const wanted = new Set(roots);
  for (const name of wanted) {
    const [declaration, twin] = declarations.filter((node) => node.name.text === name);
    // TypeScript would merge two interfaces of one name without a word.
    if (twin) throw new ScriptError(`two Rust types named ${name} derive Tsify; rename one`);
    if (!declaration) {
      if (roots.includes(name)) throw new ScriptError(`the wasm module declares no type ${name}; derive Tsify for it`);
      continue;
    }
    picked.set(name, declaration.getFullText(file).trim());
    collectTypeNames(declaration, wanted);
  }
  return [...picked.keys()].sort().map((name) => picked.get(name));
}

/**
 * @param {ts.Node} node
 * @param {Set<string>} names
 */
function collectTypeNames(node, names) {
  if (ts.isTypeReferenceNode(node) && ts.isIdentifier(node.typeName)) names.add(node.typeName.text);
  if (ts.isExpressionWithTypeArguments(node) && ts.isIdentifier(node.expression)) names.add(node.expression.text);
  ts.forEachChild(node, (child) => collectTypeNames(child, names));
}
