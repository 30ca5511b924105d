// A stage on a local world: what it does beside the served one's tests, and what it costs when nothing moves.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "../e2e/support/index.js";
import { ballReaches, openBox } from "./stage.js";
import { centreOf, drawn } from "./support.js";

const WEIGHTLESS = { local: true, gravity: { x: 0, y: 0 } };

/** Counts the page's timers and frames that are still to come, as `pending.size`. Playwright's own are not seen. */
function countPending() {
  const pending = (window.pending = new Set());
  for (const [set, clear] of [
    ["setTimeout", "clearTimeout"],
    ["setInterval", "clearInterval"],
    ["requestAnimationFrame", "cancelAnimationFrame"],
  ]) {
    const [realSet, realClear] = [window[set], window[clear]];
    if (set === "setTimeout") window.pause = (ms) => new Promise((resolve) => realSet(resolve, ms));
    window[set] = (callback, ms) => {
      const id = realSet(() => {
        if (set !== "setInterval") pending.delete(set + id);
        window.calls++;
        callback();
      }, ms);
      pending.add(set + id);
      return id;
    };
    window[clear] = (id) => {
      pending.delete(set + id);
      realClear(id);
    };
  }
}

/** Waits until nothing is to come, and checks that nothing starts again. */
async function assertIdle(page) {
  const calls = await page.evaluate(async () => {
    await window.stage.world.send({ cmd: "ping" });
    for (let tries = 0; window.pending.size > 0 && tries < 3000; tries++) await window.pause(20);
    window.calls = 0;
    await window.pause(200);
    return [window.calls, ...window.pending];
  });
  assert.deepEqual(calls, [0]);
}

const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

test("it holds no timer and asks for no frame while the world sleeps, or the tab is hidden", async (t) => {
  const { server, page } = await openBox(t, { local: true }, { before: countPending });
  await server.stop();
  await page.evaluate(() => window.stage.start());
  await ballReaches(page, 100, 370);
  await page.waitForFunction(() => window.stage.world.asleep);
  await assertIdle(page);

  await page.evaluate(async () => {
    await window.stage.world.configure({ sleep: false });
    await window.stage.push(window.item, { x: 0, y: -500 });
  });
  await setHidden(page, true);
  await assertIdle(page);
  const tick = await page.evaluate(() => window.stage.world.tick);
  await setHidden(page, false);
  await page.waitForFunction((before) => window.stage.world.tick > before + 5, tick);

  await page.evaluate(() => window.stage.close());
  await page.waitForFunction(() => window.pending.size === 0);
});

test("a served stage pauses its world while the tab is hidden, and a stopped one stays stopped", async (t) => {
  const { page } = await openBox(t);
  const isPaused = () => page.evaluate(async () => (await window.stage.world.configure()).settings.paused);
  for (const call of ["start", "stop"]) {
    await page.evaluate((name) => window.stage[name](), call);
    await setHidden(page, true);
    assert.equal(await isPaused(), true);
    await setHidden(page, false);
    assert.equal(await isPaused(), call === "stop");
  }
});

test("airDrag slows items, onFrame follows their elements, and grab holds them in pixels", async (t) => {
  const { page } = await openBox(t, { ...WEIGHTLESS, airDrag: 2 });
  const seen = await page.evaluate(async () => {
    const { stage, item } = window;
    const frameAt = (tick) =>
      new Promise((resolve) => {
        const stop = stage.onFrame(({ time, items }) => {
          if (Math.round(60 * time) !== tick) return;
          stop();
          const { left, width } = item.element.getBoundingClientRect();
          resolve({ x: items[0].x, y: items[0].y, shownAt: left + width / 2 - 60 });
        });
      });
    const after = async (ticks, end) => (await Promise.all([frameAt(end), stage.world.step({ ticks })]))[0];
    await stage.push(item, { x: 400, y: 0 });
    const coasted = await after(300, 300);
    const grab = await stage.grab(item, { x: item.x + 10, y: item.y });
    await grab.move({ x: 510, y: 100 });
    const held = await after(120, 420);
    await grab.release({ x: 0, y: 200 });
    return { coasted, held, released: await after(300, 720) };
  });
  // A speed v that falls as exp(-2 t) covers v / 2.
  assertNear(seen.coasted.x, 100 + 400 / 2, 2);
  assertNear(seen.coasted.shownAt, seen.coasted.x, 0.1);
  assertNear(seen.held.x, 500, 1);
  assertNear(seen.released.y, 100 + 200 / 2, 2);

  const refusals = await page.evaluate(async () => {
    const bounds = document.querySelector("#box");
    const inverted = { left: 9, top: 9, right: 0, bottom: 0 };
    const attempts = [{ airDrag: -1 }, { bounds: inverted }, { pixelsPerMeter: 0 }].map((options) =>
      window.createStage({ local: true, bounds, ...options }).catch(({ message }) => message),
    );
    const messages = await Promise.all(attempts);
    return { messages, worlds: (await window.stage.world.send({ cmd: "worlds" })).worlds.length };
  });
  [/air_drag/, /bounds/, /pixelsPerMeter/].forEach((cause, i) => assert.match(refusals.messages[i], cause));
  assert.equal(refusals.worlds, 2);
});

test("bodies follow elements that are added, shown, resized, moved and removed later", async (t) => {
  const { page } = await openBox(t, WEIGHTLESS);
  const has = (wanted) =>
    page.waitForFunction((sizes) => {
      const inPixels = ({ size, radius, shapes }) =>
        shapes?.map(inPixels) ?? (size ?? [radius]).map((m) => Math.round(500 * m));
      return [...window.stage.world.bodies.values()].map(inPixels).join(" ") === sizes;
    }, wanted);
  const edit = (selector, change) => page.$eval(selector, change);
  await page.evaluate(async () => {
    window.card = (id, style = "") => {
      const html = `<div class="card" id="${id}" style="width: 80px; height: 20px; ${style}"></div>`;
      document.querySelector("#box").insertAdjacentHTML("beforeend", html);
    };
    window.card("a");
    await window.stage.watch(".card", ({ id }) =>
      id === "c" ? { shapes: [{ shape: "box" }, { radius: 5 }] } : { shape: "box" },
    );
    await window.stage.link(window.stage.items[1], window.item, { kind: "rope", length: 500 });
    window.card("b", "width: 40px");
    window.card("c", "display: none");
  });
  await has("30 80,20 40,20");
  await edit("#c", (card) => (card.style.display = ""));
  await has("30 80,20 40,20 80,20,5");
  await edit("#ball", (ball) => (ball.style.width = "100px"));
  await edit("#b", (card) => (card.style.height = "30px"));
  await edit("#c", (card) => (card.style.width = "10px"));
  await has("50 80,20 40,30 10,20,5");
  assert.deepEqual(
    await page.evaluate(() => [...window.stage.world.bodies.values()].map(({ mass }) => mass)),
    [1, 1, 1, 1],
  );

  const before = await centreOf(page.locator("#b"));
  await edit("#c", (card) => card.parentNode.prepend(card));
  await edit("#a", (card) => {
    window.gone = window.stage.items[1];
    card.remove();
  });
  await has("50 40,30 10,20,5");
  assert.deepEqual(
    await centreOf(page.locator("#b")),
    before,
    "its neighbours' places in the layout are nothing to it",
  );
  assert.equal(await page.evaluate(() => window.stage.world.links.size), 0);
  await page.evaluate(() => window.stage.remove(window.gone));
  await assert.rejects(
    page.evaluate(() => window.stage.push(window.gone, { x: 1, y: 0 })),
    /its element left the page/,
  );

  await page.evaluate(async () => {
    await window.stage.remove(window.stage.items[1]);
    document.querySelector("#box").append(window.gone.element);
  });
  await has("50 10,20,5 80,20");
  await edit("#box", (box) => (window.box = box).remove());
  await drawn(page);
  await page.evaluate(() => document.body.append(window.box));
  await drawn(page);
  await has("50 10,20,5 80,20");
});

test("under reduced motion an item is seen only at rest, unless the user holds it", async (t) => {
  const { page } = await openBox(t, { local: true }, { reducedMotion: "reduce", before: countPending });
  const heightsSeen = () => page.evaluate(() => [...new Set(window.heights.splice(0))]);
  await page.evaluate(async () => {
    window.heights = [];
    window.stage.onFrame(() => window.heights.push(10 * Math.round(window.item.y / 10)));
    await window.stage.start();
  });
  await ballReaches(page, 100, 370);
  await page.evaluate(() => window.stage.push(window.item, { x: 100, y: -1500 }));
  await page.waitForFunction(() => window.item.x > 150);
  await assertIdle(page);
  assert.deepEqual(
    (await heightsSeen()).filter((y) => y !== 100),
    [370],
  );

  await page.mouse.move(...(await centreOf(page.locator("#ball"))));
  await page.mouse.down();
  await page.mouse.move(360, 160);
  await ballReaches(page, 300, 102); // A grab sags by g / (2 pi 8 Hz)^2.
  await page.mouse.up();
  await ballReaches(page, 300, 370);
  await assertIdle(page);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.waitForFunction(() => !window.stage.world.settings.paused);
  const isPaused = await page.emulateMedia({ reducedMotion: "reduce" }).then(() =>
    page.evaluate(async () => {
      const game = await window.createStage({ local: true, bounds: document.body, reducedMotion: false });
      await game.start();
      return (await game.world.configure()).settings.paused;
    }),
  );
  assert.equal(isPaused, false);
});
