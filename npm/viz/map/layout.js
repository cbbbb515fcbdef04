// Lays a folder out as nested tiles. What would be too small to see is one tile, so the screen bounds their number.

const { squarify } = require("./squarify.js");

/** @typedef {import("../types.js").Item} Item */
/** @typedef {import("../types.js").Rect} Rect */
/**
 * An open folder is followed by its contents. `rest` is the smallest of a folder's children, which share the tile.
 * @typedef {Rect & { item: Item, depth: number, isOpen: boolean, hasTitle: boolean, rest?: Item }} Tile
 */

const TITLE_HEIGHT = 20;
const SMALLEST_OPEN_AREA = 1500;
const SMALLEST_TILE_AREA = 30;

/** An empty file gets some room too. */
const weight = (/** @type {Item} */ item) => Math.max(item.lines, item.members.length);

/**
 * @param {Item} folder
 * @param {Rect} rect
 */
function layOut(folder, rect) {
  /** @type {Tile[]} */
  const tiles = [];
  place(folder, rect, 0, tiles);
  return tiles;
}

/**
 * @param {Item} folder
 * @param {Rect} rect
 * @param {number} depth
 * @param {Tile[]} tiles
 */
function place(folder, rect, depth, tiles) {
  const least = (SMALLEST_TILE_AREA * weight(folder)) / (rect.width * rect.height);
  const small = folder.children.filter((child) => weight(child) < least);
  const rest = small.length > 1 ? gather(folder, small) : undefined;
  const shown = rest ? [...folder.children.filter((child) => weight(child) >= least), rest] : folder.children;
  squarify(shown.map(weight), rect).forEach((box, at) => {
    const item = shown[at];
    // Whole pixels keep the edges sharp and the gaps even.
    const gap = item.file || depth > 1 ? 1 : 2;
    const [x, y] = [Math.round(box.x), Math.round(box.y)];
    const [width, height] = [Math.round(box.x + box.width) - x - gap, Math.round(box.y + box.height) - y - gap].map((size) => Math.max(size, 1));
    const isOpen = item.children.length > 0 && Math.min(width, height) >= 20 && width * height >= SMALLEST_OPEN_AREA;
    const hasTitle = isOpen && width >= 56 && height >= 42;
    tiles.push({ x, y, width, height, item: item === rest ? folder : item, depth, isOpen, hasTitle, rest: item === rest ? rest : undefined });
    if (!isOpen) return;
    const pad = hasTitle ? 3 : 0;
    const top = hasTitle ? TITLE_HEIGHT : 0;
    place(item, { x: x + pad, y: y + top, width: width - 2 * pad + 1, height: height - top - pad + 1 }, depth + 1, tiles);
  });
}

/**
 * @param {Item} folder
 * @param {Item[]} items
 * @returns {Item}
 */
function gather(folder, items) {
  const members = items.flatMap((item) => item.members);
  const lines = items.reduce((sum, item) => sum + item.lines, 0);
  return { name: "small files", path: folder.path, children: [], members, lines };
}

module.exports = { layOut, TITLE_HEIGHT };
