// The confirmed world, drawn faintly over the predicted one.
import { extentOf, figureOf } from "./figures.js";
import { distance } from "./geometry.js";

const ALPHA = 0.3;
/** A ghost that is nearer than this to its body is left out, so that a world at rest looks as it always does. */
const APART_PX = 1;

/**
 * @param {import("./pen.js").Pen} pen
 * @param {import("../orrery.js").World} world
 * @param {import("./view.js").View} view
 */
export function paintGhost(pen, world, view) {
  const { camera, theme } = pen;
  for (const [id, pose] of world.confirmedPoses()) {
    const body = world.bodies.get(id);
    if (!body) continue;
    const [drawn, extent] = [view.poseOf(body), extentOf(body)];
    const swing = 2 * extent * Math.abs(Math.sin((pose.angle - drawn.angle) / 2));
    const apart = (distance(pose.pos, drawn.pos) + swing) * camera.scale;
    if (apart < APART_PX || !camera.sees(pose.pos, extent * camera.scale)) continue;
    for (const { points, solid, radius } of figureOf(body).cores) {
      // A point is traced twice, so that its stroke is a disc.
      pen.traceAt(pose, points.length > 1 ? points : [points[0], [points[0][0] + 1e-4, points[0][1]]]);
      if (solid) pen.fill(theme.faint, ALPHA);
      pen.stroke(theme.faint, Math.max(2 * radius * camera.scale, 1), ALPHA);
    }
  }
}
