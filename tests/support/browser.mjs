// Starts Chromium, without the connections that it makes on its own.

import { chromium } from "playwright-core";
import { NO_CHROMIUM, findChromium } from "../../scripts/lib/chromium.mjs";

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath, args });
}
