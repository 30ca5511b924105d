// The playground's two ways to draw. WebGL runs in software here, so these tests say nothing of its speed.
import assert from "node:assert/strict";
import test from "node:test";

import { pausedWorld } from "../js/support.js";
import { shows } from "./playground.js";
import { drawn, openTab } from "./support.js";

/** The two antialias an edge differently, which comes to about 20. A wrong colour, size or fading comes to more. */
const ALIKE = 30;

const ring = (count, radiusAt) =>
  Array.from({ length: count }, (_, i) => [Math.cos, Math.sin].map((f) => radiusAt(i) * f((2 * Math.PI * i) / count)));

const SHAPES = [
  { radius: 0.6 },
  { shape: "box", size: [1.2, 0.6] },
  { shape: "box", size: [0.8, 0.3], radius: 0.2 },
  { shape: "capsule", length: 0.7, radius: 0.3 },
  { shape: "polygon", points: ring(10, (i) => (i % 2 ? 0.3 : 0.7)) },
  { shape: "polygon", points: ring(96, (i) => (i % 8 < 4 ? 0.5 : 0.65)), holes: [ring(4, () => 0.3)], radius: 0.03 },
  {
    shapes: [
      { shape: "box", size: [1.2, 0.3] },
      { pos: [0, 0.4], radius: 0.25, data: { color: "hsl(280 90% 50%)" } },
    ],
  },
];
const KINDS = [{}, { type: "static" }, { sensor: true }, { type: "kinematic", data: { color: "teal" } }];
const ZOO = [
  ...KINDS.flatMap((kind, row) =>
    SHAPES.map((shape, column) => ({ ...shape, ...kind, pos: [2 * column - 7, 8 - 1.7 * row], angle: 0.4 })),
  ),
  { shape: "chain", pos: [7, 8], points: ring(7, () => 0.6), loop: true },
  { shape: "segment", pos: [7, 6], points: ring(2, () => 0.6), radius: 0.1, angle: 1 },
  { shape: "particle", pos: [7, 4.5] },
].filter(({ sensor, shape, radius }) => !(sensor && radius && /box|polygon/.test(shape))); // 2D paints part of these twice.

/** The playground on one world twice: with WebGL, and in a browser that has none. */
async function openBoth(t) {
  const { server, world } = await pausedWorld(t);
  const [gl, plain] = [await openTab(t, undefined, { webgl: true }), await openTab(t)];
  for (const page of [gl, plain]) await page.goto(`${server.url}/?world=main`);
  return { world, gl, plain };
}

async function pictureOf(page) {
  await drawn(page);
  return (await page.locator("#canvas").screenshot()).toString("base64");
}

/**
 * @returns {Promise<{ worst: number, colors: number }>} The greatest mean difference, out of 255, in any channel of
 *   any block of 6 by 6 pixels; and the number of colours in the first picture.
 */
async function compare(first, second) {
  const measure = async (pictures) => {
    const [a, b] = await Promise.all(
      pictures.map(async (base64) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(0, 0, image.width, image.height);
      }),
    );
    const sums = new Float64Array(a.data.length);
    for (let i = 0; i < a.data.length; i++) {
      const [x, y] = [(i >> 2) % a.width, (i >> 2) / a.width];
      sums[4 * (Math.floor(y / 6) * a.width + Math.floor(x / 6)) + (i & 3)] += a.data[i] - b.data[i];
    }
    const worst = sums.reduce((most, sum) => Math.max(most, Math.abs(sum) / 36), 0);
    return { worst, colors: new Set(new Uint32Array(a.data.buffer)).size };
  };
  const pictures = [await pictureOf(first), await pictureOf(second)];
  return second.evaluate(measure, pictures);
}

async function assertAlike(gl, plain, within) {
  const { worst, colors } = await compare(gl, plain);
  assert.ok(worst <= within, `the pictures differ by ${worst}`);
  assert.ok(colors > 500, `only ${colors} colours: are the edges antialiased?`);
}

const usesWebGl = (page, wanted) =>
  page.waitForFunction((count) => document.querySelectorAll("#view > canvas").length === count, wanted ? 3 : 1);

test("WebGL and the 2D canvas look alike", async (t) => {
  const { world, gl, plain } = await openBoth(t);
  const both = (act) => Promise.all([gl, plain].map(act));
  await usesWebGl(gl, true);
  await usesWebGl(plain, false);
  await world.add({ bodies: ZOO });
  await world.link({ a: 1, b: 2 });
  await world.link({ kind: "hinge", a: 3, anchor: [-3, 8] });
  await world.blob({ pos: [0, 1], radius: 0.8, segments: 12 });
  await both((page) => shows(page, "#summary", "41 bodies"));

  await t.test("every shape and kind of body, awake in the light and asleep in the dark", async () => {
    await assertAlike(gl, plain, ALIKE);
    await world.configure({ gravity: [0, 0] });
    const { tick } = await world.step({ ticks: 600, until: "asleep" });
    await both((page) => shows(page, "#summary", `tick ${tick}`));
    await both((page) => page.emulateMedia({ colorScheme: "dark" }));
    await assertAlike(gl, plain, ALIKE);
  });

  await t.test("a lost context gives way to the 2D canvas, until it is restored", async () => {
    await gl.$eval("#view > canvas:nth-of-type(2)", (canvas) => {
      window.loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      window.loss.loseContext();
    });
    await usesWebGl(gl, false);
    await assertAlike(gl, plain, 1);
    await gl.evaluate(() => window.loss.restoreContext());
    await usesWebGl(gl, true);
    await assertAlike(gl, plain, ALIKE);
  });

  await t.test("a crowd, with a cloth, is one draw call and no path of a body", async () => {
    const small = [
      { radius: 0.05 },
      { shape: "box", size: [0.1, 0.1] },
      { shape: "capsule", length: 0.06, radius: 0.03 },
    ];
    const place = (i) => [-7.5 + 0.15 * (i % 40), 0.2 + 0.15 * Math.floor(i / 40)];
    await world.add({ bodies: Array.from({ length: 480 }, (_, i) => ({ ...small[i % 3], pos: place(i), angle: i })) });
    await world.cloth({ pos: [4.5, 1.2], columns: 30, rows: 10, size: [6, 1.8] });
    await both((page) => shows(page, "#summary", "821 bodies"));
    await assertAlike(gl, plain, ALIKE);

    const calls = await gl.evaluate(async () => {
      const counts = {};
      for (const [{ prototype }, name] of [
        [WebGL2RenderingContext, "drawArrays"],
        [CanvasRenderingContext2D, "lineTo"],
      ]) {
        const real = prototype[name];
        prototype[name] = function (...given) {
          counts[name] = (counts[name] ?? 0) + 1;
          real.apply(this, given);
        };
      }
      document.querySelector("#fit").click();
      await new Promise(requestAnimationFrame);
      return counts;
    });
    assert.equal(calls.drawArrays, 1);
    assert.ok(calls.lineTo < 50);
  });
});
