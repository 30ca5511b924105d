/** @import { Vec2 } from "../orrery.js" */

const MARGIN_PX = 12;
const SCALE_MIN = 1e-3;
const SCALE_MAX = 1e5;
/** How far a tracked point may be from the middle, as a part of the way to the edge. */
const SLACK = 0.2;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Maps the world, in metres with y up, to the canvas, in CSS pixels with y down. */
export class Camera {
  width = 1;
  height = 1;
  /** Pixels a metre. */
  scale = 1;
  /** @type {Vec2} */
  #centre = [0, 0];
  /** @type {import("./geometry.js").Box | undefined} What it keeps in view, until the user moves it. */
  #fitted;

  get isFitted() {
    return this.#fitted !== undefined;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.#fitted) this.fit(this.#fitted);
  }

  /** @param {import("./geometry.js").Box} box */
  fit(box) {
    const { min, max } = box;
    const across = (this.width - 2 * MARGIN_PX) / (max[0] - min[0]);
    const down = (this.height - 2 * MARGIN_PX) / (max[1] - min[1]);
    this.#setScale(Math.min(across, down));
    this.#centre = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    this.#fitted = box;
  }

  /**
   * @param {import("./geometry.js").Box} box
   * @returns {number} The least scale at which it fills the canvas.
   */
  scaleToFill({ min, max }) {
    return Math.max(
      (this.width - 2 * MARGIN_PX) / (max[0] - min[0]),
      (this.height - 2 * MARGIN_PX) / (max[1] - min[1]),
    );
  }

  /**
   * Pans as little as keeps a point near the middle, and shows no more than it must beyond the bounds.
   * @param {Vec2} point
   * @param {import("./geometry.js").Box} [bounds]
   */
  track(point, bounds) {
    const [x, y] = [this.width, this.height].map((pixels, axis) => {
      const reach = (pixels / 2 - MARGIN_PX) / this.scale;
      const centre = clamp(this.#centre[axis], point[axis] - SLACK * reach, point[axis] + SLACK * reach);
      if (!bounds || point[axis] < bounds.min[axis] || point[axis] > bounds.max[axis]) return centre;
      const [least, most] = [bounds.min[axis] + reach, bounds.max[axis] - reach];
      return least > most ? (least + most) / 2 : clamp(centre, least, most);
    });
    this.#centre = [x, y];
    this.#fitted = undefined;
  }

  /**
   * @param {number} margin
   * @returns {Camera} A copy that sees so many pixels more on each side.
   */
  widened(margin) {
    const copy = new Camera();
    copy.resize(this.width + 2 * margin, this.height + 2 * margin);
    copy.scale = this.scale;
    copy.#centre = this.#centre;
    return copy;
  }

  /**
   * Pans and zooms, so that what was at `from` on the canvas is at `to`.
   * @param {Vec2} from
   * @param {Vec2} to
   * @param {number} [zoom]
   */
  drag(from, to, zoom = 1) {
    const held = this.toWorld(from);
    this.#setScale(this.scale * zoom);
    const under = this.toWorld(to);
    this.#centre = [this.#centre[0] + held[0] - under[0], this.#centre[1] + held[1] - under[1]];
    this.#fitted = undefined;
  }

  /**
   * @param {Vec2} point
   * @returns {Vec2}
   */
  toCanvas(point) {
    return [
      this.width / 2 + (point[0] - this.#centre[0]) * this.scale,
      this.height / 2 - (point[1] - this.#centre[1]) * this.scale,
    ];
  }

  /**
   * @param {Vec2} point
   * @param {number} pixels
   * @returns {boolean} Whether the point is on the canvas, or no further off it than that.
   */
  sees(point, pixels) {
    return (
      Math.abs(point[0] - this.#centre[0]) * this.scale <= this.width / 2 + pixels &&
      Math.abs(point[1] - this.#centre[1]) * this.scale <= this.height / 2 + pixels
    );
  }

  /**
   * @param {Vec2} pixel
   * @returns {Vec2}
   */
  toWorld([x, y]) {
    return [this.#centre[0] + (x - this.width / 2) / this.scale, this.#centre[1] - (y - this.height / 2) / this.scale];
  }

  /**
   * @param {Vec2} pixel
   * @returns {Vec2} With no more decimals than a pixel is worth.
   */
  toTidyWorld(pixel) {
    const decimals = Math.max(0, Math.ceil(Math.log10(this.scale)));
    const [x, y] = this.toWorld(pixel);
    return [Number(x.toFixed(decimals)), Number(y.toFixed(decimals))];
  }

  /** @param {number} scale */
  #setScale(scale) {
    this.scale = clamp(scale, SCALE_MIN, SCALE_MAX);
  }
}
