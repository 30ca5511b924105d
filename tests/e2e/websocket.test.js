// Conformance to RFC 6455. The numbers are its sections.
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";

import {
  closeFrame,
  connectWebSocket,
  drifters,
  frame,
  handshake,
  Opcode,
  patiently,
  RawWebSocket,
  serve,
} from "./support/index.js";

const { continuation, text, binary, close, ping, pong } = Opcode;
const command = (id) => JSON.stringify({ cmd: "ping", id });
const more = { fin: false };

async function sendFrames(server, ...frames) {
  const peer = await RawWebSocket.open(server);
  peer.write(...frames);
  return peer;
}

async function assertPong(peer, payload) {
  assert.deepEqual(await peer.readFrame(), { opcode: pong, payload: Buffer.from(payload) });
}

test("4.2: the handshake gives the sample answer, takes up no extension, and may have a frame right behind it", async (t) => {
  const peer = await RawWebSocket.connect(await serve(t));
  const offers = { "Sec-WebSocket-Extensions": "permessage-deflate", Upgrade: "h2c, WebSocket" };
  peer.write(handshake(offers), frame(text, command(1)));
  const head = await peer.readThrough("\r\n\r\n");
  assert.match(head, /\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK\+xOo=\r\n/);
  assert.doesNotMatch(head, /Extensions/i);
  assert.equal((await peer.readMessage()).id, 1);
});

test("4.2: a bad handshake is refused", async (t) => {
  const server = await serve(t);
  for (const [changes, answer] of [
    [{ "Sec-WebSocket-Key": null }, /^HTTP\/1.1 400 /],
    [{ "Sec-WebSocket-Key": "c2hvcnQ=" }, /^HTTP\/1.1 400 /],
    [{ "Sec-WebSocket-Key": "!".repeat(24) }, /^HTTP\/1.1 400 /],
    [{ "Sec-WebSocket-Version": 8 }, /^HTTP\/1.1 426 .*Sec-WebSocket-Version: 13/s],
    [{ Upgrade: "h2c" }, /^HTTP\/1.1 426 .*\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n/s],
    [{ Host: null }, /^HTTP\/1.1 400 .*Host/s],
    [{ Connection: "keep-alive" }, /^HTTP\/1.1 426 /],
  ]) {
    const peer = await RawWebSocket.connect(server);
    peer.write(handshake(changes));
    assert.match(await peer.readRest(), answer);
  }
});

test("5.2: lengths on both sides of each form's limit, in and out", async (t) => {
  const peer = await RawWebSocket.open(await serve(t, ["--paused"]));
  for (const size of [125, 126, 127, 65_535, 65_536, 1_000_000]) {
    peer.write(frame(text, command(size).padEnd(size)));
    assert.equal((await peer.readMessage()).id, size);
  }
  for (let length = 70; length < 130; length++) {
    peer.write(frame(text, command("x".repeat(length))));
    assert.equal((await peer.readMessage()).id.length, length);
  }
  peer.write(frame(text, JSON.stringify(drifters(1000))), frame(text, '{"cmd":"snapshot"}'), frame(text, ""));
  await peer.readMessage();
  assert.equal((await peer.readMessage()).bodies.length, 1000);
  assert.equal((await peer.readMessage()).error.code, "bad_json");
});

test("5.4: a message may come in fragments, cut inside a character, with control frames between them", async (t) => {
  const fragments = [...Buffer.from(command("€𝄞"))].map((byte) => frame(continuation, [byte], more));
  fragments.splice(21, 0, frame(ping, [0xff]), frame(pong, "unasked"));
  const peer = await sendFrames(await serve(t), frame(text, "", more), ...fragments, frame(continuation));
  await assertPong(peer, [0xff]);
  assert.equal((await peer.readMessage()).id, "€𝄞");
});

test("5.6: a binary message is a command, and one that is not UTF-8 costs one error", async (t) => {
  const pieces = [frame(binary, command("é").slice(0, 5), more), frame(continuation, command("é").slice(5))];
  const peer = await sendFrames(await serve(t), frame(binary, [0xff]), ...pieces);
  assert.match((await peer.readMessage()).error.message, /UTF-8/);
  assert.equal((await peer.readMessage()).id, "é");
});

test("7.1.6: a server that stops says so as it closes", async (t) => {
  const server = await serve(t);
  const client = await connectWebSocket(server);
  await client.ok({ cmd: "ping" });
  const [[code, reason]] = await Promise.all([once(client.socket, "close"), server.stop()]);
  assert.deepEqual([code, String(reason)], [1001, "the server is stopping"]);
});

test("5.5.2: each ping gets its pong, even with a close right behind it", async (t) => {
  const payloads = ["", "hello", Buffer.alloc(125, 0xfe)];
  const peer = await sendFrames(await serve(t), ...payloads.map((payload) => frame(ping, payload)), closeFrame(1000));
  for (const payload of payloads) await assertPong(peer, payload);
  assert.equal(await peer.readClose(), 1000);
});

test("5.5.2: a ping is answered during the client's own long step", async (t) => {
  const client = await connectWebSocket(await serve(t));
  await client.ok({ cmd: "create", gravity: [0, 0], sleep: false }, drifters(1000));
  client.socket.send(JSON.stringify({ cmd: "step", ticks: 10_000_000, dt: 0.001 }));
  for (let i = 0; i < 2; i++) {
    client.socket.ping();
    await patiently("a pong", once(client.socket, "pong"));
  }
  assert.equal(client.messages.length, 2);
});

test("5.5.1: commands before a close are answered, and those after it are not run", async (t) => {
  const commands = Array.from({ length: 500 }, (_, id) => frame(text, command(id)));
  const peer = await sendFrames(await serve(t), ...commands, closeFrame(1000, "done"), frame(text, command("late")));
  for (let id = 0; id < commands.length; id++) assert.equal((await peer.readMessage()).id, id);
  assert.equal(await peer.readClose(), 1000);
});

test("7.4: a valid close code is echoed, and any other is a protocol error", async (t) => {
  const server = await serve(t);
  const answerTo = async (closing) => (await sendFrames(server, closing)).readClose();
  assert.equal(await answerTo(frame(close)), null);
  for (const code of [1000, 1001, 1002, 1003, 1007, 1008, 1009, 1010, 1011, 3000, 4999]) {
    assert.equal(await answerTo(closeFrame(code, "é")), code);
  }
  for (const code of [0, 999, 1004, 1005, 1006, 1016, 2999, 5000, 65_535]) {
    assert.equal(await answerTo(closeFrame(code)), 1002, `code ${code}`);
  }
});

const LIMIT = 1000;
const reasons = { 1002: /RFC 6455/, 1007: /UTF-8/, 1009: /--max-message-bytes/ };
const violations = {
  "an unmasked frame": [1002, frame(text, command(2), { masked: false })],
  "reserved bit 1": [1002, frame(text, command(2), { rsv: 4 })],
  "reserved bit 3": [1002, frame(ping, "", { rsv: 1 })],
  "a reserved data opcode": [1002, frame(3)],
  "a reserved control opcode": [1002, frame(11)],
  "a continuation of nothing": [1002, frame(continuation, command(2))],
  "a new message inside a fragmented one": [1002, frame(text, "{", more), frame(text, command(2))],
  "a fragmented ping": [1002, frame(ping, "a", more), frame(continuation, "b")],
  "a ping of 126 bytes": [1002, frame(ping, "x".repeat(126))],
  "a close of one byte": [1002, frame(close, [3])],
  "a length with its top bit set": [1002, frame(text, "x", { length: 2 ** 63 })],
  "a stray continuation byte": [1007, frame(text, [0x80])],
  "an overlong encoding": [1007, frame(text, [0xc0, 0xaf])],
  "a surrogate": [1007, frame(text, [0xed, 0xa0, 0x80])],
  "a code point past U+10FFFF": [1007, frame(text, [0xf4, 0x90, 0x80, 0x80])],
  "a message that ends inside a character": [1007, frame(text, [0xe2], more), frame(continuation, [0x82])],
  "bad UTF-8 in a message that is never finished": [1007, frame(text, [0xff], more)],
  "bad UTF-8 in a close reason": [1007, closeFrame(1000, [0xff])],
  "an oversized frame": [1009, frame(text, command(2).padEnd(LIMIT + 1))],
  "fragments that add up to too much": [1009, frame(text, " ".repeat(LIMIT), more), frame(continuation, "1")],
  "a frame that announces a terabyte": [1009, frame(text, "{", { length: 2 ** 40 })],
};

for (const [name, [code, ...frames]] of Object.entries(violations)) {
  test(`${name} closes with ${code} and a reason, after the replies that were owed`, async (t) => {
    const server = await serve(t, ["--max-message-bytes", LIMIT]);
    const peer = await sendFrames(server, frame(text, command(1).padEnd(LIMIT)), ...frames, frame(text, command(3)));
    assert.equal((await peer.readMessage()).id, 1);
    const { opcode, payload } = await peer.readFrame();
    assert.deepEqual([opcode, payload.readUInt16BE(), await peer.readRest()], [close, code, ""]);
    assert.match(String(payload.subarray(2)), reasons[code]);
  });
}

test("/ws/WORLD names the current world, which need not exist yet", async (t) => {
  const client = await connectWebSocket(await serve(t), "/ws/lobby?x=1");
  assert.equal((await client.send({ cmd: "stats" })).error.code, "not_found");
  assert.equal((await client.ok({ cmd: "create" })).world, "lobby");
});

test("a subscriber that closes is not kept on, and its grab ends", async (t) => {
  const server = await serve(t);
  const [leaver, other] = [await connectWebSocket(server), await connectWebSocket(server)];
  await leaver.ok({ cmd: "add", pos: [0, 5] }, { cmd: "grab", body: 1 }, { cmd: "subscribe" });
  leaver.socket.close(1000);
  await leaver.closed();
  assert.equal(leaver.closeCode, 1000);
  assert.deepEqual((await other.ok({ cmd: "snapshot" })).grabs, []);
});
