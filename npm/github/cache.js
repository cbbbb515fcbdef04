// Brings a pull request into the cache of its repository: a partial clone with an empty work tree.
//
// It holds the commits of the whole history, which are small and give an exact merge base, and the files of only the
// two commits that are compared. Nothing is ever taken out, so a reader needs no lock.
"use strict";

const fs = require("node:fs");
const { dirname } = require("node:path");
const { Failure } = require("./failure.js");
const { Git } = require("./git.js");
const { withLock } = require("./lock.js");

/**
 * @typedef {object} Request
 * @property {string} root
 * @property {string} head_file Where the head is noted, once all is there.
 * @property {string} origin What the cache calls its origin.
 * @property {import("./git.js").Remote} remote
 * @property {string} base
 * @property {string} head
 * @property {string | null} merge The commit that merged it, or that tries to.
 * @property {number | null} commits How many it has.
 */

/**
 * @param {Request} request
 * @returns {Promise<string>} The commit at which the pull request's own change starts.
 */
module.exports = async function bring(request) {
  const { root } = request;
  const git = new Git(root, request.remote);
  try {
    // A repository may be private.
    fs.mkdirSync(dirname(root), { recursive: true, mode: 0o700 });
    return await withLock(`${root}+lock`, async () => {
      if (fs.existsSync(root)) {
        try {
          return await fill(git, request);
        } catch (error) {
          if (error instanceof Failure && (await git.isSound())) throw error;
        }
      }
      await create(git, request.origin);
      return await fill(git, request);
    });
  } catch (error) {
    if (error instanceof Failure) throw error;
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new Failure(`the cache in ${root} cannot be used: ${code ?? message}`, "Set FALLOW_CACHE_DIR to a folder that you can write to.");
  }
};

/**
 * @param {Git} git
 * @param {string} origin
 */
async function create(git, origin) {
  fs.rmSync(git.root, { recursive: true, force: true });
  fs.mkdirSync(git.root);
  await git.init(origin);
}

/**
 * @param {Git} git
 * @param {Request} request
 */
async function fill(git, request) {
  const { base, head, head_file } = request;
  git.check(await getCommits(git, [base, head]));
  const start = await startOf(git, request);
  await getContents(git, [start, head]);
  fs.writeFileSync(`${head_file}.new`, head);
  fs.renameSync(`${head_file}.new`, head_file);
  return start;
}

/**
 * A ref marks each commit that came with all its ancestors, and tells the server what it need not send.
 * @param {Git} git
 * @param {string[]} ids
 */
async function getCommits(git, ids) {
  const here = await git.lines(["for-each-ref", "--format=%(objectname)", "refs/fallow/"]);
  const wanted = [...new Set(ids)].filter((id) => !here.includes(id));
  if (wanted.length === 0) return undefined;
  const ending = await git.fetch("commits", wanted);
  if (ending.ok) await git.lines(["update-ref", "--stdin"], { input: wanted.map((id) => `update refs/fallow/${id} ${id}`) });
  return ending;
}

/**
 * The API's base may be older than what the branch has merged from it since, or may hold the branch itself. The count
 * of commits shows either, and then the base is taken as it was at the merge.
 * @param {Git} git
 * @param {Request} request
 */
async function startOf(git, { base, head, merge, commits }) {
  const forkFrom = async (/** @type {string} */ other) => (await git.run(["merge-base", other, head])).lines.at(0);
  const countFrom = async (/** @type {string} */ start) => Number(await git.lines(["rev-list", "--count", `${start}..${head}`]));
  const fits = async (/** @type {string} */ start) => start !== head && (!commits || (await countFrom(start)) === commits);

  const start = await forkFrom(base);
  if (!start) throw new Failure("its head and its base have no common ancestor", "Compare two refs of a local checkout instead.");
  if (await fits(start)) return start;
  // GitHub drops the trial merge of an open pull request, so this fetch may fail.
  const atMerge = merge && (await getCommits(git, [merge]))?.ok !== false && (await forkFrom(`${merge}^`));
  if (atMerge && (await fits(atMerge))) return atMerge;
  // A fast-forward leaves no merge to go by.
  return (start === head && commits && (await forkFrom(`${head}~${commits}`))) || start;
}

/**
 * @param {Git} git
 * @param {string[]} commits
 */
async function getContents(git, commits) {
  const list = () => git.lines(["rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", ...commits]);
  const missingOf = (/** @type {string[]} */ ids) => ids.filter((id) => id.startsWith("?")).map((id) => id.slice(1));
  let objects = await list();
  // First the trees, which then name the files.
  for (let round = 0; round < 2 && missingOf(objects).length > 0; round++) {
    git.check(await git.fetch("contents", missingOf(objects)));
    objects = await list();
  }
  if (missingOf(objects).length > 0) throw new Error("git did not bring every file");
  // Only reading an object shows that it is whole.
  const { ok, complaint } = await git.run(["cat-file", "--batch"], { input: objects, isMute: true });
  if (!ok || /\b(error|fatal):/.test(complaint)) throw new Error(`git cannot read its files (${complaint})`);
}
