import { middle } from "./geometry.js";
/** @import { Pose, Vec2 } from "../orrery.js" */

/** Draws one frame on the canvas, at points of the world. Widths and radii are in CSS pixels. */
export class Pen {
  /** Device pixels to a CSS pixel. */
  density = devicePixelRatio;
  // What the context was last given. Setting one again is not free: a colour is parsed each time.
  #fillColor = "";
  #strokeColor = "";
  #alpha = NaN;
  /** @type {Path2D | undefined} Stands in for the context's path, during `withPath`. */
  #path;

  /**
   * Clears the canvas, and gives it the camera's size.
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   * @param {import("./theme.js").Theme} theme
   */
  constructor(canvas, camera, theme) {
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.clearRect(0, 0, camera.width + 1, camera.height + 1);
    context.lineCap = context.lineJoin = "round";
  }

  /** @param {Vec2[]} points Become the path. */
  trace(points) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.camera.toCanvas(point));
    return this;
  }

  /** @param {Vec2[]} points Become a closed path with its corners rounded off. */
  traceLoop(points) {
    const pixels = points.map((point) => this.camera.toCanvas(point));
    const [last] = pixels.slice(-1);
    this.context.beginPath();
    this.context.moveTo(...middle(last, pixels[0]));
    pixels.forEach((pixel, i) => this.context.quadraticCurveTo(...pixel, ...middle(pixel, pixels[i + 1] ?? pixels[0])));
    return this;
  }

  /**
   * As `trace`, and with no garbage, for drawing by the thousand.
   * @param {Pose} pose
   * @param {Vec2[]} points In that pose's frame.
   */
  traceAt({ pos, angle }, points) {
    const { context, camera } = this;
    const origin = camera.toCanvas(pos);
    const cos = Math.cos(angle) * camera.scale;
    const sin = Math.sin(angle) * camera.scale;
    context.beginPath();
    for (const point of points) {
      context.lineTo(origin[0] + point[0] * cos - point[1] * sin, origin[1] - point[0] * sin - point[1] * cos);
    }
    return this;
  }

  /**
   * @param {Pose} pose
   * @param {Path2D} path In that pose's frame, in metres.
   * @param {() => void} paint Fills and strokes it.
   */
  withPath({ pos, angle }, path, paint) {
    const { context, camera, density } = this;
    const [x, y] = camera.toCanvas(pos);
    const cos = Math.cos(angle) * camera.scale * density;
    const sin = Math.sin(angle) * camera.scale * density;
    context.setTransform(cos, -sin, -sin, -cos, x * density, y * density);
    this.#path = path;
    paint();
    this.#path = undefined;
    context.setTransform(density, 0, 0, density, 0, 0);
  }

  /**
   * @param {Vec2} centre
   * @param {number} radius
   */
  circle(centre, radius) {
    const pixel = this.camera.toCanvas(centre);
    this.context.beginPath();
    this.context.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
    return this;
  }

  /**
   * @param {string} color
   * @param {number} [alpha]
   */
  fill(color, alpha = 1) {
    this.#fillWith(color, alpha);
    if (this.#path) this.context.fill(this.#path);
    else this.context.fill();
    return this;
  }

  /**
   * @param {string} color
   * @param {number} width
   * @param {number} [alpha]
   */
  stroke(color, width, alpha = 1) {
    if (color !== this.#strokeColor) this.context.strokeStyle = this.#strokeColor = color;
    if (alpha !== this.#alpha) this.context.globalAlpha = this.#alpha = alpha;
    this.context.lineWidth = this.#path ? width / this.camera.scale : width;
    if (this.#path) this.context.stroke(this.#path);
    else this.context.stroke();
    return this;
  }

  /**
   * Fills an upright square. That needs no path, so it is far quicker.
   * @param {Vec2} centre
   * @param {number} side
   * @param {string} color
   * @param {number} alpha
   */
  speck(centre, side, color, alpha) {
    const pixel = this.camera.toCanvas(centre);
    this.#fillWith(color, alpha);
    this.context.fillRect(pixel[0] - side / 2, pixel[1] - side / 2, side, side);
  }

  /**
   * @param {Vec2} point The middle of the text's baseline.
   * @param {string} text
   * @param {string} color
   */
  label(point, text, color) {
    const { context } = this;
    const [x, y] = this.camera.toCanvas(point);
    this.#fillWith(color, 1);
    context.strokeStyle = this.#strokeColor = this.theme.field;
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", lineWidth: 3 });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /**
   * @param {HTMLCanvasElement} image In device pixels.
   * @param {Vec2} corner Its top left.
   * @param {number} stretch
   */
  image(image, corner, stretch) {
    const { context, density } = this;
    const [x, y] = this.camera.toCanvas(corner);
    context.globalAlpha = this.#alpha = 1;
    context.drawImage(image, x, y, (image.width * stretch) / density, (image.height * stretch) / density);
  }

  /**
   * @param {string} color
   * @param {number} alpha
   */
  #fillWith(color, alpha) {
    if (color !== this.#fillColor) this.context.fillStyle = this.#fillColor = color;
    if (alpha !== this.#alpha) this.context.globalAlpha = this.#alpha = alpha;
  }
}
