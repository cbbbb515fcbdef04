// `node tests/accuracy/docs-replay.mjs REPOSITORY COUNT COMMAND...`: finds the last commits that changed an API and its
// docs together, applies only the code of each, and prints where the sections that it edited stand in our answer.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const FIRST_PAGE = 40;
const MOST_PAGES = 4;
const MOST_SOURCES = 8;
const MOST_SECTIONS = 6;

const [repository, count, program, ...args] = process.argv.slice(2);
if (!repository || !count || !program) throw new Error("Usage: docs-replay.mjs REPOSITORY COUNT COMMAND...");

const folder = mkdtempSync(join(tmpdir(), "fallow-docs-"));
/** @param {string[]} words */
const git = (...words) => execFileSync("git", ["-C", folder, ...words], { encoding: "utf8", maxBuffer: Infinity });

/** @param {string} path */
const isPage = (path) => /\.mdx?$/.test(path) && !/change|migrat|blog|release|compatib/i.test(path);
/** @param {string} path */
const isSource = (path) => /\.(tsx?|py)$/.test(path) && !/test|spec|example|playground|docs|bench|scripts|play\.ts/.test(path);

/**
 * The lines that a commit takes out or puts in, in runs; `at` is the first line taken out, or the one before those put in.
 * @param {string} hash
 * @param {string} path
 */
function hunksOf(hash, path) {
  const runs = git("diff", "--unified=0", "--ignore-all-space", `${hash}^`, hash, "--", path).split(/^@@ -/m).slice(1);
  return runs.map((run) => {
    const lines = run.split("\n").slice(1);
    /** @param {string} mark */
    const marked = (mark) => lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
    return { path, at: Number.parseInt(run), old: marked("-"), added: marked("+") };
  });
}

/**
 * The names that changed lines declare: exports, functions, methods, keys of types and annotated parameters.
 * @param {string[]} lines
 */
function declaredIn(lines) {
  const declaration = /^\s*(?:export (?:async )?\w+ (\w+)|(?:async )?def (\w+)|(?:readonly )?(\w+)\?[:(]|(\w+)(?:<.*>)?\(.*\):|(\w+): [\w.[\]| ]+(?: = .*,|;)?$)/;
  return lines.flatMap((line) => declaration.exec(line)?.slice(1).find(Boolean) ?? []).filter((name) => name.length > 3);
}

/**
 * The edits to sections that were there before, if they name something whose declaration the commit changes.
 * @param {string} hash
 * @param {string[]} paths
 */
function editsOf(hash, paths) {
  const [pages, sources] = [paths.filter(isPage), paths.filter(isSource)];
  if (pages.length === 0 || pages.length > MOST_PAGES || sources.length === 0 || sources.length > MOST_SOURCES) return [];
  const names = new Set(declaredIn(sources.flatMap((path) => hunksOf(hash, path)).flatMap(({ old, added }) => [...old, ...added])));
  /** @param {ReturnType<typeof hunksOf>[number]} hunk */
  const isNewSection = ({ old, added }) => old.length === 0 && /^#+ /.test(added.find((line) => line.trim()) ?? "# ");
  const edits = pages.flatMap((path) => hunksOf(hash, path)).filter((hunk) => !isNewSection(hunk));
  return edits.filter(({ old, added }) => [...old, ...added].join(" ").split(/\W+/).some((word) => names.has(word)));
}

/**
 * The same commit with the pages of its parent.
 * @param {string} hash
 */
function withoutDocs(hash) {
  git("read-tree", hash);
  git("reset", "--quiet", `${hash}^`, "--", "*.md", "*.mdx");
  const who = ["-c", "user.name=Replay", "-c", "user.email=replay@example.com"];
  return git(...who, "commit-tree", git("write-tree").trim(), "-p", `${hash}^`, "-m", "Code").trim();
}

/**
 * The place in our answer of each section that holds an edit; `undefined` where it is not named.
 * @param {string} hash
 * @param {ReturnType<typeof editsOf>} edits
 */
function placesOf(hash, edits) {
  const words = ["docs", "impact", "--root", folder, "--base", `${hash}^`, "--head", withoutDocs(hash), "--limit", "100000"];
  const printed = execFileSync(String(program), [...args, ...words, "--format", "json", "--quiet"], { encoding: "utf8", maxBuffer: Infinity });
  /** @type {{ path: string, line: number, end_line: number }[]} */
  const sections = JSON.parse(printed).sections;
  /** @type {Map<string, number | undefined>} */
  const places = new Map();
  for (const { path, at } of edits) {
    const heading = git("show", `${hash}^:${path}`).split("\n").slice(0, at).findLastIndex((line) => /^#+ /.test(line)) + 1;
    const place = sections.findIndex((it) => it.path === path && it.line <= at && at <= it.end_line);
    places.set(`${path}:${heading}`, place < 0 ? undefined : place + 1);
  }
  return { places, total: sections.length };
}

try {
  git("clone", "--quiet", "--shared", "--no-checkout", resolve(repository), ".");
  const tally = { commits: 0, all: 0, some: 0, sections: 0, named: 0, inFirstTen: 0 };
  const log = git("log", "--no-merges", "--max-count=4000", "--diff-filter=M", "--name-only", "--format=%x00%h %s");
  for (const [title = "", ...paths] of log.split("\0").slice(1).map((commit) => commit.split("\n"))) {
    if (tally.commits >= Number(count)) break;
    const hash = title.slice(0, title.indexOf(" "));
    const edits = editsOf(hash, paths);
    if (edits.length === 0 || edits.length > 2 * MOST_SECTIONS) continue;
    const { places, total } = placesOf(hash, edits);
    const named = [...places.values()].filter((place) => place !== undefined).filter((place) => place <= FIRST_PAGE);
    console.log(`${named.length === places.size ? "all " : named.length > 0 ? "some" : "none"} ${title}`);
    for (const [section, place] of places) console.log(`     ${section}: ${place ?? "not"} of ${total}`);
    tally.commits += 1;
    tally.all += Number(named.length === places.size);
    tally.some += Number(named.length > 0);
    tally.sections += places.size;
    tally.named += named.length;
    tally.inFirstTen += named.filter((place) => place <= 10).length;
  }
  console.log(JSON.stringify(tally));
} finally {
  rmSync(folder, { recursive: true });
}
