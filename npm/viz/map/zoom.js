// The move from one folder's map to another's. Two finished pictures are scaled, so its cost does not grow with the tiles.

const { h } = require("../dom.js");

/** @typedef {import("../types.js").Rect} Rect */

const TIMING = { duration: 320, easing: "cubic-bezier(0.3, 0, 0.1, 1)" };

/**
 * Keeps the present picture. Call the result once the next is drawn.
 * @param {import("../stage.js").Stage} stage
 * @returns {(way: "in" | "out", inner: Rect) => void} `inner` is where the deeper folder lies in the other's map.
 */
function prepareZoom({ canvas, element, width, height }) {
  if (canvas.width === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return () => {};
  const before = h("canvas", { class: "before", width: canvas.width, height: canvas.height });
  before.getContext("2d")?.drawImage(canvas, 0, 0);
  return (way, inner) => {
    const [scaleX, scaleY] = [inner.width / width, inner.height / height];
    const shrunk = `matrix(${scaleX}, 0, 0, ${scaleY}, ${inner.x}, ${inner.y})`;
    const grown = `matrix(${1 / scaleX}, 0, 0, ${1 / scaleY}, ${-inner.x / scaleX}, ${-inner.y / scaleY})`;
    const rest = "matrix(1, 0, 0, 1, 0, 0)";
    element.querySelector(".before")?.remove();
    if (way === "in") canvas.before(before);
    else canvas.after(before);
    canvas.animate(way === "in" ? { transform: [shrunk, rest], opacity: [0, 1, 1] } : { transform: [grown, rest] }, TIMING);
    const leaving = way === "in" ? { transform: [rest, grown] } : { transform: [rest, shrunk], opacity: [1, 0.8, 0] };
    before.animate(leaving, { ...TIMING, fill: "forwards" }).onfinish = () => before.remove();
  };
}

module.exports = { prepareZoom };
