// What surrounds a run may be damaged, busy, read-only or full. The answer stays the same, or the error names the cause.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { ORDINARY_USER, WHOLE_PRODUCT, capped } from "../support/capped.mjs";
import { connect, jsonOf } from "../support/connect.mjs";
import { ENGINES, install, userEnv, withoutTimings } from "../support/install.mjs";
import { BUSY_SHOP, BUSY_SHOP_CHANGE, CLEAN, CROWD, project, repository } from "../support/project.mjs";

const installed = install();
const { fallow, report, reports } = capped(installed);
const newShop = () => repository(BUSY_SHOP, BUSY_SHOP_CHANGE);
const crowd = project(CROWD);

const JSON_FORMAT = ["--format", "json", "--quiet"];
const WITH_HISTORY = ["health", "--hotspots", "--min-commits", "1", ...JSON_FORMAT];
const CACHE = ".git/fallow/history";

/** Every file below a folder, with its bytes. */
function contents(root) {
  const files = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(files.sort().map((path) => [path, readFileSync(join(root, path), "latin1")]));
}

test("a read-only project gives the same answers, on any number of threads", () => {
  const cwd = newShop();
  const options = { cwd, ...ORDINARY_USER, env: { HOME: cwd } };
  if (ORDINARY_USER.uid) execFileSync("chown", ["-R", `${ORDINARY_USER.uid}`, cwd]);
  execFileSync("chmod", ["-R", "a-w", cwd]);
  let answers;
  try {
    answers = reports(options);
    for (const engine of ENGINES) {
      const { status, stdout, stderr } = fallow(["fix", "--yes"], { ...options, engine });
      assert.equal(status, 2);
      assert.match(stdout + stderr, /permission is denied/);
    }
  } finally {
    execFileSync("chmod", ["-R", "u+w", cwd]);
  }
  const withoutSteps = (answer) => JSON.parse(JSON.stringify(answer).replace(/ --threads \d+/g, ""));
  for (const args of WHOLE_PRODUCT) {
    for (const threads of ["1", "3", "4000"]) {
      const { stdout } = fallow([...args, ...JSON_FORMAT, "--threads", threads], { ...options, engine: "native" });
      assert.deepEqual(withoutSteps(JSON.parse(withoutTimings(stdout))), answers[args[0] ?? "bare"], `${args} on ${threads}`);
    }
  }
  assert.deepEqual(withoutSteps(report(["--threads", "3"], options)), answers.bare);
});

for (const engine of ENGINES) {
  describe(engine, () => {
    const answerIn = (cwd, options) => withoutTimings(fallow(WITH_HISTORY, { engine, cwd, ...options }).stdout);

    test("a damaged cache is replaced", () => {
      const cwd = newShop();
      const expected = answerIn(cwd);
      const whole = readFileSync(join(cwd, CACHE));
      const flipped = whole.map((byte, at) => (at === whole.length >> 1 ? byte ^ 1 : byte));
      for (const damaged of ["", whole.subarray(0, whole.length >> 1), flipped, Buffer.alloc(4096, 0xff)]) {
        writeFileSync(join(cwd, CACHE), damaged);
        assert.equal(answerIn(cwd), expected);
        assert.deepEqual(readFileSync(join(cwd, CACHE)), whole);
      }
    });

    test("concurrent runs share a cache and a report file", async () => {
      const cwd = newShop();
      const args = [...WITH_HISTORY, "--report-only", "--json-file", "report.json"];
      const start = () => promisify(execFile)(installed.bin("fallow"), args, { cwd, env: userEnv({ FALLOW_ENGINE: engine }) });
      const answers = (await Promise.all(Array.from({ length: 6 }, start))).map(({ stdout }) => withoutTimings(stdout));
      assert.equal(new Set([...answers, withoutTimings(readFileSync(join(cwd, "report.json"), "utf8"))]).size, 1);
      assert.deepEqual(Object.keys(contents(cwd)).filter((path) => path.includes(".fallow-")), []);
    });

    test("an edit that keeps the size and the time of a file is seen, also by a warm server", async (t) => {
      const cwd = project({ ...CLEAN, "src/index.ts": 'import "./a";', "src/a.ts": "", "src/b.ts": "" });
      const client = await connect(t, installed, { FALLOW_ENGINE: engine });
      const unused = async () => {
        const served = jsonOf(await client.callTool({ name: "analyze", arguments: { root: cwd } }));
        const printed = JSON.parse(fallow(["dead-code", ...JSON_FORMAT], { engine, cwd }).stdout);
        return [served, printed].map((answer) => answer.unused_files[0].path);
      };
      const entry = join(cwd, "src/index.ts");
      utimesSync(entry, 1e9, 1e9);
      assert.deepEqual(await unused(), ["src/b.ts", "src/b.ts"]);
      writeFileSync(entry, 'import "./b";');
      utimesSync(entry, 1e9, 1e9);
      assert.deepEqual(await unused(), ["src/a.ts", "src/a.ts"]);
    });

    test("when no byte can be written, nothing is lost and nothing is left behind", () => {
      const cwd = repository({ ...BUSY_SHOP, "src/broken.ts": "", "baseline.json": "the old one" });
      const [files, full] = [contents(cwd), { engine, cwd, before: "ulimit -f 0" }];
      for (const args of [["fix", "--yes"], ["dead-code", "--save-baseline", "baseline.json"], ["dupes", "-o", "baseline.json"], ["init"]]) {
        const { status, stdout, stderr } = fallow(args, full);
        assert.equal(status, 2, `${args}: ${stdout}${stderr}`);
      }
      const answer = answerIn(cwd, full);
      assert.deepEqual(contents(cwd), files);
      assert.equal(answer, answerIn(cwd));
    });

    test("a full disk is an error that says so", { skip: !existsSync("/dev/full") }, () => {
      const cwd = project(CLEAN);
      for (const [args, before] of [[["-o", "/dev/full"]], [[], "exec >/dev/full"]]) {
        const { status, stderr } = fallow(args, { engine, cwd, before });
        assert.equal(status, 2);
        assert.match(stderr, /^error: cannot write .*(the disk is full|no space left)/i);
      }
    });

    test("a reader that leaves early causes no noise", () => {
      const pipeline = `"$0" dead-code ${JSON_FORMAT.join(" ")} | head -c 1`;
      const { stdout, stderr } = installed.run("sh", ["-c", pipeline, installed.bin("fallow")], { engine, cwd: crowd });
      assert.deepEqual([stdout, stderr], ["{", ""]);
    });

    test("Ctrl-C ends a run that is blocked, in the core or on its output", async () => {
      const options = { cwd: crowd, env: userEnv({ FALLOW_ENGINE: engine }) };
      const writing = spawn(installed.bin("fallow"), ["dead-code", ...JSON_FORMAT], options);
      await once(writing.stdout, "readable");
      // More than a pipe holds, so the core has begun to read once this is written.
      const reading = spawn(installed.bin("fallow"), ["dead-code", "--diff-stdin"], options);
      await new Promise((resolve) => reading.stdin.write(Buffer.alloc(4 << 20, "\n"), resolve));
      for (const child of [writing, reading]) {
        child.kill("SIGINT");
        assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
      }
    });
  });
}
