// What the graph shows: a folder, a file with its neighbours, or one cycle or violation. A node stands for any number
// of files, so a scene stays small however large the project is.

const { data } = require("../data.js");
const { link } = require("../route.js");
const { fileItems, holds, lineage } = require("../tree.js");
const { counted, fileName, folderName } = require("../words.js");

/** @typedef {import("../types.js").Item} Item */
/** @typedef {import("../types.js").Knot} Knot */
/**
 * @typedef {object} Group
 * @property {string} label
 * @property {string} detail
 * @property {number[]} members
 * @property {Item} [item]
 * @property {string} [address] Where opening it leads.
 * @property {boolean} [isOutside]
 */
/** @typedef {Group & import("../types.js").Rect & { knots: Record<Knot["kind"], number> }} Node */
/** @typedef {{ from: Node, to: Node, count: number, mark?: Knot["kind"] }} Edge */
/** @typedef {{ nodes: Node[], edges: Edge[], isLoop?: boolean }} Scene In a loop, each node imports the next. */

const MOST_NODES = 150;
/** Folders are opened for as long as the scene stays within this many nodes. */
const COMFORTABLE_NODES = 24;
/** A folder with this share of the files is opened even so, since closed it would hide the whole scene. */
const NEARLY_ALL = 0.8;
const MOST_LOOSE_FILES = 3;
const MOST_OUTSIDE = 6;
const MOST_NEIGHBOURS = 24;

/** @type {number[][]} For each file, those that import it. */
const importers = data.files.map(() => []);
data.files.forEach((file, from) => file.imports?.forEach((to) => importers[to].push(from)));
const neighbours = (/** @type {number} */ file) => [...importers[file], ...(data.files[file].imports ?? [])];

/**
 * @param {Item} item
 * @param {string} [base] A folder that holds it, and needs no mention.
 * @returns {Group}
 */
function ofItem(item, base = "") {
  const holder = item.parent?.path ?? "";
  const where = base === "" ? holder : holder.slice(base.length + 1);
  const detail = item.file ? where || counted(item.lines, "line") : [counted(item.members.length, "file"), where].filter(Boolean).join(" · ");
  return { label: item.name + (item.file ? "" : "/"), detail, members: item.members, item, address: link("graph", { at: item.path }) };
}

/** @param {number} index */
function ofFile(index) {
  const [item, { path }] = [fileItems[index], data.files[index]];
  return item ? ofItem(item) : { label: fileName(path), detail: folderName(path), members: [index], isOutside: true };
}

/**
 * The children of a folder, with its own files as one node where they would crowd out the folders.
 * @param {Item} folder
 * @param {Item} focus
 * @returns {Group[]}
 */
function contents(folder, focus) {
  const [files, folders] = [folder.children.filter((child) => child.file), folder.children.filter((child) => !child.file)];
  const isMostOfFocus = files.length > focus.members.length / 2;
  if (files.length <= MOST_LOOSE_FILES || folders.length === 0 || isMostOfFocus || focus.members.length <= COMFORTABLE_NODES) {
    return folder.children.map((child) => ofItem(child, focus.path));
  }
  const own = { label: `${folder.path && `${fileName(folder.path)}/`}*`, detail: counted(files.length, "file"), members: files.flatMap((file) => file.members) };
  return [...folders.map((child) => ofItem(child, focus.path)), { ...own, address: link("graph", { at: folder.path, only: "files" }) }];
}

/**
 * Keeps the groups with the most imports either way, and makes one of the others.
 * @param {Group[]} groups
 * @param {number} most
 * @param {string} noun
 * @returns {Group[]}
 */
function capped(groups, most, noun) {
  if (groups.length <= most) return groups;
  const weigh = (/** @type {Group} */ group) => group.members.reduce((sum, file) => sum + importers[file].length + (data.files[file].imports?.length ?? 0), 0);
  const ranked = groups.map((group) => ({ group, weight: weigh(group) })).sort((a, b) => b.weight - a.weight).map(({ group }) => group);
  const rest = ranked.slice(most - 1);
  return [...ranked.slice(0, most - 1), { label: counted(rest.length, noun), detail: "the least connected", members: rest.flatMap((group) => group.members) }];
}

/**
 * What the shown files have most to do with beyond them, each as the largest folder that holds none of them.
 * @param {Item} folder
 * @param {Set<number>} shown
 * @returns {Group[]}
 */
function outside(folder, shown) {
  /** @type {Map<Item, number>} */
  const counts = new Map();
  for (const file of [...shown].flatMap(neighbours)) {
    const item = shown.has(file) ? undefined : fileItems[file];
    const holder = item && lineage(item).find((step) => !holds(step.path, folder.path));
    if (holder) counts.set(holder, (counts.get(holder) ?? 0) + 1);
  }
  const closest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_OUTSIDE);
  return closest.map(([item]) => ({ ...ofItem(item), isOutside: true }));
}

/**
 * @param {Item} folder
 * @param {boolean} onlyFiles
 */
function folderScene(folder, onlyFiles) {
  let groups = onlyFiles ? folder.children.filter((child) => child.file).map((file) => ofItem(file, folder.path)) : contents(folder, folder);
  const tried = new Set();
  for (;;) {
    const closed = groups.filter(({ item }) => item && !item.file && !tried.has(item));
    const [largest] = closed.sort((a, b) => b.members.length - a.members.length);
    if (!largest?.item || groups.length > COMFORTABLE_NODES) break;
    tried.add(largest.item);
    const inner = contents(largest.item, folder);
    const share = largest.members.length / folder.members.length;
    const isWorthOpening = folder.members.length <= COMFORTABLE_NODES || share > 0.5 || groups.length < 6;
    const hasRoom = groups.length + inner.length - 1 <= COMFORTABLE_NODES;
    if (share > NEARLY_ALL || (isWorthOpening && hasRoom)) groups = groups.flatMap((group) => (group === largest ? inner : [group]));
  }
  const shown = new Set(groups.flatMap((group) => group.members));
  return connect([...capped(groups, MOST_NODES, "other"), ...outside(folder, shown)], (from, to) => shown.has(from) || shown.has(to));
}

/** @param {Item} item */
function fileScene(item) {
  const [file] = item.members;
  const crossings = data.knots.flatMap((knot) => knot.edges).filter(([from, to]) => from === file || to === file);
  const used = new Set([...(item.file?.imports ?? []), ...crossings.map(([, to]) => to)]);
  const users = new Set([...importers[file], ...crossings.map(([from]) => from)].filter((other) => !used.has(other)));
  const side = (/** @type {Set<number>} */ files) => capped([...files].filter((other) => other !== file).map(ofFile), MOST_NEIGHBOURS, "other file");
  return connect([ofItem(item), ...side(users), ...side(used)], (from, to) => from === file || to === file);
}

/** @param {Knot} knot */
function knotScene(knot) {
  const steps = new Set(knot.edges.map(String));
  const scene = connect(capped([...new Set(knot.edges.flat())].map(ofFile), MOST_NODES, "other file"), (from, to) => steps.has(`${from},${to}`));
  for (const node of scene.nodes) node.knots = { cycle: 0, violation: 0 };
  return { ...scene, isLoop: knot.edges.every(([, to], at) => to === knot.edges[(at + 1) % knot.edges.length][0]) };
}

/**
 * @param {Group[]} groups
 * @param {(from: number, to: number) => boolean} isWanted
 * @returns {Scene}
 */
function connect(groups, isWanted) {
  const nodes = groups.map((group) => ({ ...group, x: 0, y: 0, width: 0, height: 0, knots: { cycle: 0, violation: 0 } }));
  const owner = new Int32Array(data.files.length).fill(-1);
  nodes.forEach((node, at) => node.members.forEach((file) => (owner[file] = at)));
  /** @type {Map<number, Edge>} */
  const edges = new Map();
  const between = (/** @type {number} */ from, /** @type {number} */ to) => {
    if (owner[from] < 0 || owner[to] < 0 || owner[from] === owner[to] || !isWanted(from, to)) return undefined;
    const key = owner[from] * nodes.length + owner[to];
    if (!edges.has(key)) edges.set(key, { from: nodes[owner[from]], to: nodes[owner[to]], count: 0 });
    return edges.get(key);
  };
  data.files.forEach((file, from) => {
    for (const to of file.imports ?? []) {
      const edge = between(from, to);
      if (edge) edge.count++;
    }
  });
  for (const { kind, edges: steps } of data.knots) {
    for (const at of new Set(steps.map(([from]) => owner[from]))) if (at >= 0 && !nodes[at].isOutside) nodes[at].knots[kind]++;
    for (const [from, to] of steps) {
      const edge = between(from, to);
      // A violation through a barrel joins files that do not import each other directly.
      if (edge) Object.assign(edge, { count: edge.count || 1, mark: edge.mark === "violation" ? edge.mark : kind });
    }
  }
  return { nodes, edges: [...edges.values()] };
}

module.exports = { folderScene, fileScene, knotScene };
