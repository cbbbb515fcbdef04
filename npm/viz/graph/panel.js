// Beside the graph: the chosen node, and the cycles and violations that touch it.

const { data } = require("../data.js");
const { h, fill, icon } = require("../dom.js");
const { List } = require("../list.js");
const { elsewhere, pathText } = require("../parts.js");
const { go, link } = require("../route.js");
const { counted, fileName, folderName } = require("../words.js");

/** @typedef {import("../types.js").Knot} Knot */

/** @param {Knot} knot */
function row({ kind, label, edges }) {
  const [from, to] = edges[0].map((file) => fileName(data.files[file].path));
  const detail = kind === "cycle" ? `Cycle of ${counted(edges.length, "import")}` : `${from} imports ${to}`;
  const short = kind === "cycle" ? label.split(" → ").map(fileName).join(" → ") : label;
  return [h("i", `dot ${kind}`), h("div", { class: "row-text", title: label }, h("span", "name", short), h("span", "name faint", detail))];
}

function graphPanel() {
  /** The folder or file whose knots are listed. */
  let within = "";
  const head = h("div", "panel-head");
  const title = h("h3");
  const none = h("p", "all-clear", icon("check"), data.has_dead_code ? "No cycles or boundary violations" : "Not checked in this run");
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
    fill(head, h("h2", {}, label), item?.path.includes("/") && pathText(folderName(item.path)), h("p", "faint", facts), links);

    const files = new Set(members);
    const knots = data.knots.filter((knot) => knot === shown || knot.edges.some(([from, to]) => files.has(from) || files.has(to)));
    const count = (/** @type {Knot["kind"]} */ kind) => knots.filter((knot) => knot.kind === kind).length;
    title.textContent = knots.length > 0 ? `${counted(count("cycle"), "cycle")} · ${counted(count("violation"), "violation")}` : "Architecture";
    [none.hidden, list.element.hidden] = [knots.length > 0, knots.length === 0];
    const isSame = knots.length === list.items.length && knots.every((knot, at) => knot === list.items[at]);
    if (isSame) list.mark(shown);
    else list.set(knots, shown);
  }

  return { element: h("aside", { class: "panel", "aria-label": "Details" }, head, title, none, list.element), show };
}

module.exports = { graphPanel };
