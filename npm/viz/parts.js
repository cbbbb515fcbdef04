// Pieces that several views have.

const { data } = require("./data.js");
const { h, icon } = require("./dom.js");
const { link } = require("./route.js");
const { lineage } = require("./tree.js");

/** @typedef {import("./types.js").Item} Item */

/**
 * A search field, which `/` leads to.
 * @param {string} label
 * @param {import("./dom.js").Attributes} attributes
 */
function searchField(label, attributes) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off", ...attributes });
  return { input, element: h("div", "search", icon("search"), input, h("kbd", { "aria-hidden": "true" }, "/")) };
}

/**
 * @param {Item} item
 * @param {(item: Item) => string} addressOf
 * @param {string} [beyond] A last crumb that is no file or folder.
 */
function crumbs(item, addressOf, beyond) {
  const links = lineage(item).map((step) => h("a", { href: addressOf(step) }, step.name));
  const all = beyond ? [...links, h("span", {}, beyond)] : links;
  all.at(-1)?.setAttribute("aria-current", "location");
  return all;
}

/**
 * A path that loses its start, not its end, where it does not fit.
 * @param {string} text
 */
const pathText = (text) => h("span", { class: "path", title: text }, h("bdi", {}, text));

/** @param {Item} item */
const whereIs = ({ parent }) => parent?.parent && pathText(parent.path);

/** @param {import("./types.js").Place} place */
const placeName = ({ file, line, end }) => data.files[file].path + (line ? `:${line}` : "") + (end && end !== line ? `–${end}` : "");

/**
 * Links to the other views of a file or folder.
 * @param {Item} item
 * @param {string} from
 */
function elsewhere(item, from) {
  const some = (/** @type {"findings" | "duplicated_lines"} */ figure) => item.members.some((index) => data.files[index][figure]);
  /** @type {[Parameters<typeof icon>[0], string, Record<string, string>, boolean][]} */
  const views = [
    ["map", "Map", { at: item.path }, true],
    ["graph", "Graph", { at: item.path }, true],
    ["findings", "Findings", { in: item.path }, some("findings")],
    ["clones", "Clones", { in: item.path }, some("duplicated_lines")],
  ];
  const offered = views.filter(([view, , , hasAny]) => hasAny && view !== from);
  return h("div", "links", ...offered.map(([view, label, params]) => h("a", { class: "button", href: link(view, params) }, icon(view), label)));
}

/** @param {[swatch: string, label: string][]} entries */
const legendKeys = (entries) => entries.map(([swatch, label]) => h("span", "key", h("i", `swatch ${swatch}`), label));

module.exports = { searchField, crumbs, pathText, whereIs, placeName, elsewhere, legendKeys };
