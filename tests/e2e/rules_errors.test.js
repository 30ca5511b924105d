// A mistake in a script is told with its line, and harms nothing. tests/rules/ tries the sandbox itself in more ways.
import assert from "node:assert/strict";
import test from "node:test";

import {
  connectTcp,
  orrery,
  playRules,
  rules,
  runRules,
  serve,
  step,
  temporaryFile,
  toRules,
} from "./support/index.js";

/** Each stands on line 5, in a call that has edited, sent, drawn a number, set a timer and written to state. */
const mistakes = {
  "error('oops')": /oops$/,
  "error({})": /no message/,
  "local x = state.none.field": /attempt to index a nil value \(field 'none'\)/,
  "while true do end": /rules_budget, 1000000/,
  "while true do pcall(function() while true do end end) end": /rules_budget/,
  "while true do world.get{ body = 1 } end": /rules_budget/,
  "world.cloth{ columns = 900, rows = 900, size = { 9, 9 } }": /rules_budget/,
  "string.find(('a'):rep(60), 'a*a*a*a*a*a*b')": /rules_budget/,
  "local s = ('x'):rep(1 << 40)": /rules_(memory|budget)/,
  "local s = 'x' while true do s = s .. s end": /rules_memory, 33554432/,
  "local function f() return 1 + f() end f()": /stack overflow/,
  "score = 1": /the global score cannot be changed/,
  "count = count + 1": /the upvalue count cannot be changed/,
  "table.insert(LEVEL.coins, 3)": /LEVEL\.coins\[3\] cannot be changed/,
  "inputs.ann.x = 1": /inputs\.ann\.x cannot be changed/,
  "state.f = function() end": /state\.f is a function/,
  "state.deep = { { x = 0 / 0 } }": /state\.deep\[1\]\.x is not a finite number/,
  "state.twin = state.list": /state\.twin is a table that is elsewhere in state/,
  "state.list[2] = state": /state\.list\[2\] is a table that is elsewhere/,
  "state.list[0.5] = 1": /neither a string nor an integer/,
  "setmetatable(state.list, {})": /state\.list has a metatable/,
  "state = 7": /state must stay a table/,
  "world.add{ raduis = 1 }": /world\.add: add has no field "raduis"; did you mean "radius"/,
  "world.remove{ body = 'nobody' }": /world\.remove: .*nobody/,
  "world:add{}": /called as world\.add{/,
  "world.add{ 1, 2 }": /fields need names/,
  "world.step{}": /world has no function "step"/,
  "world.add{ name = '\\255' }": /name has a string that is not UTF-8/,
  "world.add{ data = math.maxinteger }": /beyond 2\^53/,
  "local t = {} t.t = t world.add{ data = t }": /world\.add\.data\.t\.t/,
  "world.add{ bodies = { { temporary = true } } }": /rules cannot give temporary/,
  "world.push{ body = 1, impulse = { 1, 0 }, at_tick = 9 }": /rules cannot give at_tick/,
  "world.get{ body = 1, world = 'main' }": /rules cannot give world/,
  "world.configure{ paused = true }": /rules cannot give paused/,
  "world.configure{ rules_budget = 1e8 }": /rules cannot give rules_budget/,
  "world.emit{ data = 1, to = 'rules' }": /rules cannot/,
  "after(-1, 'a')": /ticks must be/,
  "for i = 1, 10001 do after(1, 'a') end": /10000 timers/,
};

test("a call that fails is undone whole, and is told with its line", async (t) => {
  const source = (mistake) => `LEVEL = { coins = { 1, 2 } } local count = 0
    function on_start() state.list = { 1 } end function on_timer() end
    function on_message()
      world.add{} world.set{ body = 1, name = "b" } world.emit{ data = 1 } math.random() after(2, "a") state.list[1] = 2
      ${mistake}
    end`;
  const hash = { cmd: "stats" };
  for (const [mistake, cause] of Object.entries(mistakes)) {
    await t.test(mistake, async () => {
      const setup = [{ cmd: "add" }, { cmd: "join", player: "ann" }, rules(source(mistake)), hash];
      const outcome = await runRules([...setup, toRules(1), toRules(2), { cmd: "rules" }]);
      const [error] = outcome.errors;
      assert.match(error?.message, cause);
      assert.match(error.message, /^rules:5: /);
      assert.deepEqual([error.line, error.handler, outcome.replies.at(-1).last_error], [5, "on_message", error]);
      assert.deepEqual([outcome.errors, outcome.events("message"), outcome.status], [[error, error], [], 1]);
      assert.deepEqual([outcome.state, outcome.stats.hash], [{ list: [1] }, outcome.replies[3].hash]);
    });
  }
});

test("a script that cannot run is refused with its line, and the old rules stay", async () => {
  const refused = {
    "x = 1\nx = = 2": /^rules:2: unexpected symbol/,
    "\nworld.add{}": /^rules:2: world\.add cannot be used at the top level.*on_start/,
    "\n\nstate = state or {}": /^rules:3: state cannot be used at the top level/,
    "local n = math.random()": /^rules:1: .*top level/,
    "while true do end": /^rules:1: the top level ran past its budget/,
    "on_tick = 5": /on_tick must be a function/,
    "INPUT = { x = { 1, -1 } }": /INPUT\.x must be/,
    "INPUT = { 'x' }": /INPUT must be a table/,
    "NEXT = pairs({ 1 })": /NEXT holds an iterator/,
    "\x1bLua": /binary chunk/,
  };
  const old = "function on_tick() state.tick = tick end";
  const { replies, state } = await runRules([
    rules(old),
    ...Object.keys(refused).map(rules),
    step(2),
    { cmd: "rules" },
  ]);
  for (const [i, cause] of Object.values(refused).entries()) {
    assert.deepEqual([replies[i + 1].error.code, replies[i + 1].error.field], ["bad_value", "source"]);
    assert.match(replies[i + 1].error.message, cause);
  }
  assert.deepEqual([replies[1].error.line, state, replies.at(-1).source], [2, { tick: 1 }, old]);
});

test("a tick's calls share its budget, and the timers that it did not reach wait", async () => {
  const { state, errors } = await runRules([
    { cmd: "configure", rules_budget: 2500 },
    rules(`function on_start() for i = 1, 4 do after(1, "work", i) end end
      function on_timer(_, i) for _ = 1, 1000 do end state[#state + 1] = { i, tick } end`),
    step(3),
  ]);
  assert.deepEqual(
    [state, errors.map(({ code, tick }) => [code, tick])],
    [
      [
        [1, 1],
        [2, 1],
        [4, 2],
      ],
      [["limit", 1]],
    ],
  );
});

test("a call pays for the tables of state that it writes, and not for the rest", async () => {
  const { state } = await playRules([
    rules(`function on_start() state.map = {} for i = 1, 20000 do state.map[#state.map + 1] = i end end
      function on_tick() state.sum = (state.sum or 0) + state.map[tick + 1] end`),
    { cmd: "configure", rules_budget: 2000 },
    { cmd: "unsubscribe" },
    step(100),
  ]);
  assert.equal(state.sum, 5050);
});

test("state cannot outgrow rules_memory", async () => {
  const { state, errors } = await runRules([
    { cmd: "configure", rules_memory: 10_000 },
    rules(`local TEXT = ("x"):rep(3000) function on_tick() state[#state + 1] = TEXT end`),
    step(5),
  ]);
  assert.deepEqual([state.length, errors.length], [3, 2]);
  assert.match(errors[0].message, /^rules:1: .*rules_memory, 10000/);
});

test("orrery run tells an error by its file and line, once, and ends with status 1", async (t) => {
  const source = "local function inner()\n  error('oops')\nend\nfunction on_tick()\n  inner()\nend\n";
  const file = await temporaryFile(t, source, "game.lua");
  const { status, stderr } = await orrery(["run", "--rules", file, "--steps", 100]);
  assert.deepEqual([status, stderr], [1, `orrery: ${file}:2: oops (called from line 5)\n`]);
});

test("a saved scene whose rules are damaged is refused", async () => {
  const source = `function on_start() state.a = { 1 } after(9, "b", {}) end function on_timer() end`;
  const { scene } = (await playRules([rules(source), { cmd: "save" }])).replies[1];
  const { state, timers } = scene.rules;
  const damages = [
    { state: state.slice(0, -8) },
    { state: "!" },
    { state: "AQ==" },
    { timers: [{ ...timers[0], arguments: state }] },
    { generator: "seven" },
    { source: "x = = 1" },
    { source: false },
  ];
  const loads = damages.map((damage) => ({ cmd: "load", scene: { ...scene, rules: { ...scene.rules, ...damage } } }));
  const { replies } = await runRules(loads);
  assert.deepEqual(
    replies.map(({ error }) => error?.code),
    [...Array(6).fill("bad_value"), "missing_field"],
  );
});

for (const threads of [1, 2]) {
  test(`a world whose rules never end goes on, as does its neighbour, with --threads ${threads}`, async (t) => {
    const server = await serve(t, ["--threads", threads]);
    const [stuck, neighbour] = [await connectTcp(server), await connectTcp(server)];
    const scene = [{ cmd: "add", pos: [0, 0] }, rules("function on_tick()\n  while true do end\nend")];
    await stuck.ok({ cmd: "create", world: "stuck", scene }, { cmd: "subscribe", events: ["rules"] });
    await neighbour.ok({ cmd: "subscribe" }, rules("function on_tick() state.n = (state.n or 0) + 1 end"));
    assert.equal((await stuck.event("rules")).error.line, 2);
    await stuck.event("snapshot", ({ bodies }) => bodies[0]?.pos[1] < -0.05);
    await neighbour.event("state", ({ state }) => state.n >= 5);
  });
}
