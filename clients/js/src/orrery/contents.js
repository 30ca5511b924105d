/** @import { Body, Link, Motion } from "../protocol.js" */
/** @import { EventNamed } from "./types.js" */

/** @typedef {{ time: number, bodies: ReadonlyMap<number, Body>, links: ReadonlyMap<number, Link> }} State */

/**
 * @typedef {object} Change
 * @property {EventNamed<"change">} event
 * @property {Body[]} bodies The mirror's objects for the event's bodies.
 * @property {number} start The time of the edit, which is where its tick began.
 * @property {number} end The time at which the event's bodies were as it gives them.
 */

/** The bodies and links that frames show. A change is held back until the frames reach the time at which it was made. */
export class Contents {
  /** @type {Map<number, { time: number, motion: Motion }>} By id: how a body moved just after an edit. */
  edited = new Map();
  /** @type {Pick<Change, "event" | "bodies">[]} Events have no time, so these wait for a snapshot to give them one. */
  #undated = [];
  /** @type {Change[]} Oldest first. */
  #dated = [];

  /** @param {State} state */
  constructor({ bodies, links }) {
    this.bodies = new Map(bodies);
    this.links = new Map(links);
  }

  /**
   * @param {EventNamed<"change">} event
   * @param {State} state With that change in it.
   */
  hold(event, state) {
    this.#undated.push({ event, bodies: event.bodies.map((body) => state.bodies.get(body.id) ?? body) });
  }

  /**
   * @param {(tick: number) => number} timeOf For the ticks since the last call.
   */
  date(timeOf) {
    for (const { event, bodies } of this.#undated.splice(0)) {
      this.#dated.push({ event, bodies, start: timeOf(event.tick - 1), end: timeOf(event.tick) });
    }
  }

  /**
   * @param {number} time Changes that were made before it are shown.
   * @param {number} snapshotTime Of the last snapshot up to that time, which tells of the edits before it.
   */
  advance(time, snapshotTime) {
    const waiting = this.#dated.findIndex(({ start }) => start >= time);
    for (const { event, bodies, end } of this.#dated.splice(0, waiting < 0 ? Infinity : waiting)) {
      for (const id of event.removed.bodies) this.bodies.delete(id);
      for (const id of event.removed.links) this.links.delete(id);
      for (const body of bodies) this.bodies.set(body.id, body);
      for (const link of event.links) this.links.set(link.id, link);
      for (const motion of event.bodies) this.edited.set(motion.id, { time: end, motion });
    }
    for (const [id, edit] of this.edited) if (edit.time <= snapshotTime) this.edited.delete(id);
  }
}
