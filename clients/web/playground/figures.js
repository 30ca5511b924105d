// The space that a body takes up, whatever its shapes.
import { distance, distanceToSegment, encloses, toLocal, toWorld } from "./geometry.js";
/** @import { Body, Pose, Shape, Vec2 } from "../orrery.js" */
/** @import { Box } from "./geometry.js" */

/**
 * Every shape is a point, a line or a polygon, grown by its radius. All of it is in the body's frame.
 * @typedef {object} Core
 * @property {Vec2[]} points A closed line ends where it starts.
 * @property {Vec2[][]} holes
 * @property {boolean} solid
 * @property {number} radius
 * @property {Box} box Around it, with its radius.
 */

/**
 * @typedef {object} Figure
 * @property {Core[]} cores One for each of the body's shapes, in their order.
 * @property {number} extent How far the body reaches from its `pos`.
 */

/** @type {WeakMap<Body, Figure>} A body that is edited is a new object. */
const figures = new WeakMap();

/**
 * @param {Body} body
 * @returns {Figure}
 */
export function figureOf(body) {
  let figure = figures.get(body);
  if (!figure) {
    const cores = body.shapes?.map((shape) => coreOf(shape, shape)) ?? [coreOf(body, { pos: [0, 0], angle: 0 })];
    let extent = 0;
    for (const { points, radius } of cores) {
      for (const point of points) extent = Math.max(extent, Math.hypot(...point) + radius);
    }
    figure = { cores, extent };
    figures.set(body, figure);
  }
  return figure;
}

/**
 * @param {Body | Shape} shape
 * @param {Pose} place In the body's frame.
 * @returns {Core}
 */
function coreOf(shape, place) {
  const placed = (/** @type {Vec2[]} */ line) => line.map((point) => toWorld(place, point));
  const closed = (/** @type {Vec2[]} */ line) => placed([...line, line[0]]);
  const solid = shape.shape === "box" || shape.shape === "polygon";
  const points = (solid || shape.loop ? closed : placed)(pointsOf(shape));
  const { radius, holes = [] } = shape;
  return { points, holes: holes.map(closed), solid, radius, box: boxOf(points, radius) };
}

/**
 * @param {Body | Shape} shape
 * @returns {Vec2[]}
 */
function pointsOf({ points, size, length }) {
  if (points) return points;
  if (size) {
    const [x, y] = [size[0] / 2, size[1] / 2];
    return [[-x, -y], [x, -y], [x, y], [-x, y]]; // prettier-ignore
  }
  return length ? [[-length / 2, 0], [length / 2, 0]] : [[0, 0]]; // prettier-ignore
}

/**
 * @param {Vec2[]} points
 * @param {number} [margin]
 * @returns {Box}
 */
export function boxOf(points, margin = 0) {
  /** @type {Box} */
  const box = { min: [Infinity, Infinity], max: [-Infinity, -Infinity] };
  for (const point of points) {
    for (let axis = 0; axis < 2; axis++) {
      box.min[axis] = Math.min(box.min[axis], point[axis] - margin);
      box.max[axis] = Math.max(box.max[axis], point[axis] + margin);
    }
  }
  return box;
}

/** @param {Body} body */
export const isRound = ({ shape }) => shape === "circle" || shape === "particle";

/** @param {Body} body */
export const extentOf = (body) => (isRound(body) ? body.radius : figureOf(body).extent);

/**
 * Finds the nearest of a body's shapes. Of those that hold the point, that is the last, which is drawn on top.
 * @param {Vec2} point
 * @param {Body} body
 * @param {Pose} pose
 * @param {number} [reach] Shapes that are further away do not count.
 * @returns {{ index: number, away: number } | undefined} Inside the shape, `away` is 0.
 */
export function nearestShape(point, body, pose, reach = Infinity) {
  const local = toLocal(pose, point);
  let nearest;
  for (const [index, core] of figureOf(body).cores.entries()) {
    const { min, max } = core.box;
    if (Math.max(min[0] - local[0], local[0] - max[0], min[1] - local[1], local[1] - max[1]) > reach) continue;
    const away = distanceToCore(local, core);
    if (away <= reach) [nearest, reach] = [{ index, away }, away];
  }
  return nearest;
}

/**
 * @param {Vec2} point
 * @param {Core} core
 */
function distanceToCore(point, { points, holes, solid, radius }) {
  if (solid && encloses(points, point) && !holes.some((hole) => encloses(hole, point))) return 0;
  let nearest = Infinity;
  for (const line of [points, ...holes]) {
    line.forEach((from, i) => (nearest = Math.min(nearest, distanceToSegment(point, from, line[i + 1] ?? from))));
  }
  return Math.max(0, nearest - radius);
}

/**
 * @param {Iterable<Body>} bodies
 * @returns {Box} Around them, with room to move.
 */
export function boxAround(bodies) {
  const corners = [];
  for (const body of bodies) {
    for (const { points, radius } of figureOf(body).cores) {
      const inWorld = points.map((point) => toWorld(body, point));
      const { min, max } = boxOf(inWorld, radius);
      corners.push(min, max);
    }
  }
  if (corners.length === 0) return { min: [-8, 0], max: [8, 9] };
  const { min, max } = boxOf(corners);
  return boxOf([min, max], Math.max(1, 0.15 * distance(min, max)));
}
