// Lines of source, coloured by a rough reading that suits an excerpt: it may start or end anywhere.

const { data } = require("../data.js");
const { h } = require("../dom.js");

/** @typedef {{ number: number, text: string }} Line */

const KEYWORDS = `abstract as async await break case catch class const continue declare default delete do else enum export extends
  finally for from function if implements import in instanceof interface keyof let namespace new of private protected public
  readonly return satisfies static super switch this throw try type typeof var void while yield`;

/** Each kind is a class in `views.css`. The first that matches at a place wins. */
const KINDS = {
  comment: String.raw`\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:[\s/].*|$)`,
  string: String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60(?:\\.|[^\x60\\])*\x60`,
  keyword: String.raw`(?<![\w$]|[^.]\.)(?:${KEYWORDS.split(/\s+/).join("|")})(?![\w$:])`,
  constant: String.raw`\b(?:\d[\w.]*|true|false|null|undefined)\b`,
  call: String.raw`[a-z_$][\w$]*(?=\()`,
  type: String.raw`[A-Z][\w$]*`,
  plain: String.raw`[\w$]+|.`,
};
const NAMES = Object.keys(KINDS);
const TOKEN = new RegExp(Object.values(KINDS).map((pattern) => `(${pattern})`).join("|"), "gu");

/** @param {string} text */
function coloured(text) {
  const code = h("code");
  for (const [token, ...groups] of text.matchAll(TOKEN)) {
    const kind = NAMES[groups.findIndex((group) => group !== undefined)];
    code.append(kind === "plain" ? token : h("span", kind, token));
  }
  code.normalize();
  code.style.setProperty("--hang", `${Math.min(24, text.length - text.trimStart().length) + 4}ch`);
  return code;
}

/**
 * The excerpt of a place, without the indent that all its lines share.
 * @param {import("../types.js").Place} place
 * @returns {Line[]}
 */
function linesOf({ code }) {
  if (!code) return [];
  const texts = data.excerpts[code[0]].split("\n");
  const indent = Math.min(...texts.filter(Boolean).map((text) => text.length - text.trimStart().length));
  return texts.map((text, at) => ({ number: code[1] + at, text: text.slice(indent) }));
}

/**
 * @param {Line | undefined} line Nothing where only the other side has one.
 * @param {string} [mark]
 */
const codeLine = (line, mark = "") => h("div", `code-line ${line ? mark : "absent"}`, h("span", "gutter", line && String(line.number)), line && coloured(line.text));

/**
 * What an excerpt leaves out of its place, in words.
 * @param {import("../types.js").Place} place
 * @param {Line[]} lines
 */
function leftOut(place, lines) {
  const last = lines.at(-1);
  if (!last) return data.excerpts.length > 0 ? "No code here: the file is empty or unreadable, or the page reached its size limit." : "This page holds no code.";
  return place.end && place.end > last.number ? `Goes on to line ${place.end}` : "";
}

module.exports = { linesOf, codeLine, leftOut };
