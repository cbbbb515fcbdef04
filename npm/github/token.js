// The user's token, and the two forms in which it is sent.
"use strict";

const VARIABLES = ["GITHUB_TOKEN", "GH_TOKEN"];

const variable = VARIABLES.find((name) => process.env[name]?.trim());
const token = variable && process.env[variable]?.trim();
const basic = token && Buffer.from(`x-access-token:${token}`).toString("base64");

/** @param {string} text */
function redact(text) {
  return token && basic ? text.replaceAll(basic, "***").replaceAll(token, "***") : text;
}

module.exports = { VARIABLES, variable, token, basic, redact };
