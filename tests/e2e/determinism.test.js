// However a world is carried over a cut, it goes on the same. $ORRERY_SEEDS says how many cases to try.
import assert from "node:assert/strict";
import test from "node:test";

import {
  connectTcp,
  connectWebSocket,
  editRecords,
  orrery,
  parseLines,
  Random,
  readRecords,
  recordingOf,
  serve,
  temporaryDirectory,
  toLines,
} from "./support/index.js";

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 4);
const TICKS_AFTER = process.env.ORRERY_SANITIZE ? 120 : 600; // A sanitizer makes a crush far slower.

const place = (random) => [random.real(-2.5, 2.5), random.real(0.3, 4)];
const ball = (random) => ({ pos: place(random), radius: random.real(0.1, 0.4), restitution: random.pick([0, 0, 0.5]) });
const balls = (random, count) => ({ cmd: "add", bodies: Array.from({ length: count }, () => ball(random)) });

const corners = (...numbers) => numbers.flatMap((x, i) => (i % 2 === 0 ? [[x, numbers[i + 1]]] : []));
const SHAPES = [
  { shape: "box", size: [0.7, 0.4] },
  { shape: "capsule", length: 0.5, radius: 0.15 },
  { shape: "polygon", points: corners(0, 0, 0.8, 0, 0.8, 0.3, 0.3, 0.3, 0.3, 0.8, 0, 0.8) },
  {
    shapes: [
      { radius: 0.2, density: 4, data: "head" },
      { shape: "box", pos: [0.4, 0], size: [0.6, 0.1] },
    ],
    density: 2,
  },
];
const LINKS = [
  { kind: "rod" },
  { kind: "rope", at_a: [0.1, 0] },
  { kind: "spring", at_b: [0, 0.1] },
  { kind: "hinge", limits: { lower: -0.5, upper: 1 }, motor_speed: 2, max_motor_force: 3 },
  { kind: "weld" },
  { kind: "slider", axis: [1, 1], limits: { lower: -1, upper: 1 } },
  { kind: "wheel", motor_speed: -5, max_motor_force: 1 },
];
const LINK_EDITS = [{ length: 1 }, { motor_speed: -1, max_motor_force: 4 }, { limits: false }, { at_a: [0, 0.1] }];

const solid = (random, shape) => ({ ...shape, pos: place(random), angle: random.real(-3, 3) });

const softBodies = (random) => [
  { cmd: "rope", from: place(random), to: [0, 5], pin: ["to"], segments: 5 },
  { cmd: "cloth", pos: place(random), size: [1, 0.5], columns: 3, rows: 3, radius: 0.1, break_force: 20 },
  { cmd: "blob", pos: [random.real(-2, 2), 4], radius: 0.6, segments: 10 },
];

/** A pair of bodies for each kind of link, and each soft body. */
function menagerie(random) {
  const pairs = LINKS.flatMap((link, i) => {
    const [a, b] = [`${link.kind} a`, `${link.kind} b`];
    const first = { ...solid(random, SHAPES[i % SHAPES.length]), name: a };
    const second = { ...ball(random), pos: [first.pos[0], first.pos[1] + 0.5], name: b };
    return [
      { cmd: "add", bodies: [first, second] },
      { cmd: "link", a, b, ...link },
    ];
  });
  return [...pairs, ...softBodies(random)];
}

/** Some fail, as by naming what is gone. */
function randomCommand(random) {
  const body = random.whole(3, 30);
  const other = random.whole(3, 30);
  const traits = [
    { type: "static" },
    { type: "dynamic" },
    { sensor: true },
    { radius: 0.3 },
    { mass: 50 },
    { mass: 0 },
    { group: -1 },
    { inertia: 0.2, center_of_mass: [0.05, 0] },
    { shapes: [{ radius: 0.2 }, { radius: 0.3, pos: [0.2, 0], sensor: true, data: 1 }] },
  ];
  return random.pick([
    () => balls(random, random.pick([1, 1, 20])),
    () => ({ cmd: "add", ...ball(random), shape: "particle", temporary: true, vel: [random.real(-90, 90), 0] }),
    () => ({ cmd: "add", ...solid(random, random.pick(SHAPES)) }),
    () => random.pick(softBodies(random)),
    () => ({ cmd: "remove", body }),
    () => ({ cmd: "remove", link: random.whole(1, 40) }),
    () => ({ cmd: "set", link: random.whole(1, LINKS.length), ...random.pick(LINK_EDITS) }),
    () => ({ cmd: "explode", pos: place(random), radius: 2, impulse: random.real(-1, 2) }),
    () => ({ cmd: "push", body, impulse: place(random) }),
    () => ({ cmd: "set", body, ...random.pick([...traits, { pos: place(random) }, { name: `"${other}"` }]) }),
    () => ({ cmd: "link", a: body, b: other, ...random.pick(LINKS), break_force: 80 }),
    () => ({ cmd: "grab", body, to: place(random) }),
    () => ({ cmd: "move", grab: random.whole(1, 5), to: place(random) }),
    () => ({ cmd: "release", grab: random.whole(1, 5) }),
    () => ({ cmd: "move", body: "press", to: [0, random.real(2, 7)], ticks: 40 }),
  ])();
}

function randomScript(random, ticks) {
  const script = [];
  for (let left = ticks; left > 0; left -= script.at(-1).ticks) {
    for (let count = random.whole(0, 3); count > 0; count--) script.push(randomCommand(random));
    script.push({ cmd: "step", ticks: Math.min(left, random.whole(1, 50)), dt: random.pick([1 / 60, 1 / 60, 0.01]) });
  }
  return script;
}

/** What the world is doing at the cut. Each ends with a tick, which is what rewind returns to. */
const lastActs = {
  "at any tick": (random) => randomScript(random, random.whole(1, 120)),
  "in a crush": (random) => [
    balls(random, 40),
    { cmd: "move", body: "press", to: [0, 0.8], ticks: 60 },
    { cmd: "step", ticks: random.whole(45, 70) },
  ],
  "in a grab": (random) => [
    { cmd: "add", name: "held", ...ball(random) },
    { cmd: "grab", body: "held", to: [0, 0] },
    { cmd: "step", ticks: random.whole(1, 20) },
  ],
  asleep: () => [
    { cmd: "load", scene: setup(new Random(1), 3) },
    { cmd: "step", until: "asleep", ticks: 3000 },
    { cmd: "step", ticks: 7 },
  ],
};

function setup(random, count) {
  return [
    { cmd: "configure", bounds: { min: [-3, 0], max: [3, 8] }, air_drag: 0.5 },
    { cmd: "add", name: "press", shape: "box", type: "kinematic", size: [6, 1], pos: [0, 6] },
    { cmd: "add", shape: "chain", points: [-3, -2, -1].map((x) => [x, -x / 3]) },
    balls(random, count),
  ];
}

/** The clients take turns. @returns {Promise<object>} The last reply. */
async function play(clients, world, script) {
  let reply;
  for (const [index, command] of script.entries()) {
    reply = await clients[index % clients.length].send({ ...command, world });
  }
  assert.ok(reply.ok, JSON.stringify(reply));
  return reply;
}

/** While the clock runs, clients send at once, some of it for later ticks, and one of them leaves. */
async function playLive(server, clients, random) {
  const leaver = await connectTcp(server);
  await leaver.ok({ cmd: "use", world: "w" }, { cmd: "subscribe" }, { cmd: "grab", body: 3 }, { cmd: "resume" });
  for (let round = 0; round < 8; round++) {
    const { tick } = await leaver.event("snapshot");
    const sent = [leaver, ...clients].map((client) => client.send({ ...randomCommand(random), world: "w" }));
    await Promise.all(sent);
    await leaver.ok({ cmd: "push", body: 4, impulse: place(random), at_tick: tick + random.whole(0, 4) });
  }
  leaver.socket.end(toLines([{ cmd: "unsubscribe" }]));
  await leaver.closed();
  await play(clients, "w", [{ cmd: "step", ticks: 5 }]);
}

for (let seed = 1; seed <= SEEDS; seed++) {
  const [moment, lastAct] = Object.entries(lastActs)[seed % 4];

  test(`seed ${seed}, cut ${moment}: save, fork, rewind and replay all go on the same`, async (t) => {
    const random = new Random(seed);
    const directory = await temporaryDirectory(t);
    const server = await serve(t, ["--record", directory]);
    const clients = [await connectTcp(server), await connectWebSocket(server), await connectTcp(server)];
    const start = [...setup(random, 12), ...menagerie(random)];
    await clients[0].ok({ cmd: "create", world: "w", paused: true, history: 60, scene: start });
    await playLive(server, clients, random);
    await play(clients, "w", randomScript(random, random.whole(1, 200)));
    const cut = await play(clients, "w", lastAct(random));
    const { scene } = await clients[0].ok({ cmd: "fork", as: "copy" }, { cmd: "fork", as: "freed" }, { cmd: "save" });
    if (moment === "asleep") assert.ok(cut.asleep);
    if (moment === "in a grab") assert.ok(scene.grabs.length > 0);

    const future = randomScript(random, TICKS_AFTER);
    const straight = await play(clients, "w", future);
    assert.equal(straight.tick, cut.tick + TICKS_AFTER);
    assert.equal((await play(clients, "copy", future)).hash, straight.hash, "fork");
    const { stdout } = await orrery(["run", "-"], { input: toLines([{ cmd: "load", scene }, ...future]) });
    assert.equal(parseLines(stdout).at(-1).hash, straight.hash, "save and load");

    // A rewind ends clients' grabs, so it is compared with a world where they were released at the cut.
    const releases = scene.grabs.map(({ id }) => ({ cmd: "release", grab: id }));
    const freed = releases.length > 0 ? await play(clients, "freed", [...releases, ...future]) : straight;
    const redone = await play(clients, "w", [{ cmd: "rewind", tick: cut.tick }, ...future]);
    assert.equal(redone.hash, freed.hash, "rewind and redo");

    await clients[0].ok({ cmd: "destroy" });
    await server.stop();
    const recording = await recordingOf(directory, "w");
    assert.ok((await readRecords(recording)).some(({ hash }) => hash === straight.hash));
    const replay = await orrery(["replay", recording]);
    assert.deepEqual([replay.status, replay.stderr], [0, ""]);
    assert.match(replay.stdout, new RegExp(`ends at tick ${redone.tick} with hash ${redone.hash}`));
  });
}

test("replay names the first tick that differs, or says that physics does", async (t) => {
  const directory = await temporaryDirectory(t);
  const server = await serve(t, ["--record", directory, "--scene", "demo", "--paused"]);
  const client = await connectTcp(server);
  await client.ok({ cmd: "step", ticks: 70 }, { cmd: "push", body: 1, impulse: [1, 0] }, { cmd: "step", ticks: 200 });
  await server.stop();
  const recording = await recordingOf(directory, "main");

  await editRecords(recording, (records) => (records.find(({ command }) => command).command.impulse = [2, 0]));
  const altered = await orrery(["replay", recording]);
  assert.equal(altered.status, 1);
  assert.match(altered.stdout, /^tick 120 differs; tick 60 was the last/);

  await editRecords(recording, ([checkpoint]) => (checkpoint.physics = 0));
  const older = await orrery(["replay", recording]);
  assert.equal(older.status, 1);
  assert.match(older.stdout, /^physics differs/);
});
