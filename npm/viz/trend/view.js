// The health snapshots and this run, as charts with one cursor.

const { data } = require("../data.js");
const { h, blank, isModified, prose } = require("../dom.js");
const { counted, number } = require("../words.js");
const { chart } = require("./chart.js");

const { snapshots } = data.trend;
const series = data.trend.series.filter(({ values }) => values.some((value) => value !== null));
const DAY = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });

/** @param {string} time */
const day = (time) => (Number.isNaN(Date.parse(time)) ? time : DAY.format(Date.parse(time)));

/** Says how to get a trend, and shows the figures that it would follow. */
function withoutTrend() {
  const title = snapshots.length === 0 ? "No snapshots yet" : "One snapshot is no trend yet";
  const text = "Save one now and then, such as on each merge, and this view charts how the project's health moves.";
  const where = h("p", "faint", ...prose("Snapshots are small files in `.fallow/snapshots`. Commit them, or keep them in CI's cache."));
  const cards = series.map(({ label, unit, values }) => h("div", "card", h("dt", {}, label), h("dd", "figure", number(values[0] ?? 0) + unit)));
  const figures = cards.length > 0 && h("section", "today", h("h3", {}, snapshots.length === 0 ? "What it would record today" : "What it recorded"), h("dl", {}, ...cards));
  return h("div", "view trend", blank("trend", title, text, h("code", "command", "fallow health --save-snapshot"), where), figures);
}

/** @returns {import("../types.js").View} */
function trendView() {
  const length = series[0]?.values.length ?? 0;
  if (length < 2) return { element: withoutTrend(), show() {} };
  const names = [...snapshots.map(({ time }) => day(time)), "This run"].slice(0, length);
  const charts = series.map((figures, at) => chart(figures, names, at === 0, point));
  const [caption, voice] = [h("h2"), h("span", { class: "unseen", role: "status" })];
  let current = -1;

  /** @param {number} wanted */
  function point(wanted) {
    const at = Math.max(0, Math.min(length - 1, wanted));
    if (at === current) return;
    current = at;
    caption.textContent = [names[at], snapshots[at]?.commit].filter(Boolean).join(" · ");
    voice.textContent = [names[at], ...charts.map((each) => each.show(at))].join(". ");
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: length };
    const target = targets[event.key];
    if (target === undefined || isModified(event)) return;
    event.preventDefault();
    point(target);
  }

  point(length);
  const label = "Health over time. The left and right arrows move between snapshots.";
  const grid = h("div", { class: "charts", tabindex: 0, role: "application", "aria-label": label, keydown, pointerleave: () => point(length) }, ...charts.map((each) => each.element));
  const head = h("div", "trend-head", caption, h("span", "faint", `${counted(snapshots.length, "snapshot")}. Changes are from the first.`), voice);
  return { element: h("div", "view trend", head, grid), show() {} };
}

module.exports = { trendView };
