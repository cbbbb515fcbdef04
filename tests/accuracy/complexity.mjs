// Compares the complexity of every function in a folder with ESLint's `complexity` rule and eslint-plugin-sonarjs.
//
//   node tests/accuracy/complexity.mjs FOLDER FALLOW [ARGUMENTS...]
//
// Each difference must equal what the definitions in docs/health.md predict, or the run fails.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { npm, stored } from "../bench/setup.mjs";

const PEERS = ["eslint@9.39.5", "eslint-plugin-sonarjs@3.0.7", "@typescript-eslint/parser@8.77.0", "typescript@5.9.3"];

/** The constructs that cost more the deeper they are. */
const NESTED =
  "IfStatement, ConditionalExpression, SwitchStatement, CatchClause, " +
  "ForStatement, ForInStatement, ForOfStatement, WhileStatement, DoWhileStatement";

/** @typedef {{ cyclomatic: number, cognitive: number }} Scores */
/** @typedef {{ leaked: number, theirs: Scores, causes: [keyof Scores, string, number][] }} Measured */

const [folder, program, ...programArguments] = process.argv.slice(2);
if (!folder || !program) throw new Error("Usage: node tests/accuracy/complexity.mjs FOLDER FALLOW [ARGUMENTS...]");

const peers = stored(`complexity-${PEERS.join("+").replaceAll("/", "-")}`, (draft) => {
  writeFileSync(join(draft, "package.json"), "{}");
  npm(["install", "--no-audit", "--no-fund", ...PEERS], draft);
});
const require = createRequire(join(peers, "package.json"));
const rules = {
  cyclomatic: require("eslint/use-at-your-own-risk").builtinRules.get("complexity"),
  cognitive: require("eslint-plugin-sonarjs").rules["cognitive-complexity"],
};

/**
 * The operators of a condition from left to right.
 * @param {any} node
 * @returns {string[]}
 */
const operators = (node) =>
  node.type === "LogicalExpression" ? [...operators(node.left), node.operator, ...operators(node.right)] : [];

/**
 * Runs both rules, and notes the constructs that they count differently from us.
 * @param {string} path
 */
function measure(path) {
  /** @type {Map<any, Measured>} */
  const functions = new Map();
  /** @type {(node: any) => any} */
  const holder = (node) => {
    const isField = node.parent?.type === "PropertyDefinition" && node.parent.value === node;
    if (functions.has(node)) return node;
    return isField || node.type === "StaticBlock" || !node.parent ? null : holder(node.parent);
  };
  /** @type {(node: any, metric: keyof Scores, cause: string, points: number) => void} */
  const note = (node, metric, cause, points) => {
    if (points !== 0) functions.get(holder(node))?.causes.push([metric, cause, points]);
  };
  const definitions = {
    /** @param {any} node */
    ":function"(node) {
      functions.set(node, { leaked: 0, theirs: { cyclomatic: 1, cognitive: 0 }, causes: [] });
    },
    // sonarjs never leaves the level of a function that is a branch of `? :`, so all that follows lies one deeper.
    /** @param {any} node */
    "ConditionalExpression > :function:not(.test):exit"(node) {
      const outer = functions.get(holder(node.parent));
      if (outer) outer.leaked += 1;
    },
    /** @param {any} node */
    [NESTED](node) {
      if (node.parent.type === "IfStatement" && node.parent.alternate === node && node.type === "IfStatement") return;
      note(node, "cognitive", "a level that sonarjs fails to leave", -(functions.get(holder(node))?.leaked ?? 0));
    },
    /** @param {any} node */
    AssignmentPattern: (node) => note(node, "cyclomatic", "a default value", -1),
    /** @param {any} node */
    ChainExpression(node) {
      let links = 0;
      for (let part = node.expression; part && part.type !== "ChainExpression"; ) {
        links += part.optional ? 1 : 0;
        if (part.type === "TSNonNullExpression") part = part.expression;
        else part = part.type === "CallExpression" ? part.callee : part.object;
      }
      note(node, "cyclomatic", "several `?.` in one chain", 1 - links);
    },
    /** @param {any} node */
    LogicalExpression(node) {
      if (node.parent.type === "LogicalExpression") return;
      const runs = operators(node).filter((operator, at, all) => operator !== all[at - 1]);
      const isMarkup = node.parent.type === "JSXExpressionContainer" && runs.length === 1;
      const free = isMarkup ? runs : runs.filter((operator) => operator !== "&&");
      note(node, "cognitive", isMarkup ? "a condition in JSX" : "a run of `||` or `??`", free.length);
    },
  };

  /** @type {(metric: keyof Scores) => any} */
  const listening = (metric) => ({
    meta: rules[metric].meta,
    /** @param {any} context */
    create(context) {
      /** @param {any} problem */
      const report = ({ node, loc, data, message }) => {
        const text = message ?? data.message;
        const score = Number(data?.complexity ?? data?.complexityAmount ?? /from (\d+) to/.exec(text)?.[1]);
        const found = metric === "cyclomatic" ? node : functionAt(context.sourceCode, loc.start);
        const isFunction = metric === "cognitive" || !/^class /i.test(data.name);
        const measured = functions.get(found);
        if (measured && isFunction) measured.theirs[metric] = score;
      };
      return rules[metric].create(Object.create(context, { report: { value: report } }));
    },
  });
  const [cyclomatic, cognitive] = [listening("cyclomatic"), listening("cognitive")];
  const plugin = { rules: { definitions: { create: () => definitions }, cyclomatic, cognitive } };
  const config = {
    files: ["**/*.*"],
    languageOptions: { parser: require("@typescript-eslint/parser") },
    linterOptions: { noInlineConfig: true },
    plugins: { peer: plugin },
    rules: { "peer/definitions": 2, "peer/cyclomatic": [2, 0], "peer/cognitive": [2, 0] },
  };
  new (require("eslint").Linter)().verify(readFileSync(join(folder, path), "utf8"), config, path);
  return [...functions].sort(([a], [b]) => a.range[0] - b.range[0]).map(([, measured]) => measured);
}

/**
 * sonarjs points at a function's name, its keyword or its arrow, or at the key of a method.
 * @param {any} sourceCode
 * @param {{ line: number, column: number }} position
 */
function functionAt(sourceCode, position) {
  let node = sourceCode.getNodeByRangeIndex(sourceCode.getIndexFromLoc(position));
  while (!/Function/.test(node.type) && !/Function/.test(node.value?.type)) node = node.parent;
  return /Function/.test(node.type) ? node : node.value;
}

const command = ["health", "--root", folder, "--complexity", "--max-cyclomatic", "0", "--report-only", "-f", "json"];
const report = execFileSync(program, [...programArguments, ...command], { encoding: "utf8", maxBuffer: 2 ** 30 });
/** @type {(Scores & { path: string, name: string, line: number, col: number })[]} */
const ours = JSON.parse(report).findings;
ours.sort((a, b) => a.line - b.line || a.col - b.col);

/** @type {Record<string, number>} */
const tally = {};
/** @param {string} what */
const count = (what) => (tally[what] = (tally[what] ?? 0) + 1);
/** @param {string} complaint */
function fail(complaint) {
  console.error(complaint);
  process.exitCode = 1;
  count("unexplained");
}

const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
for (const path of paths.filter((name) => /\.[cm]?[jt]sx?$/.test(name) && !name.includes("node_modules/"))) {
  const [theirs, own] = [measure(path), ours.filter((finding) => finding.path === path)];
  if (theirs.length !== own.length) {
    fail(`${path}: ${own.length} functions, and ESLint has ${theirs.length}`);
    continue;
  }
  for (const [at, finding] of own.entries()) {
    count("all functions");
    for (const metric of /** @type {const} */ (["cyclomatic", "cognitive"])) {
      const causes = theirs[at].causes.filter(([of]) => of === metric);
      const expected = causes.reduce((sum, [, , points]) => sum + points, theirs[at].theirs[metric]);
      const names = ["definition", ...new Set(causes.map(([, name]) => name))];
      if (finding[metric] !== expected) fail(`${path}:${finding.line}: ${metric} ${finding[metric]}, not ${expected}`);
      else if (causes.length === 0) count(`${metric}: equal`);
      else for (const name of names) count(`${metric}: differs by ${name}`);
    }
  }
}
for (const what of Object.keys(tally).sort()) console.log(`${String(tally[what]).padStart(6)}  ${what}`);
