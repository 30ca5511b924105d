// What the page tells of the body under the mouse, in words and in marks on the canvas.
import { centreOfMass } from "../orrery/centres.js";
import { find } from "./dom.js";
import { nearestShape } from "./figures.js";
import { minus, tidy, toWorld } from "./geometry.js";
import { pixelOf } from "./pointers.js";
/** @import { Body, Vec2 } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** The least time between two questions about contacts. */
const ASK_MS = 100;
const NORMAL_PX = 16;

export class Inspector {
  #panel = find("#inspector", HTMLElement);
  #session;
  #view;
  /** @type {number | undefined} */
  #id;
  /** @type {{ offset: Vec2, normal: Vec2 }[]} From the body's `pos`, since the picture lags the server. */
  #contacts = [];
  #asking = false;
  #stale = false;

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
    session.onJoin((world) => {
      this.#choose(undefined);
      world.onFrame(() => this.#askForContacts());
    });
  }

  /** @param {number | undefined} id */
  #choose(id) {
    if (id === this.#id) return;
    this.#id = id;
    this.#panel.hidden = id === undefined;
    this.#contacts = [];
    this.#view.redraw();
    this.#askForContacts();
  }

  /** @returns {Body | undefined} The chosen body, if it gets marks. */
  get #marked() {
    const body = this.#id === undefined ? undefined : this.#session.world?.body(this.#id);
    return body?.type === "dynamic" && this.#view.isLive ? body : undefined;
  }

  /** One question is under way at a time, and whatever changes meanwhile leads to one more. */
  async #askForContacts() {
    this.#stale = true;
    if (this.#asking) return;
    this.#asking = true;
    for (let body; this.#stale && (body = this.#marked);) {
      this.#stale = false;
      const contacts = (await this.#session.poll("contacts", { body: body.id }))?.contacts ?? [];
      if (body.id !== this.#id) continue;
      this.#contacts = contacts.map(({ point, normal }) => ({ offset: minus(point, body.pos), normal }));
      this.#view.redraw();
      await new Promise((resolve) => setTimeout(resolve, ASK_MS));
    }
    this.#asking = false;
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const body = this.#marked;
    if (!body) return;
    const { accent, field, ink } = pen.theme;
    const pose = this.#view.poseOf(body);
    for (const { offset, normal } of this.#contacts) {
      const at = { pos: toWorld({ pos: pose.pos, angle: 0 }, offset), angle: Math.atan2(normal[1], normal[0]) };
      pen.trace([at.pos, toWorld(at, [NORMAL_PX / pen.camera.scale, 0])]);
      pen.stroke(field, 4).stroke(accent, 2);
      pen.circle(at.pos, 4).fill(accent).stroke(field, 1);
    }
    if (!body.shapes && !body.points && !body.center_of_mass) return;
    const centre = centreOfMass(body) ?? [0, 0];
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
