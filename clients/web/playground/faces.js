// A character has eyes, which look the way that it goes.
import { extentOf } from "./figures.js";
import { toWorld } from "./geometry.js";

const EYE_PX_MIN = 1;

/**
 * @param {import("./pen.js").Pen} pen
 * @param {import("./paint.js").Picture} world
 * @param {import("../orrery.js").Frame["poses"]} poses
 */
export function paintFaces(pen, { bodies, settings }, poses) {
  const [gravityX, gravityY] = settings.gravity;
  const angle = gravityX || gravityY ? Math.atan2(gravityX, -gravityY) : 0;
  for (const body of bodies.values()) {
    if (!body.character) continue;
    const [halfWidth, halfHeight] = body.size?.map((side) => side / 2) ?? [body.radius, extentOf(body)];
    const eye = 0.3 * Math.min(halfWidth, halfHeight);
    const [pixels, { pos }] = [eye * pen.camera.scale, poses.get(body.id) ?? body];
    if (pixels < EYE_PX_MIN || !pen.camera.sees(pos, extentOf(body) * pen.camera.scale)) continue;
    const look = Math.tanh(body.vel[0] * Math.cos(angle) + body.vel[1] * Math.sin(angle));
    for (const side of [-1.15, 1.15]) {
      const at = (/** @type {number} */ lean) =>
        toWorld({ pos, angle }, [(side + lean * look) * eye, 0.4 * halfHeight]);
      pen.circle(at(0.7), pixels).fill("#fff");
      pen.circle(at(1.1), pixels / 2).fill("#1c212b");
    }
  }
}
