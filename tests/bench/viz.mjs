// `node tests/bench/viz.mjs PAGE`: how long a page of `fallow viz` takes to load, and its frames while it is in use.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../support/browser.mjs";
import { median } from "./table.mjs";

const [file] = process.argv.slice(2);
if (!file) throw new Error("Name the page to measure: node tests/bench/viz.mjs fallow-report.html");

const RECORD_FRAMES = `globalThis.frameTimes = [];
  requestAnimationFrame(function tick(time) { frameTimes.push(time); requestAnimationFrame(tick); });`;
const NEXT_FRAME = "new Promise(requestAnimationFrame)";

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const { keyboard, mouse } = page;
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });

/** The processor time of the page's main thread so far, which other load on the machine hardly changes. */
async function busyMs() {
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
}

/**
 * @param {number} count
 * @param {(step: number) => Promise<unknown>} act Once for each frame.
 */
async function repeat(count, act) {
  for (let step = 0; step < count; step++) await Promise.all([act(step), page.evaluate(NEXT_FRAME)]);
}

/** @param {string} key */
async function pressAndWait(key) {
  await keyboard.press(key);
  await page.waitForTimeout(400);
}

const sweep = () => repeat(120, (step) => mouse.move(100 + step * 7, 450 + 250 * Math.sin(step / 9)));

/** @type {Record<string, () => Promise<unknown>>} Each goes on from the one before. */
const ACTIONS = {
  "Map: move the pointer": sweep,
  "Map: zoom in and out": async () => {
    await keyboard.press("ArrowRight");
    await repeat(10, (step) => pressAndWait(step % 2 === 0 ? "Enter" : "Escape"));
  },
  "Graph: open": () => pressAndWait("2"),
  "Graph: move the pointer": sweep,
  "Graph: drag": async () => {
    await mouse.move(600, 450);
    await mouse.down();
    await repeat(120, (step) => mouse.move(600 + 150 * Math.sin(step / 19), 450 + 100 * Math.sin(step / 9.5)));
    await mouse.up();
  },
  "Graph: zoom": () => repeat(60, (step) => mouse.wheel(0, step < 30 ? -15 : 15)),
  "Findings: open": () => pressAndWait("3"),
  "Findings: scroll": async () => {
    await mouse.move(400, 450);
    await repeat(120, () => mouse.wheel(0, 240));
  },
  "Findings: type a search": async () => {
    await keyboard.press("/");
    await keyboard.type("unused export src", { delay: 80 });
  },
};

try {
  await page.goto(pathToFileURL(file).href);
  const loaded = Number(await page.evaluate(`${NEXT_FRAME}.then(() => performance.now())`));
  console.log(`${(statSync(file).size / 1e6).toFixed(1)} MB, with the map drawn after ${Math.round(loaded)} ms (${Math.round(await busyMs())} ms of work)\n`);
  await page.evaluate(RECORD_FRAMES);
  await page.waitForTimeout(500);
  console.log("| Action | Median frame | 95th percentile | Longest | Work per frame |\n|---|--:|--:|--:|--:|");
  for (const [name, act] of Object.entries(ACTIONS)) {
    await page.evaluate("frameTimes.splice(0, frameTimes.length - 1)");
    const before = await busyMs();
    await act();
    const work = (await busyMs()) - before;
    const times = /** @type {number[]} */ (await page.evaluate("frameTimes"));
    const frames = times.slice(1).map((time, at) => time - times[at]).sort((a, b) => a - b);
    const figures = [median(frames), frames[Math.floor(frames.length * 0.95)], frames[frames.length - 1], work / frames.length];
    console.log(`| ${name} | ${figures.map((ms) => `${Math.round(ms)} ms`).join(" | ")} |`);
  }
} finally {
  await browser.close();
}
