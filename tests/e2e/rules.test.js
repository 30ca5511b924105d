// When a world's rules are called, and what they can use. rules_errors.test.js has what goes wrong.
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
  temporaryDirectory,
  temporaryFile,
  toRules,
} from "./support/index.js";

const join = (player) => ({ cmd: "join", player });
const input = (player, data) => ({ cmd: "input", player, data });

/** Rules that list their calls in `state`. */
const listing = (...handlers) =>
  rules(
    handlers
      .map((name) => `function ${name}(a, b) state[#state + 1] = { "${name}", tick, a or false, b or false } end`)
      .join("\n"),
  );

/** @returns What `body` returns in on_start. */
async function evaluate(body, before = []) {
  const source = `local function main() ${body} end function on_start() state.result = main() end`;
  return (await playRules([...before, rules(source)])).state.result;
}

// ---- Handlers

test("joins, messages and leaves are handled at once, and players from before the rules join them", async () => {
  const { state } = await playRules([
    join("bob"),
    join("ann"),
    listing("on_start", "on_join", "on_leave", "on_message"),
    step(3),
    join("cy"),
    join("cy"),
    toRules({ say: [1, 2] }, "cy"),
    { cmd: "leave", player: "bob" },
  ]);
  assert.deepEqual(state, [
    ["on_start", 0, false, false],
    ["on_join", 0, "ann", false],
    ["on_join", 0, "bob", false],
    ["on_join", 3, "cy", false],
    ["on_message", 3, "cy", { say: [1, 2] }],
    ["on_leave", 3, "bob", false],
  ]);
});

test("on_start runs for the first rules alone, and again once they have been taken away", async () => {
  const counting = (by) => rules(`function on_start() state.starts = (state.starts or 0) + ${by} end`);
  const { replies, state } = await playRules([counting(1), counting(10), { cmd: "save" }]);
  assert.deepEqual(state, { starts: 1 });
  assert.deepEqual((await playRules([{ cmd: "load", scene: replies[2].scene }, { cmd: "reset" }])).state, state);
  assert.deepEqual((await playRules([counting(1), rules(false), counting(10)])).state, { starts: 10 });
  const [bare, emptied] = [await playRules([step()]), await playRules([counting(1), rules(false), step()])];
  assert.deepEqual([emptied.state, emptied.stats.hash], [{}, bare.stats.hash]);
});

test("handlers get the events that a subscriber does, whether or not there is one", async () => {
  const kinds = ["collide", "separate", "sensor", "break"];
  const script = [
    { cmd: "add", pos: [0, 3], restitution: 0.6 },
    { cmd: "add", shapes: [{ shape: "box" }], pos: [0, 1.5], type: "static", sensor: true },
    { cmd: "add", pos: [4, 3], name: "heavy", mass: 50 },
    { cmd: "link", a: "heavy", anchor: [4, 5], break_force: 10 },
    listing(...kinds.map((kind) => `on_${kind}`)),
    step(120),
  ];
  const heard = await playRules([{ cmd: "subscribe", rate: 0, events: kinds }, ...script]);
  const alone = await playRules(script);
  assert.equal(alone.stats.hash, heard.stats.hash);
  for (const kind of kinds) {
    const handled = alone.state.filter(([name]) => name === `on_${kind}`).map(([, , e]) => ({ ...e, world: "main" }));
    assert.ok(handled.length > 0);
    assert.deepEqual(handled, heard.events(kind));
  }
});

test("a coin that two reach in one tick is taken once, and subscribers still hear of both", async () => {
  const { state, events } = await playRules([
    { cmd: "subscribe", rate: 0, events: ["sensor", "rules"] },
    { cmd: "add", bodies: [-0.6, 0.6].map((x) => ({ pos: [x, 3] })) },
    { cmd: "add", shape: "box", size: [4, 1], pos: [0, 1], type: "static", sensor: true },
    rules(`function on_sensor(e)
      if e.state == "enter" then world.remove{ body = e.sensor } state[#state + 1] = e.body end
    end`),
    step(60),
  ]);
  assert.deepEqual([state, events("sensor").filter((event) => event.state === "enter").length], [[1], 2]);
});

test("timers fire in their tick, in the order in which they were set, in a world that sleeps between", async () => {
  const { state, stats } = await playRules([
    rules(`function on_start()
      local data = { n = 1 }
      after(5000000, "late") after(3, "first", data) data.n = 2 after(3, "second", data) after(0, "soon")
    end
    function on_timer(name, data)
      state[#state + 1] = { name, tick, data }
      if name == "soon" then after(2, "third") end
    end`),
    step(9_000_000),
  ]);
  const fired = [
    ["soon", 1],
    ["first", 3, { n: 1 }],
    ["second", 3, { n: 2 }],
    ["third", 3],
    ["late", 5_000_000],
  ];
  assert.deepEqual([state, stats.tick], [fired, 9_000_000]);
});

test("a timer wakes a running world, and on_tick keeps one ticking while its bodies sleep", async (t) => {
  const client = await connectTcp(await serve(t));
  await client.ok(
    { cmd: "subscribe", rate: 0 },
    rules(`function on_start() after(5, "bell") state.set = tick end function on_timer() state.rang = tick end`),
  );
  const { state } = await client.event("state", (event) => event.state.rang);
  assert.equal(state.rang, state.set + 5);
  await client.ok(rules("function on_tick() state.ticks = (state.ticks or 0) + 1 end"));
  await client.event("state", (event) => event.state.ticks === 3);
  assert.ok((await client.ok({ cmd: "stats" })).asleep);
});

test("a step until asleep lets on_tick act first, and ends when the bodies sleep", async () => {
  const { replies } = await playRules([
    rules(`function on_tick() if tick == 0 then world.add{ pos = { 0, 2 } } end end`),
    { cmd: "step", until: "asleep" },
  ]);
  assert.ok(replies[1].asleep && replies[1].tick > 60 && replies[1].tick < 300, JSON.stringify(replies[1]));
});

// ---- Inputs

test("INPUT refuses other fields and types, clamps numbers, and fills in the rest", async () => {
  const copying = `function on_tick() state[#state + 1] = inputs.ann end`;
  const { replies, state } = await runRules([
    join("ann"),
    input("ann", { x: "left", old: 1 }),
    rules(`INPUT = { x = { -1, 1 }, jump = "boolean" } ${copying}`),
    step(),
    ...[{ y: 1 }, { x: true }, { jump: 1 }, [1], { x: -7 }, { x: 0.25, jump: true }].map((data) => input("ann", data)),
    step(3),
  ]);
  const refusals = replies.flatMap(({ error }) => (error ? [`${error.code}: ${error.message}`] : []));
  assert.match(
    refusals.join("\n"),
    /^unknown_field.*"y".*jump, x\nbad_value: x.*number\nbad_value: jump.*\nbad.*object.*$/,
  );
  const held = { x: 0.25, jump: true };
  assert.deepEqual(state, [{ x: 0, jump: false }, { x: -1, jump: false }, held, held]);

  const free = await playRules([join("ann"), rules(copying), step(), input("ann", [3, "a"]), step()]);
  assert.deepEqual(free.state, [{}, [3, "a"]]);
});

// ---- world

test("every command that may be in a batch is a function of world, and so is emit", async () => {
  const { replies } = await playRules([{ cmd: "help" }]);
  const names = replies[0].commands.map((command) => command.name ?? command);
  const tried = await runRules(names.map((cmd) => ({ cmd: "batch", commands: [{ cmd }] })));
  const batchable = names.filter((_, i) => !/cannot be in a batch/.test(tried.replies[i].error?.message));
  const functions = await evaluate(
    "local list = {} for name in pairs(world) do list[#list + 1] = name end return list",
  );
  assert.ok(batchable.includes("raycast"));
  assert.deepEqual(functions, [...batchable, "emit"].sort());
});

test("a command from the rules does and replies what a client's does", async () => {
  const data = { list: [1, 2, 3], text: 'é"\n\0', half: 0.5, nested: { 7: true } };
  const commands = [
    { cmd: "add", name: "a", shapes: [{ radius: 0.3 }, { shape: "box", pos: [1, 0] }], pos: [0.1, 3], data },
    { cmd: "rope", from: [2, 8], to: [4, 8], segments: 3, pin: [] },
    { cmd: "set", body: "a", vel: [null, 2] },
    { cmd: "set", body: "a", vel: [3, null] },
    { cmd: "grab", body: "a", to: [1, 1] },
    { cmd: "raycast", from: [0.1, 8], to: [0.1, 1], ignore: [] },
    { cmd: "snapshot" },
  ];
  const { replies } = await playRules(commands);
  delete replies.at(-1).grabs[0].client;
  for (const body of replies.at(-1).bodies) delete body.temporary;
  const fromRules = await evaluate(`return {
    world.add{ name = "a", shapes = { { radius = 0.3 }, { shape = "box", pos = { x = 1, y = 0 } } }, pos = { 0.1, 3 },
      data = { half = 0.5, list = { 1, 2, 3 }, nested = { [7] = true }, text = 'é"\\n\\0' } },
    world.rope{ from = { 2, 8 }, to = { 4, 8 }, segments = 3, pin = {} },
    world.set{ body = "a", vel = { nil, 2 } },
    world.set{ body = "a", vel = { 3, nil } },
    world.grab{ body = "a", to = { 1, 1 } },
    world.raycast{ from = { 0.1, 8 }, to = { 0.1, 1 }, ignore = {} },
    world.snapshot(),
  }`);
  assert.deepEqual(fromRules, replies);
});

test("what get gives can be changed and added, and a vector answers to x and to 1, in state too", async () => {
  const { state } = await playRules([
    { cmd: "add", pos: [1.5, 4], temporary: true },
    rules(`function on_start()
      local body = world.get{ body = 1 }.body
      assert(body.temporary == nil and math.type(body.id) == "integer")
      body.pos.x = body.pos[1] + body.pos.y
      state.pos = world.get{ body = world.add{ bodies = { body } }.bodies[1] }.body.pos
    end
    function on_tick() state.x = state.pos.x state.cost = world.stats().tick_cost end`),
    { cmd: "fork", as: "copy" },
    { cmd: "use", world: "copy" },
    step(),
  ]);
  assert.deepEqual(state, { pos: [5.5, 4], x: 5.5 });
});

test("a refusal that is caught has changed nothing, and leaves the call's other edits", async () => {
  const outcome = (attempt) =>
    playRules([
      rules(`function on_start()
        world.add{ name = "a" } world.push{ body = "a", impulse = { 1, 0 } }
        print(pcall(world.add, ${attempt}))
        state.id = world.add{ pos = { 3, 3 } }.body
      end`),
      rules("--"),
      step(10),
    ]);
  const harmless = await outcome("{ radius = -1 }");
  const halfDone = await outcome(`{ bodies = { { pos = { 1, 1 } }, { name = "a" } } }`);
  assert.match(halfDone.printed[0], /^false\tworld.add: bodies\[1\]: body 1 is already named "a"/);
  assert.deepEqual([halfDone.state, halfDone.stats], [{ id: 2 }, harmless.stats]);
});

test("messages from the rules reach their players, in order, after the changes and the state", async (t) => {
  const server = await serve(t, ["--paused"]);
  const [ann, bob] = [await connectTcp(server), await connectTcp(server)];
  await ann.ok({ cmd: "subscribe", rate: 0 }, join("ann"));
  await bob.ok({ cmd: "subscribe", rate: 0 }, join("bob"));
  await bob.ok(
    rules(`function on_tick()
      world.emit{ data = "secret", to = { "ann" } } world.emit{ data = "news" } world.add{} state.sent = true
    end`),
  );
  await Promise.all([ann, bob].map((client) => client.event("state")));
  const before = [ann, bob].map(({ messages }) => messages.length);
  await bob.ok(step());
  await Promise.all([ann, bob].map((client) => client.event("message", ({ data }) => data === "news")));
  const heard = [ann, bob].map(({ messages }, i) => messages.slice(before[i]).flatMap((m) => m.data ?? m.event ?? []));
  assert.deepEqual(heard, [
    ["change", "state", "secret", "news"],
    ["change", "state", "news"],
  ]);
});

// ---- state

test("state keeps integers apart from floats, and keys' types, through a save", async () => {
  const source = `function on_start()
      state.t = { [1] = 1, [2] = 2.0, [-4] = math.mininteger, ["1"] = -0.0, [10] = "\\0\\255", empty = {} }
    end
    function on_tick()
      for key, value in pairs(state.t) do
        print(math.type(key) or "string", key, math.type(value), type(value) == "string" and #value or value == 0 and 1 / value)
      end
    end`;
  const first = await playRules([rules(source), { cmd: "save" }, step()]);
  const second = await playRules([{ cmd: "load", scene: first.replies[1].scene }, step()]);
  assert.deepEqual(first.printed, [
    "integer\t-4\tinteger\tfalse",
    "integer\t1\tinteger\tfalse",
    "integer\t2\tfloat\tfalse",
    "integer\t10\tnil\t2",
    "string\t1\tfloat\t-inf",
    "string\tempty\tnil\tfalse",
  ]);
  assert.deepEqual([second.printed, second.stats.hash], [first.printed, first.stats.hash]);
});

test("the state event comes on subscribing and with each change, and expect reads state", async () => {
  const { events, replies } = await runRules([
    rules(`function on_tick() state.Score = { ann = { tick // 2, "x" } } end`),
    step(4),
    { cmd: "subscribe", rate: 0 },
    { cmd: "expect", field: "state.Score.ann", equals: [1, "x"] },
    { cmd: "expect", field: "state.score", equals: 1 },
    rules(false),
  ]);
  assert.deepEqual(
    events("state").map(({ tick, state }) => [tick, state.Score?.ann[0]]),
    [
      [0, undefined],
      [1, 0],
      [3, 1],
      [4, 1],
      [4, undefined],
    ],
  );
  assert.deepEqual(
    [replies[3].ok, replies[4].error.message],
    [true, 'there is no field "state.score"; did you mean "Score"?'],
  );
});

test("the hash covers the source, state, timers, generator, names and data", async () => {
  const source = `function on_timer() end
    function on_message(_, what)
      if what == "state" then state.a = 1 elseif what == "float" then state.a = 1.0
      elseif what == "timer" then after(9, "a") elseif what == "random" then math.random() end
    end`;
  const changes = [
    ...["nothing", "state", "float", "timer", "random"].map((what) => toRules(what)),
    rules(`${source} `),
    { cmd: "set", body: 1, name: "a" },
    { cmd: "set", body: 1, data: 1 },
  ];
  const outcomes = await Promise.all(
    changes.map((change) => playRules([{ cmd: "add" }, rules(source), { cmd: "stats" }, change])),
  );
  assert.equal(new Set(outcomes.map(({ stats }) => stats.hash)).size, changes.length);
  assert.equal(outcomes[0].stats.hash, outcomes[0].replies[2].hash);
});

test("math.random starts from the seed, which create gives to a scene's on_start too", async () => {
  const drawing = rules("function on_start() state.drawn = math.random(1 << 40) end");
  const drawn = async (...commands) => (await playRules(commands)).state.drawn;
  const seven = await drawn({ cmd: "configure", seed: 7 }, drawing);
  assert.equal(await drawn({ cmd: "create", world: "w", seed: 7, scene: [drawing] }), seven);
  assert.notEqual(await drawn(drawing), seven);
});

// ---- The command line

test("--rules is part of main's first mark, however an editor saved the file", async (t) => {
  const lines = ["#!/usr/bin/env lua", "function on_start() state.text = [[é", "]] world.add{} end", ""];
  const plain = await playRules([rules(lines.join("\n"))]);
  for (const contents of [lines.join("\n"), `\ufeff${lines.join("\r\n")}`, lines.join("\r")]) {
    const flags = ["--rules", await temporaryFile(t, contents, "game.lua")];
    const { state, stats } = await playRules([step(), { cmd: "reset" }], flags);
    assert.deepEqual([state, stats.hash], [{ text: "é\n" }, plain.stats.hash]);
  }
});

test("a rules file that cannot be used is refused, with its cause", async (t) => {
  const causes = [
    [Buffer.from("-- one\n-- caf\xe9\n", "latin1"), /game\.lua:2: .*UTF-8/],
    [Buffer.from("\ufeffx = 1", "utf16le"), /game\.lua.*UTF-16/],
    ["", /game\.lua.* empty/],
    ["x = 1\nfunction on_tick(\n", /game\.lua:3: .*expected/],
    ["-".repeat(2 ** 20 + 1), /1048576/],
  ];
  for (const [contents, cause] of causes) {
    const { status, stderr } = await orrery(["run", "--rules", await temporaryFile(t, contents, "game.lua")]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
  assert.match((await orrery(["serve", "--rules", "/nowhere.lua"])).stderr, /cannot read .*nowhere\.lua/);
});

test("what rules print is logged as text, once, and only admins hear it", async (t) => {
  const tokens = ["admin", "watch"].map((role) => `${role} ${role}-0123456789abcdef0123456789`);
  const flags = ["--paused", "--data", await temporaryDirectory(t)];
  const server = await serve(t, flags, { ORRERY_TOKENS: tokens.join("\n") });
  const [admin, watcher] = [await connectTcp(server), await connectTcp(server)];
  for (const [i, client] of [admin, watcher].entries())
    await client.ok({ cmd: "hello", token: tokens[i].split(" ")[1] }, { cmd: "subscribe", events: ["rules"] });
  await admin.ok({ cmd: "configure", history: 9 }, rules(`function on_tick() print("a\\nb", tick) state.t = tick end`));
  await admin.ok(step(2), { cmd: "rewind", tick: 1 });
  assert.equal((await admin.event("rules")).print, "a\nb\t0");
  await watcher.event("state", ({ state }) => state.t === 1);
  assert.ok(!watcher.messages.some(({ event }) => event === "rules"));
  assert.equal((await watcher.send({ cmd: "rules" })).error.code, "forbidden");
  assert.deepEqual((await server.stop()).stderr.match(/main: .*/g), ["main: a?b 0", "main: a?b 1"]);
});

test("a command under pcall runs whether or not its reply is taken", async () => {
  const source = `function on_start()
    pcall(world.add, {})
    local ok = pcall(world.add, {})
    local _, reply = pcall(world.add, {})
    state.seen = { ok, reply.body, select(2, pcall(world.add, {})).body, select(3, pcall(pcall, world.add, {})).body }
  end`;
  assert.deepEqual((await playRules([rules(source)])).state.seen, [true, 3, 4, 5]);
});
