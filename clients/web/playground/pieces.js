// A body's shapes as the pieces that the shaders draw. They are packed into one array, since a frame reads them all.
import { chosenColor } from "./colors.js";
import { boxOf, figureOf } from "./figures.js";
import { CUT_ABOVE, CUT_BELOW, SOLID } from "./shaders.js";
/** @import { Body, Vec2 } from "../orrery.js" */
/** @import { Core } from "./figures.js" */

/** Each pixel of a piece looks at all its edges, so a polygon is cut into a strip for every so many. */
const STRIP_EDGES = 16;

/**
 * Where a piece has each of its numbers: its length, its shape's index and radius, its flags, the least and the
 * greatest x and y of its edges, and then each edge's two ends. With no edges, it is the origin of the body's frame.
 */
export const [LENGTH, SHAPE, RADIUS, FLAGS, BOX, EDGES] = [0, 1, 2, 3, 4, 8];

/** These flags follow the shaders'. */
export const [SENSOR, CIRCLE] = [8, 16];

export const POINT = [EDGES, 0, 0, 0, 0, 0, 0, 0];

/** @typedef {{ numbers: number[], colors?: (string | undefined)[] }} Pieces With its shapes' colours, if any has one. */
/** @typedef {[Vec2, Vec2]} Edge */
/** @typedef {{ edges: Edge[], min: Vec2, max: Vec2, flags: number }} Piece */

/** @type {WeakMap<Body, Pieces>} A body that is edited is a new object. */
const made = new WeakMap();

/** @param {Body} body */
export function piecesOf(body) {
  let pieces = made.get(body);
  if (!pieces) made.set(body, (pieces = pack(body)));
  return pieces;
}

/**
 * @param {Body} body
 * @returns {Pieces}
 */
function pack(body) {
  /** @type {number[]} */
  const numbers = [];
  figureOf(body).cores.forEach((core, i) => {
    const look = ((body.shapes?.[i].sensor ?? body.sensor) ? SENSOR : 0) | (core.points.length === 1 ? CIRCLE : 0);
    for (const { edges, min, max, flags } of core.solid ? stripsOf(core) : segmentsOf(core)) {
      numbers.push(EDGES + 4 * edges.length, i, core.radius, flags | look, min[0], min[1], max[0], max[1]);
      for (const [from, to] of edges) numbers.push(from[0], from[1], to[0], to[1]);
    }
  });
  return { numbers, colors: body.shapes?.some(chosenColor) ? body.shapes.map(chosenColor) : undefined };
}

/**
 * @param {Vec2[]} line
 * @returns {Edge[]} A lone point is an edge of no length.
 */
const edgesOf = (line) => (line.length === 1 ? [[line[0], line[0]]] : line.slice(1).map((to, i) => [line[i], to]));

/** @type {(core: Core) => Piece[]} */
const segmentsOf = ({ points }) => edgesOf(points).map((edge) => ({ edges: [edge], ...boxOf(edge), flags: 0 }));

/**
 * A strip has the edges that cross it, which tell inside from outside, and those that its rounding or rim may reach.
 * @param {Core} core
 * @returns {Piece[]}
 */
function stripsOf({ points, holes, radius }) {
  const all = edgesOf(points).concat(...holes.map(edgesOf));
  const { min, max } = boxOf(points);
  const count = Math.ceil(all.length / STRIP_EDGES);
  if (count === 1) return [{ edges: all, min, max, flags: SOLID }];
  const height = (max[1] - min[1]) / count;
  const reach = radius + height / 2;
  return Array.from({ length: count }, (_, i) => {
    const [bottom, top] = [min[1] + i * height, min[1] + (i + 1) * height];
    const edges = all.filter(([a, b]) => Math.max(a[1], b[1]) >= bottom - reach && Math.min(a[1], b[1]) <= top + reach);
    const flags = SOLID | (i > 0 ? CUT_BELOW : 0) | (i < count - 1 ? CUT_ABOVE : 0);
    return { edges, min: [min[0], bottom], max: [max[0], top], flags };
  });
}
