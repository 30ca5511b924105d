/** @import { Body, Link, Pose, Vec2 } from "../orrery.js" */

/** @typedef {{ min: Vec2, max: Vec2 }} Box */

/** @type {(a: Vec2, b: Vec2) => Vec2} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @type {(a: Vec2, b: Vec2) => Vec2} */
export const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** @type {(a: Vec2, b: Vec2) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * Keeps the commands in the console easy to read.
 * @param {number} value
 */
export const tidy = (value) => Number(value.toPrecision(3));

/**
 * @param {Pose} pose
 * @param {Vec2} point In the body's own frame.
 * @returns {Vec2}
 */
export function toWorld({ pos, angle }, [x, y]) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [pos[0] + x * cos - y * sin, pos[1] + x * sin + y * cos];
}

/**
 * @param {Pose} pose
 * @param {Vec2} point In the world.
 * @returns {Vec2} In the body's own frame.
 */
export function toLocal({ pos, angle }, point) {
  return toWorld({ pos: [0, 0], angle: -angle }, minus(point, pos));
}

/**
 * Every shape is a point, a line or a polygon, grown by the body's radius.
 * @typedef {object} Core
 * @property {Vec2[]} points In the body's own frame. A closed line ends where it starts.
 * @property {boolean} solid
 * @property {number} extent How far the body reaches from its `pos`, with its radius.
 */

/** @type {WeakMap<Body, Core>} A body that is edited is a new object. */
const cores = new WeakMap();

/**
 * @param {Body} body
 * @returns {Core}
 */
export function coreOf(body) {
  let core = cores.get(body);
  if (!core) {
    const solid = body.shape === "box" || body.shape === "polygon";
    const points = pointsOf(body);
    const extent = body.radius + points.reduce((most, point) => Math.max(most, Math.hypot(...point)), 0);
    core = { points: solid || body.loop ? [...points, points[0]] : points, solid, extent };
    cores.set(body, core);
  }
  return core;
}

/**
 * @param {Body} body
 * @returns {Vec2[]}
 */
function pointsOf({ points, size, length = 0 }) {
  if (points) return points;
  if (size) {
    const [x, y] = [size[0] / 2, size[1] / 2];
    return [[-x, -y], [x, -y], [x, y], [-x, y]]; // prettier-ignore
  }
  return [[-length / 2, 0], [length / 2, 0]]; // prettier-ignore
}

/** @param {Body} body */
export const isRound = ({ shape }) => shape === "circle" || shape === "particle";

/** @param {Body} body */
export const extentOf = (body) => (isRound(body) ? body.radius : coreOf(body).extent);

/**
 * @param {Link} link
 * @param {ReadonlyMap<number, Pose>} poses
 * @returns {[Vec2, Vec2] | undefined}
 */
export function endsOf(link, poses) {
  const from = pointOn(poses.get(link.a), link.at_a);
  const to = link.b ? pointOn(poses.get(link.b), link.at_b) : link.anchor;
  return from && to && [from, to];
}

/** @type {(pose: Pose | undefined, local: Vec2 | undefined) => Vec2 | undefined} */
const pointOn = (pose, local) => pose && (local ? toWorld(pose, local) : pose.pos);

/**
 * @param {Vec2} point
 * @param {Vec2} from
 * @param {Vec2} to
 */
export function distanceToSegment(point, from, to) {
  const [x, y] = minus(point, from);
  const [dx, dy] = minus(to, from);
  const part = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x - part * dx, y - part * dy);
}

/**
 * @param {Vec2} point
 * @param {Body} body
 * @param {Pose} pose
 * @returns {number} 0 inside it.
 */
export function distanceToBody(point, body, pose) {
  const { points, solid } = coreOf(body);
  const local = toLocal(pose, point);
  if (solid && encloses(points, local)) return 0;
  const nearest = points.reduce(
    (least, from, i) => Math.min(least, distanceToSegment(local, from, points[i + 1] ?? from)),
    Infinity,
  );
  return Math.max(0, nearest - body.radius);
}

/**
 * @param {Vec2[]} outline
 * @param {Vec2} point
 */
export function encloses(outline, point) {
  let inside = false;
  outline.forEach((from, i) => {
    const to = outline[i + 1] ?? outline[0];
    const part = (point[1] - from[1]) / (to[1] - from[1]);
    const straddles = from[1] > point[1] !== to[1] > point[1];
    if (straddles && point[0] < from[0] + part * (to[0] - from[0])) inside = !inside;
  });
  return inside;
}

/**
 * @param {Iterable<Body>} bodies
 * @returns {Box} Around them, with room to move.
 */
export function boxAround(bodies) {
  /** @type {Box} */
  const { min, max } = { min: [Infinity, Infinity], max: [-Infinity, -Infinity] };
  for (const body of bodies) {
    for (const point of coreOf(body).points.map((local) => toWorld(body, local))) {
      for (const axis of [0, 1]) {
        min[axis] = Math.min(min[axis], point[axis] - body.radius);
        max[axis] = Math.max(max[axis], point[axis] + body.radius);
      }
    }
  }
  if (min[0] > max[0]) return { min: [-8, 0], max: [8, 9] };
  const room = Math.max(1, 0.15 * distance(min, max));
  return { min: [min[0] - room, min[1] - room], max: [max[0] + room, max[1] + room] };
}
