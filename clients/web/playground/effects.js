import { colorOf } from "./colors.js";
import { follow } from "./follow.js";
/** @import { Frame, Vec2, World } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** Past this many bodies, collisions cost more to hear of than they show. */
const CROWD = 500;
const FLASH_SECONDS = 0.3;
const FLASHES_MAX = 200;
const TRAIL_POINTS = 180;
const TRAIL_STEP_SECONDS = 1 / 30;
const TRAILS_MAX = 100;

/** What is drawn besides the world: a flash at each collision, and trails behind bodies in orbit. */
export class Effects {
  #world;
  /** @type {{ point: Vec2, speed: number, time: number }[]} */
  #flashes = [];
  /** @type {Map<number, Vec2[]>} */
  #trails = new Map();
  #trailedAt = -Infinity;
  /** @type {(() => void) | undefined} */
  #stopHearing;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("world", () => {
      this.#flashes = [];
      this.#trails.clear();
      this.#trailedAt = -Infinity;
    });
    follow(world, () => this.#hearCollisions(world.bodies.size <= CROWD));
  }

  /**
   * @param {Pen} pen
   * @param {Frame} frame
   */
  paint(pen, frame) {
    this.#paintTrails(pen, frame);
    // They are on the world's clock, so each shows when the frames reach it, and holds still in a pause.
    this.#flashes = this.#flashes.filter(({ time }) => frame.time - time < FLASH_SECONDS);
    for (const { point, speed, time } of this.#flashes) {
      const age = (frame.time - time) / FLASH_SECONDS;
      if (age >= 0) pen.circle(point, 2 + age * Math.min(22, 3 * speed)).stroke(pen.theme.ink, 1.5, 0.5 * (1 - age));
    }
  }

  /** @param {boolean} wanted */
  #hearCollisions(wanted) {
    const world = this.#world;
    if (!wanted) {
      this.#stopHearing?.();
      this.#stopHearing = undefined;
      return;
    }
    this.#stopHearing ??= world.on("collide", ({ point, speed, tick }) => {
      const time = world.time + (tick - world.tick) / world.settings.rate;
      if (this.#flashes.push({ point, speed, time }) > FLASHES_MAX) this.#flashes.shift();
    });
  }

  /**
   * @param {Pen} pen
   * @param {Frame} frame
   */
  #paintTrails(pen, { time, bodies, poses }) {
    if (bodies.size > TRAILS_MAX || ![...bodies.values()].some(({ attraction }) => attraction)) return;
    const extend = time - this.#trailedAt >= TRAIL_STEP_SECONDS;
    if (extend) this.#trailedAt = time;

    const before = this.#trails;
    this.#trails = new Map();
    for (const body of bodies.values()) {
      const trail = before.get(body.id) ?? [];
      const { pos } = poses.get(body.id) ?? body;
      this.#trails.set(body.id, extend ? [...trail.slice(-TRAIL_POINTS), pos] : trail);
      pen.trace([...trail, pos]).stroke(colorOf(body, bodies.size), 1.5, 0.4);
    }
  }
}
