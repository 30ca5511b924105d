import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, connectTcp, eventually, netcat, parseLines, RawSocket, serve, toLines } from "./support/index.js";

const ping = (id) => JSON.stringify({ cmd: "ping", id });
const outcomes = (text) => parseLines(text).map((reply) => (reply.ok ? reply.id : reply.error.code));

test("netcat drops a ball, sees it at rest on the floor, and exits", async (t) => {
  const script = '{"cmd":"add","pos":[0,5]}\n{"cmd":"step","ticks":300}\n{"cmd":"get","body":1}\n';
  const { status, stdout } = await netcat(await serve(t), script);
  const [added, stepped, { body }] = parseLines(stdout);
  assert.equal(status, 0);
  assert.equal(added.body, 1);
  assert.match(stepped.hash, /^[0-9a-f]{16}$/);
  assertNear(body.pos[0], 0, 1e-6);
  assertNear(body.pos[1], body.radius, 0.005);
  assertNear(Math.hypot(...body.vel), 0, 0.001);
});

test("a byte-order mark, CRLF, blank lines and comments are skipped, and the last line needs no newline", async (t) => {
  const { stdout } = await netcat(await serve(t), `\ufeff${ping(1)}\r\n\r\n# note\n// note\n${ping(2)}\n\n${ping(3)}`);
  assert.deepEqual(outcomes(stdout), [1, 2, 3]);
});

test("whatever does not open with an HTTP request line is TCP lines", async (t) => {
  const server = await serve(t);
  assert.deepEqual(outcomes((await netcat(server, `\n${ping(1)}\n`)).stdout), [1]);
  for (const opening of ["GET", "GET /healthz", "HELLO THERE", "hello"]) {
    assert.deepEqual(outcomes((await netcat(server, `${opening}\n${ping(1)}\n`)).stdout), ["bad_json", 1], opening);
    assert.deepEqual(outcomes((await netcat(server, opening)).stdout), ["bad_json"], opening);
  }
});

test("a client that says nothing is told nothing", async (t) => {
  assert.deepEqual(await netcat(await serve(t), ""), { status: 0, stdout: "", stderr: "" });
});

test("no piece of a pretty-printed command runs alone", async (t) => {
  const pretty = '{"cmd":"batch","commands":[\n  {"cmd":"add"}\n]}\n{"cmd":"stats"}\n';
  const replies = parseLines((await netcat(await serve(t), pretty)).stdout);
  assert.deepEqual(
    replies.map((reply) => reply.ok),
    [false, false, false, true],
  );
  assert.equal(replies[3].body_count, 0);
});

test("a command may arrive in pieces, with other clients served in between", async (t) => {
  const server = await serve(t);
  const [slow, other] = [await RawSocket.connect(server), await connectTcp(server)];
  for (const byte of Buffer.from(`${ping("é")}\n`)) {
    slow.write([byte]);
    await other.ok({ cmd: "ping" });
  }
  assert.deepEqual(outcomes(await slow.readThrough("\n")), ["é"]);
});

test("50,000 commands sent at once are all answered, in order", async (t) => {
  const ids = Array.from({ length: 50_000 }, (_, i) => i);
  const { stdout } = await netcat(await serve(t), toLines(ids.map(ping)));
  assert.deepEqual(outcomes(stdout), ids);
});

test("after a half-close, a long step and what follows it are still answered", async (t) => {
  const script = toLines([
    { cmd: "create", id: 1, sleep: false, paused: true },
    { cmd: "add", id: 2, gravity_scale: 0 },
    { cmd: "step", id: 3, ticks: 50_000 },
    { cmd: "ping", id: 4 },
  ]);
  const { stdout } = await netcat(await serve(t), script);
  assert.deepEqual(outcomes(stdout), [1, 2, 3, 4]);
  assert.equal(parseLines(stdout)[3].tick, 50_000);
});

test("a half-closed subscriber loses its grab but keeps watching, until the world is paused", async (t) => {
  const server = await serve(t);
  const [watcher, other] = [await connectTcp(server), await connectTcp(server)];
  await watcher.ok({ cmd: "configure", sleep: false }, { cmd: "add", pos: [0, 5] }, { cmd: "subscribe" });
  const { grab } = await watcher.ok({ cmd: "grab", body: 1 });
  await watcher.event("change", (change) => change.grabs?.length > 0);
  watcher.socket.end();

  const released = await watcher.event("change", (change) => change.removed.grabs.includes(grab));
  await watcher.event("snapshot", (snapshot) => snapshot.tick > released.tick + 10);
  await other.ok({ cmd: "pause" });
  await watcher.closed();
});

test("a half-closed subscriber to a paused world gets the world and is closed", async (t) => {
  const { status, stdout } = await netcat(await serve(t, ["--paused"]), '{"cmd":"subscribe"}\n');
  const [reply, world] = parseLines(stdout);
  assert.deepEqual([status, reply.ok, world.event], [0, true, "world"]);
});

for (const leave of ["destroy", "resetAndDestroy"]) {
  test(`a subscriber that vanishes (${leave}) is forgotten`, async (t) => {
    const server = await serve(t);
    const [watcher, other] = [await connectTcp(server), await connectTcp(server)];
    const subscribers = async () => (await other.ok({ cmd: "worlds" })).worlds[0].subscriber_count;
    await watcher.ok({ cmd: "configure", sleep: false }, { cmd: "add" }, { cmd: "subscribe" });
    assert.equal(await subscribers(), 1);
    watcher.socket[leave]();
    await eventually("the subscriber to go", async () => (await subscribers()) === 0);
  });
}
