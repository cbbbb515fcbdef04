// Security candidates from the installed package, as a pull request's job asks for them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ENGINES, install } from "../support/install.mjs";
import { repository } from "../support/project.mjs";
import { validRunOf } from "../support/sarif.mjs";

const { fallow } = install();

const SERVER = `import express from "express";
import { list } from "./my shell é.js";
express().get("/files", (req) => list("public"));
`;

const cwd = repository(
  {
    "package.json": { name: "files", private: true, main: "server.js" },
    "server.js": SERVER,
    "my shell é.js": 'import { exec } from "node:child_process";\nexport const list = (dir) => exec("ls " + dir);\n',
  },
  { "server.js": SERVER.replace('"public"', "req.query.dir") },
);

for (const engine of ENGINES) {
  test(`${engine} fails the gate on input that comes to reach a shell, and says so in valid SARIF`, () => {
    const gate = (format) => fallow(["security", "--gate", "new", "--changed-since", "HEAD", "-f", format], { engine, cwd });
    const [json, sarif] = [gate("json"), gate("sarif")];
    assert.deepEqual([json.status, sarif.status], [8, 8]);
    const findings = JSON.parse(json.stdout).security_findings;
    assert.deepEqual(
      findings.map((it) => [it.category, it.path, it.taint_flow.source.path]),
      [["command-injection", "my shell é.js", "server.js"]],
    );
    const fingerprints = validRunOf(sarif.stdout).results.map((it) => it.partialFingerprints["fallowSecurity/v2"]);
    assert.deepEqual(fingerprints, [findings[0].finding_id]);
  });
}
