// How a world looks.
import { blobsOf } from "./blobs.js";
import { colorOf } from "./colors.js";
import { coreOf, toWorld } from "./geometry.js";
import { paintJoints, paintLines } from "./links.js";
/** @import { Body, Frame, Pose, Vec2, World } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {Pick<World, "settings" | "bodies" | "links" | "grabs">} Picture A world, or a moment of its past. */

/** A ball whose radius is fewer device pixels is drawn as a square, which is quicker and looks the same. */
const SPECK_PX = 2;
/** A ball with a smaller radius has no rim and shows no spin. */
const DETAIL_PX = 5;
const MANY_BODIES = 500;
const ASLEEP_ALPHA = 0.55;
const SENSOR_ALPHA = 0.45;

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 */
export function paintWorld(pen, world, poses) {
  paintBounds(pen, world.settings.bounds);
  paintLines(pen, world, poses);
  const blobs = blobsOf(world);
  for (const beads of blobs) paintBlob(pen, beads, poses, colorOf(beads[0], world.bodies.size));
  paintBodies(pen, world, poses, new Set(blobs.flat()));
  paintJoints(pen, world, poses);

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

/** @param {Body} body */
const alphaOf = ({ sensor, asleep, type }) => (sensor ? SENSOR_ALPHA : asleep && type === "dynamic" ? ASLEEP_ALPHA : 1);

/**
 * One smooth skin over its beads.
 * @param {Pen} pen
 * @param {Body[]} beads
 * @param {Frame["poses"]} poses
 * @param {string} color
 */
function paintBlob(pen, beads, poses, color) {
  pen.trace([...beads, beads[0]].map((bead) => (poses.get(bead.id) ?? bead).pos));
  paintGrown(pen, beads[0], true, color, alphaOf(beads[0]));
}

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Set<Body>} painted Those to leave out.
 */
function paintBodies(pen, { bodies }, poses, painted) {
  const { context, camera } = pen;
  const speckRadius = SPECK_PX / devicePixelRatio;
  let speckColor = "";
  for (const body of bodies.values()) {
    if (painted.has(body)) continue;
    const pose = poses.get(body.id) ?? body;
    const color = colorOf(body, bodies.size);
    const alpha = alphaOf(body);
    if (body.shape !== "circle" && body.shape !== "particle") {
      paintShape(pen, body, pose, color, alpha);
      speckColor = "";
      continue;
    }
    const [x, y] = camera.toCanvas(pose.pos);
    const particle = bodies.size > MANY_BODIES ? 1.5 : 3;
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
  pen.trace(points.length > 1 ? points : [points[0], points[0]]);
  paintGrown(pen, body, solid, color, alpha);
}

/**
 * Paints the pen's path, grown by a body's radius.
 * @param {Pen} pen
 * @param {Body} body
 * @param {boolean} solid
 * @param {string} color
 * @param {number} alpha
 */
function paintGrown(pen, body, solid, color, alpha) {
  const width = 2 * body.radius * pen.camera.scale;
  const hasRim = body.type === "dynamic" && !body.sensor;
  // A fill and a stroke overlap, which would show if they were translucent. So only a sensor's are.
  const [paint, opacity] = hasRim && alpha < 1 ? [faded(color, alpha, pen.theme.field), 1] : [color, alpha];
  if (hasRim && width >= 2) pen.stroke(faded(pen.theme.ink, 0.25, paint), width + 1);
  if (solid) pen.fill(paint, opacity);
  if (hasRim && solid && width < 2) pen.stroke(pen.theme.ink, 1, 0.3);
  else pen.stroke(paint, Math.max(hasRim ? width - 1 : width, solid ? 1 : 2), opacity);
}

/** @type {(color: string, alpha: number, under: string) => string} */
const faded = (color, alpha, under) => `color-mix(in srgb, ${color} ${100 * alpha}%, ${under})`;
