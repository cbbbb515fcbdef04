// Goes to a file or folder by a part of its path.

const { h, fill } = require("./dom.js");
const { pathText, searchField } = require("./parts.js");
const { allItems } = require("./tree.js");
const { fileName, folderName, matcher } = require("./words.js");

/** @typedef {import("./types.js").Item} Item */

const MOST_SHOWN = 8;
/** @type {[item: Item, lowerCasePath: string][] | undefined} Short paths first. */
let candidates;

/** @param {string} query */
function search(query) {
  candidates ??= allItems()
    .filter((item) => item.parent)
    .sort((a, b) => a.path.length - b.path.length)
    .map((item) => [item, item.path.toLowerCase()]);
  const matches = matcher(query);
  const found = candidates.filter(([, path]) => matches(path));
  const byName = found.filter(([, path]) => matches(fileName(path))).slice(0, MOST_SHOWN);
  return [...new Set([...byName, ...found.slice(0, MOST_SHOWN)])].slice(0, MOST_SHOWN).map(([item]) => item);
}

/**
 * @param {string} id
 * @param {(item: Item) => void} open
 */
function finder(id, open) {
  /** @type {Item[]} */
  let found = [];
  let at = 0;
  const menu = h("div", { class: "menu", id, role: "listbox", "aria-label": "Files and folders", hidden: true });
  const listeners = { input: () => show(0), keydown, blur: close };
  const { input, element } = searchField("Go to file or folder", { role: "combobox", "aria-controls": id, "aria-expanded": "false", ...listeners });

  /** @param {number} next */
  function show(next) {
    found = input.value.trim() ? search(input.value) : [];
    at = (next + found.length) % (found.length || 1);
    const options = found.map((item, index) => {
      // Acting on the press keeps the field from closing the menu first.
      const mousedown = (/** @type {Event} */ event) => pick(event, item);
      const option = { class: "option", id: `${id}-${index}`, role: "option", "aria-selected": String(index === at), mousedown };
      return h("div", option, h("b", {}, fileName(item.path) + (item.file ? "" : "/")), pathText(folderName(item.path)));
    });
    fill(menu, ...options, found.length === 0 && h("div", "option faint", "No file or folder matches"));
    menu.hidden = !input.value.trim();
    input.setAttribute("aria-expanded", String(!menu.hidden));
    input.setAttribute("aria-activedescendant", options[at]?.id ?? "");
  }

  function close() {
    input.value = "";
    show(0);
  }

  /**
   * @param {Event} event
   * @param {Item} item
   */
  function pick(event, item) {
    event.preventDefault();
    close();
    open(item);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (event.key === "Enter" && found[at]) pick(event, found[at]);
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    show(at + (event.key === "ArrowDown" ? 1 : -1));
  }

  element.append(menu);
  return element;
}

module.exports = { finder };
