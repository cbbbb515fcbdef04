// Asks GitHub's REST API about one pull request.
"use strict";

const { Failure } = require("./failure.js");
const { redact, token, variable } = require("./token.js");

const MOST_REDIRECTS = 5;
const MOST_QUOTED_CHARS = 200;

/**
 * @param {{ url: string, timeout_secs: number }} request
 * @returns {Promise<unknown>}
 */
module.exports = async function describe({ url, timeout_secs }) {
  if (token && /[^!-~]/.test(token)) {
    throw new Failure(`${variable} holds spaces or other characters that no token has`, "Set it to the token alone.");
  }
  const { host } = new URL(url);
  const { response, text } = await get(new URL(url), AbortSignal.timeout(Math.ceil(timeout_secs * 1000))).catch((error) => {
    if (error instanceof Failure) throw error;
    if (error.name === "TimeoutError") {
      throw new Failure(`${host} did not answer within ${timeout_secs} s`, "Try again, or raise FALLOW_GITHUB_TIMEOUT_SECS.");
    }
    throw new Failure(
      `${host} cannot be reached (${error.cause?.code ?? error.cause?.message ?? error.message})`,
      "Check the network and GITHUB_API_URL. Without a network, compare two refs of a local checkout.",
    );
  });
  const body = parse(text);
  if (!response.ok) throw refusal(response, typeof body?.message === "string" ? body.message : "");
  return body;
};

/**
 * A repository that was renamed answers with a redirect. Only those within the API are followed, as they get the token.
 * @param {URL} url
 * @param {AbortSignal} signal
 */
async function get(url, signal) {
  const headers = { accept: "application/vnd.github+json", "user-agent": "fallow", ...(token && { authorization: `Bearer ${token}` }) };
  for (let redirects = 0, next = url; next.origin === url.origin && redirects <= MOST_REDIRECTS; redirects++) {
    const response = await fetch(next, { headers, signal, redirect: "manual" });
    const [text, location] = [await response.text(), response.headers.get("location")];
    if (!location || response.status < 300 || response.status >= 400) return { response, text };
    next = new URL(location, next);
  }
  throw new Failure(`${url.host} redirects to another host, or without end`, "Set GITHUB_API_URL to the API's own address.");
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * @param {Response} response
 * @param {string} words GitHub's own.
 */
function refusal({ status, headers }, words) {
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (isSpent || headers.has("retry-after") || /rate limit/i.test(words)))) {
    const [seconds, reset] = [Number(headers.get("retry-after")), new Date(Number(headers.get("x-ratelimit-reset")) * 1000)];
    const when = seconds > 0 ? `in ${seconds} s` : isSpent && reset.getTime() > 0 ? `after ${reset.toISOString().replace(".000", "")}` : "later";
    return new Failure(`GitHub's rate limit is used up (${status})`, `Try again ${when}${token ? "" : ", or set GITHUB_TOKEN for a higher limit"}.`);
  }
  if (status === 401) {
    return token
      ? new Failure(`GitHub does not accept ${variable} (401)`, "Renew the token, or unset it for a public repository.")
      : new Failure("GitHub asks for a token (401)", "Set GITHUB_TOKEN.");
  }
  const access = token ? `${variable} must be allowed to read its contents and pull requests` : "set GITHUB_TOKEN";
  if (status === 404) return new Failure("GitHub has no such pull request (404)", `Check the URL. For a private repository, ${access}.`);
  const quoted = redact(words).slice(0, MOST_QUOTED_CHARS);
  const help = status === 403 ? `For this repository, ${access}.` : "Try again later, and check GITHUB_API_URL.";
  return new Failure(`GitHub answered ${status}${quoted && `: ${quoted}`}`, help);
}
