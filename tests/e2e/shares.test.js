// What one play or watch token may take of a server, and the commands that wait for their tick.
import assert from "node:assert/strict";
import test from "node:test";

import {
  connectTcp,
  drifters,
  eventually,
  heapedStars,
  listening,
  metricsOf,
  ORRERY,
  Program,
  serve,
  temporaryDirectory,
} from "./support/index.js";

const MIB = 2 ** 20;
const tokenOf = (name) => `${name}-0123456789abcdef`;
const ORRERY_TOKENS = [
  `admin ${tokenOf("root")}`,
  `play ${tokenOf("ann")}`,
  `play ${tokenOf("bob")}`,
  `watch ${tokenOf("eye")}`,
  `watch ${tokenOf("side")} side`,
].join(";");

async function enter(server, name) {
  const client = await connectTcp(server);
  return Object.assign(client, { hello: await client.ok({ cmd: "hello", token: tokenOf(name) }) });
}

async function gather(t, flags = []) {
  const server = await serve(t, ["--paused", ...flags], { ORRERY_TOKENS });
  const [root, ann, bob, eye] = await Promise.all(["root", "ann", "bob", "eye"].map((name) => enter(server, name)));
  return { server, root, ann, bob, eye };
}

/** Sends a command until it is refused. @returns {Promise<{count: number, error: object}>} */
async function repeatUntilRefused(client, command) {
  for (let count = 0; ; count++) {
    const { error } = await client.send(command);
    if (error) return { count, error };
  }
}

const codeOf = async (client, command) => (await client.send(command)).error?.code;
const nudge = (at_tick, more) => ({ cmd: "push", body: 1, impulse: [1, 0], at_tick, ...more });

test("a player's waiting commands fill its own share, outlast it, and can be cancelled", async (t) => {
  const { server, root, ann, bob } = await gather(t, ["--max-memory-bytes", 32 * MIB]);
  assert.equal(ann.hello.limits.token_bytes, 4 * MIB);
  await root.ok({ cmd: "add" }, { cmd: "create", world: "side" });
  const hoard = { cmd: "batch", at_tick: 2 ** 52, commands: Array(500).fill(nudge(null)) };
  const { count, error } = await repeatUntilRefused(ann, hoard);
  assert.ok(count > 0);
  assert.deepEqual([error.code, /token_bytes/.test(error.message)], ["limit", true]);
  ann.socket.destroy();

  const again = await enter(server, "ann");
  assert.equal(await codeOf(again, { ...hoard, world: "side" }), "limit");
  await bob.ok(hoard);
  await root.ok(drifters(10_000), { cmd: "step" });
  assert.equal((await root.ok({ cmd: "cancel", world: "main", player: ann.hello.player })).cancelled, count);
  await again.ok(hoard);
});

test("a player's bodies, links and points fill its own share, and removing them frees it", async (t) => {
  const { root, ann, bob } = await gather(t, ["--max-token-bytes", MIB]);
  const free = await root.ok(
    {
      cmd: "add",
      shape: "segment",
      points: [
        [0, 0],
        [1, 0],
      ],
    },
    {
      cmd: "add",
      shape: "chain",
      points: [
        [0, 0],
        [1, 0],
      ],
    },
  );
  const points = Array.from({ length: 30_000 }, (_, i) => [i, 0]);
  const greedy = [
    { cmd: "cloth", columns: 1000, rows: 1000 },
    { cmd: "batch", commands: Array(20).fill({ cmd: "cloth" }) },
    { cmd: "set", body: free.body, points },
  ];
  for (const command of greedy) assert.equal(await codeOf(ann, command), "limit");
  assert.equal((await root.ok({ cmd: "stats" })).body_count, 2);

  const { count } = await repeatUntilRefused(ann, { cmd: "add", data: "x".repeat(1000) });
  assert.ok(count > 400 && count < 600, `${count} bodies`);
  await ann.ok(
    { cmd: "set", body: 3, vel: [1, 0], data: "y".repeat(1000) },
    { cmd: "remove", body: 3 },
    { cmd: "add" },
  );
  await bob.ok({ cmd: "add" });
  await root.ok({ cmd: "cloth", columns: 50, rows: 50 });
});

test("a watcher whose subscriptions outgrow its share is closed, and told why", async (t) => {
  const { root, eye } = await gather(t, ["--max-token-bytes", 50_000]);
  await root.ok({ cmd: "configure", bounds: false }, drifters(2000));
  await eye.ok({ cmd: "subscribe", delta: true });
  await root.ok({ cmd: "subscribe", delta: true, precision: 0.01 }, { cmd: "step" });
  assert.match((await eye.event("closing")).error.message, /token_bytes/);
  await root.event("snapshot");
});

test("a batch that holds its world for too long is undone, unless it is an admin's", async (t) => {
  const { root, ann, eye } = await gather(t, ["--max-command-ms", 1]);
  await root.ok({ cmd: "configure", bounds: false }, drifters(5000));
  const { hash } = await root.ok({ cmd: "stats" });
  const commands = Array(100)
    .fill([nudge(null), { cmd: "stats" }])
    .flat();
  assert.match((await ann.send({ cmd: "batch", commands })).error.message, /command_ms/);
  const search = { cmd: "query", circle: { pos: [0, 0], radius: 1000 } };
  assert.match((await eye.send({ cmd: "batch", commands: Array(1000).fill(search) })).error.message, /command_ms/);
  assert.equal((await root.ok({ cmd: "stats" })).hash, hash);
  const { results } = await root.ok({ cmd: "batch", commands });
  assert.equal(new Set(results.map((each) => each.hash)).size, 101);
});

test("waiting commands are listed in order, and a player sees and cancels only its own", async (t) => {
  const { root, ann, bob, eye } = await gather(t, ["--max-waiting-commands", 2]);
  await root.ok({ cmd: "add", mass: 1, gravity_scale: 0, pos: [0, 4] }, nudge(9));
  const { ticket } = await ann.ok(nudge(7), nudge(5, { id: "mine" }));
  assert.equal(await codeOf(ann, nudge(8)), "limit");
  await bob.ok(nudge(6));

  const tickets = async (client, more) =>
    (await client.ok({ cmd: "waiting", ...more })).waiting.map((each) => each.ticket);
  assert.deepEqual(
    [await tickets(root), await tickets(ann), await tickets(root, { player: bob.hello.player })],
    [[3, 4, 2, 1], [3, 2], [4]],
  );
  const { client, player } = ann.hello;
  assert.deepEqual((await ann.ok({ cmd: "waiting" })).waiting[0], {
    ticket,
    client,
    player,
    command: nudge(5, { id: "mine" }),
  });

  assert.equal(await codeOf(eye, { cmd: "waiting" }), "forbidden");
  assert.equal(await codeOf(bob, { cmd: "cancel", ticket }), "not_found");
  assert.equal(await codeOf(bob, { cmd: "cancel", player }), "forbidden");
  assert.equal(await codeOf(root, { cmd: "cancel" }), "missing_field");
  assert.equal(await codeOf(root, { cmd: "cancel", ticket, all: true }), "bad_value");
  assert.equal((await bob.ok({ cmd: "cancel", all: true })).cancelled, 1);
  assert.equal((await root.ok({ cmd: "cancel", ticket })).cancelled, 1);
  const failed = await ann.event("failed");
  assert.deepEqual([failed.id, failed.error.code], ["mine", "conflict"]);
  await root.ok({ cmd: "step", ticks: 10 }, { cmd: "expect", body: 1, field: "vel.x", equals: 2 });
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`tickets and cancellations outlast ${signal}`, async (t) => {
    const flags = ["--paused", "--data", await temporaryDirectory(t)];
    const first = await listening(new Program(ORRERY, ["serve", "--port", 0, ...flags]));
    const client = await connectTcp(first);
    await client.ok({ cmd: "add" }, nudge(1), nudge(9), nudge(8), nudge(7), { cmd: "cancel", ticket: 4 });
    const before = await client.ok({ cmd: "step", ticks: 2 }, { cmd: "waiting" });
    await first.stop(signal);
    const again = await connectTcp(await serve(t, flags));
    assert.deepEqual(await again.ok({ cmd: "waiting" }), before);
    assert.deepEqual([before.waiting.length, (await again.ok(nudge(5))).ticket], [2, 5]);
  });
}

test("a player locks its own bodies only", async (t) => {
  const { root, ann } = await gather(t);
  await root.ok({ cmd: "add", name: "free" }, { cmd: "grab", body: "free" });
  const lock = { cmd: "set", body: "free", locked: true };
  for (const command of [lock, { cmd: "batch", commands: [lock] }])
    assert.equal(await codeOf(ann, command), "forbidden");
  await ann.ok({ ...lock, at_tick: 0 });
  assert.equal((await ann.event("failed")).error.code, "forbidden");
  await root.ok({ cmd: "move", to: [1, 1] });
  await ann.ok({ cmd: "add", name: "own" }, { ...lock, body: "own" }, { ...lock, locked: false });
});

test("a subscription ends with a hello whose token is not for its world", async (t) => {
  const { root, eye } = await gather(t);
  await root.ok({ cmd: "subscribe", events: ["leave"] }, { cmd: "create", world: "side", paused: true });
  await eye.ok({ cmd: "subscribe" }, { cmd: "subscribe", world: "side" }, { cmd: "hello", token: tokenOf("side") });
  assert.equal((await root.event("leave")).client, eye.hello.client);
  await root.ok({ cmd: "emit", world: "main", data: "secret" }, { cmd: "emit", world: "side", data: "open" });
  assert.equal((await eye.event("message")).data, "open");
});

test("a world that is paused for lack of memory is named in the log", async (t) => {
  const server = await serve(t, ["--max-memory-bytes", 2 * MIB]);
  await (await connectTcp(server)).ok(heapedStars(100, 40));
  await server.shows(/warn.*the world "main" is paused, because a tick could not get memory/, "stderr");
});

const fillings = {
  "heaped stars": [heapedStars(100, 20), { cmd: "step" }],
  "a built-in scene": [{ cmd: "load", scene: "pile" }],
  "a state that was restored": [drifters(5000), { cmd: "mark" }, { cmd: "reset" }],
};
for (const [filling, commands] of Object.entries(fillings)) {
  test(`a world gives its memory back when its bodies go: ${filling}`, async (t) => {
    const server = await serve(t, ["--paused"]);
    const client = await connectTcp(server);
    const memory = async () => (await metricsOf(server)).world_memory_bytes;
    const { bodies } = await client.ok(...commands, { cmd: "snapshot" });
    const most = await memory();
    await client.ok({ cmd: "batch", commands: bodies.map(({ id }) => ({ cmd: "remove", body: id })) });
    await client.ok({ cmd: "mark" }, { cmd: "resume" });
    await eventually("the memory to go", async () => (await memory()) < most / 10);
  });
}
