// A stand-in for GitHub on the loopback interface: the API of pull requests, and git over HTTP from local repositories.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";

/**
 * @typedef {object} Pull
 * @property {string} repo As `owner/name`.
 * @property {number} number
 * @property {string} [dir] The repository that has its commits. All pulls of one `repo` share one.
 * @property {string} [base] A ref or hash in `dir`, resolved at each request. The default is `baseRef`.
 * @property {string} [head] The same; the default is `HEAD`.
 * @property {string} [baseRef] The default is `main`.
 * @property {string} [title]
 * @property {string} [merge] The commit that merged it.
 * @property {number} [commits] How many it has; by default, those that `base` lacks.
 * @property {string} [token] Makes the repository private to this token.
 * @property {string} [cloneUrl] In place of this server's own.
 * @property {{ status: number, headers?: Record<string, string>, body?: unknown } | "never"} [answer] In place of the API's.
 *
 * @typedef {{ method: string, path: string, authorization: string | null }} Seen
 */

/**
 * Point `GITHUB_API_URL` at `url`. It answers from this process, so run the client with `spawn`, never `spawnSync`.
 * @param {Pull[]} pulls Read at each request, so a test may add to it.
 * @returns {Promise<{ url: string, requests: Seen[], close: () => Promise<void> }>}
 */
export async function startGitHub(pulls) {
  /** @type {Seen[]} */
  const requests = [];
  const server = createServer((request, response) => {
    const { method = "GET", url: path = "/", headers } = request;
    requests.push({ method, path, authorization: headers.authorization ?? null });
    const [, apiRepo, number] = /^\/repos\/([^/]+\/[^/]+)\/pulls\/(\d+)$/.exec(path) ?? [];
    const [, gitRepo, rest] = /^\/([^/]+\/[^/]+)\.git(\/.*)$/.exec(path) ?? [];
    const ofRepo = pulls.filter(({ repo }) => repo.toLowerCase() === (apiRepo ?? gitRepo)?.toLowerCase());
    const pull = ofRepo.find((pull) => (gitRepo ? pull.dir : pull.number === Number(number)));
    const sent = tokenIn(headers.authorization);

    if (pull?.token && sent !== pull.token && (sent || gitRepo)) send(response, { status: 401, body: { message: "Bad credentials" } });
    else if (!pull || (pull.token && !sent)) send(response, { status: 404, body: { message: "Not Found" } });
    else if (gitRepo) serveGit(pull, rest, request, response);
    else if (pull.answer !== "never") send(response, pull.answer ?? { status: 200, body: describe(pull, url) });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  async function close() {
    if (!server.listening) return;
    server.close().closeAllConnections();
    await once(server, "close");
  }
  return { url, requests, close };
}

/** @param {string} authorization */
function tokenIn(authorization = "") {
  const [scheme, value] = authorization.split(" ");
  return scheme === "Basic" ? atob(value).split(":")[1] : value;
}

/**
 * @param {import("node:http").ServerResponse} response
 * @param {Exclude<Pull["answer"], "never" | undefined>} answer
 */
function send(response, { status, headers, body = {} }) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/**
 * @param {Pull} pull
 * @param {string} url
 */
function describe({ repo, number, dir, baseRef = "main", base = baseRef, head = "HEAD", title = "A change", merge, commits, cloneUrl }, url) {
  const git = (/** @type {string[]} */ ...args) => execFileSync("git", args, { cwd: dir, encoding: "utf8" }).trim();
  return {
    number,
    title,
    state: merge ? "closed" : "open",
    merged: Boolean(merge),
    merge_commit_sha: merge ? git("rev-parse", merge) : null,
    commits: commits ?? Number(git("rev-list", "--count", `${base}..${head}`)),
    base: { ref: baseRef, sha: git("rev-parse", base), repo: { full_name: repo, clone_url: cloneUrl ?? `${url}/${repo}.git` } },
    // As for a fork that has been deleted.
    head: { ref: "topic", sha: git("rev-parse", head), repo: null },
  };
}

/**
 * Hands the request to git's own CGI program, with partial clones allowed as on GitHub.
 * @param {Pull} pull
 * @param {string} rest What follows the repository in the URL.
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 */
function serveGit({ dir }, rest, request, response) {
  const [path, query = ""] = rest.split("?");
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: dir,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
    PATH_INFO: path,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const backend = spawn("git", ["-c", "uploadpack.allowFilter=true", "http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin.on("error", () => {}));
  /** @type {Buffer[]} */
  const chunks = [];
  backend.stdout.on("data", (chunk) => chunks.push(chunk));
  backend.on("close", () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf("\r\n\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(output.toString("latin1", 0, end).split("\r\n").map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4));
  });
}
