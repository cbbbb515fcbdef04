// The curve of each import, with its ends spread along the sides of the nodes.

/** @typedef {import("./scene.js").Node} Node */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ x: number, enter: number, leave: number }} Pass */
/**
 * `reach` is how far each end's tangent goes: down when above zero. `passes` lead it between the nodes of other rows.
 * @typedef {import("./scene.js").Edge & { start: Point, end: Point, passes: Pass[], reach: [start: number, end: number] }} Wire
 */

const MOST_PORT_GAP = 22;
/** With more, the gaps between nodes would clog, so wires go straight behind them. */
const MOST_THREADED = 90;
const CLEARANCE = 5;
const LANE = 7;

/**
 * @param {import("./scene.js").Scene} scene
 * @returns {Wire[]} Marked ones first, then by falling weight.
 */
function route({ nodes, edges }) {
  /** @type {Map<Node, Record<"top" | "bottom", { point: Point, towards: number }[]>>} */
  const ports = new Map();
  const port = (/** @type {Node} */ node, /** @type {number} */ reach, /** @type {number} */ towards) => {
    const sides = ports.get(node) ?? { top: [], bottom: [] };
    const point = { x: node.x, y: node.y + (reach > 0 ? node.height : 0) };
    ports.set(node, sides);
    sides[reach > 0 ? "bottom" : "top"].push({ point, towards });
    return point;
  };
  /** @type {Wire[]} */
  const wires = edges.map((edge) => {
    const { from, to } = edge;
    const drop = to.y - from.y;
    // Within a row, an import to the right bows up and one to the left bows down, so that a pair makes a loop.
    const bow = Math.sign(from.x - to.x) * Math.min(48, 22 + Math.abs(to.x - from.x) / 20);
    const half = (Math.sign(drop) * (Math.abs(drop) - from.height)) / 2;
    /** @type {[number, number]} */
    const reach = drop === 0 ? [bow, bow] : [half, -half];
    // The two ways between a pair keep to their own sides, and so do not cross.
    const lane = Math.sign(drop) / 10;
    return { ...edge, reach, passes: [], start: port(from, reach[0], to.x + lane), end: port(to, reach[1], from.x + lane) };
  });
  for (const [node, sides] of ports) {
    for (const side of Object.values(sides)) {
      const gap = Math.min(MOST_PORT_GAP, (node.width - 28) / side.length);
      side.sort((a, b) => a.towards - b.towards);
      side.forEach(({ point }, at) => (point.x = node.x + node.width / 2 + (at - (side.length - 1) / 2) * gap));
    }
  }
  if (wires.length <= MOST_THREADED) {
    for (const y of [...new Set(nodes.map((node) => node.y))].sort((a, b) => a - b)) thread(wires, nodes.filter((node) => node.y === y));
  }
  return wires.sort((a, b) => Number(Boolean(b.mark)) - Number(Boolean(a.mark)) || b.count - a.count);
}

/**
 * Leads the wires that cross a row through its nearest gaps, side by side. Rows must come from the top.
 * @param {Wire[]} wires
 * @param {Node[]} row
 */
function thread(wires, row) {
  const [top, bottom] = [row[0].y, row[0].y + row[0].height];
  const sides = row.flatMap(({ x, width }) => [x - CLEARANCE, x + width + CLEARANCE]);
  const bounds = [-Infinity, ...sides.sort((a, b) => a - b), Infinity];
  const gaps = Array.from({ length: row.length + 1 }, (_, at) => ({ left: bounds[2 * at], right: bounds[2 * at + 1], passes: /** @type {Pass[]} */ ([]) }));
  for (const { start, end, passes } of wires) {
    const isDown = start.y < end.y;
    const [upper, lower] = isDown ? [start, end] : [end, start];
    if (upper.y >= top || lower.y <= bottom) continue;
    const above = isDown ? passes.at(-1) : passes[0];
    const from = above ? { x: above.x, y: Math.max(above.enter, above.leave) } : upper;
    const x = from.x + ((lower.x - from.x) * ((top + bottom) / 2 - from.y)) / (lower.y - from.y);
    const detour = (/** @type {(typeof gaps)[0]} */ gap) => Math.max(gap.left - x, x - gap.right);
    const pass = isDown ? { x, enter: top, leave: bottom } : { x, enter: bottom, leave: top };
    gaps.reduce((best, gap) => (detour(gap) < detour(best) ? gap : best)).passes.push(pass);
    passes.splice(isDown ? passes.length : 0, 0, pass);
  }
  for (const { left, right, passes } of gaps) {
    const lane = Math.min(LANE, (right - left) / passes.length);
    let least = left + lane / 2;
    passes.sort((a, b) => a.x - b.x).forEach((pass, at) => {
      pass.x = Math.min(Math.max(pass.x, least), right - lane * (passes.length - at - 0.5));
      least = pass.x + lane;
    });
  }
}

module.exports = { route };
