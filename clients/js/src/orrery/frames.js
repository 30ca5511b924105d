import { Emitter } from "./emitter.js";
import { Playback } from "./playback.js";
/** @import { ServerEvent } from "../protocol.js" */
/** @import { Mirror } from "./mirror.js" */
/** @import { Frame } from "./playback.js" */

/** @type {(callback: () => void) => unknown} */
export const nextFrame = (callback) => globalThis.requestAnimationFrame?.(callback) ?? setTimeout(callback, 1000 / 60);
const now = () => performance.now() / 1000;
/** A frame that is this many seconds late is in a hidden tab, and nothing is kept for it to play back. */
const OVERDUE = 1;

/** Calls its listeners once for each frame of the display, for as long as there is something new to show. */
export class Frames {
  #mirror;
  /** @type {Playback | undefined} Without one, the next frame shows the mirror as it stands. */
  #playback;
  /** @type {"held" | "wakes" | undefined} Set while a change has no snapshot after it. */
  #change;
  /** @type {Emitter<{ frame: Frame }>} */
  #events = new Emitter();
  /** @type {number | undefined} */
  #requestedAt;
  /** @type {Frame | undefined} */
  #latest;
  /** @type {(() => void) | undefined} */
  #requestElsewhere;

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

  /** @param {(() => void) | undefined} request Asks for a call of `show`. While there is one, nothing is played back. */
  divert(request) {
    this.#requestElsewhere = request;
    this.#playback = undefined;
  }

  /** @param {() => Frame} makeFrame It is called only if somebody draws. */
  show(makeFrame) {
    if (this.#events.isHeard("frame")) this.#events.emit("frame", (this.#latest = makeFrame()));
  }

  /**
   * @param {ServerEvent} event One that the mirror has taken in.
   * @param {number} [rate] Snapshots a second, as subscribed.
   */
  apply(event, rate = Infinity) {
    if (event.event !== "world" && event.event !== "change" && event.event !== "snapshot") return;
    const { settings } = this.#mirror;
    const isDrawn = this.#events.isHeard("frame") && now() - (this.#requestedAt ?? Infinity) < OVERDUE;
    const byHand = settings.paused && this.#playback?.settled;
    if (event.event === "world") this.#latest = undefined;
    if (event.event === "world" || !isDrawn || byHand || rate === 0) this.#playback = undefined;

    if (event.event === "change") {
      this.#playback?.change(event, this.#mirror);
      // The news that a world has woken follows the change that woke it.
      const wakes = event.bodies.some(({ type, asleep }) => type === "dynamic" && !asleep);
      this.#change = wakes || this.#change === "wakes" ? "wakes" : "held";
    } else {
      if (event.event === "snapshot")
        this.#playback?.push(event, now(), 1 / Math.min(rate, settings.rate), settings.rate);
      this.#change = undefined;
    }
    this.#request();
  }

  #request() {
    if (this.#requestElsewhere) return this.#requestElsewhere();
    if (this.#requestedAt !== undefined || !this.#events.isHeard("frame")) return;
    this.#requestedAt = now();
    nextFrame(() => this.#draw());
  }

  #draw() {
    this.#requestedAt = undefined;
    if (this.#requestElsewhere) return this.#requestElsewhere();
    let playback = (this.#playback ??= new Playback(this.#mirror));
    let frame = playback.play(now());
    const { settings, asleep } = this.#mirror;
    if (this.#change && playback.settled && (settings.paused || (asleep && this.#change === "held"))) {
      // No snapshot is on its way to give that change a time.
      this.#change = undefined;
      playback = this.#playback = new Playback(this.#mirror);
      frame = playback.play(now());
    }
    this.#latest = frame;
    this.#events.emit("frame", frame);
    if (!playback.settled) this.#request();
  }
}
