// Bad input costs one error that names the cause. The world is unchanged, and the connection goes on.
import assert from "node:assert/strict";
import test from "node:test";

import { connectTcp, connectWebSocket, post, request, serve, transports } from "./support/index.js";

const MiB = 1024 * 1024;
const setup = [{ cmd: "add", pos: [0, 2] }, { cmd: "add", pos: [3, 2] }, { cmd: "remove", body: 2 }, { cmd: "step" }];
const badUtf8 = Buffer.from('{"cmd":"add","name":"\xff"}', "latin1");
const padded = (size) => `{"cmd":"ping"${" ".repeat(size - '{"cmd":"ping"}'.length)}}`;

/** The text, the error's code, and what the error must mention. */
const cases = [
  ['{"cmd":"add",}', "bad_json", /./],
  ['{"cmd":"add","radius":01}', "bad_json", /./],
  ['{"cmd":"add","radius":NaN}', "bad_json", /./],
  ['{"cmd":"stpe"}', "unknown_command", /stpe/],
  ['{"pos":[0,1]}', "missing_field", /cmd/],
  ['{"cmd":"add","raduis":1}', "unknown_field", /raduis.*radius/],
  ['{"cmd":"add","radius":1,"radius":2}', /^(bad_|unknown_field)/, /radius/],
  ['{"cmd":"add","radius":"big"}', "bad_value", /radius/],
  ['{"cmd":"add","pos":[1,2,3]}', "bad_value", /pos/],
  ['{"cmd":"add","pos":[1e999,0]}', "bad_value", /pos/],
  ['{"cmd":"add","radius":-1}', "bad_value", /radius/],
  ['{"cmd":"add","bodies":[{"pos":[0,5]},{"vel":[1e6,0]}]}', "bad_value", /vel/],
  ['{"cmd":"push","body":2,"impulse":[1,0]}', "not_found", /2/],
  ['{"cmd":"link","a":1,"b":1}', "bad_value", /itself|different|same|other/],
  [`{"cmd":"add","data":${"[".repeat(40)}${"]".repeat(40)}}`, "limit", /32/],
];

function assertRefused({ ok, error }, [text, code, mention]) {
  const about = `${String(text).slice(0, 80)} gave ${JSON.stringify(error)}`;
  assert.equal(ok, false, about);
  assert.match(error.code, typeof code === "string" ? new RegExp(`^${code}$`) : code, about);
  assert.match(error.message, mention, about);
}

async function assertHarmless(client, badCases) {
  const { hash } = await client.ok(...setup);
  for (const bad of badCases) {
    assertRefused(await client.send(bad[0]), bad);
    assert.equal((await client.ok({ cmd: "stats" })).hash, hash);
  }
}

for (const [name, connect] of Object.entries(transports)) {
  test(`${name}: each bad command gets one error`, async (t) => {
    await assertHarmless(await connect(await serve(t, ["--paused"])), cases);
  });
}

test("TCP: so do broken UTF-8, a cut-off line and a line of 17 MiB", async (t) => {
  await assertHarmless(await connectTcp(await serve(t, ["--paused"])), [
    [badUtf8, "bad_json", /UTF-8/],
    ['{"cmd":"add","pos":[0,', "bad_json", /./],
    [padded(17 * MiB), "limit", /16777216|16 MiB/],
  ]);
});

test("POST: each bad command gets one error, under status 200", async (t) => {
  const all = [...cases, [padded(17 * MiB), "limit", /16777216|16 MiB/]];
  const replies = await post(await serve(t, ["--paused"]), [...setup, ...all.map(([text]) => text), { cmd: "stats" }]);
  assert.equal(replies.length, setup.length + all.length + 1);
  all.forEach((bad, i) => assertRefused(replies[setup.length + i], bad));
  assert.equal(replies.at(-1).hash, replies[setup.length - 1].hash);
});

test("WebSocket: broken UTF-8 closes with 1007, and 17 MiB with 1009", async (t) => {
  const server = await serve(t);
  for (const [message, code] of [
    [badUtf8, 1007],
    [padded(17 * MiB), 1009],
  ]) {
    const client = await connectWebSocket(server);
    await assert.rejects(client.send(message), /ended/);
    assert.equal(client.closeCode, code);
  }
});

test("each limit is a flag, which hello reports", async (t) => {
  const limits = {
    message_bytes: 1000,
    nesting: 5,
    values: 50,
    bodies: 2,
    links: 1,
    step_ticks: 10,
    worlds: 1,
    connections: 3,
    input_bytes: 500_000,
    output_bytes: 600_000,
    command_rate: 9000,
    waiting_commands: 4,
    memory_bytes: 100_000_000,
    backlog_bytes: 100_000,
    token_bytes: 200_000,
    command_ms: 70,
  };
  const flags = Object.entries(limits).flatMap(([name, value]) => [`--max-${name.replaceAll("_", "-")}`, value]);
  const client = await connectTcp(await serve(t, flags));
  assert.deepEqual((await client.ok({ cmd: "hello" })).limits, limits);

  await client.ok(padded(1000), { cmd: "create" }, { cmd: "add" }, { cmd: "add", pos: [2, 0] });
  for (const command of [padded(1001), { cmd: "create", scene: "demo" }, { cmd: "step", world: "main", ticks: 11 }]) {
    assert.equal((await client.send(command)).error.code, "limit");
  }
});

test("a connection past the limit is told so in its own transport, and a place comes free again", async (t) => {
  const server = await serve(t, ["--max-connections", 1]);
  const first = await connectTcp(server);
  await first.ok({ cmd: "ping" });

  const second = await connectTcp(server);
  await assert.rejects(second.send({ cmd: "ping" }), /ended/);
  assert.equal((await second.event("closing")).error.code, "limit");
  const { status, body } = await request(server, "/healthz");
  assert.deepEqual([status, JSON.parse(body).error.code], [503, "limit"]);
  await assert.rejects(connectWebSocket(server), /503/);

  first.socket.end();
  await first.closed();
  await (await connectTcp(server)).ok({ cmd: "ping" });
});
