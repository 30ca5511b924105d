// What the page tells of the body under the mouse, in words and in marks on the canvas.
import { centreOfMass } from "../orrery/centre.js";
import { find } from "./dom.js";
import { nearestShape } from "./figures.js";
import { tidy, toWorld } from "./geometry.js";
import { pixelOf } from "./pointers.js";
/** @import { Body } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

export class Inspector {
  #panel = find("#inspector", HTMLElement);
  #session;
  #view;
  /** @type {number | undefined} */
  #id;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    view.overlays.add((pen) => this.#paint(pen));
    view.canvas.addEventListener("pointerleave", () => this.#choose(undefined));
    view.canvas.addEventListener("pointermove", (event) => {
      const point = view.camera.toWorld(pixelOf(event));
      const body = event.buttons === 0 ? view.bodyAt(point) : undefined;
      this.#choose(body?.id);
      if (body) this.#panel.textContent = describe(body, nearestShape(point, body, view.poseOf(body))?.index ?? 0);
    });
    session.onJoin(() => {
      this.#choose(undefined);
    });
  }

  /** @param {number | undefined} id */
  #choose(id) {
    if (id === this.#id) return;
    this.#id = id;
    this.#panel.hidden = id === undefined;
    this.#view.redraw();
  }

  /** @returns {Body | undefined} The chosen body, if it gets marks. */
  get #marked() {
    const body = this.#id === undefined ? undefined : this.#session.world?.body(this.#id);
    return body?.type === "dynamic" && this.#view.isLive ? body : undefined;
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const body = this.#marked;
    if (!body) return;
    const { field, ink } = pen.theme;
    const pose = this.#view.poseOf(body);
    const centre = centreOfMass(body);
    if (!centre) return;
    pen.circle(toWorld(pose, centre), 6).fill(field).stroke(ink, 1.5);
    pen.circle(toWorld(pose, centre), 2.5).fill(ink);
  }
}

/**
 * @param {Body} body
 * @param {number} index Of the shape that is pointed at.
 */
function describe({ id, name, type, shape, shapes, sensor, mass, data }, index) {
  const form = shapes ? `${shape} of ${shapes.length.toLocaleString("en")}` : shape;
  const pointed = shapes?.[index];
  const lines = [
    name === undefined ? `body ${id}` : `body ${id}: ${name}`,
    type === "dynamic" ? `${form}, ${tidy(mass)} kg` : `${type} ${form}`,
    JSON.stringify(data),
    pointed && `shape ${index}: ${pointed.shape}${(pointed.sensor ?? sensor) ? ", sensor" : ""}`,
    JSON.stringify(pointed?.data),
  ];
  return lines.filter(Boolean).join("\n");
}
