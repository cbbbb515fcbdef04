// What a change reaches, from one top-level statement to those that name what it declares.
"use strict";

const { descendants, isLookedUp, specifierAround, wholeAccess } = require("./syntax.js");

/** @import * as TS from "typescript" */
/** @import { Answer } from "./protocol.js" */
/** @import { Symbols } from "./symbols.js" */
/** @import { Workspace } from "./workspace.js" */

/** The code that runs when a file loads. It may change anything that the file declares. */
const LOADING = "loading";
/** Stands for every part of a file. */
const WHOLE = "whole";

/**
 * A part of a file, under a key that is the same in every program.
 * @param {string} path
 * @param {string | number} part
 */
const unit = (path, part) => `${path}\0${part}`;

/** @param {string} key */
const fileOf = (key) => key.slice(0, key.indexOf("\0"));

class Dependents {
  /** @type {Map<string, Set<string>>} */
  #users = new Map();

  /**
   * @param {Workspace} workspace
   * @param {string[]} unseenUsers
   */
  constructor(workspace, unseenUsers) {
    this.workspace = workspace;
    this.seeds = unseenUsers.map((path) => unit(path, LOADING));
    // Where the checker cannot tell what is read, everything is.
    for (const { path, links, is_foreign } of workspace.files.values()) {
      const unseen = links.filter((link) => is_foreign || !link.is_static).flatMap((link) => link.targets);
      for (const target of unseen) this.#link(unit(target, WHOLE), unit(path, LOADING));
      this.#link(unit(path, LOADING), unit(path, WHOLE));
    }
  }

  /**
   * @param {Symbols} symbols
   * @param {TS.SourceFile} file
   * @param {TS.Node[]} uses The names in it that refer to what changes.
   */
  add(symbols, file, uses) {
    const { ts } = this.workspace;
    const path = this.workspace.relative(file.fileName);
    this.seeds.push(...uses.map((name) => (specifierAround(ts, name) ? unit(path, "import") : this.#unitOf(name))));
    for (const statement of file.statements) {
      const user = this.#unitOf(statement);
      this.#link(unit(path, LOADING), user);
      this.#link(user, unit(path, WHOLE));
      for (const used of this.#usedBy(symbols, statement)) this.#link(used, user);
    }
  }

  /**
   * Each file that is reached. Distance counts the files on the way.
   * @returns {Answer["affected"]}
   */
  spread() {
    /** @type {Map<string, Answer["affected"][number]>} */
    const affected = new Map();
    const seen = new Set();
    /** @type {Map<string, string | undefined>} */
    let level = new Map(this.seeds.map((seed) => [seed, undefined]));
    for (let distance = 1; level.size > 0; distance++) {
      const next = new Map();
      for (const [key, via] of level) {
        if (seen.has(key)) continue;
        seen.add(key);
        const file = fileOf(key);
        if (!affected.has(file)) affected.set(file, { file, distance, via });
        for (const user of this.#users.get(key) ?? []) {
          const [queue, through] = fileOf(user) === file ? [level, via] : [next, file];
          if (!queue.has(user)) queue.set(user, through);
        }
      }
      level = next;
    }
    return [...affected.values()];
  }

  /**
   * @param {Symbols} symbols
   * @param {TS.Statement} statement
   */
  *#usedBy(symbols, statement) {
    const { ts } = symbols;
    if (ts.isImportDeclaration(statement)) {
      if (!statement.importClause) yield* this.#imported(statement, LOADING);
      return;
    }
    if (ts.isExportDeclaration(statement) && !(statement.exportClause && ts.isNamedExports(statement.exportClause))) {
      yield* this.#imported(statement, WHOLE);
      return;
    }
    for (const name of descendants(statement)) {
      if (isLookedUp(ts, name)) yield* this.#declaring(symbols, name);
    }
  }

  /**
   * @param {Symbols} symbols
   * @param {TS.Node} name
   * @returns {string[]}
   */
  #declaring(symbols, name) {
    const { ts } = symbols;
    const declarations = symbols.chain(symbols.variable(name)).findLast((it) => it.declarations?.length)?.declarations ?? [];
    const { parent } = wholeAccess(ts, name);
    const part = ts.isPropertyAccessExpression(parent) ? parent.name : ts.isQualifiedName(parent) && parent.right;
    if (part && declarations.some(ts.isSourceFile)) return this.#declaring(symbols, part);
    return declarations.flatMap((it) => {
      // An import is where the chain ends when the checker cannot read what it leads to.
      if (specifierAround(ts, it)) return this.#imported(it, WHOLE);
      return it.getSourceFile().fileName.includes("/node_modules/") ? [] : [this.#unitOf(it)];
    });
  }

  /**
   * @param {TS.Node} node In an import or export statement.
   * @param {string} part
   */
  #imported(node, part) {
    const specifier = specifierAround(this.workspace.ts, node);
    const targets = specifier ? this.workspace.targets(node.getSourceFile().fileName, specifier.text) : [];
    return targets.map((target) => unit(target, part));
  }

  /** @param {TS.Node} node */
  #unitOf(node) {
    const { ts } = this.workspace;
    const path = this.workspace.relative(node.getSourceFile().fileName);
    const statement = ts.findAncestor(node, (it) => Boolean(it.parent) && ts.isSourceFile(it.parent));
    if (!statement) return unit(path, WHOLE);
    const isBareImport = ts.isImportDeclaration(statement) && !statement.importClause;
    // Only declarations can have modifiers.
    return unit(path, ts.canHaveModifiers(statement) && !isBareImport ? statement.pos : LOADING);
  }

  /**
   * @param {string} used
   * @param {string} user
   */
  #link(used, user) {
    if (used !== user) this.#users.set(used, (this.#users.get(used) ?? new Set()).add(user));
  }
}

module.exports = { Dependents };
