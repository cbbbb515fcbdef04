// What the buttons of the header open.

const { data } = require("./data.js");
const { h, iconButton, prose } = require("./dom.js");
const { number } = require("./words.js");

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
function open(title, ...content) {
  const head = h("header", {}, h("h2", {}, title), iconButton("close", "Close", () => dialog.close()));
  const click = (/** @type {Event} */ event) => event.target === dialog && dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, click, close: () => dialog.remove() }, h("div", {}, head, ...content));
  document.body.append(dialog);
  dialog.showModal();
}

const KEYS = [
  ["1 – 5", "Switch view"],
  ["/", "Search, or go to a file"],
  ["← ↑ ↓ →", "Move in a map, graph, list or chart"],
  ["Enter", "Open a folder or file"],
  ["Esc", "Go up a folder"],
  ["C", "Change the colours of the map"],
  ["+ − 0", "Zoom the graph, or fit it"],
  ["T", "Light or dark"],
  ["?", "These keys"],
];

function showKeys() {
  const key = (/** @type {string} */ name) => (name === "–" ? name : h("kbd", {}, name));
  const rows = KEYS.flatMap(([keys, effect]) => [h("dt", {}, effect), h("dd", {}, ...keys.split(" ").map(key))]);
  open("Keyboard", h("dl", "pairs", ...rows), h("p", "faint", `Written by fallow ${data.version}`));
}

function showNotes() {
  open("What this page may lack", h("ul", "notes", ...data.notes.map((note) => h("li", {}, note))));
}

/** @type {Record<string, string>} */
const PENALTIES = {
  dead_files: "Unused files",
  dead_exports: "Unused exports",
  complexity: "Very complex functions",
  maintainability: "Files that are hard to maintain",
  hotspots: "Hotspots",
  unused_deps: "Unused dependencies",
  circular_deps: "Import cycles",
  unit_size: "Functions over 60 lines",
  coupling: "Files with many importers",
  duplication: "Duplication",
};

/** @param {NonNullable<typeof data.score>} health */
function showScore({ score, grade, penalties }) {
  const charged = Object.entries(penalties).filter(([, points]) => points > 0);
  const rows = charged.sort((a, b) => b[1] - a[1]).flatMap(([name, points]) => [h("dt", {}, PENALTIES[name] ?? name), h("dd", {}, `−${number(points)}`)]);
  const text = rows.length > 0 ? "The score is 100, less these penalties. `fallow health` says where to start." : "Nothing lowers the score.";
  open(`Health score ${number(score)}, grade ${grade}`, h("p", "faint", ...prose(text)), h("dl", "pairs", ...rows));
}

module.exports = { showKeys, showNotes, showScore };
