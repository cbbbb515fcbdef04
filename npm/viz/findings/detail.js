// One finding in full.

const { data } = require("../data.js");
const { h, icon, prose } = require("../dom.js");
const { pathText, placeName } = require("../parts.js");
const { link } = require("../route.js");
const { counted } = require("../words.js");
const { codeLine, leftOut, linesOf } = require("./code.js");

const SEVERITIES = { error: "Error", warn: "Warning", off: "Note" };

/** @param {import("../types.js").Finding} finding */
const figuresOf = ({ figures }) => figures && h("dl", "figures", ...figures.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {import("../types.js").Place} place */
function placeLinks(place) {
  const { path, off_map: isOffMap } = data.files[place.file];
  const to = (/** @type {"map" | "graph"} */ view) => {
    const label = `Show on the ${view}`;
    return h("a", { class: "icon-button", href: link(view, { at: path }), title: label, "aria-label": label }, icon(view));
  };
  return isOffMap ? [] : [to("map"), to("graph")];
}

/** @param {import("../types.js").Place} place */
function excerpt(place) {
  const lines = linesOf(place);
  const rest = leftOut(place, lines);
  const code = lines.length > 0 && h("div", "code", h("div", {}, ...lines.map((line) => codeLine(line, line.number === place.line ? "marked" : ""))));
  return h("figure", "excerpt", h("figcaption", {}, pathText(placeName(place)), ...placeLinks(place)), code, rest !== "" && h("p", "rest", rest));
}

/** @param {{ finding: import("../types.js").Finding, id: number }} entry */
function findingDetail({ finding, id }) {
  const rule = data.rules[finding.rule];
  const knot = data.knots.findIndex((candidate) => candidate.finding === id);
  const further = [
    knot >= 0 && h("a", { class: "button", href: link("graph", { knot }) }, icon("graph"), "See it in the graph"),
    rule.area === "duplication" && h("a", { class: "button", href: link("clones", { id }) }, icon("clones"), "Compare side by side"),
  ];
  return [
    h("div", "tags", h("span", `tag ${finding.severity}`, SEVERITIES[finding.severity]), h("code", "faint", rule.id), ...further),
    h("h2", {}, finding.message),
    h("p", "why", ...prose(rule.why)),
    finding.doubt && h("p", "doubt", h("b", {}, "Low confidence. "), finding.doubt),
    figuresOf(finding),
    ...finding.places.map(excerpt),
    finding.more_places !== undefined && h("p", "faint", `And ${counted(finding.more_places, "more place")}`),
    h("h3", {}, "What to do"),
    h("p", "why", ...prose(rule.fix)),
  ];
}

module.exports = { findingDetail, placeLinks };
