// What `orrery import` makes of tile layers.
import assert from "node:assert/strict";
import test from "node:test";
import { deflateSync, gzipSync } from "node:zlib";

import { assertNear, orrery, parseLines, Random, step, temporaryFile, toLines } from "./support/index.js";
import {
  areaOf,
  covers,
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  importBoth,
  importFile,
  mapOf,
  outlinesOf,
  pointsOf,
  propertiesOf,
  tileLayer,
  tilesetOf,
  writeMap,
} from "./support/maps.js";

const WHOLE = ["--layer", "Ground"];
const FULL = [{ width: 10, height: 10 }];
const RISE = [{ polygon: pointsOf([0, 10], [10, 0], [10, 10]) }];

const grid = (width, height, at) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (__, x) => at(x, y)));
const mapOfRows = (rows, tilesets = [], layer = {}) =>
  mapOf([tileLayer(rows, layer)], { height: rows.length, tilesets });
const bytesOf = (gids) => Buffer.from(Uint32Array.from(gids).buffer);

/** Runs commands on a scene, and returns their replies. */
async function play(t, scene, commands) {
  const path = await temporaryFile(t, scene, "scene.json");
  const { status, stdout, stderr } = await orrery(["run", "--scene", path, "-"], { input: toLines(commands) });
  assert.equal(status, 0, stderr);
  return parseLines(stdout);
}

test("every encoding gives the same scene", async (t) => {
  const rows = grid(3, 2, (x, y) => (x < y + 1 ? 0 : 1 + FLIP_X));
  const bytes = bytesOf(rows.flat());
  const zstdRawBlock = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 24, 24 * 8 + 1, 0, 0]), bytes]);
  const packed = { "": bytes, zlib: deflateSync(bytes), gzip: gzipSync(bytes), zstd: zstdRawBlock };
  const { text, bodies } = await importBoth(t, mapOfRows(rows), { flags: WHOLE });
  // prettier-ignore
  assert.deepEqual(outlinesOf(bodies), [[[[1, 1], [2, 1], [2, 0], [3, 0], [3, 2], [1, 2]]]]);
  for (const [compression, data] of Object.entries(packed)) {
    const layer = { encoding: "base64", compression, data: data.toString("base64") };
    assert.equal((await importBoth(t, mapOfRows(rows, [], layer), { flags: WHOLE })).text, text, compression);
  }
  const withPoints = JSON.stringify(mapOfRows(rows)).replace("[0,", "[0.0,");
  assert.equal((await importFile(await writeMap(t, { a: withPoints }), WHOLE)).text, text);
  const asElements = await writeMap(t, { a: mapOfRows(rows, [], { encoding: "xml" }) });
  assert.equal((await importFile(asElements, WHOLE)).text, text);
});

test("the chunks of an infinite map merge, wherever they are", async (t) => {
  const chunks = [-2, 0].map((x) => ({ x, y: -4, width: 2, height: 2, data: [0, 0, 1, 1] }));
  const layers = [{ chunks, offsety: 5 }, { chunks: [] }].map((more) => tileLayer([[0]], { data: undefined, ...more }));
  const { bodies } = await importBoth(t, mapOf(layers, { infinite: true }), { flags: WHOLE });
  assert.deepEqual(bodies, [{ name: "Ground", type: "static", shape: "box", pos: [0, 12], size: [4, 1] }]);
});

test("a tile that is larger than the grid stands on its cell's lower left corner, under each flip", async (t) => {
  const dot = [{ x: 1, y: 3, width: 2, height: 2, ellipse: true }]; // The centre is at 2, 4 in a tile of 20 by 30.
  const tileset = tilesetOf([dot], { tilewidth: 20, tileheight: 30, tileoffset: { x: 1, y: -2 } });
  const cases = [
    [0, [2, 26]],
    [FLIP_X, [18, 26]],
    [FLIP_Y, [2, 4]],
    [FLIP_X + FLIP_Y, [18, 4]],
    [FLIP_DIAGONAL, [4, 18]],
    [FLIP_DIAGONAL + FLIP_X, [26, 18]],
    [FLIP_DIAGONAL + FLIP_Y, [4, 2]],
    [FLIP_DIAGONAL + FLIP_X + FLIP_Y + 2 ** 28, [26, 2]],
  ];
  const { bodies } = await importBoth(t, mapOfRows([cases.map(([flags]) => 1 + flags)], [tileset]));
  const expected = cases.map(([, [x, y]], i) => ({
    shape: "circle",
    pos: [(10 * i + x + 1) / 10, (y + 2) / 10],
    radius: 0.1,
  }));
  assert.deepEqual(bodies[0].shapes, expected);

  const sizeOf = async (more) =>
    (await importBoth(t, mapOfRows([[1]], [{ ...tileset, ...more }]), { flags: WHOLE })).bodies[0].size;
  assert.deepEqual(await sizeOf({}), [2, 3]);
  assert.deepEqual(await sizeOf({ tilerendersize: "grid" }), [1, 1]);
});

test("slopes and freehand shapes merge into one outline, and other properties make another body", async (t) => {
  const freehand = [{ x: 0.2, y: -0.1, width: 9.5, height: 10.3 }];
  const tileset = tilesetOf([FULL, RISE, freehand, FULL]);
  tileset.tiles[3].properties = propertiesOf({ friction: 0 });
  const rows = [
    [0, 2, 2 + FLIP_X, 0, 0, 0],
    [2, 1, 3, 3, 4, 4],
  ];
  const { bodies, stderr } = await importBoth(t, mapOfRows(rows, [tileset]));
  // prettier-ignore
  assert.deepEqual(outlinesOf([bodies[0]]), [[[[0, 0], [4, 0], [4, 1], [3, 1], [2, 2]]]]);
  const ice = { name: "Ground#2", type: "static", shape: "box", pos: [5, 0.5], size: [2, 1], friction: 0 };
  assert.deepEqual(bodies.slice(1), [ice]);
  assert.match(stderr, /took the tile layer "Ground": 8 tiles, as 2 shapes/);
});

test("merged shapes cover what the tiles do, however those overlap and cross", async (t) => {
  const SIDE = 48;
  for (const seed of [1, 2, 3]) {
    const random = new Random(seed);
    const corner = () => [random.whole(-3, 13), random.whole(-3, 13)];
    // prettier-ignore
    const square = [[0, 0], [10, 0], [10, 10], [0, 10]];
    const rings = [
      square,
      square,
      square.slice(1),
      ...Array.from({ length: 2 * seed }, () => [corner(), corner(), corner()]),
    ];
    const rows = grid(SIDE, SIDE, () => random.whole(0, rings.length));
    const tileset = tilesetOf(rings.map((ring) => [{ polygon: pointsOf(...ring) }]));
    const { bodies, text } = await importFile(await writeMap(t, { a: mapOfRows(rows, [tileset]) }));
    const outlines = outlinesOf(bodies);
    assert.ok(outlines.length < rows.flat().filter(Boolean).length / 2, `${outlines.length} shapes`);

    const points = Array.from({ length: 400 }, () => [random.real(-1, SIDE + 1), random.real(-1, SIDE + 1)]);
    const replies = await play(
      t,
      text,
      points.map((point) => ({ cmd: "query", point })),
    );
    points.forEach(([x, y], i) => {
      const near = grid(3, 3, (dx, dy) => [Math.floor(x) + dx - 1, Math.floor(SIDE - y) + dy - 1]).flat();
      const isSolid = near.some(([column, row]) => {
        const ring = rings[rows[row]?.[column] - 1];
        return ring && covers([ring], [10 * (x - column), 10 * (SIDE - y - row)]);
      });
      assert.equal(replies[i].bodies.length > 0, isSolid, `seed ${seed} at ${x}, ${y}`);
    });
  }
});

test("a map of a million tiles is few shapes", async (t) => {
  const ground = (x) => Math.round(500 + 200 * Math.sin(x / 60));
  const isCave = (x, y) => y > 800 && x % 100 > 80 && y % 100 > 80;
  const gids = Uint32Array.from({ length: 1e6 }, (_, i) => i / 1000 >= ground(i % 1000) && !isCave(i % 1000, i / 1000));
  const data = deflateSync(gids).toString("base64");
  const layer = { width: 1000, height: 1000, encoding: "base64", compression: "zlib", data };
  const { bodies } = await importFile(await writeMap(t, { a: mapOfRows([[0]], [tilesetOf([FULL])], layer) }));
  const outlines = outlinesOf(bodies);
  assert.ok(outlines.length <= 8, `${outlines.length} shapes`);
  assert.equal(areaOf(outlines), gids.filter(Boolean).length);
});

test("noise and a checkerboard keep within the engine's limits", async (t) => {
  const random = new Random(1);
  const cases = [
    { rows: grid(100, 100, () => Number(random.real(0, 1) < 0.7)), count: 1 },
    { rows: grid(290, 290, (x, y) => (x + y) % 2), count: 2 },
  ];
  for (const { rows, count } of cases) {
    const { bodies, text } = await importFile(await writeMap(t, { a: mapOfRows(rows) }), WHOLE);
    assert.deepEqual([bodies.length, areaOf(outlinesOf(bodies))], [count, rows.flat().filter(Boolean).length]);
    await play(t, text, [step()]);
  }
});

test("a character runs from one end of a level to the other, and a box slides over its seams", async (t) => {
  const [WIDTH, HEIGHT, SPEED] = [240, 48, 8];
  const random = new Random(4);
  const gentle = [{ polygon: pointsOf([0.2, 9.9], [9.8, 5], [10.1, 10.2]) }]; // These are drawn freehand.
  const upper = [{ polygon: pointsOf([0, 5], [9.7, 0.3], [10, 10], [-0.2, 10]) }];
  const hill = [0, 0, 0, 2, 3, 1, 1, 3 + FLIP_X, 2 + FLIP_X, 0];
  const tilesets = [tilesetOf([[{ x: 0.1, y: 0.2, width: 9.7, height: 9.9 }], gentle, upper])];
  // The rubble under the floor has too many points for one polygon, so the floor has seams.
  const below = (y) => (y === 1 || random.real(0, 1) < 0.5 ? 1 : 0);

  async function speedsOver(surface, body, more) {
    const rows = grid(WIDTH, HEIGHT, (x, y) => (y === 0 ? surface[x % surface.length] : below(y)));
    const { text, bodies } = await importFile(await writeMap(t, { a: mapOfRows(rows, tilesets) }));
    const floors = outlinesOf(bodies).filter(([ring]) => ring.some(([, y]) => y >= HEIGHT - 1));
    assert.ok(floors.length > 2);
    const looks = Array.from({ length: 400 }, () => [step(5), { cmd: "get", body: "a" }]).flat();
    const replies = await play(t, text, [{ cmd: "add", name: "a", vel: [SPEED, 0], ...body }, ...more, ...looks]);
    const states = replies.flatMap((reply) => (reply.body?.pos ? [reply.body] : []));
    assert.ok(states.at(-1).pos[0] > WIDTH - 1);
    return states.filter(({ pos }) => pos[0] < WIDTH - 1).map(({ vel }) => Math.hypot(...vel));
  }

  const drive = { cmd: "drive", body: "a", speed: SPEED };
  for (const shape of [
    { shape: "capsule", radius: 0.3 },
    { shape: "box", size: [0.6, 1.6] },
  ]) {
    const character = { ...shape, character: { step: 0.05 }, pos: [1, HEIGHT - 0.2] };
    for (const speed of await speedsOver(hill, character, [drive])) assertNear(speed, SPEED, 0.1 * SPEED);
  }
  for (const speed of await speedsOver([0], { shape: "box", friction: 0, pos: [1, HEIGHT - 0.5] }, [])) {
    assertNear(speed, SPEED, 0.01);
  }
});
