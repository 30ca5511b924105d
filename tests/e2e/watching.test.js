import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, connectNetcat, connectTcp, connectWebSocket, eventually, serve } from "./support/index.js";

const bodyIn = (event, id) => event.bodies?.find((body) => body.id === id);
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

async function collect(client, count) {
  const snapshots = [];
  while (snapshots.length < count) snapshots.push(await client.event("snapshot"));
  return snapshots;
}

test("a WebSocket subscriber sees, at every tick, the balls that netcat adds, pushes, links, grabs and throws", async (t) => {
  const server = await serve(t);
  const [watcher, player] = [await connectWebSocket(server), connectNetcat(t, server)];
  await player.ok({ cmd: "configure", gravity: [0, 0], sleep: false });
  await watcher.ok({ cmd: "subscribe" });
  assert.equal((await watcher.event("world")).settings.rate, 60);
  const after = ({ tick }) => watcher.event("snapshot", (snapshot) => snapshot.tick > tick);

  const added = await player.ok({ cmd: "add", bodies: [-4, 0, 2].map((x) => ({ pos: [x, 4], mass: 2 })) });
  await watcher.event("change", (change) => bodyIn(change, 3));
  assert.deepEqual(bodyIn(await after(added), 1).pos, [-4, 4]);

  const pushed = await player.ok({ cmd: "push", body: 1, impulse: [0, 1] });
  assert.deepEqual(bodyIn(await after(pushed), 1).vel, [0, 0.5]);

  const { link } = await player.ok({ cmd: "link", a: 2, b: 3 });
  await watcher.event("change", (change) => change.links?.some(({ id }) => id === link));
  await player.ok({ cmd: "grab", body: 3 }, { cmd: "move", to: [4, 4] });
  const towed = await watcher.event("snapshot", (snapshot) => distance(bodyIn(snapshot, 3).pos, [4, 4]) < 0.001);
  assertNear(distance(bodyIn(towed, 2).pos, bodyIn(towed, 3).pos), 2, 0.01);

  const thrown = await player.ok({ cmd: "release", vel: [0, 3] });
  assertNear(bodyIn(await after(thrown), 3).vel[1], 3, 0.05);

  const snapshots = watcher.messages.filter(({ event, tick }) => event === "snapshot" && tick > added.tick);
  snapshots.forEach(({ tick, time }, i) => {
    assert.equal(tick, added.tick + 1 + i);
    assertNear(time, tick / 60, 1e-4);
  });
});

test("a collision reaches the subscribers who asked for it", async (t) => {
  const server = await serve(t);
  const [watcher, player] = [await connectWebSocket(server), await connectTcp(server)];
  await watcher.ok({ cmd: "subscribe", rate: 0, events: ["collide"] });
  await player.ok({ cmd: "add", pos: [0, 1.5] });
  const { a, b, speed } = await watcher.event("collide");
  assert.deepEqual([a, b], [1, 0]);
  assertNear(speed, Math.sqrt(2 * 9.81), 0.2);
});

test("subscribers on both transports get the same snapshots", async (t) => {
  const server = await serve(t, ["--paused"]);
  const watchers = await Promise.all([connectTcp, connectWebSocket].flatMap((open) => [open(server), open(server)]));
  await watchers[0].ok({ cmd: "configure", sleep: false }, { cmd: "add", pos: [0, 5] });
  for (const watcher of watchers) await watcher.ok({ cmd: "subscribe" });
  await watchers[0].ok({ cmd: "resume" });
  for (const watcher of watchers) await watcher.event("snapshot", ({ tick }) => tick === 1);

  const [first, ...others] = await Promise.all(watchers.map((watcher) => collect(watcher, 20)));
  for (const seen of others) assert.deepEqual(seen, first);
});

test("each world ticks at its own rate, and never ahead of the clock", async (t) => {
  const server = await serve(t);
  await Promise.all(
    [30, 60, 240].map(async (rate) => {
      const client = await connectTcp(server);
      await client.ok({ cmd: "create", rate, sleep: false, paused: true }, { cmd: "add" }, { cmd: "subscribe" });
      const start = performance.now();
      await client.ok({ cmd: "resume" });
      const { time } = await client.event("snapshot", ({ tick }) => tick === 2 * rate);
      assertNear(time, 2, 1e-4);
      assert.ok((performance.now() - start) / 1000 >= time - 1 / rate);
    }),
  );
});

test("a sleeping world keeps exact time", async (t) => {
  const client = await connectTcp(await serve(t));
  const rate = 10_000;
  await client.ok({ cmd: "create", rate });
  await eventually("sleep", async () => (await client.ok({ cmd: "stats" })).asleep);

  // Each tick was read between two readings of the clock, so the bounds hold however slow the machine is.
  const read = async () => {
    const before = performance.now();
    const { tick } = await client.ok({ cmd: "ping" });
    return { before, ms: (1000 * tick) / rate, after: performance.now() };
  };
  const first = await read();
  const last = await eventually("a second to pass", () => read().then((now) => now.ms > first.ms + 1000 && now));
  const slack = 1;
  assert.ok(last.ms - first.ms >= last.before - first.after - slack);
  assert.ok(last.ms - first.ms <= last.after - first.before + slack);
});
