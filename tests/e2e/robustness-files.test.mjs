// Ordinary files in all their variety: each is read like a plain one or named as a gap, by every command on both engines.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDINARY_USER, capped, gapPaths } from "../support/capped.mjs";
import { ENGINES, install } from "../support/install.mjs";
import { BUSY_SHOP, BUSY_SHOP_CHANGE, CLEAN, project, repository } from "../support/project.mjs";

const { fallow, report, reports } = capped(install());

const ENCODINGS = {
  "a byte order mark and CRLF": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
  // Node reads the manifest of the working folder for the script that `capped` preloads, and refuses UTF-16.
  "UTF-16": (text, path) => path === "package.json" ? text : Buffer.from(`\uFEFF${text}`, "utf16le"),
  "a Latin-1 byte in a comment": (text) => Buffer.from(text.replace("// cafe", "// caf\xE9"), "latin1"),
};

function encoded(files, encode) {
  const text = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 2));
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [path, encode(text(content), path)]));
}

const shopIn = (encode) => repository(encoded(BUSY_SHOP, encode), encoded(BUSY_SHOP_CHANGE, encode));

/** Without offsets in bytes and quoted lines, and without what names the commit or the folder. */
const comparable = (answer) => JSON.parse(JSON.stringify(answer, (key, value) => (/^span_|_sha$|^(root|diff)$/.test(key) ? undefined : value)));

let plain;

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`${name} changes no answer`, () => {
    plain ??= reports({ cwd: shopIn((text) => text) });
    assert.equal(plain.security.security_findings.length, 2);
    assert.equal(plain.flags.feature_flags.length, 1);
    const answers = reports({ cwd: shopIn(encode) });
    for (const command of Object.keys(plain)) assert.deepEqual(comparable(answers[command]), comparable(plain[command]), command);
  });
}

test("a fix keeps the encoding of a file, and leaves alone one that has none", () => {
  const source = "// cafe\nexport const used = 1;\nexport const spare = used;\n";
  for (const [name, encode] of Object.entries(ENCODINGS)) {
    for (const engine of ENGINES) {
      const cwd = project({ ...CLEAN, "src/index.ts": 'export { used } from "./values";', "src/values.ts": encode(source) });
      fallow(["fix", "--yes"], { engine, cwd });
      const expected = name.includes("Latin-1") ? source : source.replace("export const spare = used;\n", "");
      assert.deepEqual(readFileSync(join(cwd, "src/values.ts")), encode(expected), `${engine}: ${name}`);
    }
  }
});

test("each file that cannot be read or parsed is named, and the rest is analyzed", () => {
  const broken = {
    "packages/broken/package.json": '{ "name": "broken", ',
    "src/conflict.ts": "<<<<<<< HEAD\nexport const a = 1;\n=======\nexport const a = 2;\n>>>>>>> topic\n",
    "src/unparsable.ts": "export const = {;",
    "src/unreadable.ts": "export {};",
  };
  const root = repository({
    ...broken,
    "package.json": { name: "clean", main: "src/index.ts", workspaces: ["packages/*"] },
    "packages/broken/index.ts": "export const a = 1;\n",
    "packages/whole/package.json": { name: "whole", main: "index.ts" },
    "packages/whole/index.ts": "export const b = 1;\n",
    "packages/whole/orphan.ts": "export {};\n",
    "src/index.ts": 'export { App } from "./app.js";\n',
    "src/app.js": 'import { Used } from "./parts.js";\nexport const App = () => <Used title="it\'s" />;\n',
    "src/parts.js": "export const Used = () => <p />;\nexport const Spare = () => <hr />;\n",
  });
  chmodSync(join(root, "src/unreadable.ts"), 0);
  for (const pipe of ["src/pipe.ts", "src/pipe.css", "PIPE.md", "src/tsconfig.json"]) execFileSync("mkfifo", [join(root, pipe)]);
  symlinkSync("loop.ts", join(root, "src/loop.ts"));
  symlinkSync("..", join(root, "src/up"));
  symlinkSync("there", join(root, "src/here"));
  symlinkSync("here", join(root, "src/there"));
  if (ORDINARY_USER.uid) execFileSync("chown", ["-hR", `${ORDINARY_USER.uid}`, root]);

  const answers = reports({ cwd: root, ...ORDINARY_USER, env: { HOME: root } });
  const sources = ["src/conflict.ts", "src/loop.ts", "src/pipe.ts", "src/unparsable.ts", "src/unreadable.ts"];
  for (const command of ["bare", "dead-code", "dupes", "health", "security", "flags"]) {
    assert.deepEqual(gapPaths(answers[command]).filter((path) => /\.[jt]s$/.test(path)), sources, command);
  }
  const dead = answers["dead-code"];
  assert.ok(gapPaths(dead).includes("packages/broken/package.json"));
  assert.ok(dead.unused_files.some(({ path }) => path === "packages/whole/orphan.ts"));
  assert.deepEqual(dead.unused_exports.map((finding) => finding.export_name), ["Spare"], "JSX in .js is read");
});

test("paths may be written as on Windows, in the config and in a coverage file", () => {
  const span = { start: { line: 1, column: 7 }, end: { line: 27, column: 1 } };
  const shopWith = (spell, home) => {
    const path = spell(`${home}/src/shipping.ts`);
    const counts = { statementMap: { 0: span }, s: { 0: 9 }, fnMap: { 0: { name: "shippingZone", decl: span, loc: span } }, f: { 0: 9 } };
    const cwd = project({
      ...BUSY_SHOP,
      "config/base.json": { ignorePatterns: [spell("src/broken.*")] },
      ".fallowrc.json": { extends: spell("./config/base.json"), entry: [spell("src/**/orphan.ts")], health: { coverage: spell("out/coverage.json") } },
      "tsconfig.json": { compilerOptions: { paths: { "~/*": [spell("./src/*")] } } },
      "out/coverage.json": { [path]: { path, ...counts } },
    });
    return report(["--coverage-root", spell(home)], { cwd });
  };
  const windows = shopWith((path) => path.replaceAll("/", "\\"), "C:/build/shop");
  const unix = shopWith((path) => path, "/build/shop");
  assert.deepEqual([windows.dead_code, windows.health.findings], [unix.dead_code, unix.health.findings]);
  assert.deepEqual([gapPaths(windows), windows.dead_code.unused_files], [[], []]);
  assert.equal(windows.health.findings[0].coverage_pct, 100);
});
