import { Pen } from "./pen.js";
import { GlPen } from "./webgl.js";

/**
 * What one frame is drawn with, from the bottom up. Without WebGL the two pens are one.
 * @typedef {{ below: Pen, gl?: GlPen, above: Pen }} Pens
 */

/**
 * Where there is WebGL, two more canvases lie under the page's own: one for the bodies, and one for what is beneath
 * them. The browser lays them over one another, which no copy between contexts does as quickly.
 */
export class Layers {
  #top;
  #bottom = document.createElement("canvas");
  #middle = document.createElement("canvas");
  /** @type {GlPen | undefined} */
  #gl;

  /**
   * @param {HTMLCanvasElement} top
   * @param {() => void} redraw
   */
  constructor(top, redraw) {
    this.#top = top;
    // WebGL that runs in software is slower than a 2D canvas that does.
    /** @type {WebGLContextAttributes} */
    const options = { antialias: false, depth: false, failIfMajorPerformanceCaveat: true };
    const context = this.#middle.getContext("webgl2", options);
    if (!context) return;
    this.#bottom.ariaHidden = this.#middle.ariaHidden = "true";
    this.#use(GlPen.on(context));
    this.#middle.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // This asks for it back.
      this.#use(undefined);
      redraw();
    });
    this.#middle.addEventListener("webglcontextrestored", () => {
      this.#use(GlPen.on(context));
      redraw();
    });
  }

  /**
   * Starts a frame.
   * @param {import("./camera.js").Camera} camera
   * @param {import("./theme.js").Theme} theme
   * @returns {Pens}
   */
  pens(camera, theme) {
    const above = new Pen(this.#top, camera, theme);
    return { below: this.#gl ? new Pen(this.#bottom, camera, theme) : above, gl: this.#gl, above };
  }

  /** @param {GlPen | undefined} gl */
  #use(gl) {
    this.#gl = gl;
    for (const canvas of [this.#bottom, this.#middle]) {
      if (gl) this.#top.before(canvas);
      else canvas.remove();
    }
  }
}
