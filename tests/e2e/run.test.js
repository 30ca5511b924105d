import assert from "node:assert/strict";
import test from "node:test";

import {
  assertNear,
  connectWebSocket,
  execute,
  netcat,
  ORRERY,
  orrery,
  parseLines,
  post,
  Program,
  serve,
  temporaryFile,
  toLines,
} from "./support/index.js";

const script = [
  { cmd: "add", pos: [0, 5], restitution: 0.7 },
  { cmd: "add", pos: [0.3, 7], vel: [1, 0] },
  { cmd: "link", a: 1, b: 2, kind: "spring" },
  { cmd: "subscribe", rate: 10, events: ["collide"] },
  { cmd: "step", ticks: 120 },
  { cmd: "snapshot" },
];

test("it drops the demo's four balls and prints a table", async () => {
  const { status, stdout, stderr } = await orrery(["run", "--steps", 300, "--dt", 0.016667]);
  assert.deepEqual([status, stderr], [0, ""]);
  const [title, heading, ...lines] = stdout.trimEnd().split("\n");
  assert.equal(title, "steps 300, dt 0.016667 s");
  assert.match(heading, /body +x +y +vx +vy +radius +mass +restitution/);

  const rows = lines.map((line) => line.trim().split(/ +/).map(Number));
  assert.deepEqual(
    rows.map(([id, x, , , , ...properties]) => [id, x, ...properties]),
    [
      [1, 6, 1, 1, 0.6],
      [2, 6, 1, 1, 0.6],
      [3, 14, 1.5, 2, 0.4],
      [4, 10, 1, 1, 0.3],
    ],
  );
  for (const [, , y, , vy, radius] of rows.slice(2)) {
    assertNear(y, radius, 0.005);
    assertNear(vy, 0, 0.01);
  }
});

test("--json prints a snapshot of each built-in scene, the same on the scalar kernel", async () => {
  for (const scene of ["demo", "rope", "cradle", "cloth", "pile", "swarm"]) {
    const args = ["run", "--scene", scene, "--steps", 5, "--dt", 0.01, "--json"];
    const { status, stdout } = await orrery(args);
    const [snapshot, ...others] = parseLines(stdout);
    assert.deepEqual([status, snapshot.tick, others], [0, 5, []], scene);
    assertNear(snapshot.time, 0.05, 1e-9);
    assert.ok(snapshot.bodies.length >= 4, scene);
    assert.ok((await orrery(args, { env: { ORRERY_KERNEL: "scalar" } })).stdout === stdout, scene);
  }
});

test("by default it runs 300 steps at the scene's own rate", async (t) => {
  const scene = await temporaryFile(t, '{"cmd":"configure","rate":100}\n{"cmd":"add"}\n');
  const { tick, time } = JSON.parse((await orrery(["run", "--scene", scene, "--json"])).stdout);
  assert.equal(tick, 300);
  assertNear(time, 3, 1e-9);
});

test("a script goes on after an error, and the status tells of it", async () => {
  const { status, stdout } = await orrery(["run", "-"], { input: '{"cmd":"get","body":9}\n{\n  "cmd": "add"\n}' });
  const [refused, added] = parseLines(stdout);
  assert.deepEqual([status, refused.error.code, added.body], [1, "not_found", 1]);
});

test("a script on stdin is answered as it comes", async () => {
  const run = new Program(ORRERY, ["run", "-"]);
  run.child.stdin.write('{"cmd":"ping","id":"first"}\n');
  await run.shows(/"first"/);
  run.child.stdin.end();
  assert.equal((await run.exited()).status, 0);
});

test("a script gives the same messages under run, and over TCP, POST and WebSocket", async (t) => {
  const paused = [{ cmd: "create", world: "w", paused: true, bounds: { min: [-8, 0], max: [8, 9] } }, ...script];
  const { status, stdout } = await orrery(["run", await temporaryFile(t, toLines(paused))]);
  const expected = parseLines(stdout);
  assert.equal(status, 0);
  assert.ok(expected.some(({ event }) => event === "collide"));

  assert.equal((await netcat(await serve(t), toLines(paused))).stdout, stdout);
  assert.deepEqual(await post(await serve(t), paused), expected);
  const client = await connectWebSocket(await serve(t));
  await client.ok(...paused);
  assert.deepEqual(client.messages, expected);
});

test("a long run shows its progress on a terminal", async (t) => {
  const command = 'exec "$ORRERY" run --scene swarm --steps 10000000';
  const terminal = new Program("script", ["--quiet", "--command", command, "/dev/null"], { ORRERY, SHELL: "/bin/sh" });
  t.after(() => {
    terminal.child.stdin.end("\x03");
    return terminal.exited();
  });
  await terminal.shows(/step [1-9]\d* of 10000000 \(\d+%\)/);
});

test("output that cannot be written is a failure", async () => {
  const { status, stderr } = await execute("sh", ["-c", '"$0" run >/dev/full', ORRERY]);
  assert.equal(status, 1);
  assert.match(stderr, /could not write/);
});

test("a saved scene, or the reply to save, given as a script points to --scene, which takes it", async (t) => {
  const [, reply] = parseLines((await orrery(["run", "-"], { input: toLines([script[0], { cmd: "save" }]) })).stdout);
  for (const text of [JSON.stringify(reply), JSON.stringify(reply.scene, null, 2)]) {
    const file = await temporaryFile(t, text, "saved.json");
    for (const flags of [[], ["--max-message-bytes", 100], ["--max-values", 5]]) {
      const { status, stderr } = await orrery(["run", file, ...flags]);
      assert.equal(status, 1);
      assert.match(stderr, /saved\.json:1: .*saved scene.* --scene FILE\n$/);
    }
    const [{ bodies }] = parseLines((await orrery(["run", "--scene", file, "--steps", 0, "--json"])).stdout);
    assert.deepEqual(bodies[0].pos, [0, 5]);
  }
  assert.doesNotMatch((await orrery(["run", "-"], { input: '{"pos":[0,5]}' })).stderr, /--scene/);
});

test("a script gives the same replies and line numbers whether its lines end in LF, CRLF or CR", async () => {
  const input = `# A note.\n${toLines(script)}{\n  "cmd": "ping"\n  "id": 1\n}\n`;
  const expected = await orrery(["run", "-"], { input });
  assert.match(expected.stderr, /<stdin>:8: line 10, column 3/);
  for (const end of ["\r\n", "\r"]) {
    const { stdout, stderr } = await orrery(["run", "-"], { input: input.replaceAll("\n", end) });
    assert.deepEqual([stdout, stderr], [expected.stdout, expected.stderr]);
  }
});
