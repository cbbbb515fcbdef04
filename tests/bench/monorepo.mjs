// A seeded npm-workspaces monorepo with what real ones have: barrels, path aliases, imports between packages, type
// imports, components and tests, and a few percent of dead files, unused exports and copied functions.

import { Author, capital } from "./code.mjs";

const SEED = 2024;
const FILES_PER_PACKAGE = 200;
const FILES_PER_FOLDER = 12;

/** @typedef {{ path: string, type: string, functions: string[] }} Module */

/**
 * Yields `[path, text]` for `size` scripts, rounded up to whole packages, and for their manifests.
 * @param {number} size
 * @returns {Generator<[string, string]>}
 */
export function* monorepo(size) {
  const author = new Author(SEED);
  yield json("package.json", { name: "monorepo", private: true, workspaces: ["packages/*"] });
  yield json("tsconfig.json", { compilerOptions: { module: "preserve", jsx: "react-jsx", strict: true } });
  /** @type {Package[]} */
  const packages = [];
  while (packages.length * FILES_PER_PACKAGE < size) {
    const dependencies = packages.length > 0 ? author.several(1, 3, () => author.pick(packages)) : [];
    const current = new Package(author, `${author.noun()}-${packages.length}`, dependencies);
    for (const [path, text] of current.files()) yield [`packages/${current.name}/${path}`, text];
    packages.push(current);
  }
}

/**
 * @param {string} path
 * @param {object} value
 * @returns {[string, string]}
 */
const json = (path, value) => [path, `${JSON.stringify(value, null, 2)}\n`];

class Package {
  /** @type {Module[]} What the package's barrel exports. */
  exported = [];
  /** @type {Module[]} What later modules may import. */
  #modules = [];
  /** @type {string[]} */
  #copyable = [];

  /**
   * @param {Author} author
   * @param {string} name
   * @param {Package[]} dependencies
   */
  constructor(author, name, dependencies) {
    this.author = author;
    this.name = name;
    this.dependencies = dependencies;
  }

  /** @returns {Generator<[string, string]>} */
  *files() {
    yield json("package.json", {
      name: `@acme/${this.name}`,
      version: "1.0.0",
      type: "module",
      exports: { ".": "./src/index.ts" },
      scripts: { test: "vitest run" },
      dependencies: { react: "^19.0.0", ...Object.fromEntries(this.dependencies.map(({ name }) => [`@acme/${name}`, "*"])) },
      devDependencies: { vitest: "^3.0.0" },
    });
    yield json("tsconfig.json", { extends: "../../tsconfig.json", compilerOptions: { paths: { "~/*": ["./src/*"] } } });
    for (let number = 1; number < FILES_PER_PACKAGE; number++) {
      const path = `feature${Math.floor(number / FILES_PER_FOLDER)}/${this.author.noun()}${number}`;
      yield number > FILES_PER_FOLDER && this.author.chance(12) ? this.#test(path) : this.#module(path, number);
    }
    const lines = this.exported.map(({ path, type, functions }, index) =>
      index % 3 === 0 ? `export * from "./${path}.js";` : `export { ${functions.join(", ")}, type ${type} } from "./${path}.js";`,
    );
    yield ["src/index.ts", `${lines.join("\n")}\n`];
  }

  /**
   * @param {string} path
   * @param {number} number
   * @returns {[string, string]}
   */
  #module(path, number) {
    const { author } = this;
    const suffix = `${number}P${this.name.split("-")[1]}`;
    const isComponent = author.chance(20);
    const type = `${capital(author.noun())}${suffix}`;
    const functions = [...new Set(author.several(1, 6, () => `${author.functionName()}${suffix}`))];
    const imports = this.#imports();
    const callees = imports.flatMap(({ module }) => module.functions.filter(() => author.chance(90)));

    const bodies = functions.map((name, index) => {
      const calls = callees.filter((_, position) => position % functions.length === index);
      return author.function(name, type, calls, isComponent && index === 0);
    });
    if (this.#copyable.length > 0 && author.chance(8)) bodies.push(author.pick(this.#copyable));
    if (author.chance(10)) this.#copyable.push(author.function(`shared${suffix}`, "any", [], false));

    const module = { path, type, functions };
    // The few that are offered to no one stay dead.
    if (author.chance(97)) {
      this.#modules.push(module);
      if (author.chance(25) || number > FILES_PER_PACKAGE * 0.9) this.exported.push(module);
    }
    const head = imports.map(({ from, module: { type: imported, functions: offered } }) => {
      const names = [`type ${imported}`, ...offered.filter((name) => callees.includes(name))];
      return `import { ${names.join(", ")} } from "${from}";`;
    });
    if (isComponent) head.unshift('import "react";');
    const sources = `type ${type}Source = ${[type, ...imports.map((used) => used.module.type)].join(" | ")};`;
    const parts = [head.join("\n"), author.interface(type), author.chance(10) ? `export ${sources}` : sources, ...bodies];
    return [`src/${path}.${isComponent ? "tsx" : "ts"}`, `${parts.join("\n\n")}\n`];
  }

  /** Mostly from modules written just before, as code leans on its neighbours. */
  #imports() {
    const { author } = this;
    const near = this.#modules.slice(-2 * FILES_PER_FOLDER);
    const local = near.length > 0 ? author.several(2, 6, () => author.pick(near)) : [];
    const offers = this.dependencies.filter(() => author.chance(30));
    const imports = [
      ...local.map((module) => ({ module, from: `${author.chance(30) ? "~" : ".."}/${module.path}.js` })),
      ...offers.map(({ name, exported }) => ({ module: author.pick(exported), from: `@acme/${name}` })),
    ];
    return [...new Map(imports.map((entry) => [entry.module, entry])).values()];
  }

  /**
   * @param {string} path
   * @returns {[string, string]}
   */
  #test(path) {
    const { author } = this;
    const { path: tested, functions } = author.pick(this.#modules);
    const cases = functions.map(
      (name) =>
        `test("${name} counts each ${author.noun()}", () => {\n` +
        `  expect(${name}({ ${author.noun()}: ${author.below(100)} })).toBe(${author.below(1000)});\n});`,
    );
    const head = `import { expect, test } from "vitest";\nimport { ${functions.join(", ")} } from "../${tested}.js";`;
    return [`src/${path}.test.ts`, `${[head, ...cases].join("\n\n")}\n`];
  }
}
