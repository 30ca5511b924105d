// The playground's tools do what they were aimed at, and no more.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "../e2e/support/index.js";
import { becomes, bodyOf, keepNotices, openMain, PHONE, RED, shows, showsRed } from "./playground.js";
import { drawn, flick } from "./support.js";

const idsOf = (things) => things.map(({ id }) => id);
const box = (x, y, size = [2, 2]) => ({ shape: "box", pos: [x, y], size });

test("Erase on the mark of a hinge or a weld takes the joint, and leaves its bodies", async (t) => {
  const { world, page, at } = await openMain(t, [box(-1, 4, [4, 1]), box(2, 4, [4, 1])]);
  await world.link({ kind: "weld", a: 1, b: 2, at: [0.5, 4] });
  await world.link({ kind: "hinge", a: 1, anchor: [-2, 4] });
  await world.set({ body: 1, data: RED });
  await showsRed(page, at(-1, 4));
  await page.keyboard.press("5");
  await page.mouse.click(...at(0.5, 4));
  assert.deepEqual(idsOf((await becomes(world, ({ links }) => links.length < 2)).links), [2]);
  await flick(page, at(-2, 4), at(-1.5, 4), 50);
  assert.deepEqual(idsOf((await becomes(world, ({ links }) => links.length < 1)).bodies), [1, 2]);
});

test("a pinch with Erase chosen removes nothing, and on a phone each tool shows its name", async (t) => {
  const { world, page, at } = await openMain(t, [box(-3, 4), box(5, 1)], PHONE);
  for (const label of await page.locator("#tools span").all()) {
    const [own, button] = [await label.boundingBox(), await label.locator("..").boundingBox()];
    assert.equal(await label.evaluate((span) => getComputedStyle(span).clipPath), "none");
    assert.ok(own.width > 15 && own.width <= button.width, await label.textContent());
  }
  await page.tap("#tools [value=erase]");
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...xs) => {
    const touchPoints = xs.map((x, id) => ({ id, x: at(x, 4)[0], y: at(x, 4)[1] }));
    return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await touch("touchStart", -3);
  await touch("touchMove", -4);
  await touch("touchStart", -4, 1);
  await touch("touchMove", -5, 2);
  await touch("touchEnd");
  await page.tap("#fit");
  await page.touchscreen.tap(...at(5, 1));
  assert.deepEqual(idsOf((await becomes(world, ({ bodies }) => !idsOf(bodies).includes(2))).bodies), [1]);
});

test("a link is drawn over a backdrop, and Erase takes the link and never the backdrop", async (t) => {
  const cloth = { ...box(0, 4.5, [14, 7]), type: "static", mask: 0, data: RED };
  const { world, page, at } = await openMain(t, [cloth, { pos: [-4, 4] }, { pos: [4, 4] }]);
  await showsRed(page, at(0, 4));
  await world.link({ a: 2, b: 3 });
  await showsRed(page, at(0, 4), false);
  await page.keyboard.press("5");
  await page.mouse.click(...at(0, 7));
  await flick(page, at(0, 6), at(0, 2), 50);
  assert.deepEqual(idsOf((await becomes(world, ({ links }) => links.length === 0)).bodies), [1, 2, 3]);
});

test("a quick sweep of Erase takes every ball on its way, and no other, nor the ground that it grazes", async (t) => {
  const ground = { ...box(0, 2, [14, 3.8]), type: "static" };
  const row = Array.from({ length: 10 }, (_, i) => ({ pos: [-6.3 + 1.4 * i, 4], radius: 0.1 }));
  const { world, page, at } = await openMain(t, [...row, { pos: [0, 5], radius: 0.1 }, ground]);
  await page.keyboard.press("5");
  await flick(page, at(-7.5, 4), at(7.5, 4), 50);
  assert.deepEqual(idsOf((await becomes(world, ({ bodies }) => bodies.length < 12)).bodies), [11, 12]);
});

test("Push moves a whole blob as fast as a ball, and Erase takes all of it", async (t) => {
  const { world, page, at } = await openMain(t);
  await world.blob({ pos: [0, 4], radius: 1.5 });
  await shows(page, "#summary", "24 bodies");
  await page.keyboard.press("3");
  await flick(page, at(0, 4), at(2, 4), 100);
  const { bodies } = await becomes(world, (now) => now.bodies.some(({ vel }) => vel[0] > 0));
  for (const { vel } of bodies) assertNear(vel[0], 8, 0.3);
  await page.keyboard.press("5");
  await page.mouse.click(...at(0, 4));
  assert.deepEqual((await becomes(world, (now) => now.bodies.length < 24)).bodies, []);
});

test("a click on the ground or past a wall drops a ball clear of it, of a size within limits at any zoom", async (t) => {
  const { world, page, at } = await openMain(t, [{ ...box(0, 1.5, [16, 3]), type: "static" }]);
  async function drop(x, y) {
    const { body_count: count } = await world.stats();
    await page.mouse.click(...at(x, y));
    const ball = (await becomes(world, ({ bodies }) => bodies.length > count)).bodies.at(-1);
    await world.remove({ body: ball.id });
    await shows(page, "#summary", "1 body");
    return ball;
  }
  const lifted = await drop(2, 1);
  assertNear(lifted.pos[0], 2, 0.05);
  assertNear(lifted.pos[1], 3 + 1.3 * lifted.radius, 0.35 * lifted.radius);
  const inside = await drop(8.1, 6);
  assert.ok(inside.pos[0] + inside.radius < 8.02);

  for (const turn of [-4000, 8000]) {
    await page.mouse.move(...at(0, 6));
    await page.mouse.wheel(0, turn);
    await drawn(page);
    const { radius } = await drop(0, 6);
    assert.ok(turn < 0 ? radius > 0.07 && radius < 0.14 : radius > 0.6 && radius < 1.2, String(radius));
  }
});

test("in a paused world Grab moves a body with what is fixed to it, and swings one that hangs", async (t) => {
  const balls = [-6, -4, 2, 6].map((x) => ({ pos: [x, 4] }));
  const { world, page, at } = await openMain(t, balls);
  const anchored = [[3, 2, 7], [4, 6, 7], [4, 7, 4]].map(([a, ...anchor]) => ({ a, anchor })); // prettier-ignore
  await world.link({ links: [{ a: 1, b: 2 }, ...anchored] });
  await world.add({ pos: [0, 0.5] });
  await shows(page, "#summary", "5 bodies");
  const isAt = ({ pos }, x, y) => Math.hypot(pos[0] - x, pos[1] - y) < 0.06;

  await flick(page, at(-6, 4), at(-5, 7), 100);
  await becomes(world, ({ bodies, grabs }) => isAt(bodies[0], -5, 7) && isAt(bodies[1], -3, 7) && grabs.length === 0);
  await flick(page, at(2, 4), at(0, 7), 100);
  await becomes(world, ({ bodies }) => isAt(bodies[2], -1, 7));
  const noticed = await keepNotices(page);
  await page.mouse.move(...at(6, 4));
  await page.mouse.down();
  await page.mouse.move(...at(5, 2));
  await noticed("Its links hold it in place");
  assert.deepEqual((await bodyOf(world, 4)).pos, [6, 4]);
});

test("the Link tool's spring bounces for seconds, and the Wall tool draws a plank that falls", async (t) => {
  const { world, page, at } = await openMain(t, [{ pos: [5, 5] }]);
  await page.keyboard.press("2");
  await page.selectOption("#tool-option", "spring");
  await flick(page, at(5, 5), at(5, 8), 100);
  await page.keyboard.press("4");
  await page.selectOption("#tool-option", "plank");
  await flick(page, at(-6, 3), at(-2, 6), 100);
  const [, plank] = (await becomes(world, ({ bodies }) => bodies.length === 2)).bodies;
  assert.deepEqual([plank.shape, plank.type], ["box", "dynamic"]);
  [plank.size[0] - 5, plank.angle - Math.atan2(3, 4), plank.pos[0] + 4].forEach((error) => assertNear(error, 0, 0.05));

  await world.step({ ticks: 180 });
  const heights = [];
  for (let i = 0; i < 12; i++) heights.push((await world.step({ ticks: 5, observe: [1] })).bodies[0].pos[1]);
  assert.ok(Math.max(...heights) - Math.min(...heights) > 0.15, String(heights));
  assert.ok((await bodyOf(world, 2)).pos[1] < 1);
});
