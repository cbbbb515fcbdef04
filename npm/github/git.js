// Git in one cache, with no prompts and no hooks. Settings go through the environment, so none is stored or listed.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { devNull } = require("node:os");
const { join } = require("node:path");
const { Failure } = require("./failure.js");
const { VARIABLES, basic, variable } = require("./token.js");

/** Known to git only while it fetches, so that no later reader of the cache reaches for the network. */
const REMOTE = "fallow-pulls";
/** What a hook hands down about its own repository, and what would make git log its headers. */
const DROPPED = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|(ALTERNATE_)?OBJECT_DIRECTOR.*|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|CONFIG|DEFAULT_HASH|TRACE.*|CURL_VERBOSE)$/;

const WATCH_MS = 100;

/**
 * @typedef {object} Remote
 * @property {string} clone_url
 * @property {string} token_origin The one git host that gets the token.
 * @property {boolean} allows_files Whether `clone_url` may be a folder of this machine.
 * @property {number} timeout_secs How long a transfer may stand still.
 * @property {Limits | null} limits Those of a server.
 *
 * @typedef {{ bytes: number, secs: number }} Limits For all that one job fetches.
 * @typedef {[key: string, value: string]} Setting
 * @typedef {{ ok: boolean, lines: string[], complaint: string }} Ending
 */

class Git {
  #fetchedBytes = 0;
  #fetchingMs = 0;

  /**
   * @param {string} root
   * @param {Remote} remote
   */
  constructor(root, remote) {
    this.root = root;
    this.remote = remote;
  }

  /**
   * @param {string[]} args
   * @param {{ input?: string[], settings?: Setting[], isMute?: boolean, signal?: AbortSignal }} options A signal ends git with all that it started.
   * @returns {Promise<Ending>}
   */
  run(args, { input = [], settings = [], isMute = false, signal } = {}) {
    return new Promise((resolve, reject) => {
      const detached = signal !== undefined && process.platform !== "win32";
      const child = spawn("git", args, { cwd: this.root, env: this.#environment(settings), windowsHide: true, detached });
      signal?.addEventListener("abort", () => (detached && child.pid ? process.kill(-child.pid) : child.kill()));
      let [stdout, stderr] = ["", ""];
      if (isMute) child.stdout.resume();
      else child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
      child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
      // A git that stops reading says why itself.
      child.stdin.on("error", () => {}).end(input.map((line) => `${line}\n`).join(""));
      child.on("error", () => reject(new Failure("git could not be started", "Install git 2.31 or later, and put it on the PATH.")));
      child.on("close", (code) => {
        resolve({ ok: code === 0, lines: stdout.split("\n").filter(Boolean), complaint: stderr.trim().split(/\s+/).join(" ") });
      });
    });
  }

  /**
   * As `run`, for a command that fails only in a damaged cache.
   * @param {Parameters<Git["run"]>} call
   */
  async lines(...call) {
    const { ok, lines, complaint } = await this.run(...call);
    if (!ok) throw new Error(`git ${call[0][0]} failed (${complaint})`);
    return lines;
  }

  /**
   * Commits come with their ancestors and without their trees. Trees come without their files.
   * @param {"commits" | "contents"} kind
   * @param {string[]} ids
   */
  fetch(kind, ids) {
    const filter = kind === "commits" ? "tree:0" : "blob:none";
    // To name the commits that are here would claim their trees and files too.
    /** @type {Setting[]} */
    const negotiation = kind === "commits" ? [] : [["fetch.negotiationAlgorithm", "noop"]];
    return this.#transfer([`--filter=${filter}`], ids, [...this.#partial(), ...negotiation]);
  }

  /**
   * Brings the newest commit of the default branch, with its files and without its history.
   * @param {string} ref Where it goes.
   */
  fetchHead(ref) {
    return this.#transfer(["--depth=1"], [`+HEAD:${ref}`], []);
  }

  /**
   * Throws what a failed fetch means.
   * @param {Ending | undefined} fetched
   */
  check(fetched) {
    if (!fetched || fetched.ok) return;
    const { complaint } = fetched;
    if (/Operation too slow|timed out/i.test(complaint)) {
      throw new Failure(`git received nothing for ${this.remote.timeout_secs} s`, "Try again, or raise FALLOW_GITHUB_TIMEOUT_SECS.");
    }
    const isRefused = /could not read Username|Authentication failed|error: 40[13]|not found/.test(complaint);
    const access = variable ? `Allow ${variable} to read the repository's contents.` : "Set GITHUB_TOKEN for a private repository.";
    throw new Failure(`git cannot fetch its commits (${complaint})`, isRefused ? access : "Check the network, and that git is 2.31 or later.");
  }

  /**
   * Makes the repository, in a folder that is empty.
   * @param {string} origin
   */
  async init(origin) {
    await this.lines(["init", "--quiet", "--template=", "--object-format=sha1"]);
    await this.lines(["config", "remote.origin.url", origin]);
  }

  /**
   * @param {string[]} options
   * @param {string[]} input
   * @param {Setting[]} more
   */
  async #transfer(options, input, more) {
    const args = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", ...options, "--stdin", REMOTE];
    const [{ limits }, settings] = [this.remote, [...more, ...this.#transport()]];
    if (!limits) return this.run(args, { input, settings });

    // Whatever arrives stays in a pack, so its size can be watched. A redirect could lead off the allowed hosts.
    settings.push(["fetch.unpackLimit", "1"], ["http.followRedirects", "false"]);
    const [earlier, start, stop] = [this.#packs(), Date.now(), new AbortController()];
    const arrived = () => [...this.#packs()].filter(([path]) => !earlier.has(path));
    const spent = () => [this.#fetchedBytes + arrived().reduce((sum, [, size]) => sum + size, 0), this.#fetchingMs + Date.now() - start];
    const excess = ([bytes, ms] = spent()) => {
      if (bytes > limits.bytes) return new Failure(`it is larger than ${limits.bytes / 2 ** 20} MB`, "Whoever runs the server can raise --max-repo-size.");
      if (ms > limits.secs * 1000) return new Failure(`fetching it took over ${limits.secs} s`, "Whoever runs the server can raise --fetch-timeout.");
    };
    const watch = setInterval(() => excess() && stop.abort(), WATCH_MS);
    const ending = await this.run(args, { input, settings, signal: stop.signal }).finally(() => clearInterval(watch));
    const failure = excess();
    [this.#fetchedBytes, this.#fetchingMs] = spent();
    if (!failure && !stop.signal.aborted) return ending;
    for (const [path] of arrived()) fs.rmSync(path, { force: true });
    throw failure ?? new Failure("it is too large", "Whoever runs the server can raise --max-repo-size.");
  }

  /** The size of each file in the folder of packs, by path. */
  #packs() {
    const folder = join(this.root, ".git/objects/pack");
    const paths = fs.readdirSync(folder).map((name) => join(folder, name));
    return new Map(paths.map((path) => [path, fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0]));
  }

  async isSound() {
    return (await this.run(["fsck", "--no-dangling"], { settings: this.#partial(), isMute: true })).ok;
  }

  /** @returns {Setting[]} */
  #partial() {
    return [
      [`remote.${REMOTE}.promisor`, "true"],
      [`remote.${REMOTE}.partialCloneFilter`, "blob:none"],
    ];
  }

  /** @returns {Setting[]} */
  #transport() {
    const { clone_url, token_origin, timeout_secs } = this.remote;
    /** @type {Setting[]} */
    const settings = [
      [`remote.${REMOTE}.url`, clone_url],
      // Only this version lets a client ask for any object by its id.
      ["protocol.version", "2"],
      ["credential.helper", ""],
      ["http.lowSpeedLimit", "1"],
      ["http.lowSpeedTime", String(Math.ceil(timeout_secs))],
    ];
    if (basic && URL.canParse(clone_url) && new URL(clone_url).origin === new URL(token_origin).origin) {
      // The empty value drops headers of the user's own. After a redirect, git would send ours to the new host.
      const scope = `http.${token_origin}/`;
      settings.push([`${scope}.extraHeader`, ""], [`${scope}.extraHeader`, `Authorization: Basic ${basic}`], [`${scope}.followRedirects`, "false"]);
    }
    return settings;
  }

  /** @param {Setting[]} settings */
  #environment(settings) {
    const inherited = Object.entries(process.env).filter(([name]) => !DROPPED.test(name) && !VARIABLES.includes(name));
    /** @type {Setting[]} */
    const all = [["core.hooksPath", devNull], ["core.fsmonitor", "false"], ["gc.auto", "0"], ["maintenance.auto", "false"], ["fetch.writeCommitGraph", "false"], ...settings];
    const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
    const numbered = all.flatMap(([key, value], at) => [[`GIT_CONFIG_KEY_${first + at}`, key], [`GIT_CONFIG_VALUE_${first + at}`, value]]);
    return {
      // The user's config may rewrite the URL to one for ssh.
      ...(!process.env.GIT_SSH && { GIT_SSH_COMMAND: "ssh -o BatchMode=yes" }),
      ...Object.fromEntries([...inherited, ...numbered]),
      GIT_CONFIG_COUNT: String(first + all.length),
      // Git would otherwise pass over a damaged cache, and work on a repository further up.
      GIT_DIR: `${this.root}/.git`,
      GIT_WORK_TREE: this.root,
      GIT_ALLOW_PROTOCOL: `https:http:ssh${this.remote.allows_files ? ":file" : ""}`,
      GIT_TERMINAL_PROMPT: "0",
      GIT_ASKPASS: "",
      // A config can turn these on, and have them record the settings.
      GIT_TRACE2: "0",
      GIT_TRACE2_EVENT: "0",
      GIT_TRACE2_PERF: "0",
      LC_ALL: "C",
    };
  }
}

module.exports = { Git };
