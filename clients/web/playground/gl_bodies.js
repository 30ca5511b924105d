// The look of bodies.js, and a mesh of links, for WebGL.
import { alphaOf, DETAIL_PX, eachBodyInView, SPOT } from "./bodies.js";
import { isRound } from "./figures.js";
import { distance, pathOf } from "./geometry.js";
import { BOX, CIRCLE, EDGES, FLAGS, LENGTH, piecesOf, POINT, RADIUS, SENSOR, SHAPE } from "./pieces.js";
import { SOLID } from "./shaders.js";
/** @import { Body, Frame } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Pen } from "./pen.js" */
/** @import { GlPen } from "./webgl.js" */

/**
 * @param {GlPen} gl
 * @param {Pen} pen For its camera and theme.
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Body[][]} blobs
 */
export function addBodies(gl, pen, world, poses, blobs) {
  eachBodyInView(pen, world, poses, blobs, (body, pose, extent, plain, color) => {
    gl.place(pose.pos, pose.angle);
    if (isRound(body)) addBall(gl, pen, body, extent, color);
    else addShapes(gl, pen, body, plain && !body.shapes && !body.holes, color);
  });
}

/**
 * @param {GlPen} gl
 * @param {Pen} pen
 * @param {Body} body
 * @param {number} radius
 * @param {string} color
 */
function addBall(gl, pen, body, radius, color) {
  const { sensor } = body;
  gl.fill(color, alphaOf(body, sensor), !sensor);
  if (radius >= DETAIL_PX) gl.rim(sensor ? color : pen.theme.ink, sensor ? 1 : 0.25);
  gl.add(POINT, 0, radius);
  if (radius < DETAIL_PX || body.type === "static" || body.fixed_rotation) return;
  gl.shift(SPOT.at * radius);
  gl.fill(SPOT.color, SPOT.alpha);
  gl.add(POINT, 0, SPOT.radius * radius);
}

/**
 * @param {GlPen} gl
 * @param {Pen} pen
 * @param {Body} body
 * @param {boolean} plain With no rim.
 * @param {string} color Of the shapes that have none of their own.
 */
function addShapes(gl, pen, body, plain, color) {
  const { numbers, colors } = piecesOf(body);
  const isDynamic = body.type === "dynamic";
  for (let piece = 0; piece < numbers.length; piece += numbers[piece + LENGTH]) {
    const flags = numbers[piece + FLAGS];
    const sensor = (flags & SENSOR) !== 0;
    const paint = colors?.[numbers[piece + SHAPE]] ?? color;
    const alpha = alphaOf(body, sensor);
    const radius = numbers[piece + RADIUS] * pen.camera.scale;
    const isLine = !(flags & (SOLID | CIRCLE));
    gl.fill(paint, alpha, !sensor);
    // The least radius keeps a line visible, and closes the seams between tiles.
    let least = 0;
    if (plain) least = isLine ? 0.5 : 0;
    else if (isLine && radius < 1) least = 1;
    else if (sensor) gl.rim(paint, alpha);
    else if (isDynamic) gl.rim(pen.theme.ink, 0.3);
    else least = 0.5;
    gl.add(numbers, piece, Math.max(radius, least));
  }
}

/**
 * Links by the thousand, as hairlines. Those of blobs are under their skins, so they are left out.
 * @param {GlPen} gl
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {Body[][]} blobs
 */
export function addMesh(gl, pen, world, poses, blobs) {
  const beads = new Set(blobs.flat().map(({ id }) => id));
  const line = [...POINT, 0, 0, 0, 0];
  line[LENGTH] = line.length;
  gl.fill(pen.theme.faint, 0.8);
  for (const link of world.links.values()) {
    const path = !(link.area && beads.has(link.a)) && pathOf(link, world, poses);
    for (let i = 1; path && i < path.length; i++) {
      const [from, to] = [path[i - 1], path[i]];
      line[EDGES + 2] = line[BOX + 2] = distance(from, to);
      gl.place(from, Math.atan2(to[1] - from[1], to[0] - from[0]));
      gl.add(line, 0, 0.5 / pen.density);
    }
  }
}
