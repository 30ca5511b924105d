// A stage's shapes, which are in pixels, as the fields of a body.
/** @import { BodyFields, ShapeFields } from "../protocol.js" */
/** @import { Pixels, Point } from "./pixels.js" */
/** @import { Global } from "./types.js" */

/**
 * @typedef {object} Outline In pixels. What is left out is taken from the element.
 * @property {"circle" | "box"} [shape] A circle.
 * @property {number} [radius] Of a circle; or of a box's corners, which are sharp by default.
 * @property {number} [width] Of a box.
 * @property {number} [height]
 */

/**
 * One of an item's several shapes. Its `x`, `y` and `angle` count from the item's.
 * @typedef {Outline & Partial<Point> & { angle?: number } & Pick<ShapeFields, "density" | "restitution" | "friction"
 *   | "rolling_resistance" | "sensor" | "category" | "mask" | "group">} Part
 */

/**
 * @param {Outline & { shapes?: Part[] }} outline
 * @param {Global<"HTMLElement"> | undefined} element
 * @param {Pixels} pixels
 * @returns {BodyFields}
 */
export function geometryOf({ shapes, ...outline }, element, pixels) {
  if (!shapes) return shapeOf(outline, element, pixels);
  if (Object.values(outline).some((value) => value !== undefined)) {
    throw new TypeError("with shapes, give shape, radius, width and height in each of them, and not beside them");
  }
  return {
    shapes: shapes.map(({ x = 0, y = 0, angle = 0, shape, radius, width, height, ...material }) => ({
      ...shapeOf({ shape, radius, width, height }, element, pixels),
      pos: pixels.toWorld({ x, y }),
      angle: -angle,
      ...material,
    })),
  };
}

/**
 * @param {Outline} outline
 * @param {Global<"HTMLElement"> | undefined} element
 * @param {Pixels} pixels
 */
function shapeOf({ shape, radius, ...given }, element, { perMeter }) {
  const { width = element?.offsetWidth ?? 0, height = element?.offsetHeight ?? 0 } = given;
  if (shape !== "box") return { shape, radius: (radius ?? width / 2) / perMeter };
  // The server's rounding grows a box, and a page's cuts into it. A side must be left at least 1 mm.
  const rounding = Math.max(0, Math.min(radius ?? 0, Math.min(width, height) / 2 - 0.001 * perMeter));
  return { shape, size: [width, height].map((side) => (side - 2 * rounding) / perMeter), radius: rounding / perMeter };
}
