// The state of the page is in its address, as in `#map?at=src`, so Back works and a place can be linked to.

/** @typedef {Record<string, string | number | undefined>} Params */

/**
 * @param {string} view
 * @param {Params} [params]
 */
function link(view, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)]))).replaceAll("%2F", "/");
  return `#${view}${query && "?"}${query}`;
}

function current() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, params: new URLSearchParams(query) };
}

/** @param {string} address */
function go(address) {
  location.hash = address;
}

/** @type {Map<string, string>} Where each view was left. */
const lastAddress = new Map();
let pending = 0;

/**
 * Notes a change that the view has already made, and that is no step for Back. It waits for a pause, since browsers
 * limit how often the address may change.
 * @param {string} view
 * @param {Params} params
 */
function note(view, params) {
  const address = link(view, params);
  const from = location.hash;
  lastAddress.set(view, address);
  clearTimeout(pending);
  pending = window.setTimeout(() => location.hash === from && history.replaceState(null, "", address), 150);
}

module.exports = { link, current, go, note, lastAddress };
