// What every function of the Node API does. The functions themselves are generated into dist/index.js.
"use strict";

const { loadEngine } = require("./engine.js");
const { FallowError } = require("./error.js");

/** @type {import("./engine.js").Engine | undefined} */
let engine;

/**
 * @param {string} tool
 * @param {unknown} request
 * @returns {Promise<unknown>}
 */
async function call(tool, request = {}) {
  const params = encode(request);
  engine ??= loadEngine();
  const { failed, json } = await engine.call(tool, params).catch((cause) => Promise.reject(FallowError.from(cause)));
  if (failed) throw new FallowError(JSON.parse(json));
  return JSON.parse(json);
}

/** @param {unknown} request */
function encode(request) {
  try {
    if (typeof request !== "object" || Array.isArray(request)) throw new TypeError("it is not an object");
    return JSON.stringify(request ?? {});
  } catch (cause) {
    const message = `the request is invalid: ${/** @type {Error} */ (cause).message}`;
    const help = 'Pass plain data, such as { root: "path/to/project" }.';
    throw new FallowError({ code: "FALLOW_INVALID_PARAMETERS", message, help }, { cause });
  }
}

module.exports = { call };
