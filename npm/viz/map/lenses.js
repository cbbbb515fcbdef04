// The three things that the map can be coloured by.

const { data } = require("../data.js");
const { token } = require("../theme.js");
const { root } = require("../tree.js");
const { counted, number, percent } = require("../words.js");

/** @typedef {import("../types.js").File} File */
/** @typedef {import("../types.js").Item} Item */
/**
 * @typedef {object} Lens
 * @property {string} name Also that of its ramp in `theme.css`.
 * @property {string} label
 * @property {string | false} missing Why it has nothing to show.
 * @property {[none: string, least: string, most: string]} legend
 * @property {string} ranking
 * @property {(file: File) => number} heat From 0 to 1.
 * @property {(file: File) => number} rank
 * @property {(file: File) => string} brief
 * @property {(item: Item) => [figure: string, words: string]} summary
 */

/** The hotspot score from which `fallow health` counts a file as one. */
const HOT = 50;
const SHADES = 24;

/**
 * @param {Item} item
 * @param {(file: File) => number | boolean | undefined} figure
 */
const sum = (item, figure) => item.members.reduce((total, index) => total + Number(figure(data.files[index]) ?? 0), 0);
const unusedParts = (/** @type {File} */ file) => (file.unused_exports ?? 0) + (file.unused_members ?? 0);
const duplicatedShare = (/** @type {File} */ file) => Math.min(1, (file.duplicated_lines ?? 0) / (file.lines || 1));

/** @type {Lens[]} */
const LENSES = [
  {
    name: "dead",
    label: "Dead code",
    missing: !data.areas.includes("dead-code") && "Left out of this run",
    legend: ["In use", "Unused exports", "Unused file"],
    ranking: "Most dead code",
    heat(file) {
      if (file.unused) return file.unused === "high" ? 1 : 0.7;
      return 0.45 * Math.min(1, unusedParts(file) / ((file.exports ?? 0) + (file.unused_members ?? 0) || 1));
    },
    rank: (file) => (file.unused ? 1e6 * (file.unused === "high" ? 2 : 1) + file.lines : unusedParts(file)),
    brief: (file) => (file.unused ? (file.unused === "high" ? "unused file" : "maybe unused") : `${number(unusedParts(file))} unused`),
    summary(item) {
      if (item.file?.unused) return ["Unused", item.file.unused === "high" ? "No entry point leads here" : "With low confidence"];
      const counts = { file: sum(item, (file) => Boolean(file.unused)), export: sum(item, (file) => file.unused_exports), member: sum(item, (file) => file.unused_members) };
      const some = Object.entries(counts).filter(([, count]) => count > 0);
      const words = some.map(([noun, count]) => counted(count, noun)).join(", ");
      return [number(counts.file + counts.export + counts.member), words ? `Unused: ${words}` : "Nothing unused"];
    },
  },
  {
    name: "dupes",
    label: "Duplication",
    missing: data.duplication_pct === null && "Left out of this run",
    legend: ["No clones", "A few lines", "Every line"],
    ranking: "Most duplicated lines",
    heat: (file) => duplicatedShare(file) ** 0.75,
    rank: (file) => file.duplicated_lines ?? 0,
    brief: (file) => counted(file.duplicated_lines ?? 0, "line"),
    summary(item) {
      const lines = sum(item, (file) => file.duplicated_lines);
      // The project's share is that of `fallow dupes`, which does not compare every file.
      const share = item === root ? `${percent((data.duplication_pct ?? 0) / 100)} of compared lines` : `${percent(lines / (item.lines || 1))} of lines in clones`;
      return [number(lines), lines > 0 ? share : "No clones"];
    },
  },
  {
    name: "hot",
    label: "Hotspots",
    missing: data.history_since === null && (data.score ? "Needs git history or --churn-file" : "Left out of this run"),
    legend: ["Quiet", "Warm", "Complex and often changed"],
    ranking: "Hottest files",
    heat: (file) => Math.min(1, (file.hotspot ?? 0) / HOT) ** 0.7,
    rank: (file) => file.hotspot ?? 0,
    brief: (file) => `score ${number(file.hotspot ?? 0)}`,
    summary(item) {
      const top = item.members.reduce((most, index) => Math.max(most, data.files[index].hotspot ?? 0), 0);
      const ranked = sum(item, (file) => Boolean(file.commits));
      if (ranked === 0) return ["0", "Too few recent commits to rank"];
      return [number(top), item.file ? `Score, from ${counted(item.file.commits ?? 0, "commit")}` : `Top score of ${counted(ranked, "ranked file")}`];
    },
  },
];

/**
 * That of a folder is the root mean square over its lines, in which one bad file among many still shows.
 * @param {Lens} lens
 * @param {Item} item
 */
const heatOf = (lens, item) => (item.file ? lens.heat(item.file) : Math.sqrt(sum(item, (file) => lens.heat(file) ** 2 * file.lines) / (item.lines || 1)));

/**
 * The fill, and the ink that can be read on it, for any heat in the present theme.
 * @param {Lens} lens
 */
function palette(lens) {
  const channels = (/** @type {string} */ hex) => [1, 3, 5].map((at) => parseInt(hex.trim().slice(at, at + 2), 16));
  const stops = token(`ramp-${lens.name}`).split(",").map(channels);
  const shades = Array.from({ length: SHADES + 1 }, (_, shade) => {
    const position = (shade / SHADES) * (stops.length - 1);
    const from = Math.min(stops.length - 2, Math.floor(position));
    const [red, green, blue] = stops[from].map((value, at) => Math.round(value + (stops[from + 1][at] - value) * (position - from)));
    const isLight = 0.299 * red + 0.587 * green + 0.114 * blue > 140;
    return { fill: `rgb(${red} ${green} ${blue})`, ink: isLight ? "#1c1917" : "#ffffff" };
  });
  const cold = { fill: token("tile"), ink: token("tile-ink") };
  return (/** @type {number} */ heat) => (heat > 0 ? shades[Math.round(heat * SHADES)] : cold);
}

module.exports = { LENSES, heatOf, palette };
