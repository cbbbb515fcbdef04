// Every finding, with a filter for each rule.

const { data } = require("../data.js");
const { h, blank } = require("../dom.js");
const { pathText, placeName } = require("../parts.js");
const { number } = require("../words.js");
const { browser } = require("./browser.js");
const { findingDetail } = require("./detail.js");

/** @typedef {import("./browser.js").Entry} Entry */

const AREAS = { "dead-code": "Dead code", architecture: "Architecture", duplication: "Duplication", health: "Health" };

/** @param {Entry} entry */
function row({ finding }) {
  const dot = h("i", { class: `dot ${finding.severity}${finding.doubt ? " unsure" : ""}`, role: "img", "aria-label": finding.severity });
  return [dot, h("div", "row-text", h("span", "name", finding.message), pathText(placeName(finding.places[0])))];
}

/** @returns {import("../types.js").View} */
function findingsView() {
  if (data.findings.length === 0) return { element: blank("check", "No findings", "The analyses that ran found nothing to report."), show() {} };
  const entries = data.findings.map((finding, id) => ({ finding, id })).sort((a, b) => a.finding.rule - b.finding.rule);
  const facets = [{ id: "", title: "All findings", area: "" }, ...data.rules].map((rule) => {
    const input = h("input", { type: "radio", name: "rule", value: rule.id, change: () => narrow({ rule: rule.id }) });
    const count = h("span", "count");
    return { rule, input, count, element: h("label", "facet", input, h("span", "name", rule.title), count) };
  });

  /**
   * @param {Entry[]} matching
   * @param {string} chosen
   */
  function counted(matching, chosen) {
    const counts = data.rules.map(() => 0);
    for (const { finding } of matching) counts[finding.rule]++;
    [matching.length, ...counts].forEach((count, at) => {
      const facet = facets[at];
      facet.count.textContent = number(count);
      facet.input.checked = facet.rule.id === chosen;
      facet.element.classList.toggle("empty", count === 0);
    });
  }

  const total = data.rules.reduce((sum, rule) => sum + rule.total, 0);
  const { parts, show, narrow } = browser({ view: "findings", noun: "finding", entries, total, row, detail: findingDetail, counted });
  const groups = Object.entries(AREAS).flatMap(([area, title]) => {
    const own = facets.filter(({ rule }) => rule.area === area).map((facet) => facet.element);
    return own.length > 0 ? [h("h3", {}, title), ...own] : [];
  });
  const filters = h("div", { class: "facets", role: "radiogroup", "aria-label": "Kind of finding" }, facets[0].element, ...groups);
  return { element: h("div", "view findings", filters, ...parts), show };
}

module.exports = { findingsView };
