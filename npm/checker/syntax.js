// What the place of a name in the tree says about the reference.
"use strict";

/** @import * as TS from "typescript" */

/**
 * Every node below `root`, JSDoc included, in no set order.
 * @param {TS.Node} root
 */
function* descendants(root) {
  const pending = [root];
  for (let node; (node = pending.pop()); ) {
    yield node;
    node.forEachChild((child) => void pending.push(child));
    pending.push(...(/** @type {{ jsDoc?: TS.Node[] }} */ (node).jsDoc ?? []));
  }
}

/**
 * The name that `node` declares.
 * @param {typeof TS} ts
 * @param {TS.Node} node
 */
function declaredName(ts, node) {
  const { name } = /** @type {TS.NamedDeclaration} */ (node);
  return name && (ts.isMemberName(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
}

/**
 * `a.b` for its `b`, and any other name for itself.
 * @param {typeof TS} ts
 * @param {TS.Node} name
 */
function wholeAccess(ts, name) {
  const { parent } = name;
  const isLastPart =
    (ts.isPropertyAccessExpression(parent) && parent.name === name) ||
    (ts.isQualifiedName(parent) && parent.right === name) ||
    (ts.isElementAccessExpression(parent) && parent.argumentExpression === name && ts.isStringLiteralLike(name));
  return isLastPart ? parent : name;
}

/**
 * Whether `node` is a name that is looked up in its scope, which takes no type inference.
 * @param {typeof TS} ts
 * @param {TS.Node} node
 */
function isLookedUp(ts, node) {
  if (!ts.isIdentifier(node) || (node.flags & ts.NodeFlags.JSDoc && !(node.flags & ts.NodeFlags.JavaScriptFile))) return false;
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  if (ts.isJsxOpeningLikeElement(parent)) return !/^[a-z]|-/.test(node.text);
  const { name, propertyName } = /** @type {TS.BindingElement} */ (parent);
  return name !== node && propertyName !== node && wholeAccess(ts, node) === node && !ts.isJsxClosingElement(parent);
}

/**
 * @param {typeof TS} ts
 * @param {TS.Node} name
 */
function kindOf(ts, name) {
  const node = wholeAccess(ts, name);
  const { parent } = node;
  const isOwnName = /** @type {TS.NamedDeclaration} */ (parent).name === node;
  if (name.flags & ts.NodeFlags.JSDoc) {
    const isType = name.flags & ts.NodeFlags.JavaScriptFile && ts.findAncestor(name, ts.isTypeNode);
    if (!ts.isImportSpecifier(parent)) return isType ? "type" : "doc";
  }
  if (ts.isImportSpecifier(parent) || ts.isImportClause(parent) || ts.isImportEqualsDeclaration(parent)) return "import";
  if (ts.isExportSpecifier(parent)) return parent.parent.parent.moduleSpecifier ? "re-export" : "export";
  if (ts.isNamespaceExport(parent)) return "re-export";
  if (ts.isExportAssignment(parent)) return "export";
  if (ts.isNamespaceImport(parent)) return "import";
  if (ts.isBindingElement(parent) && parent.initializer !== node) return "destructure";
  if (ts.isShorthandPropertyAssignment(parent)) return "read";
  if (isOwnName) return ts.isObjectLiteralElement(parent) && !ts.isClassLike(parent.parent) ? "write" : "declaration";
  if (ts.isNewExpression(parent) && parent.expression === node) return "new";
  if (ts.isCallExpression(parent) && parent.expression === node) return "call";
  if (ts.isDecorator(parent) || (ts.isTaggedTemplateExpression(parent) && parent.tag === node)) return "call";
  if (ts.isJsxOpeningLikeElement(parent)) return "jsx";
  if (ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent)) {
    return parent.parent.token === ts.SyntaxKind.ExtendsKeyword ? "extends" : "implements";
  }
  if (isAssigned(ts, node)) return "write";
  const outer = ts.findAncestor(parent, (above) => !ts.isQualifiedName(above)) ?? parent;
  if (ts.isTypeQueryNode(outer) || (ts.isImportTypeNode(outer) && outer.isTypeOf)) return "typeof";
  return ts.isTypeNode(outer) && !ts.isExpressionWithTypeArguments(outer) ? "type" : "read";
}

/**
 * @param {typeof TS} ts
 * @param {TS.Node} node
 */
function isAssigned(ts, node) {
  const { parent } = node;
  const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === PlusPlusToken || parent.operator === MinusMinusToken;
  }
  if (!ts.isBinaryExpression(parent) || parent.left !== node) return false;
  return parent.operatorToken.kind >= FirstAssignment && parent.operatorToken.kind <= LastAssignment;
}

/**
 * Whether the place itself asks for a type; `undefined` where it takes whatever the symbol is.
 * @param {typeof TS} ts
 * @param {TS.Node} name
 * @param {string} kind
 */
function wantsType(ts, name, kind) {
  if (kind === "type" || kind === "implements") return true;
  if (kind === "extends") return ts.isInterfaceDeclaration(wholeAccess(ts, name).parent.parent.parent);
  if (kind === "declaration") return ts.isInterfaceDeclaration(name.parent) || ts.isTypeAliasDeclaration(name.parent);
  if (!["import", "export", "re-export", "doc"].includes(kind)) return false;
  return ts.isTypeOnlyImportOrExportDeclaration(name.parent) || undefined;
}

/**
 * The top-level declaration around `node`, with the member if that is a class.
 * @param {typeof TS} ts
 * @param {TS.Node} node
 */
function enclosingName(ts, node) {
  const isNamed = (/** @type {TS.Node} */ it) =>
    ts.isSourceFile(it.parent) ||
    (ts.isClassElement(it) && ts.isSourceFile(it.parent.parent)) ||
    (ts.isVariableDeclaration(it) && ts.isSourceFile(it.parent.parent.parent));
  const names = [];
  for (let above = node; above.parent; above = above.parent) {
    if (isNamed(above)) names.unshift(ts.isConstructorDeclaration(above) ? "constructor" : declaredName(ts, above));
  }
  return names.filter(Boolean).join(".") || undefined;
}

/**
 * The module that the import or export statement around `node` names.
 * @param {typeof TS} ts
 * @param {TS.Node} node
 */
function specifierAround(ts, node) {
  const isStatement = (/** @type {TS.Node} */ it) => ts.isImportDeclaration(it) || ts.isExportDeclaration(it);
  const specifier = ts.findAncestor(node, isStatement)?.moduleSpecifier;
  return specifier && ts.isStringLiteral(specifier) ? specifier : undefined;
}

module.exports = { declaredName, descendants, enclosingName, isLookedUp, kindOf, specifierAround, wantsType, wholeAccess };
