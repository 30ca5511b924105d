// The playground's timeline, and its files.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import { setTimeout as wait } from "node:timers/promises";

import { assertNear, eventually, serve } from "../e2e/support/index.js";
import { join, next } from "../js/support.js";
import { bodyOf, choose, DRIFTER, keepNotices, openMain, openWithPast, shows, showsRed, type } from "./playground.js";
import { drawn, flick, openTab } from "./support.js";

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
  await page.mouse.move(...at(-2.8, 5));
  await shows(page, "#log", '"cmd":"move"');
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
  const tooLarge = JSON.stringify({ cmd: "add", data: "x".repeat(16 << 20) });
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

test("in the past, asking, saving and failing leave the world alone; a change that succeeds rewinds it", async (t) => {
  const { world, page, at } = await openWithPast(t);
  await world.add({ name: "late", pos: [6, 8], type: "static" });
  const { hash } = await world.step();
  await shows(page, "#summary", "2 bodies · paused · tick 181");
  await page.fill("#scrubber", "60");
  await shows(page, "#summary", "1 body · paused, in the past · tick 60");

  for (const [typed, answer] of [
    ["help", "Adds a body"],
    ["stats", '"body_count":2'],
    ['{"cmd":"batch","commands":[{"cmd":"get","body":1}]}', '"results"'],
    ["statz", "unknown_command"],
    ['{"CMD":"Add","raduis":1}', "unknown_field"],
    ['step {"ticks":-1}', '"field":"ticks"'],
    ['remove {"body":"late"}', "not_found"],
  ]) {
    await type(page, typed);
    await shows(page, "#log li:last-child", answer);
  }
  await page.mouse.click(...at(-3, 4));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  assert.deepEqual([download.suggestedFilename(), saved.tick, saved.bodies.length], ["main-60.json", 60, 1]);
  await choose(page, "bad.jsonl", '{"cmd":"add","radius":-1}');
  await shows(page, "#log li:last-child", '"field":"radius"');
  assert.deepEqual([(await world.stats()).hash, world.epoch], [hash, 1]);
  assert.ok(await page.isVisible("#looking-back"));

  await type(page, '{"CMD":"Add","pos":[0,8]}');
  await shows(page, "#summary", "2 bodies · paused · tick 60");
  assert.equal((await world.stats()).tick, 60);
});

test("a world that was paused to look back goes on when the slider is let go at the present", async (t) => {
  const { world, page } = await openWithPast(t);
  await world.set({ body: 1, vel: [0, 0.01] });
  await world.configure({ sleep: false, history: 1000, paused: false });
  await shows(page, "#summary", "running");
  const { x, y, width, height } = await page.locator("#scrubber").boundingBox();
  await flick(page, [x + width - 8, y + height / 2], [x, y + height / 2], 100);
  await shows(page, "#summary", "paused, in the past");
  await flick(page, [x + 8, y + height / 2], [x + width, y + height / 2], 100);
  await shows(page, "#summary", "running ·");
  assert.equal(world.epoch, 1);
});

test("after a sleep longer than the history, the timeline reaches the moment before an erase", async (t) => {
  const HISTORY = 5;
  const { world, page, at } = await openMain(t, [{ pos: [-3, 0.5] }, { pos: [3, 0.5] }]);
  await world.configure({ history: HISTORY });
  const { time } = await world.step({ until: "asleep" });
  await world.resume();
  await page.keyboard.press("5");
  await eventually("a long sleep", async () => {
    await wait(100);
    return (await world.send({ cmd: "ping" })).time > time + HISTORY;
  });
  const paused = next(world, "change", ({ removed }) => removed.bodies.length > 0).then(() => world.pause());
  await page.mouse.click(...at(3, 0.5));
  await paused;
  await shows(page, "#summary", "1 body · paused");
  await page.press("#scrubber", "Home");
  await shows(page, "#summary", "2 bodies · paused, in the past");
  await page.keyboard.press("n");
  await shows(page, "#summary", "2 bodies · paused · tick");
  assert.equal((await world.stats()).body_count, 2);
});

test("a JSON file that is no scene is refused by name, and never empties the world", async (t) => {
  const { world, page } = await openMain(t, [DRIFTER]);
  const noticed = await keepNotices(page);
  const texts = [
    "[]",
    "",
    "{}",
    "[1,2]",
    "null",
    '{"name":"package"}',
    '{"ok":true}',
    '{"cmd":"stats"}',
    "# Only this.",
  ];
  for (const [i, text] of texts.entries()) {
    await choose(page, `${i}.json`, text);
    await noticed(`${i}.json is not a saved scene or a script`);
  }
  await choose(page, "typo.jsonl", '{"cmd":"add"}\n{"cmd":"add","raduis":1}');
  await noticed("typo.jsonl was not loaded: scene[1]");
  assert.deepEqual([(await world.stats()).body_count, world.epoch], [1, 1]);
});
