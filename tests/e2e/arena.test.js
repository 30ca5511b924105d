// The rules of examples/arena.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { chooseInput } from "../../examples/arena/bot.js";
import { withLevel } from "../../examples/arena/level.js";
import { join } from "../js/support.js";
import { assertNear, orrery, playRules, Random, rules, serve, step } from "./support/index.js";

const pathOf = (name) => fileURLToPath(new URL(`../../examples/arena/${name}`, import.meta.url));
const LEVEL = JSON.parse((await orrery(["import", pathOf("level.tmx")])).stdout);
const SOURCE = withLevel(readFileSync(pathOf("arena.lua"), "utf8"), LEVEL);
const PLAYERS = ["ann", "bob", "cy", "dee"];
const [RESPAWN_TICKS, SHIELD_TICKS, REBUILD_TICKS, VICTORY_TICKS] = [90, 120, 480, 300];

/** A paused arena with these players in it. The test fails if its rules make an error. */
async function startArena(t, ...players) {
  const world = await join(t, await serve(t), { create: { paused: true }, subscribe: { rate: 0 } });
  await world.rules({ source: SOURCE });
  for (const player of players) await world.join(player);
  const [messages, errors] = [[], []];
  world.on("message", ({ data }) => messages.push(data));
  world.on("rules", ({ error }) => errors.push(error));

  async function run(ticks) {
    await world.step({ ticks });
    assert.deepEqual(errors, []);
    return (await world.send({ cmd: "state" })).state;
  }

  /** Runs until the state is as wanted, and fails if that takes more than a minute of the world's time. */
  async function until(holds) {
    for (let passed = 0; passed < 3600; passed += 10) {
      const state = await run(10);
      if (await holds(state)) return state;
    }
    assert.fail(`never: ${holds}`);
  }
  const press = (player, data) => world.input(data, { player });
  const place = (body, pos) => world.set({ body, pos, vel: [0, 0] });
  const posOf = async (body) => (await world.get({ body })).body.pos;
  return { world, messages, run, until, press, place, posOf };
}

test("a shot knocks a rival out, who comes back shielded, and five of those win the round", async (t) => {
  const { messages, run, until, press, place, posOf } = await startArena(t, "ann", "bob");
  for (let score = 1; score <= 5; score++) {
    await place("fighter-1", [7.5, 6.4]);
    await place("fighter-2", [10.7, 6.3]);
    await press("ann", { fire: true });
    await run(1);
    await press("ann", {});
    assert.equal((await run(20)).fighters.bob.life.damage, 0);
    assert.deepEqual(messages.at(-1), { kind: "block", body: "fighter-2" });
    await run(SHIELD_TICKS);

    await place("fighter-1", [8.6, 6.3]);
    await place("fighter-2", [10.7, 6.3]);
    await press("ann", { fire: true });
    await until(({ fighters }) => fighters.bob.life.damage > 0);
    await press("ann", {});
    await press("bob", { x: 1 }); // Otherwise the lift might save him.
    const { fighters, winner } = await until((state) => !state.fighters.bob.life);
    assert.deepEqual([fighters.ann.score, winner], [score, score === 5 ? "ann" : undefined]);
    assert.deepEqual(messages.at(-1), { kind: "out", body: "fighter-2", player: "bob", by: "ann" });
    await press("bob", {});
    assert.equal((await run(RESPAWN_TICKS + 1)).fighters.bob.life.damage, 0);
    assertNear((await posOf("fighter-2"))[0], 6.2, 0.01);
  }
  const { round, winner, fighters } = await run(VICTORY_TICKS);
  assert.deepEqual([round, winner, fighters.ann.score, fighters.ann.wins], [2, undefined, 0, 1]);
});

test("a bomb cuts the bridge, which is rebuilt", async (t) => {
  const { run, until, press, place, posOf } = await startArena(t, "ann");
  await press("ann", { bomb: true });
  await press("ann", {});
  await run(30);
  await place("bomb-1", [0, 1.1]);
  await until((state) => state.bridge_is_cut);
  await run(REBUILD_TICKS - 30);
  assert.ok((await posOf("plank-8"))[1] < 0);
  assert.equal((await run(90)).bridge_is_cut, undefined);
  assertNear((await posOf("plank-8"))[1], 0.75, 0.1);
});

test("the lifts go where the map says, and back", async (t) => {
  const { run, posOf } = await startArena(t);
  for (const height of [5.6, -0.1]) {
    await run(215);
    assertNear((await posOf("lift-1"))[1], height, 0.001);
    assertNear((await posOf("lift-2"))[1], 5.5 - height, 0.001);
  }
});

test("any text in a level reaches the rules as that text", async () => {
  const data = { 'a"]=1 --': ["\\\n\u0001é😀", -1.5e-7, true] };
  const source = withLevel("function on_start() world.emit{ data = LEVEL[1].data } end -- no newline", {
    bodies: [{ data }],
  });
  const { events } = await playRules([rules(source)]);
  assert.deepEqual(events("message")[0].data, data);
});

test("a fifth player gets the first seat that is free", async (t) => {
  const { world, run } = await startArena(t, ...PLAYERS, "eve");
  assert.deepEqual(Object.keys((await run(1)).fighters), PLAYERS);
  await world.leave("bob");
  const { fighters } = await run(1);
  assert.deepEqual([fighters.bob, fighters.eve.seat], [undefined, 2]);
});

test("the bot scores against a player who stands still", async (t) => {
  const { world, until, press } = await startArena(t, "bot", "ann");
  const random = new Random(1);
  let input = {};
  await until(async (state) => {
    input = chooseInput("bot", state, (await world.snapshot()).bodies, input, () => random.real(0, 1));
    await press("bot", input);
    return state.fighters.bot.score > 0;
  });
});

test("under random input nobody gets stuck or stays away, and the level mends itself", async () => {
  const [SECONDS, WINDOW] = [80, 10];
  const random = new Random(7);
  const chance = (odds) => random.real(0, 1) < odds;
  const randomInput = (player) => ({
    cmd: "input",
    player,
    data: { x: random.whole(-1, 1), jump: chance(0.4), drop: chance(0.1), fire: chance(0.5), bomb: chance(0.2) },
  });
  const quarterSecond = () => [...PLAYERS.filter(() => chance(0.6)).map(randomInput), step(15)];
  const second = () => [...[1, 2, 3, 4].flatMap(quarterSecond), { cmd: "snapshot" }];
  const { replies, events } = await playRules([
    rules(SOURCE),
    { cmd: "snapshot" },
    ...PLAYERS.map((player) => ({ cmd: "join", player })),
    ...Array.from({ length: SECONDS }, second).flat(),
    ...PLAYERS.map((player) => ({ cmd: "leave", player })),
    step(3 * REBUILD_TICKS),
    { cmd: "snapshot" },
  ]);
  const [first, ...snapshots] = replies.flatMap(({ bodies }) => (bodies ? [bodies] : []));
  const contents = (bodies) => bodies.map(({ name, data }) => name ?? data.kind).sort();
  assert.deepEqual(contents(snapshots.pop()), contents(first));

  for (const player of PLAYERS) {
    const places = snapshots.map((bodies) => {
      return bodies.find(({ data }) => data.kind === "fighter" && data.player === player)?.pos;
    });
    for (const [x, y] of places.filter(Boolean)) assert.ok(Math.abs(x) < 19 && y > -9 && y < 30, `${x}, ${y}`);
    for (let start = 0; start + WINDOW <= SECONDS; start++) {
      assert.ok(places.slice(start, start + 3).some(Boolean), `${player} is away from second ${start}`);
      const xs = places.slice(start, start + WINDOW).flatMap((pos) => (pos ? [pos[0]] : []));
      assert.ok(Math.max(...xs) - Math.min(...xs) > 1, `${player} is stuck from second ${start}`);
    }
  }
  const kinds = new Set(events("message").map(({ data }) => data.kind));
  assert.deepEqual([...kinds].sort(), ["blast", "block", "hit", "jump", "leap", "out", "shot", "spawn"]);
});
