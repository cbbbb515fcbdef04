// A real `git commit` meets the installed hook.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, install, userEnv } from "../support/install.mjs";
import { CLEAN, project, writeFiles } from "../support/project.mjs";

const { fallow, home: consumer } = install();
const NO_CI = { CI: undefined, GITHUB_ACTIONS: undefined, GITLAB_CI: undefined, TF_BUILD: undefined, BUILDKITE: undefined, JENKINS_URL: undefined, TEAMCITY_VERSION: undefined };

for (const engine of ENGINES) {
  test(`${engine}: the hook stops a commit until it is fixed, and impact counts that`, () => {
    const [top, home] = [join(consumer, `${engine} hooks`), project({}, "home")];
    const cwd = join(top, "zoë's app");
    const env = { ...NO_CI, HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: home, APPDATA: home, GIT_CONFIG_NOSYSTEM: "1", FALLOW_ENGINE: engine };
    const run = (...args) => fallow(args, { engine, cwd, env });
    const git = (...args) =>
      spawnSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: top, env: userEnv(env), encoding: "utf8" });
    function commit(files) {
      writeFiles(cwd, files);
      git("add", ".");
      return git("commit", "--message=Change");
    }

    writeFiles(cwd, CLEAN);
    git("init");
    assert.match(run("hooks", "install", "--target", "git").stdout, /pre-commit +added/);
    run("impact", "enable");
    assert.equal(commit({}).status, 0);

    const stopped = commit({ "src/orphan.ts": "export const lost = 1;\n" });
    assert.equal(stopped.status, 1);
    assert.match(stopped.stderr, /src\/orphan\.ts[^]*commit stopped/);

    const passed = commit({ "src/index.ts": 'export { lost } from "./orphan";\n' });
    assert.equal(passed.status, 0, passed.stderr);
    assert.equal(git("rev-list", "--count", "HEAD").stdout, "2\n");
    assert.equal(JSON.parse(run("impact", "--format", "json").stdout).containment_count, 1);
  });
}
