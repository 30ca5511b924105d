// Gears, pulleys, motors, springs and travel, through the commands, events, scenes and logs of a real server.
import assert from "node:assert/strict";
import test from "node:test";

import {
  assertNear,
  connectTcp,
  listening,
  ORRERY,
  orrery,
  Program,
  recordingOf,
  serve,
  temporaryDirectory,
} from "./support/index.js";

const G = 9.81;
const SPACE = { cmd: "configure", bounds: false, gravity: [0, 0] };
const step = (ticks) => ({ cmd: "step", ticks });
const linkOf = async (client, link) => (await client.ok({ cmd: "get", link })).link;
const bodyOf = async (client, body) => (await client.ok({ cmd: "get", body })).body;
const hashOf = async (client) => (await client.ok({ cmd: "stats" })).hash;

/** A disc of 1 kg m2, and a hinge of the same name at its centre. */
const axle = (name, x, fields) => [
  { cmd: "add", name, pos: [x, 0], mass: 1, inertia: 1 },
  { cmd: "link", name, kind: "hinge", a: name, anchor: [x, 0], ...fields },
];
const TRAIN = [
  ...axle("in", 0, { motor_speed: 10, max_motor_force: 1e5 }),
  ...axle("out", 3),
  { cmd: "link", name: "mesh", kind: "gear", link_a: "in", link_b: "out", ratio: 2 },
];
const MACHINE = [
  ...TRAIN,
  ...axle("clock", 6, { stiffness: 3, damping: 0.1, target: 8, limits: { lower: -1, upper: 11 } }),
  { cmd: "add", bodies: [{ name: "left", pos: [10, 0], vel: [0, -0.5] }, { name: "right", pos: [14, 0] }] }, // prettier-ignore
  { cmd: "link", kind: "pulley", a: "left", b: "right", over_a: [10, 9], over_b: [14, 9], ratio: 3 },
  { cmd: "link", kind: "motor", a: "right", spin: 2, max_torque: 1, max_force: 0.1, axis: [1, 0] },
];

async function start(t, ...commands) {
  const client = await connectTcp(await serve(t, ["--paused"]));
  await client.ok(SPACE, ...commands);
  return client;
}

test("a gear couples hinges and sliders, takes a new ratio as they stand, and goes with either link", async (t) => {
  const client = await start(t, ...TRAIN, { cmd: "add", name: "rack", shape: "box", pos: [0, 5] });
  await client.ok({ cmd: "link", name: "rail", kind: "slider", a: "rack", anchor: [0, 5] });
  const { link } = await client.ok({ cmd: "link", kind: "gear", link_a: "rail", link_b: "out", ratio: 0.5 });
  await client.ok(step(120));
  assertNear((await linkOf(client, "out")).travel, -10, 0.05);
  assertNear((await linkOf(client, "rail")).travel, 5, 0.03);
  await client.ok({ cmd: "set", link: "mesh", ratio: -1 }, step(60));
  assertNear((await linkOf(client, "out")).travel, 0, 0.1);
  await client.ok({ cmd: "expect", link: "mesh", field: "link_b", equals: 2 });

  await client.ok({ cmd: "subscribe", rate: 0 }, { cmd: "remove", body: "out" });
  assert.deepEqual((await client.event("change")).removed.links, [2, 3, link]);
  await client.ok({ cmd: "link", name: "mesh", a: "in", b: "rack" });
});

test("a gear takes only hinges and sliders, and a batch that fails brings it back", async (t) => {
  const client = await start(t, ...TRAIN, { cmd: "link", name: "rod", a: "in", b: "out" }, step(50));
  const { error } = await client.send({ cmd: "link", kind: "gear", link_a: "in", link_b: "rod" });
  assert.deepEqual([error.code, error.field], ["bad_value", "link_b"]);
  assert.match((await client.send({ cmd: "link", link_a: "in", link_b: "out" })).error.message, /that is for: gear/);
  const before = [await hashOf(client), await linkOf(client, "mesh"), await linkOf(client, "in")];
  const commands = [
    { cmd: "set", link: "mesh", ratio: 7 },
    { cmd: "set", link: "in", angle: 3 },
    { cmd: "set", body: "in", angle: -1 },
    { cmd: "remove", link: "in" },
    { cmd: "get", link: "mesh" },
  ];
  assert.equal((await client.send({ cmd: "batch", commands })).error.code, "not_found");
  assert.deepEqual([await hashOf(client), await linkOf(client, "mesh"), await linkOf(client, "in")], before);
});

test("a gear between two links of one body rolls it along, and what get gives makes it again", async (t) => {
  const client = await start(t, { cmd: "add", bodies: [{ name: "wheel" }, { name: "hub" }] });
  await client.ok({ cmd: "link", kind: "slider", a: "hub", anchor: [0, 0] });
  await client.ok({ cmd: "link", kind: "hinge", a: "wheel", b: "hub", motor_speed: 2, max_motor_force: 99 });
  await client.ok({ cmd: "link", kind: "gear", link_a: 1, link_b: 2, ratio: -0.5 });
  const gear = await linkOf(client, 3);
  await client.ok({ cmd: "remove", link: 3 }, { cmd: "link", links: [gear] });
  assert.deepEqual(await linkOf(client, 4), { ...gear, id: 4 });
  await client.ok(step(60));
  assertNear((await bodyOf(client, "wheel")).vel[0], 1, 0.01);
});

test("a gear goes with a link that breaks", async (t) => {
  const client = await start(t, ...TRAIN, { cmd: "set", link: "out", break_force: 5 });
  await client.ok({ cmd: "force", body: "out", force: [0, 50] }, { cmd: "subscribe", rate: 0, events: ["break"] });
  await client.ok(step(5));
  assert.deepEqual((await client.event("change")).removed.links, [2, 3]);
  assert.equal((await client.event("break")).link, 2);
  assert.equal((await client.send({ cmd: "get", link: "mesh" })).error.code, "not_found");
});

test("a player gears only links that it may act on", async (t) => {
  const ORRERY_TOKENS = "play ann-0123456789abcdef; play bob-0123456789abcdef; admin root-0123456789abcdef";
  const server = await serve(t, ["--paused"], { ORRERY_TOKENS });
  const [ann, bob, root] = await Promise.all([0, 1, 2].map(() => connectTcp(server)));
  for (const [name, client] of Object.entries({ ann, bob, root })) {
    await client.ok({ cmd: "hello", token: `${name}-0123456789abcdef` });
  }
  // Both geared bodies are free, but one is hinged to a body of Bob's.
  await root.ok(SPACE, ...axle("free", 0), { cmd: "add", name: "wheel", pos: [3, 0] });
  await bob.ok({ cmd: "add", name: "frame", pos: [3, 2] });
  await bob.ok({ cmd: "link", name: "his", kind: "hinge", a: "frame", b: "wheel" });
  const gear = { cmd: "link", kind: "gear", link_a: "free", link_b: "his" };
  const { error } = await ann.send(gear);
  assert.deepEqual([error.code, error.field], ["forbidden", "link_b"]);
  const { link } = await bob.ok(gear);
  assert.equal((await ann.send({ cmd: "set", link, ratio: 9 })).error.code, "forbidden");
  assert.equal((await ann.send({ cmd: "remove", link })).error.code, "forbidden");
  await bob.ok({ cmd: "remove", link });
});

test("a pulley is Atwood's machine, and set pays out its line", async (t) => {
  const bodies = [1, 3].map((mass) => ({ pos: [2 * mass, 0], mass }));
  const client = await start(t, { cmd: "configure", gravity: [0, -G] }, { cmd: "add", bodies });
  await client.ok({ cmd: "link", kind: "pulley", a: 1, b: 2, over_a: [2, 20], over_b: [6, 10] }, step(60));
  assert.equal((await linkOf(client, 1)).length, 30);
  assertNear((await bodyOf(client, 1)).vel[1], G / 2, 0.03);
  await client.ok({ cmd: "set", link: 1, length: 99 }, step(30));
  assertNear((await bodyOf(client, 1)).vel[1], 0, 0.03);
});

test("a motor is friction, drives at its strength, and grips along an axis that turns with its body", async (t) => {
  const client = await start(t, { cmd: "add", pos: [5, 3], vel: [4, 0], spin: 2, mass: 1, inertia: 1 });
  await client.ok({ cmd: "link", kind: "motor", a: 1, anchor: [0, 0], max_force: 2, max_torque: 1 }, step(60));
  const motion = async () => bodyOf(client, 1).then(({ vel, spin }) => [...vel, spin]);
  const assertMotion = async (wanted) => (await motion()).forEach((value, i) => assertNear(value, wanted[i], 0.02));
  await assertMotion([2, 0, 1]);
  await client.ok({ cmd: "set", link: 1, vel: [2, null] }, { cmd: "set", link: 1, vel: [null, 3], spin: -9 }, step(60));
  await assertMotion([2, 2, 0]);

  await client.ok({ cmd: "set", body: 1, angle: Math.PI / 2, spin: 0 });
  await client.ok({ cmd: "set", link: 1, vel: [0, 0], spin: 0, max_force: 100, axis: [null, 1] }, step(10));
  await assertMotion([0, 2, 0]);
  assert.deepEqual((await linkOf(client, 1)).axis, [0, 1]);
  await client.ok({ cmd: "set", link: 1, axis: false }, step(10));
  await assertMotion([0, 0, 0]);
  assert.equal((await linkOf(client, 1)).axis, undefined);
});

test("a motor drives b against a, and the two keep their momentum", async (t) => {
  const client = await start(t, { cmd: "add", bodies: [{ mass: 3 }, { pos: [2, 0], mass: 1 }] });
  await client.ok({ cmd: "link", kind: "motor", a: 1, b: 2, vel: [4, 0], max_force: 50 }, step(30));
  assertNear((await bodyOf(client, 1)).vel[0], -1, 0.01);
  assertNear((await bodyOf(client, 2)).vel[0], 3, 0.01);
});

test("a hinge, slider or weld has no spring until it is given one, and false takes it away", async (t) => {
  const client = await start(t, { cmd: "add" });
  const springOf = async (link) =>
    linkOf(client, link).then(({ frequency, stiffness, damping }) => [frequency, stiffness, damping]);
  for (const kind of ["hinge", "slider", "weld"]) {
    const { link } = await client.ok({ cmd: "link", kind, a: 1, anchor: [0, 0] });
    const [plain, hash] = [await linkOf(client, link), await hashOf(client)];
    assert.deepEqual(await springOf(link), [undefined, undefined, undefined]);
    for (const [fields, shown] of [
      [{ frequency: 2 }, [2, undefined, 0.5]],
      [{ stiffness: 7, damping: 1 }, [undefined, 7, 1]],
      [{ frequency: 3 }, [3, undefined, 1]],
    ]) {
      await client.ok({ cmd: "set", link, ...fields });
      assert.deepEqual(await springOf(link), shown);
      assert.notEqual(await hashOf(client), hash);
    }
    await client.ok({ cmd: "set", link, frequency: false });
    assert.deepEqual([await linkOf(client, link), await hashOf(client)], [plain, hash]);
  }
});

test("a spring rings at its frequency about its target, and gives by its stiffness", async (t) => {
  const client = await start(t, ...axle("clock", 0, { frequency: 0.5, damping: 0, target: 4 }), step(60));
  assertNear((await linkOf(client, "clock")).travel, 8, 0.2);

  for (const [index, kind] of ["slider", "wheel", "spring", "weld"].entries()) {
    const pos = [0, 10 * (index + 1)];
    const { body } = await client.ok({ cmd: "add", pos, mass: 2, force: [10, 0] });
    const own = { slider: {}, wheel: { axis: [1, 0] }, spring: { anchor: [-1, pos[1]] }, weld: {} }[kind];
    await client.ok({ cmd: "link", kind, a: body, anchor: pos, stiffness: 50, damping: 1, ...own });
    if (kind === "weld") await client.ok({ cmd: "force", body, force: [0, 0], torque: 10 });
    await client.ok(step(240));
    const { pos: [x], angle } = await bodyOf(client, body); // prettier-ignore
    assertNear(kind === "weld" ? angle : x, 0.2, 0.005);
  }
});

test("a hinge counts its turns up to a limit of many, and link takes them back from what get gives", async (t) => {
  const winch = { motor_speed: 10, max_motor_force: 1e4, limits: { lower: -1, upper: 30 } };
  const client = await start(t, ...axle("winch", 0, winch), step(120));
  const { id, force, asleep, ...given } = await linkOf(client, "winch");
  assertNear(given.travel, 20, 0.05);
  assertNear(given.travel_speed, 10, 1e-3);
  await client.ok({ cmd: "remove", link: id }, { cmd: "link", ...given });
  await client.ok({ cmd: "remove", link: "winch" }, { cmd: "link", links: [{ id, force, asleep, ...given }] });
  assertNear((await linkOf(client, "winch")).travel, given.travel, 1e-6);
  await client.ok(step(120), { cmd: "expect", link: "winch", field: "travel", equals: 30, within: 0.01 });
});

test("a machine is saved exactly, is the same without its solver section, and follows edits by hand", async (t) => {
  const client = await start(t, ...MACHINE, step(100));
  const { scene } = await client.ok({ cmd: "save" });
  const { links } = await client.ok({ cmd: "snapshot" });
  const { hash } = await client.ok(step(60));
  assert.equal((await client.ok({ cmd: "load", scene })).inexact, undefined);
  assert.equal((await client.ok(step(60))).hash, hash);

  await client.ok({ cmd: "load", scene: { ...scene, solver: undefined } });
  for (const link of links) {
    const loaded = await linkOf(client, link.id);
    assertNear(loaded.travel ?? 0, link.travel ?? 0, 1e-5);
    assert.deepEqual({ ...loaded, travel: 0, force: 0 }, { ...link, travel: 0, force: 0 });
  }
  for (const [index, edit] of [
    [0, { travel: links[0].travel + 2 * Math.PI }],
    [1, { frequency: 2 }],
    [2, { ratio: 5 }],
    [5, { axis: undefined }],
  ]) {
    const edited = { ...scene, links: scene.links.map((link, i) => (i === index ? { ...link, ...edit } : link)) };
    assert.match((await client.ok({ cmd: "load", scene: edited })).inexact, /edited/);
    const [[field, value]] = Object.entries(edit);
    const loaded = (await linkOf(client, index + 1))[field];
    assert.ok(loaded === value || Math.abs(loaded - value) < 1e-5, `${field} is ${loaded}`);
  }
});

test("a scene that uses nothing of these is saved with none of their fields", async (t) => {
  const client = await start(t, { cmd: "add", spin: 1 });
  for (const kind of ["hinge", "slider", "wheel"]) await client.ok({ cmd: "link", kind, a: 1, anchor: [0, 0] });
  const { links } = (await client.ok({ cmd: "save" })).scene;
  assert.doesNotMatch(JSON.stringify(links), /travel|target|stiffness|ratio/);
  assert.doesNotMatch(JSON.stringify(links.slice(0, 2)), /frequency|damping/);
});

test("a machine and its edits are rewound, recovered after a crash and replayed", async (t) => {
  const [data, record] = [await temporaryDirectory(t), await temporaryDirectory(t)];
  const play = [
    SPACE,
    { cmd: "configure", history: 10 },
    { cmd: "batch", commands: MACHINE },
    { cmd: "set", link: "mesh", ratio: -3, at_tick: 20 },
    { cmd: "set", link: "clock", frequency: false, at_tick: 70 },
    step(65),
    { cmd: "set", link: 6, vel: [1, null], axis: false },
    { cmd: "link", kind: "gear", link_a: "clock", link_b: "out", ratio: 0.1 },
    step(30),
  ];
  const first = new Program(ORRERY, ["serve", "--port", 0, "--paused", "--data", data]);
  t.after(() => first.stop("SIGKILL"));
  const builder = await connectTcp(await listening(first));
  const { hash, tick } = await builder.ok(...play);
  await first.stop("SIGKILL");
  assert.equal(await hashOf(await connectTcp(await serve(t, ["--paused", "--data", data]))), hash);

  const recorder = await serve(t, ["--paused", "--record", record]);
  const client = await connectTcp(recorder);
  await client.ok(...play, step(20), { cmd: "remove", link: "out" }, { cmd: "rewind", tick });
  assert.equal(await hashOf(client), hash);
  await recorder.stop();
  assert.match((await orrery(["replay", await recordingOf(record, "main")])).stdout, /^the same in/);
});

// A million tonnes under 10,000,000 m/s2 weigh 1e16 N.
test("a scene that has passed through JavaScript loads exactly, however great the force on a link", async (t) => {
  const client = await start(t, { cmd: "configure", gravity: [0, -1e4] });
  await client.ok({ cmd: "add", mass: 1e9, gravity_scale: 1000 }, { cmd: "link", a: 1, anchor: [0, 1] }, step(2));
  assert.equal((await linkOf(client, 1)).force, 1e15);
  const { scene } = await client.ok({ cmd: "save" });
  assert.equal((await client.ok({ cmd: "load", scene })).inexact, undefined);
});
