import { distance } from "./geometry.js";
/** @import { Vec2 } from "../orrery.js" */
/** @import { Gesture, Touch } from "./tools.js" */

/** A press that strays no further is a click. */
const SLOP_PX = 5;

/** One use of a tool, from the press to the letting go. */
export class Stroke {
  #view;
  #gesture;
  #start;
  #latest;
  #dragged = false;
  #paint = (/** @type {import("./pen.js").Pen} */ pen) => this.#gesture.paint?.(pen, this.#latest);

  /**
   * @param {import("./view.js").View} view
   * @param {(start: Touch) => Gesture} begin
   * @param {Vec2} pixel
   * @param {number} when
   */
  constructor(view, begin, pixel, when) {
    this.#view = view;
    this.#start = this.#latest = this.#touchAt(pixel, when);
    this.#gesture = begin(this.#start);
    view.overlays.add(this.#paint);
    view.redraw();
  }

  /**
   * @param {Vec2} pixel
   * @param {number} when
   */
  move(pixel, when) {
    this.#dragged ||= distance(pixel, this.#start.pixel) > SLOP_PX;
    if (!this.#dragged) return;
    if (this.#gesture.pans) this.#view.camera.drag(this.#latest.pixel, pixel);
    this.#latest = this.#touchAt(pixel, when);
    this.#gesture.move?.(this.#latest);
    this.#view.redraw();
  }

  /** @param {number} when */
  end(when) {
    this.#gesture.end?.({ ...this.#latest, when }, this.#dragged);
    this.#unpaint();
  }

  cancel() {
    this.#gesture.cancel?.();
    this.#unpaint();
  }

  #unpaint() {
    this.#view.overlays.delete(this.#paint);
    this.#view.redraw();
  }

  /**
   * @param {Vec2} pixel
   * @param {number} when
   * @returns {Touch}
   */
  #touchAt(pixel, when) {
    return { pixel, point: this.#view.camera.toTidyWorld(pixel), when };
  }
}
