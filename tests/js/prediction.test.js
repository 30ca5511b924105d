// `connect({ predict: true })` against a server. A relay holds commands back, so what shows meanwhile is predicted.
import assert from "node:assert/strict";
import test from "node:test";

import { eventually, execute, patiently, relayTo, serve } from "../e2e/support/index.js";
import { join, next, pausedLocalWorld } from "./support.js";

const GAME = `
INPUT = { x = { -1, 1 } }

function on_start() world.configure{ gravity = { 0, 0 }, bounds = false } end

function on_join(player) world.add{ name = player, radius = 0.1, mask = 0 } end

function on_tick()
  for player, input in pairs(inputs) do
    if input.x ~= (state[player] or 0) then
      state[player] = input.x
      world.set{ body = player, vel = { input.x, 0 } }
    end
  end
end

function on_message(_, data)
  if data == "jam" then state.is_jammed = true end
  if data == "fire" and not state.is_jammed then
    world.add{ pos = { 0, 9 }, data = "shot" }
    world.emit{ data = "bang" }
  end
end`;

/** `host` is a plain client, and `world` one that predicts, behind the relay. */
async function setUp(t, { flags = [], source = GAME, predict = true } = {}) {
  const server = await serve(t, flags);
  const host = await join(t, server);
  await (source ? host.rules({ source }) : host.configure({ gravity: [0, 0], bounds: false }));
  const relay = await relayTo(t, server);
  return { server, host, relay, world: await join(t, relay, { predict }) };
}

const setUpPaused = (t, options) => setUp(t, { flags: ["--paused"], ...options });

/** @returns {Promise} The next frame that `matches`. */
function frameWhere(world, matches = () => true) {
  const drawn = new Promise((resolve) => {
    const stop = world.onFrame((frame) => matches(frame) && [stop(), resolve(frame)]);
  });
  return patiently("a frame", drawn);
}

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function record(world, ...names) {
  const heard = [];
  for (const name of names) world.on(name, (event) => heard.push(event));
  return heard;
}

/** Pauses the world, and compares the two mirrors once each has all that the server has sent. */
async function assertSameMirrors(world, host) {
  await world.send({ cmd: "ping" });
  const { tick } = await host.step();
  await eventually("the last tick", () => world.send({ cmd: "ping" }).then(() => world.tick === tick));
  // A mirror's motion is rounded by a snapshot but not by a change, and its `asleep` is a guess.
  const fixed = (body) => ({ ...body, pos: 0, vel: 0, angle: 0, spin: 0, asleep: 0 });
  const contents = ({ bodies, grabs, state, settings, epoch }) => {
    return { bodies: new Map([...bodies].map(([id, body]) => [id, fixed(body)])), grabs, state, settings, epoch };
  };
  assert.deepEqual(contents(world), contents(host));
  for (const { id, pos } of host.bodies.values())
    assert.ok(Math.hypot(...pos.map((each, axis) => each - world.body(id).pos[axis])) < 0.002, `body ${id}`);
  assert.equal(world.prediction.desyncs, 0);
}

async function assertInputIsPredicted({ host, relay, world }, x) {
  const { id } = world.body("ann");
  relay.hold();
  const answered = world.input({ x });
  await frameWhere(world, ({ bodies }) => bodies.get(id).vel[0] === x && world.state.ann === x);
  assert.notEqual((await host.send({ cmd: "state" })).state.ann, x);
  const confirmed = next(host, "state", ({ state }) => state.ann === x);
  relay.release();
  await Promise.all([answered, confirmed]);
}

test("an input shows before the server has it", async (t) => {
  const { host, relay, world } = await setUp(t);
  assert.deepEqual([world.prediction.active, world.prediction.reason], [true, undefined]);
  await world.join("ann");
  await frameWhere(world, () => world.body("ann"));
  const { id } = world.body("ann");

  relay.hold();
  const answered = world.input({ x: 1 });
  const { poses } = await frameWhere(world, (frame) => frame.poses.get(id).pos[0] > 0);
  assert.ok(poses.get(id).key < 0);
  assert.deepEqual([world.confirmedPoses().get(id).pos, (await host.get({ body: id })).body.pos].flat(), [0, 0, 0, 0]);
  relay.release();
  await answered;
  await frameWhere(world, () => world.confirmedPoses().get(id).pos[0] > 0);
  assert.equal(world.prediction.inputs, 1);
  await assertSameMirrors(world, host);
});

test("an input that follows a long task is predicted", async (t) => {
  const given = await setUp(t);
  await given.world.join("ann");
  await frameWhere(given.world, () => given.world.body("ann"));
  block(1100); // A predictor rests after a second.
  await assertInputIsPredicted(given, 1);
});

test("a grab, its move and its throw show before the server has given it an id", async (t) => {
  const { host, relay, world } = await setUp(t, { source: null });
  const [{ body }, other] = [await world.add(), await host.add({ pos: [0, -5] })];
  await frameWhere(world, () => world.body(other.body));

  relay.hold();
  const grab = await world.grab(body);
  const moved = grab.move([3, 0]);
  await frameWhere(world, ({ poses }) => poses.get(body).pos[0] > 0);
  await host.grab(other.body); // It takes the id that the predicted grab had.
  await frameWhere(world, () => world.grabs.size === 2);
  const released = grab.release([0, 1]);
  await frameWhere(world, () => world.grabs.size === 1 && world.body(body).vel[1] === 1);
  assert.deepEqual((await host.get({ body })).body.vel, [0, 0]);

  relay.release();
  await Promise.all([moved, released]);
  assert.deepEqual((await host.get({ body })).body.vel, [0, 1]);
  await assertSameMirrors(world, host);
  assert.deepEqual(
    [...world.grabs.values()].map((held) => held.body),
    [other.body],
  );
});

test("two grabs at once each move their own body, and one that cannot be had is refused", async (t) => {
  const { host, relay, world } = await setUpPaused(t, { source: null });
  const { bodies } = await world.add({ bodies: [{ pos: [1, 0] }, { pos: [5, 0] }, { pos: [9, 0], locked: true }] });
  await frameWhere(world, () => world.bodies.size === 3);
  await assert.rejects(world.grab(bodies[2]), { code: "forbidden" });

  relay.hold();
  const first = await world.grab(bodies[0]);
  const second = world.grab(bodies[1]).then((grab) => grab.move([5, 2]));
  const moved = first.move([1, 1]);
  relay.release();
  await Promise.all([second, moved]);
  await assertSameMirrors(world, host);
  assert.deepEqual(
    [...host.grabs.values()].map(({ body, to }) => [body, to]),
    [
      [bodies[0], [1, 1]],
      [bodies[1], [5, 2]],
    ],
  );
});

test("a predicted event comes once, and a predicted body keeps its key under another id", async (t) => {
  const { host, relay, world } = await setUpPaused(t);
  const heard = record(world, "message", "withdrawn");
  const shotIn = ({ bodies }) => [...bodies.values()].find(({ data }) => data === "shot")?.id;
  relay.hold();
  const answered = world.emit({ to: "rules", data: "fire" });
  const before = await frameWhere(world, shotIn);
  await host.add();
  const after = await frameWhere(world, ({ bodies }) => bodies.size === 2);
  assert.notEqual(shotIn(after), shotIn(before));
  assert.equal(after.poses.get(shotIn(after)).key, before.poses.get(shotIn(before)).key);

  relay.release();
  await answered;
  await host.emit({ to: "rules", data: "fire" });
  await assertSameMirrors(world, host);
  assert.deepEqual(
    heard.map(({ event, data, predicted }) => `${event} ${data} ${predicted}`),
    ["message bang true", "message bang false"],
  );
});

test("an event that does not happen is withdrawn, and so is one whose connection is lost", async (t) => {
  const { host, relay, world } = await setUpPaused(t);
  const heard = record(world, "message", "withdrawn");
  async function fireUnheard() {
    relay.hold();
    const answered = world.emit({ to: "rules", data: "fire" }).catch(({ code }) => code);
    await frameWhere(world, ({ bodies }) => bodies.size === 1);
    return { answered };
  }

  const lost = await fireUnheard();
  relay.cut();
  await next(world, "status", (status) => status === "open");
  assert.equal(await lost.answered, "disconnected");

  const jammed = await fireUnheard();
  await Promise.all([next(world, "withdrawn"), host.emit({ to: "rules", data: "jam" })]);
  relay.release();
  await jammed.answered;
  await assertSameMirrors(world, host);
  assert.deepEqual(
    heard.map(({ event, of }) => of ?? event),
    ["message", heard[0], "message", heard[2]],
  );
});

test("prediction goes on after a reconnect, a reset, a rewind and new rules", async (t) => {
  const given = await setUp(t);
  const { host, relay, world } = given;
  await host.configure({ history: 600 });
  await world.join("ann");
  await frameWhere(world, () => world.body("ann"));
  await assertInputIsPredicted(given, 1);
  await frameWhere(world, () => world.prediction.inputs === 1);

  relay.cut();
  await next(world, "status", (status) => status === "away");
  assert.deepEqual([world.prediction.active, world.prediction.inputs], [false, 1]);
  await next(world, "status", (status) => status === "open");
  await assertInputIsPredicted(given, -1);

  const { tick } = await host.mark();
  await next(host, "snapshot", (snapshot) => snapshot.tick > tick + 1);
  await Promise.all([next(world, "world"), host.rewind({ tick: tick + 1 })]);
  await host.resume();
  await frameWhere(world, () => !world.settings.paused);
  await assertInputIsPredicted(given, 0.5);

  await Promise.all([next(world, "world"), host.reset()]);
  await assertInputIsPredicted(given, 0.25);

  const source = GAME.replace("state[player] = input.x", "state[player], state.is_new = input.x, true");
  await Promise.all([next(world, "state", ({ new_rules }) => new_rules), host.rules({ source })]);
  await assertInputIsPredicted(given, -0.5);
  await frameWhere(world, () => world.state.is_new && world.prediction.inputs > 1);
  await assertSameMirrors(world, host);
});

test("prediction is switched on and off on one connection, with commands on their way", async (t) => {
  const given = await setUp(t, { predict: false });
  const { host, world } = given;
  const heard = record(world, "prediction", "status");
  await world.join("ann");
  const names = [];
  const add = (name) => world.add({ name, temporary: true, mask: 0 }).then(({ body }) => names.push([name, body]));
  for (const x of [1, -1]) {
    await Promise.all([add(`a${x}`), world.predict(true), add(`b${x}`), world.predict(true)]);
    assert.equal(world.prediction.active, true);
    await assertInputIsPredicted(given, x);
    await Promise.all([add(`c${x}`), world.predict(false), add(`d${x}`)]);
    assert.deepEqual([world.prediction.active, world.confirmedPoses().size], [false, 0]);
    const { time } = await frameWhere(world);
    await frameWhere(world, (frame) => frame.time > time);
  }
  await Promise.all([world.predict(true), world.predict(false)]);
  assert.deepEqual(
    heard.map(({ active }) => active),
    [true, false, true, false],
  );
  await assertSameMirrors(world, host);
  for (const [name, id] of names) assert.equal(host.body(name).id, id);
});

test("a world that forbids prediction is shown by snapshots, and the reason is given", async (t) => {
  const { server, host, world } = await setUp(t);
  const [told] = await Promise.all([next(world, "prediction"), host.configure({ prediction: false })]);
  const late = await join(t, server, { predict: true });
  for (const { active, reason } of [told, world.prediction, late.prediction])
    assert.deepEqual([active, /prediction/.test(reason)], [false, true], reason);
  const { body } = await late.add({ vel: [1, 0] });
  for (const each of [world, late]) await frameWhere(each, ({ poses }) => poses.get(body)?.pos[0] > 0);

  await host.configure({ prediction: true });
  await world.predict(true);
  assert.deepEqual([world.prediction.active, world.prediction.reason], [true, undefined]);
  await assertSameMirrors(world, host);
});

test("a fall-back keeps a subscription whose list of bodies has lost one", async (t) => {
  const { host, world } = await setUpPaused(t, { source: null });
  const { bodies } = await host.add({ bodies: [{ name: "gone" }, {}, { name: "kept", pos: [5, 0], vel: [1, 0] }] });
  await world.subscribe({ bodies: ["gone", bodies[1], "kept"] });
  await world.batch({ commands: bodies.slice(0, 2).map((body) => ({ cmd: "remove", body })) });
  await frameWhere(world, () => world.confirmedPoses().size === 1);
  await world.predict(false);
  await world.step({ ticks: 60 });
  assert.deepEqual([world.tick, Math.round(world.body("kept").pos[0])], [60, 6]);
});

test("a hidden tab predicts nothing, and catches up when it is shown", async (t) => {
  const { host, world } = await setUpPaused(t);
  const frames = [];
  await frameWhere(world);
  Object.assign(globalThis, { document: { hidden: true }, requestAnimationFrame: (draw) => frames.push(draw) });
  const show = () => [delete globalThis.document, delete globalThis.requestAnimationFrame];
  t.after(show);
  await eventually("a frame to be held back", async () => (await host.emit({ data: 0 })) && frames.length > 0);
  await host.join("ann");
  await host.step({ ticks: 1000 });
  block(300); // Any timer of the predictor's is due before the next message is read.
  await Promise.all([next(world, "message", ({ data }) => data === 1), host.emit({ data: 1 })]);
  assert.deepEqual([world.tick, world.bodies.size], [0, 0]);

  show();
  for (const draw of frames) draw();
  await assertSameMirrors(world, host);
  assert.deepEqual([world.tick, world.bodies.size, world.prediction.active], [1001, 1, true]);
});

/** A module is loaded once in a process, so this runs in another. That has to end by itself. */
async function connectWithout(server, file) {
  const program = `
    import { connect } from "orrery";
    import { onReading } from ${JSON.stringify(new URL("support.js", import.meta.url))};
    onReading({ after() {} }, "${file}", () => { throw new Error("the disk is gone"); });
    const world = await connect({ url: "${server.url}", predict: true });
    console.log(JSON.stringify({ ...world.prediction, bodies: world.bodies.size }));
    world.close();`;
  const { status, stdout, stderr } = await execute(process.execPath, ["--input-type=module", "--eval", program]);
  assert.equal(status, 0, stderr);
  const { active, reason, bodies } = JSON.parse(stdout);
  assert.equal(bodies, 1);
  return active || reason;
}

test("without a part of the module it falls back, and a world with no rules does not need theirs", async (t) => {
  const server = await serve(t, ["--paused"]);
  const host = await join(t, server);
  await host.add();
  assert.match(await connectWithout(server, "orrery-rest.wasm"), /orrery-rest.wasm .*the disk is gone/);
  assert.equal(await connectWithout(server, "orrery-rules.wasm"), true);
  await host.rules({ source: GAME });
  assert.match(await connectWithout(server, "orrery-rules.wasm"), /orrery-rules.wasm .*the disk is gone/);
});

test("a local world takes `predict`, and has no need of it", async (t) => {
  const { server } = await pausedLocalWorld(t);
  const world = await join(t, server, { predict: true });
  await world.rules({ source: GAME });
  await world.join("ann");
  await world.predict(true);
  await world.input({ x: 1 });
  await world.step();
  assert.deepEqual([world.state.ann, world.prediction.active, world.prediction.reason], [1, false, undefined]);
});
