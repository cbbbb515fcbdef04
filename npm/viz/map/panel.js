// The figures of the chosen file or folder, which are also the switch between lenses.

const { data } = require("../data.js");
const { h, fill } = require("../dom.js");
const { elsewhere, whereIs } = require("../parts.js");
const { link } = require("../route.js");
const { counted, fileName, folderName, number } = require("../words.js");
const { LENSES, palette } = require("./lenses.js");

/** @typedef {import("../types.js").Item} Item */
/** @typedef {import("./lenses.js").Lens} Lens */

const MOST_RANKED = 25;
const MOST_FINDINGS = 25;

/** @param {Item} item */
const sizeOf = (item) => (item.file ? "" : `${counted(item.members.length, "file")} · `) + counted(item.lines, "line");

/** @param {(lens: Lens) => void} choose */
function mapPanel(choose) {
  const head = h("div", "panel-head");
  const body = h("div", "panel-body");
  const cards = LENSES.map((lens) => {
    const input = h("input", { type: "radio", name: "lens", value: lens.name, disabled: Boolean(lens.missing), change: () => choose(lens) });
    const [figure, words] = [h("span", "figure"), h("span", "words")];
    return { lens, input, figure, words, element: h("label", `lens lens-${lens.name}`, input, h("b", {}, lens.label), figure, words) };
  });
  const lenses = h("div", { class: "lenses", role: "radiogroup", "aria-label": "Colour by" }, ...cards.map((card) => card.element));

  /**
   * @param {Item} item
   * @param {Lens} lens
   */
  function show(item, lens) {
    fill(head, h("h2", {}, item.name), whereIs(item), h("p", "faint", sizeOf(item)), elsewhere(item, "map"));
    for (const card of cards) {
      card.input.checked = card.lens === lens;
      [card.figure.textContent, card.words.textContent] = card.lens.missing ? ["–", card.lens.missing] : card.lens.summary(item);
    }
    fill(body, ...(item.file ? fileFacts(item.file, item.members[0]) : ranking(item, lens)));
  }

  return { element: h("aside", { class: "panel", "aria-label": "Details" }, head, h("h3", {}, "Colour by"), lenses, body), show };
}

/**
 * @param {Item} folder
 * @param {Lens} lens
 */
function ranking(folder, lens) {
  const ranked = folder.members.map((index) => data.files[index]).filter((file) => lens.rank(file) > 0);
  const colours = palette(lens);
  const top = ranked.sort((a, b) => lens.rank(b) - lens.rank(a)).slice(0, MOST_RANKED);
  const rows = top.map((file) => {
    const swatch = h("i", "swatch");
    swatch.style.background = colours(lens.heat(file)).fill;
    const address = { class: "entry", href: link("map", { at: file.path, by: lens.name }), title: file.path };
    const name = h("span", "name", fileName(file.path), " ", h("span", "faint", fileName(folderName(file.path))));
    return h("a", address, swatch, name, h("span", "faint", lens.brief(file)));
  });
  return rows.length > 0 ? [h("h3", {}, lens.ranking), ...rows] : [];
}

/**
 * @param {import("../types.js").File} file
 * @param {number} index
 */
function fileFacts(file, index) {
  const facts = Object.entries({
    "Entry point": file.entry && "Yes",
    Zone: file.zone,
    Maintainability: file.maintainability !== undefined && `${number(file.maintainability)} of 100`,
    Exports: number(file.exports ?? 0),
    Imports: counted(file.imports?.length ?? 0, "file"),
    "Imported by": counted(data.files.filter((other) => other.imports?.includes(index)).length, "file"),
  });
  const pairs = facts.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  const findings = data.findings.flatMap((finding, id) => {
    const place = finding.places.find((candidate) => candidate.file === index);
    return place ? [{ finding, id, line: place.line ?? 0 }] : [];
  });
  const rows = findings.sort((a, b) => a.line - b.line).slice(0, MOST_FINDINGS).map(({ finding, id, line }) => {
    const address = { class: "entry", href: link("findings", { in: file.path, id }), title: finding.message };
    return h("a", address, h("i", `dot ${finding.severity}`), h("span", "name", finding.message), line > 0 && h("span", "faint", `:${line}`));
  });
  return [h("h3", {}, "File"), h("dl", "pairs", ...pairs), rows.length > 0 && h("h3", {}, "Findings"), ...rows];
}

module.exports = { mapPanel, sizeOf };
