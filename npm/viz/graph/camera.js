// Pans and zooms a stage.

const MARGIN = 36;
const SCALES = { least: 0.15, most: 3, fitted: 1.2 };
/** A press that moves less than this many pixels is a click. */
const DRAG_FROM = 4;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the last press became a drag. */
  dragged = false;

  /**
   * @param {import("../stage.js").Stage} stage
   * @param {() => void} moved
   */
  constructor(stage, moved) {
    this.stage = stage;
    this.moved = moved;
    const { canvas } = stage;
    let grip = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", (event) => {
      grip = { x: event.clientX - this.x, y: event.clientY - this.y };
      this.dragged = false;
      if (event.button === 0) canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const [x, y] = [event.clientX - grip.x, event.clientY - grip.y];
      this.dragged ||= Math.hypot(x - this.x, y - this.y) >= DRAG_FROM;
      if (this.dragged) this.#move(x, y, this.scale);
    });
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch arrives as small turns with Ctrl held.
      this.zoom(Math.exp(-Math.max(-150, Math.min(150, pixels * (event.ctrlKey ? 5 : 1))) / 500), stage.point(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #move(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.moved();
  }

  /** The part of the stage that a drawing may fill. */
  room() {
    return { width: Math.max(1, this.stage.width - 2 * MARGIN), height: Math.max(1, this.stage.height - 2 * MARGIN) };
  }

  /** @param {{ width: number, height: number }} drawing */
  fit({ width, height }) {
    const room = this.room();
    const scale = Math.max(SCALES.least, Math.min(SCALES.fitted, room.width / width, room.height / height));
    this.#move(this.stage.width / 2, (this.stage.height - height * scale) / 2, scale);
  }

  /** @param {number} factor */
  zoom(factor, about = { x: this.stage.width / 2, y: this.stage.height / 2 }) {
    const scale = Math.max(SCALES.least, Math.min(SCALES.most, this.scale * factor));
    const fixed = this.toScene(about);
    this.#move(about.x - fixed.x * scale, about.y - fixed.y * scale, scale);
  }

  /** @param {import("../types.js").Rect} rect Brought into sight by the shortest way. */
  reveal({ x, y, width, height }) {
    const { scale, stage } = this;
    const within = (/** @type {number} */ offset, /** @type {number} */ start, /** @type {number} */ size, /** @type {number} */ room) =>
      Math.min(Math.max(offset, MARGIN - start * scale), room - MARGIN - (start + size) * scale);
    this.#move(within(this.x, x, width, stage.width), within(this.y, y, height, stage.height), scale);
  }

  /** @param {{ x: number, y: number }} point */
  toScene({ x, y }) {
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }
}

module.exports = { Camera };
