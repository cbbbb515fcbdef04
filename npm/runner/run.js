// Answers one request: from the record, or by running the example in a copy of the project.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { execute } = require("./execute.js");
const { findInterpreter } = require("./interpreters.js");
const { inScratch, readNotes } = require("./scratch.js");

/** @import { Context, Launch, Request, Run } from "./protocol.js" */

const PROJECT = inScratch("project");
const KEPT_VARIABLES = ["PATH", "SystemRoot", "PATHEXT", "ComSpec"];

/**
 * @param {Request} request
 * @param {Buffer} contents
 * @returns {Promise<Run>}
 */
async function run(request, contents) {
  const launch = findInterpreter(request);
  const version = typeof launch === "string" ? "" : launch.version;
  const id = `run-${createHash("sha256").update(`${request.key} ${version}`).digest("hex").slice(0, 16)}`;
  if (typeof launch === "string") {
    return { id, status: "not_runnable", reason: launch, stdout: "", stderr: "", duration_ms: 0, is_recorded: false };
  }
  const record = request.records && join(request.records, `${id}.json`);
  const installed = launch.installs.map((path) => (fs.existsSync(path) ? fs.statSync(path).mtimeMs : 0));
  const stamp = installed.filter(Boolean).join();
  const earlier = record && !request.fresh && readRecord(record, id, stamp);
  if (earlier) return { ...earlier, is_recorded: true };

  unpack(request, contents, launch);
  const ended = await execute(launch, { cwd: PROJECT, env: environment(launch) }, request.timeout_ms);
  /** @type {Run} */
  const result = {
    id,
    ...judge(request, ended),
    exit_code: ended.code ?? undefined,
    stdout: tidy(ended.stdout, request.root),
    stderr: tidy(withoutOurFrames(ended.stderr), request.root),
    duration_ms: ended.duration_ms,
    is_recorded: false,
  };
  result.reason &&= tidy(result.reason, request.root);
  if (record && (result.status === "passed" || result.status === "failed")) writeRecord(record, stamp, result);
  return result;
}

/**
 * @param {Request} request
 * @param {Buffer} contents
 * @param {Launch} launch
 */
function unpack({ files, links, root, plan }, contents, { compiler }) {
  const paths = [...files, ...links].map(([path]) => dirname(join(PROJECT, path)));
  for (const folder of new Set([...paths, ...["home", "tmp", "ports"].map(inScratch)])) {
    fs.mkdirSync(folder, { recursive: true });
  }
  let start = 0;
  for (const [path, length] of files) {
    const bytes = contents.subarray(start, (start += length));
    fs.writeFileSync(join(PROJECT, path), bytes, { mode: bytes.toString("latin1", 0, 2) === "#!" ? 0o755 : 0o644 });
  }
  for (const [path, target] of links) {
    try {
      fs.symlinkSync(join(PROJECT, target), join(PROJECT, path));
    } catch {
      // Windows lets few users make links. Imports do not need them.
    }
  }
  /** @type {Context} */
  const context = { root, project: PROJECT, plan, compiler };
  fs.writeFileSync(inScratch("context.json"), JSON.stringify(context));
}

/** @param {Launch} launch */
function environment(launch) {
  const [home, tmp] = [inScratch("home"), inScratch("tmp")];
  return {
    ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])),
    HOME: home,
    USERPROFILE: home,
    TMPDIR: tmp,
    TEMP: tmp,
    TMP: tmp,
    NO_COLOR: "1",
    ...launch.env,
  };
}

/**
 * @param {Request} request
 * @param {Awaited<ReturnType<typeof execute>>} ended
 * @returns {Pick<Run, "status" | "reason">}
 */
function judge({ plan, timeout_ms }, { code, signal, isLate }) {
  const { block, network, obstacle, undefined_name } = readNotes();
  const isEarlier = block !== undefined && block !== plan.blocks.at(-1)?.number;
  const earlier = `block ${block}, whose names it uses,`;
  if (isLate) return { status: "timed_out", reason: `it was stopped after ${timeout_ms} ms` };
  if (code === 0) return isEarlier ? { status: "not_runnable", reason: `${earlier} exits` } : { status: "passed" };
  if (obstacle) return { status: "not_runnable", reason: obstacle };
  if (network) return { status: "not_runnable", reason: `it needs the network (${network}), which is refused` };
  if (undefined_name) {
    const reader = isEarlier ? earlier : "it";
    return { status: "failed", reason: `${reader} reads '${undefined_name}', which no block before it defines` };
  }
  if (isEarlier) return { status: "failed", reason: `${earlier} failed` };
  return { status: "failed", reason: signal ? `it was ended by ${signal}` : undefined };
}

/** @param {string} stderr */
function withoutOurFrames(stderr) {
  const isOurs = /[ (]node:[\w/]+:\d+|locate\.next|[\\/]fallow-example-\w+[\\/]runner[\\/]/;
  const lines = stderr.split("\n").flatMap((line) => {
    if (!/^\s+at /.test(line) || !isOurs.test(line)) return [line];
    // Node opens the list of an error's properties on its last frame.
    return line.endsWith(" {") ? ["{"] : [];
  });
  // Node quotes the line that threw, which says nothing when that line is its own or ours.
  const quote = /^(node:internal\/.*|.*fallow-example-\w+[\\/]runner[\\/].*):\d+\n.*\n *\^+\n\n?/m;
  const quotedGlue = /^.*globalThis\[Symbol\.for\("blocks"\)\].*\n *\^*\n/m;
  const text = lines.join("\n").replace(quote, "").replace(quotedGlue, "");
  return text.replace(/\n*Node\.js v[\d.]+\n$/, "\n").replace(/^\n+/, "");
}

/**
 * @param {string} text
 * @param {string} root
 */
function tidy(text, root) {
  /** @type {[string, string, string][]} */
  const folders = [
    [PROJECT, "", "."],
    [dirname(PROJECT), "<scratch>/", "<scratch>"],
    [join(root), "", "."],
  ];
  for (const [folder, asPrefix, alone] of folders.filter(([path]) => dirname(path) !== path)) {
    const spellings = [pathToFileURL(folder).href, folder].map((it) => it.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = new RegExp(`(?<![\\w./-])(?:${spellings.join("|")})(?:([\\\\/])|(?![\\w-]))`, "g");
    text = text.replace(pattern, (_, separator) => (separator ? asPrefix : alone));
  }
  return text;
}

/**
 * @param {string} path
 * @param {string} id
 * @param {string} stamp
 * @returns {Run | undefined}
 */
function readRecord(path, id, stamp) {
  try {
    const record = JSON.parse(fs.readFileSync(path, "utf8"));
    return record.stamp === stamp && record.run.id === id ? record.run : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} path
 * @param {string} stamp When the dependencies were last installed.
 * @param {Run} result
 */
function writeRecord(path, stamp, result) {
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(`${path}.${process.pid}`, JSON.stringify({ stamp, run: result }), { mode: 0o600 });
    fs.renameSync(`${path}.${process.pid}`, path);
  } catch {
    // Without a record, the example only runs again.
  }
}

module.exports = { run };
