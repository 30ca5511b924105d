/** @import { Body, Vec2 } from "../protocol.js" */

/** @type {WeakMap<Vec2[], Vec2>} */
const centroids = new WeakMap();

/**
 * Only a dynamic polygon can turn about another point than its `pos`. Its rounding is left out of account.
 * @param {Body} body
 * @returns {Vec2 | undefined} That point, in its own frame.
 */
export function centreOfMass({ type, points }) {
  if (!points || type !== "dynamic") return undefined;
  if (!centroids.has(points)) centroids.set(points, centroidOf(points));
  return centroids.get(points);
}

/**
 * @param {Vec2[]} outline In either winding.
 * @returns {Vec2}
 */
function centroidOf(outline) {
  let [weight, x, y] = [0, 0, 0];
  outline.forEach((from, i) => {
    const to = outline[i + 1] ?? outline[0];
    const cross = from[0] * to[1] - from[1] * to[0];
    weight += 3 * cross;
    x += (from[0] + to[0]) * cross;
    y += (from[1] + to[1]) * cross;
  });
  return [x / weight, y / weight];
}
