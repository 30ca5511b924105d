// The playground's timeline, and its files.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";

import { assertNear, eventually, serve } from "../e2e/support/index.js";
import { join } from "../js/support.js";
import { bodyOf, keepNotices, openMain, RED, shows, showsRed } from "./playground.js";
import { drawn, openTab } from "./support.js";

const DRIFTER = { pos: [-6, 4], vel: [3, 0], gravity_scale: 0, fixed_rotation: true, data: RED };

/** `main` at tick 180, with a timeline. Second by second, the ball was at x = -6, -3, 0 and 3. */
async function openWithPast(t) {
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

const choose = (page, name, text) =>
  page.setInputFiles("#file", { name, mimeType: "application/json", buffer: Buffer.from(text) });

test("scrubbing back and forth shows the past, with what has since gone, and loses nothing", async (t) => {
  const { world, page, at } = await openWithPast(t);
  await world.remove({ body: 1 });
  const { hash } = await world.step({ ticks: 60 });
  await shows(page, "#summary", "tick 240");
  for (const second of [1, 0, 3]) {
    await page.fill("#scrubber", String(60 * second));
    await showsRed(page, at(-6 + 3 * second, 4));
    await shows(page, "#timeline output", `−${4 - second}.00 s`);
  }
  await page.press("#scrubber", "End");
  await showsRed(page, at(3, 4), false);
  assert.equal((await world.stats()).hash, hash);
});

test("a step in the past rewinds to it, and what came before can still be reached", async (t) => {
  const { world, page, at } = await openWithPast(t);
  await page.fill("#scrubber", "120");
  await page.keyboard.press("n");
  await shows(page, "#summary", "tick 121");
  assertNear((await bodyOf(world, 1)).pos[0], 0.05, 1e-4);
  assert.equal(await page.isVisible("#looking-back"), false);

  await page.fill("#scrubber", "60");
  await showsRed(page, at(-3, 4));
  await page.mouse.move(...at(-2.8, 4));
  await page.mouse.down();
  await shows(page, "#log", '"cmd":"grab"');
  const { tick, grabs } = await world.snapshot();
  assert.equal(tick, 60);
  assertNear(grabs[0].local[0], 0.2, 0.05);
});

test("another client's reset ends the look back, and empties the timeline", async (t) => {
  const { world, page } = await openWithPast(t);
  await page.fill("#scrubber", "60");
  await page.locator("#looking-back").waitFor();
  await world.reset();
  await page.locator("#looking-back").waitFor({ state: "hidden" });
  await page.press("#scrubber", "Home");
  assert.equal(await page.textContent("#timeline output"), "now");
});

test("scrubbing pauses a running world, and it resumes from the oldest moment", async (t) => {
  const server = await serve(t);
  const world = await join(t, server, { world: "short", create: { scene: "orrery", history: 0.5 } });
  const page = await openTab(t, `${server.url}/?world=short`);
  await shows(page, "#summary", /tick \d{3}/);
  await page.waitForFunction(() => {
    const { min, max } = document.querySelector("#scrubber");
    return max - min > 1;
  });
  await page.press("#scrubber", "Home");
  await shows(page, "#summary", "paused");
  await drawn(page);
  await page.press("#scrubber", "Home");
  await page.keyboard.press(" ");
  await shows(page, "#log", /"cmd":"rewind".*"ok":true.*"cmd":"resume"/);
  await eventually("the new epoch", async () => (await world.stats()) && world.epoch === 2);
});

test("a saved file loads again, bit for bit", async (t) => {
  const { world, page, at } = await openMain(t, [DRIFTER, { pos: [0, 1] }]);
  const { hash } = await world.step({ ticks: 60 });
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(download.suggestedFilename(), "main-60.json");
  await world.reset();
  await shows(page, "#summary", "0 bodies");

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#load")]);
  await chooser.setFiles(await download.path());
  await showsRed(page, at(-3, 4));
  assert.equal((await world.stats()).hash, hash);
});

test("a script loads too, and a file that cannot be loaded is explained in plain text", async (t) => {
  const { world, page } = await openMain(t);
  const script = await readFile(new URL("../../scenes/cradle.jsonl", import.meta.url), "utf8");
  await choose(page, "cradle.jsonl", `\ufeff${script.replaceAll("\n", "\r\n")}`);
  await shows(page, "#summary", "5 bodies");

  const noticed = await keepNotices(page);
  const markup = "<img src=x id=injected>";
  const tooLarge = JSON.stringify({ padding: "x".repeat(16 << 20) });
  for (const [name, text, complaint] of [
    [markup, "not JSON", `${markup} is not a saved scene`],
    ["later.json", '{"format":"orrery-scene","version":99}', "version 99"],
    ["huge.json", tooLarge, "too large to send"],
  ]) {
    await choose(page, name, text);
    await noticed(complaint);
    assert.equal(await page.locator("#injected").count(), 0);
  }
  assert.equal((await world.stats()).body_count, 5);
});
