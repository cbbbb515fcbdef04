// A list to choose from, of any length: only the rows in sight are elements.

const { h, isModified } = require("./dom.js");

const ROW_HEIGHT = 54;
const SPARE_ROWS = 4;
let lists = 0;

/** @template T */
class List {
  /** @type {T[]} */
  items = [];
  #at = -1;
  #id = `list${lists++}`;
  #sheet = h("div", { role: "presentation" });
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();

  /**
   * @param {string} label
   * @param {(item: T) => import("./dom.js").Child[]} render
   * @param {(item: T) => void} choose
   */
  constructor(label, render, choose) {
    this.render = render;
    this.choose = choose;
    const listeners = { scroll: () => this.#draw(), keydown: (/** @type {KeyboardEvent} */ event) => this.press(event) };
    this.element = h("div", { class: "list", role: "listbox", tabindex: 0, "aria-label": label, ...listeners }, this.#sheet);
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /**
   * @param {T[]} items
   * @param {T} [chosen]
   */
  set(items, chosen) {
    this.items = items;
    this.#rows.clear();
    this.#sheet.replaceChildren();
    this.#sheet.style.height = `${items.length * ROW_HEIGHT}px`;
    this.element.scrollTop = 0;
    this.mark(chosen);
  }

  /** @param {T} [item] Shown as the chosen one, without a call to `choose`. */
  mark(item) {
    this.#at = item === undefined ? -1 : this.items.indexOf(item);
    this.#reveal();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1);
    /** @type {Record<string, number>} */
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const step = steps[event.key];
    if (step === undefined || isModified(event) || this.items.length === 0) return;
    event.preventDefault();
    this.#pick(Math.max(0, Math.min(this.items.length - 1, this.#at + step)));
  }

  /** @param {number} at */
  #pick(at) {
    this.#at = at;
    this.#reveal();
    this.choose(this.items[at]);
  }

  #reveal() {
    const { element } = this;
    const top = this.#at * ROW_HEIGHT;
    if (this.#at >= 0) element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + ROW_HEIGHT - element.clientHeight));
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.items.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    for (const [at, row] of this.#rows) {
      if (at >= first && at < end) continue;
      row.remove();
      this.#rows.delete(at);
    }
    for (let at = first; at < end; at++) {
      (this.#rows.get(at) ?? this.#add(at)).setAttribute("aria-selected", String(at === this.#at));
    }
    if (this.#rows.has(this.#at)) this.element.setAttribute("aria-activedescendant", `${this.#id}-${this.#at}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {number} at */
  #add(at) {
    const place = { id: `${this.#id}-${at}`, "aria-posinset": at + 1, "aria-setsize": this.items.length };
    const row = h("div", { class: "row", role: "option", ...place, click: () => this.#pick(at) }, ...this.render(this.items[at]));
    Object.assign(row.style, { top: `${at * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
    this.#sheet.insertBefore(row, this.#rows.get(at + 1) ?? null);
    this.#rows.set(at, row);
    return row;
  }
}

module.exports = { List };
