// The playground on worlds that run in the page.
import assert from "node:assert/strict";
import test from "node:test";

import { serve } from "../e2e/support/index.js";
import { shows, type } from "./playground.js";
import { centreOf, openTab } from "./support.js";

test("with ?local it needs no server for the gallery, tools, console, timeline, undo, Save and Load", async (t) => {
  const server = await serve(t);
  const page = await openTab(t, `${server.url}/?local`);
  await shows(page, "#summary", /^[1-9]\d+ bodies · running · tick [1-9]/);
  await server.stop();

  await page.click("#gallery >> text=cradle");
  await shows(page, "#summary", /^5 bodies · running · tick [1-9]\d/);
  assert.equal(page.url(), `${server.url}/?local&world=scene-cradle`);
  await page.keyboard.press(" ");
  await shows(page, "#summary", "paused");
  await page.keyboard.press("4");
  const [x, y] = await centreOf(page.locator("#canvas"));
  await page.mouse.move(x - 100, y - 150);
  await page.mouse.down();
  await page.mouse.move(x + 100, y - 150);
  await page.mouse.up();
  await shows(page, "#summary", "6 bodies");
  await type(page, 'step {"ticks":30}');
  await shows(page, "#log", '"hash"');
  const [, hash] = (await page.textContent("#log")).match(/"hash":"(\w+)"/);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await page.press("#scrubber", "Home");
  await shows(page, "#summary", "5 bodies · paused, in the past");
  await page.keyboard.press("n");
  await shows(page, "#summary", "5 bodies · paused · tick");
  await page.click("#undo");
  await shows(page, "#summary", "6 bodies");

  await page.setInputFiles("#file", await download.path());
  await page.waitForURL(/\?local&world=room-/);
  await shows(page, "#status", "Live");
  await type(page, "stats");
  await shows(page, "#log li:last-child", new RegExp(`"body_count":6.*"hash":"${hash}"`));

  await type(page, "add");
  await page.locator("#undo:enabled").waitFor();
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  const dialog = await asked;
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
});
