// `fallow viz`: the same page from both engines, and that page in a real browser.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { NO_CHROMIUM, findChromium } from "../../scripts/lib/chromium.mjs";
import { launchChromium } from "../support/browser.mjs";
import { ENGINES, install } from "../support/install.mjs";
import { CLEAN, CROWD, CROWD_SIZE, SHOP, project, repository, writeFiles } from "../support/project.mjs";

const { fallow } = install();

const snapshot = (timestamp, score) => ({ snapshot_schema_version: 12, timestamp, git_sha: "abc1234", score, score_formula_version: 3, vital_signs: { dead_file_pct: 50 } });

const shop = repository({
  ...SHOP,
  ".fallowrc.json": {
    boundaries: {
      zones: [
        { name: "app", patterns: ["src/**"] },
        { name: "money", patterns: ["packages/money/**"] },
      ],
      rules: [{ from: "app", allow: [] }],
    },
  },
  ".fallow/snapshots/1.json": snapshot("2025-11-01T00:00:00Z", 10),
  ".fallow/snapshots/2.json": snapshot("2025-12-01T00:00:00Z", 15),
});

/** Writes the page of a project, and gives its path. */
function viz(root, args = [], options = {}) {
  const finished = fallow(["viz", "--root", root, "--format", "json", ...args], options);
  assert.equal(finished.status, 0, finished.stdout + finished.stderr);
  return JSON.parse(finished.stdout).path;
}

test("both engines write the same page", () => {
  const [first, second] = ENGINES.map((engine) => readFileSync(viz(shop, [], { engine }), "utf8"));
  assert.match(first, /^<!doctype html>/);
  assert.ok(first === second);
});

for (const engine of ENGINES) {
  test(`a browser is started only by --open (${engine})`, async () => {
    const root = project(CLEAN, "a b'c");
    const [program, log] = [join(root, "browser"), join(root, "browser.log")];
    writeFiles(root, { browser: '#!/bin/sh\nprintf %s "$1" > "$0.tmp" && mv "$0.tmp" "$0.log"\n' });
    chmodSync(program, 0o755);
    const run = (...args) => JSON.parse(fallow(["viz", root, "--format", "json", ...args], { engine, env: { BROWSER: program } }).stdout);
    assert.deepEqual([run().opened, run("--open", "--no-open").opened, existsSync(log)], [false, false, false]);

    assert.equal(run("--open").opened, true);
    for (let tries = 0; tries < 600 && !existsSync(log); tries++) await pause(50);
    assert.equal(readFileSync(log, "utf8"), join(root, "fallow-report.html"));

    rmSync(program);
    assert.match(run("--open").warnings.join(), /No browser could be started/);
  });
}

const skip = !findChromium() && !process.env.CI && NO_CHROMIUM;
if (skip) console.error(`\nWARNING: the page of \`fallow viz\` is NOT tested. ${NO_CHROMIUM}\n`);

describe("the page in Chromium", { skip }, () => {
  const VIEWS = ["Map", "Graph", "Findings", "Clones", "Trend"];
  let browser;
  let shopPage;
  before(async () => {
    browser = await launchChromium();
    shopPage = viz(shop);
  });
  after(() => browser?.close());

  /** Hands `work` the page, and fails on any error, breach of the policy or request that comes of it. */
  async function visit(file, hash, work, options) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 850 }, reducedMotion: "reduce", ...options });
    const address = pathToFileURL(file).href;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    try {
      await page.goto(address + hash);
      await work(page, faults);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  }

  /** Waits for an element that has the text. */
  const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  const isAt = (page, name) => sees(page, ".crumbs [aria-current]", name);

  async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }

  async function openTab(page, name) {
    await page.getByRole("button", { name, exact: true }).click();
    await sees(page, '.tab[aria-current="page"]', name);
  }

  /** How many pixels of the canvas have the colour of a CSS variable; for a ramp, its last. */
  const pixelsOf = (page, variable) =>
    page.evaluate(async (name) => {
      await new Promise(requestAnimationFrame);
      const colour = getComputedStyle(document.documentElement).getPropertyValue(name).split(",").at(-1).trim();
      const wanted = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
      const canvas = document.querySelector("canvas");
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += wanted.every((value, channel) => data[at + channel] === value);
      return count;
    }, variable);

  test("the map is coloured by the chosen lens", () =>
    visit(shopPage, "", async (page) => {
      assert.ok((await pixelsOf(page, "--ramp-dead")) > 100);
      assert.equal(await pixelsOf(page, "--ramp-dupes"), 0);
      await sees(page, ".entry", "orphan.ts");
      await page.getByText("Duplication", { exact: true }).click();
      assert.ok((await pixelsOf(page, "--ramp-dupes")) > 100);
      assert.equal(await pixelsOf(page, "--ramp-dead"), 0);
      assert.deepEqual(await page.locator(".entry .name").allTextContents(), ["cart.ts src", "invoice.ts src"]);
    }));

  test("the map shows the hotspots of a history", async () => {
    const commit = (day) => ({ path: "src/shipping.ts", timestamp: 1_767_000_000 + day * 86_400, added: 1, deleted: 1, author: "ann@example.com" });
    const root = project({ ...SHOP, "churn.json": { schema: "fallow-churn/v1", events: [0, 1, 2, 3].map(commit) } });
    await visit(viz(root, ["--churn-file", join(root, "churn.json")]), "#map?by=hot", async (page) => {
      assert.ok((await pixelsOf(page, "--ramp-hot")) > 100);
      assert.deepEqual(await page.locator(".entry .name").allTextContents(), ["shipping.ts src"]);
    });
  });

  test("the map zooms by pointer, and Back undoes it", () =>
    visit(
      shopPage,
      "",
      async (page) => {
        const stage = page.locator(".stage");
        await stage.click({ position: { x: 40, y: 18 } });
        await isAt(page, "src");
        await stage.click({ position: { x: 60, y: 60 } });
        await sees(page, ".tip", "shipping.ts");
        await sees(page, ".panel h2", "shipping.ts");
        await sees(page, ".entry", "Complex function: shippingZone");
        await page.goBack();
        await isAt(page, "shop");
        await page.mouse.wheel(0, -100);
        await isAt(page, "src");
        await page.locator("canvas.before").waitFor({ state: "detached" });
      },
      { reducedMotion: "no-preference" },
    ));

  test("the keyboard alone leads from the map to the code of a finding", () =>
    visit(shopPage, "", async (page) => {
      await press(page, "ArrowRight");
      await sees(page, "[role=status]", /^src\. 9 files/);
      await press(page, "Enter");
      await isAt(page, "src");
      await press(page, "c");
      assert.equal(await page.locator("input:checked").inputValue(), "dupes");
      await press(page, "Escape");
      await isAt(page, "shop");
      await press(page, "/");
      await page.keyboard.type("tax");
      await press(page, "Enter");
      await sees(page, ".panel h2", "tax.ts");
      await press(page, "Enter");
      await sees(page, ".marked", "export const oldVat = 19;");
      await press(page, "ArrowDown");
      await sees(page, ".marked", "export type Rate = number;");
      for (const [at, name] of VIEWS.entries()) {
        await press(page, String(at + 1));
        await sees(page, '.tab[aria-current="page"]', name);
      }
      await press(page, "?");
      await sees(page, "dialog", "Switch view");
      await press(page, "Escape");
      await page.locator("dialog").waitFor({ state: "detached" });
    }));

  test("the graph marks cycles and violations, and opens them", () =>
    visit(shopPage, "#graph", async (page) => {
      assert.ok((await pixelsOf(page, "--cycle")) > 20 && (await pixelsOf(page, "--violation")) > 20);
      await sees(page, ".panel h3", "1 cycle · 1 violation");
      await page.getByRole("option", { name: /ping\.ts → pong\.ts/ }).click();
      await isAt(page, "Import cycle");
      assert.equal(await pixelsOf(page, "--violation"), 0);
      await press(page, "ArrowUp");
      await sees(page, ".panel-head", "app → money");
      await page.getByRole("link", { name: "See the code" }).click();
      await sees(page, ".marked", 'import { cents } from "@shop/money";');
    }));

  test("the graph is walked, zoomed and dragged", () =>
    visit(shopPage, "#graph?at=src/tax.ts", async (page) => {
      await sees(page, ".panel-head", "0 imports out, 1 in");
      const fitted = await pixelsOf(page, "--accent");
      await press(page, "-", "-");
      assert.ok((await pixelsOf(page, "--accent")) < fitted);
      await press(page, "0");
      assert.equal(await pixelsOf(page, "--accent"), fitted);
      await page.mouse.move(100, 750);
      await page.mouse.down();
      await page.mouse.move(100, 100, { steps: 3 });
      await page.mouse.up();
      assert.equal(await pixelsOf(page, "--accent"), 0);
      await press(page, "ArrowDown");
      await sees(page, "[role=status]", /^index\.ts/);
      await press(page, "Enter");
      await isAt(page, "index.ts");
      await press(page, "Escape");
      await isAt(page, "src");
    }));

  test("findings are searched and filtered, and the address keeps the search", () =>
    visit(shopPage, "#findings", async (page) => {
      const rows = () => page.locator(".row .name").allTextContents();
      await page.getByText("Unused dependencies", { exact: true }).click();
      assert.deepEqual(await rows(), ["Unused dependency: left-pad"]);
      await sees(page, ".marked", '"left-pad": "1.3.0"');
      await page.getByText("All findings").click();
      await page.getByRole("searchbox").fill("nothing-like-it");
      await sees(page, ".detail", "No finding matches");
      await page.getByRole("searchbox").fill("TAX.ts export");
      await page.waitForURL(/q=TAX/);
      await page.reload();
      assert.deepEqual(await rows(), ["Unused export: oldVat"]);
    }));

  test("copies stand side by side, with the lines that differ marked", () =>
    visit(shopPage, "#clones", async (page) => {
      const differing = page.locator(".differs code");
      assert.deepEqual(await differing.allTextContents(), ["cartTotal", "invoiceTotal"].map((name) => `export function ${name}(orders: number[]) {`));
      const [left, right] = [await differing.first().boundingBox(), await differing.last().boundingBox()];
      assert.ok(left.y === right.y && left.x + left.width <= right.x);
      await page.getByLabel("Right copy").selectOption({ index: 0 });
      await sees(page, ".tag", "Identical lines");
    }));

  test("the trend goes from the snapshots to this run", () =>
    visit(shopPage, "#trend", async (page) => {
      await sees(page, ".trend h2", "This run");
      await press(page, "ArrowLeft");
      await sees(page, ".trend h2", "Dec 1, 2025 · abc1234");
      assert.equal(await page.locator(".large .reading").textContent(), "15▲ 5 better since Nov 1, 2025");
    }));

  test("every view follows the system's theme, and T changes it", async () => {
    for (const [colorScheme, other] of [["light", "dark"], ["dark", "light"]]) {
      const check = async (page) => {
        const shown = () => page.evaluate(() => (parseInt(getComputedStyle(document.body).backgroundColor.slice(4), 10) > 128 ? "light" : "dark"));
        for (const name of VIEWS) {
          await openTab(page, name);
          for (const expected of [colorScheme, other]) {
            assert.equal(await shown(), expected, name);
            if (name === "Map" || name === "Graph") assert.ok((await pixelsOf(page, "--surface")) > 5000, name);
            await press(page, "t");
          }
        }
      };
      await visit(shopPage, "", check, { colorScheme });
    }
  });

  test("the score and the gaps explain themselves", () =>
    visit(shopPage, "", async (page) => {
      await page.getByRole("button", { name: "1 note" }).click();
      await sees(page, "dialog li", "src/broken.ts: Skipped");
      await page.getByRole("button", { name: "Close" }).click();
      await page.getByRole("button", { name: /Health/ }).click();
      await sees(page, "dialog dt", "Import cycles");
    }));

  test("a view with nothing to show says why", async () => {
    const said = (views) => async (page) => {
      for (const [name, text] of Object.entries(views)) {
        await openTab(page, name);
        await sees(page, "main", text);
      }
    };
    const clean = { Map: "Needs git history", Graph: "No cycles", Findings: "No findings", Clones: "No clones", Trend: "fallow health --save-snapshot" };
    await visit(viz(project(CLEAN)), "", said(clean));
    await visit(viz(project(SHOP), ["--only", "health", "--no-fragments"]), "", said({ Map: "Left out", Graph: "Not checked", Findings: "holds no code", Clones: "not checked" }));
    await visit(viz(project({ "package.json": {} })), "", said({ Map: "No source files", Graph: "No source files" }));
  });

  test("a narrow window and a wrong address break no view", () =>
    visit(
      shopPage,
      "#graph?at=nowhere%&knot=99&only=files",
      async (page) => {
        await isAt(page, "shop");
        for (const name of VIEWS) {
          await openTab(page, name);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380, name);
        }
      },
      { viewport: { width: 380, height: 700 } },
    ));

  test("names and code stay text, and the policy lets no other script run", async () => {
    const markup = "</script><img src=x onerror=document.title='run'><!--";
    const [name, code] = [`${markup}#?&%é.ts`, `export const text = "${markup}<script>";\n// \u202e\n${SHOP["src/cart.ts"]}`];
    const root = project({
      ...CLEAN,
      "package.json": { name: markup, main: "src/index.ts" },
      "src/cart.ts": SHOP["src/cart.ts"],
      [`src/${name}`]: code,
      ".fallow/snapshots/1.json": snapshot(markup, 10),
    });
    await visit(viz(root), "", async (page, faults) => {
      assert.equal(await page.locator("h1").textContent(), markup);
      await page.locator(".entry", { hasText: "onerror" }).click();
      await sees(page, ".panel h2", name.slice(2));
      const texts = { Graph: markup, Findings: name, Clones: name.slice(2), Trend: markup };
      for (const [view, text] of Object.entries(texts)) {
        await openTab(page, view);
        await sees(page, "main", text);
        assert.deepEqual(await page.evaluate(() => [document.images.length, document.scripts.length]), [0, 2]);
      }
      await openTab(page, "Findings");
      await page.getByRole("searchbox").fill("onerror unused");
      await sees(page, ".code-line", `"${markup}<script>"`);
      await sees(page, ".code-line", "// \\u{202e}");
      assert.deepEqual(faults, []);

      const breach = page.waitForEvent("console");
      await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
      await breach;
      faults.length = 0;
      assert.match(await page.locator("meta[http-equiv]").getAttribute("content"), /^default-src 'none'; script-src 'sha256-[^']+'; /);
    });
  });

  test("thousands of files and findings make few elements, and each can be reached", () =>
    visit(viz(project(CROWD), ["--skip", "dupes"]), "#findings", async (page) => {
      await press(page, "End");
      await sees(page, `.row[aria-selected="true"][aria-posinset="${CROWD_SIZE}"]`, "src/f999.ts");
      assert.ok((await page.locator(".row").count()) < 40);
      await page.getByRole("link", { name: "Show on the map" }).click();
      await sees(page, ".panel h2", "f999.ts");
      await page.locator(".ring.chosen").waitFor();
      await openTab(page, "Graph");
      await sees(page, ".panel-head", "150 nodes");
      await page.getByRole("combobox").fill("f2999");
      await press(page, "Enter");
      await isAt(page, "f2999.ts");
    }));
});
