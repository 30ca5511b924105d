// What only local worlds have to get right. world.test.js runs on them too.
import assert from "node:assert/strict";
import { join as joinPath } from "node:path";
import test from "node:test";

import { connect } from "orrery";
import { startLocal } from "orrery/testing";

import { ROOT } from "../docs/pages.js";
import { temporaryFile } from "../e2e/support/index.js";
import { succeed } from "../packaging/outside.js";
import { join, next, pausedLocalWorld, pausedWorld } from "./support.js";

/** Runs a program that imports `connect`, and must end by itself. @returns {Promise<string>} What it prints. */
function runInNode(program) {
  const text = `import { connect } from "orrery"; ${program}`;
  return succeed("env", ["--chdir", ROOT, process.execPath, "--input-type=module", "--eval", text]);
}

test("the local worlds of a process share their names, and a private host has its own", async (t) => {
  const first = await connect({ local: true, world: "shared", create: { scene: "cradle", paused: true } });
  const { world: name } = await first.fork();
  const fork = await connect({ local: true, world: name });
  t.after(() => [first, fork].forEach((world) => world.close()));
  assert.equal((await fork.stats()).hash, (await first.stats()).hash);
  await assert.rejects(join(t, (await pausedLocalWorld(t)).server, { world: "shared" }), { code: "not_found" });
  await assert.rejects(connect({ local: true, url: "http://127.0.0.1:7070" }), { code: "bad_value", field: "url" });
});

test("a private host starts from a scene or a file, or says why it cannot", async (t) => {
  const counts = [];
  for (const scene of ["demo", joinPath(ROOT, "scenes/demo.jsonl")]) {
    const { world, stop } = await startLocal({ scene });
    await stop();
    counts.push([world.bodies.size, world.settings.paused, world.status]);
  }
  assert.deepEqual(counts, Array(2).fill([4, true, "closed"]));
  await assert.rejects(startLocal({ scene: "nonsense" }), /no scene "nonsense".*cradle/);
  await assert.rejects(startLocal({ scene: await temporaryFile(t, '{"cmd":"add","raduis":1}') }), /raduis/);
});

test("a saved scene goes on bit for bit on the other side", async (t) => {
  const sides = [(await pausedWorld(t)).world, (await pausedLocalWorld(t)).world];
  for (const name of ["toybox", "ragdoll", "jelly", "gears", "bridge"]) {
    for (const [from, to] of [sides, [...sides].reverse()]) {
      await from.load({ scene: name });
      await from.step({ ticks: 70 });
      await to.load({ scene: (await from.save()).scene });
      const [there, here] = await Promise.all([to.step({ ticks: 70 }), from.step({ ticks: 70 })]);
      assert.deepEqual(there, here, name);
      assert.deepEqual((await to.save()).scene, (await from.save()).scene, name);
    }
  }
});

test("a scene's state may be wrapped in lines, and one that is damaged is loaded as on a server", async (t) => {
  const sides = [(await pausedWorld(t)).world, (await pausedLocalWorld(t)).world];
  await sides[0].load({ scene: "cradle" });
  const { scene } = await sides[0].save();
  const { state } = scene.solver;
  for (const [text, isExact] of [
    [state.replace(/.{76}/g, "$&\r\n"), true],
    [`?${state}`, false],
    [`${state}=AAAA`, false],
    [state.slice(0, -9), false],
  ]) {
    const changed = { ...scene, solver: { ...scene.solver, state: text } };
    const [served, local] = await Promise.all(sides.map((world) => world.load({ scene: changed })));
    assert.deepEqual([local.inexact, local.inexact === undefined], [served.inexact, isExact]);
  }
});

test("a token is not looked at, and none is issued", async (t) => {
  const world = await join(t, (await pausedLocalWorld(t)).server, { token: "a-token-that-nobody-knows" });
  await assert.rejects(world.send({ cmd: "issue", player: "ann" }), { code: "forbidden" });
});

test("bad commands get the replies that a server gives", async (t) => {
  const sides = [(await pausedWorld(t)).world, (await pausedLocalWorld(t)).world];
  for (const command of [
    { cmd: "ad" },
    { cmd: "add", name: "\u00e9\u{1fa90}", radius: -1 },
    { cmd: "add", pos: [1e300, 0] },
    { cmd: "get", body: 2 ** 32 + 1 },
    { cmd: "cloth", pos: [0, 0], columns: 65536, rows: 65536 },
    { cmd: "step", ticks: 2 ** 32 + 1 },
    { cmd: "load", scene: { format: "orrery-scene", bodies: 7 } },
    { cmd: "emit", data: JSON.parse("[".repeat(300) + "]".repeat(300)) },
  ]) {
    const [served, local] = await Promise.all(sides.map((world) => world.send(command).catch((error) => error)));
    assert.ok(served instanceof Error, command.cmd);
    assert.deepEqual([local.code, local.message], [served.code, served.message]);
  }
});

test("a command over the limit is refused, and the world goes on", async (t) => {
  const { world } = await pausedLocalWorld(t);
  await assert.rejects(world.emit({ data: "x".repeat(16 << 20) }), { code: "limit" });
  assert.equal((await world.add()).body, 1);
});

test("a long step lets timers run and other worlds answer", async (t) => {
  const { server, world } = await pausedLocalWorld(t);
  const other = await join(t, server, { create: {} });
  await world.load({ scene: "orrery" });
  const stepping = world.step({ ticks: 10_000_000 });
  await new Promise((resolve) => setTimeout(resolve));
  assert.equal((await other.add()).body, 1);
  world.close();
  await assert.rejects(stepping, { code: "disconnected" });
});

test("a running world keeps its history, and sleeps until a command that waits for its tick", async (t) => {
  const { world } = await pausedLocalWorld(t);
  await world.configure({ history: 5, rate: 240 });
  await world.add({ pos: [0, 5], type: "static" });
  await world.remove({ body: 1, at_tick: 30 });
  await Promise.all([next(world, "change", () => world.bodies.size === 0), world.resume()]);
  await world.pause();
  await world.rewind({ tick: 29 });
  assert.deepEqual([world.tick, world.bodies.size], [29, 1]);
});

test("Node runs until the worlds are asleep or left, and then exits", async () => {
  const printed = await runInNode(`
    const world = await connect({ local: true });
    await world.add({ pos: [0, 0.6] });
    process.on("exit", () => console.log(world.asleep, world.status));`);
  assert.equal(printed, "true open\n");
  assert.equal(await runInNode(`(await connect({ local: true, create: { scene: "orrery" } })).close();`), "");
});

test("after a trap the worlds are made again, as after a server's restart", async () => {
  const printed = await runInNode(`
    console.error = () => {};
    const world = await connect({ local: true, create: { scene: "demo", paused: true } });
    await world.add();
    const { now } = performance;
    performance.now = () => { performance.now = now; throw new Error("a trap"); };
    const { close } = await world.stats().catch((error) => error);
    await new Promise((resolve) => world.on("status", (status) => status === "open" && resolve()));
    console.log(close.code, close.reason, world.bodies.size);`);
  assert.equal(printed, "1011 Error: a trap 4\n");
});
