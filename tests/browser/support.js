// Drives the Chromium named by $CHROMIUM, or else the headless shell on the PATH. That is Chromium without the browser's
// own windows, which would take as much CPU as the pages do.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { PATIENCE_MS } from "../e2e/support/wait.js";

const FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"];

const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium-headless-shell"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "install chromium-headless-shell, or set CHROMIUM to a browser's path");

let launching;
after(async () => (await launching)?.close());

function offerWebGl(offered) {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    if (kind !== "webgl2") return getContext.call(this, kind, options);
    return offered ? getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false }) : null;
  };
}

/**
 * Opens a tab for as long as the test lasts. An uncaught exception in it fails the test.
 * @param {object} [options] Playwright's for a page; `before`, a function that runs before each page's scripts; and
 *   `webgl`. A tab has none by default, since it runs in software and is slow.
 */
export async function openTab(t, url, { before, webgl, ...options } = {}) {
  const browser = await (launching ??= chromium.launch({ executablePath, args: FLAGS }));
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(PATIENCE_MS);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(offerWebGl, Boolean(webgl));
  if (before) await page.addInitScript(before);
  if (url) await page.goto(url);
  return page;
}

/**
 * Presses at `from`, moves evenly to `to` in `ms`, and lets go. The events carry those times however slow the machine.
 * @param {"mouse" | "touch"} device
 */
export async function flick(page, from, to, ms, device = "mouse") {
  const STEPS = 5;
  const devtools = await page.context().newCDPSession(page);
  const start = Date.now();
  function send(mouseType, touchType, part) {
    const [x, y] = from.map((begin, axis) => begin + (to[axis] - begin) * part);
    const timestamp = (start + ms * part) / 1000;
    if (device === "mouse") {
      return devtools.send("Input.dispatchMouseEvent", { type: mouseType, x, y, timestamp, button: "left" });
    }
    const touchPoints = touchType === "touchEnd" ? [] : [{ x, y }];
    return devtools.send("Input.dispatchTouchEvent", { type: touchType, touchPoints, timestamp });
  }
  await send("mousePressed", "touchStart", 0);
  for (let step = 1; step <= STEPS; step++) await send("mouseMoved", "touchMove", step / STEPS);
  await send("mouseReleased", "touchEnd", 1);
}

/** Resolves once the page has drawn what it has taken in. */
export function drawn(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

/** @returns {Promise<[number, number]>} */
export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}
