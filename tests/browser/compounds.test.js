// Compounds, holes, contacts and explosions in the playground.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "../e2e/support/index.js";
import { bodyOf, openMain, RED, shows, showsColor, showsRed } from "./playground.js";
import { drawn, flick } from "./support.js";

const FIELD = "248,249,251";
const ACCENT = "31,111,197";
const BLUE = { color: "#0000ff" };
const square = (half) => [[-half, -half], [half, -half], [half, half], [-half, half]]; // prettier-ignore
const FRAME = { shape: "polygon", points: square(1.5), holes: [square(1)] };

for (const type of ["dynamic", "static"]) {
  test(`a ${type} compound's shapes are drawn and picked in their places, and not in their holes`, async (t) => {
    const shapes = [
      { shape: "box", size: [3, 0.4], pos: [0, 4], angle: Math.PI / 2 },
      { shape: "capsule", pos: [2, 4], length: 1, radius: 0.3, data: { ...BLUE, note: "<b>text</b>" } },
      { ...FRAME, pos: [0, -3] },
      { shape: "polygon", points: square(0.4).reverse(), pos: [1.2, -3] },
      { pos: [-2, 0], radius: 0.8 },
      { pos: [2, 0], sensor: true },
    ];
    // It has made a quarter turn, so a shape at [x, y] is at [-y, 4 + x].
    const { page, at } = await openMain(t, [{ type, pos: [0, 4], angle: Math.PI / 2, shapes, data: RED }]);
    for (const point of [at(-5.3, 4), at(4.2, 4), at(3, 5.2), at(0.6, 2)]) await showsRed(page, point);
    await showsColor(page, at(-4, 6.6), "0,0,255");
    for (const point of [at(-4, 4.8), at(3, 4), at(-1, 4)]) await showsColor(page, point, FIELD);
    for (const color of [FIELD, "255,0,0"]) await showsColor(page, at(0, 6), color, false);

    await page.mouse.move(...at(-4, 6.6));
    await shows(page, "#inspector", /compound of 6[^]*shape 1: capsule\n.*<b>text<\/b>/);
    await page.mouse.move(...at(0, 6));
    await shows(page, "#inspector", "shape 5: circle, sensor");
    await page.mouse.move(...at(3, 4));
    await page.locator("#inspector").waitFor({ state: "hidden" });
  });
}

test("a click in a polygon's hole drops a ball there, and its rim is grabbed", async (t) => {
  const { world, page, at } = await openMain(t, [{ ...FRAME, pos: [0, 4], data: RED }]);
  await showsRed(page, at(1.25, 4));
  await showsColor(page, at(0, 4), FIELD);
  await page.mouse.click(...at(0, 4));
  await shows(page, "#summary", "2 bodies");
  await page.mouse.move(...at(1.25, 5));
  await page.mouse.down();
  await shows(page, "#log", '"cmd":"grab"');
  assert.equal((await world.snapshot()).grabs[0].body, 1);
});

test("a level of 10,000 shapes is not painted again as a ball moves, but follows edits and the view", async (t) => {
  const shapes = Array.from({ length: 10_000 }, (_, i) => ({
    shape: "box",
    size: [0.12, 0.12],
    pos: [0.04 * (i % 100), 0.04 * Math.floor(i / 100)],
  }));
  const ball = { pos: [-6, 4], vel: [2, 0], gravity_scale: 0, data: BLUE };
  const { world, page, at } = await openMain(t, [{ type: "static", pos: [2, 1], shapes, data: RED }, ball]);
  await showsRed(page, at(5.8, 4.8));
  await page.evaluate(() => {
    const { fill } = CanvasRenderingContext2D.prototype;
    window.pathsFilled = 0;
    CanvasRenderingContext2D.prototype.fill = function (...path) {
      window.pathsFilled += path.length;
      fill.apply(this, path);
    };
  });
  for (let x = -5; x <= -2; x++) {
    await world.step({ ticks: 30 });
    await showsColor(page, at(x, 4), "0,0,255");
  }
  assert.equal(await page.evaluate(() => window.pathsFilled), 0);

  await world.set({ body: 1, pos: [2, 4] });
  await showsRed(page, at(3, 7));
  await showsColor(page, at(3, 2), FIELD);
  assert.ok((await page.evaluate(() => window.pathsFilled)) > 0);
  await flick(page, at(0, 2), at(-2, 2), 100);
  await showsRed(page, at(0.5, 7));
  await showsRed(page, at(5, 7), false);
  await world.remove({ body: 1 });
  await showsRed(page, at(0.5, 7), false);
});

test("the body under the mouse shows its contacts and its centre of mass", async (t) => {
  const shapes = [-2, 2].map((x) => ({ pos: [x, 0], density: x < 0 ? 1 : 3 }));
  const floor = { shape: "box", type: "static", pos: [0, 1], size: [12, 2] };
  const { world, page, at } = await openMain(t, [{ pos: [0, 2.5], shapes }, floor]);
  await world.step({ ticks: 10 });
  await drawn(page);
  await showsColor(page, at(1, 2.5), FIELD);
  await page.mouse.move(...at(-2, 2.7));
  for (const x of [-2, 2]) await showsColor(page, at(x, 2), ACCENT);
  await showsColor(page, at(1, 2.5), FIELD, false);

  await world.remove({ body: 2 });
  await world.step();
  await showsColor(page, at(2, 2), ACCENT, false);
  assert.doesNotMatch(await page.textContent("#log"), /contacts/);
});

test("the blast tool throws light and heavy bodies alike, within the radius that is dragged out", async (t) => {
  const { world, page, at } = await openMain(t);
  await page.keyboard.press("6");
  for (const density of [0.01, 1000]) {
    await world.reset();
    await shows(page, "#summary", "0 bodies");
    await world.add({ bodies: [-2, 2, 6].map((x) => ({ pos: [x, 4], density })) });
    await shows(page, "#summary", "3 bodies");
    await page.$eval("#log", (log) => log.replaceChildren());
    await flick(page, at(0, 4), at(0, 8), 100);
    await shows(page, "#log", '"cmd":"explode"');
    const [left, right, far] = await Promise.all([1, 2, 3].map(async (id) => (await bodyOf(world, id)).vel[0]));
    assertNear(right, 10, 3);
    assertNear(left, -right, 0.5);
    assert.equal(far, 0);
  }
});
