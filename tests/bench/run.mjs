// `npm run bench`: times this checkout beside the published package and prints a Markdown table.

import { existsSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";

import { AUDIT_HEADER, auditRow } from "./audit.mjs";
import { compare } from "./compare.mjs";
import { DOCS_HEADER, docsRow } from "./docs.mjs";
import { FLOOR_HEADER, floorRow } from "./floor.mjs";
import { NAVIGATION_HEADER, navigationRow } from "./navigation.mjs";
import { SECURITY_HEADER, securityRow } from "./security.mjs";
import { SERVE_HEADER, serveRows } from "./serve.mjs";
import { SESSION_HEADER, sessionRow } from "./session.mjs";
import { CHECKOUT, npm } from "./setup.mjs";
import { HEADER, row } from "./table.mjs";
import { TARGETS } from "./targets.mjs";
import { JSCPD, jscpd, ours, packageSize, published, PUBLISHED } from "./tools.mjs";

/** @type {Record<string, string[]>} */
const COMMANDS = { "dead-code": ["dead-code"], bare: [], dupes: ["dupes"], health: ["health"] };

/** The tables that take the place of the commands' own, by flag. */
const TABLES = /** @type {const} */ ([
  ["serve", SERVE_HEADER, serveRows],
  ["mcp", SESSION_HEADER, sessionRow],
  ["audit", AUDIT_HEADER, auditRow],
  ["navigation", NAVIGATION_HEADER, navigationRow],
  ["docs", DOCS_HEADER, docsRow],
  ["floor", FLOOR_HEADER, floorRow],
  ["security", SECURITY_HEADER, securityRow],
]);

const USAGE = `Usage: npm run bench -- [options] [folder...]

  --target NAME   ${Object.keys(TARGETS).join(", ")} or all; repeatable
                  (default: all, or none when a folder is given)
  --command NAME  ${Object.keys(COMMANDS).join(", ")}; repeatable (default: dead-code and bare)
  --runs N        timed runs behind each median (default: 5)
  --serve         load \`fallow serve\` with 32 clients instead; each folder needs docs
  --mcp           time a warm MCP session instead of commands
  --audit         time audits of recent commits instead; each folder must be a git repository
  --navigation    time the navigation tools over MCP instead
  --docs          time the docs commands instead, on a generated target
  --security      time security beside dead-code instead
  --floor         time start-up and bare parsing beside dead-code instead
  --wasm          time our WebAssembly engine too
  --no-build      use the engines as they are built now`;

/**
 * @template T
 * @param {Record<string, T>} choices
 * @param {string} name
 * @param {string} flag
 */
function choose(choices, name, flag) {
  if (!Object.hasOwn(choices, name)) {
    throw new Error(`${flag} ${name} is unknown. Choose from ${Object.keys(choices).join(", ")}.`);
  }
  return /** @type {T} */ (choices[name]);
}

/** @param {string} folder */
function folderTarget(folder) {
  // npm starts scripts in the checkout, and keeps the caller's folder in INIT_CWD.
  const path = resolve(process.env.INIT_CWD ?? "", folder);
  if (!existsSync(path) || !statSync(path).isDirectory()) throw new Error(`${path} is not a folder.`);
  return { name: basename(path), prepare: () => path };
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      target: { type: "string", multiple: true },
      command: { type: "string", multiple: true },
      runs: { type: "string" },
      serve: { type: "boolean" },
      mcp: { type: "boolean" },
      audit: { type: "boolean" },
      navigation: { type: "boolean" },
      docs: { type: "boolean" },
      security: { type: "boolean" },
      floor: { type: "boolean" },
      wasm: { type: "boolean" },
      "no-build": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);

  const runs = Number(values.runs ?? 5);
  if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs needs a whole number from 1, not ${values.runs}.`);
  const asked = values.target ?? (positionals.length > 0 ? [] : ["all"]);
  const targets = [
    ...asked
      .flatMap((name) => (name === "all" ? Object.keys(TARGETS) : name))
      .map((name) => ({ name, prepare: choose(TARGETS, name, "--target") })),
    ...positionals.map(folderTarget),
  ];
  const commands = (values.command ?? ["dead-code", "bare"]).map((name) => ({
    name,
    args: choose(COMMANDS, name, "--command"),
  }));

  if (!values["no-build"]) npm(["run", "build"], CHECKOUT, { showOutput: true });
  const engines = values.wasm ? [ours("native"), ours("wasm")] : [ours("native")];
  const peer = published();

  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}.`);
  console.log(`Medians of ${runs} runs. "Published" is ${PUBLISHED}, unless the row names another.\n`);
  const [flag, header = HEADER, tableRow] = TABLES.find(([name]) => values[name]) ?? [];
  console.log(header);
  for (const target of targets) {
    const folder = target.prepare();
    if (tableRow) {
      for (const tool of flag === "mcp" ? [...engines, peer] : engines) {
        console.log(await tableRow(tool, { name: target.name, folder, runs }));
      }
      continue;
    }
    for (const command of commands) {
      const peers = command.name === "dupes" ? [peer, jscpd()] : [peer];
      const { baselines, results } = await compare(peers, engines, command.args, folder, runs);
      for (const baseline of baselines) {
        const name = baseline.tool === peer ? command.name : `${command.name}, against ${JSCPD}`;
        for (const result of results) console.log(row(target.name, name, result, baseline));
      }
      for (const { tool, failure } of [...baselines, ...results]) {
        if (failure === undefined) continue;
        console.error(`${tool.name} failed on ${target.name} (${command.name}): ${failure}`);
        process.exitCode = 1;
      }
    }
  }
  console.log(`\n${packageSize()}`);
}

try {
  await main();
} catch (error) {
  console.error(`bench: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 2;
}
