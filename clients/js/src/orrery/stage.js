import { Elements, hasArea } from "./elements.js";
import { Emitter } from "./emitter.js";
import { ignoring } from "./errors.js";
import { geometryOf } from "./outlines.js";
import { Pixels } from "./pixels.js";
import { Placement } from "./placement.js";
import { makeDraggable } from "./pointer.js";
import { Runner } from "./runner.js";
import { connect } from "./world.js";
/** @import { BodyFields, LinkFields } from "../protocol.js" */
/** @import { Outline, Part } from "./outlines.js" */
/** @import { Point, Rectangle } from "./pixels.js" */
/** @import { Frame } from "./playback.js" */
/** @import { Address, Fields, Global } from "./types.js" */
/** @import { World } from "./world.js" */

/**
 * @typedef {object} StageOptions
 * @property {Global<"Element"> | Rectangle | null} bounds The walls. Those of an element follow its size. The type
 *   is that of `querySelector`, but null is refused.
 * @property {boolean} [local] As for `connect`: the world runs in the page, with no server.
 * @property {Address} [url] As for `connect`.
 * @property {string} [token] As for `connect`.
 * @property {number} [pixelsPerMeter] 500.
 * @property {Point} [gravity] In m/s2, with y down; 9.81 down.
 * @property {number} [airDrag] Speeds fall as exp(-airDrag * t), in 1/s; 0.
 * @property {boolean} [grab] Calls `bindPointer`.
 * @property {FrameListener} [onFrame] Is given to `onFrame`.
 * @property {boolean} [reducedMotion] Whether items go to their rest unseen. By default, as the user prefers.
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

/** @typedef {(frame: { time: number, items: Item[] }) => void} FrameListener The time is the world's, in seconds. */

/**
 * A hold on an item: as a world's `Grab`, but in pixels.
 * @typedef {object} ItemGrab
 * @property {(to: Point, when?: number) => Promise<void>} move
 * @property {(velocity?: Point) => Promise<void>} release
 * @property {(when?: number) => Promise<void>} throw
 */

/**
 * What stands for an item.
 * @typedef {object} Backing
 * @property {string} name
 * @property {Outline & { shapes?: Part[] }} outline As it was given.
 * @property {BodyFields} geometry That outline, with what it takes from the element.
 * @property {BodyFields} fields The rest of its body.
 * @property {Global<"AbortController">} removed
 */

/**
 * Gives a part of a page physics, in a temporary world of its own. It is paused until `start`.
 * @param {StageOptions} options
 * @returns {Promise<Stage>}
 */
export async function createStage({ bounds, local, url, token, pixelsPerMeter = 500, ...options }) {
  const { gravity = { x: 0, y: 9.81 }, airDrag: air_drag, grab, onFrame, reducedMotion } = options;
  if (!bounds) throw new TypeError("bounds must be an element or a rectangle; does its selector match anything?");
  if (!(pixelsPerMeter > 0)) throw new TypeError("pixelsPerMeter must be a number above 0");
  const world = await connect({
    ...{ local, url, token },
    create: { temporary: true, if_exists: "replace", paused: true, gravity: [gravity.x, -gravity.y], air_drag },
    subscribe: { precision: 0.05 / pixelsPerMeter },
  });
  const walls = /** @type {HTMLElement | Rectangle} */ (bounds);
  const stage = new Stage(world, walls, new Pixels(pixelsPerMeter), reducedMotion);
  try {
    await stage.stop(); // This puts up the walls.
  } catch (error) {
    stage.close();
    throw error;
  }
  if (grab) stage.bindPointer();
  if (onFrame) stage.onFrame(onFrame);
  return stage;
}

/** Page elements that follow bodies. It remembers what it holds, and builds it again when it reconnects. */
export class Stage {
  #world;
  #bounds;
  #pixels;
  #placement;
  #elements;
  #runner;
  /** @type {Emitter<{ frame: Parameters<FrameListener>[0] }>} */
  #events = new Emitter();
  /** @type {Map<Item, Backing>} */
  #items = new Map();
  /** @type {WeakSet<Item>} Those that went with their elements. */
  #departed = new WeakSet();
  /** @type {LinkFields[]} */
  #links = [];
  /** @type {Rectangle | undefined} As the world was last given them. */
  #walls;
  #itemsMade = 0;
  #started = false;
  #draggable = false;

  /**
   * @param {World} world
   * @param {Global<"HTMLElement"> | Rectangle} bounds
   * @param {Pixels} pixels
   * @param {boolean} [reducedMotion]
   */
  constructor(world, bounds, pixels, reducedMotion) {
    this.#world = world;
    this.#bounds = bounds;
    this.#pixels = pixels;
    this.#placement = new Placement(bounds);
    const root = bounds instanceof HTMLElement ? bounds : document.documentElement;
    if (root === bounds && getComputedStyle(root).position === "static") root.style.position = "relative";
    this.#elements = new Elements(root, { left: (element) => this.#depart(element), changed: () => this.#relayout() });
    this.#runner = new Runner(world, (frame) => this.#draw(frame), reducedMotion);
    world.on("status", (status) => {
      if (status === "open") this.#rebuild().catch(ignoring("disconnected"));
      if (status === "closed") this.close();
    });
  }

  /** In the order of their adding. */
  get items() {
    return [...this.#items.keys()];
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
    const outline = { shape, radius, width, height, shapes };
    const geometry = geometryOf(outline, element, this.#pixels);
    const fields = {
      center_of_mass: center_of_mass && this.#pixels.toWorld(center_of_mass),
      mass: weighsByDensity ? undefined : 1,
      ...material,
    };
    const backing = { name, outline, geometry, fields, removed: new AbortController() };
    // Commands keep their order, so the element may change or go before the reply has come.
    this.#items.set(item, backing);
    if (element) this.#elements.take(element);
    try {
      await this.#world.add({ ...this.#bodyOf(item), vel: this.#pixels.toWorld({ x: vx, y: vy }) });
    } catch (error) {
      this.#items.delete(item);
      throw error;
    }
    if (this.#draggable) this.#bind(item, backing);
    return item;
  }

  /**
   * Adds each element inside the bounds that matches a selector, now and whenever another appears.
   * @param {string} selector
   * @param {ItemOptions | ((element: Global<"HTMLElement">) => ItemOptions)} [options] As for `add`.
   * @returns {Promise<void>} Once those that are there now have been added.
   */
  watch(selector, options) {
    return this.#elements.watch(selector, (element) =>
      this.add({ ...(typeof options === "function" ? options(element) : options), element }).catch((error) => {
        ignoring("disconnected")(error);
        this.#elements.release(element);
      }),
    );
  }

  /**
   * Removes a body and its links. Its element stays where it is.
   * @param {Item} item
   */
  async remove(item) {
    if (this.#departed.has(item)) return;
    const { name, removed } = this.#backingOf(item);
    removed.abort();
    this.#items.delete(item);
    this.#links = this.#links.filter(({ a, b }) => a !== name && b !== name);
    await this.#world.remove({ body: name }).catch(ignoring("disconnected", "not_found"));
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

  /**
   * Takes hold of an item.
   * @param {Item} item
   * @param {Point} [point] On the item as last drawn. By default, its centre.
   * @param {Pick<Fields<"grab">, "frequency">} [options]
   * @returns {Promise<ItemGrab>}
   */
  async grab(item, point, options) {
    const { name, removed } = this.#backingOf(item);
    const pixels = this.#pixels;
    const grab = await this.#world.grab(name, point && pixels.toWorld(point), options);
    const letGo = this.#runner.hold();
    const ended = () => {
      removed.signal.removeEventListener("abort", ended);
      letGo();
    };
    removed.signal.addEventListener("abort", ended);
    if (removed.signal.aborted) ended();
    return {
      move: (to, when) => grab.move(pixels.toWorld(to), when),
      release: (velocity) => grab.release(velocity && pixels.toWorld(velocity)).finally(ended),
      throw: (when) => grab.throw(when).finally(ended),
    };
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

  /**
   * @param {FrameListener} listener Called for each frame in which something moves, once the elements are in place.
   * @returns {() => void} Stops listening.
   */
  onFrame(listener) {
    return this.#events.on("frame", listener);
  }

  start() {
    this.#started = true;
    return this.#configure();
  }

  stop() {
    this.#started = false;
    return this.#configure();
  }

  /** Ends the world. The elements stay where they are. */
  close() {
    this.#elements.close();
    this.#runner.close();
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
      this.#placement.reflow(this.items);
      return { x, y };
    }
    if (!element) throw new TypeError("give x and y, or an element whose place to take");
    const shown = this.#placement.keep(element);
    return { x: x ?? shown.x, y: y ?? shown.y };
  }

  /** @param {Item} item */
  #backingOf(item) {
    const backing = this.#items.get(item);
    if (this.#departed.has(item)) throw new TypeError("that item went when its element left the page");
    if (!backing) throw new TypeError("that is not an item on this stage; is an await missing before add?");
    return backing;
  }

  /** @param {Item} item */
  #bodyOf(item) {
    const { name, geometry, fields } = this.#backingOf(item);
    return { name, ...geometry, ...fields, pos: this.#pixels.toWorld(item), angle: -item.angle };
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
  #bind(item, { fields, removed }) {
    if (!item.element || removed.signal.aborted) return;
    if (fields.locked || fields.mass === 0 || (fields.type ?? "dynamic") !== "dynamic") return;
    makeDraggable(item.element, item, (point) => this.grab(item, point), removed.signal);
  }

  /** @param {Element} element */
  #depart(element) {
    for (const item of this.items.filter((each) => each.element === element)) {
      this.remove(item);
      this.#departed.add(item);
    }
  }

  #relayout() {
    for (const [{ element }, backing] of this.#items) if (element && hasArea(element)) this.#refit(element, backing);
    if (!areAlike(this.#wallsNow(), this.#walls)) this.#configure();
    this.#placement.reflow(this.items);
  }

  /**
   * @param {HTMLElement} element
   * @param {Backing} backing
   */
  #refit(element, backing) {
    const geometry = geometryOf(backing.outline, element, this.#pixels);
    if (areAlike(geometry, backing.geometry)) return;
    backing.geometry = geometry;
    const { size, radius, shapes } = geometry;
    const { density, center_of_mass } = backing.fields;
    this.#world
      .set({ body: backing.name, size, radius, shapes, density, center_of_mass })
      .catch(ignoring("disconnected", "not_found"));
  }

  /** An element with no area, such as a hidden one, gives no walls, so the world waits until it has. */
  #wallsNow() {
    if (!(this.#bounds instanceof HTMLElement)) return this.#bounds;
    const inside = insideOf(this.#bounds);
    return inside.right > 0 && inside.bottom > 0 ? inside : undefined;
  }

  async #configure() {
    const walls = this.#wallsNow();
    const moved = walls && !areAlike(walls, this.#walls);
    this.#walls = walls;
    await Promise.all([
      moved && this.#world.configure({ bounds: this.#pixels.toBounds(walls) }).catch(ignoring("disconnected")),
      this.#runner.run(this.#started && walls !== undefined),
    ]);
  }

  async #rebuild() {
    const bodies = this.items.map((item) => this.#bodyOf(item));
    this.#walls = undefined;
    await Promise.all([this.#world.add({ bodies }), this.#world.link({ links: this.#links }), this.#configure()]);
    this.#elements.update();
  }

  /** @param {Frame} frame */
  #draw({ time, bodies, poses }) {
    const byName = new Map(Array.from(bodies.values(), ({ name, id }) => [name, poses.get(id)]));
    for (const [item, { name }] of this.#items) {
      const pose = byName.get(name);
      if (pose) Object.assign(item, this.#pixels.toPage(pose.pos), { angle: -pose.angle });
    }
    const { items } = this;
    this.#placement.draw(items);
    this.#events.emit("frame", { time, items });
  }
}

/** @type {(a: unknown, b: unknown) => boolean} */
const areAlike = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * @param {HTMLElement} element
 * @returns {Rectangle} Its padding box, from whose corner its children are positioned.
 */
function insideOf(element) {
  return { left: 0, top: 0, right: element.clientWidth, bottom: element.clientHeight };
}
