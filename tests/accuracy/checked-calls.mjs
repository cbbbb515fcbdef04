// The functions and methods of a project, each with the files that the TypeScript checker sees calling it.

import { dirname, relative, resolve } from "node:path";

import ts from "typescript";

/**
 * @typedef {object} Checked
 * @property {string} file
 * @property {number} line That of its name.
 * @property {string} name
 * @property {"function" | "method"} kind
 * @property {Set<string>} callers
 */

/**
 * Each file is checked under its nearest tsconfig.json.
 * @param {string} root
 * @param {string[]} files From the root.
 * @returns {{ definitions: Checked[], untyped: Set<string> }} `untyped` has `file:line` of each call of an `any`.
 */
export function checkedCalls(root, files) {
  /** @type {Map<string, string[]>} */
  const byConfig = new Map();
  for (const file of files.map((it) => resolve(root, it))) {
    const config = ts.findConfigFile(dirname(file), ts.sys.fileExists) ?? "";
    byConfig.set(config, [...(byConfig.get(config) ?? []), file]);
  }
  const found = { definitions: new Map(), calls: new Map(), bases: new Map(), untyped: new Set() };
  for (const [config, rootNames] of byConfig) {
    const parsed = config ? ts.getParsedCommandLineOfConfigFile(config, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} }) : undefined;
    const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, ...parsed?.options, allowJs: true, jsx: ts.JsxEmit.Preserve };
    const program = ts.createProgram([...rootNames, ...(parsed?.fileNames.filter((it) => it.endsWith(".d.ts")) ?? [])], options);
    for (const name of rootNames) {
      const source = program.getSourceFile(name);
      if (source) readFile(root, program.getTypeChecker(), source, found);
    }
  }
  for (const [key, definition] of found.definitions) {
    // A call of a member can reach what implements or overrides it.
    for (const called of [key, ...(found.bases.get(key) ?? [])]) {
      for (const file of found.calls.get(called) ?? []) definition.callers.add(file);
    }
  }
  return { definitions: [...found.definitions.values()], untyped: found.untyped };
}

/**
 * @param {string} root
 * @param {ts.TypeChecker} checker
 * @param {ts.SourceFile} source
 * @param {{ definitions: Map<string, Checked>, calls: Map<string, Set<string>>, bases: Map<string, string[]>, untyped: Set<string> }} found
 */
function readFile(root, checker, source, found) {
  const file = relative(root, source.fileName);
  /** @param {ts.Node} node */
  const lineOf = (node) => source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  /** @param {ts.Node} node */
  const visit = (node) => {
    const kind = kindOf(node);
    const name = kind && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node));
    if (kind && name && !ts.isComputedPropertyName(name)) {
      found.definitions.set(keyOf(node), { file, line: lineOf(name), name: name.getText(), kind, callers: new Set() });
      if (ts.isClassLike(node.parent)) found.bases.set(keyOf(node), inherited(checker, node.parent, name.getText()).map(keyOf));
      if (ts.isObjectLiteralExpression(node.parent)) found.bases.set(keyOf(node), filled(checker, node.parent, name.getText()).map(keyOf));
    }
    const callee = calleeOf(node);
    if (callee) {
      const declarations = declarationsOf(checker, /** @type {ts.CallLikeExpression} */ (node), callee);
      for (const key of declarations.map(keyOf)) found.calls.set(key, (found.calls.get(key) ?? new Set()).add(file));
      const isUntyped = checker.getTypeAtLocation(callee).flags & ts.TypeFlags.Any;
      if (isUntyped) found.untyped.add(`${file}:${lineOf(ts.isPropertyAccessExpression(callee) ? callee.name : callee)}`);
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
}

/** @param {ts.Node} node */
const keyOf = (node) => `${node.getSourceFile()?.fileName}:${node.pos}:${node.kind}`;

/** @param {ts.Node | undefined} node */
const isFunction = (node) => node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

/** @param {ts.Node} node */
function kindOf(node) {
  if ((ts.isFunctionDeclaration(node) && node.body) || (ts.isVariableDeclaration(node) && isFunction(node.initializer))) return "function";
  const isField = ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node);
  return (ts.isMethodDeclaration(node) && node.body) || (isField && isFunction(node.initializer)) ? "method" : undefined;
}

/** @param {ts.Node} node */
function calleeOf(node) {
  if (ts.isJsxOpeningLikeElement(node)) return node.tagName;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;
  const callee = node.expression;
  return ts.isPropertyAccessExpression(callee) && ["call", "apply"].includes(callee.name.text) ? callee.expression : callee;
}

/**
 * What the callee's name is declared as, and what declares the signature that the call resolves to.
 * @param {ts.TypeChecker} checker
 * @param {ts.CallLikeExpression} call
 * @param {ts.Node} callee
 */
function declarationsOf(checker, call, callee) {
  const signature = checker.getResolvedSignature(call)?.declaration;
  const holder = signature && isFunction(signature) ? signature.parent : signature;
  const named = checker.getSymbolAtLocation(callee);
  const symbols = [
    named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named,
    // All the overloads of the signature.
    holder && ts.isFunctionDeclaration(holder) && holder.name ? checker.getSymbolAtLocation(holder.name) : undefined,
  ];
  return [...symbols.flatMap((symbol) => symbol?.declarations ?? []), ...(holder ? [holder] : [])];
}

/**
 * The members of this name in all that a class or interface extends or implements.
 * @param {ts.TypeChecker} checker
 * @param {ts.ClassLikeDeclaration | ts.InterfaceDeclaration} owner
 * @param {string} name
 * @returns {ts.Declaration[]}
 */
function inherited(checker, owner, name) {
  const bases = (owner.heritageClauses ?? []).flatMap((clause) => clause.types.map((base) => checker.getTypeAtLocation(base)));
  const members = bases.flatMap((base) => base.getProperty(name)?.declarations ?? []);
  const further = members.map(({ parent }) => parent).filter((it) => it !== owner && (ts.isClassLike(it) || ts.isInterfaceDeclaration(it)));
  return [...members, ...further.flatMap((it) => inherited(checker, /** @type {ts.InterfaceDeclaration} */ (it), name))];
}

/**
 * The members of this name in the type that an object literal is given, if the project declares them: a literal that
 * imitates `Map` is not called by every `get` of a map.
 * @param {ts.TypeChecker} checker
 * @param {ts.ObjectLiteralExpression} literal
 * @param {string} name
 */
function filled(checker, literal, name) {
  // A parameter `T extends Action` takes on the literal's own type, so its bound has to speak for it.
  const call = literal.parent;
  const declared = ts.isCallExpression(call) ? checker.getResolvedSignature(call)?.declaration : undefined;
  const parameter = ts.isCallExpression(call) ? declared?.parameters[call.arguments.indexOf(literal)] : undefined;
  const written = parameter && checker.getTypeAtLocation(parameter);
  const type = written?.isTypeParameter() ? checker.getBaseConstraintOfType(written) : checker.getContextualType(literal);
  const members = (type?.isUnion() ? type.types : type ? [type] : []).flatMap((part) => part.getProperty(name)?.declarations ?? []);
  return members.filter((it) => !it.getSourceFile()?.fileName.includes("/node_modules/"));
}
