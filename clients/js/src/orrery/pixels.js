/** @import { Vec2 } from "../protocol.js" */

/** @typedef {{ x: number, y: number }} Point In pixels, with y down. */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Rectangle In pixels. */

/** Converts between a page's pixels, with y down, and a world's metres, with y up. */
export class Pixels {
  /** @param {number} perMeter */
  constructor(perMeter) {
    this.perMeter = perMeter;
  }

  /**
   * @param {Point} point Or a velocity, or an impulse.
   * @returns {Vec2}
   */
  toWorld({ x, y }) {
    return [x / this.perMeter, -y / this.perMeter];
  }

  /**
   * @param {Vec2} point
   * @returns {Point}
   */
  toPage([x, y]) {
    return { x: x * this.perMeter, y: -y * this.perMeter };
  }

  /** @param {Rectangle} rectangle */
  toBounds({ left, top, right, bottom }) {
    return { min: this.toWorld({ x: left, y: bottom }), max: this.toWorld({ x: right, y: top }) };
  }
}
