import { ignoring } from "./errors.js";
/** @import { Frame } from "./playback.js" */
/** @import { World } from "./world.js" */

/** Edits that follow one another more closely are settled together. */
const SETTLE_AFTER_MS = 100;
const SETTLE_SECONDS_MAX = 20;

/**
 * Decides when a stage's world runs. Under reduced motion it runs only while the user holds something, and otherwise
 * goes unseen to where it comes to rest.
 */
export class Runner {
  #world;
  #draw;
  #reducedMotion;
  #preference = matchMedia("(prefers-reduced-motion: reduce)");
  #closed = new AbortController();
  #wanted = false;
  /** @type {Set<object>} */
  #holds = new Set();
  /** @type {(() => void) | undefined} There is none while the world settles. */
  #stopDrawing;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settleTimer;

  /**
   * @param {World} world
   * @param {(frame: Frame) => void} draw
   * @param {boolean} [reducedMotion] In place of the user's preference.
   */
  constructor(world, draw, reducedMotion) {
    this.#world = world;
    this.#draw = draw;
    this.#reducedMotion = reducedMotion;
    this.#stopDrawing = world.onFrame(draw);
    const { signal } = this.#closed;
    document.addEventListener("visibilitychange", () => this.#update(), { signal });
    this.#preference.addEventListener("change", () => this.#update(), { signal });
    // A paused world sends a snapshot after each edit. Those of a step come before its reply.
    world.on("snapshot", () => this.#stopDrawing && this.#settleSoon());
    world.on("reply", ({ command }) => command.cmd === "step" && this.#resumeDrawing());
  }

  /** @param {boolean} wanted Whether the page wants the world to move. */
  run(wanted) {
    this.#wanted = wanted;
    return this.#update();
  }

  /** @returns {() => void} Ends the hold. */
  hold() {
    const hold = {};
    this.#holds.add(hold);
    if (this.#isReduced) this.#update();
    return () => this.#holds.delete(hold) && this.#isReduced && this.#update();
  }

  close() {
    this.#wanted = false;
    this.#closed.abort();
    clearTimeout(this.#settleTimer);
  }

  get #isReduced() {
    return this.#reducedMotion ?? this.#preference.matches;
  }

  /** @returns {"paused" | "settling" | "running"} */
  get #mode() {
    if (!this.#wanted || document.hidden) return "paused";
    return this.#isReduced && this.#holds.size === 0 ? "settling" : "running";
  }

  async #update() {
    this.#settleSoon();
    await this.#world.configure({ paused: this.#mode !== "running" }).catch(ignoring("disconnected"));
  }

  #settleSoon() {
    clearTimeout(this.#settleTimer);
    if (this.#mode === "settling") this.#settleTimer = setTimeout(() => this.#settle(), SETTLE_AFTER_MS);
  }

  async #settle() {
    if (!this.#stopDrawing) return this.#settleSoon();
    this.#stopDrawing();
    this.#stopDrawing = undefined;
    const ticks = Math.ceil(SETTLE_SECONDS_MAX * this.#world.settings.rate);
    await this.#world.step({ ticks, until: "asleep" }).catch(ignoring("disconnected"));
    this.#resumeDrawing();
  }

  #resumeDrawing() {
    this.#stopDrawing ??= this.#world.onFrame(this.#draw);
  }
}
