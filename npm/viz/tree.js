// The files as a tree of folders.

const { data } = require("./data.js");

/** @typedef {import("./types.js").Item} Item */

/** @type {Item} */
const root = { name: data.project, path: "", children: [], members: [], lines: 0 };
const byPath = new Map([["", root]]);

/** @type {(Item | undefined)[]} By the index of the file; nothing for one that is not on the map. */
const fileItems = data.files.map((file, index) => {
  if (file.off_map) return undefined;
  let item = root;
  for (const name of file.path.split("/")) {
    const path = item === root ? name : `${item.path}/${name}`;
    let child = byPath.get(path);
    if (!child) {
      child = { name, path, parent: item, children: [], members: [], lines: 0 };
      byPath.set(path, child);
      item.children.push(child);
    }
    item = child;
  }
  item.file = file;
  for (const holder of lineage(item)) {
    holder.members.push(index);
    holder.lines += file.lines;
  }
  return item;
});

// A folder that holds only another becomes one with it, as `app/src`. Parents come before their children here.
for (const [path, item] of byPath) {
  const [only] = item.children;
  if (item.parent && item.children.length === 1 && !only.file) {
    Object.assign(only, { name: `${item.name}/${only.name}`, parent: item.parent });
    item.parent.children[item.parent.children.indexOf(item)] = only;
    byPath.set(path, only);
  }
}
for (const item of byPath.values()) item.children.sort((a, b) => b.lines - a.lines);

/** @param {Item} item From the root down to it. */
function lineage(item) {
  const line = [item];
  while (line[0].parent) line.unshift(line[0].parent);
  return line;
}

/** @param {string | null} path */
const itemAt = (path) => byPath.get(path ?? "") ?? root;

/**
 * @param {string} folder
 * @param {string} path
 */
const holds = (folder, path) => folder === "" || path === folder || path.startsWith(`${folder}/`);

module.exports = { root, fileItems, lineage, itemAt, holds, allItems: () => [...new Set(byPath.values())] };
