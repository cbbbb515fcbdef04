// `import { ... } from "fallow"` in a user's own process.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ENGINES, install, withoutTimings } from "../support/install.mjs";
import { OPERATIONS, SHOP, newShop, project } from "../support/project.mjs";

const { fallow, run, script } = install();
const root = project(SHOP);
/** These store something new each time. The docs tests call them as tools. */
const OF_DOCS_TESTS = ["proposeEdit", "recordVerdict", "runExample", "writeDecision"];
/** These need a model, and have a test file of their own. */
const OF_SIMILAR_TESTS = ["findSimilarCode", "inspectSimilarCode"];
/** This needs a server, and has a test file of its own. */
const OF_UPLOAD_TESTS = ["getCloudRuntimeContext"];
const names = OPERATIONS.map((operation) => operation.function);

/** What a script printed as JSON. It must end by itself, so an idle engine may not keep a process alive. */
function resultOf({ status, stdout, stderr }) {
  assert.deepEqual([status, stderr], [0, ""]);
  return JSON.parse(withoutTimings(stdout));
}

for (const engine of ENGINES) {
  describe(engine, () => {
    test("concurrent calls answer as the command line does", () => {
      // Next steps name the root, so only the operations that edit get a project for each call.
      const shop = newShop();
      const rootFor = (it) => (["fixApply", "init"].includes(it.function) ? newShop() : shop);
      const calls = OPERATIONS.map((it) => `${it.function}(${JSON.stringify(it.tool === "impact_all" ? {} : { root: rootFor(it), ...it.params })})`);
      const source = `
        import { ${names} } from "fallow";
        console.log(JSON.stringify(await Promise.all([${calls}])));`;
      const printed = OPERATIONS.map(
        (it) => fallow([...it.command, ...(it.flags ?? []), "--format", "json", "--root", rootFor(it)]).stdout,
      );
      assert.deepEqual(resultOf(script(source, { engine })), printed.map((json) => JSON.parse(withoutTimings(json))));
    });

    test("require works, and the root defaults to the working folder of the moment", () => {
      const source = `
        const { projectInfo } = require("fallow");
        require("fallow/types");
        projectInfo().then(async (before) => {
          process.chdir(${JSON.stringify(root)});
          console.log(JSON.stringify([before.workspace_count, (await projectInfo()).workspace_count]));
        });`;
      assert.deepEqual(resultOf(run(process.execPath, ["--eval", source], { engine })), [0, 1]);
    });

    test("every failure is a FallowError with a code", () => {
      const source = `
        import { FallowError, analyze } from "fallow";
        const requests = [{ root: "nowhere" }, { rot: "." }, { root: 1 }, { root: 1n }, "."];
        const errors = await Promise.all(requests.map((request) => analyze(request).catch((error) => error)));
        console.log(JSON.stringify(errors.map((error) => error instanceof FallowError && error.code)));`;
      const codes = resultOf(script(source, { engine }));
      assert.deepEqual(codes, ["FALLOW_INVALID_ROOT", ...Array(4).fill("FALLOW_INVALID_PARAMETERS")]);
    });
  });
}

test("the tests know every operation", () => {
  const exported = resultOf(run(process.execPath, ["--print", 'JSON.stringify(Object.keys(require("fallow")))']));
  assert.deepEqual(exported.sort(), ["FallowError", ...names, ...OF_DOCS_TESTS, ...OF_SIMILAR_TESTS, ...OF_UPLOAD_TESTS].sort());
});

test("an engine that is not there rejects the call, not the import", () => {
  const source = `
    import { analyze } from "fallow";
    console.log(JSON.stringify(await analyze().catch((error) => error.code)));`;
  assert.equal(resultOf(script(source, { engine: "turbo" })), "FALLOW_ENGINE_UNAVAILABLE");
});
