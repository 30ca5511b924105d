import { isScenery, paintCompound } from "./bodies.js";
import { colorOf } from "./colors.js";
import { Pen } from "./pen.js";
/** @import { Body } from "../orrery.js" */
/** @import { Camera } from "./camera.js" */

/** The image reaches this far past each edge of the canvas, so that the view can move before it runs out. */
const MARGIN_PX = 200;
const STRETCH_MAX = 2;
const REST_MS = 150;

/**
 * Static compounds, which may have many thousands of shapes, are painted into an image that each frame only copies.
 * While the view moves, the image is shifted and stretched, and it is painted afresh when the view comes to rest.
 */
export class Scenery {
  #canvas = document.createElement("canvas");
  /** @type {{ bodies: Body[], camera: Camera, view: string, density: number } | undefined} What the image is of. */
  #painted;
  /** The view in the last frame. */
  #view = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #restTimer;
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /**
   * @param {Pen} pen
   * @param {import("./paint.js").Picture} world
   */
  paint(pen, world) {
    const bodies = [];
    for (const body of world.bodies.values()) if (isScenery(body)) bodies.push(body);
    if (bodies.length === 0) return;

    const { camera, density } = pen;
    const view = [camera.width, camera.height, camera.scale, ...camera.toWorld([0, 0])].join();
    if (view !== this.#view) this.#awaitRest();
    this.#view = view;
    const old = this.#painted;
    const serves = old?.density === density && areAlike(old.bodies, bodies) && covers(old.camera, camera);
    const painted = serves ? old : this.#repaint(pen, bodies);
    pen.image(this.#canvas, painted.camera.toWorld([0, 0]), camera.scale / painted.camera.scale);
  }

  #awaitRest() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      if (this.#painted?.view === this.#view) return;
      this.#painted = undefined;
      this.#redraw();
    }, REST_MS);
  }

  /**
   * @param {Pen} screen
   * @param {Body[]} bodies
   */
  #repaint({ camera: shown, density, theme }, bodies) {
    const camera = shown.widened(Math.round(MARGIN_PX * density) / density); // Its pixels line up with the screen's.
    const pen = new Pen(this.#canvas, camera, theme);
    for (const body of bodies) paintCompound(pen, body, body, colorOf(body, bodies.length));
    return (this.#painted = { bodies, camera, view: this.#view, density });
  }
}

/**
 * A body that is edited is a new object.
 * @type {(a: Body[], b: Body[]) => boolean}
 */
const areAlike = (a, b) => a.length === b.length && a.every((body, i) => body === b[i]);

/**
 * @param {Camera} image
 * @param {Camera} screen
 */
function covers(image, screen) {
  const corners = [screen.toWorld([0, 0]), screen.toWorld([screen.width, screen.height])];
  return screen.scale <= STRETCH_MAX * image.scale && corners.every((corner) => image.sees(corner, 0));
}
