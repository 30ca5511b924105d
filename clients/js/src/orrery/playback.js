import { centreOfMass } from "./centres.js";
import { between } from "./poses.js";
/** @import { Body, Motion } from "../protocol.js" */
/** @import { Pose } from "./poses.js" */

/**
 * What to draw now.
 * @typedef {object} Frame
 * @property {number} time The world's time that it shows, in seconds.
 * @property {ReadonlyMap<number, Pose>} poses Of every body, by id.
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
  #keys = [{ time: 0, motions: new Map() }];
  /** The world's time on show. */
  #playhead = 0;
  #playedAt = 0;
  #arrivedAt = -Infinity;
  /** The longest recent wait for a snapshot. */
  #wait = 0;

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
   * Shows this state at once, and forgets what came before.
   * @param {{ time: number, bodies: Motion[] }} snapshot
   */
  cut(snapshot) {
    this.#keys = [keyOf(snapshot)];
    this.#playhead = snapshot.time;
    this.#arrivedAt = -Infinity;
  }

  /**
   * @param {{ time: number, bodies: Motion[] }} snapshot
   * @param {number} now
   * @param {number} interval Seconds between snapshots, as subscribed.
   */
  push(snapshot, now, interval) {
    const waited = now - this.#arrivedAt;
    if (waited > Math.max(BREAK_MIN, 3 * this.#wait)) this.#restart(snapshot.time, now, interval);
    else this.#wait = Math.max(interval, waited, 0.95 * this.#wait);
    this.#arrivedAt = now;
    this.#keys.push(keyOf(snapshot));
    this.#dropKeysBefore(snapshot.time - this.#delay - BREAK_MIN); // A hidden tab takes snapshots but plays none.
  }

  /**
   * @param {number} now
   * @param {Iterable<Body>} bodies Those that exist.
   * @returns {Frame}
   */
  play(now, bodies) {
    this.#advance(now);
    this.#dropKeysBefore(this.#playhead);
    const poses = new Map();
    for (const body of bodies) poses.set(body.id, body.type === "static" ? body : this.#poseOf(body));
    return { time: this.#playhead, poses };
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
    const from = before.motions.get(body.id);
    const to = after?.motions.get(body.id);
    // A body that is newer than the playhead waits where it was first seen.
    if (!from) return this.#keys.find((key) => key.motions.has(body.id))?.motions.get(body.id) ?? body;
    if (!to || this.#playhead <= before.time) return from;
    const span = after.time - before.time;
    return between(from, to, span, (this.#playhead - before.time) / span, centreOfMass(body));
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
