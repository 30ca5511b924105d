/** @import { Motion, Vec2 } from "../protocol.js" */

/**
 * @typedef {object} Pose
 * @property {Vec2} pos
 * @property {number} angle
 * @property {number} [key] Of a predicted body that is not static. It is negative, and outlasts a change of the body's id.
 * @property {number} [correction] How far such a body is drawn from where it is predicted to be, in m.
 */

const TURN = 2 * Math.PI;

/**
 * Where a body is between two snapshots.
 * @param {Motion} from
 * @param {Motion} to
 * @param {number} span Seconds between the two.
 * @param {number} part From 0 up to 1.
 * @param {Vec2} [centre] Of its mass, in its own frame, if that is not its `pos`. It turns about that point.
 * @returns {Pose}
 */
export function between(from, to, span, part, centre) {
  if (to.jump) return from;
  if (centre) {
    const pose = between(shifted(from, centre), shifted(to, centre), span, part);
    return shifted(pose, [-centre[0], -centre[1]]);
  }
  // Angles are known only up to whole turns. The spin says how many there were, and which way.
  const seen = to.angle - from.angle;
  const expected = ((from.spin + to.spin) / 2) * span;
  const turned = seen + TURN * Math.round((expected - seen) / TURN);
  return { pos: [along(0, from, to, span, part), along(1, from, to, span, part)], angle: from.angle + turned * part };
}

/**
 * Where a body is if it keeps its velocity and spin.
 * @param {Motion} from
 * @param {number} seconds Later, or earlier if it is negative.
 * @param {Vec2} [centre] As for `between`.
 * @returns {Pose}
 */
export function coasted(from, seconds, [x, y] = [0, 0]) {
  const { pos, vel, angle, spin } = shifted(from, [x, y]);
  return shifted({ pos: [pos[0] + vel[0] * seconds, pos[1] + vel[1] * seconds], angle: angle + spin * seconds }, [
    -x,
    -y,
  ]);
}

/**
 * @template {Pose} P
 * @param {P} pose
 * @param {Vec2} point In the body's own frame.
 * @returns {P} With that point for its `pos`.
 */
function shifted(pose, point) {
  return { ...pose, pos: toWorld(pose, point) };
}

/**
 * Follows a parabola where a steady acceleration explains the two snapshots, so that a throw looks round at any rate.
 * Otherwise there was an impact between them, and a curve could dip into what was hit, so it follows a straight line.
 * @param {0 | 1} axis
 * @param {Motion} from
 * @param {Motion} to
 * @param {number} span
 * @param {number} part
 */
function along(axis, from, to, span, part) {
  const moved = to.pos[axis] - from.pos[axis];
  const bow = ((from.vel[axis] - to.vel[axis]) / 2) * span;
  const unexplained = moved - ((from.vel[axis] + to.vel[axis]) / 2) * span;
  const steady = Math.abs(unexplained) < 0.2 * Math.abs(bow);
  return from.pos[axis] + moved * part + (steady ? bow * part * (1 - part) : 0);
}

/**
 * @param {Pose} pose
 * @param {Vec2} point In the body's own frame.
 * @returns {Vec2} The same point in the world.
 */
export function toWorld({ pos, angle }, [x, y]) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [pos[0] + x * cos - y * sin, pos[1] + x * sin + y * cos];
}

/**
 * @param {Pose} pose
 * @param {Vec2} point In the world.
 * @returns {Vec2} The same point in the body's own frame.
 */
export function toLocal({ pos, angle }, point) {
  const [x, y] = [point[0] - pos[0], point[1] - pos[1]];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return rounded([x * cos + y * sin, y * cos - x * sin]);
}

/**
 * For what is worked out from a pointer, where more digits would only be noise.
 * @param {Vec2} vector
 * @returns {Vec2}
 */
export function rounded([x, y]) {
  return [Number(x.toFixed(4)), Number(y.toFixed(4))];
}
