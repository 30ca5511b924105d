// How links look: lines that pass under the bodies, and the marks of joints on top of them.
import { distance, minus, pathOf, toWorld } from "./geometry.js";
/** @import { Frame, Link, Vec2 } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Pen } from "./pen.js" */

const MANY_LINKS = 500;
/** A joint's mark shrinks with the view, up to `maxPx`. Below `minPx` it would only hide its bodies. */
const MARK = { metres: 0.06, minPx: 1, maxPx: 5 };

/** @param {{ scale: number }} camera */
export const showsMarks = ({ scale }) => MARK.metres * scale >= MARK.minPx;

/** @param {Picture} world */
export const isMesh = ({ links }) => links.size > MANY_LINKS;

/** @param {Link} link */
const hasLength = ({ kind }) => kind === "rod" || kind === "rope" || kind === "spring";

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 */
export function paintLines(pen, world, poses) {
  if (isMesh(world)) return paintMesh(pen, world, poses);
  const { faint, field } = pen.theme;
  for (const link of world.links.values()) {
    const path = (hasLength(link) || link.kind === "pulley") && pathOf(link, world, poses);
    if (!path) continue;
    if (link.kind === "spring") pen.trace(coil([path[0], path[1]], 14, 6 / pen.camera.scale)).stroke(faint, 1.5);
    else pen.trace(path).stroke(faint, link.kind === "rope" ? 1 : 2);
    if (!link.b) pen.circle(path[1], 4).fill(field).stroke(faint, 2);
  }
}

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 */
export function paintJoints(pen, world, poses) {
  const radius = Math.min(MARK.maxPx, MARK.metres * pen.camera.scale);
  if (!showsMarks(pen.camera)) return;
  const marks = [];
  for (const link of world.links.values()) {
    const path = !hasLength(link) && pathOf(link, world, poses);
    if (path && link.kind === "gear") paintDashes(pen, path, radius / 2.5);
    else if (path) marks.push({ link, path });
  }
  for (const { link, path } of marks) {
    const turns = link.b || link.kind === "motor"; // Otherwise its axis is fixed to the world.
    paintMark(pen, link, path, (turns && poses.get(link.a)?.angle) || 0, radius);
  }
}

/**
 * A hinge is a pin, a weld a cross, a slider a block on a rail, a wheel a pin on a coil, a pulley two sheaves, and a
 * motor a diamond, on a bar if it has an axis. A spring is a coil along a slider, and a spiral round a hinge or weld.
 * @param {Pen} pen
 * @param {Link} link
 * @param {Vec2[]} path
 * @param {number} frameAngle Of the frame that its axis is in.
 * @param {number} radius
 */
function paintMark(pen, link, path, frameAngle, radius) {
  const { ink, field } = pen.theme;
  const line = radius / 2.5;
  const unit = radius / pen.camera.scale;
  // One end travels along an axis that is fixed to the other.
  const [base, moving] = link.b ? path : [path[1], path[0]];
  const [x, y] = link.axis ?? [1, 0];
  const angle = Math.atan2(y, x) + frameAngle;
  /** @type {(pos: Vec2, along: number, across?: number) => Vec2} */
  const from = (pos, along, across = 0) => toWorld({ pos, angle }, [along, across]);
  /** @type {(...signs: Vec2[]) => Vec2[]} */
  const corners = (...signs) => signs.map(([along, across]) => from(moving, along * unit, across * unit));

  if (link.damping !== undefined) {
    const slides = link.kind === "slider" || link.kind === "wheel";
    pen.trace(slides ? coil([moving, from(base, 6 * unit)], 5, unit) : spiral(moving, angle, unit));
    pen.stroke(ink, line, 0.6);
  }
  if (link.kind === "weld") {
    pen.trace(corners([-1, -1], [1, 1], [0, 0], [-1, 1], [1, -1]));
    pen.stroke(field, 3 * line).stroke(ink, line);
  } else if (link.kind === "slider") {
    const rail = link.limits ? [from(base, link.limits.lower), from(base, link.limits.upper)] : [base, moving];
    pen.trace(rail).stroke(ink, line, 0.5);
    pen.trace(corners([-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]));
    pen.fill(field).stroke(ink, line, 0.8);
  } else if (link.kind === "motor") {
    if (link.axis) pen.trace(corners([-3.5, 0], [3.5, 0])).stroke(ink, line, 0.8);
    pen.trace(corners([-1.4, 0], [0, -1.4], [1.4, 0], [0, 1.4], [-1.4, 0]));
    pen.fill(field).stroke(ink, line, 0.8);
  } else if (link.kind === "pulley") {
    for (const sheave of path.slice(1, 3)) {
      pen
        .circle(sheave, 2.4 * radius)
        .fill(field)
        .stroke(ink, line, 0.8);
      pen.circle(sheave, 0.6 * radius).fill(ink, 0.8);
    }
  } else {
    pen.circle(moving, radius).fill(field).stroke(ink, line, 0.8);
  }
}

/**
 * @param {Pen} pen
 * @param {Vec2[]} path
 * @param {number} width
 */
function paintDashes(pen, path, width) {
  pen.context.setLineDash([width, 3 * width]);
  pen.trace(path).stroke(pen.theme.ink, width, 0.5);
  pen.context.setLineDash([]);
}

/**
 * @param {Vec2} pos
 * @param {number} angle
 * @param {number} radius At which it starts.
 */
function spiral(pos, angle, radius) {
  return Array.from({ length: 33 }, (_, i) => toWorld({ pos, angle: angle + i * 0.4 }, [radius * (1 + i / 16), 0]));
}

/**
 * @param {[Vec2, Vec2]} ends
 * @param {number} count Of bends.
 * @param {number} radius
 */
function coil([from, to], count, radius) {
  const [dx, dy] = minus(to, from);
  const along = { pos: from, angle: Math.atan2(dy, dx) };
  const pitch = distance(from, to) / (count + 1);
  const bends = Array.from({ length: count }, (_, i) => toWorld(along, [(i + 1) * pitch, i % 2 ? radius : -radius]));
  return [from, ...bends, to];
}

/**
 * Links by the thousand, as hairlines: a canvas draws those without working out their outlines.
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 */
function paintMesh(pen, world, poses) {
  const { context, camera } = pen;
  context.beginPath();
  for (const link of world.links.values()) {
    const path = pathOf(link, world, poses);
    if (!path) continue;
    context.moveTo(...camera.toCanvas(path[0]));
    for (let i = 1; i < path.length; i++) context.lineTo(...camera.toCanvas(path[i]));
  }
  pen.stroke(pen.theme.faint, 1 / devicePixelRatio, 0.8);
}
