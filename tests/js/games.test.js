// A game with rules, players and inputs has one hash, wherever it runs and however it is carried over a cut.
// $ORRERY_SEEDS says how many games to try.
import assert from "node:assert/strict";
import test from "node:test";

import { startLocal } from "orrery/testing";

import {
  connectTcp,
  listening,
  ORRERY,
  orrery,
  Program,
  Random,
  recordingOf,
  runRules,
  serve,
  temporaryDirectory,
} from "../e2e/support/index.js";
import { randomPlay, randomStart } from "./random_game.js";

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 5);
const QUIET = ["--log-level", "error"];

/** @returns {Promise<string>} The hash after the last, which is a step. */
async function play(client, commands, world = "w") {
  const replies = await Promise.all(commands.map((command) => client.send({ ...command, world })));
  return replies.at(-1).hash;
}

async function playLocally(t, commands) {
  const { world, stop } = await startLocal();
  t.after(stop);
  const replies = await Promise.all(commands.map((command) => world.send(command).catch((error) => error)));
  return replies.at(-1).hash;
}

/** The world that a server which was killed comes back with. */
async function afterKill(t, commands) {
  const flags = ["--data", await temporaryDirectory(t), ...QUIET];
  const killed = await listening(new Program(ORRERY, ["serve", "--port", 0, ...flags]));
  await play(await connectTcp(killed), commands);
  await killed.stop("SIGKILL");
  return connectTcp(await serve(t, flags));
}

const seen = { errors: new Set(), handlers: new Set(), hashes: new Set() };

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`game ${seed}`, async (t) => {
    const random = new Random(seed);
    const cut = random.whole(20, 200);
    const start = randomStart(random);
    const [past, future] = [randomPlay(random, 0, cut), randomPlay(random, cut, 200)];
    const create = { cmd: "create", scene: start, paused: true, history: 60 };

    const headless = await runRules([{ cmd: "load", scene: start }, ...past, ...future]);
    const { hash } = headless.stats;
    for (const { message, handler } of headless.errors) {
      seen.errors.add(message.match(/rules_budget|rules_memory|world\./)?.[0]);
      seen.handlers.add(handler);
    }
    seen.hashes.add(hash);

    // A connected player whom a new epoch lacks would join again, so the past is played on another connection.
    const recordings = await temporaryDirectory(t);
    const server = await serve(t, ["--record", recordings, "--threads", 2, ...QUIET]);
    const [client, rewinder] = [await connectTcp(server), await connectTcp(server)];
    await play(client, [create, ...past]);
    const { scene } = await client.ok({ cmd: "fork", as: "copy" }, { cmd: "save" });
    const hashes = {
      served: await play(client, future),
      forked: await play(client, future, "copy"),
      loaded: (await runRules([{ cmd: "load", scene }, ...future])).stats.hash,
      local: await playLocally(t, [{ cmd: "load", scene: start }, ...past, ...future]),
      "loaded locally": await playLocally(t, [{ cmd: "load", scene }, ...future]),
      killed: await play(await afterKill(t, [create, ...past]), future),
    };
    const steps = future.filter(({ cmd }) => cmd !== "join");
    await play(rewinder, [create, ...past, ...steps], "past");
    hashes.rewound = await play(rewinder, [{ cmd: "rewind", tick: cut }, ...future], "past");

    await client.ok({ cmd: "destroy", world: "w" });
    const replay = await orrery(["replay", await recordingOf(recordings, "w")]);
    assert.equal(replay.status, 0, replay.stdout);
    hashes.replayed = replay.stdout.match(/with hash (\w+)/)[1];
    assert.deepEqual(hashes, Object.fromEntries(Object.keys(hashes).map((way) => [way, hash])));
  });
}

test("the games differed, and ran into refusals and both limits in several handlers", () => {
  assert.equal(seen.hashes.size, SEEDS);
  for (const cause of ["rules_budget", "rules_memory", "world."]) assert.ok(seen.errors.has(cause), cause);
  assert.ok(seen.handlers.size >= 4);
});
