// What `orrery import` makes of objects and their properties. Each map is imported both as TMX and as JSON.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "./support/index.js";
import {
  areaOf,
  FLIP_X,
  importBoth,
  importFile,
  mapOf,
  objectLayer,
  outlinesOf,
  pointsOf,
  propertiesOf,
  tileLayer,
  tilesetOf,
  writeMap,
} from "./support/maps.js";

const QUARTER = 1.5707964;
const SQUARE = { width: 10, height: 10 };
const fixed = (shape, pos, more) => ({ type: "static", shape, pos, ...more });
const bodiesOf = async (t, objects, more) => (await importBoth(t, mapOf([objectLayer(objects)], more))).bodies;

test("each kind of object has its shape, and turns clockwise about its own origin", async (t) => {
  const corner = pointsOf([0, 0], [20, 0], [20, 10]);
  // prettier-ignore
  const points = [[0, 0], [2, 0], [2, -1]];
  const cases = [
    [{ width: 40, height: 20 }, fixed("box", [3, 7], { size: [4, 2] })],
    [{ width: 40, height: 20, rotation: 90 }, fixed("box", [0, 6], { angle: -QUARTER, size: [4, 2] })],
    [{ width: 20, height: 20, ellipse: true }, fixed("circle", [2, 7], { radius: 1 })],
    [{ width: 50, height: 20, capsule: true }, fixed("capsule", [3.5, 7], { radius: 1, length: 3 })],
    [{ width: 20, height: 50, capsule: true }, fixed("capsule", [2, 5.5], { angle: QUARTER, radius: 1, length: 3 })],
    [{ width: 20, height: 20, capsule: true }, fixed("circle", [2, 7], { radius: 1 })],
    [{ point: true }, fixed("particle", [1, 8])],
    [{}, fixed("particle", [1, 8])],
    [{ width: 20 }, fixed("segment", [1, 8], { points: points.slice(0, 2) })],
    [{ polygon: corner, rotation: -90 }, fixed("polygon", [1, 8], { angle: QUARTER, points })],
    [{ polyline: corner }, fixed("chain", [1, 8], { points })],
    [{ polyline: [...corner, corner[0]] }, fixed("chain", [1, 8], { loop: true, points })],
    [
      { ...SQUARE, text: { text: "a" }, properties: propertiesOf({ bodyType: "static" }) },
      fixed("box", [1.5, 7.5], { size: [1, 1] }),
    ],
  ];
  const objects = cases.map(([object]) => ({ x: 10, y: 20, ...object }));
  const expected = cases.map(([, body]) => body);
  assert.deepEqual(await bodiesOf(t, objects), expected);

  const ellipse = await bodiesOf(t, [{ width: 40, height: 20, ellipse: true }]);
  assert.deepEqual([ellipse[0].pos, ellipse[0].points.length], [[2, 9], 32]);
  assertNear(areaOf(outlinesOf(ellipse)), 2 * Math.PI, 0.05);
});

test("what cannot be a body is mended or left out, with a warning", async (t) => {
  const bow = { id: 1, polygon: pointsOf([0, 0], [30, 10], [30, 0], [0, 20]) };
  const objects = [bow, { id: 2, width: 0.001, height: 5 }, { id: 3, ...SQUARE, text: {} }];
  const { bodies, stderr } = await importBoth(t, mapOf([objectLayer(objects)]));
  assert.deepEqual([bodies.length, bodies[0].shape, bodies[0].loop], [1, "chain", true]);
  assert.match(stderr, /object 1: .*crosses itself.*\n.*object 2: .*1 mm.*left out\n.*object 3: .*text.*\n.*1 of 3/);
});

test("a tile object is aligned, scaled and flipped, with its tile's shapes", async (t) => {
  const foot = { x: 0, y: 5, width: 4, height: 5 };
  const head = { x: 4, y: 0, width: 2, height: 2, ellipse: true, properties: propertiesOf({ sensor: true }) };
  const tilesets = [
    tilesetOf([[], [foot], [foot, head]]),
    tilesetOf([], { firstgid: 11, objectalignment: "center", tileoffset: { x: 1, y: 2 } }),
    tilesetOf([], { firstgid: 21, objectalignment: "topright", fillmode: "preserve-aspect-fit" }),
    tilesetOf([], { firstgid: 31, tiles: [{ id: 4, imagewidth: 30, imageheight: 60 }] }),
  ];
  const big = { width: 20, height: 40 };
  const shapes = [
    { shape: "box", pos: [-0.3, -0.25], size: [0.4, 0.5] },
    { shape: "circle", pos: [0, 0.4], radius: 0.1, sensor: true },
  ];
  const cases = [
    [{ gid: 1, ...big }, fixed("box", [6, 7], { size: [2, 4] })],
    [{ gid: 1, ...big, rotation: 90 }, fixed("box", [7, 4], { angle: -QUARTER, size: [2, 4] })],
    [{ gid: 2, ...big }, fixed("box", [5.4, 6], { size: [0.8, 2] })],
    [{ gid: 2 + FLIP_X, ...big }, fixed("box", [6.6, 6], { size: [0.8, 2] })],
    [{ gid: 3 }, fixed("compound", [5.5, 5.5], { shapes })],
    [{ gid: 11, ...big }, fixed("box", [5.2, 4.2], { size: [2, 4] })],
    [{ gid: 21, ...big }, fixed("box", [4, 3], { size: [2, 2] })],
    [{ gid: 35 }, fixed("box", [6.5, 8], { size: [3, 6] })],
  ];
  const objects = cases.map(([object]) => ({ x: 50, y: 50, ...object }));
  const expected = cases.map(([, body]) => body);
  assert.deepEqual(await bodiesOf(t, objects, { tilesets }), expected);
});

test("properties set fields, and the rest go to data", async (t) => {
  const box = (more) => fixed("box", [0.5, 9], { size: [1, 2], ...more });
  const stats = { hp: 3, story: "one\n<two>" };
  const items = ["key", [true], { a: 1 }];
  const cases = [
    [{ bodyType: "dynamic", mass: 2, Friction: "0.5" }, box({ type: "dynamic", mass: 2, friction: 0.5 })],
    [{ vel: "1, 2", force: { y: 3 }, one_way: true }, box({ vel: [1, 2], force: [0, 3], one_way: [0, 1] })],
    [{ character: { step: 0.5 }, bodyType: "" }, box({ type: "dynamic", character: { step: 0.5 } })],
    [{ shape: "capsule" }, fixed("capsule", [0.5, 9], { angle: QUARTER, radius: 0.5, length: 1 })],
    [{ pos: "[3,4]", name: "door" }, box({ name: "door", pos: [3, 4] })],
    [{ stats, items, data: '{"team":2}' }, box({ data: { stats, items, team: 2 } })],
    [{ data: "red" }, box({ data: "red" })],
    [{ type: "lava", points: 50, group: "foes" }, box({ data: { type: "lava", points: 50, group: "foes" } })],
  ];
  const objects = cases.map(([values]) => ({ width: 10, height: 20, properties: propertiesOf(values) }));
  const { bodies, stderr } = await importBoth(t, mapOf([objectLayer(objects)]));
  const expected = cases.map(([, body]) => body);
  assert.deepEqual(bodies, expected);
  assert.equal(stderr.match(/goes to data/g).length, 3);
});

test("an object inherits from its template, its tile, its layer and its groups, in that order", async (t) => {
  const from = (who, ...names) => propertiesOf(Object.fromEntries(names.map((name) => [name, who])));
  const tile = { id: 1, type: "crate", properties: from("tile", "a", "b", "c") };
  const object = { name: "box", gid: 8, width: 20, height: 20, rotation: 90, properties: from("template", "a", "b") };
  const files = {
    "art/tiles": tilesetOf([], { firstgid: undefined, tiles: [tile] }),
    "parts/crate": { type: "template", tileset: { firstgid: 7, source: "..\\art\\tiles" }, object },
  };
  const objects = [
    { template: "parts/crate", properties: from("object", "a") },
    { template: "parts\\crate", rotation: 0, width: 40, height: 40, class: "keg" },
  ];
  const layer = objectLayer(objects, { name: "a", offsetx: 10, properties: from("layer", "c", "d") });
  const group = { type: "group", class: "Physics", offsetx: 20, offsety: 50, properties: from("group", "d", "e") };
  const { bodies } = await importBoth(t, mapOf([{ ...group, layers: [layer] }]), { files });
  const data = { a: "object", b: "template", c: "tile", class: "crate", d: "layer", e: "group" };
  assert.deepEqual(bodies, [
    fixed("box", [4, 4], { name: "box", angle: -QUARTER, size: [2, 2], data }),
    fixed("box", [5, 7], { name: "box#2", size: [4, 4], data: { ...data, a: "template", class: "keg" } }),
  ]);
});

test("layers are taken by their names and classes, or by --layer alone", async (t) => {
  const layer = (name, more, object) => objectLayer([{ name, ...SQUARE, ...object }], { name, ...more });
  const map = mapOf([
    layer("My COLLISIONS", { visible: false }),
    layer("a", { class: "solid" }),
    layer("b", {}, { properties: propertiesOf({ bodyType: "kinematic" }) }),
    { type: "group", name: "art", layers: [layer("c"), tileLayer([[1]], { name: "solid tiles" })] },
    { type: "imagelayer", name: "sky" },
  ]);
  const namesWith = async (...flags) => (await importBoth(t, map, { flags })).bodies.map(({ name }) => name);
  assert.deepEqual(await namesWith(), ["My COLLISIONS", "a", "b"]);
  assert.deepEqual(await namesWith("--layer", "art", "--layer", "a"), ["a", "c", "solid tiles"]);

  const { bodies, stderr } = await importBoth(t, map, { flags: ["--pixels-per-metre", 5] });
  assert.deepEqual(bodies[1], fixed("box", [1, 19], { name: "a", size: [2, 2] }));
  assert.match(
    stderr,
    /took the object layer "b": 1 object\n.*left out the object layer "c".*\n.*"solid tiles".*\n.*"sky"/,
  );
});

test("JSON's longer numbers, and its form from before Tiled 1.2, give the same scene", async (t) => {
  const shapes = { objectgroup: { objects: [{ width: 5, height: 5 }] } };
  const properties = { friction: 0.25, hp: "2" };
  const old = tilesetOf([], { tiles: { 1: shapes }, tileproperties: { 0: { a: "b" }, 1: properties } });
  const objects = [{ gid: 2, x: 1234 + 1 / 3, rotation: 100 / 3, properties: { mass: "3" } }];
  const { text } = await importFile(
    await writeMap(t, { a: mapOf([objectLayer(objects)], { tilesets: [old] }) }, JSON.stringify),
  );

  const tilesets = [tilesetOf([], { tiles: [{ id: 1, ...shapes, properties: propertiesOf(properties) }] })];
  const layer = objectLayer([{ gid: 2, x: 1234.33, rotation: 33.3333, properties: propertiesOf({ mass: 3 }) }]);
  assert.equal(text, (await importBoth(t, mapOf([layer], { tilesets }))).text);
  assert.match(text, /"size":\[0.5,0.5\],"friction":0.25,"mass":3,"data":{"hp":"2"}/);
});
