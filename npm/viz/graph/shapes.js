// How a node and a wire look.

const { fitted } = require("../stage.js");
const { token } = require("../theme.js");

/** @typedef {import("./scene.js").Node} Node */
/** @typedef {import("./wires.js").Wire} Wire */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Wire} wire
 * @param {string} colour
 */
function drawWire(pen, { start, end, passes, reach, count, mark }, colour) {
  const width = Math.min(3.5, (mark ? 1.5 : 1) + Math.log2(count) / 4);
  const head = Math.sign(reach[1]) * (4.5 + width);
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(mark === "violation" ? [6, 4] : []);
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  let from = start;
  for (const { x, enter, leave } of passes) {
    const middle = (from.y + enter) / 2;
    pen.bezierCurveTo(from.x, middle, x, middle, x, enter);
    pen.lineTo(x, leave);
    from = { x, y: leave };
  }
  const [out, into] = passes.length > 0 ? [(end.y - from.y) / 2, (from.y - end.y) / 2] : reach;
  pen.bezierCurveTo(from.x, from.y + out, end.x, end.y + into + head / 2, end.x, end.y + head);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(end.x, end.y);
  pen.lineTo(end.x - head * 0.55, end.y + head);
  pen.lineTo(end.x + head * 0.55, end.y + head);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Node} node
 * @param {number} scale
 * @param {boolean} isOutlined
 */
function drawNode(pen, node, scale, isOutlined) {
  // From afar, one larger line can be read where two could not.
  const isFar = scale < 0.78;
  const baseline = isFar ? node.height / 2 + 1 : 15.5;
  const { x, y, width, height, item, isOutside } = node;
  const isFile = node.members.length === 1 && (!item || Boolean(item.file));
  const state = item?.file?.unused ? "error" : item?.file?.entry && "accent";
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.roundRect(x, y, width, height, 8);
  pen.fillStyle = token(isOutside ? "surface" : isFile ? "raised" : "group");
  pen.fill();
  pen.setLineDash(isOutside && !isOutlined ? [3, 3] : []);
  pen.lineWidth = (isOutlined ? 2 : 1) / Math.min(1, scale);
  pen.strokeStyle = token(isOutlined ? "text" : "line-strong");
  pen.stroke();
  if (state) {
    pen.beginPath();
    pen.arc(x + 14, y + baseline - 0.5, 3.5, 0, 2 * Math.PI);
    pen.fillStyle = token(state);
    pen.fill();
  }
  const indent = state ? 23 : 10;
  pen.font = `${isFar ? `500 ${Math.min(20, Math.round(10.5 / scale))}px` : "600 12.5px"} ${token("sans")}`;
  pen.fillStyle = token(isOutside ? "soft" : "text");
  pen.fillText(fitted(pen, isFar ? node.label.replace(/\/.*\/$/, "/") : node.label, width - indent - 6), x + indent, y + baseline);
  if (!isFar) {
    pen.font = `11px ${token("sans")}`;
    pen.fillStyle = token("faint");
    pen.fillText(fitted(pen, node.detail, width - 18), x + 10, y + 31);
  }
  drawBadges(pen, node);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Node} node
 */
function drawBadges(pen, { x, y, width, knots }) {
  let right = x + width + 5;
  pen.font = `700 10px ${token("sans")}`;
  for (const [kind, count] of Object.entries(knots).filter(([, count]) => count > 0)) {
    const text = count > 999 ? "999+" : String(count);
    const textWidth = pen.measureText(text).width;
    const size = Math.max(16, textWidth + 9);
    pen.beginPath();
    pen.roundRect(right - size, y - 8, size, 16, kind === "cycle" ? 8 : 3);
    pen.fillStyle = token(kind);
    pen.fill();
    pen.fillStyle = token("surface");
    pen.fillText(text, right - (size + textWidth) / 2, y + 0.5);
    right -= size + 3;
  }
}

module.exports = { drawNode, drawWire };
