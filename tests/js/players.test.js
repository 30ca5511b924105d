// Joining a game and giving input, through the SDK.
import assert from "node:assert/strict";
import test from "node:test";

import { serve } from "../e2e/support/index.js";
import { join, next, pausedLocalWorld, pausedWorld, testServedAndLocal } from "./support.js";

const savedPlayers = async (world) => (await world.save()).scene.players;

testServedAndLocal("a player joins by name, gives input, is sent its own messages, and leaves", async (t, given) => {
  const { server, world } = given;
  const other = await join(t, server);
  const joined = next(world, "player_join");
  assert.equal((await world.join("ann")).player_name, "ann");
  assert.equal((await joined).player_name, "ann");
  await other.join({ player: "bob" });

  world.input({ x: 1 });
  assert.equal((await world.input({ x: 2 }, { at_tick: 5 })).applies_at, 5);
  await assert.rejects(world.input({}, { at_tick: 500 }), { code: "bad_value", field: "at_tick" });
  await world.step();
  const ann = { name: "ann", input: { x: 1 }, queued: [{ at_tick: 5, data: { x: 2 } }] };
  assert.deepEqual(await savedPlayers(world), [ann, { name: "bob" }]);

  const heard = next(other, "message");
  await world.emit({ to: ["ann"], data: "not for bob" });
  await world.emit({ to: ["bob"], data: "for bob" });
  const { data, player_name } = await heard;
  assert.deepEqual([data, player_name], ["for bob", "ann"]);

  const left = next(world, "player_leave");
  await world.leave();
  assert.equal((await left).player_name, "ann");
});

test("a game has one hash, served and local", async (t) => {
  async function play({ world }) {
    await world.add({ name: "bäll", data: { worth: 0.1 }, pos: [0, 3] });
    for (const player of ["zoë", "Ann", "bob"]) {
      await world.join(player);
      for (const at_tick of [0, 3, 40]) await world.input([player, at_tick], { player, at_tick });
    }
    return (await world.step({ ticks: 20 })).hash;
  }
  assert.equal(await play(await pausedLocalWorld(t)), await play(await pausedWorld(t)));
});

test("after a reconnect those who have not left join again, with their latest input", async (t) => {
  const admin = "admin-0123456789abcdef";
  const start = (flags = []) => serve(t, ["--paused", ...flags], { ORRERY_TOKENS: `admin ${admin}` });
  const first = await start();
  const host = await join(t, first, { token: admin });
  async function enter(player) {
    const { token } = await host.send({ cmd: "issue", player, role: "input" });
    const world = await join(t, first, { token });
    await world.join();
    await world.input({ x: 1 });
    return world;
  }
  const [ann, bob, cy] = [await enter("ann"), await enter("bob"), await enter("cy")];
  await bob.leave();
  const all = (wanted) =>
    Promise.all([host, ann, bob, cy].map((each) => next(each, "status", (now) => now === wanted)));

  await Promise.all([all("away"), first.stop()]);
  assert.equal(await ann.input({ x: -1 }), undefined);
  await assert.rejects(cy.leave(), { code: "disconnected" });
  await Promise.all([all("open"), start(["--port", first.port])]);
  await ann.stats();
  await host.step();
  const players = (await savedPlayers(host)).map(({ name, input }) => ({ name, input }));
  assert.deepEqual(players, [{ name: "ann", input: { x: -1 } }]);
});
