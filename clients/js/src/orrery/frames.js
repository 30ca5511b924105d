import { Emitter } from "./emitter.js";
import { Playback } from "./playback.js";
/** @import { ServerEvent } from "../protocol.js" */
/** @import { Mirror } from "./mirror.js" */
/** @import { Frame } from "./playback.js" */

/** @type {(callback: () => void) => unknown} */
const nextFrame = (callback) => globalThis.requestAnimationFrame?.(callback) ?? setTimeout(callback, 1000 / 60);
const now = () => performance.now() / 1000;

/** Calls its listeners once for each frame of the display, for as long as there is something new to show. */
export class Frames {
  #mirror;
  #playback = new Playback();
  /** @type {Emitter<{ frame: Frame }>} */
  #events = new Emitter();
  #requested = false;
  /** @type {Frame | undefined} */
  #latest;

  /** @param {Mirror} mirror */
  constructor(mirror) {
    this.#mirror = mirror;
  }

  /** @param {(frame: Frame) => void} listener */
  listen(listener) {
    const stop = this.#events.on("frame", listener);
    this.#request();
    return stop;
  }

  /**
   * @param {number} id
   * @returns {import("./poses.js").Pose | undefined} Where the user last saw that body, if frames are being drawn.
   */
  shown(id) {
    return this.#events.isHeard("frame") ? this.#latest?.poses.get(id) : undefined;
  }

  /**
   * @param {ServerEvent} event One that the mirror has taken in.
   * @param {number} [rate] Snapshots a second, as subscribed.
   */
  apply(event, rate = Infinity) {
    const { settings } = this.#mirror;
    if (event.event === "world") {
      this.#playback.cut(event);
      this.#latest = undefined;
    } else if (event.event === "snapshot") {
      const byHand = settings.paused && this.#playback.settled;
      if (byHand) this.#playback.cut(event);
      else this.#playback.push(event, now(), 1 / Math.min(rate, settings.rate));
    } else if (event.event !== "change") {
      return;
    }
    this.#request();
  }

  #request() {
    if (this.#requested || !this.#events.isHeard("frame")) return;
    this.#requested = true;
    nextFrame(() => {
      this.#requested = false;
      this.#latest = this.#playback.play(now(), this.#mirror.bodies.values());
      this.#events.emit("frame", this.#latest);
      if (!this.#playback.settled) this.#request();
    });
  }
}
