// The project's files as fallow read and linked them, and programs over those.
"use strict";

const { realpathSync } = require("node:fs");
const { relative, resolve } = require("node:path");

/** @import * as TS from "typescript" */
/** @import { Request } from "./protocol.js" */
/** @import { Project } from "./projects.js" */

const DECLARATIONS = /\.d\.[cm]?ts$/;

/** @param {string} path */
const withSlashes = (path) => path.replaceAll("\\", "/");

class Workspace {
  /** The programs of a monorepo have most files in common. @type {Map<string, TS.SourceFile | undefined>} */
  #parsed = new Map();

  /**
   * @param {typeof TS} ts
   * @param {Request} request
   */
  constructor(ts, request) {
    this.ts = ts;
    // TypeScript follows links when it resolves a package.
    this.root = withSlashes(realpathSync(request.root));
    this.files = new Map(request.files.map((file) => [file.path, file]));
  }

  /** @param {string} path */
  absolute(path) {
    return withSlashes(resolve(this.root, path));
  }

  /** @param {string} fileName */
  relative(fileName) {
    const isInside = fileName.startsWith(`${this.root}/`);
    return isInside ? fileName.slice(this.root.length + 1) : withSlashes(relative(this.root, fileName));
  }

  /**
   * The files that fallow resolves an import to.
   * @param {string} fileName
   * @param {string} specifier
   */
  targets(fileName, specifier) {
    const links = this.files.get(this.relative(fileName))?.links ?? [];
    return links.filter((link) => link.specifier === specifier).flatMap((link) => link.targets);
  }

  /**
   * Referenced projects are read from their sources, so nothing has to be built. Only an editor loads `plugins`.
   * @param {Project} project
   * @param {string[]} paths The files to search.
   * @param {boolean} isWhole Types may rest on globals from any file of the project. Imports rest on none.
   */
  program(project, paths, isWhole) {
    const { ts } = this;
    const options = { ...project.options, allowJs: true, noEmit: true, noResolve: false };
    const host = ts.createCompilerHost(options);
    const { getSourceFile, readFile } = host;
    // These add imports to a parsed file, or decide whether it is a module.
    const dialect = [options.jsx, options.jsxImportSource, options.importHelpers, options.moduleDetection].join();
    host.getCurrentDirectory = () => this.root;
    host.readFile = (fileName) => this.files.get(this.relative(fileName))?.text ?? readFile(fileName);
    host.getSourceFile = (fileName, asked, ...rest) => {
      const format = typeof asked === "object" ? { ...asked } : { languageVersion: asked };
      const key = [fileName, format.impliedNodeFormat, DECLARATIONS.test(fileName) || dialect].join("\0");
      // A library's comments hold no references. TypeScript 5.2 and older always parse them.
      if (fileName.includes("/node_modules/")) format.jsDocParsingMode = ts.JSDocParsingMode?.ParseNone;
      if (!this.#parsed.has(key)) this.#parsed.set(key, getSourceFile(fileName, format, ...rest));
      return this.#parsed.get(key);
    };
    const cache = ts.createModuleResolutionCache(this.root, host.getCanonicalFileName, options);
    host.getModuleResolutionCache = () => cache;
    host.resolveModuleNameLiterals = (literals, from, redirect, _, file) =>
      literals.map((literal) => {
        const mode = ts.getModeForUsageLocation(file, literal, options);
        return this.#toSource(ts.resolveModuleName(literal.text, from, options, host, cache, redirect, mode), from, literal.text);
      });
    const own = [...project.fileNames].filter((fileName) => isWhole || DECLARATIONS.test(fileName));
    const rootNames = [...new Set([...own, ...paths.map((path) => this.absolute(path))])];
    return ts.createProgram({ rootNames, options, host });
  }

  /**
   * TypeScript's answer stands if it is a source file. It knows no bundler's aliases, and takes a workspace for its
   * build output, so there fallow's answer is better.
   * @param {TS.ResolvedModuleWithFailedLookupLocations} resolution
   * @param {string} from
   * @param {string} specifier
   * @returns {TS.ResolvedModuleWithFailedLookupLocations}
   */
  #toSource(resolution, from, specifier) {
    const resolved = resolution.resolvedModule && this.relative(resolution.resolvedModule.resolvedFileName);
    const candidates = [resolved ?? [], this.targets(from, specifier)].flat();
    const source = candidates.find((path) => this.files.get(path)?.is_foreign === false);
    if (!source) return resolution;
    const extension = /(\.d)?\.[^.]+$/.exec(source)?.[0] ?? "";
    return { resolvedModule: { resolvedFileName: this.absolute(source), extension, isExternalLibraryImport: false } };
  }
}

module.exports = { Workspace };
