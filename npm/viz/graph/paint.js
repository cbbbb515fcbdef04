// Draws a scene.

const { h } = require("../dom.js");
const { token } = require("../theme.js");
const { drawNode, drawWire } = require("./shapes.js");

/** @typedef {import("./scene.js").Node} Node */
/** @typedef {import("./wires.js").Wire} Wire */

/** More would be a fog. A node's own imports are all drawn when it is pointed at. */
const MOST_WIRES = 400;
/** A scene with more nodes and links than this is moved as a picture, and drawn afresh when the camera rests. */
const MOST_DRAWN_LIVE = 120;
const REST_MS = 120;

/** Keeps a picture of the scene, so that pointing at a node or moving the camera costs the same in any scene. */
class Painter {
  /** @type {Node[]} */
  #nodes = [];
  /** @type {Wire[]} */
  #wires = [];
  #picture = h("canvas");
  /** @type {{ x: number, y: number, scale: number } | undefined} Where the camera was for the picture. */
  #taken;
  #timer = 0;

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {() => void} redraw
   */
  constructor(camera, redraw) {
    this.camera = camera;
    this.redraw = redraw;
  }

  /**
   * @param {Node[]} nodes
   * @param {Wire[]} wires
   */
  set(nodes, wires) {
    [this.#nodes, this.#wires] = [nodes, wires];
    this.forget();
  }

  forget() {
    this.#taken = undefined;
  }

  /** @param {{ lit?: Node, outlined?: Node }} state `lit` is shown with its imports, and all else fades. */
  paint({ lit, outlined }) {
    const { stage, x, y, scale } = this.camera;
    const hasMoved = this.#taken?.x !== x || this.#taken.y !== y || this.#taken.scale !== scale;
    window.clearTimeout(this.#timer);
    if (!this.#taken || (hasMoved && this.#nodes.length + this.#wires.length <= MOST_DRAWN_LIVE)) this.#takePicture();
    else if (hasMoved) this.#timer = window.setTimeout(() => this.#refresh(), REST_MS);

    const taken = this.#taken ?? this.camera;
    const pen = stage.begin();
    pen.transform(scale, 0, 0, scale, x, y);
    pen.globalAlpha = lit ? 0.25 : 1;
    const [width, height] = [this.#picture.width, this.#picture.height].map((size) => size / devicePixelRatio / taken.scale);
    pen.drawImage(this.#picture, -taken.x / taken.scale, -taken.y / taken.scale, width, height);

    const own = this.#wires.filter((wire) => wire.from === lit || wire.to === lit);
    pen.globalAlpha = own.length > 40 ? 0.6 : 0.95;
    for (const wire of own.toReversed()) drawWire(pen, wire, token(wire.mark ?? (wire.from === lit ? "outgoing" : "incoming")));
    for (const node of new Set([...own.flatMap((wire) => [wire.from, wire.to]), lit, outlined])) {
      if (node) drawNode(pen, node, scale, node === lit || node === outlined);
    }
  }

  #refresh() {
    this.forget();
    this.redraw();
  }

  #takePicture() {
    const { stage, x, y, scale } = this.camera;
    const wires = this.#wires.slice(0, MOST_WIRES);
    const pen = stage.begin(this.#picture);
    pen.transform(scale, 0, 0, scale, x, y);
    const crowding = Math.min(1, 4 / Math.sqrt(wires.length));
    const heaviest = Math.max(...wires.map((wire) => wire.count));
    for (const wire of wires.toReversed()) {
      // In a crowd the light links recede, and the heavy ones give the shape.
      const presence = crowding + (1 - crowding) * 0.3 * (wire.count / heaviest) ** 0.5;
      pen.globalAlpha = wire.mark ? 0.5 + 0.5 * crowding : 0.8 * presence;
      drawWire(pen, wire, token(wire.mark ?? "wire"));
    }
    for (const node of this.#nodes) drawNode(pen, node, scale, false);
    this.#taken = { x, y, scale };
  }
}

module.exports = { Painter, MOST_WIRES };
