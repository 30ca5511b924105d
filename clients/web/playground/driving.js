// The pad drives a body whose `data` has `keys`, in a world that has no game to take it.
import { coalesce } from "./coalesce.js";
import { together } from "./commands.js";
import { follow } from "./follow.js";
import { WAYS } from "./pad.js";
/** @import { Body, World } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */

/**
 * @typedef {object} Keys
 * @property {number} speed To the right: of the body in m/s, or of its motors in rad/s clockwise.
 * @property {string[]} [motors] The names of the links that drive it.
 * @property {number} [jump] In m/s.
 */

/** A body stands on a contact whose normal points up by at least this much. */
const GROUND_NORMAL_MIN = 0.5;

export class Driving {
  #session;
  #pad;
  /** @type {{ id: number, keys: Keys } | undefined} */
  #driven;
  #direction = 0;
  #steer = coalesce(() => this.#sendSpeed());

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./pad.js").Pad} pad
   */
  constructor(session, pad) {
    this.#session = session;
    this.#pad = pad;
    session.onJoin((world) => {
      this.#direction = 0;
      follow(world, () => this.#findDriven(world));
      // Friction slows a runner, and a motor keeps its speed.
      world.on("snapshot", () => this.#direction !== 0 && !this.#driven?.keys.motors && this.#turn(true));
    });
  }

  /** @param {World} world */
  #findDriven(world) {
    this.#driven = undefined;
    for (const body of world.bodies.values()) {
      const keys = keysOf(body);
      if (keys) this.#driven ??= { id: body.id, keys };
    }
    const controls = [
      { name: "left", codes: WAYS.left },
      { name: "right", codes: WAYS.right },
      ...(this.#driven?.keys.jump ? [{ name: "jump", codes: WAYS.up }] : []),
    ];
    const changed = (/** @type {unknown} */ pressed) => (pressed === "jump" ? this.#jump() : this.#turn(false));
    this.#pad.offer("body", this.#driven && { controls, changed });
  }

  /** @param {boolean} again Sends the speed though it is the same. */
  #turn(again) {
    const before = this.#direction;
    this.#direction = Number(this.#pad.holds("right")) - Number(this.#pad.holds("left"));
    if (again || this.#direction !== before) this.#steer();
  }

  async #sendSpeed() {
    if (!this.#driven) return;
    const { id: body, keys } = this.#driven;
    const speed = this.#direction * keys.speed;
    const motors = keys.motors?.map((link) => ({ cmd: "set", link, motor_speed: -speed }));
    await this.#send(motors ? together(motors) : { cmd: "set", body, vel: [speed, null] });
  }

  async #jump() {
    const { id: body, keys } = this.#driven ?? {};
    if (!body || !keys?.jump) return;
    const contacts = (await this.#session.poll("contacts", { body }))?.contacts ?? [];
    if (!contacts.some(({ normal }) => normal[1] >= GROUND_NORMAL_MIN)) return;
    await this.#send({ cmd: "set", body, vel: [null, keys.jump] });
  }

  /** @param {Loose} command It is play, and no edit to be undone. */
  #send(command) {
    return this.#session.attempt((world) => world.send(this.#session.showAs("latest", command)));
  }
}

/**
 * @param {Body} body Its `data` may hold anything.
 * @returns {Keys | undefined}
 */
function keysOf({ data }) {
  const keys = data && Object(data).keys;
  return typeof keys?.speed === "number" && Array.isArray(keys.motors ?? []) ? keys : undefined;
}
