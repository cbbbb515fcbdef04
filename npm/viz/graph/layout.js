// Puts nodes in rows so that imports point down, after Sugiyama: an order that few edges oppose, layers, then sweeps
// that move each node towards its neighbours.

/** @typedef {import("./scene.js").Node} Node */
/** @typedef {import("./scene.js").Edge} Edge */

const NODE = { width: 156, height: 44 };
const GAP = { x: 18, least: 44, most: 110 };
const SWEEPS = 12;
const LONGEST_RING = 16;

/**
 * Sets the box of each node.
 * @param {import("./scene.js").Scene} scene
 * @param {{ width: number, height: number }} room The shape to aim for.
 * @returns {{ width: number, height: number }} The size of the drawing, which is centred on x = 0 and starts at y = 0.
 */
function layOut({ nodes, edges, isLoop }, room) {
  if (isLoop && nodes.length <= LONGEST_RING) return ring(nodes);
  /** @type {Map<Node, Edge[]>} */
  const touching = new Map(nodes.map((node) => [node, []]));
  for (const edge of edges) for (const end of [edge.from, edge.to]) touching.get(end)?.push(edge);
  const edgesOf = (/** @type {Node} */ node) => touching.get(node) ?? [];
  const [pitchX, pitchY] = [NODE.width + GAP.x, NODE.height + GAP.least];
  // Rows are never all full, so there is room for half as many nodes again.
  const scale = Math.min(1, Math.sqrt((room.width * room.height) / (1.5 * nodes.length * pitchX * pitchY)));
  const [columns, mostRows] = [room.width / pitchX, room.height / pitchY].map((count) => Math.max(3, Math.floor(count / scale)));

  const loose = split(nodes.filter((node) => edgesOf(node).length === 0), columns);
  const layered = layers(order(nodes.filter((node) => edgesOf(node).length > 0), edgesOf), edgesOf);
  const rows = [...merge(layered.flatMap((layer) => split(layer, columns)), columns, mostRows - loose.length), ...loose];
  const gap = Math.max(GAP.least, Math.min(GAP.most, (room.height / scale - rows.length * NODE.height) / Math.max(1, rows.length - 1)));
  rows.forEach((row, at) => {
    for (const node of row) Object.assign(node, NODE, { y: at * (NODE.height + gap) });
    spread(row, columns);
  });
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 === 0 ? rows : rows.toReversed()) {
      const pull = new Map(row.map((node) => [node, centreOfNeighbours(node, edgesOf(node))]));
      row.sort((a, b) => (pull.get(a) ?? 0) - (pull.get(b) ?? 0));
      spread(row, edgesOf(row[0]).length > 0 ? columns : row.length, pull);
    }
  }
  const [left, right] = [Math.min(...nodes.map((node) => node.x)), Math.max(...nodes.map((node) => node.x + NODE.width))];
  for (const node of nodes) node.x -= (left + right) / 2;
  return { width: right - left, height: rows.length * (NODE.height + gap) - gap };
}

/**
 * Clockwise from the top.
 * @param {Node[]} nodes
 */
function ring(nodes) {
  const pitch = NODE.height + (nodes.length > 8 ? GAP.least : GAP.most);
  const radius = NODE.width * Math.min(2, 0.4 + nodes.length / 6);
  nodes.forEach((node, at) => {
    const x = radius * Math.sin((2 * Math.PI * at) / nodes.length) - NODE.width / 2;
    const isBeside = nodes.length % 2 === 1 && Math.abs(at - nodes.length / 2) < 1 && at > 0;
    Object.assign(node, NODE, { x: x + (isBeside ? Math.sign(nodes.length / 2 - at) * 2 * GAP.x : 0), y: Math.min(at, nodes.length - at) * pitch });
  });
  return { width: 2 * radius + NODE.width, height: Math.floor(nodes.length / 2) * pitch + NODE.height };
}

/**
 * The greedy order of Eades, Lin and Smyth, by weight: the few imports that point back are the likely mistakes.
 * @param {Node[]} nodes
 * @param {(node: Node) => Edge[]} edgesOf
 */
function order(nodes, edgesOf) {
  const weights = new Map(nodes.map((node) => [node, { out: 0, in: 0 }]));
  const adjust = (/** @type {Edge} */ { from, to, count }, /** @type {number} */ sign) => {
    const [source, target] = [weights.get(from), weights.get(to)];
    if (source) source.out += sign * count;
    if (target) target.in += sign * count;
  };
  for (const node of nodes) for (const edge of edgesOf(node)) if (edge.from === node) adjust(edge, 1);
  /** @type {[Node[], Node[]]} */
  const [head, tail] = [[], []];
  while (weights.size > 0) {
    const left = [...weights];
    const sink = left.find(([, weight]) => weight.out === 0);
    const [node] = sink ?? left.reduce((best, next) => (next[1].in * best[1].out < best[1].in * next[1].out ? next : best));
    weights.delete(node);
    (sink ? tail : head).push(node);
    for (const edge of edgesOf(node)) adjust(edge, -1);
  }
  return [...head, ...tail.toReversed()];
}

/**
 * @param {Node[]} ordered
 * @param {(node: Node) => Edge[]} edgesOf
 */
function layers(ordered, edgesOf) {
  /** @type {Map<Node, number>} */
  const depths = new Map();
  const others = (/** @type {Node} */ node) => edgesOf(node).flatMap(({ from, to }) => depths.get(from === node ? to : from) ?? []);
  for (const node of ordered) depths.set(node, Math.max(-1, ...others(node)) + 1);
  // What nothing imports sits just above the first thing that it imports.
  for (const node of ordered) if (depths.get(node) === 0) depths.set(node, Math.min(...others(node)) - 1);
  const used = [...new Set(depths.values())].sort((a, b) => a - b);
  return used.map((depth) => ordered.filter((node) => depths.get(node) === depth));
}

/**
 * Rows of nearly equal length.
 * @param {Node[]} nodes
 * @param {number} columns
 */
function split(nodes, columns) {
  const count = Math.ceil(nodes.length / columns);
  const edge = (/** @type {number} */ row) => Math.round((row * nodes.length) / count);
  return Array.from({ length: count }, (_, row) => nodes.slice(edge(row), edge(row + 1)));
}

/**
 * Joins the shortest neighbouring rows, since tangled code has nearly as many layers as files.
 * @param {Node[][]} rows
 * @param {number} columns
 * @param {number} most
 */
function merge(rows, columns, most) {
  while (rows.length > Math.max(most, 1)) {
    const sizes = rows.slice(1).map((row, at) => rows[at].length + row.length);
    const least = Math.min(...sizes);
    if (least > columns) break;
    const at = sizes.indexOf(least);
    rows.splice(at, 2, [...rows[at], ...rows[at + 1]]);
  }
  return rows;
}

/**
 * @param {Node} node
 * @param {Edge[]} edges
 */
function centreOfNeighbours(node, edges) {
  const total = edges.reduce((sum, { from, to }) => sum + (from === node ? to : from).x, 0);
  return edges.length > 0 ? total / edges.length : node.x;
}

/**
 * Spaces a row evenly, as near to where its nodes are pulled as the width allows.
 * @param {Node[]} row
 * @param {number} columns
 * @param {Map<Node, number>} [pull]
 */
function spread(row, columns, pull) {
  const pitch = (NODE.width + GAP.x) * Math.min(1.6, columns / row.length);
  const slack = (columns * (NODE.width + GAP.x) - row.length * pitch) / 2;
  const wanted = row.reduce((sum, node) => sum + (pull?.get(node) ?? 0), 0) / row.length;
  const centre = Math.max(-slack, Math.min(slack, wanted));
  row.forEach((node, at) => (node.x = centre + (at - (row.length - 1) / 2) * pitch));
}

module.exports = { layOut };
