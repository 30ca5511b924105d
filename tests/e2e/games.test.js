// The built-in games are played to a score, by players who only give input and send messages.
import assert from "node:assert/strict";
import test from "node:test";

import { join } from "../js/support.js";
import { assertNear, serve } from "./support/index.js";

/** A paused world of that scene with these players in it. The test fails if its rules have made an error. */
async function startGame(t, scene, ...players) {
  const world = await join(t, await serve(t), { create: { scene, paused: true }, subscribe: { rate: 0 } });
  for (const player of players) await world.join(player);

  async function step(ticks) {
    await world.step({ ticks });
    assert.equal((await world.rules()).last_error, undefined);
  }
  const state = async () => (await world.send({ cmd: "state" })).state;
  const get = async (body) => (await world.get({ body })).body;
  const bodyOf = async (player) => (await world.snapshot()).bodies.find(({ data }) => data?.player === player);

  /** Steps until `holds` is true, and fails if that takes more than a minute of the world's time. */
  async function until(holds, ticks = 3) {
    for (let passed = 0; !(await holds()); passed += ticks) {
      assert.ok(passed < 3600, `never: ${holds}`);
      await step(ticks);
    }
  }
  return { world, step, state, get, bodyOf, until, press: (player, data) => world.input(data, { player }) };
}

test("platformer: a player jumps through a ledge for a coin, which comes back, and drops down again", async (t) => {
  const { world, step, state, get, bodyOf, until, press } = await startGame(t, "platformer", "ann", "bob");
  const coin = await get("coin-1");
  await press("bob", { x: -1, jump: true }); // He jumps over Ann, and out of her way.
  await step(40);
  await press("bob", {});
  await press("ann", { x: 0.4 });
  await until(async () => (await bodyOf("ann")).pos[0] > -8.2);
  await press("ann", { jump: true });
  await press("ann", {});
  await step(90);
  assert.equal((await bodyOf("ann")).ground, (await get("ledge-1")).id);
  assert.equal((await state()).score.ann, 1);
  await assert.rejects(get("coin-1"), { code: "not_found" });

  await press("ann", { drop: true });
  await step(600);
  assert.equal((await bodyOf("ann")).ground, (await get("ground")).id);
  assert.deepEqual(await get("coin-1"), { ...coin, id: (await get("coin-1")).id });
  await world.remove({ body: (await bodyOf("bob")).id });
  await step(1);
  assert.ok(await bodyOf("bob"));
  await world.leave("ann");
  assert.deepEqual([await bodyOf("ann"), Object.keys((await state()).score)], [undefined, ["bob"]]);
});

test("platformer: who runs into the gap starts again, and the lift leads to the flag", async (t) => {
  const { world, step, state, get, bodyOf, until, press } = await startGame(t, "platformer", "ann");
  const { id, pos: start } = await bodyOf("ann");
  await press("ann", { x: 0.6 });
  await until(async () => (await get(id)).pos[1] < 0);
  await press("ann", {});
  await step(60);
  assertNear((await get(id)).pos[0], start[0], 0.1);

  const before = (await state()).score.ann;
  await until(async () => (await get("lift")).pos[1] < 0.81);
  await world.set({ body: id, pos: [10.5, 1.6] });
  await until(async () => (await get("lift")).pos[1] > 7.79);
  await press("ann", { x: -1 });
  await until(async () => (await get(id)).pos[0] < 0);
  assert.equal((await state()).score.ann, before + 5);

  await world.leave("ann");
  await step(900);
  assert.deepEqual([(await state()).lift_runs, (await get("lift")).vel], [undefined, [0, 0]]);
});

test("platformer: running and jumping leave the state alone", async (t) => {
  const { world, step, press } = await startGame(t, "platformer", "ann");
  let changes = 0;
  await step(1);
  world.on("state", () => changes++);
  for (const input of [{ x: -1 }, { x: -1, jump: true }, { x: 0.2 }, {}])
    await press("ann", input).then(() => step(10));
  assert.equal(changes, 0);
});

test("car: a run is timed to the flag, the brakes stop it, and a reset takes it back", async (t) => {
  const { step, state, bodyOf, until, press } = await startGame(t, "car", "ann", "bob");
  const start = (await bodyOf("ann")).pos[0];
  await press("bob", { x: 1 });
  await step(40);
  assert.ok((await bodyOf("bob")).vel[0] > 2);
  assertNear((await bodyOf("ann")).pos[0], start, 0.01);
  await press("bob", { x: 1, brake: true });
  await step(40);
  assertNear((await bodyOf("bob")).vel[0], 0, 0.2);
  await press("bob", { reset: true });
  await step(1);
  assertNear((await bodyOf("bob")).pos[0], start, 0.01);

  await press("ann", { x: 1 });
  await until(async () => (await state()).score.ann, 30);
  await press("ann", {});
  const { score, message } = await state();
  assert.ok(score.ann > 52 / (28 * 0.42) && score.ann < 15, message); // The course's length, over the top speed.
  assert.deepEqual([Object.keys(score), message], [["ann"], `ann finished in ${score.ann.toFixed(2)} s`]);
  await step(120);
  assertNear((await bodyOf("ann")).pos[0], start, 0.01);
});

test("billiards: turns, points, a potted cue ball, and a new rack", async (t) => {
  const { world, state, get, until } = await startGame(t, "billiards", "ann", "bob");
  const [FOOT, HEAD, TO_POCKET] = [[0.635, 0], [-0.635, 0], Math.PI / 2]; // prettier-ignore
  async function shoot(player, data) {
    await world.emit({ to: "rules", player, data });
    await until(async () => !(await state()).shot, 60);
    return state();
  }
  async function pot(player, number) {
    await world.set({ body: `ball-${number}`, pos: [0, 0.55] });
    await world.set({ body: "cue", pos: [0, 0.4] });
    return shoot(player, { aim: TO_POCKET, power: 0.13 });
  }
  for (const [player, data] of [["bob", { aim: 0, power: 1 }], ["ann", "hard"], ["ann", { aim: "left", power: 1 }]]) {
    assert.equal((await shoot(player, data)).turn, "ann");
    assert.deepEqual((await get("cue")).pos, HEAD);
  } // prettier-ignore

  assert.equal((await shoot("ann", { aim: Math.PI, power: 0.03 })).turn, "bob");
  const { turn, score } = await pot("bob", 1);
  assert.deepEqual([turn, score], ["bob", { ann: 0, bob: 1 }]);

  await world.set({ body: "ball-2", pos: HEAD });
  await world.set({ body: "cue", pos: [0, 0.4] });
  assert.equal((await shoot("bob", { aim: TO_POCKET, power: 0.2 })).message, "The cue ball went down. ann to shoot");
  assertNear((await get("cue")).pos[0], HEAD[0] + 2.5 * 0.0286, 0.015);

  for (let number = 2; number <= 15; number++) await pot("ann", number);
  assert.equal((await state()).message, "ann won with 14. bob to shoot");
  assert.deepEqual((await get("ball-1")).pos, FOOT);
  assert.equal((await shoot("bob", { aim: 0, power: 1 })).score.ann, 0);
  assert.equal((await world.step({ ticks: 120 })).asleep, true);
});

test("state gives the rules' INPUT, and its event tells when they are replaced", async (t) => {
  const { world } = await startGame(t, "car");
  const form = async () => {
    const { has_rules, input } = await world.send({ cmd: "state" });
    return [has_rules, input];
  };
  assert.deepEqual(await form(), [true, { brake: "boolean", reset: "boolean", x: [-1, 1] }]);
  const news = [];
  world.on("state", ({ new_rules }) => news.push(new_rules));
  await world.rules({ source: "function on_message() state.heard = true end" });
  assert.deepEqual(await form(), [true, undefined]);
  await world.emit({ to: "rules", data: 1 });
  await world.rules({ source: false });
  assert.deepEqual(await form(), [false, undefined]);
  assert.deepEqual(news, [true, undefined, true]);
});
