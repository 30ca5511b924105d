// Starting and stopping the server.
import assert from "node:assert/strict";
import test from "node:test";

import {
  connectTcp,
  connectWebSocket,
  drifters,
  eventually,
  orrery,
  post,
  RawSocket,
  serve,
  temporaryFile,
} from "./support/index.js";

test("it listens on loopback, and says so in the one line that it prints", async (t) => {
  const server = await serve(t);
  const [{ worlds }] = await post(server, [{ cmd: "worlds" }]);
  assert.deepEqual([worlds.length, worlds[0].world, worlds[0].paused], [1, "main", false]);
  assert.match((await server.stop()).stdout, /^[^\n]*listening on http:\/\/127\.0\.0\.1:\d+\n$/);
});

test("beyond loopback it needs tokens or --open", async (t) => {
  const { status, stdout, stderr } = await orrery(["serve", "--host", "0.0.0.0", "--port", 0]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /--open/);
  assert.match((await serve(t, ["--host", "0.0.0.0", "--open"])).stdout, /http:\/\/0\.0\.0\.0:/);
  const guarded = await serve(t, ["--host", "0.0.0.0"], { ORRERY_TOKENS: "admin 0123456789abcdef" });
  assert.equal((await post(guarded, [{ cmd: "ping" }]))[0].error.code, "unauthorized");
});

test("a port that is taken is named", async (t) => {
  const { port } = await serve(t);
  const { status, stderr } = await orrery(["serve", "--port", port]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`127.0.0.1:${port}: address already in use`));
});

test("main starts as --scene says, and paused with --paused", async (t) => {
  const file = await temporaryFile(t, '{"cmd":"add"}\n{"cmd":"add",\n "pos":[3,0]}\n');
  for (const [scene, count] of [
    ["demo", 4],
    [file, 2],
  ]) {
    const [{ worlds }] = await post(await serve(t, ["--scene", scene, "--paused"]), [{ cmd: "worlds" }]);
    assert.deepEqual([worlds[0].body_count, worlds[0].paused, worlds[0].tick], [count, true, 0]);
  }
});

test("ORRERY_KERNEL picks the kernel", async (t) => {
  const [hello] = await post(await serve(t, [], { ORRERY_KERNEL: "scalar" }), [{ cmd: "hello" }]);
  assert.equal(hello.kernel, "scalar");
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} stops it with status 0, whatever its clients are doing`, async (t) => {
    const server = await serve(t);
    const [watcher, stalled, stepper] = await Promise.all(
      [connectWebSocket, connectTcp, connectTcp].map((open) => open(server)),
    );
    const [silent, unfinished] = [await RawSocket.connect(server), await RawSocket.connect(server)];
    unfinished.write("POST /cmd HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{");

    await stalled.ok({ cmd: "create", gravity: [0, 0], sleep: false }, drifters(5000));
    stalled.socket.pause().write('{"cmd":"snapshot"}\n'.repeat(20));
    await stepper.ok({ cmd: "create", world: "busy", gravity: [0, 0], paused: true }, drifters(1000));
    stepper.socket.write('{"cmd":"step","ticks":10000000,"dt":0.001}\n');
    await eventually("the step to begin", async () => {
      const { worlds } = await watcher.ok({ cmd: "worlds" });
      return worlds.find(({ world }) => world === "busy").tick > 0;
    });

    assert.equal((await server.stop(signal)).status, 0);
    await Promise.all([watcher.closed(), stepper.closed(), silent.readRest()]);
    assert.equal(watcher.closeCode, 1001);
    stalled.socket.destroy();
  });
}
