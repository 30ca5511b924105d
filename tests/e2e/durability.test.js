// `serve --data`. $ORRERY_KILL_ROUNDS says how many times to kill a busy server.
import assert from "node:assert/strict";
import { appendFile, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import {
  connectTcp,
  drifters,
  editRecords,
  eventually,
  listening,
  metricsOf,
  ORRERY,
  orrery,
  post,
  Program,
  Random,
  readRecords,
  serve,
  temporaryDirectory,
} from "./support/index.js";

const KILL_ROUNDS = Number(process.env.ORRERY_KILL_ROUNDS ?? 4);

/** A server that the test may kill, with a client. `limit` is a shell command to run first. */
async function start(t, directory, limit = ":") {
  const args = ["-c", `${limit}; exec "$0" "$@"`, ORRERY, "serve", "--port", 0, "--data", directory];
  const server = new Program("sh", args);
  t.after(() => server.stop("SIGKILL"));
  return { server: await listening(server), client: await connectTcp(server) };
}

async function stopCleanly(server) {
  const { status, stderr } = await server.stop();
  assert.equal(status, 0, stderr);
  return stderr;
}

async function describe(client, world) {
  await client.ok({ cmd: "subscribe", world, rate: 0 }, { cmd: "unsubscribe", world });
  return client.event("world", (event) => event.world === world);
}

/** A directory whose worlds `a` and `b` each have a body called "kept", from a server that was killed. */
async function crashedDirectory(t) {
  const directory = await temporaryDirectory(t);
  const { server, client } = await start(t, directory);
  for (const world of ["a", "b"]) {
    await client.ok({ cmd: "create", world, scene: "demo", paused: true }, { cmd: "step", ticks: 100 });
    await client.ok({ cmd: "add", name: "kept", pos: [3, 3] });
  }
  await server.stop("SIGKILL");
  return directory;
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`after ${signal}, worlds go on as they would have, and clients' things are gone`, async (t) => {
    const directory = join(await temporaryDirectory(t), "made", "here");
    const first = await start(t, directory);
    await first.client.ok(
      { cmd: "create", world: "gone" },
      { cmd: "destroy" },
      { cmd: "create", world: "passing", temporary: true },
      { cmd: "subscribe", rate: 0 },
      { cmd: "create", world: "w", scene: "rope", paused: true, history: 2, capacity: { bodies: 99 } },
      { cmd: "step", ticks: 20 },
      { cmd: "mark" },
      { cmd: "step", ticks: 70, dt: 0.01 },
      { cmd: "rewind", tick: 80 },
      { cmd: "add", name: "kept", data: { a: 1 }, pos: [5, 5] },
      { cmd: "fork", as: "twin" },
      ...["w", "twin"].map((world) => ({ cmd: "push", world, body: "kept", impulse: [1, 0], at_tick: 90 })),
      { cmd: "add", world: "main", temporary: true },
      { cmd: "add", world: "main", name: "held" },
      { cmd: "grab", world: "main", body: "held" },
    );
    const before = await describe(first.client, "w");
    const future = await first.client.ok({ cmd: "step", world: "twin", ticks: 60 });
    await first.server.stop(signal);
    assert.deepEqual(await readdir(directory), ["main.world", "twin.world", "w.world"]);
    if (signal === "SIGTERM") assert.equal((await readRecords(join(directory, "w.world"))).length, 1);

    const { server, client } = await start(t, directory);
    assert.deepEqual(await describe(client, "w"), { ...before, epoch: before.epoch + 1 });
    assert.equal((await client.ok({ cmd: "step", world: "w", ticks: 60 })).hash, future.hash);
    assert.equal((await client.ok({ cmd: "reset", world: "w" })).tick, 20);
    const main = await describe(client, "main");
    assert.deepEqual([main.bodies.map(({ name }) => name), main.grabs, main.settings.paused], [["held"], [], false]);
    assert.equal(await stopCleanly(server), "orrery: info: stopping on SIGTERM\n");
  });
}

/** Each command needs the one before it, so none can be missing from a world that has a later one. */
async function relay(server, world, progress) {
  const client = await connectTcp(server);
  const pass = (number) => ({
    cmd: "batch",
    world,
    commands: [
      { cmd: "remove", body: `baton ${number - 1}` },
      { cmd: "add", name: `baton ${number}`, pos: [0, 5], data: "x".repeat(900) },
    ],
  });
  for (;;) {
    const numbers = Array.from({ length: 8 }, (_, i) => progress.acknowledged + 1 + i);
    await Promise.all(numbers.map((number) => client.ok(pass(number)).then(() => (progress.acknowledged = number))));
  }
}

async function stepOn(server, progress) {
  const client = await connectTcp(server);
  for (;;) progress.acknowledged = (await client.ok({ cmd: "step", world: "stepped", ticks: 3 })).tick;
}

test(`${KILL_ROUNDS} rounds of kill -9 under load lose no acknowledged command`, async (t) => {
  const random = new Random(9);
  const directory = await temporaryDirectory(t);
  const relays = ["r1", "r2", "r3"].map((world) => ({ world, acknowledged: 0, epoch: 1 }));
  const steps = { acknowledged: 0 };
  let { server, client } = await start(t, directory);
  for (const { world } of relays)
    await client.ok({ cmd: "create", world, scene: "galton" }, { cmd: "add", name: "baton 0" });

  for (let round = 0; round < KILL_ROUNDS; round++) {
    await client.ok({ cmd: "create", world: "stepped", scene: "demo", paused: true, if_exists: "replace" });
    steps.acknowledged = 0;
    const load = Promise.allSettled([stepOn(server, steps), ...relays.map((each) => relay(server, each.world, each))]);
    // Checkpoints begin a second after the server does, and every other kill is aimed at them.
    setTimeout(() => server.child.kill("SIGKILL"), round % 2 ? random.real(900, 1100) : random.real(0, 300));
    for (const { reason } of await load) assert.ok(!(reason instanceof assert.AssertionError), reason);
    assert.match((await server.exited()).stderr, /^(.*torn record.*\n)*$/);

    ({ server, client } = await start(t, directory));
    for (const each of relays) {
      const { bodies, epoch } = await describe(client, each.world);
      const number = Number(bodies.find(({ name }) => name?.startsWith("baton")).name.split(" ")[1]);
      assert.ok(number >= each.acknowledged && epoch > each.epoch, `${number} in epoch ${epoch}, round ${round}`);
      Object.assign(each, { acknowledged: number, epoch });
    }
    const { tick, hash } = await client.ok({ cmd: "stats", world: "stepped" });
    assert.ok(tick >= steps.acknowledged);
    const witness = { cmd: "create", scene: "demo", paused: true, temporary: true };
    assert.equal((await client.ok(witness, { cmd: "step", ticks: tick })).hash, hash);
  }
  assert.ok(relays.every(({ acknowledged }) => acknowledged > 0));
  t.diagnostic(`${relays.reduce((sum, { acknowledged }) => sum + acknowledged, 0)} commands`);
  await stopCleanly(server);
});

test("a log that has grown is replaced by a checkpoint while commands go on", async (t) => {
  const directory = await temporaryDirectory(t);
  const { server, client } = await start(t, directory);
  const add = { cmd: "add", shape: "particle", data: "x".repeat(900) };
  let last;
  await eventually("a checkpoint", async () => {
    last = await client.ok(...Array(50).fill(add));
    return (await readFile(join(directory, "main.world"), "latin1")).split("\n", 1)[0].includes("particle");
  });
  await server.stop("SIGKILL");
  const restarted = await start(t, directory);
  assert.equal((await restarted.client.ok({ cmd: "stats" })).body_count, last.body);
});

test("a torn tail is cut off with a warning", async (t) => {
  const directory = await crashedDirectory(t);
  await appendFile(join(directory, "a.world"), '01234567 {"tick":100,"cli');
  const { server, client } = await start(t, directory);
  await client.ok({ cmd: "remove", world: "a", body: "kept" });
  assert.match((await server.stop("SIGKILL")).stderr, /a\.world ends in a torn record of 25 bytes, which was cut off/);
  assert.equal((await readRecords(join(directory, "a.world"))).at(-1).command.cmd, "remove");
});

const spoilers = {
  damaged: async (path) => writeFile(path, (await readFile(path, "utf8")).replace("kept", "kelp")),
  "short of a line": (path) => editRecords(path, (records) => records.splice(2, 1)),
  "long by a repeated line": (path) => editRecords(path, (records) => records.push(records.at(-1))),
  "ended by a copy of its first line": (path) => editRecords(path, (records) => records.push(records[0])),
  empty: (path) => writeFile(path, ""),
  "from a later version": (path) => editRecords(path, ([checkpoint]) => (checkpoint.version = 99)),
};
for (const [condition, spoil] of Object.entries(spoilers)) {
  test(`a file that is ${condition} is named and left untouched, and the other worlds start`, async (t) => {
    const directory = await crashedDirectory(t);
    const paths = ["a.world", "main.world"].map((name) => join(directory, name));
    await spoil(paths[0]);
    const contents = await readFile(paths[0]);
    await writeFile(paths[1], contents);

    const { server, client } = await start(t, directory);
    await client.ok({ cmd: "get", world: "b", body: "kept" });
    assert.equal((await client.send({ cmd: "add" })).error.code, "io");
    assert.match((await client.send({ cmd: "create", world: "a" })).error.message, /a\.world.*in the way/);
    assert.match(await stopCleanly(server), /a\.world:\d+: .*left as it is/);
    for (const path of paths) assert.deepEqual(await readFile(path), contents);
  });
}

test("under other physics the commands still run at their ticks, and the log is kept", async (t) => {
  const directory = await crashedDirectory(t);
  await editRecords(join(directory, "a.world"), (records) => {
    records[0].physics = records[0].scene.solver.physics = 0;
    records.find(({ hash }) => hash).hash = "0123456789abcdef";
  });
  const original = await readFile(join(directory, "a.world"));
  const { server, client } = await start(t, directory);
  assert.equal((await client.ok({ cmd: "expect", world: "a", body: "kept", field: "pos", equals: [3, 3] })).tick, 100);
  const [, copy] = (await stopCleanly(server)).match(/physics 0, differs at tick 60 .* a copy is in (\S+)/);
  assert.deepEqual(await readFile(join(directory, copy)), original);
});

test("on a full disk changes are refused before they apply, and none that was accepted is lost", async (t) => {
  const directory = await temporaryDirectory(t);
  const full = await start(t, directory, "ulimit -f 40");
  const adds = Array(100).fill({ cmd: "add", data: "x".repeat(900) });
  const [, ...replies] = await post(full.server, [{ cmd: "pause" }, ...adds, { cmd: "step" }]);
  const accepted = replies.filter(({ ok }) => ok).length;
  assert.ok(accepted > 0 && accepted < adds.length);
  assert.ok(replies.slice(accepted).every(({ error }) => error.code === "io"));
  const stats = await full.client.ok({ cmd: "stats" });
  assert.equal(stats.body_count, accepted);
  await full.server.stop("SIGKILL");

  const { server, client } = await start(t, directory);
  assert.deepEqual(await client.ok({ cmd: "stats" }), stats);
  assert.doesNotMatch(await stopCleanly(server), /torn/);
});

const fillings = {
  async "a large world with a mark"(client) {
    let count = 48_000;
    while ((await client.send(drifters(count))).error?.code === "limit") count -= 4000;
    assert.ok(count >= 28_000 && count < 48_000, `${count} bodies is the most that fits`);
    await client.ok({ cmd: "mark" }, { cmd: "add" });
  },
  async "forks that share their data"(client) {
    const bodies = drifters(2000).bodies.map((body) => ({ ...body, data: "x".repeat(1000) }));
    await client.ok({ cmd: "add", bodies }, ...Array(14).fill({ cmd: "fork" }));
  },
};
for (const [filling, fill] of Object.entries(fillings)) {
  test(`what fitted under the limit on memory comes back under it, in no more: ${filling}`, async (t) => {
    const flags = ["--paused", "--data", await temporaryDirectory(t), "--max-memory-bytes", 32 << 20];
    const state = async (server) => {
      const { worlds } = await (await connectTcp(server)).ok({ cmd: "worlds" });
      return [worlds, (await metricsOf(server)).world_memory_bytes];
    };
    const first = await serve(t, flags);
    const client = await connectTcp(first);
    await client.ok({ cmd: "configure", bounds: false });
    await fill(client);
    const [worlds, memory] = await state(first);
    await stopCleanly(first);
    const second = await serve(t, flags);
    assert.deepEqual((await state(second))[0], worlds);
    // A checkpoint that is being written holds a little more.
    await eventually("the memory to be as it was", async () => (await state(second))[1] <= 1.05 * memory);
  });
}

test("two servers cannot share a directory", async (t) => {
  const directory = await temporaryDirectory(t);
  await start(t, directory);
  const { status, stdout, stderr } = await orrery(["serve", "--port", 0, "--data", directory]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /another server is using/);
});
