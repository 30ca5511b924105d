// Ticks on other threads. This suite also runs under ThreadSanitizer.
import assert from "node:assert/strict";
import { test } from "node:test";

import { connectTcp, eventually, orrery, parseLines, post, serve, temporaryDirectory } from "./support/index.js";

/** Balls that touch one another in a box. Some thousands are enough for the engine to share out its passes. */
function heap(world, count, settings = {}) {
  const bodies = Array.from({ length: count }, (_, i) => ({
    pos: [1 + (i % 100) + 0.01 * (i % 7), 0.5 + 0.99 * Math.floor(i / 100)],
  }));
  return [
    { cmd: "create", world, bounds: { min: [0, 0], max: [102, 500] }, sleep: false, ...settings },
    { cmd: "add", bodies },
  ];
}

const LARGE = 10_000;

test("a large world's hash does not depend on the number of threads", async (t) => {
  const hashes = new Set();
  for (const threads of [1, 2, 5]) {
    const server = await serve(t, ["--threads", threads]);
    const replies = await post(server, [...heap("large", LARGE, { paused: true }), { cmd: "step", ticks: 10 }]);
    assert.equal(replies.at(-1).tick, 10);
    hashes.add(replies.at(-1).hash);
  }
  assert.equal(hashes.size, 1);
});

test("bench gives the same hash on any number of threads", async () => {
  const hashes = new Set();
  for (const threads of [1, 3]) {
    const words = `bench pile:20000 --ticks 10 --runs 1 --json --threads ${threads}`;
    const { status, stdout, stderr } = await orrery(words.split(" "));
    assert.equal(status, 0, stderr);
    hashes.add(parseLines(stdout)[0].hash);
  }
  assert.equal(hashes.size, 1);
});

test("worlds that tick side by side on the clock reach the state that step gives", async (t) => {
  const server = await serve(t, ["--threads", 3]);
  const play = async (count, index) => {
    const client = await connectTcp(server);
    const plan = [
      { cmd: "push", body: 1, impulse: [3, 9], at_tick: 4 },
      { cmd: "configure", paused: true, at_tick: 12 },
    ];
    await client.ok(...heap(`clock-${index}`, count, { paused: true }), { cmd: "fork", as: `step-${index}` }, ...plan);
    await client.ok({ cmd: "subscribe", rate: 0 }, { cmd: "resume" });
    await client.event("change", ({ settings }) => settings?.paused);
    const { tick, hash } = await client.ok({ cmd: "stats" });
    const stepped = await client.ok({ cmd: "use", world: `step-${index}` }, plan[0], { cmd: "step", ticks: 12 });
    assert.deepEqual([tick, hash], [12, stepped.hash]);
  };
  await Promise.all([LARGE, LARGE, 300, 30, 3].map(play));
});

test("so do tiny worlds, when there are more than the network's thread can run alone", async (t) => {
  const client = await connectTcp(await serve(t, ["--threads", 3]));
  const worlds = Array.from({ length: 500 }, (_, i) => `tiny-${i}`);
  const ticks = 100;
  await client.ok(...heap("model", 3, { paused: true, rate: 1000 }));
  await client.ok(...worlds.map((as) => ({ cmd: "fork", as })));
  await client.ok(...worlds.map((world) => ({ cmd: "configure", world, paused: true, at_tick: ticks })));
  await client.ok(...worlds.map((world) => ({ cmd: "resume", world })));
  await eventually("all to pause", async () =>
    (await client.ok({ cmd: "worlds" })).worlds.every(({ world, paused }) => paused || world === "main"),
  );
  const { hash } = await client.ok({ cmd: "step", ticks });
  for (const world of worlds) assert.equal((await client.ok({ cmd: "stats", world })).hash, hash);
});

test("so do games, whose rules run on those threads and are heard from there", async (t) => {
  const client = await connectTcp(await serve(t, ["--threads", 3]));
  const worlds = Array.from({ length: 30 }, (_, i) => `room-${i}`);
  const ticks = 150;
  await client.ok(
    { cmd: "create", world: "model", scene: "platformer", paused: true },
    { cmd: "configure", rate: 120 },
    ...["ann", "bob"].flatMap((player) => [
      { cmd: "join", player },
      { cmd: "input", player, data: { x: 1, jump: true } },
    ]),
  );
  await client.ok(...worlds.map((as) => ({ cmd: "fork", as })));
  const [predicting, watching] = worlds;
  await client.ok({ cmd: "subscribe", world: predicting, format: "inputs" });
  await client.ok({ cmd: "subscribe", world: watching, rate: 0, lean: true, events: ["sensor", "rules"] });
  await client.ok(...worlds.map((world) => ({ cmd: "configure", world, paused: true, at_tick: ticks })));
  await client.ok(...worlds.map((world) => ({ cmd: "resume", world })));
  await eventually("all to pause", async () =>
    (await client.ok({ cmd: "worlds" })).worlds.every(({ world, paused }) => paused || world === "main"),
  );
  const { hash } = await client.ok({ cmd: "step", ticks });
  for (const world of worlds) assert.equal((await client.ok({ cmd: "stats", world })).hash, hash);
  assert.ok(client.messages.some(({ event, state }) => event === "state" && state.score.ann + state.score.bob > 0));
  await client.event("inputs", ({ tick }) => tick === ticks);
});

test("a step that is away on another thread ends at a pause, or when its connection breaks", async (t) => {
  const server = await serve(t, ["--threads", 2]);
  const [stepper, other] = [await connectTcp(server), await connectTcp(server)];
  await stepper.ok(...heap("large", LARGE, { paused: true }));
  const { tick: first } = await other.ok({ cmd: "use", world: "large" });
  const passes = (tick) => eventually("a tick", async () => (await other.ok({ cmd: "ping" })).tick > tick);

  const interrupted = stepper.send({ cmd: "step", ticks: 1e7 });
  await passes(first);
  const { tick } = await other.ok({ cmd: "pause" });
  assert.equal((await interrupted).error.code, "conflict");

  stepper.socket.write('{"cmd":"step","ticks":1e7}\n');
  await passes(tick);
  stepper.socket.resetAndDestroy();
  assert.ok((await other.ok({ cmd: "stats" })).tick < 1e7);
});

test("clients come, act and go while stored worlds tick, and leave nothing behind", async (t) => {
  const server = await serve(t, ["--threads", 3, "--data", await temporaryDirectory(t)]);
  await post(server, heap("busy", 1000, { rate: 1000, history: 1 }));
  const visit = async (index) => {
    const client = await connectTcp(server);
    await client.ok(...heap(`own-${index}`, 50, { temporary: true, rate: 1000 }));
    const world = "busy";
    await client.ok({ cmd: "subscribe", world, rate: 20, events: ["collide"], bodies: [1] }, { cmd: "worlds" });
    await client.ok({ cmd: "add", world, pos: [50, 400], temporary: true }, { cmd: "grab", world, body: 1 + index });
    await client.event("change");
    client.socket.resetAndDestroy();
  };
  for (let round = 0; round < 4; round++) await Promise.all([0, 1, 2, 3].map((i) => visit(4 * round + i)));
  await eventually("all that they left to go", async () => {
    const [{ worlds }, { bodies, grabs }] = await post(server, [{ cmd: "worlds" }, { cmd: "snapshot" }], "/cmd/busy");
    return worlds.length === 2 && bodies.length === 1000 && grabs.length === 0;
  });
  await server.stop(); // Before its directory is removed.
});
