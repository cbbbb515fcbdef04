// The projects that the benchmark brings along. Each function returns the project's folder.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { monorepo } from "./monorepo.mjs";
import { npm, stored } from "./setup.mjs";

/** @type {Record<string, () => string>} */
export const TARGETS = {
  "generated-2000": () => generated(2000),
  "generated-20000": () => generated(20_000),
  rxjs: () => sourcesOf("rxjs@7.8.2"),
  effect: () => sourcesOf("effect@3.19.0"),
};

/** @param {number} size */
function generated(size) {
  // The name changes with the generator, so a stored project is never stale.
  const generator = ["monorepo.mjs", "code.mjs"].map((file) => readFileSync(new URL(file, import.meta.url)));
  const version = createHash("sha256").update(Buffer.concat(generator)).digest("hex").slice(0, 8);
  return stored(`generated-${size}-${version}`, (draft) => {
    for (const [path, text] of monorepo(size)) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), text);
    }
  });
}

/**
 * Leaves the package's built files out, so both tools see the same sources whatever they ignore.
 * @param {string} spec
 */
function sourcesOf(spec) {
  return stored(spec, (draft) => {
    const [{ filename }] = JSON.parse(npm(["pack", spec, "--json"], draft));
    execFileSync("tar", ["-xzf", filename, "--strip-components=1", "package/src", "package/package.json"], {
      cwd: draft,
    });
    rmSync(join(draft, filename));
  });
}
