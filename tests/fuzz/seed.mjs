// `node tests/fuzz/seed.mjs [FOLDER...]`: fills the corpus of each target from tests/cases and from real projects.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { CHECKOUT, capture } from "../../scripts/lib/run.mjs";

const HERE = join(CHECKOUT, "tests", "fuzz");
const MOST_BYTES = 2000;
const MOST_OF_A_KIND = 40;

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx?|html|s?css|sass|less)$/;
const OF_PROJECT = /(\.(jsonc?|ya?ml|toml|lock|sh|s?css|sass|less|vue)|\.config\.[jt]s|Dockerfile|Makefile|CODEOWNERS)$/;

const ranges = [{ startOffset: 7, endOffset: 45, count: 1 }];
const span = { start: { line: 1, column: 7 }, end: { line: 3, column: 1 } };
const sourceMap = { version: 3, sources: ["src/main.js"], names: [], mappings: "AAAA,OAAO;AACP;AACA" };

/** What no project has a sample of. */
const SAMPLES = [
  ["change.diff", 'From 1 Mon\nSubject: a\n---\ndiff --git a/src/main.js b/src/main.js\n--- a/src/main.js\n+++ b/src/main.js\n@@ -1,2 +1,2 @@\n-a\n+b\n c\n\\ No newline\n'],
  ["change.diff", 'diff --git "a/\\303\\251 b" "b/c\\t"\nrename from é b\nrename to c\n--- /dev/null\t2026\n+++ "b/c\\t"\n@@ -0,0 +1 @@\n+é\n'],
  ["CODEOWNERS", "# all\n* @ann\n^[Docs é][2] @bo\n/src/**/a\\ b.js cy@example.com # why\n!*.md\n"],
  ["stack.txt", "Error: é\n    at async new A.café [as b] (file:///project/src/m%61in.js:2:3)\n    at eval (eval at a (C:\\x.js:1:1), <anonymous>:1:1)\ncafé/<@webpack://a/./src/main.js?v=1:2:9\n"],
  ["churn.json", JSON.stringify({ schema: "fallow-churn/v1", events: [{ path: "src/main.js", timestamp: 1767225600, added: 3, deleted: 1, author: "é@example.com" }] })],
  ["capture.json", JSON.stringify({ result: [{ url: "file:///project/src/main.js", functions: [{ functionName: "café", ranges, isBlockCoverage: true }] }], timestamp: 1.5 })],
  ["capture.json", JSON.stringify({ result: [{ url: "file:///project/out.js", functions: [{ functionName: "café", ranges }] }], "source-map-cache": { "file:///project/out.js": { lineLengths: [25, 17, 1], data: sourceMap } } })],
  ["capture.json", JSON.stringify({ "src/main.js": { path: "src/main.js", statementMap: { 0: span }, s: { 0: 1 }, fnMap: { 0: { name: "café", decl: span, loc: span } }, f: { 0: 1 } } })],
  ["a.ts", "// fallow-ignore-next-line unused-export, complexity -- é\nexport const a = 1; /* fallow-ignore-file */\n/** @example\n * ```ts\n * a(...)\n * ``` */\n"],
  ["a.long", "const a = <b c='d'>it's {`e${/[/]/.test('\\'')}`}</b>; // é\nif (a) do {} while (a ?? b); else a?.b"],
];

/** @returns {Generator<string[]>} */
function* cases() {
  const folder = join(CHECKOUT, "tests", "cases");
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".txt"))) {
    const [, ...parts] = readFileSync(join(folder, name), "utf8").split(/^-- (.+) --\n/m);
    while (parts.length > 0) yield parts.splice(0, 2);
  }
}

/** @param {string} folder */
function* tracked(folder) {
  const paths = capture("git", ["grep", "-zIl", ""], { cwd: folder, maxBuffer: Infinity }).split("\0");
  for (const path of paths.filter(Boolean)) yield [path, readFileSync(join(folder, path), "utf8")];
}

let count = 0;

/**
 * @param {string} target
 * @param {string} name
 * @param {string} text
 */
function add(target, name, text) {
  mkdirSync(join(HERE, "corpus", target), { recursive: true });
  writeFileSync(join(HERE, "corpus", target, `seed-${count++}`), `${name}\n${text.slice(0, MOST_BYTES)}`);
}

for (const files of [cases(), ...process.argv.slice(2).map(tracked)]) {
  /** @type {Map<string, number>} */
  const taken = new Map();
  for (const [path, text] of files) {
    const kind = /package\.json$|lock/.test(path) ? basename(path) : extname(path);
    taken.set(kind, (taken.get(kind) ?? 0) + 1);
    if (Number(taken.get(kind)) > MOST_OF_A_KIND) continue;
    if (SOURCE.test(path)) add("source", extname(path).slice(1), text);
    if (OF_PROJECT.test(path)) add("project", path.startsWith(".") ? path : basename(path), text);
  }
}
for (const [path, text] of SAMPLES) {
  if (path.startsWith("a.")) add("source", path.slice(2), text);
  else add("project", path, text);
}
// The fuzzer should test the versions that ship.
copyFileSync(join(CHECKOUT, "Cargo.lock"), join(HERE, "Cargo.lock"));
