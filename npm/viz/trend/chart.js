// One figure over time. Its shapes are placed in percentages, so it needs no redrawing when its size changes.

const { h, svg } = require("../dom.js");
const { number } = require("../words.js");

/** With more points, a dot for each would hide the line. */
const MOST_DOTS = 40;
/** As in `fallow health --trend`, a smaller change is neither better nor worse. */
const STEADY = 0.5;

/**
 * Round values that span those given, from the lowest.
 * @param {number[]} values
 * @param {number} wanted About how many steps.
 */
function ticks(values, wanted) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  // A range that is wide enough keeps noise from looking like a change.
  const rough = Math.max(Math.max(most - least, most / 10, 1) / wanted, values.every(Number.isInteger) ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, at) => (first + at) * step);
}

/**
 * @param {import("../types.js").Series} series With at least one value.
 * @param {string[]} names Of the points.
 * @param {boolean} isLarge
 * @param {(at: number) => void} point
 */
function chart({ label, unit, values, higher_is_better: higherIsBetter }, names, isLarge, point) {
  const known = values.flatMap((value, at) => (value === null ? [] : [{ value, at }]));
  const levels = ticks(known.map(({ value }) => value), isLarge ? 4 : 2);
  const x = (/** @type {number} */ at) => (100 * at) / (values.length - 1);
  const y = (/** @type {number} */ value) => 100 - (100 * (value - levels[0])) / (levels[levels.length - 1] - levels[0]);
  const line = known.map(({ value, at }) => `${x(at)},${y(value)}`).join(" ");
  const floor = `${x(known[known.length - 1].at)},100 ${x(known[0].at)},100`;
  const shape = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("polygon", { points: `${line} ${floor}` }), svg("polyline", { points: line }));
  const grid = levels.flatMap((level) => {
    const top = `${y(level)}%`;
    return [svg("line", { x2: "100%", y1: top, y2: top }), svg("text", { x: -10, y: top, dy: 4, "text-anchor": "end" }, number(level))];
  });
  const dots = known.length <= MOST_DOTS ? known.map(({ value, at }) => svg("circle", { cx: `${x(at)}%`, cy: `${y(value)}%`, r: isLarge ? 3 : 2 })) : [];
  const stride = Math.ceil((names.length - 1) / 6);
  const dates = names.flatMap((name, at) => {
    const isShown = isLarge && (names.length - 1 - at) % stride === 0;
    const anchor = at === 0 ? "start" : at === names.length - 1 ? "end" : "middle";
    return isShown ? [svg("text", { x: `${x(at)}%`, y: "100%", dy: 22, "text-anchor": anchor }, name)] : [];
  });
  const [rule, cursor] = [svg("line", { class: "cursor", y2: "100%" }), svg("circle", { class: "cursor", r: isLarge ? 5 : 4 })];
  const plot = svg("svg", { class: "plot", "aria-hidden": "true" }, ...grid, ...dates, shape, ...dots, rule, cursor);
  const [figure, change] = [h("span", "figure"), h("span")];
  const pointermove = (/** @type {PointerEvent} */ event) => {
    const { left, width } = frame.getBoundingClientRect();
    point(Math.round(((event.clientX - left) / width) * (values.length - 1)));
  };
  const frame = h("div", "frame", plot);
  const element = h("section", { class: `card chart${isLarge ? " large" : ""}`, pointermove }, h("h3", {}, label), h("div", "reading", figure, change), frame);

  /** @param {number} at */
  function show(at) {
    const value = values[at];
    const delta = value === null || at === known[0].at ? undefined : Math.round((value - known[0].value) * 10) / 10;
    const way = !delta || Math.abs(delta) <= STEADY ? "" : delta > 0 === higherIsBetter ? "better" : "worse";
    figure.textContent = value === null ? "–" : number(value) + unit;
    change.className = `change ${way}`;
    change.textContent = delta === undefined ? "" : (delta ? `${delta > 0 ? "▲" : "▼"} ${number(Math.abs(delta))} ${way}`.trim() : "No change") + (isLarge ? ` since ${names[known[0].at]}` : "");
    for (const name of ["x1", "x2"]) rule.setAttribute(name, `${x(at)}%`);
    cursor.setAttribute("cx", `${x(at)}%`);
    cursor.setAttribute("cy", `${y(value ?? levels[0])}%`);
    cursor.setAttribute("visibility", value === null ? "hidden" : "visible");
    return `${label} ${figure.textContent}`;
  }

  return { element, show };
}

module.exports = { chart };
