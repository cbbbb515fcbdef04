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
      pen.font = `${depth === 0 ? "600 11.5px" : "500 10.5px"} ${token("sans")}`;
      pen.fillStyle = token(depth === 0 ? "text" : "soft");
      pen.fillText(fitted(pen, pen.measureText(item.name).width > width - 8 ? item.name.split("/")[0] : item.name, width - 8), x + 5, y + TITLE_HEIGHT / 2 + 1);
      continue;
    }
    const heat = heatOf(lens, item);
    const { fill, ink } = colours(heat);
    box(pen, tile, fill, Math.min(width, height) >= 24 ? 3 : 0);
    pen.fillStyle = ink;
    if (width >= 44 && height >= 20) label(pen, tile, item, heat > 0);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../types.js").Rect} rect
 * @param {import("../types.js").Item} item
 * @param {boolean} matters
 */
function label(pen, { x, y, width, height }, item, matters) {
  const isRoomy = width >= 90 && height >= 48;
  const [pad, leading] = isRoomy ? [8, 15] : [4, 12];
  const [room, rows] = [width - 2 * pad, Math.floor((height - 2 * pad) / leading)];
  pen.font = `${isRoomy ? "500 12px" : "10px"} ${token("sans")}`;
  const lines = wrapped(pen, item.name + (item.children.length > 0 ? "/" : ""), room);
  // On a small tile, a stump of a name says little and crowds the map.
  if (!matters && width < 64 && (lines.length > rows || lines.some((line) => pen.measureText(line).width > room))) return;
  lines.push(lines.splice(rows - 1).join(""));
  const shown = lines.filter(Boolean);
  shown.forEach((line, row) => pen.fillText(fitted(pen, line, room), x + pad, y + pad + 7 + row * leading));
  if (!isRoomy || shown.length === rows) return;
  pen.font = `11px ${token("sans")}`;
  pen.globalAlpha = 0.75;
  const size = item.file ? counted(item.lines, "line") : counted(item.members.length, "file");
  pen.fillText(fitted(pen, size, room), x + pad, y + pad + 8 + shown.length * leading);
  pen.globalAlpha = 1;
}

/**
 * Breaks a name between its words.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} name
 * @param {number} room
 */
function wrapped(pen, name, room) {
  const [first, ...words] = name.split(/(?<=[a-z])(?=[A-Z])|(?<=[-_/])|(?=\.)/);
  const lines = [first];
  for (const word of words) {
    if (pen.measureText(lines[lines.length - 1] + word).width <= room) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines;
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
