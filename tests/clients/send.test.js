import assert from "node:assert/strict";
import { test } from "node:test";

import { drifters, ORRERY, orrery, parseLines, Program, serve, toLines } from "../e2e/support/index.js";

const PING = '{"cmd":"ping"}';

test("commands in the arguments run in order, wherever the flags are", async (t) => {
  const { port } = await serve(t, ["--paused"]);
  const { status, stdout } = await orrery([
    "send",
    '{"cmd":"add","pos":[1,2]}',
    "--port",
    port,
    '{"cmd":"get",\n"body":1}',
  ]);
  assert.equal(status, 0);
  assert.deepEqual(parseLines(stdout)[1].body.pos, [1, 2]);
});

test("the status is 1 if a command failed, and the rest still run", async (t) => {
  const { port } = await serve(t);
  const { status, stdout } = await orrery(["send", "--port", port, '{"cmd":"ad"}', "{", PING]);
  assert.equal(status, 1);
  assert.deepEqual(
    parseLines(stdout).map(({ error }) => error?.code),
    ["unknown_command", "bad_json", undefined],
  );
});

test("stdin is a script, with comments and commands over several lines", async (t) => {
  const { port } = await serve(t, ["--paused"]);
  const pings = Array(20_000).fill(PING);
  const input = `# A comment.\n${JSON.stringify(drifters(5000), null, 2)}\n\n${toLines(pings)}{"cmd":"stats"}`;
  const { status, stdout } = await orrery(["send", "--port", port], { input });
  const replies = parseLines(stdout);
  assert.equal(status, 0);
  assert.equal(replies.length, pings.length + 2);
  assert.equal(replies.at(-1).body_count, 5000);
});

test("replies and events are printed while stdin is still open", async (t) => {
  const { port } = await serve(t, ["--paused"]);
  const send = new Program(ORRERY, ["send", "--port", port]);
  send.child.stdin.write('{"cmd":"subscribe"}\n');
  await send.shows(/"event":"world"/);
  await orrery(["send", "--port", port, '{"cmd":"emit","data":"hi"}']);
  await send.shows(/"data":"hi"/);
  send.child.stdin.end();
  assert.equal((await send.exited()).status, 0);
});

test("the status is 2 if the server goes, or is not there", async (t) => {
  const server = await serve(t);
  const send = new Program(ORRERY, ["send", "--port", server.port]);
  send.child.stdin.write(`${PING}\n`);
  await send.shows(/"ok":true/);
  await server.stop();
  assert.equal((await send.exited()).status, 2);

  const { status, stderr } = await orrery(["send", "--port", server.port, PING]);
  assert.equal(status, 2);
  assert.match(stderr, /could not connect to 127\.0\.0\.1 port \d+: Connection refused/);
});

test("a word that is neither a flag nor a command is refused", async (t) => {
  const { status, stderr } = await orrery(["send", "--port", (await serve(t)).port, "ping"]);
  assert.equal(status, 2);
  assert.match(stderr, /unexpected "ping"/);
});

test("the token in ORRERY_TOKEN is sent first, whatever it holds, and only its refusal is printed", async (t) => {
  const token = 'a"token\\with%s-marks';
  const { port } = await serve(t, [], { ORRERY_TOKENS: `admin ${token}` });
  async function send(ORRERY_TOKEN, args, input) {
    const { status, stdout } = await orrery(["send", "--port", port, ...args], { input, env: { ORRERY_TOKEN } });
    return [status, ...parseLines(stdout).map(({ error }) => error?.code ?? "ok")];
  }
  assert.deepEqual(await send(token, [PING]), [0, "ok"]);
  assert.deepEqual(await send(token, [], PING), [0, "ok"]);
  assert.deepEqual(await send("", [PING]), [1, "unauthorized"]);
  assert.deepEqual(await send(`${token}\n`, [PING]), [1, "unauthorized", "unauthorized"]);
});
