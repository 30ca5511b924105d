import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate } from "node:timers/promises";

import { connect, OrreryError } from "orrery";
import { startServer } from "orrery/testing";

import { assertNear, eventually, ORRERY, patiently, serve } from "../e2e/support/index.js";
import { join, next, pausedWorld, testServedAndLocal } from "./support.js";

const G = 9.81;

test("a private server starts paused, steps by hand and stops", async () => {
  const { url, world, stop } = await startServer({ program: ORRERY, scene: "demo" });
  await world.step({ ticks: 30 });
  await stop();
  assert.deepEqual([world.tick, world.bodies.size, world.status], [30, 4, "closed"]);
  assertNear(world.body(1).vel[1], -G / 2, 0.002);
  await assert.rejects(connect({ url }), { code: "disconnected" });
});

test("a private server that cannot start says why", async () => {
  await assert.rejects(startServer({ program: ORRERY, scene: "nonsense" }), /did not start.*nonsense/s);
  await assert.rejects(startServer({ program: `${ORRERY}-missing` }), /set ORRERY/);
});

testServedAndLocal("each command gets its own reply, and a refusal is an OrreryError", async (t, { server, world }) => {
  const [first, refused, second] = await Promise.allSettled([
    world.add(),
    world.add({ bodies: [{}, { raduis: 1 }] }),
    world.send({ cmd: "add" }),
  ]);
  assert.deepEqual([first.value.body, second.value.body], [1, 2]);
  assert.ok(refused.reason instanceof OrreryError);
  assert.deepEqual([refused.reason.code, refused.reason.index], ["unknown_field", 1]);
  assert.match(refused.reason.field, /raduis/);

  await assert.rejects(world.add({ radius: NaN }), { code: "bad_value" });
  await assert.rejects(join(t, server, { world: "nowhere" }), { code: "not_found" });
  await assert.rejects(join(t, server, { world: "../cmd" }), { code: "bad_value" });
  assert.equal((await world.stats()).body_count, 2);
});

testServedAndLocal("it stays with its world through create and use", async (t, { world }) => {
  await world.add();
  await world.send({ cmd: "create", world: "other" });
  await world.send({ cmd: "subscribe", world: "other" });
  await assert.rejects(world.send({ cmd: "use", world: "nowhere" }), { code: "not_found" });
  assert.deepEqual([(await world.stats()).body_count, world.bodies.size], [1, 1]);
});

testServedAndLocal(
  "the mirror follows another client's edits, motion, sleep and reset",
  async (t, { server, world }) => {
    const other = await join(t, server);
    await other.add({ bodies: [{ pos: [0, 5], name: "a", data: 1 }, { pos: [2, 5] }, { pos: [4, 5] }] });
    await other.link({ a: 1, b: 2 });
    await other.remove({ body: 3 });
    await other.set({ body: "a", data: false });
    await other.configure({ air_drag: 0.5 });
    await Promise.all([next(world, "snapshot", () => world.asleep), other.step({ ticks: 6000, until: "asleep" })]);

    const { bodies, links } = await other.snapshot();
    assert.deepEqual([...world.bodies.keys()], [1, 2]);
    assert.deepEqual([[...world.links.keys()], world.settings.air_drag], [[links[0].id], 0.5]);
    assert.deepEqual([world.body("a").data, world.body("a").asleep], [undefined, true]);
    for (const { id, pos } of bodies) assertNear(world.body(id).pos[1], pos[1], 0.001);

    await Promise.all([next(world, "world"), other.reset()]);
    assert.deepEqual([world.bodies.size, world.links.size, world.tick], [0, 0, 0]);
  },
);

testServedAndLocal("the mirror tells a sleeping body from one that moves", async (t, { world }) => {
  await world.add({ bodies: [{ pos: [0, 0.5] }, { pos: [3, 5], gravity_scale: 0, spin: 5 }] });
  await world.step({ ticks: 180 });
  assert.deepEqual([world.body(1).asleep, world.body(2).asleep, world.asleep], [true, false, false]);
  await world.push({ body: 1, impulse: [0, 3] });
  await world.step();
  assert.equal(world.body(1).asleep, false);
});

testServedAndLocal("onCollide subscribes by itself, and gives the speed of approach", async (t, { world }) => {
  const heard = [];
  const stop = world.onCollide((...collision) => heard.push(collision));
  await world.add({ pos: [0, 2.5], restitution: 1 });
  await world.step({ ticks: 60 });
  stop();
  await world.step({ ticks: 180 });
  assert.deepEqual(
    heard.map(([a, b]) => [a, b]),
    [[1, 0]],
  );
  assertNear(heard[0][2], Math.sqrt(2 * G * 2), 0.2);
});

testServedAndLocal("join and leave are heard when another client comes and goes", async (t, { server, world }) => {
  const [joined, left] = [next(world, "join"), next(world, "leave")];
  await world.send({ cmd: "ping" });
  const guest = await join(t, server);
  const { client } = await guest.send({ cmd: "hello" });
  guest.close();
  assert.deepEqual([(await joined).client, (await left).client], [client, client]);
});

test("the server's close code and reason reach the error and the world", async (t) => {
  const world = await join(t, await serve(t, ["--max-message-bytes", 1000]));
  const error = await world.emit({ data: "x".repeat(1000) }).catch((thrown) => thrown);
  assert.deepEqual([error.code, error.close.code, world.lastClose], ["disconnected", 1009, error.close]);
  assert.match(error.close.reason, /--max-message-bytes/);
  assert.match(error.message, /1009.*--max-message-bytes/);
});

testServedAndLocal(
  "a subscription to some bodies outlives those that are removed or reset away",
  async (t, { world }) => {
    await world.add({ bodies: [{ pos: [-4, 2] }, { pos: [-2, 2] }, { pos: [0, 2], name: "removed" }] });
    await world.mark();
    await world.add({ pos: [2, 2] });
    await world.subscribe({ bodies: [1, "removed", 4] });
    await world.reset();
    await world.remove({ body: "removed" });
    await world.stats();
    const heard = new Set();
    world.onCollide((a) => heard.add(a));
    await world.step({ ticks: 60 });
    assert.deepEqual([...heard], [1]);
  },
);

testServedAndLocal(
  "a grab holds the point on the body, and throws at the speed of its last moves",
  async (t, { world }) => {
    await world.add({ pos: [0, 5], angle: Math.PI / 2, fixed_rotation: true, gravity_scale: 0 });
    await world.step();
    const { move, throw: toss } = await world.grab(1, [0, 5.4]);
    await move([2, 5.4], 0);
    await world.step({ ticks: 60 });
    assertNear(world.grabs.get(1).local[0], 0.4, 0.002);
    assertNear(world.body(1).pos[0], 2, 0.01);
    assertNear(world.body(1).pos[1], 5, 0.01);

    await Promise.all([move([2, 5.4], 1000), move([2.3, 5.3], 1050), toss(1060)]);
    const { vel } = (await world.get({ body: 1 })).body;
    assertNear(vel[0], 6, 1e-4);
    assertNear(vel[1], -2, 1e-4);

    const rested = await world.grab(1);
    await Promise.all([rested.move([0, 5], 0), rested.move([1, 5], 20), rested.throw(500)]);
    assert.deepEqual((await world.get({ body: 1 })).body.vel, [0, 0]);
  },
);

testServedAndLocal("a grab from before a reset leaves alone the grab that now has its id", async (t, { world }) => {
  await world.add({ pos: [0, 5] });
  await world.mark();
  const stale = await world.grab(1);
  await world.reset();
  await world.grab(1);
  await stale.move([3, 3]);
  await stale.release();
  assert.deepEqual(
    (await world.snapshot()).grabs.map(({ id, to }) => [id, to]),
    [[1, [0, 5]]],
  );
});

testServedAndLocal("frames end on the last snapshot when the world falls asleep", async (t, { world }) => {
  await world.subscribe({ rate: 10 });
  await world.resume();
  await world.add({ pos: [0, 1] });
  const last = new Promise((resolve) => {
    world.onFrame((frame) => world.asleep && frame.poses.size > 0 && frame.time === world.time && resolve(frame));
  });
  assertNear((await patiently("the last frame", last)).poses.get(1).pos[1], 0.5, 0.002);
});

test("after a restart it makes its world again, and subscribes as before", async (t) => {
  const server = await serve(t);
  const world = await join(t, server, { create: { scene: "demo", paused: true } });
  const walls = [];
  world.onCollide((a, b) => b === 0 && walls.push(a));
  await world.add({ pos: [18, 18] });
  await Promise.all([next(world, "status", (status) => status === "away"), server.stop()]);
  await assert.rejects(world.stats(), { code: "disconnected" });

  await Promise.all([next(world, "status", (status) => status === "open"), serve(t, ["--port", server.port])]);
  await world.step({ ticks: 120 });
  assert.equal(world.bodies.size, 4);
  assert.ok(walls.includes(1));
});

testServedAndLocal("soft bodies, joints and saved states each have a method", async (t, { world }) => {
  await world.configure({ history: 5 });
  const rope = await world.rope({ from: [-6, 8], to: [-3, 8], segments: 4, pin: ["from"] });
  const cloth = await world.cloth({ pos: [0, 6], columns: 3, rows: 3 });
  const blob = await world.blob({ pos: [5, 2], segments: 8 });
  await world.set({ link: rope.links[1], length: 2 });
  const { hash } = await world.step({ ticks: 10 });
  assert.equal(world.bodies.size, rope.bodies.length + cloth.bodies.length + blob.bodies.length);
  assert.equal(world.links.get(rope.links[1]).length, 2);

  const { scene } = await world.save();
  const fork = await world.fork();
  assert.equal((await world.stats({ world: fork.world })).hash, hash);
  for (const goBack of [() => world.rewind({ tick: 10 }), () => world.load({ scene })]) {
    await world.step({ ticks: 5 });
    const { epoch } = await goBack();
    assert.equal((await world.stats()).hash, hash);
    assert.equal(world.epoch, epoch);
  }
});

test("a quiet server is pinged, and one that has stopped answering is left and rejoined", async (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const { server, world } = await pausedWorld(t);
  const waitSeconds = (seconds) => t.mock.timers.tick(1000 * seconds);
  const before = world.bytesReceived;
  waitSeconds(20);
  await eventually("the answer to a ping", async () => (await setImmediate(true)) && world.bytesReceived > before);
  waitSeconds(20);
  assert.equal(world.status, "open");

  server.child.kill("SIGSTOP");
  const unanswered = world.stats();
  waitSeconds(40);
  server.child.kill("SIGCONT");
  assert.equal(world.status, "away");
  await assert.rejects(unanswered, { code: "disconnected" });
  await next(world, "status", (status) => status === "open");
});

test("a token is shown at each reconnect, is kept out of the log, and closes it once refused", async (t) => {
  const token = "a-token-for-the-sdk";
  const serveWith = (secret, flags = []) => serve(t, flags, { ORRERY_TOKENS: `admin ${secret}` });
  const first = await serveWith(token);
  await assert.rejects(join(t, first), { code: "unauthorized" });
  await assert.rejects(join(t, first, { token: `not-${token}` }), { code: "unauthorized" });
  const world = await join(t, first, { token });
  const logged = [];
  world.on("reply", ({ command }) => logged.push(command.cmd));

  const reopened = next(world, "status", (status) => status === "open");
  await first.stop();
  const second = await serveWith(token, ["--port", first.port]);
  await reopened;
  await world.add();
  assert.deepEqual(logged, ["subscribe", "ping", "add"]);

  const closed = next(world, "status", (status) => status === "closed");
  await second.stop();
  await Promise.all([closed, serveWith(`new-${token}`, ["--port", first.port])]);
  assert.equal(world.refusal.code, "unauthorized");
});

testServedAndLocal("closing rejects what is unanswered, and a destroyed world closes", async (t, { server, world }) => {
  const doomed = await join(t, server, { create: {} });
  await Promise.all([next(doomed, "status"), world.send({ cmd: "destroy", world: doomed.name })]);
  assert.equal(doomed.status, "closed");

  const unanswered = world.stats();
  world.close();
  await assert.rejects(unanswered, { code: "disconnected", message: /may have run/ });
});
