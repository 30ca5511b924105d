// Files that earlier releases wrote must open in every later one: exactly under the physics that wrote them, and whole
// under any other. The fixtures are never written again. A new version of a format gets a new directory of them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { copyFile, cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import {
  connectTcp,
  execute,
  listening,
  ORRERY,
  parseLines,
  Program,
  readRecords,
  temporaryDirectory,
  toLines,
} from "./support/index.js";

const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));
const fixture = (...names) => join(FIXTURES, ...names);
const readJson = (...names) => JSON.parse(readFileSync(fixture(...names), "utf8"));
const directories = (pattern) => readdirSync(FIXTURES).filter((name) => pattern.test(name));

const SETS = directories(/^log-\d+-physics-\d+$/).map((name) => ({ name, physics: Number(name.split("-").at(-1)) }));
const GAMES = directories(/^game-log-\d+-physics-\d+$/);
const OTHER_PHYSICS = /^physics differs/;
const CONTACT_EVENTS = ["collide", "separate", "sensor"];

/** The replies and events of a script, all of whose commands must succeed. */
async function run(path, commands, flags = []) {
  const { status, stdout, stderr } = await execute(path, ["run", "-", ...flags], { input: toLines(commands) });
  assert.equal(status, 0, stderr);
  return parseLines(stdout);
}

const PROGRAMS = [];
for (const path of [ORRERY, join(dirname(ORRERY), "orrery_other_physics")]) {
  const [{ physics }] = await run(path, [{ cmd: "hello" }]);
  PROGRAMS.push({ path, physics });
}

/** A client of a paused server, whose data directory `fill` has filled. */
async function serveCopy(t, program, fill) {
  t.after(async () => assert.equal((await server.stop()).status, 0, server.stderr)); // Before its directory goes.
  const data = await temporaryDirectory(t);
  await fill(data);
  const server = new Program(program.path, ["serve", "--port", 0, "--paused", "--data", data]);
  return connectTcp(await listening(server));
}

const save = async (client) => (await client.ok({ cmd: "save" })).scene;
const hashOf = async (client) => (await client.ok({ cmd: "stats" })).hash;
const without = (entry, names) => Object.fromEntries(Object.entries(entry).filter(([name]) => !names.includes(name)));

/** Compares all but the fields that are `ignored`. */
function assertSameScene(actual, expected, ignored = []) {
  const plain = (scene) => ({
    ...without(scene, ["solver", "version", ...ignored]),
    bodies: scene.bodies.map((body) => without(body, ignored)),
    links: scene.links.map((link) => without(link, ignored)),
  });
  assert.deepEqual(plain(actual), plain(expected));
}

/** What follows from where the bodies are, and so may differ once ticks have run again under other physics. */
const MOTION = "pos vel angle spin force asleep at_a at_b length radius anchor travel".split(" ");

const sleepersOf = (scene) => scene.bodies.filter(({ asleep }) => asleep).map(({ id }) => id);

/** Wakes the world. Its sleepers were at rest, so none of them begins or ceases to touch anything. */
async function assertNoFalseEvents(client, scene) {
  const sleepers = sleepersOf(scene);
  await client.ok({ cmd: "subscribe", rate: 0, events: CONTACT_EVENTS }, { cmd: "step", ticks: 2 });
  const asleep = sleepersOf(await save(client));
  assert.deepEqual(
    sleepers.filter((id) => !asleep.includes(id)),
    [],
  );
  await client.ok({ cmd: "wake" }, { cmd: "step", ticks: 3 }, { cmd: "unsubscribe" });
  const ofSleepers = ({ event, a, b, body }) =>
    CONTACT_EVENTS.includes(event) && [a, b, body].some((id) => sleepers.includes(id));
  assert.deepEqual(client.messages.filter(ofSleepers), []);
}

/** The commands that write.js leaves waiting run at their ticks, and no sooner. */
async function assertCommandsWait(client) {
  const stepTo = async (tick) => client.ok({ cmd: "step", ticks: tick - (await client.ok({ cmd: "ping" })).tick });
  const dataOfBall = async () => (await client.ok({ cmd: "get", body: "ann's ball" })).body.data;
  await stepTo(4999);
  assert.equal(await dataOfBall(), undefined);
  await stepTo(5999);
  assert.equal(await dataOfBall(), "waited");
  await client.ok({ cmd: "get", body: "peg" });
  await stepTo(6001);
  assert.equal((await client.send({ cmd: "get", body: "peg" })).error?.code, "not_found");
}

/** The hash that a scene has once it is loaded. */
async function hashOfScene(program, scene) {
  return (await run(program.path, [{ cmd: "load", scene }, { cmd: "stats" }])).at(-1).hash;
}

function testScenes(set, program, exact, named) {
  for (const name of readdirSync(fixture(set)).filter((each) => each.endsWith(".scene.json"))) {
    test(named(`${name} loads whole`), async (t) => {
      const scene = readJson(set, name);
      const client = await serveCopy(t, program, () => {});
      const { inexact } = await client.ok({ cmd: "load", scene });
      assert.equal(inexact === undefined, exact, inexact);
      assertSameScene(await save(client), scene);
      await assertNoFalseEvents(client, scene);
      await client.ok({ cmd: "load", scene: { ...scene, solver: null } });
      assertSameScene(await save(client), scene, ["asleep", "force"]);
    });
  }

  test(named(`the last scene ${exact ? "has the recorded hash" : "loses the solver's memory"}`), async () => {
    const { scene } = readJson(set, "stopped.json");
    const recorded = (await readRecords(fixture(set, "recording.log"))).findLast(({ hash }) => hash);
    assert.equal(recorded.tick, scene.tick);
    assert.ok(sleepersOf(scene).length > 5);
    assert.equal((await hashOfScene(program, scene)) === recorded.hash, exact);
  });
}

function testDataDirectory(set, program, exact, named, how) {
  test(named(`the ${how} data directory comes back`), async (t) => {
    const { scene, mark } = readJson(set, `${how}.json`);
    const client = await serveCopy(t, program, (data) => cp(fixture(set, how), data, { recursive: true }));
    const ignored = exact || how === "stopped" ? [] : MOTION;
    assertSameScene(await save(client), scene, ignored);
    if (exact) assert.equal(await hashOf(client), await hashOfScene(program, scene));
    await assertNoFalseEvents(client, scene);
    await assertCommandsWait(client);

    await client.ok({ cmd: "reset" });
    assertSameScene(await save(client), mark, ignored);
    if (exact) assert.equal(await hashOf(client), await hashOfScene(program, mark));

    await client.ok({ cmd: "use", world: "fast" });
    assertSameScene(await save(client), readJson(set, "fast.scene.json"));
  });
}

async function assertVerdict(program, path, verdict, expectedStatus) {
  const { status, stdout } = await execute(program.path, ["replay", path]);
  assert.match(stdout, verdict);
  assert.equal(status, expectedStatus);
}

/** A later release may add fields to what `get` gives. */
async function assertDescribes(client, { scene, bodies }, ignored) {
  assertSameScene(await save(client), scene, ignored);
  for (const expected of bodies) {
    const { body } = await client.ok({ cmd: "get", body: expected.id });
    assert.deepEqual(body, { ...body, ...expected });
  }
}

test("there are fixtures, and a program of other physics", () => {
  assert.ok(SETS.length > 0 && GAMES.length > 0 && directories(/^defaults-\d+$/).length > 0);
  assert.ok(SETS.every(({ physics }) => physics !== PROGRAMS[1].physics));
});

test("a hash does not depend on the number of the physics", async () => {
  const script = [
    { cmd: "load", scene: "toybox" },
    { cmd: "step", ticks: 30 },
  ];
  const [one, other] = await Promise.all(PROGRAMS.map(async ({ path }) => (await run(path, script)).at(-1).hash));
  assert.match(one, /^[0-9a-f]{16}$/);
  assert.equal(one, other);
});

/** The timer and the input that write_game.js leaves waiting come due, and the coin that it removed last is missed. */
async function assertGameGoesOn(client, later, exact) {
  const { hash } = await client.ok({ cmd: "step", ticks: later.ticks });
  assert.deepEqual((await client.ok({ cmd: "state" })).state, later.state);
  assert.equal((await client.ok({ cmd: "rules" })).last_error, undefined);
  if (exact) assert.equal(hash, later.hash);
}

function testGame(set, program, exact, named) {
  const scene = readJson(set, "game.scene.json");
  const later = readJson(set, "later.json");
  test(named("the game's scene loads whole, and goes on"), async (t) => {
    const client = await serveCopy(t, program, () => {});
    await client.ok({ cmd: "load", scene });
    assertSameScene(await save(client), scene);
    await assertGameGoesOn(client, later, exact);
  });

  test(named("the game's killed data directory comes back, and goes on"), async (t) => {
    const client = await serveCopy(t, program, (data) => cp(fixture(set, "killed"), data, { recursive: true }));
    assertSameScene(await save(client), scene, exact ? [] : MOTION);
    await assertGameGoesOn(client, later, exact);
  });
}

for (const program of PROGRAMS) {
  const under = (text) => `physics ${program.physics}: ${text}`;

  for (const { name: set, physics } of SETS) {
    const exact = physics === program.physics;
    const named = (text) => under(`${set}: ${text}`);
    testScenes(set, program, exact, named);
    for (const how of ["stopped", "killed"]) testDataDirectory(set, program, exact, named, how);
    test(named("the recording is judged"), async () => {
      const path = fixture(set, "recording.log");
      const { tick, hash } = (await readRecords(path)).findLast((record) => record.hash);
      const same = new RegExp(`^the same in .* tick ${tick} with hash ${hash}\n$`);
      await assertVerdict(program, path, exact ? same : OTHER_PHYSICS, exact ? 0 : 1);
    });
  }

  for (const set of GAMES) {
    testGame(set, program, set.endsWith(`-${program.physics}`), (text) => under(`${set}: ${text}`));
  }

  for (const set of directories(/^defaults-\d+$/)) {
    test(under(`${set}: logged commands and builders make what they made`), async (t) => {
      const expected = readJson(set, "commands.json");
      const copy = (data) => copyFile(fixture(set, "commands.world"), join(data, "main.world"));
      const client = await serveCopy(t, program, copy);
      await assertDescribes(client, expected, ["grabs"]);
    });

    // A restart ends the grabs of the clients that it finds gone, so these are held by sending the commands anew.
    test(under(`${set}: logged grabs hold as they held`), async () => {
      const commands = (await readRecords(fixture(set, "commands.world"))).flatMap(({ command }) => command ?? []);
      const { scene } = (await run(program.path, [...commands, { cmd: "save" }])).at(-1);
      assert.deepEqual(scene.grabs, readJson(set, "commands.json").scene.grabs);
    });

    test(under(`${set}: what a scene leaves out means what it meant`), async (t) => {
      const client = await serveCopy(t, program, () => {});
      await client.ok({ cmd: "load", scene: readJson(set, "sparse.scene.json") });
      await assertDescribes(client, readJson(set, "sparse.json"));
    });
  }

  // The next two files are older than the first release. It could use neither their solver sections nor their hashes.
  test(under("scene-1.json loads whole"), async (t) => {
    const scene = readJson("scene-1.json");
    const client = await serveCopy(t, program, () => {});
    await client.ok({ cmd: "create", scene });
    assertSameScene(await save(client), scene, ["force"]);
  });

  test(under("log-1.log comes back with its commands, its mark and what waits in it"), async (t) => {
    const client = await serveCopy(t, program, (data) => copyFile(fixture("log-1.log"), join(data, "old.world")));
    const { tick, bodies } = await client.ok({ cmd: "use", world: "old" }, { cmd: "snapshot" });
    assert.deepEqual([tick, bodies.map(({ name }) => name)], [100, ["ball", "ramp", "lift", "pin", "late"]]);
    assert.deepEqual(bodies[0].data, { team: "blue" });
    await client.ok({ cmd: "step", ticks: 101 }, { cmd: "expect", field: "body_count", equals: 4 });
    assert.equal((await client.ok({ cmd: "reset" })).tick, 0);
  });

  test(under("log-1.log is judged"), async () => {
    await assertVerdict(program, fixture("log-1.log"), program.physics === 1 ? /^tick 60 differs/ : OTHER_PHYSICS, 1);
  });
}
