/** @import { Link, Pose, Vec2 } from "../orrery.js" */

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
 * @param {Link} link
 * @param {ReadonlyMap<number, Pose>} poses
 * @returns {[Vec2, Vec2] | undefined}
 */
function endsOf(link, poses) {
  const from = pointOn(poses.get(link.a), link.at_a);
  const to = link.b ? pointOn(poses.get(link.b), link.at_b) : link.anchor;
  return from && to && [from, to];
}

/**
 * The line along which a link is drawn and picked. A motor has none, so it gives twice the point on the body it moves.
 * @param {Link} link
 * @param {import("./paint.js").Picture} world
 * @param {ReadonlyMap<number, Pose>} poses
 * @returns {Vec2[] | undefined}
 */
export function pathOf(link, { bodies }, poses) {
  const ends = endsOf(link, poses);
  if (ends && link.over_a && link.over_b) return [ends[0], link.over_a, link.over_b, ends[1]];
  if (!ends || link.kind !== "motor") return ends;
  const point = ends[link.b && bodies.get(link.b)?.type === "dynamic" ? 1 : 0];
  return [point, point];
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
