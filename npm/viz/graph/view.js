// The module graph: what is shown and chosen, and how the pointer and the keys change that.

const { data } = require("../data.js");
const { h, fill, blank, iconButton, isModified } = require("../dom.js");
const { finder } = require("../finder.js");
const { crumbs, legendKeys } = require("../parts.js");
const { go, link } = require("../route.js");
const { ARROWS, Stage, boxTowards, covers } = require("../stage.js");
const { itemAt, root } = require("../tree.js");
const { counted, number } = require("../words.js");
const { Camera } = require("./camera.js");
const { layOut } = require("./layout.js");
const { MOST_WIRES, Painter } = require("./paint.js");
const { graphPanel } = require("./panel.js");
const { fileScene, folderScene, knotScene } = require("./scene.js");
const { route } = require("./wires.js");

/** @typedef {import("../types.js").Item} Item */
/** @typedef {import("./scene.js").Node} Node */

const ZOOM_STEP = 1.3;
const KNOT_TITLES = { cycle: "Import cycle", violation: "Boundary violation" };
/** @type {[string, string][]} */
const LEGEND = [["line wire", "Imports"], ["line cycle", "Cycle"], ["line violation", "Boundary violation"], ["round", "Entry point"], ["round unused", "Unused"], ["outside", "Outside"]];

const addressOf = (/** @type {Item} */ item) => link("graph", { at: item.path });

/** @returns {import("../types.js").View} */
function graphView() {
  if (root.members.length === 0) return { element: blank("graph", "No source files", "There are no imports to draw."), show() {} };
  let place = root;
  /** @type {import("../types.js").Knot | undefined} */
  let knot;
  /** @type {string | undefined} The name of a scene that lies below `place`. */
  let beyond;
  /** @type {import("./scene.js").Scene} */
  let scene = { nodes: [], edges: [] };
  let size = { width: 1, height: 1 };
  /** @type {Node | undefined} */
  let chosen;
  /** @type {Node | undefined} */
  let hovered;
  let frame = 0;

  const stage = new Stage("Module graph. Arrow keys move, Enter opens a node, Escape goes up.", (cause) => {
    painter.forget();
    if (cause === "size") arrange();
    else draw();
  });
  const camera = new Camera(stage, drawSoon);
  const painter = new Painter(camera, drawSoon);
  const panel = graphPanel();
  const [trail, hint] = [h("nav", { class: "crumbs", "aria-label": "Folder" }), h("span", "hint")];
  const nodeAt = (/** @type {MouseEvent} */ event, point = camera.toScene(stage.point(event))) => scene.nodes.find((node) => covers(node, point));
  const open = (/** @type {Node | undefined} */ node) => node?.address && go(node.address);

  function drawSoon() {
    frame ||= requestAnimationFrame(draw);
  }

  function draw() {
    cancelAnimationFrame(frame);
    frame = 0;
    painter.paint({ lit: hovered ?? chosen, outlined: chosen ?? scene.nodes.find((node) => node.item === place) });
  }

  function arrange() {
    size = layOut(scene, camera.room());
    painter.set(scene.nodes, route(scene));
    camera.fit(size);
    draw();
  }

  /** @param {Node} node */
  function traffic(node) {
    const count = (/** @type {"from" | "to"} */ end) => scene.edges.reduce((sum, edge) => sum + (edge[end] === node ? edge.count : 0), 0);
    return `${counted(count("from"), "import")} out, ${number(count("to"))} in`;
  }

  /** @param {Node | undefined} node */
  function choose(node) {
    chosen = node;
    const subject = node ?? scene.nodes.find(({ item }) => item === place);
    const imports = scene.edges.reduce((sum, edge) => sum + edge.count, 0);
    const whole = `${counted(scene.nodes.length, "node")} · ${counted(imports, "import")}`;
    if (knot) panel.show(place, { label: KNOT_TITLES[knot.kind], members: place.members }, knot.label, knot);
    else if (subject) panel.show(place, subject, traffic(subject));
    else panel.show(place, { label: place.name, members: place.members, item: place }, whole);
    panel.showLinks(scene.edges, subject);
    if (node) stage.say([node.label, node.detail, traffic(node), knotsOf(node)].filter(Boolean).join(". "));
    drawSoon();
  }

  /** @param {URLSearchParams} params */
  function show(params) {
    place = itemAt(params.get("at"));
    knot = data.knots[Number(params.get("knot") ?? NaN)];
    const onlyFiles = params.get("only") === "files" && place.children.some((child) => child.file);
    beyond = knot ? KNOT_TITLES[knot.kind] : onlyFiles ? "*" : undefined;
    scene = knot ? knotScene(knot) : place.file ? fileScene(place) : folderScene(place, onlyFiles);
    hovered = undefined;
    fill(trail, ...crumbs(place, addressOf, beyond));
    const isThinned = scene.edges.length > MOST_WIRES;
    hint.textContent = isThinned ? `The ${MOST_WIRES} heaviest of ${number(scene.edges.length)} links. Point at a node for all of its own.` : "Double-click a node to open it.";
    choose(undefined);
    stage.measure();
    stage.tip();
    arrange();
  }

  /** @param {PointerEvent} [event] */
  function hover(event) {
    const node = event?.buttons === 0 ? nodeAt(event) : undefined;
    if (node && event) stage.tip(stage.point(event), node.label, node.item?.path ?? node.detail, traffic(node), knotsOf(node));
    else stage.tip();
    stage.canvas.style.cursor = node ? "pointer" : "";
    if (node !== hovered) drawSoon();
    hovered = node;
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (isModified(event)) return;
    if (event.key in ARROWS) {
      hover();
      choose(boxTowards(scene.nodes.toSorted((a, b) => a.y - b.y || a.x - b.x), chosen, event.key));
      if (chosen) camera.reveal(chosen);
    } else if (event.key === "Enter") open(chosen);
    else if (event.key === "Escape" && chosen) choose(undefined);
    else if (event.key === "Escape" || event.key === "Backspace") go(addressOf(beyond ? place : (place.parent ?? place)));
    else if (event.key === "+" || event.key === "=") camera.zoom(ZOOM_STEP);
    else if (event.key === "-") camera.zoom(1 / ZOOM_STEP);
    else if (event.key === "0") camera.fit(size);
    else return;
    event.preventDefault();
  }

  stage.canvas.addEventListener("pointermove", hover);
  stage.canvas.addEventListener("pointerleave", () => hover());
  stage.canvas.addEventListener("click", (event) => camera.dragged || choose(nodeAt(event)));
  stage.canvas.addEventListener("dblclick", (event) => open(nodeAt(event)));
  stage.element.addEventListener("keydown", keydown);
  const zoomIn = iconButton("plus", "Zoom in", () => camera.zoom(ZOOM_STEP));
  const zoomOut = iconButton("minus", "Zoom out", () => camera.zoom(1 / ZOOM_STEP));
  const zoom = h("div", "zoom", zoomOut, zoomIn, iconButton("fit", "Fit", () => camera.fit(size)));
  const search = finder("graph-finder", (item) => {
    stage.element.focus();
    go(addressOf(item));
  });
  const card = h("section", "card", h("div", "bar", trail, zoom, search), stage.element, h("footer", "legend", ...legendKeys(LEGEND), hint));
  return { element: h("div", "view graph", card, panel.element), show };
}

/** @param {Node} node */
const knotsOf = ({ knots }) => Object.entries(knots).flatMap(([kind, count]) => (count > 0 ? counted(count, kind) : [])).join(", ");

module.exports = { graphView };
