/** @import { Body, Link, ServerEvent, World } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */

/**
 * One snapshot. Moments share `contents` until something is added, changed or removed.
 * @typedef {object} Moment
 * @property {number} tick
 * @property {number} time
 * @property {{ bodies: Body[], links: Map<number, Link> }} contents
 * @property {Float64Array} poses The x, y and angle of each of those bodies.
 */

const POSE_SIZE = 3;
const BYTES_MAX = 64e6;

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

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    this.record();
  }

  /** @returns {readonly Moment[]} Oldest first. */
  get moments() {
    return this.#moments;
  }

  /** @param {Extract<ServerEvent, { event: "change" }>} change */
  note({ tick, settings, bodies, links, removed }) {
    if ([bodies, links, removed.bodies, removed.links].some(({ length }) => length > 0)) this.#contents = undefined;
    // No snapshot tells that a still world has begun to keep history, or that a sleeping one has grown older.
    if (settings && (tick === this.#world.tick || this.#world.asleep)) this.record(tick);
  }

  /** Keeps the world as it stands. */
  record(tick = this.#world.tick) {
    const { settings } = this.#world;
    const time = this.#world.time + (tick - this.#world.tick) / settings.rate;
    if (settings.history === 0) return this.forgetFrom(0);
    // A rewind undoes the edits made at its tick, but for those at the very first.
    if (this.#moments[0]?.tick === tick) this.forgetFrom(tick);
    if (this.#moments.at(-1)?.tick === tick) return;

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
    this.#moments.push({ tick, time, contents, poses });
    this.#bytes += poses.byteLength;
    while (this.#moments[0].time < time - settings.history || this.#bytes > BYTES_MAX) this.#drop(0);
  }

  /** @param {number} tick */
  forgetFrom(tick) {
    while ((this.#moments.at(-1)?.tick ?? -1) >= tick) this.#drop(-1);
    this.#contents = undefined;
  }

  /**
   * @param {Moment} moment
   * @returns {Picture}
   */
  pictureOf({ contents, poses }) {
    const bodies = new Map();
    contents.bodies.forEach((body, i) => {
      const [x, y, angle] = poses.subarray(POSE_SIZE * i, POSE_SIZE * (i + 1));
      // A static body stays the same object, so what was made to draw it is used again.
      bodies.set(body.id, body.type === "static" ? body : { ...body, pos: [x, y], angle, asleep: false });
    });
    return { settings: this.#world.settings, bodies, links: contents.links, grabs: new Map() };
  }

  /** @param {0 | -1} end */
  #drop(end) {
    this.#bytes -= this.#moments.splice(end, 1)[0].poses.byteLength;
  }
}
