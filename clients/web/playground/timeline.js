import { find, onClick } from "./dom.js";
import { Past } from "./past.js";
import { HISTORY_SECONDS } from "./places.js";
/** @import { World } from "../orrery.js" */

const PRESENT = Infinity;

/**
 * The slider under the world. Scrubbing pauses the world and shows its past in this tab alone, so nothing is lost by
 * looking. Whatever the user does next first rewinds the world to the moment on show.
 */
export class Timeline {
  #scrubber = find("#scrubber", HTMLInputElement);
  #session;
  #view;
  /** @type {Past | undefined} */
  #past;
  /** Where the slider is. */
  #tick = PRESENT;
  /** @type {Promise<unknown> | undefined} */
  #rewinding;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    session.onJoin((world) => this.#follow(world));
    session.prepare = () => this.#goOnFromHere();
    this.#scrubber.addEventListener("input", () => this.#scrub());
    onClick("#keep-history", () => session.run({ cmd: "configure", history: HISTORY_SECONDS }));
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
    world.on("status", (status) => status === "away" && (epoch = NaN)); // A new server counts epochs afresh.
    world.on("world", () => {
      const isSamePast = world.epoch === epoch;
      past.forgetFrom(isSamePast || this.#rewinding ? world.tick : 0);
      past.record();
      epoch = world.epoch;
      this.#show(isSamePast ? this.#tick : PRESENT);
    });
    world.on("change", (change) => {
      past.note(change);
      if (change.settings) this.#show(change.settings.paused ? this.#tick : PRESENT);
    });
    world.on("snapshot", () => {
      past.record();
      this.#show(this.#tick);
    });
    this.#show(PRESENT);
  }

  #scrub() {
    const leavesPresent = this.#tick === PRESENT;
    const { value, max } = this.#scrubber;
    this.#show(value === max ? PRESENT : Number(value));
    if (leavesPresent && !this.#session.world?.settings.paused) this.#session.attemptAtOnce((world) => world.pause());
  }

  #goOnFromHere() {
    const tick = this.#moment?.tick;
    if (tick !== undefined) this.#rewinding ??= this.#rewind(tick);
    return this.#rewinding;
  }

  /** @param {number} tick */
  async #rewind(tick) {
    await this.#session.attemptAtOnce((world) => world.rewind({ tick }));
    await this.#session.poll("ping"); // By its reply, the mirror shows the rewound world.
    this.#rewinding = undefined;
    this.#show(PRESENT);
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
  }
}
