import { noteCentreOfMass } from "./centres.js";
/** @import { Body, Grab, Link, ServerEvent, Settings } from "../protocol.js" */
/** @import { EventNamed } from "./types.js" */

/** Seconds for which a body is still before it sleeps. */
const SLEEP_AFTER = 1;

/** A copy of a world, kept up from its events. */
export class Mirror {
  /** @type {Map<number, Body>} */
  bodies = new Map();
  /** @type {Map<number, Link>} */
  links = new Map();
  /** @type {Map<number, Grab>} */
  grabs = new Map();
  /** Filled by the `world` event, which comes before any other. */
  settings = /** @type {Settings} */ ({});
  /** @type {import("../protocol.js").State} */
  state = {};
  epoch = 0;
  tick = 0;
  time = 0;
  asleep = false;
  /** @type {Map<number, number>} By id. It is empty while all move, which makes a large world's snapshots cheap. */
  #stillSince = new Map();

  /** @param {ServerEvent} event */
  apply(event) {
    switch (event.event) {
      case "world":
        return this.#begin(event);
      case "change":
        return this.#change(event);
      case "snapshot":
        return this.#move(event);
      case "state":
        this.state = event.state;
        return;
      case "sleep":
        this.asleep = event.asleep;
    }
  }

  /** @param {EventNamed<"world">} event */
  #begin(event) {
    for (const things of [this.bodies, this.links, this.grabs, this.#stillSince]) things.clear();
    this.state = {};
    this.epoch = event.epoch;
    this.tick = event.tick;
    this.time = event.time;
    this.asleep = event.asleep;
    this.#put(event);
  }

  /** @param {EventNamed<"change">} event */
  #change(event) {
    for (const id of event.removed.bodies) this.bodies.delete(id);
    for (const id of [...event.removed.bodies, ...event.bodies.map((body) => body.id)]) this.#stillSince.delete(id);
    for (const id of event.removed.links) this.links.delete(id);
    for (const id of event.removed.grabs) this.grabs.delete(id);
    this.#put(event);
  }

  /** @param {EventNamed<"world" | "change">} event */
  #put(event) {
    this.settings = event.settings ?? this.settings;
    for (const body of event.bodies) this.bodies.set(body.id, { ...body });
    for (const { body, local } of event.centers_of_mass ?? [])
      noteCentreOfMass(/** @type {Body} */ (this.bodies.get(body)), local);
    for (const link of event.links) this.links.set(link.id, link);
    for (const grab of event.grabs) this.grabs.set(grab.id, grab);
  }

  /** @param {EventNamed<"snapshot">} event */
  #move({ tick, time, bodies }) {
    this.tick = tick;
    this.time = time;
    for (const { id, pos, vel, angle, spin } of bodies) {
      const body = this.bodies.get(id);
      if (!body) continue;
      body.pos = pos;
      body.vel = vel;
      body.angle = angle;
      body.spin = spin;
      body.asleep = this.asleep || this.#seemsAsleep(body);
    }
  }

  /**
   * The server tells when a whole world sleeps, but not when one body does.
   * @param {Body} body
   */
  #seemsAsleep(body) {
    if (!this.settings.sleep) return false;
    if (body.vel[0] !== 0 || body.vel[1] !== 0 || body.spin !== 0) {
      if (this.#stillSince.size > 0) this.#stillSince.delete(body.id);
      return false;
    }
    const since = this.#stillSince.get(body.id) ?? this.time;
    this.#stillSince.set(body.id, since);
    return body.asleep || this.time - since >= SLEEP_AFTER;
  }
}
