import { ignoring } from "./errors.js";
import { rounded } from "./poses.js";
/** @import { Command, Vec2 } from "../protocol.js" */

/** A throw takes its velocity from this much of the drag's end. */
const THROW_WINDOW_MS = 80;

/** A hold on a body. Once it has ended, by a reset, a removal or a lost connection too, its methods do nothing. */
export class Grab {
  #id;
  #send;
  #released = false;
  /** @type {{ to: Vec2, when: number }[]} */
  #trail = [];

  /**
   * @param {number | undefined} id
   * @param {(command: Command) => Promise<unknown>} send
   */
  constructor(id, send) {
    this.#id = id;
    this.#send = send;
  }

  /**
   * Pulls the point that is held towards `to`.
   * @param {Vec2} to
   * @param {number} [when] In ms, such as a pointer event's `timeStamp`. Only `throw` looks at it.
   * @returns {Promise<void>}
   */
  move = (to, when = performance.now()) => {
    this.#trail = [...this.#trailUpTo(when), { to, when }];
    return this.#whileHeld({ cmd: "move", grab: this.#id, to });
  };

  /**
   * @param {Vec2} [vel] What the body leaves with; by default, its own velocity.
   * @returns {Promise<void>}
   */
  release = (vel) => {
    const released = this.#whileHeld({ cmd: "release", grab: this.#id, vel });
    this.#released = true;
    return released;
  };

  /**
   * Releases the body at the velocity of the last moves. A pointer that had come to rest just drops it.
   * @param {number} [when] On the same clock as the moves.
   * @returns {Promise<void>}
   */
  throw = (when = performance.now()) => {
    const trail = this.#trailUpTo(when);
    const [first, last] = [trail[0], trail.at(-1)];
    if (!last || last.when <= first.when) return this.release([0, 0]);
    const seconds = (last.when - first.when) / 1000;
    return this.release(rounded([(last.to[0] - first.to[0]) / seconds, (last.to[1] - first.to[1]) / seconds]));
  };

  /** @param {number} end */
  #trailUpTo(end) {
    return this.#trail.filter(({ when }) => end - when <= THROW_WINDOW_MS);
  }

  /** @param {Command} command */
  async #whileHeld(command) {
    if (!this.#released) await this.#send(command).catch(ignoring("not_found", "disconnected"));
  }
}
