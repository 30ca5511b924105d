// How a world looks.
import { blobsOf } from "./blobs.js";
import { paintBlob, paintBodies } from "./bodies.js";
import { paintFaces } from "./faces.js";
import { toWorld } from "./geometry.js";
import { addBodies, addMesh } from "./gl_bodies.js";
import { isMesh, paintJoints, paintLines } from "./links.js";
/** @import { Frame, Vec2, World } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {Pick<World, "settings" | "bodies" | "links" | "grabs" | "state">} Picture A world, or a moment of its past. */

/**
 * @param {import("./layers.js").Pens} pens
 * @param {Picture} world
 * @param {Frame["poses"]} poses
 * @param {import("./scenery.js").Scenery} scenery
 */
export function paintWorld({ below, gl, above: pen }, world, poses, scenery) {
  paintBounds(below, world.settings.bounds);
  scenery.paint(below, world);
  if (!(gl && isMesh(world))) paintLines(below, world, poses);
  const blobs = blobsOf(world);
  for (const beads of blobs) paintBlob(below, world, poses, beads);
  if (gl) {
    gl.draw(pen, () => {
      if (isMesh(world)) addMesh(gl, pen, world, poses, blobs);
      addBodies(gl, pen, world, poses, blobs);
    });
  } else {
    paintBodies(pen, world, poses, blobs);
  }
  paintFaces(pen, world, poses);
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
