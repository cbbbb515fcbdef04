// Stands in for Node's `require` in the page, where each file of this folder is a function.

/** @typedef {{ exports: unknown }} Loaded */

/** @param {Record<string, (module: Loaded, require: (name: string) => unknown) => void>} sources */
module.exports = function boot(sources) {
  /** @type {Map<string, Loaded>} */
  const loaded = new Map();
  /** @param {string} path */
  function load(path) {
    let found = loaded.get(path);
    if (!found) {
      loaded.set(path, (found = { exports: {} }));
      sources[path](found, (name) => load(new URL(name, `file:///${path}`).pathname.slice(1)));
    }
    return found.exports;
  }
  load("main.js");
};
