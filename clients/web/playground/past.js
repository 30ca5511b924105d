/** @import { Body, Link, ServerEvent, World } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */

/**
 * One snapshot. Moments share `contents` until something is added, changed or removed.
 * @typedef {object} Moment
 * @property {number} tick
 * @property {number} time
 * @property {{ bodies: Body[], links: Map<number, Link> }} contents
 * @property {World["state"]} state
 * @property {Float64Array} poses The x, y and angle of each of those bodies.
 * @property {number} bytes Of the poses, unless they are those of the moment before.
 */

/** @type {WeakMap<Body, Body>} */
const standIns = new WeakMap();

const POSE_SIZE = 3;
const BYTES_MAX = 64e6;
const SLEEP_MOMENTS_MAX = 600;

/**
 * What this tab has seen of a world, as far back as the server can rewind it. A rewind forgets what came after, so
 * looking back is done here, and the server is asked only to go on from a moment.
 */
export class Past {
  #world;
  /** @type {Moment[]} Oldest first. */
  #moments = [];
  /** @type {Moment["contents"] | undefined} */
  #contents;
  #bytes = 0;
  /** Whether the world has slept, unedited, since the newest moment. */
  #isStill = false;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("sleep", ({ asleep }) => (this.#isStill &&= asleep));
    // The state that goes with a `world` event comes after it.
    world.on("state", ({ state, tick }) => {
      const last = this.#moments.at(-1);
      if (last?.tick === tick && this.#moments.length === 1) last.state = state;
    });
    this.record();
  }

  /** @returns {readonly Moment[]} Oldest first. */
  get moments() {
    return this.#moments;
  }

  /** @param {Extract<ServerEvent, { event: "change" }>} change */
  note({ tick, settings, bodies, links, removed }) {
    const isEdit = [bodies, links, removed.bodies, removed.links].some(({ length }) => length > 0);
    const isLater = tick !== this.#moments.at(-1)?.tick;
    if (isEdit) this.#contents = undefined;
    // No snapshot tells that a still world has begun to keep history, or that a sleeping one has grown older.
    if (this.#world.asleep || (settings && tick === this.#world.tick)) this.record(tick);
    if (isEdit && !isLater) this.#isStill = false;
  }

  /** Keeps the world as it stands. */
  record(tick = this.#world.tick) {
    const { settings } = this.#world;
    const time = this.#world.time + (tick - this.#world.tick) / settings.rate;
    if (settings.history === 0) return this.forgetFrom(0);
    // A rewind undoes the edits made at its tick, but for those at the very first.
    if (this.#moments[0]?.tick === tick) this.forgetFrom(tick);
    // A predicted world goes back to where the server paused.
    if ((this.#moments.at(-1)?.tick ?? 0) > tick) this.forgetFrom(tick);
    if (this.#moments.at(-1)?.tick === tick) return;
    if (this.#isStill) this.#fillSleep(tick);
    this.#isStill = this.#world.asleep;

    const contents = (this.#contents ??= {
      bodies: [...this.#world.bodies.values()],
      links: new Map(this.#world.links),
    });
    const poses = new Float64Array(POSE_SIZE * contents.bodies.length);
    contents.bodies.forEach(({ pos, angle }, i) => {
      poses[POSE_SIZE * i] = pos[0];
      poses[POSE_SIZE * i + 1] = pos[1];
      poses[POSE_SIZE * i + 2] = angle;
    });
    this.#moments.push({ tick, time, contents, state: this.#world.state, poses, bytes: poses.byteLength });
    this.#bytes += poses.byteLength;
    while (this.#moments[0].time < time - settings.history || this.#bytes > BYTES_MAX) this.#drop(0);
  }

  /**
   * A sleeping world sends nothing, and yet the server can rewind to any moment of its sleep. All are like the first.
   * @param {number} end The tick of the next moment.
   */
  #fillSleep(end) {
    const last = this.#moments.at(-1);
    if (!last) return;
    const { rate, history } = this.#world.settings;
    const span = Math.min(end - last.tick, Math.floor(history * rate));
    const stride = Math.ceil(span / SLEEP_MOMENTS_MAX);
    for (let back = span - 1 - ((span - 2) % stride); back > 0; back -= stride) {
      const tick = end - back;
      this.#moments.push({ ...last, tick, time: last.time + (tick - last.tick) / rate, bytes: 0 });
    }
  }

  /** @param {number} tick */
  forgetFrom(tick) {
    while ((this.#moments.at(-1)?.tick ?? -1) >= tick) this.#drop(-1);
    this.#contents = undefined;
  }

  /**
   * @param {Moment} moment
   * @returns {Picture} It is good until the next call.
   */
  pictureOf({ contents, state, poses }) {
    const bodies = new Map();
    contents.bodies.forEach((body, i) => {
      const [x, y, angle] = poses.subarray(POSE_SIZE * i, POSE_SIZE * (i + 1));
      // A body is the same object in each picture, so what was made to draw it is used again.
      const shown = body.type === "static" ? body : (standIns.get(body) ?? { ...body, asleep: false });
      if (shown !== body) standIns.set(body, Object.assign(shown, { pos: [x, y], angle }));
      bodies.set(body.id, shown);
    });
    return { settings: this.#world.settings, bodies, links: contents.links, grabs: new Map(), state };
  }

  /** @param {0 | -1} end */
  #drop(end) {
    this.#bytes -= this.#moments.splice(end, 1)[0].bytes;
  }
}
