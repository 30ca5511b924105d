// Writes Tiled maps for tests. A map is described in Tiled's JSON, and can be written as that or as TMX.
import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

import { orrery, temporaryDirectory } from "./program.js";

export const [FLIP_X, FLIP_Y, FLIP_DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];

/** Its tiles are 10 pixels wide, so a pixel is 0.1 m. */
export const mapOf = (layers, more) => ({
  type: "map",
  orientation: "orthogonal",
  width: 10,
  height: 10,
  tilewidth: 10,
  tileheight: 10,
  tilesets: [],
  layers,
  ...more,
});

export const objectLayer = (objects, more) => ({ type: "objectgroup", name: "Collision", objects, ...more });

export const tileLayer = (rows, more) => ({
  type: "tilelayer",
  name: "Ground",
  width: rows[0].length,
  height: rows.length,
  data: rows.flat(),
  ...more,
});

/** Each entry of `shapes` lists the collision shapes of a tile. */
export const tilesetOf = (shapes, more) => ({
  firstgid: 1,
  tilewidth: 10,
  tileheight: 10,
  tiles: shapes.map((objects, id) => ({ id, objectgroup: { objects } })),
  ...more,
});

export const pointsOf = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

function typed(value) {
  if (Array.isArray(value)) return { type: "list", value: value.map(typed) };
  return { type: { boolean: "bool", number: "float", string: "string", object: "class" }[typeof value], value };
}

export const propertiesOf = (values) => Object.entries(values).map(([name, value]) => ({ name, ...typed(value) }));

// ---- TMX

const escape = (text) => String(text).replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const each = (list, write) => (list ?? []).map(write).join("");

/** The members that are neither lists nor objects become attributes. */
function element(name, members, content = "") {
  const plain = Object.entries(members).filter(([, value]) => value !== undefined && typeof value !== "object");
  return `<${name}${each(plain, ([key, value]) => ` ${key}="${escape(value)}"`)}>${content}</${name}>\n`;
}

function propertyXml(tag, { value, ...rest }) {
  if (rest.type === "class") return element(tag, rest, propertiesXml({ properties: propertiesOf(value) }));
  if (rest.type === "list") return element(tag, rest, value.map((item) => propertyXml("item", item)).join(""));
  return String(value).includes("\n") ? element(tag, rest, escape(value)) : element(tag, { ...rest, value });
}

const propertiesXml = ({ properties }) =>
  properties ? element("properties", {}, properties.map((one) => propertyXml("property", one)).join("")) : "";

function objectXml({ ellipse, capsule, point, text, ...object }) {
  const marks = Object.entries({ ellipse, capsule, point, text }).filter(([, given]) => given);
  const lines = ["polygon", "polyline"].filter((kind) => object[kind]);
  const lineXml = (kind) => element(kind, { points: object[kind].map(({ x, y }) => `${x},${y}`).join(" ") });
  return element("object", object, propertiesXml(object) + each(marks, ([tag]) => `<${tag}/>`) + each(lines, lineXml));
}

/** With the encoding "xml", each tile is an element. */
function tilesXml(data, encoding) {
  if (encoding === "xml") return each(data, (gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>"));
  return `\n${data ?? ""}\n`;
}

function layerXml({ type, data, encoding = "csv", compression, ...layer }) {
  const own = propertiesXml(layer);
  if (type === "group") return element("group", layer, own + each(layer.layers, layerXml));
  if (type !== "tilelayer") return element(type, layer, own + each(layer.objects, objectXml));
  const chunkXml = ({ data: tiles, ...chunk }) => element("chunk", chunk, tilesXml(tiles, encoding));
  const tiles = layer.chunks ? each(layer.chunks, chunkXml) : tilesXml(data, encoding);
  const format = encoding === "xml" ? {} : { encoding, compression };
  return element("layer", layer, own + element("data", format, tiles));
}

function tileXml({ imagewidth: width, imageheight: height, ...tile }) {
  const shapes = tile.objectgroup ? layerXml({ type: "objectgroup", ...tile.objectgroup }) : "";
  return element("tile", tile, propertiesXml(tile) + (width ? element("image", { width, height }) : "") + shapes);
}

const tilesetXml = (tileset) =>
  element("tileset", tileset, element("tileoffset", tileset.tileoffset ?? {}) + each(tileset.tiles, tileXml));

/** Takes a map, a template or a tileset. */
export function toXml({ type, ...root }) {
  const header = '<?xml version="1.0"?>\n';
  if (type === "map")
    return header + element(type, root, each(root.tilesets, tilesetXml) + each(root.layers, layerXml));
  if (type !== "template") return header + tilesetXml(root);
  return header + element(type, {}, (root.tileset ? tilesetXml(root.tileset) : "") + objectXml(root.object));
}

// ---- Importing

/**
 * Writes files, of which the first is the map. Text and bytes are written as they are, and all else by `format`.
 * @returns {Promise<string>} The map's path.
 */
export async function writeMap(t, files, format = toXml) {
  const directory = await temporaryDirectory(t);
  for (const [name, file] of Object.entries(files)) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), typeof file === "string" || Buffer.isBuffer(file) ? file : format(file));
  }
  return join(directory, Object.keys(files)[0]);
}

export async function importFile(path, flags = []) {
  const { status, stdout, stderr } = await orrery(["import", path, ...flags]);
  assert.equal(status, 0, stderr);
  return { text: stdout, stderr, bodies: JSON.parse(stdout).bodies };
}

/** Imports a map, and the files that it names, as XML and as JSON. Both must give the same text. */
export async function importBoth(t, map, { flags, files } = {}) {
  const forms = [toXml, JSON.stringify].map(async (form) =>
    importFile(await writeMap(t, { map, ...files }, form), flags),
  );
  const [fromXml, fromJson] = await Promise.all(forms);
  assert.equal(fromJson.text, fromXml.text);
  return fromXml;
}

// ---- What a scene covers

const placed = ([x, y], { pos = [0, 0], angle = 0 }) => [
  pos[0] + x * Math.cos(angle) - y * Math.sin(angle),
  pos[1] + x * Math.sin(angle) + y * Math.cos(angle),
];

/** @returns {number[][][][]} For each box and polygon, its rings in the world's frame. */
export function outlinesOf(bodies) {
  return bodies.flatMap((body) =>
    (body.shapes ?? [{ ...body, pos: [0, 0], angle: 0 }]).map((shape) => {
      const [width, height] = shape.size ?? [];
      const outline = shape.points ?? [0, 1, 3, 2].map((i) => [((i % 2) - 0.5) * width, ((i >> 1) - 0.5) * height]);
      return [outline, ...(shape.holes ?? [])].map((ring) => ring.map((point) => placed(placed(point, shape), body)));
    }),
  );
}

/** Tells whether a point is inside an odd number of rings. */
export function covers(rings, [x, y]) {
  let isInside = false;
  for (const ring of rings) {
    ring.forEach(([ax, ay], i) => {
      const [bx, by] = ring.at(i - 1);
      if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) isInside = !isInside;
    });
  }
  return isInside;
}

export function areaOf(outlines) {
  const twice = (ring) => ring.reduce((sum, [x, y], i) => sum + x * ring.at(i - 1)[1] - y * ring.at(i - 1)[0], 0);
  const areas = outlines.flatMap((rings) => rings.map((ring, i) => (i === 0 ? 0.5 : -0.5) * Math.abs(twice(ring))));
  return areas.reduce((sum, area) => sum + area, 0);
}
