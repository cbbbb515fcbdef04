// One request to the coverage route of a `fallow serve`. core/api embeds this file, and npm/github/boot.js runs it.
// The key comes from the environment, goes to that one address, and is struck from whatever the server says.
"use strict";

const { setTimeout: sleep } = require("node:timers/promises");

/** The waits between tries, in seconds. Both methods can be repeated: the server counts an upload once. */
const WAITS = [0.5, 1, 2];
const LONGEST_WAIT_SECS = 30;
const MOST_QUOTED_CHARS = 300;
const CHECK_ADDRESS = "Set FALLOW_API_URL to the address that `fallow serve` prints, without /api/mcp.";

const key = process.env.FALLOW_API_KEY?.trim() ?? "";

/**
 * @param {string} cause
 * @param {string} help
 * @param {number} [retryAfter] Present when another try may pass: the seconds that the server asks for, or 0.
 */
const failure = (cause, help, retryAfter) => Object.assign(new Error(cause), { help, retryAfter });

/**
 * With a `body` it posts. That and the answer stay text, since a count can outgrow JavaScript's numbers.
 * @param {{ address: string, query?: Record<string, any>, body?: string, timeout_secs: number }} request
 * @returns {Promise<string>}
 */
module.exports = async function request({ address, query, body, timeout_secs }) {
  if (/[^!-~]/.test(key)) throw failure("FALLOW_API_KEY holds spaces or other characters that no key has", "Set it to the key alone.");
  const url = routeAt(address);
  url.search = new URLSearchParams(query).toString();
  for (const wait of WAITS) {
    try {
      return await send(url, body, timeout_secs);
    } catch (error) {
      const { retryAfter } = /** @type {ReturnType<typeof failure>} */ (error);
      if (retryAfter === undefined || retryAfter > LONGEST_WAIT_SECS) throw error;
      await sleep(Math.max(wait, retryAfter) * 1000);
    }
  }
  return send(url, body, timeout_secs);
};

/** @param {string} address It is never quoted, as it may hold a password. */
function routeAt(address) {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw failure("the server's address is not an http or https URL", CHECK_ADDRESS);
  if (url.username || url.password || url.search) {
    throw failure("the server's address holds credentials or a query", "Leave them out, and put the key in FALLOW_API_KEY.");
  }
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/api/coverage`;
  return url;
}

/**
 * @param {URL} url
 * @param {string | undefined} body
 * @param {number} timeout_secs
 */
async function send(url, body, timeout_secs) {
  const headers = { accept: "application/json", authorization: `Bearer ${key}`, "user-agent": "fallow", ...(body && { "content-type": "application/json" }) };
  const signal = AbortSignal.timeout(timeout_secs * 1000);
  const { response, text } = await fetch(url, { method: body ? "POST" : "GET", headers, body, signal, redirect: "manual" })
    .then(async (response) => ({ response, text: await response.text() }))
    .catch((error) => {
      if (error.name === "TimeoutError") {
        throw failure(`${url.host} did not answer within ${timeout_secs} s`, "Try again, or raise FALLOW_API_TIMEOUT_SECS.");
      }
      const cause = error.cause?.code ?? error.cause?.message ?? error.message;
      // A server may hang up on a body that is too large before its answer is read.
      const size = body && /EPIPE|ECONNRESET|SOCKET/.test(cause) ? `, and that it takes a body of ${Buffer.byteLength(body)} bytes` : "";
      throw failure(`the connection to ${url.host} failed (${cause})`, `Check that \`fallow serve\` runs at FALLOW_API_URL${size}.`, 0);
    });
  if (!response.ok) throw refusal(url, response, text);
  return text;
}

/**
 * @param {URL} url
 * @param {Response} response
 * @param {string} text
 */
function refusal({ host }, { status, headers }, text) {
  if (status < 400) return failure(`${host} redirects (${status}), and the key follows no redirect`, "Set FALLOW_API_URL to the server's own address.");
  if (status === 401) return failure(`${host} does not accept FALLOW_API_KEY (401)`, "Set it to the server's FALLOW_SERVE_TOKEN.");
  const said = parse(text);
  const [message, help] = [said?.message, said?.help].map(quoted);
  const cause = `${host} answered ${status}${message && `: ${message}`}`;
  if (status === 429 || status >= 500) {
    const seconds = secondsUntil(headers.get("retry-after") ?? "");
    return failure(cause, seconds > 0 ? `Try again in ${seconds} s.` : help || "Try again later.", seconds);
  }
  return failure(cause, help || (status === 413 ? "Raise the limit on bodies, in the server and in any proxy before it." : CHECK_ADDRESS));
}

/** @param {string} retryAfter Seconds, or a date. */
function secondsUntil(retryAfter) {
  return /^\d+$/.test(retryAfter) ? Number(retryAfter) : Math.max(0, Math.ceil((Date.parse(retryAfter) - Date.now()) / 1000) || 0);
}

/** @param {unknown} words */
function quoted(words) {
  return typeof words === "string" ? words.replaceAll(key, "***").slice(0, MOST_QUOTED_CHARS) : "";
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
