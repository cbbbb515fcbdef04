// Clone groups, with any two copies side by side.

const { data } = require("../data.js");
const { h, fill, blank } = require("../dom.js");
const { placeName } = require("../parts.js");
const { counted, fileName, folderName, number } = require("../words.js");
const { align } = require("./align.js");
const { browser } = require("./browser.js");
const { codeLine, leftOut, linesOf } = require("./code.js");
const { placeLinks } = require("./detail.js");

/** @typedef {import("./browser.js").Entry} Entry */
/** @typedef {import("../types.js").Finding} Finding */

const figure = (/** @type {Finding} */ clone, /** @type {string} */ name) => clone.figures?.find(([key]) => key === name)?.[1] ?? "";
const title = (/** @type {Finding} */ clone) => `${counted(Number(figure(clone, "lines")), "line")} in ${number(Number(figure(clone, "instances")))} places`;

/** @param {Entry} entry */
function row({ finding }) {
  const names = new Set(finding.places.map((place) => fileName(data.files[place.file].path)));
  return [h("div", "row-text", h("span", "name", title(finding)), h("span", "name faint", [...names].join(", ")))];
}

/** @param {Entry} entry */
function detail({ finding }) {
  const { places, more_places: more } = finding;
  const verdict = h("span", "tag");
  const body = h("div", "code pairs-of-lines");
  const sides = ["Left copy", "Right copy"].map((label, side) => {
    const options = places.map((place, at) => h("option", { selected: at === side }, fileName(placeName(place))));
    const select = h("select", { "aria-label": label, change: compare }, ...options);
    const [folder, links] = [h("span", "name faint"), h("span", "side-links")];
    return { select, folder, links, element: h("div", "side", select, folder, links) };
  });

  function compare() {
    const shown = sides.map(({ select }) => places[select.selectedIndex]);
    const [left, right] = shown.map(linesOf);
    const pairs = align(left, right);
    const differing = pairs.filter((pair) => !pair.isSame).length;
    const rests = [leftOut(shown[0], left), leftOut(shown[1], right)];
    const cells = pairs.flatMap((pair) => [pair.left, pair.right].map((line) => codeLine(line, pair.isSame ? "" : "differs")));
    fill(body, ...cells, ...(rests.some(Boolean) ? rests.map((rest) => h("p", "rest", rest)) : []));
    verdict.textContent = differing === 0 ? "Identical lines" : `${counted(differing, "line")} ${differing === 1 ? "differs" : "differ"}`;
    verdict.className = `tag ${differing === 0 ? "same" : "warn"}`;
    verdict.hidden = pairs.length === 0;
    sides.forEach(({ folder, links }, side) => {
      folder.textContent = folder.title = folderName(data.files[shown[side].file].path);
      fill(links, ...placeLinks(shown[side]));
    });
  }

  compare();
  const facts = [counted(Number(figure(finding, "tokens")), "token"), figure(finding, "fingerprint"), more && `the first ${places.length} copies are listed`];
  const head = h("div", "clone-head", h("h2", {}, title(finding)), verdict, h("span", "faint", facts.filter(Boolean).join(" · ")));
  return [head, h("div", "excerpt", h("div", "sides", ...sides.map((side) => side.element)), body)];
}

/** @returns {import("../types.js").View} */
function clonesView() {
  const rule = data.rules.findIndex(({ area }) => area === "duplication");
  if (rule < 0) {
    const [heading, text] =
      data.duplication_pct === null
        ? ["Duplication was not checked", "This run left it out, through `--skip`, `--only` or the config."]
        : ["No clones", "To also find copies that were renamed or edited, pass `--dupes-mode semantic` or `--dupes-near`."];
    return { element: blank("clones", heading, text), show() {} };
  }
  const entries = data.findings.map((finding, id) => ({ finding, id })).filter(({ finding }) => finding.rule === rule);
  const { parts, show } = browser({ view: "clones", noun: "clone group", entries, total: data.rules[rule].total, row, detail });
  return { element: h("div", "view clones", ...parts), show };
}

module.exports = { clonesView };
