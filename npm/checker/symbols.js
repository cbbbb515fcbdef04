// Questions to one program's checker: what a name stands for, and how members are related.
"use strict";

const { declaredName, descendants, wholeAccess } = require("./syntax.js");

/** @import * as TS from "typescript" */
/** @import { Target } from "./protocol.js" */

class Symbols {
  /**
   * @param {typeof TS} ts
   * @param {TS.Program} program
   */
  constructor(ts, program) {
    this.ts = ts;
    this.checker = program.getTypeChecker();
  }

  /**
   * @param {TS.SourceFile} file
   * @param {string} name
   */
  exportOf(file, name) {
    const { ts, checker } = this;
    // The checker offers no way to the symbol of a CommonJS file.
    const module = checker.getSymbolAtLocation(file) ?? /** @type {{ symbol?: TS.Symbol }} */ (file).symbol;
    if (!module) return undefined;
    const assigned = module.exports?.get(ts.InternalSymbolName.ExportEquals);
    const ofAssigned = () => (name === "default" ? assigned : assigned && checker.getTypeOfSymbol(assigned).getProperty(name));
    return checker.tryGetMemberInModuleExports(name, module) ?? ofAssigned();
  }

  /**
   * The member, and with `has_both_sides` its static or instance namesake.
   * @param {TS.SourceFile} file
   * @param {Target} target
   * @param {NonNullable<Target["member"]>} member
   * @returns {TS.Symbol[]}
   */
  membersOf(file, { name: owner, has_both_sides }, { name, line }) {
    const { ts, checker } = this;
    const isParameter = (/** @type {TS.Node} */ node) => ts.isParameterPropertyDeclaration(node, node.parent);
    const holder = (/** @type {TS.Node} */ node) => (ts.isParameter(node) ? node.parent.parent : node.parent);
    const isMember = (/** @type {TS.Node} */ node) =>
      ts.isClassElement(node) ||
      ts.isEnumMember(node) ||
      ts.isObjectLiteralElement(node) ||
      ts.isTypeElement(node) ||
      isParameter(node) ||
      ts.isModuleBlock(ts.isVariableDeclaration(node) ? node.parent.parent.parent : node.parent);
    const lineOf = (/** @type {number} */ offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
    const named = [...descendants(file)]
      .filter((node) => (ts.isConstructorDeclaration(node) ? "constructor" : declaredName(ts, node)) === name && isMember(node))
      .sort((a, b) => a.pos - b.pos);
    const later = named.filter((node) => lineOf(node.end) >= line);
    const here = later.filter((node) => lineOf(node.getStart()) <= line);
    const isOwned = (/** @type {TS.Node} */ node) => declaredName(ts, holder(node)) === owner;
    const meant = here.find(isOwned) ?? here[0] ?? later.find(isOwned) ?? later[0];
    const all = named.filter((node) => node === meant || (has_both_sides && meant && holder(node) === holder(meant)));
    return all.flatMap((node) => {
      if (ts.isParameter(node)) return checker.getSymbolsOfParameterPropertyDeclaration(node, name)[1];
      const nameNode = /** @type {TS.NamedDeclaration} */ (node).name;
      // The checker offers no way to the symbol of a constructor.
      return (nameNode ? checker.getSymbolAtLocation(nameNode) : /** @type {{ symbol?: TS.Symbol }} */ (node).symbol) ?? [];
    });
  }

  /**
   * The symbol, then each that it is an alias of.
   * @param {TS.Symbol | undefined} symbol
   */
  chain(symbol) {
    /** @type {TS.Symbol[]} */
    const chain = [];
    while (symbol && !chain.includes(symbol)) {
      chain.push(symbol);
      symbol = symbol.flags & this.ts.SymbolFlags.Alias ? this.checker.getImmediateAliasedSymbol(symbol) : undefined;
    }
    return chain;
  }

  /**
   * What a name stands for in its scope.
   * @param {TS.Node} name
   */
  variable(name) {
    const { ts, checker } = this;
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent) && name.parent.name === name;
    return isShorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name);
  }

  /**
   * The type of the object on which `name` is read, or for which it is written.
   * @param {TS.Node} name
   */
  receiver(name) {
    const { ts, checker } = this;
    const [access, { parent }] = [wholeAccess(ts, name), name];
    if (ts.isPropertyAccessExpression(access) || ts.isElementAccessExpression(access)) {
      return checker.getTypeAtLocation(access.expression);
    }
    if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent)) {
      return (parent.propertyName ?? parent.name) === name ? checker.getTypeAtLocation(parent.parent) : undefined;
    }
    if (!ts.isObjectLiteralElement(parent) || parent.name !== name) return undefined;
    const object = parent.parent;
    if (!ts.isObjectLiteralExpression(object) && !ts.isJsxAttributes(object)) return undefined;
    const isDestructured = ts.isBinaryExpression(object.parent) && object.parent.left === object;
    return isDestructured ? checker.getTypeAtLocation(object.parent.right) : checker.getContextualType(object);
  }

  /**
   * The property of that name on each type that `type` may be.
   * @param {TS.Type} type
   * @param {string} name
   */
  properties(type, name) {
    const { checker } = this;
    const apparent = checker.getApparentType(checker.getNonNullableType(type));
    const each = apparent.isUnion() ? apparent.types : [apparent];
    return each.flatMap((one) => checker.getPropertyOfType(one, name) ?? []);
  }

  /**
   * The type whose objects have this member.
   * @param {TS.Declaration} member
   */
  ownerType(member) {
    const { ts, checker } = this;
    const symbol = checker.getTypeAtLocation(ts.isParameter(member) ? member.parent.parent : member.parent).symbol;
    if (!symbol) return undefined;
    const isStatic = ts.isEnumMember(member) || ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
    const isOfInstance = !isStatic && symbol.flags & ts.SymbolFlags.Type;
    return isOfInstance ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  }

  /**
   * The declarations themselves, and all that they override or implement.
   * @param {TS.Declaration[]} members
   * @param {string} name
   */
  withInherited(members, name) {
    const { ts, checker } = this;
    const all = new Set(members);
    for (const member of all) {
      const owner = ts.isParameter(member) ? member.parent.parent : member.parent;
      if (owner && ts.isObjectLiteralExpression(owner)) {
        const expected = checker.getContextualType(owner);
        const required = expected ? this.properties(expected, name) : [];
        required.flatMap((symbol) => symbol.declarations ?? []).forEach((declaration) => all.add(declaration));
      }
      if (!owner || !(ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner))) continue;
      const isStatic = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
      for (const base of owner.heritageClauses?.flatMap((clause) => [...clause.types]) ?? []) {
        const inherited = this.properties(checker.getTypeAtLocation(isStatic ? base.expression : base), name);
        inherited.flatMap((symbol) => symbol.declarations ?? []).forEach((declaration) => all.add(declaration));
      }
    }
    return all;
  }
}

module.exports = { Symbols };
