// The server gives a centre of mass only if one was set, so this finds it by the engine's rules.
import { toWorld } from "./poses.js";
/** @import { Body, Shape, Vec2 } from "../protocol.js" */

/** @typedef {{ at: Vec2, amount: number }} Lump An area or a mass, and its centre. */

/** The engine takes points that are nearer than this, in metres, for one. */
const NEAR = 0.999e-3;

/** @type {WeakMap<Body, Vec2>} A body that is edited is a new object. */
const centres = new WeakMap();

/**
 * @param {Body} body
 * @returns {Vec2 | undefined} The point that it turns about, in its own frame, if that may be other than its `pos`.
 */
export function centreOfMass(body) {
  if (body.type !== "dynamic") return undefined;
  if (body.center_of_mass) return body.center_of_mass;
  if (!body.shapes && !body.points) return undefined;
  if (!centres.has(body)) centres.set(body, (body.shapes ? massOf(body, body.shapes) : areaOf(body)).at);
  return centres.get(body);
}

/**
 * @param {Lump[]} lumps
 * @returns {Lump}
 */
function sum(lumps) {
  let [total, x, y] = [0, 0, 0];
  for (const { at, amount } of lumps) [total, x, y] = [total + amount, x + amount * at[0], y + amount * at[1]];
  return { at: total === 0 ? [0, 0] : [x / total, y / total], amount: total };
}

/**
 * A sensor adds no mass, unless all the shapes are sensors.
 * @param {Body} body
 * @param {Shape[]} shapes
 */
function massOf(body, shapes) {
  const solids = shapes.filter(({ sensor = body.sensor }) => !sensor);
  const masses = (solids.length > 0 ? solids : shapes).map((shape) => {
    const { at, amount } = areaOf(shape);
    return { at: toWorld(shape, at), amount: amount * (shape.density ?? body.density ?? 1) };
  });
  return sum(masses);
}

/**
 * @param {Body | Shape} shape
 * @returns {Lump} In the shape's own frame.
 */
function areaOf({ points, holes = [], size, length = 0, radius }) {
  if (points) return sum([areaWithin(points, radius), ...holes.map((hole) => cutOut(hole, radius))]);
  const [width, height] = size ?? [length, 0];
  return { at: [0, 0], amount: width * height + 2 * radius * (width + height) + Math.PI * radius ** 2 };
}

/**
 * The polygon's rounding narrows a hole, and may fill it.
 * @param {Vec2[]} hole
 * @param {number} radius
 * @returns {Lump} Its amount is 0 or less.
 */
function cutOut(hole, radius) {
  const perimeter = edgesOf(hole).reduce((total, edge) => total + distance(...edge), 0);
  const isFilled = areaWithin(hole, 0).amount <= (radius * perimeter) / 2;
  const { at, amount } = areaWithin(hole, -radius);
  return { at, amount: isFilled ? 0 : Math.min(0, -amount) };
}

/**
 * Growing an outline adds a strip along each edge and a sector at each corner. How far these lie off the outline
 * cancels out around it, so they are counted as lying on it.
 * @param {Vec2[]} outline In either winding.
 * @param {number} growth
 * @returns {Lump}
 */
function areaWithin(outline, growth) {
  const triangles = edgesOf(outline).map(([from, to]) => ({
    at: /** @type {Vec2} */ ([(from[0] + to[0]) / 3, (from[1] + to[1]) / 3]),
    amount: (from[0] * to[1] - from[1] * to[0]) / 2,
  }));
  const { at, amount } = sum(triangles);
  const winding = Math.sign(amount);
  const lumps = [{ at, amount: winding * amount }];
  edgesOf(cornersOf(outline)).forEach(([from, to], i, edges) => {
    const turn = heading(...edges[(i + 1) % edges.length]) - heading(from, to);
    lumps.push(
      { at: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], amount: distance(from, to) * growth },
      { at: to, amount: (winding * Math.atan2(Math.sin(turn), Math.cos(turn)) * growth ** 2) / 2 },
    );
  });
  return sum(lumps);
}

/** @param {Vec2[]} outline It may repeat points. */
function cornersOf(outline) {
  const corners = [outline[0]];
  for (const point of outline) {
    const isNew = distance(point, corners[corners.length - 1]) >= NEAR && distance(point, corners[0]) >= NEAR;
    if (isNew) corners.push(point);
  }
  return corners;
}

/** @type {(outline: Vec2[]) => [Vec2, Vec2][]} */
const edgesOf = (outline) => outline.map((from, i) => [from, outline[i + 1] ?? outline[0]]);

/** @type {(from: Vec2, to: Vec2) => number} */
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @type {(from: Vec2, to: Vec2) => number} */
const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
