// Finds the references to many targets in one pass over a file. Only names that are spelled like one are resolved.
"use strict";

const { Symbols } = require("./symbols.js");
const { descendants, enclosingName, kindOf, specifierAround, wantsType } = require("./syntax.js");

/** @import * as TS from "typescript" */
/** @import { Found, Match, Reference, Target } from "./protocol.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @typedef {object} Sought
 * @property {Target} target
 * @property {Found} found
 * @property {TS.Declaration[]} declarations
 * @property {Set<string>} files
 */

/** @typedef {TS.Identifier | TS.PrivateIdentifier | TS.StringLiteralLike} Name */

class Search {
  /** @type {Sought[]} */
  #sought = [];

  /**
   * @param {Workspace} workspace
   * @param {TS.Program} program
   * @param {{ target: Target, found: Found }[]} asked
   */
  constructor(workspace, program, asked) {
    const { ts } = workspace;
    this.workspace = workspace;
    this.symbols = new Symbols(ts, program);
    for (const { target, found } of asked) {
      const file = program.getSourceFile(workspace.absolute(target.file));
      const { name, member } = target;
      const members = file && member ? this.symbols.membersOf(file, target, member) : undefined;
      const own = members ? members[0] : file && this.symbols.exportOf(file, name);
      const origin = this.symbols.chain(own).findLast((symbol) => symbol.declarations?.length);
      const ofMembers = members && [...new Set(members.flatMap((symbol) => symbol.declarations ?? []))];
      const declarations = ofMembers ?? (target.as_export ? own : origin)?.declarations;
      if (!origin || !declarations) continue;
      const isType = origin.flags & (ts.SymbolFlags.Type | ts.SymbolFlags.NamespaceModule);
      const isValue = origin.flags & ts.SymbolFlags.Value || !isType;
      found.namespaces = isValue ? (isType ? ["value", "type"] : ["value"]) : ["type"];
      this.#sought.push({ target, found, declarations, files: new Set(target.files) });
    }
  }

  /**
   * Records the references in `file`, and gives the names that use a target.
   * @param {TS.SourceFile} file
   */
  through(file) {
    const { ts } = this.workspace;
    const path = this.workspace.relative(file.fileName);
    /** @type {Map<string, Name[]>} */
    const spelled = new Map();
    for (const node of descendants(file)) {
      if (!(ts.isMemberName(node) || ts.isStringLiteralLike(node)) || ts.isJsxClosingElement(node.parent)) continue;
      if (!spelled.get(node.text)?.push(node)) spelled.set(node.text, [node]);
    }
    /** @type {TS.Node[]} */
    const uses = [];
    for (const sought of this.#sought.filter(({ files }) => files.has(path))) {
      const matches = sought.target.member ? this.#ofMember(sought, spelled, file) : this.#ofExport(sought, spelled, file);
      for (const [name, matched] of matches) {
        const reference = this.#describe(sought, name, matched);
        sought.found.references.push(reference);
        if (!["declaration", "export", "doc"].includes(reference.kind) && matched !== "untyped") uses.push(name);
      }
      if (!sought.target.member && !sought.target.as_export) sought.found.references.push(...this.#stars(sought, file));
    }
    return uses;
  }

  /**
   * @param {Sought} sought
   * @param {Map<string, Name[]>} spelled
   * @param {TS.SourceFile} file
   * @returns {Generator<[Name, Match]>}
   */
  *#ofExport(sought, spelled, file) {
    const { symbols } = this;
    const { ts } = symbols;
    /** Variables that were destructured from the module. @type {Set<TS.Symbol | undefined>} */
    const copies = new Set();
    const isIt = (/** @type {TS.Symbol | undefined} */ symbol) =>
      this.#leadsTo(sought, symbol, file) || (symbol && copies.has(symbol));
    /** @type {Set<Name>} */
    const hits = new Set();
    const pending = [...sought.target.names, ...localNames(ts, sought, file)];
    for (let text; (text = pending.pop()) !== undefined; ) {
      for (const name of spelled.get(text) ?? []) {
        if (hits.has(name)) continue;
        const { parent } = name;
        const isKey = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === name;
        const receiver = isKey && symbols.receiver(name);
        if (!(receiver && symbols.properties(receiver, text).some(isIt)) && !isIt(symbols.variable(name))) continue;
        hits.add(name);
        const isBound = isKey || ts.isImportSpecifier(parent) || ts.isImportEqualsDeclaration(parent);
        const bound = isBound ? /** @type {TS.NamedDeclaration} */ (parent).name : undefined;
        if (!bound || !ts.isIdentifier(bound)) continue;
        if (isKey) copies.add(symbols.variable(bound));
        if (isKey || bound.text !== text) pending.push(bound.text);
      }
    }
    for (const name of hits) {
      // `a as b` is one reference, under the new name.
      const { propertyName, name: newName } = /** @type {TS.ImportSpecifier} */ (name.parent);
      if (propertyName !== name || !hits.has(newName)) yield [name, "exact"];
    }
  }

  /**
   * @param {Sought} sought
   * @param {TS.Symbol | undefined} symbol
   * @param {TS.SourceFile} file Where it is named.
   */
  #leadsTo({ target, declarations }, symbol, file) {
    let from = file;
    for (const link of this.symbols.chain(symbol)) {
      const declaration = link.declarations?.find((it) => declarations.includes(it));
      // In `export const a = 1; export default a`, who imports the default does not use the export `a`.
      if (declaration) return !target.as_export || declaration.getSourceFile() !== from;
      from = link.declarations?.[0]?.getSourceFile() ?? from;
    }
    return false;
  }

  /**
   * The `export *` statements that hand the target on.
   * @param {Sought} sought
   * @param {TS.SourceFile} file
   * @returns {Generator<Reference>}
   */
  *#stars(sought, file) {
    const { ts, checker } = this.symbols;
    for (const { exportClause, moduleSpecifier } of file.statements.filter(ts.isExportDeclaration)) {
      if (!moduleSpecifier || (exportClause && !ts.isNamespaceExport(exportClause))) continue;
      const source = checker.getSymbolAtLocation(moduleSpecifier)?.declarations?.find(ts.isSourceFile);
      for (const name of sought.target.names) {
        const exported = source && this.symbols.exportOf(source, name);
        const isShadowed = !exportClause && this.symbols.exportOf(file, name) !== exported;
        if (isShadowed || !this.#leadsTo(sought, exported, file)) continue;
        const reference = this.#describe(sought, /** @type {Name} */ (moduleSpecifier), "exact");
        const namespace = sought.found.namespaces[0];
        const spelling = exportClause ? `${exportClause.name.text}.${name}` : name;
        yield { ...reference, kind: "star-re-export", namespace, name: spelling };
      }
    }
  }

  /**
   * @param {Sought} sought
   * @param {Map<string, Name[]>} spelled
   * @param {TS.SourceFile} file
   * @returns {Generator<[Name, Match]>}
   */
  *#ofMember(sought, spelled, file) {
    if (sought.declarations.some(this.symbols.ts.isConstructorDeclaration)) return yield* this.#ofConstructor(sought, file);
    for (const name of spelled.get(sought.target.names[0]) ?? []) {
      const matched = this.#matchMember(sought, name);
      if (matched) yield [name, matched];
    }
  }

  /**
   * Its keyword, and the callee of each `new`, `super()` and JSX tag that runs it, through heirs and aliases too.
   * @param {Sought} sought
   * @param {TS.SourceFile} file
   * @returns {Generator<[Name, Match]>}
   */
  *#ofConstructor({ declarations }, file) {
    const { ts, checker } = this.symbols;
    const isOurs = (/** @type {TS.Node | undefined} */ node) => declarations.some((it) => it === node);
    for (const node of descendants(file)) {
      /** @type {TS.Node | undefined} */
      let name;
      if (isOurs(node)) {
        name = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ConstructorKeyword);
      } else if (ts.isNewExpression(node) || (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword)) {
        if (isOurs(checker.getResolvedSignature(node)?.declaration)) name = node.expression;
      } else if (ts.isJsxOpeningLikeElement(node)) {
        if (checker.getTypeAtLocation(node.tagName).getConstructSignatures().some((it) => isOurs(it.declaration))) name = node.tagName;
      }
      if (name) yield [/** @type {Name} */ (ts.isPropertyAccessExpression(name) ? name.name : name), "exact"];
    }
  }

  /**
   * @param {Sought} sought
   * @param {Name} name
   * @returns {Match | undefined}
   */
  #matchMember(sought, name) {
    const { symbols } = this;
    const { ts, checker } = symbols;
    const receiver = symbols.receiver(name);
    const named = [checker.getSymbolAtLocation(name) ?? [], receiver ? symbols.properties(receiver, name.text) : []].flat();
    const kinship = this.#kinship(sought, named, name.text);
    if (kinship) return kinship;
    if (!receiver) return this.#isKeyFor(sought, name) ? "string" : undefined;
    if (ts.isObjectLiteralElement(name.parent)) return undefined;
    if (receiver.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return "untyped";
    const isOfShape = named.some((symbol) => symbol.declarations?.some(ts.isTypeElement));
    const shape = checker.getApparentType(checker.getNonNullableType(receiver));
    const fits = (/** @type {TS.Type | undefined} */ owner) => owner && checker.isTypeAssignableTo(owner, shape);
    return isOfShape && sought.declarations.some((it) => fits(symbols.ownerType(it))) ? "structural" : undefined;
  }

  /**
   * @param {Sought} sought
   * @param {TS.Symbol[]} symbols
   * @param {string} name
   */
  #kinship({ declarations }, symbols, name) {
    const theirs = symbols.flatMap((symbol) => symbol.declarations ?? []);
    if (theirs.some((it) => declarations.includes(it))) return "exact";
    const [aboveOurs, aboveTheirs] = [declarations, theirs].map((members) => this.symbols.withInherited(members, name));
    return theirs.some((it) => aboveOurs.has(it)) || declarations.some((it) => aboveTheirs.has(it)) ? "related" : undefined;
  }

  /**
   * Whether a string stands beside the member's owner, as in `spyOn(cart, "total")` and `Pick<Cart, "total">`.
   * @param {Sought} sought
   * @param {Name} name
   */
  #isKeyFor(sought, name) {
    const { ts, checker } = this.symbols;
    if (!ts.isStringLiteralLike(name)) return false;
    const list = ts.findAncestor(name.parent, (it) => !ts.isLiteralTypeNode(it) && !ts.isUnionTypeNode(it));
    if (!list || !(ts.isCallExpression(list) || ts.isTypeReferenceNode(list))) return false;
    const owner = (ts.isCallExpression(list) ? list.arguments : list.typeArguments)?.[0];
    const members = owner ? this.symbols.properties(checker.getTypeAtLocation(owner), name.text) : [];
    return Boolean(this.#kinship(sought, members, name.text));
  }

  /**
   * @param {Sought} sought
   * @param {Name} name
   * @param {Match} matched
   * @returns {Reference}
   */
  #describe({ found, target, declarations }, name, matched) {
    const { ts, checker } = this.symbols;
    const file = name.getSourceFile();
    const { line, character } = file.getLineAndCharacterOfPosition(name.getStart());
    const declares = (/** @type {TS.NamedDeclaration} */ it) => it === name.parent && (it.name ?? name) === name;
    const kind = target.member && declarations.some(declares) ? "declaration" : kindOf(ts, name);
    const isType = wantsType(ts, name, kind) ?? !found.namespaces.includes("value");
    // `import { a }; export { a }` is a re-export in two statements.
    const aliases = kind === "export" ? this.symbols.chain(this.symbols.variable(name)) : [];
    const places = [name, ...aliases.flatMap((alias) => alias.declarations ?? [])];
    const specifier = places.map((it) => specifierAround(ts, it)).find((it) => it?.getSourceFile() === file);
    const source = specifier && checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
    const lineStart = name.getStart() - character;
    return {
      file: this.workspace.relative(file.fileName),
      line: line + 1,
      col: Buffer.byteLength(file.text.slice(lineStart, lineStart + character)),
      kind: kind === "export" && specifier ? "re-export" : kind,
      namespace: isType ? "type" : "value",
      matched,
      name: ts.isExportAssignment(name.parent) ? "default" : (name.text ?? name.getText()),
      within: kind === "declaration" ? undefined : enclosingName(ts, name),
      from: source && this.workspace.relative(source.fileName),
    };
  }
}

/**
 * Names in `file` that may stand for the target, though no export is spelled so: its own, and those of whole imports.
 * @param {typeof TS} ts
 * @param {Sought} sought
 * @param {TS.SourceFile} file
 */
function localNames(ts, { target, declarations }, file) {
  const own = declarations.filter((it) => it.getSourceFile() === file).map((it) => ts.getNameOfDeclaration(it));
  const imported = file.statements.flatMap((statement) => {
    if (ts.isImportDeclaration(statement)) return [statement.importClause?.name];
    if (ts.isVariableStatement(statement)) return statement.declarationList.declarations.map(({ name }) => name);
    return ts.isImportEqualsDeclaration(statement) ? [statement.name] : [];
  });
  const names = [...own, ...(target.names.includes("default") ? imported : [])];
  return names.flatMap((name) => (name && ts.isIdentifier(name) ? [name.text] : []));
}

module.exports = { Search };
