// The keys and buttons that drive a body whose `data` has `keys`.
import { coalesce } from "./coalesce.js";
import { together } from "./commands.js";
import { find } from "./dom.js";
import { follow } from "./follow.js";
import { isFocusOnWorld } from "./shortcuts.js";
/** @import { Body, World } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */

/**
 * @typedef {object} Keys
 * @property {number} speed To the right: of the body in m/s, or of its motors in rad/s clockwise.
 * @property {string[]} [motors] The names of the links that drive it.
 * @property {number} [jump] In m/s.
 */

/** @type {Record<string, string | undefined>} By the key's place, whatever the layout. */
const WAYS = { ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right", ArrowUp: "jump", KeyW: "jump" };
/** A body stands on a contact whose normal points up by at least this much. */
const GROUND_NORMAL_MIN = 0.5;

export class Driving {
  #pad = find("#pad", HTMLElement);
  #session;
  #view;
  /** @type {{ id: number, keys: Keys } | undefined} */
  #driven;
  /** @type {Map<string | number, string>} The way that each key or pointer holds. */
  #held = new Map();
  #steer = coalesce(() => this.#sendSpeed());

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    session.onJoin((world) => {
      this.#held.clear();
      follow(world, () => this.#findDriven(world));
      // Friction slows a runner, and a motor keeps its speed.
      world.on("snapshot", () => this.#direction !== 0 && !this.#driven?.keys.motors && this.#steer());
    });

    addEventListener("keydown", (event) => {
      const way = WAYS[event.code];
      const isTaken = event.defaultPrevented || document.activeElement?.matches("input, select") || !isFocusOnWorld();
      if (!way || !this.#driven || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, way);
    });
    addEventListener("keyup", ({ code }) => this.#release(code));
    addEventListener("blur", () => [...this.#held.keys()].forEach((holder) => this.#release(holder)));
    for (const button of this.#pad.querySelectorAll("button")) {
      button.addEventListener("pointerdown", ({ pointerId }) => {
        button.setPointerCapture(pointerId);
        this.#press(pointerId, button.value);
      });
      button.addEventListener("lostpointercapture", ({ pointerId }) => this.#release(pointerId));
      button.addEventListener("contextmenu", (event) => event.preventDefault());
    }
  }

  /** Whether the world has a body to drive. */
  get isOn() {
    return this.#driven !== undefined;
  }

  get #direction() {
    const ways = [...this.#held.values()];
    return Number(ways.includes("right")) - Number(ways.includes("left"));
  }

  /** @param {World} world */
  #findDriven(world) {
    this.#driven = undefined;
    for (const body of world.bodies.values()) {
      const keys = keysOf(body);
      if (keys) this.#driven ??= { id: body.id, keys };
    }
    this.#pad.hidden = !this.#driven;
    find("#pad [value=jump]", HTMLElement).hidden = !this.#driven?.keys.jump;
  }

  /**
   * @param {string | number} holder
   * @param {string} way
   */
  #press(holder, way) {
    if (!this.#view.isLive) return;
    if (way === "jump") return void this.#jump();
    this.#held.set(holder, way);
    this.#steer();
  }

  /** @param {string | number} holder */
  #release(holder) {
    if (this.#held.delete(holder)) this.#steer();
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
