import assert from "node:assert/strict";
import { test } from "node:test";

import { connectTcp, eventually, orrery, serve, temporaryFile, toLines } from "../e2e/support/index.js";
import { HEIGHT, openScreen, WIDTH } from "./screen.js";

const RED = "#ff0000";
const data = { color: RED };
const ROOM = { cmd: "configure", gravity: [0, 0], bounds: { min: [-8, 0], max: [8, 9] } };
const BALL = { cmd: "add", pos: [0, 4], radius: 1, data };

/** The bounds fill nine tenths of the window's width. */
function pixelAt([x, y]) {
  const scale = (0.9 * WIDTH) / 16;
  return [WIDTH / 2 + x * scale, HEIGHT / 2 - (y - 4.5) * scale].map(Math.round);
}

function showsRed(screen, { at = [], notAt = [] }) {
  return eventually(`red at ${JSON.stringify(at)} and not at ${JSON.stringify(notAt)}`, async () => {
    const colourOf = await screen.shot();
    const isRed = (point) => colourOf(pixelAt(point)) === RED;
    return at.every(isRed) && !notAt.some(isRed);
  });
}

async function viewServed(t, commands) {
  const server = await serve(t);
  const client = await connectTcp(server);
  await client.ok({ cmd: "create", world: "shown" }, ROOM, ...commands);
  const screen = await openScreen(t);
  const viewer = await screen.view(["--port", server.port, "--world", "shown"], /^Orrery: shown/);
  return { client, screen, viewer };
}

async function viewScript(t, commands) {
  const screen = await openScreen(t);
  await screen.view(["--scene", await temporaryFile(t, toLines(commands))], /script.jsonl/);
  return screen;
}

const MAP_WITH_NO_TILESET = '<map tilewidth="8" tileheight="8"><tileset firstgid="1" source="b.tsx"/></map>';

async function drag(screen, from, to) {
  await screen.xdotool("mousemove", ...pixelAt(from), "mousedown", 1, "mousemove", ...pixelAt(to));
}

test("it opens on the scene rope, and obeys Space, R, N and Q", async (t) => {
  const screen = await openScreen(t);
  const viewer = await screen.view([], /^Orrery: rope$/);
  for (const [key, title] of [
    ["space", /paused/],
    ["r", /paused at tick 0\)/],
    ["n", /paused at tick 1\)/],
    ["space", /^Orrery: rope$/],
  ]) {
    await screen.xdotool("key", key);
    await screen.titled(title);
  }
  await screen.xdotool("key", "q");
  assert.equal((await viewer.exited()).status, 0);
});

test("it draws each shape at its angle", async (t) => {
  const upright = { type: "static", angle: Math.PI / 2, data };
  const points = (...coordinates) => coordinates.flatMap((x, i) => (i % 2 ? [] : [[x, coordinates[i + 1]]]));
  const bodies = [
    { ...upright, shape: "box", pos: [-6, 6], size: [3, 0.5] },
    { ...upright, shape: "capsule", pos: [-3, 6], length: 2, radius: 0.3 },
    { ...upright, shape: "segment", pos: [0, 6], points: points(-1.5, 0, 1.5, 0), radius: 0.1 },
    { ...upright, shape: "polygon", pos: [4, 5], points: points(0, 0, 2, -1, 0.8, 0, 2, 1) },
    { ...upright, shape: "chain", pos: [-4, 1], points: points(0, 0, 2, 0, 2, 2), loop: true, radius: 0.1 },
    { ...upright, type: "dynamic", pos: [0, 2], radius: 1 },
    { shape: "particle", pos: [4, 1.8], radius: 0.3, data },
  ];
  await showsRed(await viewScript(t, [ROOM, { cmd: "add", bodies }]), {
    at: points(-6, 7.2, -3, 7.2, 0, 7.2, 4, 5.5, -5, 2, 0.5, 2, 4, 2),
    // Where the first three would be if level, the polygon's notch, the chain's inside, and the circle's spoke.
    notAt: points(-4.8, 6, -1.8, 6, 1.2, 6, 4, 6.5, -4.5, 2.5, 0, 2.5),
  });
});

test("it draws a compound's shapes in their places, leaves holes open, and follows a static one's edits", async (t) => {
  const square = (half) => [[-half, -half], [half, -half], [half, half], [-half, half]]; // prettier-ignore
  const shapes = [
    { shape: "polygon", pos: [2, 0], points: square(1), holes: [square(0.5)] },
    { shape: "box", size: [2, 0.4], angle: Math.PI / 2, pos: [-1, 0] },
    { pos: [-2, 0], radius: 0.4, sensor: true },
    { pos: [0, 0], radius: 0.4, data: { color: "#0000ff" } },
  ];
  const turned = { cmd: "add", angle: Math.PI / 2, shapes, data };
  const { client, screen } = await viewServed(t, [
    { cmd: "pause" },
    { ...turned, pos: [-4, 4] },
    { ...turned, pos: [4, 4], type: "static" },
  ]);
  // The frame's rim and the bar's end; then the hole, the sensor and the blue circle.
  const around = (x) => ({ at: [[x + 0.75, 6], [x + 0.8, 3]], notAt: [[x, 6], [x + 0.2, 2], [x + 0.2, 4]] }); // prettier-ignore
  await showsRed(screen, around(-4));
  await showsRed(screen, around(4));
  await client.ok({ cmd: "set", body: 2, pos: [0, 4] });
  await showsRed(screen, { at: around(0).at, notAt: around(4).at });
  await screen.xdotool("mousemove", ...pixelAt([0, 1]), "mousedown", 3, "mousemove", ...pixelAt([2, 1]), "mouseup", 3);
  await showsRed(screen, { at: around(2).at, notAt: around(0).at });
  await client.ok({ cmd: "remove", body: 2 });
  await showsRed(screen, { at: around(-2).at, notAt: around(2).at });
});

test("it fills a blob, which the mouse grabs by its inside, and marks a hinge at its point", async (t) => {
  const { client, screen } = await viewServed(t, [
    { cmd: "pause" },
    { cmd: "add", shape: "box", pos: [4, 4], size: [4, 2], data },
    { cmd: "link", kind: "hinge", a: 1, anchor: [5, 4.5] },
    { cmd: "blob", pos: [-4, 4], radius: 2, data },
  ]);
  await showsRed(screen, { at: [[-4, 4], [4, 4]], notAt: [[5, 4.5]] }); // prettier-ignore
  await drag(screen, [-3.5, 4], [-3, 4]);
  const held = await eventually("a grab", async () => (await client.ok({ cmd: "snapshot" })).grabs[0]);
  assert.ok((await client.ok({ cmd: "get", body: held.body })).body.pos[0] > -2.5);
});

test("it runs a pulley's line over its points, and marks a motor on its body", async (t) => {
  const { screen } = await viewServed(t, [
    { cmd: "pause" },
    { cmd: "add", type: "static", shapes: [{ shape: "box", size: [15, 8] }], pos: [0, 4.5], data },
    { cmd: "add", bodies: [-4, 4].map((x) => ({ pos: [x, 2], radius: 1, data })) },
    { cmd: "link", kind: "pulley", a: 2, b: 3, over_a: [-4, 7], over_b: [4, 7] },
    { cmd: "link", kind: "motor", a: 2, anchor: [0, 5], at_a: [0, -0.5] },
  ]);
  await showsRed(screen, { at: [[0, 2], [0, 5], [-2, 3.25]], notAt: [[0, 7], [-4, 5], [4, 5], [-4, 1.5]] }); // prettier-ignore
});

test("the mouse drags a body in a scene, and R puts it back", async (t) => {
  const screen = await viewScript(t, [ROOM, { ...BALL, fixed_rotation: true }]);
  await drag(screen, [0, 4], [4, 6]);
  await showsRed(screen, { at: [[3.5, 6.5]], notAt: [[-0.5, 4.5]] });
  await screen.xdotool("mouseup", 1, "key", "r");
  await showsRed(screen, { at: [[-0.5, 4.5]], notAt: [[3.5, 6.5]] });
});

test("the mouse grabs, drags and releases a body on a server", async (t) => {
  const { client, screen } = await viewServed(t, [BALL]);
  await drag(screen, [0, 4], [4, 6]);
  await eventually("the ball to arrive", async () => {
    const [x, y] = (await client.ok({ cmd: "get", body: 1 })).body.pos;
    return Math.hypot(x - 4, y - 6) < 0.05;
  });
  await screen.xdotool("mouseup", 1);
  await eventually("the grab to end", async () => (await client.ok({ cmd: "snapshot" })).grabs.length === 0);
});

test("it follows what another client does, until the world is destroyed", async (t) => {
  const { client, screen, viewer } = await viewServed(t, [{ cmd: "pause" }]);
  await client.ok({ ...BALL, vel: [4, 0] });
  await showsRed(screen, { at: [[0, 4.5]] });
  await client.ok({ cmd: "step", ticks: 60 });
  await showsRed(screen, { at: [[4, 4.5]], notAt: [[0, 4.5]] });
  await client.ok({ cmd: "remove", body: 1 });
  await showsRed(screen, { notAt: [[4, 4.5]] });
  await client.ok({ cmd: "destroy" });
  const { status, stderr } = await viewer.exited();
  assert.equal(status, 1);
  assert.match(stderr, /the world was destroyed/);
});

test("it shows a server the token in ORRERY_TOKEN", async (t) => {
  const token = "a-token-for-the-viewer";
  const { port } = await serve(t, [], { ORRERY_TOKENS: `watch ${token}` });
  const refused = await orrery(["view", "--port", port], { env: { SDL_VIDEODRIVER: "dummy", ORRERY_TOKEN: "" } });
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /token/);
  await (await openScreen(t)).view(["--port", port], /^Orrery: main$/, { ORRERY_TOKEN: token });
});

test("it says why it cannot begin", async (t) => {
  const { port } = await serve(t);
  for (const [flags, expectedStatus, complaint] of [
    [["--scene", "rpoe"], 2, /"rpoe".*rope/],
    [["--scene", await temporaryFile(t, '\n{"cmd":"ad"}')], 2, /script\.jsonl:2: .*"ad"/],
    [["--scene", await temporaryFile(t, MAP_WITH_NO_TILESET, "a.tmx")], 2, /a\.tmx: cannot read the tileset .*b\.tsx/],
    [["--scene", "rope", "--port", port], 2, /--scene runs here/],
    [["--port", "http"], 2, /--port takes a number/],
    [["--port", port, "--world", 'a"b'], 2, /--world takes/],
    [["--port", port, "--world", "nowhere"], 1, /no world "nowhere"/],
  ]) {
    const { status, stderr } = await orrery(["view", ...flags], { env: { SDL_VIDEODRIVER: "dummy" } });
    assert.equal(status, expectedStatus, stderr);
    assert.match(stderr, complaint);
  }
});
