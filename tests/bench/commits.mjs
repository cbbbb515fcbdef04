// Walks through the last commits of a repository, in a temporary clone.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * Each commit is checked out in `folder` until the next is asked for. The newest comes first.
 * @param {string} repository
 * @param {number} count
 */
export function* lastCommits(repository, count) {
  const folder = mkdtempSync(join(tmpdir(), "fallow-commits-"));
  /** @param {string[]} words */
  const git = (...words) => execFileSync("git", ["-C", folder, ...words], { encoding: "utf8" }).trim();
  try {
    git("clone", "--quiet", "--shared", "--no-checkout", resolve(repository), ".");
    for (const title of git("log", "--first-parent", `--max-count=${count}`, "--format=%h %s").split("\n")) {
      const hash = title.slice(0, title.indexOf(" "));
      git("update-ref", "--no-deref", "HEAD", hash);
      git("read-tree", "--reset", hash);
      git("clean", "--quiet", "--force", "-d");
      // This goes on past a file that the repository lacks, as a partial copy may lack its large ones.
      spawnSync("git", ["-C", folder, "checkout-index", "--all", "--force", "-u"]);
      yield { title, folder, files: git("diff-tree", "-r", "--name-only", "HEAD~1", "HEAD").split("\n").length };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
