// The squarified treemap of Bruls, Huizing and van Wijk: rows along the shorter side, each as long as its boxes get squarer.

/** @typedef {import("../types.js").Rect} Rect */

/**
 * @param {number[]} weights Above zero, and best with the largest first.
 * @param {Rect} rect
 * @returns {Rect[]} One for each weight.
 */
function squarify(weights, { x, y, width, height }) {
  const scale = (width * height) / weights.reduce((sum, weight) => sum + weight, 0);
  /** @type {Rect[]} */
  const boxes = [];
  while (boxes.length < weights.length) {
    const side = Math.min(width, height);
    const start = boxes.length;
    let [end, area, worst] = [start, 0, Infinity];
    for (; end < weights.length; end++) {
      const square = ((area + weights[end] * scale) / side) ** 2;
      const ratio = Math.max((weights[start] * scale) / square, square / (weights[end] * scale));
      if (ratio > worst) break;
      [area, worst] = [area + weights[end] * scale, ratio];
    }
    const depth = area / side;
    const isColumn = width >= height;
    let offset = 0;
    for (const weight of weights.slice(start, end)) {
      const length = (weight * scale) / depth;
      boxes.push(isColumn ? { x, y: y + offset, width: depth, height: length } : { x: x + offset, y, width: length, height: depth });
      offset += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}

module.exports = { squarify };
