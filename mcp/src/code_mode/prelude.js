// The first script of every sandbox: it builds `fallow`, runs the snippet and reports the outcome. mod.rs describes
// the exchange and enforces every rule; nothing here is trusted.
"use strict";

/**
 * The sandbox calls the value of this script.
 * @param {(line: string) => any} exchange Says a line to the server, and gives the reply, parsed.
 * @param {(source: string) => any} evaluate The only way to compile text, which the snippet never gets.
 */
// oxlint-disable-next-line no-unused-expressions
async (exchange, evaluate) => {
  // The snippet may replace any global.
  const { stringify } = JSON;

  /** @type {(tool: unknown, params: unknown) => { ok: boolean, value?: unknown, error?: string }} */
  const attempt = (tool, params) => exchange(`call ${stringify([tool, params])}`);

  /** @type {(tool: unknown, params?: unknown) => unknown} */
  function run(tool, params) {
    const { ok, value, error } = attempt(tool, params);
    if (!ok) throw new Error(error);
    return value;
  }

  /** @param {unknown} requests */
  function all(requests) {
    if (!Array.isArray(requests)) throw new TypeError("fallow.all takes an array of { tool, params }");
    return requests.map((request) => attempt(request?.tool, request?.params));
  }

  /**
   * Code that reads as one expression gives that value, or is called when it is a function. Other code is a body.
   * @param {string} code
   * @param {object} scope
   * @returns {() => Promise<unknown>}
   */
  function compile(code, scope) {
    /** @type {(body: string) => () => Promise<unknown>} */
    const define = (body) => evaluate(`"use strict"; (async function () {${body}\n})`);
    try {
      const expression = define(`return (${code.trimEnd().replace(/;$/, "")}\n);`);
      return async () => {
        const value = await expression();
        return typeof value === "function" ? value(scope) : value;
      };
    } catch {
      return define(code);
    }
  }

  /** @param {unknown} thrown */
  function describe(thrown) {
    try {
      if (thrown instanceof Error) return thrown.name === "Error" ? `${thrown.message}` : `${thrown}`;
      return typeof thrown === "object" ? `${stringify(thrown)}` : String(thrown);
    } catch {
      return "the snippet threw a value that cannot be shown";
    }
  }

  /** @type {{ code: string, root: string, helpers: [string, string][] }} */
  const { code, root, helpers } = exchange("setup");
  const methods = helpers.map(([name, tool]) => [name, (/** @type {unknown} */ params) => run(tool, params)]);
  const scope = { fallow: Object.freeze({ ...Object.fromEntries(methods), run, all }), root };
  Object.assign(globalThis, scope);
  // The interpreter refuses to compile text by any route; this only tidies the names away.
  for (const name of ["eval", "Function"]) Reflect.deleteProperty(globalThis, name);

  try {
    const json = stringify(await compile(code, scope)());
    if (json === undefined) throw new Error("the snippet returned no JSON value; end it with `return` and the data");
    exchange(`return ${json}`);
  } catch (thrown) {
    exchange(`throw ${stringify(describe(thrown))}`);
  }
};
