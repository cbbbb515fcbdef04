// `code_execute` with the real sandbox of each engine. The server's own rules are tested in mcp/tests.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, jsonOf } from "../support/connect.mjs";
import { ENGINES, install, withoutTimings } from "../support/install.mjs";
import { CROWD, CROWD_SIZE, OPERATIONS, newShop, project } from "../support/project.mjs";

const installed = install();
const shop = newShop();
const crowd = project(CROWD);

for (const engine of ENGINES) {
  describe(engine, () => {
    async function open(t) {
      const client = await connect(t, installed, { FALLOW_ENGINE: engine });
      async function execute(code, params) {
        const request = { name: "code_execute", arguments: { code, root: shop, timeout_ms: 30_000, ...params } };
        const result = await client.callTool(request);
        const envelope = jsonOf(result);
        assert.equal(envelope.ok, !result.isError, code);
        return envelope;
      }
      return {
        client,
        async resultOf(code, params) {
          const { result, error } = await execute(code, params);
          assert.equal(error, undefined, code);
          return result;
        },
        async assertFails(code, pattern, params) {
          assert.match((await execute(code, params)).error ?? "no error", pattern, code.slice(0, 80));
        },
      };
    }

    test("a snippet is a body, a function or an expression, and may wait", async (t) => {
      const { resultOf } = await open(t);
      for (const code of [
        "return fallow.analyze().kind // a comment",
        "function kind() { return fallow.run('analyze').kind; }\r\nconst root = 1;\r\nreturn kind();",
        "({ fallow, root }) => fallow.analyze({ root }).kind",
        "async function ({ fallow }) { return (await fallow.analyze()).kind; };",
        "const [report] = await Promise.all([fallow.analyze()]); return report.kind;",
        "fallow.all([{ tool: 'analyze' }])[0].value.kind",
      ]) {
        assert.equal(await resultOf(code), "dead-code", code);
      }
      assert.deepEqual(await resultOf("return [root, 'é\\n😀', 0.1, null]"), [shop, "é\n😀", 0.1, null]);
    });

    test("a snippet gets what the command line prints, however large", async (t) => {
      const { resultOf } = await open(t);
      for (const { tool, command, params, flags = [] } of OPERATIONS.filter((it) => it.tool && !it.tool.startsWith("fix_"))) {
        const result = await resultOf(`fallow.run("${tool}", ${JSON.stringify(params ?? {})})`);
        const printed = installed.fallow([...command, ...flags, "--format", "json", "--root", shop]).stdout;
        assert.deepEqual(JSON.parse(withoutTimings(JSON.stringify(result))), JSON.parse(withoutTimings(printed)));
      }
      assert.equal(await resultOf("fallow.analyze().unused_files.length", { root: crowd }), CROWD_SIZE);
      assert.equal(await resultOf("fallow.combined().dead_code.unused_files.length", { root: crowd }), CROWD_SIZE);
    });

    test("a failure says what went wrong", async (t) => {
      const { assertFails, resultOf } = await open(t);
      await assertFails("return (", /^SyntaxError/);
      await assertFails("throw new Error('no\\nway')", /^no\nway$/);
      await assertFails("await Promise.reject({ a: 1 })", /^{"a":1}$/);
      await assertFails("const a = 1;", /returned no JSON value/);
      await assertFails("const a = {}; a.a = a; return a;", /cyclic|circular/i);
      await assertFails("await new Promise(() => {})", /never settles/);
      await assertFails("fallow.traceFile({ file: 'none.ts' })", /FALLOW_TRACE_TARGET_NOT_FOUND/);
      await assertFails("fallow.all(3)", /takes an array/);
      await assertFails("'x'.repeat(2000)", /exceeds max_output_bytes/, { max_output_bytes: 1024 });
      assert.equal(await resultOf("try { fallow.run('nope'); } catch (error) { return error instanceof Error; }"), true);
    });

    test("a snippet can compile, import and write nothing", async (t) => {
      const { assertFails, resultOf } = await open(t);
      const names = ["eval", "Function", "process", "require", "fetch", "Deno", "Bun", "exchange", "evaluate"];
      assert.deepEqual(await resultOf(`[${names.map((name) => `typeof ${name}`)}]`), names.map(() => "undefined"));
      for (const maker of ["() => {}", "async () => {}", "function* () {}", "async function* () {}", "fallow.run", "Object"]) {
        await assertFails(`return (${maker}).constructor("return 1")`, /not available in Code Mode/);
      }
      await assertFails("await import('./package.json')", /module/i);
      await assertFails("fallow.run('fix_apply')", /fix tools/);
      await assertFails("fallow.analyze({ toJSON: () => ({ save_baseline: 'saved.json' }) })", /read-only/);
      assert.equal(existsSync(join(shop, "saved.json")), false);
      await resultOf("globalThis.left = 1");
      assert.equal(await resultOf("typeof left"), "undefined");
    });

    test("a runaway ends with its cause, and the next call is answered", async (t) => {
      const { assertFails, client, resultOf } = await open(t);
      for (const code of ["while (true);", "while (true) await 0;", "/^(a+)+$/.test('a'.repeat(60) + '!')"]) {
        const running = assertFails(code, /timed out/, { timeout_ms: 1000 });
        assert.equal(await Promise.race([running, client.ping().then(() => "ping")]), "ping");
        await running;
      }
      await assertFails("const all = []; while (true) all.push(new ArrayBuffer(1 << 20));", /out of memory/);
      await assertFails("let text = 'x'; while (true) text += text;", /out of memory/);
      await assertFails("const again = () => 1 + again(); return again();", /overflowed the stack/);
      await assertFails("await 0; const again = () => [1].map(again); return again();", /overflowed the stack/);
      await assertFails("const again = async () => await again(); return again();", /overflowed the stack/);
      await assertFails("[".repeat(20_000), /overflowed the stack/);
      await assertFails("let deep = []; for (let i = 0; i < 2e5; i++) deep = [deep]; return deep;", /overflowed the stack/);
      await assertFails("JSON.parse('['.repeat(1e6))", /recursion/);
      assert.equal(await resultOf("const depth = (n) => (n ? 1 + depth(n - 1) : 0); return depth(2000);"), 2000);
    });

    test("the example in the manual runs", async (t) => {
      const { resultOf } = await open(t);
      const [, example] = readFileSync(join(installed.folder, "docs", "code-mode.md"), "utf8").match(/```js\n(.*?)```/s);
      const root = project({
        "package.json": { main: "index.js" },
        "index.js": "import './zones.js';",
        "zones.js": `export function zone(code) {\n${"if (code-- === 0) return code;\n".repeat(30)}}`,
      });
      assert.deepEqual(await resultOf(example, { root }), ["zones.js: zone"]);
    });
  });
}

test("the native sandbox ends with its server, however busy it is", async () => {
  const folder = join(installed.folder, "npm", "dist", "native");
  const program = readdirSync(folder).find((name) => name.startsWith(`fallow-sandbox.${process.platform}-${process.arch}`));
  const sandbox = spawn(join(folder, program));
  sandbox.stdin.write(`${JSON.stringify("(exchange) => { exchange('started'); while (true); }")}\nnull\n`);
  await once(sandbox.stdout, "data");
  sandbox.stdin.end();
  assert.deepEqual(await once(sandbox, "exit"), [0, null]);
});
