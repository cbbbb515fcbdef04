// Answers one request with the project's own TypeScript, one program at a time.
"use strict";

const { Dependents } = require("./dependents.js");
const { assignProjects } = require("./projects.js");
const { Search } = require("./search.js");
const { Workspace } = require("./workspace.js");

/** @import { Answer, Found, Request } from "./protocol.js" */

/**
 * @param {Request} request
 * @returns {Answer | { unusable: string }}
 */
function answer(request) {
  /** @type {typeof import("typescript")} */
  let ts;
  try {
    ts = require(request.typescript);
  } catch (error) {
    return { unusable: `it does not load: ${String(error).split("\n")[0]}` };
  }
  if (typeof ts.createProgram !== "function") return { unusable: "it has no JavaScript compiler API" };

  const workspace = new Workspace(ts, request);
  const { assigned, flaws } = assignProjects(workspace, request);
  /** @type {Found[]} */
  const found = request.targets.map(() => ({ namespaces: [], references: [] }));
  const dependents = request.spread_from && new Dependents(workspace, request.spread_from);

  for (const [project, paths] of assigned) {
    const asked = request.targets.flatMap((target, index) =>
      target.files.some((path) => paths.has(path)) ? [{ target, found: found[index] }] : [],
    );
    const homes = asked.map(({ target }) => target.file).filter((path) => !workspace.files.get(path)?.is_foreign);
    const program = workspace.program(project, [...paths, ...homes], asked.some(({ target }) => target.member));
    const search = new Search(workspace, program, asked);
    const mentioning = new Set(asked.flatMap(({ target }) => target.files));
    for (const path of paths) {
      const file = program.getSourceFile(workspace.absolute(path));
      if (!file) continue;
      const uses = mentioning.has(path) ? search.through(file) : [];
      dependents?.add(search.symbols, file, uses);
    }
  }
  const projects = [...assigned.keys()].flatMap(({ path }) => path ?? []);
  return { version: ts.version, projects, flaws, found, affected: dependents?.spread() ?? [] };
}

module.exports = { answer };
