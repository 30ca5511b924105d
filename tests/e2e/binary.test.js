// Binary snapshots over each transport, through the JavaScript decoder, against what JSON says of the same ticks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import WebSocket from "ws";

import { SnapshotDecoder } from "../../clients/js/src/orrery/binary.js";
import { Arrivals, RawSocket, connectTcp, serve, toLines } from "./support/index.js";

const MARK = 0xff;

/** Each sends one command, and gives a function that awaits the next message: text, or a snapshot's bytes. */
const listeners = {
  async TCP(server, command) {
    const peer = await RawSocket.connect(server);
    peer.write(toLines([command]));
    return async () => {
      const first = await peer.read(1);
      if (first[0] !== MARK) return first + (await peer.readThrough("\n"));
      const snapshot = await peer.read((await peer.read(4)).readUInt32LE());
      assert.equal(String(await peer.read(1)), "\n");
      return snapshot;
    };
  },

  async WebSocket(server, command) {
    const socket = new WebSocket(`ws://127.0.0.1:${server.port}/ws`);
    const [messages, arrivals] = [[], new Arrivals()];
    socket.on("message", (data, isBinary) => {
      messages.push(isBinary ? data : String(data));
      arrivals.notify();
    });
    await once(socket, "open");
    socket.send(JSON.stringify(command));
    return () => arrivals.until("a message", () => messages.shift());
  },
};

async function nextSnapshot(next, decoder) {
  for (;;) {
    const message = await next();
    if (typeof message !== "string") return decoder.decode(message);
    const { event, world } = JSON.parse(message);
    if (event === "world") decoder.forget(world);
  }
}

const commands = [
  ...Array(20).fill({ cmd: "step", ticks: 6 }),
  { cmd: "set", body: 900, pos: [3, 2] },
  { cmd: "remove", body: 900 },
  { cmd: "add", pos: [4, 3], vel: [-900, 20], spin: -40, radius: 0.1 },
  { cmd: "step" },
  { cmd: "reset" },
  { cmd: "step" },
];

for (const [name, listen] of Object.entries(listeners)) {
  for (const precision of [0.001, 1e-9]) {
    test(`binary deltas over ${name}, to ${precision} m, give the numbers that JSON gives`, async (t) => {
      const server = await serve(t, ["--scene", "pile", "--paused"]);
      const subscribe = { cmd: "subscribe", rate: 0.001, precision, region: { min: [1, 0], max: [9, 3.5] } };
      const next = await listen(server, { ...subscribe, format: "binary", delta: true });
      assert.equal(JSON.parse(await next()).ok, true);
      const driver = await connectTcp(server);
      await driver.ok(subscribe);

      const decoder = new SnapshotDecoder();
      for (const command of commands) {
        await driver.ok(command);
        assert.deepEqual(await nextSnapshot(next, decoder), await driver.event("snapshot"));
      }
    });
  }
}

test("the decoder names the fault in a bad snapshot", () => {
  const decode = (hex) => () => new SnapshotDecoder().decode(Buffer.from(hex, "hex"));
  const fullHead = "0101770101000000000000e03f0000000000408f40";
  assert.throws(decode("02"), /unknown version/);
  assert.throws(decode("01017702"), /unknown flag/);
  assert.throws(decode("0101770002000000000000f03f0d"), /no full one came before/);
  assert.throws(decode(`${fullHead}5be8`), /cut short/);
  assert.throws(decode(`${fullHead}1d`), /makes no sense/);
  assert.throws(decode(`${fullHead}8d${"ff".repeat(10)}`), /too long/);
});
