// Builds elements. A string only ever becomes text or an attribute's value: the page's policy forbids parsing markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An attribute that is a function listens for the event of that name.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] Or only the class.
 * @param {Child[]} children
 */
function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), typeof attributes === "string" ? { class: attributes } : attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
const svg = (tag, attributes, ...children) => dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ICONS = {
  map: "M2.5 2.5h11v11h-11zM8.5 2.5v11M8.5 8.5h5",
  graph: "M6 2h4v3.5H6zM1.5 10.5h4V14h-4zM10.5 10.5h4V14h-4zM8 5.5V8M3.5 10.5V8h9v2.5",
  findings: "M6 4h8M6 8h8M6 12h8M2.5 4h.01M2.5 8h.01M2.5 12h.01",
  clones: "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
  trend: "M2 11.5l4-4 3 3 5-6M10.5 4.5H14V8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  theme: "M13.5 9.5a5.75 5.75 0 1 1-7-7 4.75 4.75 0 0 0 7 7z",
  keys: "M1.5 4h13v8.5h-13zM5 10h6M4.25 7h.01M6.75 7h.01M9.25 7h.01M11.75 7h.01",
  warning: "M8 2.5l6 11H2zM8 7v2.5M8 11.5h.01",
  check: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
};

/** @param {keyof typeof ICONS} name */
const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} click
 */
const iconButton = (name, label, click) => h("button", { class: "icon-button", title: label, "aria-label": label, click }, icon(name));

/**
 * One of our own sentences, in which backticks mark code.
 * @param {string} text
 */
const prose = (text) => text.split("`").map((part, at) => (at % 2 === 1 ? h("code", {}, part) : part));

/**
 * What stands where there is nothing to show.
 * @param {keyof typeof ICONS} name
 * @param {string} title
 * @param {string} text
 * @param {Child[]} more
 */
const blank = (name, title, text, ...more) => h("div", "blank", h("div", "blank-icon", icon(name)), h("h2", {}, title), h("p", {}, ...prose(text)), ...more);

/** @param {Event} event Whether the browser's own shortcuts should have it. */
const isModified = (event) => event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey || event.altKey);

module.exports = { h, svg, fill, icon, iconButton, prose, blank, isModified };
