// Beside the graph: the chosen node with the cycles and violations that touch it, or else its links.

const { data } = require("../data.js");
const { h, fill, icon } = require("../dom.js");
const { List } = require("../list.js");
const { elsewhere, whereIs } = require("../parts.js");
const { go, link } = require("../route.js");
const { counted, fileName, number } = require("../words.js");

/** @typedef {import("../types.js").Knot} Knot */
/** @typedef {import("./scene.js").Node} Node */

const MOST_RANKED = 15;

/** @param {Knot} knot */
function row({ kind, label, edges }) {
  const [from, to] = edges[0].map((file) => fileName(data.files[file].path));
  const detail = kind === "cycle" ? `Cycle of ${counted(edges.length, "import")}` : `${from} imports ${to}`;
  const short = kind === "cycle" ? label.split(" → ").map(fileName).join(" → ") : label;
  return [h("i", `dot ${kind}`), h("div", { class: "row-text", title: label }, h("span", "name", short), h("span", "name faint", detail))];
}

/**
 * The links of a node, or without one the nodes that the scene leans on most.
 * @param {import("./scene.js").Edge[]} edges
 * @param {Node} [node]
 */
function linksOf(edges, node) {
  /** @type {(title: string, among: typeof edges, end: "from" | "to") => import("../dom.js").Child[]} */
  const ranking = (title, among, end) => {
    /** @type {Map<Node, number>} */
    const counts = new Map();
    for (const edge of among) counts.set(edge[end], (counts.get(edge[end]) ?? 0) + edge.count);
    const top = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_RANKED);
    const rows = top.map(([other, count]) => h("a", { class: "entry", href: other.address, title: other.item?.path }, h("span", "name", other.label), h("span", "faint", number(count))));
    return rows.length > 0 ? [h("h3", {}, title), ...rows] : [];
  };
  if (!node) return ranking("Most imported", edges, "to");
  return [...ranking("Imports", edges.filter(({ from }) => from === node), "to"), ...ranking("Imported by", edges.filter(({ to }) => to === node), "from")];
}

function graphPanel() {
  /** The folder or file whose knots are listed. */
  let within = "";
  const head = h("div", "panel-head");
  const title = h("h3");
  const body = h("div", "panel-body");
  const none = data.areas.includes("architecture") ? h("p", "all-clear", icon("check"), "No cycles or boundary violations") : h("p", "all-clear", "Not checked in this run");
  const list = new List("Cycles and boundary violations", row, (knot) => go(link("graph", { at: within, knot: data.knots.indexOf(knot) })));

  /**
   * @param {import("../types.js").Item} place
   * @param {{ label: string, members: number[], item?: import("../types.js").Item, address?: string }} subject
   * @param {string} facts
   * @param {Knot} [shown]
   */
  function show(place, { label, members, item, address }, facts, shown) {
    within = place.path;
    const links = item ? elsewhere(item, "graph") : h("div", "links");
    if (address && item !== place) links.prepend(h("a", { class: "button", href: address }, icon("graph"), "Open"));
    if (typeof shown?.finding === "number") links.append(h("a", { class: "button", href: link("findings", { id: shown.finding }) }, icon("findings"), "See the code"));
    fill(head, h("h2", {}, label), item && whereIs(item), h("p", "faint", facts), links);

    const files = new Set(members);
    const knots = data.knots.filter((knot) => knot === shown || knot.edges.some(([from, to]) => files.has(from) || files.has(to)));
    const count = (/** @type {Knot["kind"]} */ kind) => knots.filter((knot) => knot.kind === kind).length;
    title.textContent = knots.length > 0 ? `${counted(count("cycle"), "cycle")} · ${counted(count("violation"), "violation")}` : "Architecture";
    none.hidden = body.hidden = knots.length > 0;
    list.element.hidden = knots.length === 0;
    const isSame = knots.length === list.items.length && knots.every((knot, at) => knot === list.items[at]);
    if (isSame) list.mark(shown);
    else list.set(knots, shown);
  }

  /** @type {(...subject: Parameters<typeof linksOf>) => void} */
  const showLinks = (edges, node) => fill(body, ...linksOf(edges, node));

  return { element: h("aside", { class: "panel", "aria-label": "Details" }, head, title, none, body, list.element), show, showLinks };
}

module.exports = { graphPanel };
