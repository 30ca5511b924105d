// Lean subscriptions: what is on the wire, and that the SDK makes of it what a plain subscription is sent.
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";

import WebSocket, { WebSocketServer } from "ws";

import { connectTcp, connectWebSocket, Random, serve } from "../e2e/support/index.js";
import { randomCommand, randomRegion } from "./random_commands.js";
import { join, next, pausedWorld, testServedAndLocal } from "./support.js";

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 3);
const ROUNDS = 150;
const PART_BYTES_MAX = 32 * 1024;
const MOTION = ["pos", "vel", "angle", "spin"];
const READINGS = {
  bodies: ["grounded", "ground", "ground_normal"],
  links: ["force", "travel", "travel_speed"],
  grabs: [],
};

const without = (names, entity) => Object.fromEntries(Object.entries(entity).filter(([name]) => !names.includes(name)));
const settle = (...worlds) => Promise.all(worlds.map((world) => world.stats()));

// ---- The SDK, beside a plain subscription

/** Two clients that subscribe alike and at the same moments, but for `lean`. */
class Twins {
  #heard = { lean: [], plain: [] };
  /** What a plain `change` has said of each entity so far, by list and id. */
  #told = new Map();
  #options;
  counts = { worlds: 0, changes: 0, entries: 0 };

  static async join(t, server, options) {
    const twins = new Twins();
    twins.#options = options;
    for (const side of ["lean", "plain"]) {
      twins[side] = await join(t, server, { subscribe: { ...options, lean: side === "lean" } });
      for (const name of ["world", "change"]) twins[side].on(name, (event) => twins.#heard[side].push(event));
    }
    return twins;
  }

  async subscribe(options) {
    this.#options = options;
    await Promise.all([this.lean.subscribe(options), this.plain.subscribe({ ...options, lean: false })]);
  }

  async check() {
    await settle(this.lean, this.plain);
    const [lean, plain] = [this.#heard.lean.splice(0), this.#heard.plain.splice(0)];
    const worlds = (events) => events.filter(({ event }) => event === "world");
    assert.deepEqual(worlds(lean), worlds(plain));
    this.counts.worlds += worlds(lean).length;
    if (!this.#options.region) this.#checkChanges(lean, plain);
    this.counts.entries += lean.filter(({ event }) => event === "change" && plain.length === 0).length;
  }

  /** Snapshots overwrite the motion of a body that moves, and readings wait for another field to change. */
  #comparable(list, entity) {
    if (this.#options.rate === 0) return entity;
    return without([...READINGS[list], ...(list === "bodies" && entity.type !== "static" ? MOTION : [])], entity);
  }

  /** The lean events are the plain ones, less the entries that say nothing new. */
  #checkChanges(lean, plain) {
    const news = (events, told) =>
      events.flatMap((event) => {
        if (event.event === "world") told.clear();
        const entries = ["bodies", "links", "grabs"].flatMap((list) => [
          ...event[list].map((entity) => [list, entity.id, this.#comparable(list, entity)]),
          ...(event.removed?.[list] ?? []).map((id) => [list, id, "removed"]),
        ]);
        if (event.settings) entries.push(["settings", 0, event.settings]);
        const fresh = entries.filter(([list, id, value]) => !isDeepStrictEqual(told.get(list + id), value));
        for (const [list, id, value] of entries) told.set(list + id, value);
        const centreOf = (list, id) => list === "bodies" && event.centers_of_mass?.find(({ body }) => body === id);
        return fresh.map(([list, id, value]) => [event.event, event.tick, list, id, value, centreOf(list, id)]);
      });
    assert.deepEqual(news(lean, new Map(this.#told)), news(plain, this.#told));
    this.counts.changes += lean.length;
  }

  /** With a region, the mirrors agree in the bodies that are in it. `truth` is the reply to `snapshot`. */
  checkMirrors(truth) {
    const { region, rate } = this.#options;
    const isInside = ({ pos }) => pos.every((value, axis) => value >= region.min[axis] && value <= region.max[axis]);
    const ids = truth.bodies.filter((body) => !region || isInside(body)).map(({ id }) => id);
    // A mirror guesses `asleep` anew at each edit. A body that enters a region comes as it is then.
    const loose = (body) => [
      "asleep",
      ...(region || rate !== 0 ? READINGS.bodies : []),
      ...(region && rate === 0 && body.type !== "static" ? MOTION : []),
    ];
    const view = (world) => ({
      bodies: ids.map((id) => without(loose(world.body(id)), world.body(id))),
      links: [...world.links.values()].map((link) => this.#comparable("links", link)),
      grabs: [...world.grabs.values()],
      rest: [world.settings, world.epoch, world.tick, world.time, world.asleep],
    });
    assert.deepEqual(view(this.lean), view(this.plain));
    const ghosts = [...this.lean.bodies.keys()].filter((id) => !this.plain.bodies.has(id));
    assert.deepEqual(ghosts, []);
  }
}

testServedAndLocal("under random commands, a lean mirror and its events are a plain one's", async (t, { server }) => {
  const owner = await join(t, server, { subscribe: { lean: false } });
  const all = [await Twins.join(t, server, {}), await Twins.join(t, server, {}), await Twins.join(t, server, {})];
  const succeeded = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = new Random(seed);
    const options = () => ({ rate: random.pick([0, 20, 60]), region: random.pick([undefined, randomRegion(random)]) });
    await owner.send({ cmd: "create", world: "main", if_exists: "replace", paused: true, history: 10 });
    await settle(...all.flatMap(({ lean, plain }) => [lean, plain]));
    for (const twins of all) await twins.check();
    for (const twins of all) await twins.subscribe(options());
    for (let round = 0; round < ROUNDS; round++) {
      const command = randomCommand(random, owner);
      try {
        await owner.send(command).then(
          () => succeeded.add(command.cmd),
          (error) => assert.match(error.code, /bad_value|missing_field|not_found|exists|forbidden/, error.message),
        );
        const truth = await owner.snapshot();
        await Promise.all(all.map((twins) => twins.check()));
        for (const twins of all) twins.checkMirrors(truth);
      } catch (error) {
        throw new Error(`seed ${seed}, round ${round}: ${JSON.stringify(command)}`, { cause: error });
      }
      if (random.whole(0, 11) > 0) continue;
      const twins = random.pick(all);
      await twins.subscribe(options());
      await twins.check();
    }
  }
  const total = (name) => all.reduce((sum, { counts }) => sum + counts[name], 0);
  assert.ok(total("changes") > 50 * SEEDS && total("entries") > SEEDS && total("worlds") > 10 * SEEDS);
  for (const cmd of ["set", "link", "remove", "move", "drive", "rules", "batch", "reset", "rewind"])
    assert.ok(succeeded.has(cmd), cmd);
});

test("the SDK makes of each built-in scene the world event that a plain subscription gets", async (t) => {
  const { server, world: owner } = await pausedWorld(t);
  const twins = await Twins.join(t, server, {});
  const scenes = "toybox bridge ragdoll car jelly crane gears tracks galton platformer lander orrery cloth".split(" ");
  for (const scene of scenes) {
    await owner.send({ cmd: "create", world: "main", if_exists: "replace", paused: true, scene });
    await twins.check();
  }
  assert.equal(twins.counts.worlds, scenes.length);
  assert.ok(twins.lean.bytesReceived < twins.plain.bytesReceived / 2);
});

test("a change tells that a body is awake, though only the mirror had it asleep", async (t) => {
  const { world } = await pausedWorld(t);
  await world.add({ pos: [0, 0.5] });
  await world.step({ ticks: 600, until: "asleep" });
  assert.equal(world.body(1).asleep, true);
  const [{ bodies }] = await Promise.all([next(world, "change"), world.set({ body: 1, friction: 1 })]);
  assert.deepEqual([bodies[0].friction, bodies[0].asleep], [1, false]);
});

test("the SDK asks again without lean, if the server does not know the field", async (t) => {
  const { server, world: owner } = await pausedWorld(t);
  const asked = [];
  const older = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => older.close());
  older.on("connection", (socket) => {
    const upstream = new WebSocket(`ws://127.0.0.1:${server.port}/ws`);
    const opened = once(upstream, "open");
    socket.on("close", () => upstream.close());
    socket.on("message", async (data) => {
      const command = JSON.parse(data);
      if (command.cmd === "subscribe") asked.push(command.lean);
      await opened;
      upstream.send(`${data}`.replace('"lean"', '"newer"'));
    });
    upstream.on("message", (data, binary) => socket.send(binary ? data : `${data}`.replaceAll("newer", "lean")));
  });
  await once(older, "listening");
  await owner.add({ name: "ball" });

  const world = await join(t, { url: `ws://127.0.0.1:${older.address().port}` });
  assert.equal(world.body("ball").friction, 0.4);
  await Promise.all([next(world, "world"), world.subscribe({ rate: 10 })]);
  await Promise.all([next(world, "change"), owner.set({ body: "ball", name: false })]);
  assert.deepEqual([world.body(1).name, asked], [undefined, [true, undefined, undefined]]);
});

// ---- The wire

/** A paused world of `bodies`, and a lean subscriber. `changes` runs commands, and gives what they caused. */
async function watch(t, bodies, options = {}) {
  const client = await connectTcp(await serve(t, ["--paused"]));
  await client.ok({ cmd: "configure", gravity: [0, 0], bounds: false }, { cmd: "add", bodies });
  await client.ok({ cmd: "subscribe", lean: true, ...options });
  const world = await client.event("world");
  async function changes(...commands) {
    const start = client.messages.length;
    await client.ok(...commands, { cmd: "stats" });
    const events = client.messages.slice(start).filter(({ event }) => event === "change");
    return events.map((event) => without(["event", "world", "tick"], event));
  }
  return { client, world, changes };
}

test("defaults are left out, and what is left adds the same bodies and links", async (t) => {
  const shapes = [{}, { shape: "box", pos: [1, 0], sensor: false }];
  const bodies = [{ mass: 1 }, { shape: "box", type: "static", pos: [3, 0], friction: 0.4 }, { shapes, mass: 2 }];
  const { client, world, changes } = await watch(t, bodies);
  assert.deepEqual(without(["mass"], world.bodies[1]), { id: 2, ...bodies[1] });
  assert.deepEqual([world.bodies[0], world.more], [{ id: 1, mass: 1 }, false]);
  assert.deepEqual(world.bodies[2], { id: 3, shape: "compound", shapes, mass: 2 });
  const [{ links }] = await changes({ cmd: "link", a: 1, b: 2 });
  assert.deepEqual(links, [{ id: 1, a: 1, b: 2, length: 3 }]);

  const original = await client.ok({ cmd: "snapshot" });
  await client.ok({ cmd: "create", world: "copy", paused: true }, { cmd: "add", bodies: world.bodies });
  const copy = await client.ok({ cmd: "link", links }, { cmd: "snapshot" });
  assert.deepEqual([copy.bodies, copy.links], [original.bodies, original.links]);
});

test("a change has only the fields that changed or were cleared, and is not sent if there are none", async (t) => {
  const { changes } = await watch(t, [{ name: "ball", data: 1, gravity_scale: 2, vel: [1, 0] }]);
  const set = (fields) => changes({ cmd: "set", body: 1, ...fields });
  assert.deepEqual(await set({ friction: 1, name: "ball" }), [{ bodies: [{ id: 1, friction: 1 }] }]);
  assert.deepEqual(await set({ data: false, gravity_scale: 1 }), [
    { bodies: [{ id: 1, data: false, gravity_scale: 1 }] },
  ]);
  assert.deepEqual(await set({ friction: 1, pos: [5, 5] }), []);
  assert.deepEqual(await changes({ cmd: "configure", air_drag: 0.5 }), [{ settings: { air_drag: 0.5 } }]);
  assert.deepEqual(await changes({ cmd: "configure", air_drag: 0.5 }), []);
  assert.deepEqual(await changes({ cmd: "remove", body: 1 }), [{ removed: { bodies: [1] } }]);
});

test("a body's motion is in a change only if the subscriber's snapshots do not show it", async (t) => {
  const move = { cmd: "set", body: 1, pos: [5, 5], drag: 1 };
  const [shown, unshown] = [await watch(t, [{}]), await watch(t, [{}], { rate: 0 })];
  assert.deepEqual(await shown.changes(move), [{ bodies: [{ id: 1, drag: 1 }] }]);
  assert.deepEqual(await unshown.changes(move), [{ bodies: [{ id: 1, pos: [5, 5], drag: 1 }] }]);
  const [{ bodies }] = await shown.changes({ cmd: "set", body: 1, type: "static" });
  assert.deepEqual([bodies[0].pos, bodies[0].vel, bodies[0].angle, bodies[0].spin], [[5, 5], [0, 0], 0, 0]);
});

test("a motor that is set to the same speed in each tick sends nothing, while its travel changes", async (t) => {
  const { changes } = await watch(t, [{}]);
  await changes({ cmd: "link", kind: "hinge", a: 1, anchor: [0, 0], motor_speed: 1, max_motor_force: 9 });
  const drive = (speed) => changes({ cmd: "step", ticks: 30 }, { cmd: "set", link: 1, motor_speed: speed });
  assert.deepEqual(await drive(1), []);
  const [{ links }] = await drive(2);
  assert.deepEqual([links[0].motor_speed, Math.round(links[0].travel)], [2, 1]);
});

test("a game whose rules drive and set its characters in each tick sends no change while nothing else does", async (t) => {
  const { changes } = await watch(t, [{ type: "static", shape: "box", size: [99, 1] }]);
  const source = `function on_tick()
    world.drive{ body = "ann", speed = tick % 7, jump = 3 }
    world.set{ body = "ann", data = { score = tick // 100 } }
  end`;
  const ann = { name: "ann", shape: "box", pos: [0, 1], mass: 1, data: { score: 0 } };
  await changes({ cmd: "configure", gravity: [0, -10] });
  const added = await changes({ cmd: "add", ...ann, character: { step: 0.5 } }, { cmd: "rules", source });
  assert.deepEqual(added, [{ bodies: [{ id: 2, ...ann, angle: 0, character: { step: 0.5 } }] }]);
  assert.deepEqual(await changes({ cmd: "step", ticks: 100 }), []);
  const [{ bodies }] = await changes({ cmd: "step" });
  assert.deepEqual(without(READINGS.bodies, bodies[0]), { id: 2, data: { score: 1 } });
});

test("a region hides the edits outside it, and a body that enters comes whole", async (t) => {
  const region = { min: [-5, -5], max: [5, 5] };
  const ground = { type: "static", shape: "box", pos: [50, -4], size: [100, 1] };
  const { changes } = await watch(t, [{ pos: [-9, 0], vel: [3, 0], mass: 1 }, ground], { region });
  assert.deepEqual(await changes({ cmd: "set", body: 1, name: "ball" }, { cmd: "step", dt: 1 }), []);
  assert.deepEqual(await changes({ cmd: "add", pos: [0, 30] }, { cmd: "remove", body: 3 }), []);
  const whole = { id: 1, pos: [-3, 0], vel: [3, 0], mass: 1, name: "ball" };
  assert.deepEqual(await changes({ cmd: "step", dt: 1 }), [{ bodies: [whole], entered: [1] }]);
  assert.deepEqual(await changes({ cmd: "set", body: 1, data: 1 }), [{ bodies: [{ id: 1, data: 1 }] }]);

  // The ground reaches into the region, though its pos is far outside.
  assert.deepEqual(await changes({ cmd: "set", body: 2, pos: [200, 0] }), [{ bodies: [{ id: 2, pos: [200, 0] }] }]);
  assert.deepEqual(await changes({ cmd: "set", body: 2, data: 1 }), []);
  assert.deepEqual(await changes({ cmd: "remove", body: 2 }), [{ removed: { bodies: [2] } }]);
});

test("a large world comes in parts, which count as one message against the backlog", async (t) => {
  const server = await serve(t, ["--paused", "--max-backlog-bytes", 100_000]);
  const owner = await connectWebSocket(server);
  const tile = (_, i) => ({
    shape: "box",
    pos: [i % 100, Math.floor(i / 100)],
    ...(i < 300 && { data: 'é"€😀'.repeat(20) }),
  });
  const points = Array.from({ length: 4000 }, (_, i) => [i / 7, -9 - (i % 2) / 3]);
  const balls = Array.from({ length: 1500 }, (_, i) => ({ pos: [2 * i, -50], center_of_mass: [0.1, 0] }));
  await owner.ok({ cmd: "configure", bounds: false }, { cmd: "add", bodies: balls });
  const { body } = await owner.ok({ cmd: "add", type: "static", shapes: Array.from({ length: 10_000 }, tile) });
  await owner.ok({ cmd: "add", shape: "chain", points }, { cmd: "link", a: 1, b: 2 });
  await owner.ok(...Array.from({ length: 600 }, (_, i) => ({ cmd: "join", player: `${i}`.padEnd(64, "x") })));

  const watcher = await connectWebSocket(server);
  const sizes = [];
  watcher.socket.on("message", (data) => sizes.push(data.length));
  await watcher.ok({ cmd: "subscribe", lean: true, rate: 0 }, { cmd: "ping" });
  const parts = watcher.messages.filter(({ event }) => event === "world");
  assert.ok(parts.length > 10 && Math.max(...sizes) <= PART_BYTES_MAX, `${sizes}`);
  assert.deepEqual(
    parts.map(({ more }) => more),
    parts.map((_, i) => i < parts.length - 1),
  );

  const twins = await Twins.join(t, server, { rate: 0 });
  await twins.subscribe({ rate: 0 });
  await twins.check();
  assert.deepEqual([twins.counts.worlds, twins.lean.body(body).shapes.length], [1, 10_000]);

  await owner.ok({ cmd: "set", body, pos: [0, 1] });
  assert.deepEqual((await watcher.event("change")).bodies, [{ id: body, pos: [0, 1] }]);
});
