// The treemap: what is shown and chosen, and how the pointer and the keys change that.

const { h, fill, blank, isModified } = require("../dom.js");
const { finder } = require("../finder.js");
const { crumbs, legendKeys } = require("../parts.js");
const { go, link, note } = require("../route.js");
const { ARROWS, Stage, boxTowards, covers } = require("../stage.js");
const { holds, itemAt, lineage, root } = require("../tree.js");
const { layOut } = require("./layout.js");
const { LENSES } = require("./lenses.js");
const { paint } = require("./paint.js");
const { mapPanel, sizeOf } = require("./panel.js");
const { prepareZoom } = require("./zoom.js");

/** @typedef {import("../types.js").Item} Item */
/** @typedef {import("./layout.js").Tile} Tile */

const MARGIN = 8;
/** A turn of the wheel, with its coasting, is one step. */
const WHEEL_PAUSE_MS = 160;

/** @returns {import("../types.js").View} */
function mapView() {
  if (root.members.length === 0) {
    return { element: blank("map", "No source files", "Check the folder, the scope, `.gitignore` and `ignorePatterns`."), show() {} };
  }
  const usable = LENSES.filter((candidate) => !candidate.missing);
  let lens = usable[0] ?? LENSES[0];
  let folder = root;
  /** @type {Item | undefined} */
  let chosen;
  /** @type {Tile[]} */
  let tiles = [];
  let lastWheel = -Infinity;

  const stage = new Stage("Map of the project. Arrow keys move, Enter opens a folder, Escape goes up.", draw);
  const [hoverRing, chosenRing] = ["ring", "ring chosen"].map((name) => h("div", { class: name, hidden: true }));
  const [trail, legend] = [h("nav", { class: "crumbs", "aria-label": "Folder" }), h("footer", "legend")];
  const panel = mapPanel(colourBy);
  const addressOf = (/** @type {Item} */ item) => link("map", { at: item.path, by: lens.name });
  const open = (/** @type {Item | undefined} */ item) => item && go(addressOf(item));

  /** The tile of an item, or of the closed folder that it is in. */
  const tileOf = (/** @type {Item} */ item) =>
    tiles.findLast((tile) => (tile.rest ? tile.rest.members.includes(item.members[0]) : holds(tile.item.path, item.path)));
  const tileAt = (/** @type {MouseEvent} */ event, point = stage.point(event)) => tiles.findLast((tile) => covers(tile, point));

  function draw() {
    tiles = layOut(folder, { x: MARGIN, y: MARGIN, width: stage.width - 2 * MARGIN + 2, height: stage.height - 2 * MARGIN + 2 });
    paint(stage.begin(), tiles, lens);
    const [none, least, most] = lens.legend;
    const ramp = h("span", "key", least, h("i", `ramp lens-${lens.name}`), most);
    fill(legend, ...legendKeys([["cold", none]]), ramp, h("span", "hint", "Area is lines of code. Click a folder or scroll to zoom."));
    ring(hoverRing);
    describe();
  }

  function describe() {
    ring(chosenRing, chosen && tileOf(chosen));
    panel.show(chosen ?? folder, lens);
    fill(trail, ...crumbs(folder, addressOf));
  }

  /** @param {Item | undefined} item */
  function choose(item) {
    chosen = item;
    describe();
    if (item) stage.say([item.name, sizeOf(item), lens.summary(item)[1]].join(". "));
    remember();
  }

  const remember = () => note("map", { at: folder.path, on: chosen?.path, by: lens.name });

  /** @param {import("./lenses.js").Lens} next */
  function colourBy(next) {
    lens = next;
    draw();
    remember();
  }

  /** @param {URLSearchParams} params */
  function show(params) {
    const [from, target] = [folder, itemAt(params.get("at"))];
    lens = usable.find(({ name }) => name === params.get("by")) ?? lens;
    folder = (target.file && target.parent) || target;
    const isOut = from !== folder && holds(folder.path, from.path);
    const named = params.has("on") ? itemAt(params.get("on")) : undefined;
    // After going up by key, the arrows go on from the folder that was left.
    const left = isOut && stage.element.matches(":focus-visible") ? lineage(from)[lineage(folder).length] : undefined;
    chosen = target.file ? target : (named ?? left);
    const inner = from !== folder && holds(from.path, folder.path) ? tileOf(folder) : undefined;
    const zoom = tiles.length > 0 && (inner || isOut) ? prepareZoom(stage) : undefined;
    stage.measure();
    stage.tip();
    draw();
    const place = inner ?? tileOf(from);
    if (place) zoom?.(inner ? "in" : "out", place);
  }

  /** @param {PointerEvent} event */
  function pointermove(event) {
    const tile = tileAt(event);
    ring(hoverRing, tile);
    if (!tile) return stage.tip();
    const item = tile.rest ?? tile.item;
    const where = tile.rest ? item.path : (item.parent?.path ?? "");
    stage.tip(stage.point(event), item.name, where, sizeOf(item), lens.missing ? "" : lens.summary(item)[1]);
  }

  /** @param {MouseEvent} event */
  function click(event) {
    const item = tileAt(event)?.item;
    if (!item?.file) return item === folder ? undefined : open(item);
    if (event.detail > 1) open(item);
    else choose(item === chosen ? undefined : item);
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    event.preventDefault();
    const isNewTurn = event.timeStamp - lastWheel > WHEEL_PAUSE_MS;
    lastWheel = event.timeStamp;
    if (!isNewTurn || event.deltaY === 0) return;
    const point = stage.point(event);
    open(event.deltaY > 0 ? folder.parent : tiles.find((tile) => covers(tile, point) && !tile.item.file)?.item);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (isModified(event)) return;
    if (event.key in ARROWS) {
      const outer = tiles.filter((tile) => tile.depth === 0 && !tile.rest);
      const from = outer.find((tile) => chosen && holds(tile.item.path, chosen.path));
      choose(boxTowards(outer, from, event.key)?.item);
    } else if (event.key === "Enter") {
      if (chosen?.file) go(link(chosen.file.findings ? "findings" : "graph", chosen.file.findings ? { in: chosen.path } : { at: chosen.path }));
      else open(chosen);
    } else if (event.key === "Escape" || event.key === "Backspace") {
      if (folder.parent) open(folder.parent);
      else choose(undefined);
    } else if (event.key.toLowerCase() === "c") {
      colourBy(usable[(usable.indexOf(lens) + 1) % usable.length] ?? lens);
    } else return;
    event.preventDefault();
  }

  stage.element.append(hoverRing, chosenRing);
  stage.element.addEventListener("pointermove", pointermove);
  stage.element.addEventListener("pointerleave", () => ring(hoverRing));
  stage.element.addEventListener("click", click);
  stage.element.addEventListener("wheel", wheel, { passive: false });
  stage.element.addEventListener("keydown", keydown);
  const search = finder("map-finder", (item) => {
    stage.element.focus();
    open(item);
  });
  return { element: h("div", "view map", h("section", "card", h("div", "bar", trail, search), stage.element, legend), panel.element), show };
}

/**
 * @param {HTMLElement} element
 * @param {import("../types.js").Rect} [rect]
 */
function ring(element, rect) {
  element.hidden = !rect;
  if (rect) Object.assign(element.style, { translate: `${rect.x}px ${rect.y}px`, width: `${rect.width}px`, height: `${rect.height}px` });
}

module.exports = { mapView };
