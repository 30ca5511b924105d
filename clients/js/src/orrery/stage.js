import { ignoring } from "./errors.js";
import { geometryOf } from "./outlines.js";
import { Pixels } from "./pixels.js";
import { Placement } from "./placement.js";
import { makeDraggable } from "./pointer.js";
import { connect } from "./world.js";
/** @import { BodyFields, LinkFields } from "../protocol.js" */
/** @import { Outline, Part } from "./outlines.js" */
/** @import { Point, Rectangle } from "./pixels.js" */
/** @import { Frame } from "./playback.js" */
/** @import { Address, Global } from "./types.js" */
/** @import { World } from "./world.js" */

/**
 * @typedef {object} StageOptions
 * @property {Global<"Element"> | Rectangle | null} bounds The walls. Those of an element follow its size. The type
 *   is that of `querySelector`, but null is refused.
 * @property {Address} [url] As for `connect`.
 * @property {string} [token] As for `connect`.
 * @property {number} [pixelsPerMeter] 500.
 * @property {Point} [gravity] In m/s2, with y down; 9.81 down.
 */

/**
 * @typedef {Pick<BodyFields, "type" | "mass" | "density" | "restitution" | "friction" | "rolling_resistance"
 *   | "gravity_scale" | "fixed_rotation" | "drag" | "spin_drag" | "category" | "mask" | "group" | "locked">} Material
 */

/**
 * @typedef {Partial<Point> & Outline & Material & { shapes?: Part[], center_of_mass?: Point }
 *   & { element?: Global<"Element"> | null, angle?: number, vx?: number, vy?: number }} ItemOptions
 */

/**
 * @typedef {Pick<LinkFields, "length" | "frequency" | "damping" | "collide">
 *   & { kind?: "rod" | "rope" | "spring" }} LinkOptions
 */

/**
 * A body on a stage, as last drawn: its centre in pixels, and its angle in radians, clockwise.
 * @typedef {{ x: number, y: number, angle: number, element?: Global<"HTMLElement"> }} Item
 */

/** @typedef {{ name: string, fields: BodyFields, removed: Global<"AbortController"> }} Backing What stands for an item. */

/**
 * Gives a part of a page physics, in a temporary world of its own. It is paused until `start`.
 * @param {StageOptions} options
 * @returns {Promise<Stage>}
 */
export async function createStage({ bounds, url, token, pixelsPerMeter = 500, gravity = { x: 0, y: 9.81 } }) {
  if (!bounds) throw new TypeError("bounds must be an element or a rectangle; does its selector match anything?");
  const world = await connect({
    url,
    token,
    create: { temporary: true, if_exists: "replace", paused: true, gravity: [gravity.x, -gravity.y] },
    subscribe: { precision: 0.05 / pixelsPerMeter },
  });
  return new Stage(world, /** @type {HTMLElement | Rectangle} */ (bounds), new Pixels(pixelsPerMeter));
}

/** Page elements that follow bodies. It remembers what it holds, and builds it again when it reconnects. */
export class Stage {
  #world;
  #bounds;
  #pixels;
  #placement;
  /** @type {Map<Item, Backing>} */
  #items = new Map();
  /** @type {LinkFields[]} */
  #links = [];
  #itemsMade = 0;
  #running = false;
  #draggable = false;
  #resizes = new ResizeObserver(() => {
    this.#placement.reflow([...this.#items.keys()]);
    this.#configure();
  });

  /**
   * @param {World} world
   * @param {Global<"HTMLElement"> | Rectangle} bounds
   * @param {Pixels} pixels
   */
  constructor(world, bounds, pixels) {
    this.#world = world;
    this.#bounds = bounds;
    this.#pixels = pixels;
    this.#placement = new Placement(bounds);
    if (bounds instanceof HTMLElement) {
      if (getComputedStyle(bounds).position === "static") bounds.style.position = "relative";
      this.#resizes.observe(bounds, { box: "border-box" });
    }
    this.#configure();
    world.onFrame((frame) => this.#draw(frame));
    world.on("status", (status) => status === "open" && this.#rebuild().catch(ignoring("disconnected")));
  }

  /** The world behind it, in metres with y up. */
  get world() {
    return this.#world;
  }

  /**
   * Adds a ball, a box or several `shapes`, which `element` then follows and turns with. By default it is where the
   * element is and as large, and weighs 1 kg.
   * @param {ItemOptions} options In pixels, and pixels a second.
   * @returns {Promise<Item>}
   */
  async add({ x, y, element: given, angle = 0, vx = 0, vy = 0, ...options }) {
    const { shape, radius, width, height, shapes, center_of_mass, ...material } = options;
    const element = /** @type {HTMLElement | undefined} */ (given ?? undefined);
    const weighsByDensity = [material, ...(shapes ?? [])].some(({ density }) => density !== undefined);
    const item = { ...this.#startOf(element, x, y), angle, element };
    this.#placement.draw([item]);
    const name = `item-${++this.#itemsMade}`;
    const fields = {
      name,
      ...geometryOf({ shape, radius, width, height, shapes }, element, this.#pixels),
      center_of_mass: center_of_mass && this.#pixels.toWorld(center_of_mass),
      mass: weighsByDensity ? undefined : 1,
      ...material,
    };
    await this.#world.add({ ...fields, ...this.#poseOf(item), vel: this.#pixels.toWorld({ x: vx, y: vy }) });
    const backing = { name, fields, removed: new AbortController() };
    this.#items.set(item, backing);
    if (this.#draggable) this.#bind(item, backing);
    return item;
  }

  /**
   * Removes a body and its links. Its element stays where it is.
   * @param {Item} item
   */
  async remove(item) {
    const { name, removed } = this.#backingOf(item);
    removed.abort();
    this.#items.delete(item);
    this.#links = this.#links.filter(({ a, b }) => a !== name && b !== name);
    await this.#world.remove({ body: name }).catch(ignoring("disconnected"));
  }

  /**
   * @param {Item} item
   * @param {Point} impulse In kg px/s: for a body of 1 kg, the change in its velocity.
   */
  async push(item, impulse) {
    await this.#world.push({ body: this.#backingOf(item).name, impulse: this.#pixels.toWorld(impulse) });
  }

  /**
   * Pushes the items in range away from a point.
   * @param {Point} point
   * @param {{ radius: number, impulse: number, mask?: number }} options The push is `impulse`, in kg px/s, for each
   *   pixel of outline that faces the point, and fades to 0 at `radius`.
   */
  async explode(point, { radius, ...options }) {
    // An impulse for each length is the same number in pixels as in metres.
    await this.#world.explode({ pos: this.#pixels.toWorld(point), radius: radius / this.#pixels.perMeter, ...options });
  }

  /**
   * @param {Item} item
   * @param {Item | Point} other Another item, or a fixed point.
   * @param {LinkOptions} [options] `length` is in pixels, and by default their present distance.
   */
  async link(item, other, { length = Math.hypot(other.x - item.x, other.y - item.y), ...options } = {}) {
    const end = "angle" in other ? { b: this.#backingOf(other).name } : { anchor: this.#pixels.toWorld(other) };
    const fields = { a: this.#backingOf(item).name, ...end, length: length / this.#pixels.perMeter, ...options };
    await this.#world.link(fields);
    this.#links.push(fields);
  }

  /** Lets the mouse or a finger drag and throw the elements, those added later too. */
  bindPointer() {
    if (this.#draggable) return;
    this.#draggable = true;
    for (const [item, backing] of this.#items) this.#bind(item, backing);
  }

  /**
   * @param {(a: Item, b: Item | undefined, speed: number) => void} listener A wall is no item. The speed is in px/s.
   * @returns {() => void} Stops listening.
   */
  onCollide(listener) {
    return this.#world.onCollide((a, b, speed) => {
      const item = this.#itemOf(a);
      if (item) listener(item, this.#itemOf(b), speed * this.#pixels.perMeter);
    });
  }

  start() {
    this.#running = true;
    return this.#configure();
  }

  stop() {
    this.#running = false;
    return this.#configure();
  }

  /** Ends the world. The elements stay where they are. */
  close() {
    this.#resizes.disconnect();
    for (const { removed } of this.#items.values()) removed.abort();
    this.#world.close();
  }

  /**
   * Readies an element to be moved.
   * @param {HTMLElement | undefined} element
   * @param {number} [x]
   * @param {number} [y]
   * @returns {Point}
   */
  #startOf(element, x, y) {
    if (x !== undefined && y !== undefined) {
      if (element) this.#placement.lift(element);
      this.#placement.reflow([...this.#items.keys()]);
      return { x, y };
    }
    if (!element) throw new TypeError("give x and y, or an element whose place to take");
    const shown = this.#placement.keep(element);
    return { x: x ?? shown.x, y: y ?? shown.y };
  }

  /** @param {Item} item */
  #backingOf(item) {
    const backing = this.#items.get(item);
    if (!backing) throw new TypeError("that is not an item on this stage; is an await missing before add?");
    return backing;
  }

  /** @param {Item} item */
  #poseOf(item) {
    return { pos: this.#pixels.toWorld(item), angle: -item.angle };
  }

  /** @param {number} id */
  #itemOf(id) {
    const name = this.#world.body(id)?.name;
    return [...this.#items].find(([, backing]) => backing.name === name)?.[0];
  }

  /**
   * @param {Item} item
   * @param {Backing} backing
   */
  #bind(item, { name, fields, removed }) {
    if (!item.element || fields.locked || fields.mass === 0 || (fields.type ?? "dynamic") !== "dynamic") return;
    makeDraggable(item.element, item, this.#pixels, (point) => this.#world.grab(name, point), removed.signal);
  }

  /** An element with no area, such as a hidden one, gives no walls, so the world waits until it has. */
  async #configure() {
    const walls = this.#bounds instanceof HTMLElement ? insideOf(this.#bounds) : this.#bounds;
    const hidden = walls !== this.#bounds && (walls.right === 0 || walls.bottom === 0);
    const settings = hidden ? { paused: true } : { paused: !this.#running, bounds: this.#pixels.toBounds(walls) };
    await this.#world.configure(settings).catch(ignoring("disconnected"));
  }

  async #rebuild() {
    const bodies = [...this.#items].map(([item, { fields }]) => ({ ...fields, ...this.#poseOf(item) }));
    await Promise.all([this.#world.add({ bodies }), this.#world.link({ links: this.#links }), this.#configure()]);
  }

  /** @param {Frame} frame */
  #draw({ poses }) {
    const byName = new Map([...this.#world.bodies.values()].map(({ name, id }) => [name, poses.get(id)]));
    for (const [item, { name }] of this.#items) {
      const pose = byName.get(name);
      if (pose) Object.assign(item, this.#pixels.toPage(pose.pos), { angle: -pose.angle });
    }
    this.#placement.draw([...this.#items.keys()]);
  }
}

/**
 * @param {HTMLElement} element
 * @returns {Rectangle} Its padding box, from whose corner its children are positioned.
 */
function insideOf(element) {
  return { left: 0, top: 0, right: element.clientWidth, bottom: element.clientHeight };
}
