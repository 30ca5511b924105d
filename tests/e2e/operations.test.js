// Timeouts and quotas, metrics, logs and draining.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  connectTcp,
  connectWebSocket,
  drifters,
  eventually,
  frame,
  metricReaches,
  metricsOf,
  Opcode,
  post,
  RawSocket,
  RawWebSocket,
  serve,
  toLines,
} from "./support/index.js";

test("an unfinished request is closed on every transport, and an idle client is not", async (t) => {
  const server = await serve(t, ["--timeout", 1]);
  const idle = await connectTcp(server);
  await idle.ok({ cmd: "ping" });
  const [line, head] = [await RawSocket.connect(server), await RawSocket.connect(server)];
  const frames = await RawWebSocket.open(server);
  line.write('{"cmd":"add"');
  head.write("GET / HTTP/1.1\r\nHost: loc");
  frames.write(frame(Opcode.text, "{", { fin: false }));
  assert.match(JSON.parse(await line.readRest()).error.message, /--timeout/);
  assert.equal(await head.readRest(), "");
  assert.equal((await frames.readMessage()).event, "closing");
  assert.equal(await frames.readClose(), 1008);
  assert.equal((await idle.ok({ cmd: "stats" })).body_count, 0);
});

test("a client with no token is closed, whether it is silent, chatters or sends much", async (t) => {
  const env = { ORRERY_TOKENS: "admin 0123456789abcdef" };
  const server = await serve(t, ["--timeout", 1], env);
  const [silent, chatty] = [await RawSocket.connect(server), await connectTcp(server)];
  const closing = chatty.event("closing");
  await assert.rejects(
    eventually("the end", async () => (await chatty.send({ cmd: "ping" })).ok),
    /stream ended/,
  );
  assert.equal((await closing).error.code, "unauthorized");
  assert.equal(await silent.readRest(), "");

  const greedy = await connectTcp(await serve(t, ["--timeout", 3600], env));
  greedy.socket.write("[".repeat(1 << 20));
  assert.equal((await greedy.event("closing")).error.code, "unauthorized");
});

test("unfinished commands share one limit on memory, which spares small ones", async (t) => {
  const server = await serve(t, ["--max-input-bytes", 1_000_000]);
  const [first, second, modest] = await Promise.all([0, 1, 2].map(() => connectTcp(server)));
  const start = `{"cmd":"ping"${" ".repeat(700_000)}`;
  first.socket.write(start);
  await metricReaches(server, "input_bytes", start.length);
  second.socket.write(start);
  assert.match((await second.event("closing")).error.message, /--max-input-bytes/);
  await modest.ok({ cmd: "ping" });
  await first.ok("}");
  await eventually("the memory to be given back", async () => (await metricsOf(server)).input_bytes < 1000);
});

test("unread messages share one limit on memory, and the client that has stalled longest goes", async (t) => {
  const server = await serve(t, ["--paused", "--timeout", 3600, "--max-output-bytes", 8_000_000]);
  const [first, second, third] = [await connectTcp(server), await connectWebSocket(server), await connectTcp(server)];
  const id = "x".repeat(3_000_000);
  const askUnread = async (client) => {
    await client.ok({ cmd: "subscribe" });
    client.socket.pause();
    return client.send({ cmd: "ping", id });
  };
  askUnread(first).catch(() => {});
  await metricReaches(server, "output_bytes", id.length);
  const replies = [askUnread(second)];
  await metricReaches(server, "output_bytes", 2 * id.length);
  replies.push(askUnread(third));
  await server.shows(/closing connection 1: .*--max-output-bytes/, "stderr");

  for (const client of [second, third]) client.socket.resume();
  for (const reply of await Promise.all(replies)) assert.ok(reply.id === id);
  assert.equal((await third.ok({ cmd: "worlds" })).worlds[0].subscriber_count, 2);
  await eventually("the memory to be given back", async () => (await metricsOf(server)).output_bytes < 10_000);
  assert.equal((await metricsOf(server)).connections_dropped_total, 1);
  first.socket.destroy();
});

test("a message counts once towards that limit, however many have yet to read it", async (t) => {
  const server = await serve(t, ["--paused", "--timeout", 3600, "--max-output-bytes", 10_000_000]);
  const speaker = await connectTcp(server);
  const stalled = await Promise.all(Array.from({ length: 10 }, () => connectTcp(server)));
  for (const client of stalled) {
    await client.ok({ cmd: "subscribe" });
    client.socket.pause();
  }
  const subscribersAfter = async (kilobytes) => {
    await speaker.ok(...Array(kilobytes).fill({ cmd: "emit", data: "x".repeat(1000) }));
    return (await speaker.ok({ cmd: "worlds" })).worlds[0].subscriber_count;
  };
  assert.equal(await subscribersAfter(3000), stalled.length);
  await eventually("one of them to go", async () => (await subscribersAfter(1000)) < stalled.length);
  await server.shows(/--max-output-bytes/, "stderr");
  assert.ok((await metricsOf(server)).output_bytes < 10_100_000);
  for (const client of stalled) client.socket.destroy();
});

test("--max-command-rate slows a client, and refuses nothing", async (t) => {
  const server = await serve(t, ["--max-command-rate", 50]);
  const replies = await post(server, Array(100).fill({ cmd: "ping" }));
  assert.equal(replies.filter(({ ok }) => ok).length, 100);
  const [first, last] = [replies[0].time, replies.at(-1).time];
  assert.ok(last - first >= 0.9, "the second 50 are spread over a second");
});

test("--expire-worlds destroys a world that nobody uses, and no other", async (t) => {
  const server = await serve(t, ["--expire-worlds", 1]);
  const [user, watcher] = [await connectTcp(server), await connectTcp(server)];
  await user.ok({ cmd: "create", world: "used" }, { cmd: "fork", as: "watched" });
  await watcher.ok({ cmd: "subscribe", world: "watched" }, { cmd: "use", world: "used" });
  await post(server, [{ cmd: "create", world: "left", sleep: false }, { cmd: "add" }]);
  await server.shows(/the idle world "\w+" is destroyed/, "stderr");
  const { worlds } = await user.ok({ cmd: "worlds" });
  assert.deepEqual(
    worlds.map(({ world }) => world),
    ["main", "used", "watched"],
  );
});

for (const threads of [1, 2]) {
  test(`/metrics counts commands, bytes, ticks and dropped time, with --threads ${threads}`, async (t) => {
    const server = await serve(t, ["--threads", threads]);
    const before = await metricsOf(server);
    const commands = [{ cmd: "configure", sleep: false }, { cmd: "add" }, { cmd: "ad" }, { cmd: "subscribe" }];
    const client = await connectTcp(server);
    await Promise.all(commands.map((command) => client.send(command)));
    await client.event("snapshot", ({ tick }) => tick > client.messages[1].tick + 3);
    const after = await metricsOf(server);
    const rise = (name) => after[name] - before[name];
    assert.deepEqual([rise("commands_total"), rise('errors_total{code="unknown_command"}'), after.worlds], [4, 1, 1]);
    assert.ok(rise("received_bytes_total") > toLines(commands).length && rise("sent_bytes_total") > 1000);
    assert.ok(rise("snapshots_sent_total") >= 1);
    for (const name of ["tick_cost_seconds", "tick_lateness_seconds"]) {
      assert.ok(rise(`${name}_count`) >= 1 && rise(`${name}_sum`) > 0, name);
      assert.equal(after[`${name}_bucket{le="+Inf"}`], after[`${name}_count`]);
    }
    await client.ok({ cmd: "create", rate: 1000, substeps: 32, sleep: false }, drifters(30_000)); // No machine keeps up.
    await metricReaches(server, "dropped_seconds_total", 0.001);
  });
}

test("--log-level chooses what is logged", async (t) => {
  const logs = {};
  for (const level of ["warn", "info", "debug"]) {
    const server = await serve(t, ["--log-level", level]);
    await post(server, [{ cmd: "ping" }]);
    logs[level] = (await server.stop()).stderr;
  }
  assert.deepEqual([logs.warn, logs.info], ["", "orrery: info: stopping on SIGTERM\n"]);
  assert.match(logs.debug, /debug: connection 1 has opened/);
});

test("after SIGTERM no new client is taken, and a command that had begun is answered", async (t) => {
  const server = await serve(t);
  const [idle, busy] = [await connectWebSocket(server), await connectTcp(server)];
  const start = `{"cmd":"add"${" ".repeat(5000)}`;
  busy.socket.write(start);
  await metricReaches(server, "input_bytes", start.length);
  server.child.kill("SIGTERM");
  await idle.closed();
  assert.equal((await busy.ok("}")).body, 1);
  await assert.rejects(connectTcp(server), /ECONNREFUSED/);
  await busy.closed();
  assert.deepEqual([idle.closeCode, (await server.exited()).status], [1001, 0]);
});
