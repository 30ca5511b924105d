// The files of `orrery import` and `--scene`: how they may be saved, how they may be wrong, and who may open them.
import assert from "node:assert/strict";
import { lstat, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";
import { deflateSync } from "node:zlib";

import { connectTcp, execute, listening, ORRERY, orrery, parseLines, post, Program } from "./support/index.js";
import { importFile, mapOf, objectLayer, propertiesOf, tileLayer, toXml, writeMap } from "./support/maps.js";

const BOX = { id: 7, name: "café", width: 10, height: 10 };
const GOOD = mapOf([objectLayer([BOX])]);
const withObject = (more) => mapOf([objectLayer([{ ...BOX, ...more }])]);
const withProperties = (values) => withObject({ properties: propertiesOf(values) });
const withTiles = (more) => mapOf([tileLayer([[1, 1]], more)]);
const withTileset = (source) => ({ ...GOOD, tilesets: [{ firstgid: 1, source }] });
const packed = (compression, bytes) => withTiles({ encoding: "base64", compression, data: bytes.toString("base64") });

test("a byte-order mark, CRLF, UTF-16 and an old DOCTYPE change nothing", async (t) => {
  const [xml, json] = [toXml(GOOD), JSON.stringify(GOOD, null, 1)];
  const { text, bodies } = await importFile(await writeMap(t, { a: xml }));
  assert.equal(bodies[0].name, "café");
  const utf16 = () => Buffer.from(`\ufeff${xml}`, "utf16le");
  for (const a of [
    ...[xml, json].map((file) => `\ufeff${file.replaceAll("\n", "\r\n")}`),
    utf16(),
    utf16().swap16(),
    Buffer.from(xml.replace("?>", ' encoding="ISO-8859-1"?>'), "latin1"),
    xml.replace("?>", '?><!DOCTYPE map SYSTEM "map.dtd">'),
    xml.replace("<object ", "<novelty><object/></novelty><object "),
  ]) {
    assert.equal((await importFile(await writeMap(t, { a }))).text, text);
  }
});

test("a map that cannot be imported gets status 2, and a message with the file and the cause", async (t) => {
  const nested = (depth) => (depth ? [{ type: "group", layers: nested(depth - 1) }] : []);
  const loop = { type: "template", object: { template: "./b" } };
  const zeros = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 200, 0x43, 0x06, 0, 0]); // 200 of them, in zstd.
  for (const [a, cause, more, flags = []] of [
    ["", /a: it is empty/],
    ["PK\x03\x04", /a: it is neither XML nor a JSON object/],
    [toXml(GOOD).slice(0, -20), /a: line \d+, column \d+: the XML is broken/],
    ['{\n"layers":[', /a: line 2, column 11: the JSON ends too soon/],
    [Buffer.from("\ufeff{}", "utf16le"), /a: it is JSON in UTF-16; save it as UTF-8/],
    ["{}", /a: it is no Tiled map/],
    ["<tileset/>", /a: it holds a "tileset", not a Tiled map/],
    ['<!DOCTYPE map [<!ENTITY b SYSTEM "b">]><map>&b;</map>', /a: line 1: the DOCTYPE declares entities/],
    [mapOf(nested(70)), /a: line \d+: .*nested deeper than the limit of 64/],
    [JSON.stringify(mapOf(nested(70))), /a: .*128/],
    [{ ...GOOD, orientation: "isometric" }, /a: its orientation is isometric; only orthogonal/],
    [{ ...GOOD, tilewidth: 0 }, /a: tilewidth must be a whole number from 1/],
    [withTileset("gone.tsx"), /a: cannot read the tileset ".*\/gone.tsx": No such file/],
    [withTileset("."), /a: cannot read the tileset .*not a regular file/],
    [withTileset("b"), /\/b: line 1, .*XML is broken/, { b: "<tileset" }],
    [withTileset("a"), /a: it holds a "map", not a Tiled tileset/],
    [withObject({ template: "gone.tx" }), /a: layer "Collision": object 7: cannot read the template ".*gone.tx"/],
    [withObject({ template: "b" }), /b: .*in a cycle/, { b: loop }],
    [withObject({ x: "1,5" }), /object 7: x must be a number/],
    [withObject({ x: 1e8 }), /object 7: pos must be/],
    [toXml(withObject({ polygon: [{ x: 1, y: "" }] })), /a: line \d+: points must be pairs/],
    [withProperties({ friction: "0,5" }), /object 7: the property "friction": friction must be a number/],
    [withProperties({ bodyType: "heavy" }), /the property "bodyType": .*dynamic, static, kinematic/],
    [withProperties({ mass: 1, density: 1 }), /object 7: .*mass.*density/],
    [withProperties({ story: "x".repeat(2000) }), /object 7: data takes \d+ bytes/],
    [withTiles({ data: [1] }), /a: layer "Ground": the data has 1 tiles, but its width and height make 2/],
    [withTiles({ data: [1, 2, 3] }), /more than the 2 tiles/],
    [withTiles({ data: [1, 2 ** 32] }), /entry 2 of the data is not a tile's number/],
    [withTiles({ data: [1.5, 1] }), /entry 1 of the data is not a tile's number/],
    [JSON.stringify(withTiles({ data: [1, -1] })), /must be a list of tiles' numbers/],
    [withTiles({ encoding: "base64", data: "?" }), /not base64/],
    [withTiles({ width: 6000, height: 6000 }), /more than the limit of 33554432 tiles/],
    [packed("zlib", deflateSync(Buffer.alloc(1e6))), /more than the 2 tiles/],
    [packed("zstd", zeros), /more than the 2 tiles/],
    [packed("zlib", deflateSync(Buffer.alloc(8)).subarray(0, -2)), /damaged: it ends too soon/],
    [packed("zstd", Buffer.alloc(20)), /damaged/],
    [packed("lzma", Buffer.alloc(8)), /"lzma" is not zlib, gzip or zstd/],
    [
      withTiles({ chunks: [{ x: 1e9, y: 0, width: 1, height: 1, data: [1] }] }),
      /1048576 pixels/,
      {},
      ["--layer", "Ground"],
    ],
    [withTiles(), /a: nothing was found.*--layer.*its layers are "Ground" \(tile layer\)/],
    [GOOD, /a: there is no layer "Walls"; its layers are "Collision" \(object layer\)/, {}, ["--layer", "Walls"]],
  ]) {
    const { status, stdout, stderr } = await orrery(["import", await writeMap(t, { a, ...more }), ...flags]);
    assert.deepEqual([status, stdout], [2, ""], `${cause}: ${stderr}`);
    assert.match(stderr, cause);
  }
});

test("with --layer, a missing tileset is a warning", async (t) => {
  const path = await writeMap(t, { a: { ...withTileset("gone.tsx"), layers: [tileLayer([[1, 1]])] } });
  const { bodies, stderr } = await importFile(path, ["--layer", "Ground"]);
  assert.deepEqual(bodies[0].size, [2, 1]);
  assert.match(stderr, /warn: .*gone.tsx": No such file/);
});

test("-o replaces a file whole or not at all, and never the map", async (t) => {
  const many = Array.from({ length: 100 }, () => BOX);
  const map = await writeMap(t, { map: mapOf([objectLayer(many)]), broken: "<", old: "old" });
  const [broken, old, link] = ["broken", "old", "link"].map((name) => join(dirname(map), name));
  await symlink(old, link);
  assert.equal((await orrery(["import", broken, "-o", old])).status, 2);
  assert.equal((await orrery(["import", map, "-o", map])).status, 2);
  const full = await execute("bash", [
    "-c",
    'trap "" XFSZ; ulimit -f 1; exec "$@"',
    "-",
    ORRERY,
    "import",
    map,
    "-o",
    old,
  ]);
  assert.equal(full.status, 1);
  assert.match(full.stderr, /cannot write ".*old": File too large/);
  assert.equal(await readFile(old, "utf8"), "old");

  const { status, stdout } = await orrery(["import", "--output", link, map]);
  assert.deepEqual([status, stdout], [0, ""]);
  assert.equal(await readFile(old, "utf8"), (await importFile(map)).text);
  assert.ok((await lstat(link)).isSymbolicLink());
  assert.deepEqual((await readdir(dirname(map))).sort(), ["broken", "link", "map", "old"]);
});

test("--scene tells a map from a scene or a script, whatever its name", async (t) => {
  const data = { tilewidth: 1 };
  const scene = { format: "orrery-scene", version: 1, bodies: [{ name: "café", data }] };
  for (const file of [
    toXml(GOOD),
    ...[GOOD, scene, { cmd: "add", name: "café", data }].map((json) => JSON.stringify(json)),
  ]) {
    const { stdout, stderr } = await orrery([
      "run",
      "--scene",
      await writeMap(t, { "a.json": file }),
      "--steps",
      0,
      "--json",
    ]);
    assert.equal(parseLines(stdout)[0]?.bodies[0].name, "café", stderr);
  }
  const { status, stderr } = await orrery(["run", "--scene", await writeMap(t, { "a.tmj": "{" })]);
  assert.equal(status, 2);
  assert.match(stderr, /a\.tmj: .*the JSON ends too soon/);
});

test("a server opens the map on its command line, and no file that a client names", async (t) => {
  const own = await writeMap(t, { "own.tmx": withTileset("own.tsx"), "own.tsx": "<tileset/>", "secret.tmx": GOOD });
  const [secret, calls] = ["secret.tmx", "calls"].map((name) => join(dirname(own), name));
  await writeFile(`${secret}.tsx`, "<tileset/>");
  const command = ["sh", "-c", 'echo "pid $$"; exec "$0" "$@"', ORRERY, "serve", "--port", 0, "--scene", own];
  const tracer = new Program("strace", ["-f", "-o", calls, "-e", "trace=%file", ...command], {
    ASAN_OPTIONS: "detect_leaks=0",
  });
  const [, pid] = await tracer.shows(/pid (\d+)\n/);
  try {
    const server = await listening(tracer);
    const client = await connectTcp(server);
    await client.ok({ cmd: "get", body: "café" });
    const naming = withTileset(`${secret}.tsx`);
    const scenes = [secret, naming, toXml(naming), [{ cmd: "load", scene: secret }]];
    const commands = scenes.flatMap((scene) => [
      { cmd: "load", scene },
      { cmd: "create", world: "a", scene },
    ]);
    for (const each of [...commands, naming, { cmd: "import", map: secret }]) {
      assert.equal((await client.send(each)).ok, false);
    }
    await post(server, [toXml(naming)]);
  } finally {
    process.kill(Number(pid), "SIGKILL");
    await tracer.exited();
  }
  const trace = await readFile(calls, "utf8");
  assert.match(trace, /open.*own\.tsx/);
  assert.doesNotMatch(trace, /secret/);
});
