// A searchable list of findings with the chosen one beside it, as the tabs for findings and for clones both are.

const { data } = require("../data.js");
const { h, fill, blank, icon } = require("../dom.js");
const { List } = require("../list.js");
const { pathText, searchField } = require("../parts.js");
const { note } = require("../route.js");
const { holds } = require("../tree.js");
const { counted, matcher, number } = require("../words.js");

/** @typedef {import("../types.js").Finding} Finding */
/** @typedef {{ finding: Finding, id: number, text?: string }} Entry */

/** @param {Entry} entry */
function searchText(entry) {
  const { message, rule, places, figures = [] } = entry.finding;
  const words = [message, data.rules[rule].id, ...places.map((place) => data.files[place.file].path), ...figures.map(([, value]) => value)];
  return (entry.text ??= words.join(" ").toLowerCase());
}

/**
 * @param {object} options
 * @param {string} options.view
 * @param {string} options.noun
 * @param {Entry[]} options.entries
 * @param {number} options.total How many the run found, which may be more than the page lists.
 * @param {(entry: Entry) => import("../dom.js").Child[]} options.row
 * @param {(entry: Entry) => import("../dom.js").Child[]} options.detail
 * @param {(matching: Entry[], rule: string) => void} [options.counted] Hears what matches, whatever its rule.
 */
function browser(options) {
  const { view, noun, entries, total } = options;
  const state = { q: "", in: "", rule: "" };
  /** @type {Entry | undefined} */
  let chosen;

  const list = new List(`${noun}s`, options.row, choose);
  const detail = h("article", { class: "card detail", tabindex: 0, "aria-label": `The chosen ${noun}` });
  const [tally, scope] = [h("span", { role: "status" }), h("span", "scope")];
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter") list.element.focus();
    else if (event.key !== "Home" && event.key !== "End") list.press(event);
  };
  const search = searchField(`Search ${noun}s`, { input: () => narrow({ q: search.input.value }), keydown });

  /** @param {Entry | undefined} entry */
  function choose(entry) {
    chosen = entry;
    fill(detail, ...(entry ? options.detail(entry) : [blank("search", `No ${noun} matches`, "Try fewer words, or clear the filters.")]));
    detail.scrollTop = 0;
    note(view, { ...state, id: entry?.id });
  }

  /** @param {Partial<typeof state>} change */
  function narrow(change) {
    Object.assign(state, change);
    const matches = matcher(state.q);
    const isInside = (/** @type {Entry} */ { finding }) => finding.places.some((place) => holds(state.in, data.files[place.file].path));
    const matching = entries.filter((entry) => (!state.in || isInside(entry)) && (!state.q || matches(searchText(entry))));
    const shown = matching.filter(({ finding }) => !state.rule || data.rules[finding.rule].id === state.rule);
    options.counted?.(matching, state.rule);
    const entry = chosen && shown.includes(chosen) ? chosen : shown[0];
    list.set(shown, entry);
    choose(entry);
    const all = entries.length < total ? `${number(entries.length)} listed, of ${counted(total, noun)}` : counted(total, noun);
    tally.textContent = shown.length < entries.length ? `${number(shown.length)} of ${all}` : all;
    fill(scope, state.in !== "" && h("button", { class: "chip", "aria-label": `Stop narrowing to ${state.in}`, click: widen }, pathText(state.in), icon("close")));
  }

  function widen() {
    narrow({ in: "" });
    list.element.focus();
  }

  /** @param {URLSearchParams} params */
  function show(params) {
    chosen = entries.find(({ id }) => String(id) === params.get("id"));
    search.input.value = params.get("q") ?? "";
    const rule = data.rules.find(({ id }) => id === params.get("rule"));
    narrow({ q: search.input.value, in: params.get("in") ?? "", rule: rule?.id ?? "" });
  }

  return { parts: [h("section", "card results", h("div", "bar", search.element), h("div", "tally", tally, scope), list.element), detail], show, narrow };
}

module.exports = { browser };
