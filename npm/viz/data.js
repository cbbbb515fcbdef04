// What the run found.

/** @type {import("./types.js").Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

module.exports = { data };
