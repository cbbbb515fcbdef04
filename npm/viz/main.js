// The frame of the page: its header, its tabs and the keys that work everywhere.

const { data } = require("./data.js");
const { showKeys, showNotes, showScore } = require("./dialogs.js");
const { h, svg, icon, iconButton, isModified } = require("./dom.js");
const { clonesView } = require("./findings/clones.js");
const { findingsView } = require("./findings/view.js");
const { graphView } = require("./graph/view.js");
const { mapView } = require("./map/view.js");
const { current, go, lastAddress, link } = require("./route.js");
const { startTheme, toggleTheme } = require("./theme.js");
const { trendView } = require("./trend/view.js");
const { counted, number } = require("./words.js");

/** @param {(rule: import("./types.js").Rule) => boolean} counts */
const total = (counts) => data.rules.filter(counts).reduce((sum, rule) => sum + rule.total, 0);

/** @type {{ name: Parameters<typeof icon>[0], label: string, count?: number, build: () => import("./types.js").View }[]} */
const TABS = [
  { name: "map", label: "Map", build: mapView },
  { name: "graph", label: "Graph", build: graphView },
  { name: "findings", label: "Findings", count: total(() => true), build: findingsView },
  { name: "clones", label: "Clones", count: total((rule) => rule.area === "duplication"), build: clonesView },
  { name: "trend", label: "Trend", build: trendView },
];

/** @type {Map<string, import("./types.js").View>} */
const views = new Map();
const main = h("main");

/** @param {string} name */
const openTab = (name) => go(lastAddress.get(name) ?? link(name));

const tabs = TABS.map(({ name, label, count }) => {
  const tally = count !== undefined && h("span", "count", number(count));
  return h("button", { class: "tab", "aria-label": label, click: () => openTab(name) }, icon(name), h("span", "label", label), tally);
});

function follow() {
  const { view: named, params } = current();
  const tab = TABS.find(({ name }) => name === named) ?? TABS[0];
  const view = views.get(tab.name) ?? tab.build();
  views.set(tab.name, view);
  lastAddress.set(tab.name, tab.name === named ? location.hash : link(tab.name));
  tabs.forEach((button, at) => button.setAttribute("aria-current", TABS[at] === tab ? "page" : "false"));
  document.title = `${data.project} · ${tab.label} · fallow`;
  if (main.firstChild !== view.element) main.replaceChildren(view.element);
  view.show(params);
  // What had the focus may be gone, and the arrow keys should work at once.
  if (document.activeElement === document.body) focusContent();
}

function focusContent() {
  /** @type {HTMLElement | null} */ (main.querySelector(".stage, .list, .charts"))?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (isModified(event) || document.querySelector("dialog")) return;
  if (event.target instanceof Element && event.target.matches("input[type=search], select")) {
    if (event.key === "Escape") focusContent();
    return;
  }
  /** @type {Record<string, () => unknown>} */
  const actions = {
    ...Object.fromEntries(TABS.map(({ name }, at) => [at + 1, () => switchTo(name)])),
    "/": () => /** @type {HTMLInputElement | null} */ (main.querySelector("input[type=search]"))?.focus(),
    t: toggleTheme,
    "?": showKeys,
  };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {string} name */
function switchTo(name) {
  if (!main.contains(document.activeElement)) /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  openTab(name);
}

function brand() {
  const plot = (/** @type {number[]} */ [x, y, width, height], /** @type {string} */ kind) => svg("rect", { x, y, width, height, rx: 2, class: kind });
  const plots = [plot([1, 1, 10, 18], "sown"), plot([13, 1, 6, 8], "sown"), plot([13, 11, 6, 8], "resting")];
  const logo = svg("svg", { class: "logo", viewBox: "0 0 20 20", role: "img", "aria-label": "fallow" }, ...plots);
  return h("div", "brand", logo, h("h1", {}, data.project), data.commit && h("span", "commit", data.commit.replace(" ", " · ")));
}

function tools() {
  const { score, notes } = data;
  const grade = score && [h("b", `grade grade-${score.grade}`, score.grade), h("span", "label faint", "Health"), number(score.score)];
  return h(
    "div",
    "tools",
    notes.length > 0 && h("button", { class: "button caution", click: showNotes }, icon("warning"), counted(notes.length, "note")),
    grade && h("button", { class: "button score", title: "What makes up the score", click: () => showScore(score) }, ...grade),
    iconButton("theme", "Light or dark", toggleTheme),
    iconButton("keys", "Keyboard", showKeys),
  );
}

startTheme();
document.body.append(h("header", "top", brand(), h("nav", { "aria-label": "Views" }, ...tabs), tools()), main);
addEventListener("hashchange", follow);
addEventListener("keydown", press);
// The page moves the focus itself, which a browser shows as it would for a key. Until one is pressed, that is noise.
addEventListener("keydown", () => document.body.classList.add("keyed"), { capture: true, once: true });
follow();
