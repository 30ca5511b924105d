// The centres of mass that the server has told of. They are kept beside the bodies, which stay as `get` gives them.
/** @import { Body, Vec2 } from "../protocol.js" */

/** @type {WeakMap<Body, Vec2>} A body that is edited is a new object, and comes with its centre again. */
const centres = new WeakMap();

/**
 * @param {Body} body Of a mirror.
 * @returns {Vec2 | undefined} The point that it turns about, in its own frame, if that is not its `pos`.
 */
export function centreOfMass(body) {
  return centres.get(body);
}

/**
 * @param {Body} body
 * @param {Vec2} local
 */
export function noteCentreOfMass(body, local) {
  centres.set(body, local);
}
