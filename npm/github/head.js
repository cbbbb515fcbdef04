// Brings the newest commit of a default branch into a folder of its own, or removes such a folder.
"use strict";

const fs = require("node:fs");
const { join } = require("node:path");
const { Git } = require("./git.js");

const REF = "refs/fallow/head";
/** A folder of this age was left by a process that died. */
const STALE_MS = 24 * 60 * 60 * 1000;

/** @param {{ folder: string, remote: import("./git.js").Remote } | { discard: string }} request */
module.exports = async function head(request) {
  if ("discard" in request) {
    remove(request.discard);
    return null;
  }
  const { folder, remote } = request;
  // A repository may be private.
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_MS) remove(path);
  }
  const root = fs.realpathSync(fs.mkdtempSync(join(folder, "head-")));
  try {
    const git = new Git(root, remote);
    await git.init("");
    git.check(await git.fetchHead(REF));
    const [commit] = await git.lines(["rev-parse", REF]);
    return [root, commit];
  } catch (error) {
    remove(root);
    throw error;
  }
};

/** @param {string} folder */
function remove(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
}
