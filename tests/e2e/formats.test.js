// Files that earlier releases wrote must open in every later one. The fixtures are never written again: a new version
// of a format gets a new fixture. Nothing here depends on the engine's results, which may have changed since.
import assert from "node:assert/strict";
import { copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { connectTcp, orrery, parseLines, serve, temporaryDirectory } from "./support/index.js";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** A later release may add fields. */
function assertHolds(actual, expected) {
  assert.equal(actual.length, expected.length);
  expected.forEach((entry, i) => assert.deepEqual(actual[i], { ...actual[i], ...entry }));
}

test("a scene of version 1 loads with every body, link and setting exact", async () => {
  const path = fixture("scene-1.json");
  const stored = JSON.parse(await readFile(path, "utf8"));
  const { status, stdout, stderr } = await orrery(["run", "-", "--scene", path], { input: '{"cmd":"save"}' });
  assert.equal(status, 0, stderr);
  const [{ scene }] = parseLines(stdout);
  const withoutReadings = (entry) => Object.fromEntries(Object.entries(entry).filter(([name]) => name !== "force"));
  assert.deepEqual([scene.tick, scene.time, scene.last_body], [stored.tick, stored.time, stored.last_body]);
  assertHolds([scene.settings], [stored.settings]);
  assertHolds(scene.bodies, stored.bodies);
  assertHolds(scene.links, stored.links.map(withoutReadings));
  assertHolds(scene.grabs, stored.grabs);
});

test("a stored world of version 1 comes back with its commands, its mark and what waits in it", async (t) => {
  const directory = await temporaryDirectory(t);
  await copyFile(fixture("log-1.log"), join(directory, "old.world"));
  const server = await serve(t, ["--data", directory]);
  const client = await connectTcp(server);
  const { tick, bodies } = await client.ok({ cmd: "use", world: "old" }, { cmd: "snapshot" });
  assert.deepEqual([tick, bodies.map(({ name }) => name)], [100, ["ball", "ramp", "lift", "pin", "late"]]);
  assert.deepEqual(bodies[0].data, { team: "blue" });
  await client.ok({ cmd: "step", ticks: 101 }, { cmd: "expect", field: "body_count", equals: 4 });
  assert.equal((await client.ok({ cmd: "reset" })).tick, 0);
  await server.stop();
});

test("a recording of version 1 is read and judged", async () => {
  const { status, stdout } = await orrery(["replay", fixture("log-1.log")]);
  assert.match(stdout, status === 0 ? /^the same in 110 ticks/ : /^(physics|tick \d+) differs/);
});
