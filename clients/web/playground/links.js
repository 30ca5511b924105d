// How links look: lines that pass under the bodies, and the marks of joints on top of them.
import { distance, endsOf, minus, toWorld } from "./geometry.js";
/** @import { Frame, Link, Vec2 } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

const MANY_LINKS = 500;
/** A joint's mark shrinks with the view, up to `maxPx`. Below `minPx` it would only hide its bodies. */
const MARK = { metres: 0.06, minPx: 1, maxPx: 5 };

/** @param {Link} link */
const isJoint = ({ kind }) => kind !== "rod" && kind !== "rope" && kind !== "spring";

/**
 * @param {Pen} pen
 * @param {import("./paint.js").Picture} world
 * @param {Frame["poses"]} poses
 */
export function paintLines(pen, { links }, poses) {
  if (links.size > MANY_LINKS) return paintMesh(pen, links.values(), poses);
  const { faint, field } = pen.theme;
  for (const link of links.values()) {
    const ends = endsOf(link, poses);
    if (!ends || isJoint(link)) continue;
    if (link.kind === "spring") pen.trace(coil(ends, 14, 6 / pen.camera.scale)).stroke(faint, 1.5);
    else pen.trace(ends).stroke(faint, link.kind === "rope" ? 1 : 2);
    if (!link.b) pen.circle(ends[1], 4).fill(field).stroke(faint, 2);
  }
}

/**
 * A hinge is a pin, a weld a cross, a slider a block on a rail, and a wheel a pin on a coil.
 * @param {Pen} pen
 * @param {import("./paint.js").Picture} world
 * @param {Frame["poses"]} poses
 */
export function paintJoints(pen, { links }, poses) {
  const { ink, field } = pen.theme;
  const radius = Math.min(MARK.maxPx, MARK.metres * pen.camera.scale);
  if (radius < MARK.minPx) return;
  const line = radius / 2.5;
  const unit = radius / pen.camera.scale;
  for (const link of links.values()) {
    const ends = isJoint(link) && endsOf(link, poses);
    if (!ends) continue;
    // One end travels along an axis that is fixed to the other.
    const [base, moving] = link.b ? ends : [ends[1], ends[0]];
    const [x, y] = link.axis ?? [1, 0];
    const angle = Math.atan2(y, x) + ((link.b && poses.get(link.a)?.angle) || 0);
    /** @type {(pos: Vec2, along: number, across?: number) => Vec2} */
    const from = (pos, along, across = 0) => toWorld({ pos, angle }, [along, across]);
    /** @type {(...signs: Vec2[]) => Vec2[]} */
    const corners = (...signs) => signs.map(([along, across]) => from(moving, along * unit, across * unit));

    if (link.kind === "weld") {
      pen.trace(corners([-1, -1], [1, 1], [0, 0], [-1, 1], [1, -1]));
      pen.stroke(field, 3 * line).stroke(ink, line);
    } else if (link.kind === "slider") {
      const rail = link.limits ? [from(base, link.limits.lower), from(base, link.limits.upper)] : [base, moving];
      pen.trace(rail).stroke(ink, line, 0.5);
      pen.trace(corners([-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]));
      pen.fill(field).stroke(ink, line, 0.8);
    } else {
      if (link.kind === "wheel") pen.trace(coil([moving, from(base, 6 * unit)], 5, unit)).stroke(ink, line, 0.6);
      pen.circle(moving, radius).fill(field).stroke(ink, line, 0.8);
    }
  }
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
 * @param {Iterable<Link>} links
 * @param {Frame["poses"]} poses
 */
function paintMesh(pen, links, poses) {
  const { context, camera } = pen;
  context.beginPath();
  for (const link of links) {
    const ends = endsOf(link, poses);
    if (!ends) continue;
    context.moveTo(...camera.toCanvas(ends[0]));
    context.lineTo(...camera.toCanvas(ends[1]));
  }
  pen.stroke(pen.theme.faint, 1 / devicePixelRatio, 0.8);
}
