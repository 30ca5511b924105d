// How a world looks.
import { paintBodies } from "./bodies.js";
import { toWorld } from "./geometry.js";
import { paintJoints, paintLines } from "./links.js";
/** @import { Frame, Vec2, World } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {Pick<World, "settings" | "bodies" | "links" | "grabs">} Picture A world, or a moment of its past. */

/**
 * @param {Pen} pen
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {import("./scenery.js").Scenery} scenery
 */
export function paintWorld(pen, world, poses, scenery) {
  paintBounds(pen, world.settings.bounds);
  scenery.paint(pen, world);
  paintLines(pen, world, poses);
  paintBodies(pen, world, poses);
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
