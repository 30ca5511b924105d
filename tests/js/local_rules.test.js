// Rules in local worlds: they do what they do on a server, in a module that is read only when it is needed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { startLocal } from "orrery/testing";

import { temporaryFile } from "../e2e/support/index.js";
import { onReading, pausedLocalWorld, pausedWorld } from "./support.js";

const COUNTER = "function on_tick() state.ticks = (state.ticks or 0) + 1 end";
const AMPLE = { rules_budget: 1e8, rules_memory: 1 << 28 };
const KEEP_LINES = `function print(...) state[#state + 1] = show(...) end`;

const script = (name) => readFileSync(new URL(`../rules/${name}.lua`, import.meta.url), "utf8");
const give = (world, source) => world.send({ cmd: "rules", source });
const stateOf = async (world) => (await world.send({ cmd: "state" })).state;
const lastErrorOf = async (world) => (await world.send({ cmd: "rules" })).last_error;

async function bothSides(t) {
  t.mock.method(console, "error", () => {});
  return [(await pausedWorld(t)).world, (await pausedLocalWorld(t)).world];
}

/** @returns {{ count: number }} How often the module has been read. */
function countReads(t) {
  const reads = { count: 0 };
  onReading(t, "orrery-rules.wasm", (real) => ++reads.count && real());
  return reads;
}

// ---- The same results

test("math, formatting, patterns and sorting give the same bits as on a server", async (t) => {
  const sides = await bothSides(t);
  for (const name of ["math", "strings", "patterns", "tables"]) {
    const [served, local] = await Promise.all(
      sides.map(async (world) => {
        await Promise.all([give(world, false), world.configure(AMPLE)]);
        const reply = await give(world, [script("scripts/prelude"), KEEP_LINES, script(`scripts/${name}`)].join("\n"));
        assert.equal(reply.last_error, undefined, name);
        return { lines: await stateOf(world), hash: (await world.step()).hash };
      }),
    );
    assert.ok(Object.keys(served.lines).length > 200, name);
    for (const key in served.lines) assert.equal(local.lines[key], served.lines[key], name);
    assert.equal(local.hash, served.hash, name);
  }
});

const BUSY = `function on_start()
  local words = {}
  for i = 1, 50 do words[i] = ("%5.2f %q"):format(math.sin(i) ^ 3 * 1e9, i / 7):rep(i % 9) end
  table.sort(words)
  state.text = table.concat(words, ","):gsub("(%d)%1", string.upper)
  state.body = world.get{ body = world.add{ data = { words[40] } }.body }.body
  for key, value in pairs(state.body) do words[key] = function() return value end end
  state.errors = { select(2, pcall(string.rep)), select(2, pcall(world.add, { radius = -1 })) }
  local function deep(n) return pcall(deep, n + 1) and n end
  local function deeper() state.depth = (state.depth or 0) + 1; deeper() end
  deep(1)
  pcall(deeper)
end`;

test("a script fails at the same budget, and at the same memory", async (t) => {
  const [served, local] = await bothSides(t);
  async function errorAt(world, setting, value) {
    await Promise.all([
      give(world, false),
      world.send({ cmd: "reset" }),
      world.configure({ ...AMPLE, [setting]: value }),
    ]);
    return (await give(world, BUSY)).last_error;
  }
  for (const setting of Object.keys(AMPLE)) {
    let [tooLittle, enough] = [1, 1 << 21];
    while (enough - tooLittle > 1) {
      const middle = (tooLittle + enough) >> 1;
      if (await errorAt(served, setting, middle)) tooLittle = middle;
      else enough = middle;
    }
    for (const value of [tooLittle >> 6, tooLittle >> 1, tooLittle]) {
      const error = await errorAt(served, setting, value);
      assert.match(error.message, new RegExp(setting));
      assert.deepEqual(await errorAt(local, setting, value), error);
    }
    for (const world of [served, local]) assert.equal(await errorAt(world, setting, enough), undefined);
    assert.deepEqual(await stateOf(local), await stateOf(served));
  }
});

test("thousands of errors leave the module's stack as it was", async (t) => {
  const { world } = await pausedLocalWorld(t);
  await world.configure(AMPLE);
  await give(world, "function on_start() for i = 1, 20000 do pcall(string.format, '%d', 'x') state.n = i end end");
  assert.deepEqual(await stateOf(world), { n: 20000 });
});

test("what rules print, and their errors, are shown on the console", async (t) => {
  const [log, error] = ["log", "error"].map((name) => t.mock.method(console, name, () => {}).mock);
  const { world } = await pausedLocalWorld(t);
  await give(world, "print('100%s', 1)\nfunction on_start() error('no') end");
  assert.deepEqual(
    [...log.calls, ...error.calls].map((call) => call.arguments),
    [["orrery: main: 100%s\t1"], ["orrery: main: rules:2: no"]],
  );
  assert.equal((await lastErrorOf(world)).line, 2);
});

// ---- When the module is read

test("worlds without rules never read it", async (t) => {
  const reads = countReads(t);
  const { server, world } = await pausedLocalWorld(t);
  await server.connect({ world: "other", create: { scene: "rope" } });
  await world.send({ cmd: "load", scene: (await world.save()).scene });
  await Promise.all([lastErrorOf(world), give(world, false), stateOf(world), world.step()]);
  assert.equal(reads.count, 0);
});

test("it is read ahead of each command that brings rules, and commands keep their order", async (t) => {
  const { world: served } = await pausedWorld(t);
  await give(served, COUNTER);
  const commands = [
    { cmd: "rules", source: COUNTER },
    { cmd: "load", scene: (await served.save()).scene },
    { cmd: "load", scene: [{ cmd: "rules", source: COUNTER }] },
  ];
  const reads = countReads(t);
  for (const command of commands) {
    const { world } = await pausedLocalWorld(t);
    await world.stats();
    reads.count = 0;
    const replies = Promise.all([world.send(command), world.step({ ticks: 3 }), stateOf(world)]);
    assert.equal(reads.count, 0, "the thread had to wait for it");
    assert.deepEqual([(await replies)[2], reads.count], [{ ticks: 3 }, 1]);
  }
});

test("of the built-in scenes, it is read ahead of just those that have rules", async (t) => {
  const { world: served } = await pausedWorld(t);
  const reads = countReads(t);
  for (const scene of ["rope", "platformer", "car", "billiards"]) {
    await served.send({ cmd: "load", scene });
    const { source } = await served.send({ cmd: "rules" });
    const { world } = await pausedLocalWorld(t);
    await world.stats();
    reads.count = 0;
    const loaded = world.send({ cmd: "load", scene });
    assert.equal(reads.count, 0, "the thread had to wait for it");
    await loaded;
    assert.equal(reads.count, source ? 1 : 0, scene);
  }
});

test("main may start from a file that has rules", async (t) => {
  const { world, stop } = await startLocal({
    scene: await temporaryFile(t, JSON.stringify({ cmd: "rules", source: COUNTER })),
  });
  t.after(stop);
  await world.step({ ticks: 2 });
  assert.deepEqual(await stateOf(world), { ticks: 2 });
});

test("without it, or with another build's, a command fails and the world is kept", async (t) => {
  const { server, world } = await pausedLocalWorld(t);
  await world.add();
  const faults = [() => assert.fail("the disk is gone"), (real) => real().fill("!", real().length - 8)];
  onReading(t, "orrery-rules.wasm", (real) => faults.shift()?.(real) ?? real());
  for (const message of [/orrery-rules.wasm cannot be loaded: the disk is gone/, /same build/]) {
    await assert.rejects(give(await server.connect(), COUNTER), { code: "disconnected", message });
  }
  await Promise.all([give(world, COUNTER), world.step()]);
  assert.deepEqual([await stateOf(world), (await world.save()).scene.bodies.length], [{ ticks: 1 }, 1]);
});
