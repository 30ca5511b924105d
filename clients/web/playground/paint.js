// How a world looks.
import { colorOf } from "./colors.js";
import { coreOf, distance, endsOf, minus, toWorld } from "./geometry.js";
/** @import { Body, Frame, Link, Pose, Vec2, World } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** A ball whose radius is fewer device pixels is drawn as a square, which is quicker and looks the same. */
const SPECK_PX = 2;
/** A ball with a smaller radius has no rim and shows no spin. */
const DETAIL_PX = 5;
const MANY_LINKS = 500;
const ASLEEP_ALPHA = 0.55;
const SENSOR_ALPHA = 0.45;

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Frame} frame
 */
export function paintWorld(pen, world, { poses }) {
  paintBounds(pen, world.settings.bounds);
  if (world.links.size > MANY_LINKS) paintMesh(pen, world.links.values(), poses);
  else for (const link of world.links.values()) paintLink(pen, link, poses);
  paintBodies(pen, world, poses);

  for (const { body, local, to } of world.grabs.values()) {
    const pose = poses.get(body);
    if (!pose) continue;
    pen.trace([toWorld(pose, local), to]).stroke(pen.theme.accent, 2);
    pen.circle(to, 4).fill(pen.theme.accent).stroke(pen.theme.field, 1.5);
  }
}

/**
 * @param {Pen} pen
 * @param {World["settings"]["bounds"]} bounds
 */
function paintBounds(pen, bounds) {
  const { camera, theme } = pen;
  const walled = bounds && (bounds.open?.length ?? 0) < 4;
  const min = walled ? bounds.min : camera.toWorld([0, camera.height]);
  const max = walled ? bounds.max : camera.toWorld([camera.width, 0]);
  /** @type {Vec2[]} */
  const corners = [min, [max[0], min[1]], max, [min[0], max[1]], min];
  pen.trace(corners).fill(theme.field);
  if (!walled) return;
  /** @type {const} */ (["bottom", "right", "top", "left"]).forEach((side, i) => {
    if (!bounds.open?.includes(side)) pen.trace(corners.slice(i, i + 2)).stroke(theme.faint, 1.5, 0.6);
  });
}

/**
 * @param {Pen} pen
 * @param {Link} link
 * @param {Frame["poses"]} poses
 */
function paintLink(pen, link, poses) {
  const ends = endsOf(link, poses);
  if (!ends) return;
  const { faint } = pen.theme;
  if (link.kind === "spring") pen.trace(coil(ends, 6 / pen.camera.scale)).stroke(faint, 1.5);
  else pen.trace(ends).stroke(faint, link.kind === "rope" ? 1 : 2);
  if (!link.b) pen.circle(ends[1], 4).fill(pen.theme.field).stroke(faint, 2);
}

/**
 * @param {[Vec2, Vec2]} ends
 * @param {number} radius
 */
function coil([from, to], radius) {
  const BENDS = 14;
  const [dx, dy] = minus(to, from);
  const along = { pos: from, angle: Math.atan2(dy, dx) };
  const pitch = distance(from, to) / (BENDS + 1);
  const bends = Array.from({ length: BENDS }, (_, i) => toWorld(along, [(i + 1) * pitch, i % 2 ? radius : -radius]));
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

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Frame["poses"]} poses
 */
function paintBodies(pen, { bodies }, poses) {
  const { context, camera } = pen;
  const speckRadius = SPECK_PX / devicePixelRatio;
  let speckColor = "";
  for (const body of bodies.values()) {
    const pose = poses.get(body.id) ?? body;
    const color = colorOf(body, bodies.size);
    const alpha = body.sensor ? SENSOR_ALPHA : body.asleep && body.type === "dynamic" ? ASLEEP_ALPHA : 1;
    if (body.shape !== "circle" && body.shape !== "particle") {
      paintShape(pen, body, pose, color, alpha);
      speckColor = "";
      continue;
    }
    const [x, y] = camera.toCanvas(pose.pos);
    const particle = bodies.size > MANY_LINKS ? 1.5 : 3;
    const radius = body.shape === "particle" ? particle : Math.max(body.radius * camera.scale, 0.7);
    if (x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
    if (radius >= speckRadius) {
      paintBall(pen, body, pose, radius, color, alpha);
      speckColor = "";
      continue;
    }
    if (color !== speckColor) context.fillStyle = speckColor = color; // Each assignment parses the colour.
    context.globalAlpha = alpha;
    context.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  }
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Pose} pose
 * @param {number} radius
 * @param {string} color
 * @param {number} alpha
 */
function paintBall(pen, body, pose, radius, color, alpha) {
  pen.circle(pose.pos, radius);
  if (radius < DETAIL_PX) return void pen.fill(color, alpha);
  if (alpha < 1 && !body.sensor) pen.fill(pen.theme.field); // So that links do not show through it.
  pen.fill(color, alpha).stroke(body.sensor ? color : pen.theme.ink, 1, body.sensor ? 1 : 0.25);
  if (body.type === "static" || body.fixed_rotation) return;
  pen.circle(toWorld(pose, [0.58 * body.radius, 0]), 0.17 * radius).fill("#fff", 0.75);
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Pose} pose
 * @param {string} color
 * @param {number} alpha
 */
function paintShape(pen, body, pose, color, alpha) {
  const { points, solid } = coreOf(body, pose);
  const width = 2 * body.radius * pen.camera.scale;
  pen.trace(points.length > 1 ? points : [points[0], points[0]]);
  if (solid) pen.fill(color, alpha);
  pen.stroke(color, Math.max(width, solid ? 1 : 2), alpha);
  if (solid && body.type === "dynamic" && width < 2) pen.stroke(pen.theme.ink, 1, 0.3);
}
