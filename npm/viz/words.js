// Numbers and paths as people read them.

const NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });

/** @param {number} value */
const number = (value) => NUMBER.format(value);

/**
 * @param {number} count
 * @param {string} noun With a regular plural.
 */
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share From 0 to 1. */
const percent = (share) => (share > 0 && share < 0.001 ? "<0.1%" : `${number(share * 100)}%`);

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
const folderName = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/**
 * A test for text that has every word of the query, in any case and order.
 * @param {string} query
 */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ lowerCaseText) => words.every((word) => lowerCaseText.includes(word));
}

module.exports = { number, counted, percent, fileName, folderName, matcher };
