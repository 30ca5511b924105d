// Each example gives the result that mechanics does, and sends only what the schema allows.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { assertNear, execute, parseLines, serve } from "../e2e/support/index.js";
import { assertFitsSchema } from "../reference/schema.js";

const G = 9.81;
const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const BUILT = process.env.ORRERY_EXAMPLES ?? inCheckout("build/tests/clients");

/** Runs an example against a new server, through a relay that keeps its commands. @returns {Promise<string>} stdout. */
async function runClient(t, program) {
  const { port } = await serve(t);
  let sent = "";
  const relay = net.createServer({ allowHalfOpen: true }, (client) => {
    const server = net.connect({ host: "127.0.0.1", port });
    client.on("data", (bytes) => (sent += bytes)).on("error", () => server.destroy());
    client
      .on("close", () => server.destroy())
      .pipe(server)
      .pipe(client);
    server.on("error", () => client.destroy());
  });
  t.after(() => relay.close());
  await once(relay.listen(0, "127.0.0.1"), "listening");

  const { status, stdout, stderr } = await execute(program, [relay.address().port]);
  assert.equal(status, 0, stderr);
  parseLines(sent).forEach(assertFitsSchema);
  return stdout;
}

test("netcat: after half a period the pendulum is as far out on the other side", async (t) => {
  const replies = parseLines(await runClient(t, inCheckout("examples/netcat.sh")));
  assertNear(replies.at(-1).bodies[0].pos[0], -Math.sin(Math.PI / 18), 0.002);
});

test("Python: a ball falls 5 m, and each bounce is half as fast as the last", async (t) => {
  const output = await runClient(t, inCheckout("examples/client.py"));
  const speeds = [...output.matchAll(/at (\S+) m\/s/g)].map(([, speed]) => Number(speed));
  assert.equal(speeds.length, 4, output);
  for (const [i, speed] of speeds.entries()) assertNear(speed, Math.sqrt(2 * G * 5) / 2 ** i, 0.1);
});

test("the game loop follows a parabola through binary snapshots", async (t) => {
  const output = await runClient(t, `${BUILT}/example_game_loop`);
  const [time, x, y] = output
    .match(/(\S+) s: ball at (\S+), (\S+)\n$/)
    .slice(1)
    .map(Number);
  assert.ok(time >= 1);
  assertNear(x, 2 * time, 0.005);
  assertNear(y, 5 * time - (G * time ** 2) / 2, 0.03 * time);
});

test("the predicting game runs at the speed that its rules give", async (t) => {
  const output = await runClient(t, `${BUILT}/example_predicted`);
  const [x, speed] = output
    .match(/ann at (\S+) m, going (\S+) m\/s; confirmed at \S+ m\n$/)
    .slice(1)
    .map(Number);
  assert.ok(x >= 1);
  assertNear(speed, 3, 0.01);
});

test("the embedded engine rests a ball at its radius", async () => {
  const { status, stdout } = await execute(`${BUILT}/example_drop`, []);
  assert.equal(status, 0);
  assertNear(Number(stdout.match(/height of (\S+) m/)[1]), 0.25, 0.0015);
});
