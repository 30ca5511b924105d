// One client's slowness or greed must cost the others nothing but a share of the time.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import test from "node:test";

import { connectTcp, drifters, eventually, patiently, serve, toLines, transports } from "./support/index.js";

const space = { cmd: "configure", gravity: [0, 0], bounds: false, sleep: false };
const isSnapshot = ({ event }) => event === "snapshot";

test("a long step holds up no other client or world, and pause ends it", async (t) => {
  const server = await serve(t);
  const [stepper, other] = [await connectTcp(server), await connectTcp(server)];
  await stepper.ok({ cmd: "create", world: "busy", paused: true }, space, drifters(1000));
  const step = stepper.send({ cmd: "step", ticks: 10_000_000, dt: 0.001 });

  const busyTick = async () => (await other.ok({ cmd: "worlds" })).worlds.find(({ world }) => world === "busy").tick;
  await eventually("the step to begin", busyTick);
  const { tick } = await other.ok(space, { cmd: "add" }, { cmd: "subscribe" });
  await other.event("snapshot", (snapshot) => snapshot.tick > tick + 10);

  await other.ok({ cmd: "pause", world: "busy" });
  assert.equal((await step).error.code, "conflict");
});

test("a flood of commands is taken in turn with other clients'", async (t) => {
  const server = await serve(t, ["--paused"]);
  const [flooder, other] = [await connectTcp(server), await connectTcp(server)];
  await other.ok(space, drifters(2000));

  // These are small enough to arrive in one read, and each is a tick, so the other client can see how far they are.
  const count = 1000;
  flooder.socket.end(toLines(Array(count).fill({ cmd: "step" })));
  const seen = new Set();
  await eventually("the flood to end", async () => seen.add((await other.ok({ cmd: "ping" })).tick).has(count));
  assert.ok(seen.size > 2, "the other client was answered only before and after the flood");
});

for (const [name, connect] of Object.entries(transports)) {
  test(`${name}: a slow reader skips snapshots, but no other message, and gets the newest`, async (t) => {
    const server = await serve(t);
    const [slow, fast] = [await connect(server), await connectTcp(server)];
    await fast.ok(space, drifters(3000));
    await slow.ok({ cmd: "subscribe" });
    const first = await slow.event("snapshot");
    slow.socket.pause();

    await fast.ok({ cmd: "subscribe", rate: 6 });
    const added = [];
    while (added.length < 15) {
      await fast.event("snapshot");
      added.push((await fast.ok({ cmd: "add", pos: [-10, 2 * added.length] })).body);
    }
    const { tick } = await fast.ok({ cmd: "step" });
    slow.socket.resume();

    await slow.event("snapshot", (snapshot) => snapshot.tick === tick);
    const sent = slow.messages.filter(isSnapshot).length;
    assert.ok(sent < (tick - first.tick) / 2, `it was sent ${sent} snapshots`);
    const told = slow.messages.filter(({ event }) => event === "change").flatMap(({ bodies }) => bodies ?? []);
    assert.deepEqual(
      told.map(({ id }) => id),
      added,
    );
  });

  test(`${name}: past its backlog a client is told why, and closed`, async (t) => {
    const server = await serve(t, ["--paused", "--max-backlog-bytes", 500_000]);
    const [stalled, other] = [await connect(server), await connectTcp(server)];
    await stalled.ok({ cmd: "subscribe" });
    stalled.socket.pause();

    await other.ok(space);
    await eventually("the subscriber to be dropped", async () => {
      const { worlds } = await other.ok(drifters(300), { cmd: "step" }, { cmd: "worlds" });
      await other.ok({ cmd: "reset" }, space);
      return worlds[0].subscriber_count === 0;
    });
    stalled.socket.resume();
    await stalled.closed();
    const { event, error } = stalled.messages.at(-1);
    assert.deepEqual([event, error.code], ["closing", "limit"]);
    if (name === "WebSocket") assert.equal(stalled.closeCode, 1008);
  });

  test(`${name}: large replies are no backlog, since commands wait until replies are read`, async (t) => {
    const server = await serve(t, ["--paused", "--max-backlog-bytes", 10_000]);
    const [client, other] = [await connect(server), await connectTcp(server)];
    await client.ok(space, drifters(2000));
    client.socket.pause();

    const rounds = 40;
    const round = [{ cmd: "step" }, { cmd: "snapshot" }];
    const last = client.ok(...Array(rounds).fill(round).flat());
    const tick = async () => (await other.ok({ cmd: "ping" })).tick;
    await eventually("the first round", tick);
    // Each ping takes a pass of the server's loop, in which an unblocked client would get a command run.
    for (let pass = 0; pass < 4 * rounds; pass++) assert.ok((await tick()) < rounds);

    client.socket.resume();
    assert.equal((await last).tick, rounds);
  });
}

test("a client may send megabytes before it reads anything", async (t) => {
  const server = await serve(t);
  const socket = net.connect(server.port, "127.0.0.1").pause();
  const count = 100_000;
  socket.end(toLines(Array(count).fill({ cmd: "ping", id: "x".repeat(100) })));
  await patiently("all to be sent", once(socket, "finish"));

  let replies = 0;
  for await (const text of socket.setEncoding("utf8")) replies += text.split("\n").length - 1;
  assert.equal(replies, count);
});

test("a large command keeps its place in the order, though it is parsed off the loop", async (t) => {
  const client = await connectTcp(await serve(t, ["--paused"]));
  const stats = { cmd: "stats" };
  const commands = [space, drifters(20_000), stats, drifters(5000), stats];
  const replies = await Promise.all(commands.map((command) => client.send(command)));
  assert.deepEqual([replies[2].body_count, replies[4].body_count], [20_000, 25_000]);
});

test("clients that vanish in the middle of a large command or a step leave nothing behind", async (t) => {
  const server = await serve(t);
  const other = await connectTcp(server);
  const large = `{"cmd":"ping","padding":[${"0,".repeat(200_000)}0]}\n`;
  for (const last of [large, large, large, '{"cmd":"step","ticks":10000000}\n']) {
    const client = await connectTcp(server);
    await client.ok({ cmd: "create", temporary: true }, space, drifters(100), { cmd: "subscribe" });
    await new Promise((sent) => client.socket.write(last, sent));
    await other.ok({ cmd: "ping" });
    client.socket.resetAndDestroy();
  }
  await eventually("their worlds to go", async () => (await other.ok({ cmd: "worlds" })).worlds.length === 1);
});
