// Makes whole events from those of a lean subscription, which docs/lean.md describes.
/** @import { Body, Events, Link, ServerEvent } from "../protocol.js" */
/** @import { Mirror } from "./mirror.js" */

/** @typedef {Record<string, any>} Sparse An entity or an event, with some of its fields. */

/** @param {Sparse} fields Of a body, or of one of its shapes. */
function withShapeDefaults(fields) {
  const { shape = "circle" } = fields;
  return {
    shape,
    pos: [0, 0],
    angle: 0,
    radius: shape === "circle" || shape === "capsule" ? 0.5 : 0,
    ...(shape === "box" && { size: [1, 1] }),
    ...(shape === "capsule" && { length: 1 }),
    ...(shape === "chain" && { loop: false }),
    ...fields,
  };
}

/** @param {Sparse} fields */
function wholeBody(fields) {
  const { id, type = "dynamic", character } = fields;
  return /** @type {Body} */ (
    withShapeDefaults({
      id,
      type,
      vel: [0, 0],
      spin: 0,
      ...(type === "dynamic" && { restitution: 0, friction: 0.4, rolling_resistance: 0.05 }),
      torque: 0,
      gravity_scale: 1,
      fixed_rotation: false,
      ground_friction: 0,
      sensor: false,
      category: 1,
      mask: 0xffffffff,
      surface_speed: 0,
      attraction: 0,
      temporary: false,
      locked: false,
      asleep: false,
      ...(character && { grounded: false }),
      ...fields,
      ...(character && { character: { max_slope: 0.8, step: 0.3, accel: 60, air_accel: 20, ...character } }),
    })
  );
}

/** @param {Sparse} fields */
function wholeLink(fields) {
  const { id, kind = "rod" } = fields;
  const is = (/** @type {string[]} */ ...kinds) => kinds.includes(kind);
  return /** @type {Link} */ ({
    id,
    kind,
    ...(is("rod", "rope") && { compliance: 0 }),
    ...(is("spring", "wheel") && { ...(!fields.stiffness && { frequency: 2 }), damping: 0.5 }),
    ...(is("hinge", "slider", "wheel") && { motor_speed: 0, max_motor_force: 0, travel: 0, travel_speed: 0 }),
    ...(is("gear", "pulley") && { ratio: 1 }),
    ...(is("motor") && { vel: [0, 0], spin: 0, max_force: 0, max_torque: 0 }),
    collide: false,
    force: 0,
    asleep: false,
    ...fields,
  });
}

/**
 * @param {object | undefined} held
 * @param {Sparse} patch
 * @param {(name: string) => boolean} [keepsFalse] Picks the fields for which `false` is a value.
 * @returns {any}
 */
function patched(held, patch, keepsFalse = () => false) {
  /** @type {Sparse} */
  const fields = { ...held, ...patch };
  for (const name in patch) if (patch[name] === false && !keepsFalse(name)) delete fields[name];
  return fields;
}

/** Takes the events of one world, from one connection. Those of a plain subscription pass through as they are. */
export class Rebuilder {
  #mirror;
  #isLean = false;
  /** @type {Sparse[]} */
  #parts = [];
  /** @type {Set<number>} The bodies that the server last said were asleep. The mirror has its own guess. */
  #asleep = new Set();

  /** @param {Mirror} mirror It must take in each event that comes out, before the next goes in. */
  constructor(mirror) {
    this.#mirror = mirror;
  }

  /**
   * @param {ServerEvent} event
   * @returns {ServerEvent | undefined} Nothing for a part of a `world` event that is not the last.
   */
  rebuild(event) {
    if (event.event === "world") this.#isLean = "more" in event;
    if (!this.#isLean) return event;
    if (event.event === "world") return this.#world(event);
    return event.event === "change" ? this.#change(event) : event;
  }

  /**
   * @param {Sparse} part
   * @returns {any}
   */
  #world({ more, ...part }) {
    this.#parts.push(part);
    if (more) return undefined;
    const parts = this.#parts.splice(0);
    const all = (/** @type {string} */ list) => parts.flatMap((each) => each[list] ?? []);
    /** @type {Record<number, Record<string, string>>} The JSON text of the lists that came in fragments, by body. */
    const texts = {};
    for (const { body, field, text } of all("fragments"))
      (texts[body] ??= {})[field] = (texts[body][field] ?? "") + text;

    this.#asleep.clear();
    const bodies = all("bodies").map((body) => {
      for (const field in texts[body.id]) body[field] = JSON.parse(texts[body.id][field]);
      return this.#body(undefined, body);
    });
    /** @type {Sparse} */
    const event = { ...part, bodies, links: all("links").map(wholeLink), grabs: all("grabs") };
    for (const list of ["centers_of_mass", "players"]) if (all(list).length > 0) event[list] = all(list);
    delete event.fragments;
    return event;
  }

  /**
   * @param {Sparse} lean
   * @returns {any}
   */
  #change({ bodies = [], links = [], grabs = [], removed, entered = [], ...event }) {
    const mirror = this.#mirror;
    const isWhole = new Set(entered);
    /** @type {Sparse} */
    const settings = mirror.settings;
    const keepsFalse = (/** @type {string} */ name) => name === "bounds" || settings[name] === true;
    if (event.settings) event.settings = patched(settings, event.settings, keepsFalse);
    for (const id of removed?.bodies ?? []) this.#asleep.delete(id);
    /** @type {(body: Sparse) => Body} */
    const bodyOf = (body) => this.#body(isWhole.has(body.id) ? undefined : mirror.bodies.get(body.id), body);
    return /** @satisfies {Events["change"]} */ ({
      ...event,
      bodies: bodies.map(bodyOf),
      links: links.map((/** @type {Sparse} */ link) => wholeLink(patched(mirror.links.get(link.id), link))),
      grabs: grabs.map((/** @type {Sparse} */ grab) => patched(mirror.grabs.get(grab.id), grab)),
      removed: { bodies: [], links: [], grabs: [], ...removed },
    });
  }

  /**
   * @param {Body | undefined} held
   * @param {Sparse} patch
   */
  #body(held, patch) {
    const body = wholeBody(held ? patched({ ...held, asleep: this.#asleep.has(held.id) }, patch) : patch);
    if (patch.shapes) body.shapes = patch.shapes.map(withShapeDefaults);
    if (body.asleep) this.#asleep.add(body.id);
    else this.#asleep.delete(body.id);
    return body;
  }
}
