// A canvas that fills its box at the screen's density, with a tooltip and a voice for screen readers.

const { h, fill } = require("./dom.js");
const { token } = require("./theme.js");

/** @typedef {import("./types.js").Rect} Rect */

class Stage {
  canvas = h("canvas");
  width = 0;
  height = 0;
  #tip = h("div", { class: "tip", hidden: true });
  #voice = h("div", { class: "unseen", role: "status" });

  /**
   * @param {string} label
   * @param {(cause: "size" | "theme") => void} redraw
   */
  constructor(label, redraw) {
    this.element = h("div", { class: "stage", tabindex: 0, role: "application", "aria-label": label }, this.canvas, this.#tip, this.#voice);
    this.element.addEventListener("pointerleave", () => this.tip());
    new ResizeObserver(() => this.measure() && redraw("size")).observe(this.element);
    addEventListener("themechange", () => this.width > 0 && redraw("theme"));
  }

  /** @returns {boolean} Whether it is shown, at a new size. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const isNew = width > 0 && height > 0 && (width !== this.width || height !== this.height);
    if (isNew) Object.assign(this, { width, height });
    return isNew;
  }

  /** A cleared canvas, in CSS pixels. */
  begin(canvas = this.canvas) {
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.globalAlpha = 1;
    pen.fillStyle = token("surface");
    pen.fillRect(0, 0, this.width + 1, this.height + 1);
    pen.textBaseline = "middle";
    return pen;
  }

  /** @param {MouseEvent} event */
  point(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /**
   * @param {{ x: number, y: number }} [at] Without it, the tooltip goes.
   * @param {string[]} lines The first is the title.
   */
  tip(at, ...lines) {
    const tip = this.#tip;
    tip.hidden = !at;
    if (!at) return;
    fill(tip, ...lines.filter(Boolean).map((line) => h("div", {}, line)));
    const beside = (/** @type {number} */ point, /** @type {number} */ size, /** @type {number} */ room) =>
      Math.max(0, point + 16 + size > room ? point - 12 - size : point + 16);
    tip.style.translate = `${beside(at.x, tip.offsetWidth, this.width)}px ${beside(at.y, tip.offsetHeight, this.height)}px`;
  }

  /** @param {string} text */
  say(text) {
    this.#voice.textContent = text;
  }
}

/**
 * Cuts text to a width in the pen's font.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room
 */
function fitted(pen, text, room) {
  const { width } = pen.measureText(text);
  if (width <= room) return text;
  let kept = Math.floor((text.length * room) / width);
  while (kept > 0 && pen.measureText(`${text.slice(0, kept)}…`).width > room) kept--;
  return kept > 2 ? `${text.slice(0, kept)}…` : "";
}

/**
 * @param {Rect} rect
 * @param {{ x: number, y: number }} point
 */
const covers = (rect, { x, y }) => x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

/** @type {Record<string, [axis: "x" | "y", sign: number]>} */
const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", -1], ArrowDown: ["y", 1] };

/**
 * The box that an arrow key leads to: the first when there is none to start from, and `from` itself at an edge.
 * @template {Rect} Box
 * @param {Box[]} boxes
 * @param {Box | undefined} from
 * @param {string} key
 * @returns {Box | undefined}
 */
function boxTowards(boxes, from, key) {
  if (!from) return boxes[0];
  const [along, sign] = ARROWS[key];
  const across = along === "x" ? "y" : "x";
  const size = /** @type {const} */ ({ x: "width", y: "height" });
  const gap = (/** @type {Rect} */ a, /** @type {Rect} */ b, /** @type {"x" | "y"} */ axis) => b[axis] - a[axis] - a[size[axis]];
  let [best, least] = [from, Infinity];
  for (const box of boxes) {
    const ahead = sign > 0 ? gap(from, box, along) : gap(box, from, along);
    const aside = Math.max(gap(from, box, across), gap(box, from, across));
    const cost = ahead + (aside < 0 ? 0 : 20 + aside / 2) + Math.abs(box[across] - from[across]) / 1000;
    if (box !== from && ahead > -1 && cost < least) [best, least] = [box, cost];
  }
  return best;
}

module.exports = { Stage, fitted, covers, boxTowards, ARROWS };
