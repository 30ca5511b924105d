import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";

import { assertNear, eventually, post, serve } from "../e2e/support/index.js";
import { ballReaches, BOX, CORNER, openBox, openPage } from "./stage.js";
import { centreOf, flick } from "./support.js";

test("the example page is under 20 lines, and on a server each visitor's letters fall in a world of their own", async (t) => {
  const example = await readFile(new URL("../../examples/web/index.html", import.meta.url), "utf8");
  assert.ok(example.trimEnd().split("\n").length < 20);
  const server = await serve(t);
  const html = example.replace("http://localhost:7070", server.url).replace("local: true, ", "");
  const pages = [await openPage(t, html), await openPage(t, html)];
  for (const page of pages) {
    await page.waitForFunction(() => {
      const floor = document.querySelector("#box").getBoundingClientRect().bottom - 2;
      const heights = [...document.querySelectorAll("b")].map((letter) => letter.getBoundingClientRect());
      return heights.every(({ top, height }) => Math.abs(top + height / 2 + 32 - floor) < 1.5);
    });
  }
  const counts = async () => (await post(server, [{ cmd: "worlds" }]))[0].worlds.map(({ body_count }) => body_count);
  assert.deepEqual(await counts(), [0, 6, 6]);
  await pages[0].close();
  await eventually("the visitor's world to go", async () => (await counts()).length === 2);
});

test("elements that are added with no x and y stay where the page has them, and then fall from there", async (t) => {
  const server = await serve(t);
  const more = `<style>#box { position: relative; line-height: 60px }</style><b>one</b> <b>two</b>
    <div style="position: relative; left: 90px; border: 7px solid"><b style="margin-left: 50px">three</b></div>
    <b style="position: absolute; left: 80%; top: 50%; transform: translate(-50%, -50%)">four</b>`;
  const page = await openPage(t, BOX.replace("<p ", `${more}<p `));
  const centres = async () => Promise.all((await page.locator("b, #ball").all()).map(centreOf));
  const before = await centres();
  const items = await page.evaluate(async (url) => {
    const { createStage } = await import(`${url}/orrery.js`);
    window.stage = await createStage({ bounds: document.querySelector("#box") });
    const places = [];
    for (const element of document.querySelectorAll("b, #ball")) {
      const { x, y } = await window.stage.add({ element });
      places.push([x, y]);
    }
    return places;
  }, server.url);
  for (const [i, after] of (await centres()).entries()) {
    for (const axis of [0, 1]) {
      assertNear(after[axis], before[i][axis], 1);
      assertNear(items[i][axis] + CORNER, before[i][axis], 1);
    }
  }
  await page.evaluate(async () => {
    for (const body of [1, 2, 3, 4]) await window.stage.world.remove({ body });
    await window.stage.start();
  });
  await ballReaches(page, 30, 370);
  await assert.rejects(
    page.evaluate(() => window.stage.add({ radius: 5 })),
    /give x and y/,
  );
});

test("a page that cannot connect is told of the origin and of Local Network Access", async (t) => {
  const server = await serve(t);
  const page = await openPage(t, BOX);
  await page.evaluate(async (url) => void (window.sdk = await import(`${url}/orrery.js`)), server.url);
  const connecting = page.evaluate((url) => window.sdk.connect({ url }), `${server.url}/elsewhere`);
  await assert.rejects(connecting, /--allow-origin.*Local Network Access/);
});

for (const device of ["mouse", "touch"]) {
  test(`an element is thrown by ${device}, with the point on the body and the pointer's velocity`, async (t) => {
    const { page } = await openBox(t, { gravity: { x: 0, y: 0 } }, { hasTouch: device === "touch" });
    const sent = page.evaluate(() => {
      const commands = {};
      return new Promise((resolve) => {
        window.stage.world.on("reply", ({ command }) => {
          commands[command.cmd] = command;
          if (commands.release) resolve(commands);
        });
      });
    });
    const [x, y] = await centreOf(page.locator("#ball"));
    await flick(page, [x + 20, y - 10], [x + 170, y + 65], 150, device);
    const { grab, release } = await sent;
    [20 / 500, 10 / 500].forEach((metres, axis) => assertNear(grab.local[axis], metres, 0.003));
    [2, -1].forEach((speed, axis) => assertNear(release.vel[axis], speed, 0.05));

    await page.evaluate(() => window.stage.world.step({ ticks: 6 }));
    await ballReaches(page, 200, 150);
  });
}

test("the walls follow the container's size, and no frame is drawn while the world sleeps", async (t) => {
  const { page } = await openBox(t);
  await page.evaluate(() => window.stage.start());
  await ballReaches(page, 100, 370);
  for (const height of [200, 500]) {
    await page.$eval("#box", (box, pixels) => (box.style.height = `${pixels}px`), height);
    await ballReaches(page, 100, height - 30);
  }

  const framesAsleep = await page.evaluate(async () => {
    const { world } = window.stage;
    // The last snapshot follows the news that the world sleeps, so it takes one more reply to be sure of having it.
    while (!world.asleep) await world.stats();
    await world.stats();
    await new Promise((resolve) => world.onFrame(({ time }) => time === world.time && resolve()));
    let frames = 0;
    world.onFrame(() => frames++); // A new listener is given one.
    for (let i = 0; i < 20; i++) await new Promise(requestAnimationFrame);
    return frames;
  });
  assert.equal(framesAsleep, 1);
});

test("push, link, collisions and fixed bounds are in pixels with y down", async (t) => {
  const bounds = { left: 0, top: 0, right: 300, bottom: 250 };
  const { page } = await openBox(t, { bounds, pixelsPerMeter: 100, gravity: { x: 0, y: 0 } });
  const seen = await page.evaluate(async () => {
    const { stage, item } = window;
    const hits = [];
    stage.onCollide((a, b, speed) => hits.push([a === item, b === undefined, Math.round(speed)]));
    const bob = await stage.add({ x: 250, y: 50, radius: 10 });
    await stage.link(bob, { x: 250, y: 20 }, { length: 80 });
    await stage.push(item, { x: 0, y: 200 });
    await stage.world.step({ ticks: 120 });
    const length = (await stage.world.get({ link: 1 })).link.length;
    await stage.remove(bob);
    return { hits, length, links: (await stage.world.stats()).link_count };
  });
  assert.deepEqual(seen, { hits: [[true, true, 200]], length: 0.8, links: 0 });
  await page.waitForFunction(() => Math.abs(window.item.y - 220) < 1);
});

test("a rectangular element turns with its box, and comes to rest on a side", async (t) => {
  const { page } = await openBox(t);
  await page.evaluate(async () => {
    const element = document.querySelector("#box").appendChild(document.createElement("div"));
    Object.assign(element, { id: "card" }).style.cssText = "width: 160px; height: 40px";
    await window.stage.add({ x: 400, y: 200, shape: "box", radius: 8, angle: Math.PI / 2, element });
  });
  const measures = (wanted) => {
    const { width, height, bottom } = document.querySelector("#card").getBoundingClientRect();
    return [width, height, bottom].every((pixels, i) => Math.abs(pixels - wanted[i]) < 1.5);
  };
  await page.waitForFunction(measures, [40, 160, CORNER + 280]);
  await page.evaluate(async () => {
    await window.stage.world.set({ body: 2, angle: 0.5 });
    await window.stage.start();
  });
  await page.waitForFunction(measures, [160, 40, CORNER + 400]);
});

test("a stage builds itself again after the server restarts", async (t) => {
  const { server, page } = await openBox(t);
  await page.evaluate(async () => {
    await window.stage.link(window.item, { x: 100, y: 0 }, { kind: "rope", length: 200 });
    await window.stage.start();
  });
  await ballReaches(page, 100, 200);
  await server.stop();
  await page.waitForFunction(() => window.stage.world.status === "away");
  await serve(t, ["--port", server.port]);
  await page.waitForFunction(() => window.stage.world.status === "open" && window.stage.world.links.size === 1);
  await page.$eval("#box", (box) => (box.style.height = "150px"));
  await ballReaches(page, 100, 120);
});

test("an item of several shapes stands on them, and an explosion throws it", async (t) => {
  const { page } = await openBox(t);
  await page.evaluate(async () => {
    const { stage, item } = window;
    await stage.remove(item);
    const legs = [-40, 40].map((x) => ({ x, y: 50, radius: 10 }));
    const shapes = [...legs, { shape: "box", width: 20, height: 100, angle: Math.PI / 2, y: 30 }];
    await stage.add({ x: 300, y: 330, element: item.element, shapes, center_of_mass: { x: 0, y: 40 } });
    await stage.start();
  });
  await ballReaches(page, 300, 340);
  const { center_of_mass, vel } = await page.evaluate(async () => {
    const { stage } = window;
    await stage.stop();
    await stage.explode({ x: 200, y: 380 }, { radius: 200, impulse: 10 });
    return (await stage.world.snapshot()).bodies[0];
  });
  assertNear(center_of_mass[1], -40 / 500, 1e-6);
  // Some 40 px of outline face the blast, at about three quarters of its strength.
  assertNear(500 * vel[0], 350, 250);
});
