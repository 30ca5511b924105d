// How bodies look. Small ones get less detail, so that a crowd is quick to draw.
import { batchesOf } from "./batches.js";
import { colorOf } from "./colors.js";
import { extentOf, figureOf, isRound } from "./figures.js";
import { toWorld } from "./geometry.js";
/** @import { Body, Frame, Pose } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Pen } from "./pen.js" */

/** A ball whose radius is fewer device pixels is drawn as a square, which is quicker and looks the same. */
const SPECK_PX = 2;
/** A ball with a smaller radius has no rim and shows no spin. */
export const DETAIL_PX = 5;
/** The spot that shows a ball's spin, in parts of its radius. */
export const SPOT = { at: 0.58, radius: 0.17, color: "#fff", alpha: 0.75 };
const MANY_BODIES = 500;
const ASLEEP_ALPHA = 0.55;
const SENSOR_ALPHA = 0.45;

/** @type {(body: Body, sensor: boolean) => number} */
export const alphaOf = ({ asleep, type, character }, sensor) =>
  sensor ? SENSOR_ALPHA : asleep && type === "dynamic" && !character ? ASLEEP_ALPHA : 1;

/**
 * A static compound, or a backdrop that nothing meets, lies beneath the rest and is not painted with them.
 * @param {Body} body
 */
export const isScenery = ({ type, shapes, mask }) => type === "static" && (shapes !== undefined || mask === 0);

/**
 * Visits the bodies that are drawn one by one, which are all but scenery and the beads of blobs.
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Body[][]} blobs
 * @param {(body: Body, pose: Pose, extent: number, plain: boolean, color: string) => void} visit The extent is in
 *   pixels. A plain body is a small one in a crowd.
 */
export function eachBodyInView({ camera }, { bodies }, poses, blobs, visit) {
  const beads = new Set(blobs.flat());
  const isCrowd = bodies.size > MANY_BODIES;
  const particlePx = isCrowd ? 1.5 : 3;
  for (const body of bodies.values()) {
    const pose = poses.get(body.id) ?? body;
    const extent = body.shape === "particle" ? particlePx : Math.max(extentOf(body) * camera.scale, 0.7);
    if (!camera.sees(pose.pos, extent + 2) || beads.has(body) || isScenery(body)) continue;
    visit(body, pose, extent, isCrowd && extent < 2 * DETAIL_PX, colorOf(body, bodies.size));
  }
}

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Body[][]} blobs
 */
export function paintBodies(pen, world, poses, blobs) {
  eachBodyInView(pen, world, poses, blobs, (body, pose, extent, plain, color) => {
    const alpha = alphaOf(body, body.sensor);
    if (isRound(body)) paintBall(pen, body, pose, extent, color, alpha);
    else if (body.shapes || body.holes) paintCompound(pen, body, pose, color);
    else paintShape(pen, body, pose, plain, color, alpha);
  });
}

/**
 * One smooth skin over its beads.
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Body[]} beads
 */
export function paintBlob(pen, { bodies }, poses, beads) {
  const [first] = beads;
  pen.traceLoop(beads.map((bead) => (poses.get(bead.id) ?? bead).pos));
  paintGrown(pen, first, { solid: true, radius: first.radius, sensor: first.sensor }, colorOf(first, bodies.size));
}

/**
 * Paints a body of several outlines: a compound, or a polygon with holes.
 * @param {Pen} pen
 * @param {Body} body
 * @param {Pose} pose
 * @param {string} color Of the shapes that have none of their own.
 */
export function paintCompound(pen, body, pose, color) {
  for (const { look, path, centre, extent } of batchesOf(body)) {
    if (!pen.camera.sees(toWorld(pose, centre), extent * pen.camera.scale + 2)) continue;
    pen.withPath(pose, path, () => paintGrown(pen, body, look, look.color ?? color));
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
  if (radius < SPECK_PX / pen.density) return pen.speck(pose.pos, 1.8 * radius, color, alpha);
  pen.circle(pose.pos, radius);
  if (radius < DETAIL_PX) return void pen.fill(color, alpha);
  if (alpha < 1 && !body.sensor) pen.fill(pen.theme.field); // So that links do not show through it.
  pen.fill(color, alpha).stroke(body.sensor ? color : pen.theme.ink, 1, body.sensor ? 1 : 0.25);
  if (body.type === "static" || body.fixed_rotation) return;
  pen.circle(toWorld(pose, [SPOT.at * body.radius, 0]), SPOT.radius * radius).fill(SPOT.color, SPOT.alpha);
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Pose} pose
 * @param {boolean} plain With no rim, if one fill or one stroke can do the rest.
 * @param {string} color
 * @param {number} alpha
 */
function paintShape(pen, body, pose, plain, color, alpha) {
  const { points, solid } = figureOf(body).cores[0];
  const width = 2 * body.radius * pen.camera.scale;
  pen.traceAt(pose, points);
  if (plain && !solid) pen.stroke(color, Math.max(width, 1), alpha);
  else if (plain && width < 1) pen.fill(color, alpha);
  else paintGrown(pen, body, { solid, radius: body.radius, sensor: body.sensor }, color);
}

/**
 * Paints the pen's path, grown by a radius.
 * @param {Pen} pen
 * @param {Body} body
 * @param {import("./batches.js").Look} look
 * @param {string} color
 */
function paintGrown(pen, body, { solid, radius, sensor }, color) {
  const width = 2 * radius * pen.camera.scale;
  const alpha = alphaOf(body, sensor);
  const hasRim = body.type === "dynamic" && !sensor;
  // A fill and a stroke overlap, which would show if they were translucent. So only a sensor's are.
  const [paint, opacity] = hasRim && alpha < 1 ? [faded(color, alpha, pen.theme.field), 1] : [color, alpha];
  if (hasRim && width >= 2) pen.stroke(faded(pen.theme.ink, 0.25, paint), width + 1);
  if (solid) pen.fill(paint, opacity);
  if (hasRim && solid && width < 2) pen.stroke(pen.theme.ink, 1, 0.3);
  else pen.stroke(paint, Math.max(hasRim ? width - 1 : width, solid ? 1 : 2), opacity);
}

/** @type {(color: string, alpha: number, under: string) => string} */
const faded = (color, alpha, under) => `color-mix(in srgb, ${color} ${100 * alpha}%, ${under})`;
