// Which tsconfig each file is checked under.
"use strict";

const { posix } = require("node:path");

/** @import * as TS from "typescript" */
/** @import { Flaw, Request } from "./protocol.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @typedef {object} Project
 * @property {string} [path] Absent for the default project.
 * @property {TS.CompilerOptions} options
 * @property {Set<string>} fileNames
 * @property {string[]} references
 * @property {string} [error]
 * @property {Set<string>} [imported] Its files and all that they import, from the root.
 */

/** The codes of "no inputs were found", which is how a solution or a base config is meant to be. */
const EMPTY = [18002, 18003];

class Configs {
  /** @type {Map<string, Project>} */
  #read = new Map();

  /**
   * @param {Workspace} workspace
   * @param {Request} request
   */
  constructor(workspace, request) {
    this.workspace = workspace;
    this.request = request;
  }

  /**
   * The configs that may own a file: `tsconfig.json` before other names, the nearest first.
   * @param {string} path
   */
  candidates(path) {
    const { projects, configs } = this.request;
    const isAbove = (/** @type {string} */ config) => !config.includes("/") || path.startsWith(`${posix.dirname(config)}/`);
    const isMain = (/** @type {string} */ config) => Number(/(^|\/)[jt]sconfig\.json$/.test(config));
    const depth = (/** @type {string} */ config) => config.split("/").length;
    const above = configs.filter(isAbove).sort((a, b) => isMain(b) - isMain(a) || depth(b) - depth(a));
    /** @type {Set<Project>} */
    const all = new Set();
    const add = (/** @type {string} */ config) => {
      const project = this.#project(config);
      if (all.has(project)) return;
      all.add(project);
      project.references.forEach(add);
    };
    (projects.length > 0 ? projects : above).forEach(add);
    return [...all];
  }

  /**
   * @param {Project} project
   * @param {string} path
   */
  imports(project, path) {
    if (!project.imported) {
      const imported = new Set([...project.fileNames].map((fileName) => this.workspace.relative(fileName)));
      for (const from of imported) {
        for (const link of this.workspace.files.get(from)?.links ?? []) link.targets.forEach((to) => imported.add(to));
      }
      project.imported = imported;
    }
    return project.imported.has(path);
  }

  /** @param {string} path */
  #project(path) {
    const project = this.#read.get(path) ?? this.#parse(path);
    this.#read.set(path, project);
    return project;
  }

  /**
   * @param {string} path
   * @returns {Project}
   */
  #parse(path) {
    const { workspace } = this;
    const { ts } = workspace;
    /** @type {TS.Diagnostic[]} */
    const errors = [];
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (/** @type {TS.Diagnostic} */ error) => errors.push(error) };
    const parsed = ts.getParsedCommandLineOfConfigFile(workspace.absolute(path), undefined, host);
    if (parsed) errors.push(...ts.getConfigFileParsingDiagnostics(parsed));
    const error = errors.find(({ code }) => !EMPTY.includes(code));
    return {
      path,
      options: parsed?.options ?? {},
      fileNames: new Set(parsed?.fileNames),
      references: (parsed?.projectReferences ?? []).map((it) => workspace.relative(ts.resolveProjectReferencePath(it))),
      error: error && ts.flattenDiagnosticMessageText(error.messageText, " ").replaceAll(`${workspace.root}/`, ""),
    };
  }
}

/**
 * @param {typeof TS} ts
 * @returns {Project}
 */
function defaultProject(ts) {
  const options = {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.ReactJSX,
    esModuleInterop: true,
  };
  return { options, fileNames: new Set(), references: [] };
}

/**
 * Deals the files to search among the projects that list them, or else import them.
 * @param {Workspace} workspace
 * @param {Request} request
 */
function assignProjects(workspace, request) {
  const configs = new Configs(workspace, request);
  const fallback = defaultProject(workspace.ts);
  /** @type {Map<Project, Set<string>>} */
  const assigned = new Map();
  /** @type {Flaw[]} */
  const flaws = [];
  for (const { path } of request.files.filter(({ text }) => text !== null)) {
    const [candidates, fileName] = [configs.candidates(path), workspace.absolute(path)];
    const owner = candidates.find((it) => it.fileNames.has(fileName)) ?? candidates.find((it) => configs.imports(it, path));
    const broken = (owner ? [owner] : candidates).find(({ error }) => error);
    if (broken || !owner) flaws.push({ file: path, config: broken?.path, cause: broken?.error });
    const project = owner ?? fallback;
    assigned.set(project, (assigned.get(project) ?? new Set()).add(path));
  }
  return { assigned, flaws };
}

module.exports = { assignProjects };
