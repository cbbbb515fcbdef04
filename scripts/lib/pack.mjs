// Packs the checkout as it is built now.

import { join } from "node:path";
import { npm } from "./run.mjs";

/**
 * @param {string} folder Where to put the tarball.
 * @returns {string} Its path.
 */
export function pack(folder) {
  return join(folder, npm(["pack", "--ignore-scripts", "--silent", "--pack-destination", folder]));
}
