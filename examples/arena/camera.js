// Keeps the fighters in sight, as closely as that allows.
import { clamp } from "./pen.js";
/** @import { Point } from "./pen.js" */

/** The camera follows nobody beyond these corners. */
const LOW = [-13, -1.5];
const HIGH = [13, 9];
const MIDDLE = [0, 2.8];
/** It shows this much around the fighters, in metres. */
const MARGIN = [4.5, 4];
/** It never shows less than this. */
const CLOSEST = [23, 13.5];
/** In pixels a metre. A screen that is too small for everybody at this scale follows its own player. */
const SCALE_MIN = 29;

export class Camera {
  pos = MIDDLE;
  scale = 0;

  /**
   * @param {Point[]} subjects
   * @param {Point | undefined} own
   * @param {Point} screen Its width and height in pixels.
   * @param {number} dt In seconds.
   */
  follow(subjects, own, screen, dt) {
    const ranges = [0, 1].map((axis) => {
      const places = (subjects.length > 0 ? subjects : [this.pos]).map((pos) =>
        clamp(pos[axis], LOW[axis], HIGH[axis]),
      );
      return [Math.min(...places, axis ? 1 : Infinity), Math.max(...places)]; // The ground stays in sight too.
    });
    const fits = ranges.map(
      ([low, high], axis) => screen[axis] / Math.max(high - low + 2 * MARGIN[axis], CLOSEST[axis]),
    );
    const scale = Math.max(Math.min(...fits), SCALE_MIN);
    const ease = this.scale ? 1 - Math.exp(-3.5 * dt) : 1;
    this.scale += (scale - this.scale) * ease;
    this.pos = ranges.map(([low, high], axis) => {
      const slack = Math.max(screen[axis] / scale / 2 - MARGIN[axis], 0);
      const focus = own && clamp(own[axis], LOW[axis], HIGH[axis]);
      const spare = Math.max(slack - (high - low) / 2, 0); // What room is left over goes towards the level's middle.
      const middle = clamp(MIDDLE[axis], (low + high) / 2 - spare, (low + high) / 2 + spare);
      const goal = focus === undefined ? middle : clamp(middle, focus - slack, focus + slack);
      return this.pos[axis] + (goal - this.pos[axis]) * ease;
    });
  }
}
