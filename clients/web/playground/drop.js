// What a click on empty space drops, how large it is, and where there is room for it.
import { extentOf, nearestShape } from "./figures.js";
import { tidy, toWorld } from "./geometry.js";
/** @import { Body, Vec2 } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Bench } from "./tools.js" */

/** A new ball's radius is this part of the view's shorter side. */
const PART_OF_VIEW = 1 / 32;
/** The zoom makes it no more than this many times larger or smaller than suits the world. */
const ZOOM_MAX = 3;
const RADIUS_IN_EMPTY_SPACE = 0.3;
/** Room is looked for on so many rings round the click, half the new body's reach apart. */
const RINGS = 64;
/** The ways to go from the click, in eighths of a turn from straight up. */
const WAYS = [0, 1, -1, 2, -2, 3, -3, 4];

/**
 * @param {Bench["view"]} view
 * @returns {number} The radius of a ball that suits the view and the world, in metres.
 */
export function unitOf({ camera, picture }) {
  const seen = Math.max(10, Math.min(camera.width, camera.height) * PART_OF_VIEW) / camera.scale;
  const suitable = picture ? suitableRadius(picture) : RADIUS_IN_EMPTY_SPACE;
  return Math.max(suitable / ZOOM_MAX, Math.min(suitable * ZOOM_MAX, seen));
}

/** @param {Picture} world */
function suitableRadius({ settings: { bounds }, bodies }) {
  if (bounds) return Math.min(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]) * PART_OF_VIEW;
  const extents = [...bodies.values()].filter(({ type }) => type === "dynamic").map(extentOf);
  return extents.sort((a, b) => a - b)[extents.length >> 1] || RADIUS_IN_EMPTY_SPACE;
}

/**
 * @param {Bench} bench
 * @param {Vec2} point
 */
export function drop({ editor, view, notices, material, option }, point) {
  const unit = unitOf(view) * (0.8 + 0.6 * Math.random());
  const size = (/** @type {number} */ units) => tidy(units * unit);
  const made = material();
  /** @type {Record<string, [Loose, number]>} The command, and how far its body reaches. */
  const kinds = {
    ball: [{ cmd: "add", radius: size(1) }, size(1)],
    box: [{ cmd: "add", shape: "box", size: [size(2), size(2)] }, size(Math.SQRT2)],
    capsule: [{ cmd: "add", shape: "capsule", length: size(2), radius: size(0.6) }, size(1.6)],
    blob: [{ cmd: "blob", radius: size(2.5), restitution: undefined }, size(2.5)],
  };
  const [{ cmd, ...fields }, reach] = kinds[option()];
  const pos = view.picture && roomNear(point, reach, view);
  if (pos) editor.run({ cmd, pos, ...made, ...fields });
  else notices.warn(`There is no room for a ${option()} here.`);
}

/**
 * Dynamic bodies make room by themselves.
 * @param {Vec2} point
 * @param {number} reach
 * @param {Bench["view"]} view
 * @returns {Vec2 | undefined} The nearest place that is clear of the ground and within the walls.
 */
function roomNear(point, reach, view) {
  const { bodies, settings } = /** @type {Picture} */ (view.picture);
  const ground = [...bodies.values()].filter(({ type, mask }) => type !== "dynamic" && mask !== 0);
  /** @type {(body: Body, pos: Vec2) => boolean} */
  const blocks = (body, pos) => {
    const near = nearestShape(pos, body, view.poseOf(body), reach);
    return near !== undefined && !(body.shapes?.[near.index].sensor ?? body.sensor);
  };
  for (let ring = 0; ring < RINGS; ring++) {
    for (const way of ring === 0 ? [0] : WAYS) {
      const tried = toWorld({ pos: point, angle: (way * Math.PI) / 4 }, [0, (ring * reach) / 2]);
      const pos = view.camera.toTidyWorld(view.camera.toCanvas(within(settings.bounds, tried, reach)));
      if (!ground.some((body) => blocks(body, pos))) return pos;
    }
  }
  return undefined;
}

/**
 * @param {Picture["settings"]["bounds"]} bounds
 * @param {Vec2} point
 * @param {number} margin
 * @returns {Vec2}
 */
function within(bounds, point, margin) {
  if (!bounds) return point;
  const { min, max, open = [] } = bounds;
  /** @type {(axis: number, low: "left" | "bottom", high: "right" | "top") => number} */
  const clamp = (axis, low, high) =>
    Math.max(
      open.includes(low) ? -Infinity : min[axis] + margin,
      Math.min(open.includes(high) ? Infinity : max[axis] - margin, point[axis]),
    );
  return [clamp(0, "left", "right"), clamp(1, "bottom", "top")];
}
