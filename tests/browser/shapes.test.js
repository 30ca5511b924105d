// Moving shapes, joints and blobs in the playground.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "../e2e/support/index.js";
import { bodyOf, openMain, RED, shows, showsColor, showsRed } from "./playground.js";
import { flick } from "./support.js";

const FIELD = "248,249,251";

test("a click drops a box, a capsule or a blob, and each tool keeps its option", async (t) => {
  const { world, page, at } = await openMain(t);
  for (const [option, x, count] of [
    ["box", -4, /^1 body/],
    ["capsule", 0, /^2 bodies/],
    ["blob", 4, /^26 bodies/],
  ]) {
    await page.selectOption("#tool-option", option);
    await page.mouse.click(...at(x, 5));
    await shows(page, "#summary", count);
  }
  assert.equal(await page.inputValue("#restitution"), "0.6");
  const [box, capsule] = (await world.snapshot()).bodies;
  assert.deepEqual([box.shape, box.type, capsule.shape], ["box", "dynamic", "capsule"]);
  await page.click("#tools [value=link]");
  await page.click("#tools [value=grab]");
  assert.equal(await page.inputValue("#tool-option"), "blob");
});

test("a concave polygon is grabbed by its arm, and not by its notch", async (t) => {
  const points = [[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]]; // prettier-ignore
  const { world, page, at } = await openMain(t, [{ shape: "polygon", points, pos: [0, 2], angle: Math.PI / 2 }]);
  await page.mouse.click(...at(-2.5, 4.5));
  await shows(page, "#summary", "2 bodies");
  await page.mouse.move(...at(-0.5, 5.5));
  await page.mouse.down();
  await shows(page, "#log", '"cmd":"grab"');
  const [{ body, local }] = (await world.snapshot()).grabs;
  assert.equal(body, 1);
  [3.5, 0.5].forEach((metres, axis) => assertNear(local[axis], metres, 0.05));
});

test("a link holds a box by the point pressed, and is found there; a click hinges it", async (t) => {
  const plank = { shape: "box", size: [1, 6], pos: [0, 4], angle: Math.PI / 2, data: RED };
  const { world, page, at } = await openMain(t, [plank]);
  await page.click("#tools [value=link]");
  await flick(page, at(2.5, 4), at(2.5, 8), 100);
  await shows(page, "#log", '"link":1');
  assertNear((await world.get({ link: 1 })).link.at_a[1], -2.5, 0.05);

  await showsRed(page, at(-2, 4));
  await page.selectOption("#tool-option", "hinge");
  await page.mouse.click(...at(-2, 4));
  await showsRed(page, at(-2, 4), false);
  await page.click("#tools [value=erase]");
  await page.mouse.click(...at(2.5, 5.5));
  await shows(page, "#log", '"remove","link":1');
  await world.step({ ticks: 30 });
  const { pos } = await bodyOf(world, 1);
  assertNear(Math.hypot(pos[0] + 2, pos[1] - 4), 2, 0.05);
  assert.ok(pos[1] < 3.5);
});

test("a pulley is drawn and erased along its line, and a motor is marked on its body", async (t) => {
  const weights = [-4, 4].map((x) => ({ shape: "box", size: [2, 2], pos: [x, 2], data: RED }));
  const { world, page, at } = await openMain(t, weights);
  await showsRed(page, at(-4, 1.5));
  await world.link({ kind: "pulley", a: 1, b: 2, over_a: [-4, 7], over_b: [4, 7] });
  await world.link({ kind: "motor", a: 1, anchor: [0, 5], at_a: [0, -0.5] });
  for (const point of [at(-4, 5), at(0, 7), at(4, 5)]) await showsColor(page, point, FIELD, false);
  await showsRed(page, at(-4, 1.5), false);
  for (const point of [at(0, 2), at(0, 5)]) await showsColor(page, point, FIELD);
  await page.click("#tools [value=erase]");
  await page.mouse.click(...at(0, 5));
  await page.mouse.click(...at(0, 7));
  await shows(page, "#log", '"remove","link":1');
  assert.deepEqual(
    (await world.snapshot()).links.map(({ kind }) => kind),
    ["motor"],
  );
});

test("a crowd of small shapes is drawn, and so is a shape whose pos is off the canvas", async (t) => {
  const small = { size: [0.2, 0.2], shape: "box", data: RED };
  const crowd = Array.from({ length: 600 }, (_, i) => ({
    ...small,
    pos: [-7 + (i % 30) / 4, 1 + Math.floor(i / 30) / 4],
  }));
  const capsule = { shape: "capsule", pos: [3, 2], length: 0.1, radius: 0.1, data: RED };
  const beam = { shape: "box", type: "static", pos: [100, 8], size: [196, 0.5], data: RED };
  const { page, at } = await openMain(t, [...crowd, capsule, beam]);
  for (const point of [at(-7, 1), at(3, 2), at(4, 8)]) await showsRed(page, point);
  await page.mouse.move(...at(4, 8));
  await shows(page, "#inspector", "body 602");
});

test("a blob is filled and can be grabbed by its inside, until it is cut", async (t) => {
  const { world, page, at } = await openMain(t);
  const { links } = await world.blob({ pos: [0, 4], radius: 2, data: RED });
  await showsRed(page, at(0, 4));
  await page.mouse.move(...at(0.5, 4));
  await page.mouse.down();
  await shows(page, "#log", '"cmd":"grab"');
  const [grab] = (await world.snapshot()).grabs;
  assert.ok((await bodyOf(world, grab.body)).pos[0] > 1.5);
  await world.remove({ link: links[5] });
  await showsColor(page, at(0, 4), FIELD);
});
