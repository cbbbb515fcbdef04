// The browser in which the page of `fallow viz` is tested and measured.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { announce } from "./run.mjs";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];

export const NO_CHROMIUM = "Chromium was not found. Install it, or name a Chrome or Chromium in FALLOW_TEST_CHROMIUM.";

export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env.FALLOW_TEST_CHROMIUM || PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Where this cannot be done, the tests that need it say so. */
export function installChromium() {
  if (findChromium() || process.getuid?.() !== 0 || spawnSync("apt-get", ["--version"]).error) return;
  announce("Installing Chromium with apt-get");
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation"]]) {
    spawnSync("apt-get", ["-qq", ...args], { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  }
}
