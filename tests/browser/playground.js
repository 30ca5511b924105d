// Ways to open, work and read the playground.
import { eventually, serve } from "../e2e/support/index.js";
import { join, pausedWorld } from "../js/support.js";
import { centreOf, openTab } from "./support.js";

export const RED = { color: "#ff0000" };
export const PHONE = { viewport: { width: 390, height: 800 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const bodyOf = async (world, body) => (await world.get({ body })).body;

/** The playground on `main`, paused with these bodies; and where on the page a point of that world is. */
export async function openMain(t, bodies = [], options = {}) {
  const { server, world } = await pausedWorld(t);
  await world.add({ bodies });
  const page = await openTab(t, `${server.url}/?world=main`, options);
  await shows(page, "#summary", "paused");
  const { width, height } = await page.locator("canvas").boundingBox();
  const [left, top] = await centreOf(page.locator("canvas"));
  const scale = Math.min((width - 24) / 16, (height - 24) / 9);
  return { server, world, page, at: (x, y) => [left + x * scale, top - (y - 4.5) * scale] };
}

/** The playground on a paused world of this scene. */
export async function openScene(t, scene, options) {
  const server = await serve(t);
  const world = await join(t, server, { world: `scene-${scene}`, create: { scene, paused: true } });
  const page = await openTab(t, `${server.url}/?world=${world.name}`, options);
  await shows(page, "#summary", "paused");
  return { server, world, page };
}

/** Waits until the canvas has, or lacks, a colour such as "255,0,0" at that point of the page. */
export function showsColor(page, point, color, wanted = true) {
  const matches = ([[x, y], rgb, has]) => {
    const canvas = document.querySelector("canvas");
    const { left, top } = canvas.getBoundingClientRect();
    const [column, row] = [x - left, y - top].map((pixels) => pixels * devicePixelRatio);
    return (canvas.getContext("2d").getImageData(column, row, 1, 1).data.join() === `${rgb},255`) === has;
  };
  return page.waitForFunction(matches, [point, color, wanted]);
}

export const showsRed = (page, point, wanted) => showsColor(page, point, "255,0,0", wanted);

/**
 * A notice goes after a few seconds, which a slow machine could miss, so the page keeps them all from here on.
 * @returns {Promise<(text: string | RegExp) => Promise<string>>} Waits for one with that text in it, and gives it.
 */
export async function keepNotices(page) {
  await page.$eval("#notice", (notice) => {
    window.notices = [];
    new MutationObserver(() => window.notices.push(notice.textContent)).observe(notice, { childList: true });
  });
  const find = (part) => window.notices.find((notice) => (part.test ? part.test(notice) : notice.includes(part)));
  return async (text) => (await page.waitForFunction(find, text)).jsonValue();
}

export async function type(page, text) {
  await page.fill("#command", text);
  await page.press("#command", "Enter");
}

export const DRIFTER = { pos: [-6, 4], vel: [3, 0], gravity_scale: 0, fixed_rotation: true, data: RED };

/** `main` at tick 180, with a timeline. Second by second, the ball was at x = -6, -3, 0 and 3. */
export async function openWithPast(t) {
  const opened = await openMain(t, [DRIFTER]);
  const { world, page } = opened;
  await page.click("#keep-history");
  await page.locator("#scrubber").waitFor();
  for (const tick of [60, 120, 180]) {
    await world.step({ ticks: 60 });
    await shows(page, "#summary", `tick ${tick}`);
  }
  return opened;
}

export const choose = (page, name, text) =>
  page.setInputFiles("#file", { name, mimeType: "application/json", buffer: Buffer.from(text) });

/** Waits for the first `snapshot` of which `holds` is true, and gives it. */
export const becomes = (world, holds) =>
  eventually(String(holds), async () => {
    const snapshot = await world.snapshot();
    return holds(snapshot) && snapshot;
  });
