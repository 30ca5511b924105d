// The module's two parts: the first is enough for a stage, and nothing depends on when the rest comes.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { Random } from "../e2e/support/random.js";
import { onReading, pausedLocalWorld, pausedWorld } from "./support.js";

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 8);

const onReadingRest = (t, read) => onReading(t, "orrery-rest.wasm", read);

function randomItem(random) {
  const length = () => random.real(0.01, 0.2);
  const outline = () =>
    random.pick([
      { radius: length() / 2 },
      { shape: "box", size: [length(), length()], radius: random.pick([0, 0, 0.004]) },
    ]);
  const part = () => ({ ...outline(), pos: [length(), length()], angle: random.real(0, 3) });
  return {
    ...random.pick([outline(), outline(), { shapes: [part(), part(), part()] }]),
    ...random.pick([{ mass: 1 }, { mass: 300 }, { density: 9 }, { type: "static" }, { fixed_rotation: true }]),
    pos: [random.real(0, 1.5), random.real(-1, 0)],
    restitution: random.pick([0, 0.6, 1]),
  };
}

test("rough play with a stage's commands never needs the rest", async (t) => {
  onReadingRest(t, () => assert.fail("the rest was read: add to wasm/stage_session.js, or to KEPT_WHOLE"));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = new Random(seed);
    const { world } = await pausedLocalWorld(t);
    const walls = () => world.configure({ bounds: { min: [0, -1], max: [random.real(0.5, 2), 0] } });
    const fast = () => [random.real(-30, 30), random.real(-30, 30)];
    const anyBody = () => random.pick([...world.bodies.values()].filter(({ type }) => type === "dynamic"))?.id ?? 1;
    const add = () => world.add({ bodies: Array.from({ length: random.whole(1, 12) }, () => randomItem(random)) });
    async function toss() {
      const grab = await world.grab(anyBody());
      await grab.move(fast());
      await world.step({ ticks: 10 });
      await grab.release(fast());
    }
    const push = () => world.push({ body: anyBody(), impulse: fast() }).catch(() => {});
    const remove = () => world.remove({ body: anyBody() });
    const explode = () => world.explode({ pos: [0.5, -0.8], radius: 1, impulse: 3 });
    world.onCollide(() => {});
    await Promise.all([walls(), world.add({ bodies: Array(8).fill({ radius: 0.05, pos: [0.3, -0.5] }) })]);
    for (let round = 0; round < 30; round++) {
      await random.pick([add, add, toss, push, remove, explode, walls])();
      await world.step({ ticks: random.pick([1, 5, 30]), until: "asleep" });
    }
    assert.equal(world.status, "open");
  }
});

test("the texts of help come with the rest, and those that errors quote do not wait for it", async (t) => {
  const [{ world: served }, { world: local }] = [await pausedWorld(t), await pausedLocalWorld(t)];
  let reads = 0;
  onReadingRest(t, (real) => ++reads && real());
  const refusal = (world) => world.push({ impulse: [1, 0] }).catch(({ code, message }) => `${code} ${message}`);
  assert.match(await refusal(served), /^missing_field .*"body": \w/);
  assert.deepEqual([await refusal(local), reads], [await refusal(served), 0]);

  const first = fs.readFileSync(new URL("../../clients/js/src/orrery/orrery.wasm", import.meta.url));
  for (const { name, summary } of (await served.send({ cmd: "help" })).commands) {
    const [here, there] = await Promise.all([local, served].map((world) => world.send({ cmd: "help", command: name })));
    assert.deepEqual({ ...here, id: 0 }, { ...there, id: 0 });
    assert.ok(!first.includes(summary), summary);
  }
});

test("commands keep their order while the rest is on its way", async (t) => {
  const { world } = await pausedLocalWorld(t);
  const [, { bodies }, { body }] = await Promise.all([
    world.add(),
    world.rope({ from: [0, 5], to: [2, 5], segments: 2 }),
    world.add(),
  ]);
  assert.deepEqual([bodies[0], body], [2, 2 + bodies.length]);
});

test("a command that runs into the rest unforeseen is answered as a server would", async (t) => {
  const sides = [(await pausedWorld(t)).world, (await pausedLocalWorld(t)).world];
  let reads = 0;
  onReadingRest(t, (real) => ++reads && real());
  // Each of its words is one that a stage uses, but a stage's names have no control characters.
  const replies = sides.map((world) => world.add({ name: "\u0001" }));
  assert.equal(reads, 1);
  const [served, local] = await Promise.all(replies);
  assert.deepEqual(local, served);
  assert.equal((await sides[1].get({ body: 1 })).body.name, "\u0001");
});

test("without the rest, or with another build's, a command fails and the world is kept", async (t) => {
  const { server, world } = await pausedLocalWorld(t);
  await world.add();
  const faults = [() => assert.fail("the disk is gone"), (real) => real().fill("!", real().length - 8)];
  onReadingRest(t, (real) => faults.shift()?.(real) ?? real());
  for (const message of [/the disk is gone/, /same build/]) {
    await assert.rejects((await server.connect()).save(), { code: "disconnected", message });
  }
  assert.equal((await world.save()).scene.bodies.length, 1);
});
