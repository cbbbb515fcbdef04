// Light or dark: as the system has it, until the reader chooses.

const KEY = "fallow-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<string, string>} */
const tokens = new Map();
/** @type {string | null} */
let chosen = null;

/** @param {() => unknown} work A browser may deny storage to a local file. */
function withStorage(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function apply() {
  document.documentElement.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  tokens.clear();
  dispatchEvent(new Event("themechange"));
}

function startTheme() {
  withStorage(() => (chosen = localStorage.getItem(KEY)));
  system.addEventListener("change", apply);
  apply();
}

function toggleTheme() {
  const next = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  withStorage(() => localStorage.setItem(KEY, next));
  chosen = next;
  apply();
}

/**
 * The value of a variable of `theme.css`, for a canvas.
 * @param {string} name
 */
function token(name) {
  const value = tokens.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  tokens.set(name, value);
  return value;
}

module.exports = { startTheme, toggleTheme, token };
