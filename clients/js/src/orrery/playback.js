import { centreOfMass } from "./centres.js";
import { Contents } from "./contents.js";
import { between, coasted } from "./poses.js";
/** @import { Body, Link, Motion } from "../protocol.js" */
/** @import { State } from "./contents.js" */
/** @import { Pose } from "./poses.js" */
/** @import { EventNamed } from "./types.js" */

/**
 * What to draw now.
 * @typedef {object} Frame
 * @property {number} time The world's time that it shows, in seconds.
 * @property {ReadonlyMap<number, Readonly<Body>>} bodies By id, those that existed at that time.
 * @property {ReadonlyMap<number, Readonly<Link>>} links Likewise.
 * @property {ReadonlyMap<number, Pose>} poses Of each of those bodies.
 */

/** @typedef {{ time: number, motions: Map<number, Motion> }} Key */

// All in seconds.
const MARGIN = 0.01;
const BREAK_MIN = 0.25;
const CATCH_UP_OVER = 0.3;

/**
 * Plays snapshots back a little late, so that there is always a next one to move towards. It reads no clock: `now` is
 * the caller's, in seconds.
 */
export class Playback {
  /** @type {Key[]} Oldest first, and never empty. */
  #keys;
  #contents;
  /** The world's time on show. */
  #playhead;
  #playedAt = 0;
  #arrivedAt = -Infinity;
  /** The longest recent wait for a snapshot. */
  #wait = 0;

  /** @param {State} state Where it starts. */
  constructor(state) {
    // A mirror moves its bodies in place.
    const bodies = Array.from(state.bodies.values(), ({ id, pos, vel, angle, spin }) => ({
      id,
      pos,
      vel,
      angle,
      spin,
    }));
    this.#keys = [keyOf({ time: state.time, bodies })];
    this.#contents = new Contents(state);
    this.#playhead = state.time;
  }

  /** Whether the newest snapshot is on show, so that another frame would look the same. */
  get settled() {
    return this.#playhead >= this.#newest.time;
  }

  get #newest() {
    return this.#keys[this.#keys.length - 1];
  }

  get #delay() {
    return 1.25 * this.#wait + MARGIN;
  }

  /**
   * @param {EventNamed<"change">} event It is shown on the way to the next snapshot.
   * @param {State} state With that change in it.
   */
  change(event, state) {
    this.#contents.hold(event, state);
  }

  /**
   * @param {{ tick: number, time: number, bodies: Motion[] }} snapshot
   * @param {number} now
   * @param {number} interval Seconds between snapshots, as subscribed.
   * @param {number} tickRate Ticks a second.
   */
  push(snapshot, now, interval, tickRate) {
    this.#contents.date((tick) => snapshot.time - (snapshot.tick - tick) / tickRate);
    const waited = now - this.#arrivedAt;
    if (waited > Math.max(BREAK_MIN, 3 * this.#wait)) this.#restart(snapshot.time, now, interval);
    else this.#wait = Math.max(interval, waited, 0.95 * this.#wait);
    this.#arrivedAt = now;
    this.#keys.push(keyOf(snapshot));
    this.#dropKeysBefore(snapshot.time - this.#delay - BREAK_MIN); // A hidden tab takes snapshots but plays none.
  }

  /**
   * @param {number} now
   * @returns {Frame}
   */
  play(now) {
    this.#advance(now);
    this.#dropKeysBefore(this.#playhead);
    this.#contents.advance(this.#playhead, this.#keys[0].time);
    const { bodies, links } = this.#contents;
    const poses = new Map();
    for (const body of bodies.values()) poses.set(body.id, body.type === "static" ? body : this.#poseOf(body));
    return { time: this.#playhead, bodies, links, poses };
  }

  /**
   * After a pause, a sleep or a stall. The silence says nothing of the network, and nothing moved slowly through it.
   * @param {number} time Of the snapshot that ends it.
   * @param {number} now
   * @param {number} interval
   */
  #restart(time, now, interval) {
    this.#keys = [{ time: Math.max(this.#newest.time, time - interval), motions: this.#newest.motions }];
    this.#wait = interval;
    this.#playhead = time - this.#delay;
    this.#playedAt = now;
  }

  /**
   * Runs a little fast or slow to hold the delay, and leaps only when far behind. It never runs backwards.
   * @param {number} now
   */
  #advance(now) {
    const elapsed = Math.max(0, now - this.#playedAt);
    const wanted = this.#newest.time + (now - this.#arrivedAt) - this.#delay;
    const behind = wanted - (this.#playhead + elapsed);
    const correction = behind > BREAK_MIN ? behind : behind * Math.min(1, elapsed / CATCH_UP_OVER);
    this.#playhead = Math.min(this.#playhead + Math.max(0, elapsed + correction), this.#newest.time);
    this.#playedAt = now;
  }

  /** @param {number} time Keeps the last key up to this time, and all after it. */
  #dropKeysBefore(time) {
    while (this.#keys.length > 1 && this.#keys[1].time <= time) this.#keys.shift();
  }

  /**
   * @param {Body} body
   * @returns {Pose}
   */
  #poseOf(body) {
    const before = this.#keys[0];
    const after = this.#keys[1];
    let from = before.motions.get(body.id);
    const to = after?.motions.get(body.id);
    let since = before.time;
    const edit = (!from || to?.jump) && this.#contents.edited.get(body.id);
    // A body that was teleported as it was edited is shown in its new place at once. Only the snapshot tells of that.
    if (edit && to?.jump) return coasted(to, this.#playhead - after.time, centreOfMass(body));
    if (edit) [from, since] = [edit.motion, edit.time]; // A new body sets out from where its change has it.
    if (!from) return body;
    const elapsed = this.#playhead - since;
    if (!edit && (!after || elapsed <= 0)) return from;
    // No snapshot covers the first tick of a body, or its last few.
    if (!to || elapsed <= 0) return coasted(from, elapsed, centreOfMass(body));
    const span = after.time - since;
    return between(from, to, span, elapsed / span, centreOfMass(body));
  }
}

/**
 * @param {{ time: number, bodies: Motion[] }} snapshot
 * @returns {Key}
 */
function keyOf({ time, bodies }) {
  const motions = new Map();
  for (const body of bodies) motions.set(body.id, body);
  return { time, motions };
}
