// The curve of each import, with its ends spread along the sides of the nodes.

/** @typedef {import("./scene.js").Node} Node */
/** @typedef {{ x: number, y: number }} Point */
/**
 * `reach` is how far each end's tangent goes: down when above zero.
 * @typedef {import("./scene.js").Edge & { start: Point, end: Point, reach: [start: number, end: number] }} Wire
 */

const MOST_PORT_GAP = 22;

/**
 * @param {import("./scene.js").Edge[]} edges
 * @returns {Wire[]} Marked ones first, then by falling weight.
 */
function route(edges) {
  /** @type {Map<Node, Record<"top" | "bottom", { point: Point, towards: number }[]>>} */
  const ports = new Map();
  const port = (/** @type {Node} */ node, /** @type {number} */ reach, /** @type {number} */ towards) => {
    const sides = ports.get(node) ?? { top: [], bottom: [] };
    const point = { x: node.x, y: node.y + (reach > 0 ? node.height : 0) };
    ports.set(node, sides);
    sides[reach > 0 ? "bottom" : "top"].push({ point, towards });
    return point;
  };
  const wires = edges.map((edge) => {
    const { from, to } = edge;
    const drop = to.y - from.y;
    // Within a row, an import to the right bows down and one to the left bows up, so that a pair makes a loop.
    const bow = Math.sign(to.x - from.x) * Math.min(48, 22 + Math.abs(to.x - from.x) / 20);
    const half = (Math.sign(drop) * (Math.abs(drop) - from.height)) / 2;
    /** @type {[number, number]} */
    const reach = drop === 0 ? [bow, bow] : [half, -half];
    // The two ways between a pair keep to their own sides, and so do not cross.
    const lane = Math.sign(drop) / 10;
    return { ...edge, reach, start: port(from, reach[0], to.x + lane), end: port(to, reach[1], from.x + lane) };
  });
  for (const [node, sides] of ports) {
    for (const side of Object.values(sides)) {
      const gap = Math.min(MOST_PORT_GAP, (node.width - 28) / side.length);
      side.sort((a, b) => a.towards - b.towards);
      side.forEach(({ point }, at) => (point.x = node.x + node.width / 2 + (at - (side.length - 1) / 2) * gap));
    }
  }
  return wires.sort((a, b) => Number(Boolean(b.mark)) - Number(Boolean(a.mark)) || b.count - a.count);
}

module.exports = { route };
