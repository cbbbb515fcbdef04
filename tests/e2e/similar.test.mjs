// Similar code with the real model, which this file downloads as a user does.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, createReadStream, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { project, repository, writeFiles } from "../support/project.mjs";

const data = (name) => JSON.parse(readFileSync(new URL(`../accuracy/similar/${name}`, import.meta.url), "utf8"));
const TWINS = data("twins.json");
const FILES = {
  "package.json": { name: "twins", main: "src/index.ts" },
  CODEOWNERS: "src/0/ @billing\n",
  "src/index.ts": 'import { sumPrices } from "./0/0";\nconsole.log(sumPrices([]));\n',
  "src/cart.test.ts": 'import { cartTotal } from "./0/1";\ncartTotal([]);\n',
  ...Object.fromEntries(TWINS.flatMap((pair, job) => pair.map((code, side) => [`src/${job}/${side}.ts`, `export ${code}\n`]))),
};
const SET_UP = ["similar-code", "setup", "--local", "--quiet", "--format", "json"];

const { bin, fallow, folder, run } = install();
const newCache = () => ({ FALLOW_CACHE_DIR: project({}) });
const areTwins = ({ left, right }) => left.path.split("/")[1] === right.path.split("/")[1];

function json(args, options, status = 0) {
  const finished = fallow(["similar-code", ...args, "--quiet", "--format", "json"], options);
  assert.equal(finished.status, status, finished.stdout + finished.stderr);
  return JSON.parse(withoutTimings(finished.stdout));
}

async function connect(t, env) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: bin("fallow-mcp"), env: userEnv(env) }));
  t.after(() => client.close());
  return async (name, parameters) => JSON.parse((await client.callTool({ name, arguments: parameters })).content.at(-1).text);
}

test("without a model both tools say what to run, and no tool sets one up", async (t) => {
  const [env, root] = [newCache(), project(FILES)];
  const call = await connect(t, env);
  for (const error of [await call("find_similar_code", { root }), await call("inspect_similar_code", { root, candidate_id: "x" })]) {
    assert.equal(error.code, "FALLOW_MODEL_UNAVAILABLE");
    assert.match(error.help, /fallow similar-code setup --local/);
  }
  await assert.rejects(call("similar_code_setup", { local: true }));
  assert.equal(json(["status"], { env }).ready, false);
  assert.deepEqual(readdirSync(env.FALLOW_CACHE_DIR), []);
});

describe("with the pinned model", () => {
  const env = newCache();
  let installed;
  before(() => {
    installed = json(["setup", "--local"], { env });
  });

  test("it is downloaded once, and its record is the stored sample", () => {
    const sample = JSON.parse(readFileSync(new URL("../stored/similar/v1/setup.json", import.meta.url), "utf8"));
    const record = JSON.parse(readFileSync(join(env.FALLOW_CACHE_DIR, "models", "setup.json"), "utf8"));
    assert.deepEqual(record, { ...sample, folder: installed.folder });
    assert.ok(installed.downloaded_bytes > 90e6);
    assert.equal(json(["setup", "--local"], { env }).downloaded_bytes, 0);
  });

  test("its vectors are those of ONNX Runtime, within rounding", () => {
    const reference = data("reference.json");
    const native = join(folder, "npm", "dist", "native");
    const program = join(native, readdirSync(native).find((name) => name.startsWith(`fallow-embedder.${process.platform}-${process.arch}`)));
    const embed = { folder: installed.folder, sha256: installed.model.sha256, texts: reference.map(({ text }) => text) };
    const ours = JSON.parse(run(program, [], { input: JSON.stringify({ embed }) }).stdout);
    reference.forEach(({ vector, is_cut }, at) => {
      assert.equal(ours[at].is_cut, is_cut);
      assert.ok(vector.every((value, dimension) => Math.abs(value - ours[at].vector[dimension]) < 1e-5));
    });
  });

  test("twins rank above unrelated functions, alike on both engines and from the cache", () => {
    const search = ["--root", project(FILES), "--threshold", "0"];
    const [native, wasm] = ENGINES.map((engine) => json([...search, "--no-cache"], { env, engine }));
    assert.deepEqual(wasm, native);
    assert.equal(native.candidates.filter(areTwins).length, TWINS.length);
    assert.ok(native.candidates.slice(0, 8).every(areTwins));
    assert.ok(native.candidates.slice(0, TWINS.length).filter(areTwins).length >= 11);
    json(search, { env, engine: "wasm" });
    const warm = json(search, { env });
    assert.deepEqual([warm.candidates, warm.completion.cache.misses], [native.candidates, 0]);
    assert.equal(json(["cache", "clear", "--root", search[1]], { env }).files_removed, 1);
  });

  test("an agent finds a pair and inspects it, until its code changes", async (t) => {
    const [call, root] = [await connect(t, env), repository(FILES)];
    const found = await call("find_similar_code", { root, files: ["src/0/1.ts"], threshold: 0.5, top: 1 });
    const [candidate] = found.candidates;
    const { candidate_id } = candidate;
    assert.deepEqual([candidate.left.name, candidate.right.name], ["sumPrices", "cartTotal"]);
    assert.deepEqual((await call("find_similar_code", { root, paths: ["src/0/1.ts"], threshold: 0.5, top: 1 })).candidates, [candidate]);

    const inspected = await call("inspect_similar_code", { root, candidate_id, snapshot: { generation: found.generation, candidate } });
    const { left, right, deterministic_duplication } = inspected.evidence;
    assert.deepEqual(inspected.candidate, candidate);
    assert.equal(left.source.data.text, `export ${TWINS[0][0]}`);
    assert.deepEqual([left.graph.data.callers[0].file, left.graph.data.is_exported], ["src/index.ts", true]);
    assert.deepEqual([left.tests.data.tests_total, right.tests.data.tests_total], [0, 1]);
    assert.deepEqual([left.ownership.data.declared_owners, left.churn.data.observed_commits], [["@billing"], 1]);
    assert.deepEqual([left.side_effects.data.signs, deterministic_duplication.data.matched_count], [[], 0]);
    const outsideGit = json(["inspect", candidate_id, "--root", project(FILES)], { env });
    assert.equal(outsideGit.evidence.left.churn.status, "unavailable");

    writeFiles(root, { "src/0/1.ts": FILES["src/0/1.ts"].replace("sum + amount", "sum - amount") });
    assert.equal((await call("inspect_similar_code", { root, candidate_id })).code, "FALLOW_CANDIDATE_NOT_FOUND");
  });

  test("a folder of the user's is known by its checksum", () => {
    const [own, model] = [{ env: newCache() }, project({}, "my modèle")];
    cpSync(installed.folder, model, { recursive: true });
    writeFiles(model, { "1_Pooling/config.json": { pooling_mode_cls_token: true } });
    const chosen = json(["setup", "--model-dir", model], own).model;
    assert.deepEqual([chosen.name, chosen.pooling, chosen.revision], ["my modèle", "cls", undefined]);
    assert.notEqual(chosen.sha256, installed.model.sha256);
    writeFiles(model, { "sentence_bert_config.json": { max_seq_length: 64 } });
    assert.match(json(["--root", project(FILES)], own, 2).message, /changed since it was set up/);
    writeFiles(model, { "config.json": { model_type: "mpnet" } });
    assert.match(json(["setup", "--model-dir", model], own, 2).message, /architecture is `mpnet`/);
  });

  test("a package without the program names it", () => {
    const finished = install({ without: ["native"] }).fallow(["similar-code", "--root", project(FILES)], { env });
    assert.equal(finished.status, 2);
    assert.match(finished.stderr, /needs the native program fallow-embedder/);
  });

  test("a download that is corrupt, breaks off or is stopped installs nothing, and the next one succeeds", async (t) => {
    const weights = readFileSync(join(installed.folder, "model.safetensors"));
    let sendWeights;
    const mirror = createServer((request, response) => {
      const name = request.url.split(`/resolve/${installed.model.revision}/`)[1];
      if (name === "model.safetensors") sendWeights(response.writeHead(200, { "content-length": weights.length }));
      else createReadStream(join(installed.folder, name)).pipe(response);
    });
    await once(mirror.listen(0, "127.0.0.1"), "listening");
    t.after(() => mirror.close().closeAllConnections());
    const own = { ...newCache(), HF_ENDPOINT: `http://127.0.0.1:${mirror.address().port}/`, NO_PROXY: "127.0.0.1" };
    const models = join(own.FALLOW_CACHE_DIR, "models");
    const kept = () => readdirSync(models).filter((name) => !name.endsWith(".lock")).toSorted();
    const setUp = async () => JSON.parse((await promisify(execFile)(bin("fallow"), SET_UP, { env: userEnv(own) }).catch((failed) => failed)).stdout);

    sendWeights = (response) => response.end(Buffer.from(weights).fill(1, 5000, 5004));
    assert.match((await setUp()).message, /model\.safetensors: its SHA-256 checksum/);
    assert.deepEqual(kept(), []);
    sendWeights = (response) => response.write(weights.subarray(0, 1 << 20), () => response.destroy());
    assert.match((await setUp()).message, /model\.safetensors: the transfer broke off/);
    assert.deepEqual(kept(), []);

    const stopped = spawn(bin("fallow"), SET_UP, { env: userEnv(own), detached: true, stdio: "ignore" });
    sendWeights = (response) => response.write(weights.subarray(0, 1 << 20), () => process.kill(-stopped.pid, "SIGKILL"));
    await once(stopped, "exit");
    assert.equal(json(["status"], { env: own }).ready, false);

    sendWeights = (response) => response.end(weights);
    assert.deepEqual((await setUp()).model, installed.model);
    assert.deepEqual(kept(), [installed.model.revision, "setup.json"]);
    writeFileSync(join(models, installed.model.revision, "model.safetensors"), "damaged");
    assert.equal(json(["status"], { env: own }).ready, false);
    assert.equal((await setUp()).ready, true);
  });
});
