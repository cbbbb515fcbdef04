// Draws the tiles of the map.

const { fitted } = require("../stage.js");
const { token } = require("../theme.js");
const { counted } = require("../words.js");
const { TITLE_HEIGHT } = require("./layout.js");
const { heatOf, palette } = require("./lenses.js");

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./layout.js").Tile[]} tiles
 * @param {import("./lenses.js").Lens} lens
 */
function paint(pen, tiles, lens) {
  const colours = palette(lens);
  for (const tile of tiles) {
    const { x, y, width, height, depth } = tile;
    const item = tile.rest ?? tile.item;
    if (tile.isOpen) {
      if (!tile.hasTitle) continue;
      box(pen, tile, token(depth % 2 === 0 ? "folder" : "folder-inner"), 5);
      pen.font = `600 11.5px ${token("sans")}`;
      pen.fillStyle = token(depth === 0 ? "text" : "soft");
      pen.fillText(fitted(pen, item.name, width - 12), x + 7, y + TITLE_HEIGHT / 2 + 1);
      continue;
    }
    const { fill, ink } = colours(heatOf(lens, item));
    box(pen, tile, fill, Math.min(width, height) >= 24 ? 3 : 0);
    if (width < 44 || height < 20) continue;
    const isRoomy = width >= 90 && height >= 48;
    pen.font = `${isRoomy ? "500 12px" : "10.5px"} ${token("sans")}`;
    pen.fillStyle = ink;
    const pad = isRoomy ? 8 : 4;
    pen.fillText(fitted(pen, item.name + (item.children.length > 0 ? "/" : ""), width - 2 * pad), x + pad, y + pad + 7);
    if (!isRoomy) continue;
    pen.font = `11px ${token("sans")}`;
    pen.globalAlpha = 0.75;
    pen.fillText(fitted(pen, item.file ? counted(item.lines, "line") : counted(item.members.length, "file"), width - 2 * pad), x + pad, y + pad + 23);
    pen.globalAlpha = 1;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../types.js").Rect} rect
 * @param {string} colour
 * @param {number} radius
 */
function box(pen, { x, y, width, height }, colour, radius) {
  pen.fillStyle = colour;
  if (radius === 0) return pen.fillRect(x, y, width, height);
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

module.exports = { paint };
