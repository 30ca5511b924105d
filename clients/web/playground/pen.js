/** @import { Vec2 } from "../orrery.js" */

/** Draws on the canvas at points of the world. Widths and radii are in CSS pixels. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   * @param {import("./colors.js").Theme} theme
   */
  constructor(context, camera, theme) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    context.lineCap = context.lineJoin = "round";
  }

  /** @param {Vec2[]} points Become the path. */
  trace(points) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.camera.toCanvas(point));
    return this;
  }

  /**
   * @param {Vec2} centre
   * @param {number} radius
   */
  circle(centre, radius) {
    this.context.beginPath();
    this.context.arc(...this.camera.toCanvas(centre), radius, 0, 2 * Math.PI);
    return this;
  }

  /**
   * @param {string} color
   * @param {number} [alpha]
   */
  fill(color, alpha = 1) {
    this.context.fillStyle = color;
    this.context.globalAlpha = alpha;
    this.context.fill();
    return this;
  }

  /**
   * @param {string} color
   * @param {number} width
   * @param {number} [alpha]
   */
  stroke(color, width, alpha = 1) {
    this.context.strokeStyle = color;
    this.context.lineWidth = width;
    this.context.globalAlpha = alpha;
    this.context.stroke();
    return this;
  }
}
