import { ignoring } from "../orrery/errors.js";
import { find } from "./dom.js";
import { Past } from "./past.js";
/** @import { World } from "../orrery.js" */

const PRESENT = Infinity;

/**
 * The slider under the world. Scrubbing pauses the world and shows its past in this tab alone, so nothing is lost by
 * looking. Only the Editor rewinds.
 */
export class Timeline {
  /** Called when another moment may be on show. */
  onMove = () => {};
  #scrubber = find("#scrubber", HTMLInputElement);
  #session;
  #view;
  /** @type {Past | undefined} */
  #past;
  /** Where the slider is. */
  #tick = PRESENT;
  #pausedToLook = false;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    session.onJoin((world) => this.#follow(world));
    this.#scrubber.addEventListener("input", () => this.#scrub());
    this.#scrubber.addEventListener("change", () => this.#letGo());
  }

  /** The tick on show, unless that is the present. */
  get pastTick() {
    return this.#moment?.tick;
  }

  showPresent() {
    this.#pausedToLook = false;
    this.#show(PRESENT);
  }

  /** @returns The moment on show, unless that is the present. */
  get #moment() {
    if (this.#tick === PRESENT) return undefined;
    const moments = this.#past?.moments ?? [];
    const moment = moments.filter(({ tick }) => tick <= this.#tick).at(-1) ?? moments[0];
    return moment === moments.at(-1) ? undefined : moment;
  }

  /** @param {World} world */
  #follow(world) {
    const past = (this.#past = new Past(world));
    let { epoch } = world;
    let ownRewind = NaN;
    world.on("reply", ({ command, reply }) => {
      if (command.cmd === "rewind" && (command.world ?? world.name) === world.name) ownRewind = Object(reply).epoch;
    });
    world.on("status", (status) => status === "away" && (epoch = ownRewind = NaN)); // A new server counts epochs afresh.
    world.on("world", () => {
      const isSamePast = world.epoch === epoch;
      past.forgetFrom(isSamePast || world.epoch === ownRewind ? world.tick : 0);
      past.record();
      epoch = world.epoch;
      if (isSamePast) this.#show(this.#tick);
      else this.showPresent();
    });
    world.on("change", (change) => {
      past.note(change);
      if (change.settings && !change.settings.paused) this.showPresent();
      else this.#show(this.#tick);
    });
    world.on("snapshot", () => {
      past.record();
      this.#show(this.#tick);
    });
    this.showPresent();
  }

  #scrub() {
    const leavesPresent = this.#tick === PRESENT;
    const { value, max } = this.#scrubber;
    this.#show(value === max ? PRESENT : Number(value));
    if (!leavesPresent || this.#tick === PRESENT || this.#session.world?.settings.paused) return;
    this.#pausedToLook = true;
    // A token that may not pause the world can still look back while it runs.
    this.#session.attempt((world) => world.pause().catch(ignoring("forbidden")));
  }

  /** A world that was paused only to be looked at goes on when the slider is let go at the present. */
  #letGo() {
    if (this.#tick !== PRESENT || !this.#pausedToLook) return;
    this.#pausedToLook = false;
    this.#session.attempt((world) => world.resume().catch(ignoring("forbidden")));
  }

  /** @param {number} tick */
  #show(tick) {
    const [past, world] = [this.#past, this.#session.world];
    if (!past || !world) return;
    const [oldest, newest] = [past.moments[0] ?? world, past.moments.at(-1) ?? world];
    this.#tick = tick;
    const moment = this.#moment;
    const label = moment ? `−${(newest.time - moment.time).toFixed(2)} s` : "now";
    const output = find("output[for=scrubber]", HTMLElement);

    // With one moment there is nothing to choose, and the thumb still belongs at the right.
    const min = Math.min(oldest.tick, newest.tick - 1);
    Object.assign(this.#scrubber, { min, max: newest.tick, value: Math.min(tick, newest.tick) });
    this.#scrubber.ariaValueText = output.textContent = label;
    this.#scrubber.hidden = output.hidden = world.settings.history === 0;
    find("#keep-history", HTMLElement).hidden = world.settings.history > 0;
    find("#looking-back", HTMLElement).hidden = !moment;
    this.#view.lookBack(moment && past.pictureOf(moment));
    this.onMove();
  }
}
