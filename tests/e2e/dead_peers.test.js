// A client that dies without closing is found, whatever it was doing, and what it held is let go.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

import { connectTcp, drifters, metricReaches, serve, toLines, transports } from "./support/index.js";

// With IP_MINTTL at its highest, the kernel throws away all that comes to a socket, unanswered. Node cannot set it.
const DEAFEN = "import socket; IP_MINTTL = 21; socket.socket(fileno=3).setsockopt(socket.IPPROTO_IP, IP_MINTTL, 255)";

/** As if its cable were pulled. It stays so until the test ends. */
async function vanish(t, client) {
  const socket = client.socket._socket ?? client.socket;
  t.after(() => socket.destroy());
  const python = spawn("python3", ["-c", DEAFEN], { stdio: ["ignore", "inherit", "inherit", socket] });
  assert.deepEqual(await once(python, "exit"), [0, null]);
}

/** A server with a client that holds a grab and a temporary body, and another that waits to see them go. */
async function start(t, connect = connectTcp) {
  const server = await serve(t, ["--timeout", 1]);
  const [doomed, witness] = [await connect(server), await connectTcp(server)];
  await witness.ok({ cmd: "configure", gravity: [0, 0], bounds: false, sleep: false }, { cmd: "add", pos: [-5, 0] });
  const { body } = await doomed.ok({ cmd: "add", pos: [-9, 0], temporary: true });
  const { grab } = await doomed.ok({ cmd: "grab", body: 1 });
  await witness.ok({ cmd: "subscribe", rate: 0 });
  const allIsLetGo = async () => {
    await witness.event("change", ({ removed }) => removed.bodies.includes(body));
    assert.ok(witness.messages.some(({ removed }) => removed?.grabs.includes(grab)));
    assert.deepEqual((await witness.ok({ cmd: "snapshot" })).grabs, []);
  };
  return { server, doomed, allIsLetGo };
}

for (const [name, connect] of Object.entries(transports)) {
  test(`${name}: a peer that vanishes while nothing is sent to it`, async (t) => {
    const { doomed, allIsLetGo } = await start(t, connect);
    await vanish(t, doomed);
    await allIsLetGo();
  });

  test(`${name}: a peer that vanishes with snapshots on their way`, async (t) => {
    const { doomed, allIsLetGo } = await start(t, connect);
    await doomed.ok({ cmd: "subscribe" });
    await doomed.event("snapshot");
    await vanish(t, doomed);
    await allIsLetGo();
  });
}

test("a peer that is there, but takes no more bytes", async (t) => {
  const { doomed, allIsLetGo } = await start(t);
  await doomed.ok({ cmd: "create", scene: "swarm" });
  doomed.socket.pause().write(toLines([{ cmd: "subscribe" }]));
  await allIsLetGo();
  doomed.socket.destroy();
});

test("a peer that vanishes after it has half-closed", async (t) => {
  const { doomed, allIsLetGo } = await start(t);
  await doomed.ok({ cmd: "subscribe", rate: 0 });
  await once(doomed.socket.end(), "finish");
  await vanish(t, doomed);
  await allIsLetGo();
});

test("a peer that vanishes while so many of its commands wait that it is not being read", async (t) => {
  const { server, doomed, allIsLetGo } = await start(t);
  await doomed.ok({ cmd: "create", gravity: [0, 0], sleep: false, substeps: 32 }, drifters(500));
  doomed.socket.write(toLines([{ cmd: "step", ticks: 10_000_000, dt: 0.001 }, ...Array(5000).fill({ cmd: "ping" })]));
  await metricReaches(server, "input_bytes", 64 * 1024);
  await vanish(t, doomed);
  await allIsLetGo();
});
