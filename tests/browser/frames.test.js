// What `onFrame` shows of a running world, on a display whose frames the test calls.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, serve } from "../e2e/support/index.js";
import { openTab } from "./support.js";

/** A page with a paused `world`, the `shown` frames, and `display(seconds)`, which lets that much time pass. */
async function openDisplay(t, subscribe) {
  const server = await serve(t);
  const page = await openTab(t, `${server.url}/healthz`);
  await page.evaluate(async (options) => {
    let clock = 0;
    const callbacks = [];
    performance.now = () => clock;
    window.requestAnimationFrame = (callback) => callbacks.push(callback);
    window.display = (seconds) => {
      for (let i = 0; i < Math.round(60 * seconds); i++) {
        for (const callback of callbacks.splice(0)) callback();
        clock += 1000 / 60;
      }
    };
    const { connect } = await import("/orrery.js");
    window.world = await connect({ create: { paused: true, gravity: [0, 0] }, subscribe: options });
    window.shown = [];
    window.world.onFrame(({ time, bodies, poses }) => {
      window.shown.push({
        time,
        x: Object.fromEntries([...bodies].map(([id, { name }]) => [name, poses.get(id).pos[0]])),
      });
    });
    window.display(0.1);
  }, subscribe);
  return page;
}

for (const rate of [60, 20]) {
  test(`at ${rate} snapshots a second, a bullet flies from its first frame to its last, and a wall moves in time`, async (t) => {
    const page = await openDisplay(t, { rate });
    const { shown, fired, moved, spent } = await page.evaluate(async () => {
      const { world, display } = window;
      await world.add({ name: "wall", type: "static", pos: [0, 9] });
      await world.configure({ sleep: false });
      let last = 0;
      world.on("snapshot", ({ time }) => {
        display(time - last);
        last = time;
      });
      async function later(command) {
        for (const end = window.shown.at(-1).time + 0.2; window.shown.at(-1).time < end;) await world.stats();
        return (await world.send(command)).tick;
      }
      await world.resume();
      const ticks = {
        fired: await later({ cmd: "add", name: "bullet", vel: [30, 0] }),
        moved: await later({ cmd: "set", body: "wall", pos: [5, 9] }),
        spent: await later({ cmd: "remove", body: "bullet" }),
      };
      await later({ cmd: "ping" });
      return { ...ticks, shown: window.shown.filter(({ time }) => time > 0) };
    });
    const clear = shown.filter(({ time }) => [fired, moved, spent].every((tick) => Math.abs(60 * time - tick) > 1e-6));
    for (const { time, x } of clear) {
      assert.equal(x.wall, 60 * time > moved ? 5 : 0);
      assert.equal("bullet" in x, 60 * time > fired && 60 * time < spent);
      if ("bullet" in x) assertNear(x.bullet, 30 * (time - fired / 60), 0.01);
    }
    assert.ok(clear.filter(({ x }) => "bullet" in x).length > 10);
  });
}

test("a change that no snapshot follows is still shown: in a pause, and with no snapshots at all", async (t) => {
  for (const rate of [60, 0]) {
    const page = await openDisplay(t, { rate });
    const last = await page.evaluate(async (runs) => {
      const { world } = window;
      if (runs) await world.resume();
      await world.add({ name: "wall", type: "static", pos: [3, 0] });
      while (!world.body("wall")) await world.stats();
      window.display(1 / 60);
      return window.shown.at(-1).x;
    }, rate === 0);
    assert.deepEqual(last, { wall: 3 });
  }
});
