// Predicts a World, over all its connections. A page fetches this file only when it asks for that.
import { nextFrame } from "./frames.js";
import { Grab } from "./grab.js";
import { PredictingFilter } from "./predicting_filter.js";
import { ADVANCE_PERIOD_MS, PredictorModule } from "./predictor.js";
/** @import { Command } from "../protocol.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Frames } from "./frames.js" */
/** @import { Mirror } from "./mirror.js" */
/** @import { Predictor } from "./predictor.js" */

const COUNTS = /** @type {const} */ (["rollbacks", "desyncs", "inputs", "lateInputs"]);

export class Prediction {
  #mirror;
  #frames;
  /** @type {PredictorModule | undefined} */
  #module;
  /** @type {Error | undefined} What a predictor threw. A new connection would only meet it again. */
  #failure;
  /** @type {PredictingFilter | undefined} That of the connection, while it is open. */
  #filter;
  /** The counts of the predictors that have gone. */
  #counts = { rollbacks: 0, desyncs: 0, inputs: 0, lateInputs: 0 };
  #isFrameDue = false;
  /** Whether the next frame may differ from the last that was drawn. */
  #isStale = false;
  #grabCount = 0;

  /**
   * @param {Mirror} mirror
   * @param {Frames} frames
   */
  constructor(mirror, frames) {
    this.#mirror = mirror;
    this.#frames = frames;
  }

  get status() {
    const { active = false, lead = 0, rtt = 0 } = this.#predictor?.status ?? {};
    const status = { active, lead, rtt, ...this.#counts };
    for (const each of this.#filter?.predictors ?? []) for (const count of COUNTS) status[count] += each.status[count];
    return status;
  }

  get #predictor() {
    return this.#filter?.predictor;
  }

  /** Rejects if there can be no predictor. @param {boolean} isAskedAnew Forgets that one has failed. */
  async prepare(isAskedAnew) {
    if (isAskedAnew) this.#failure = undefined;
    if (this.#failure) throw new Error(`the predictor failed: ${this.#failure}`);
    this.#module = await PredictorModule.shared();
  }

  /**
   * Has the connection's next `subscribe` predicted.
   * @param {Connection} connection
   * @returns {boolean} False if it is predicted already.
   */
  start(connection) {
    if (connection.isClosed) return false;
    return (this.#filter ??= connection.interpose((wire) => this.#filterFor(wire))).start();
  }

  stop() {
    this.#filter?.giveUp("it was switched off");
  }

  /** Takes the predictor's word of its start or its fall-back. @param {boolean} active */
  note(active) {
    this.#frames.divert(active ? () => this.#stir(true) : undefined);
  }

  confirmedPoses() {
    return this.#predictor?.poses(true).poses;
  }

  /**
   * Gives a grab that the predicted world has taken, before the server has given it an id. Until then its commands name
   * no grab, and so take the connection's latest. That is safe only while the connection has no other.
   * @param {number | undefined} body
   * @param {() => Promise<{ grab: number }>} ask Sends the command.
   * @param {(command: Command) => Promise<unknown>} send
   * @returns {{ asked: Promise<{ grab: number }>, early?: Grab }}
   */
  grab(body, ask, send) {
    const count = ++this.#grabCount;
    this.#advance();
    const before = new Set(this.#mirror.grabs.keys());
    const asked = ask();
    this.#advance();
    const grabs = [...this.#mirror.grabs.values()];
    const made = grabs.find((grab) => grab.body === body && !before.has(grab.id));
    if (!made || grabs.some((grab) => grab !== made && grab.client === made.client)) return { asked };

    /** @type {number | null | undefined} It is null if the server has refused. */
    let id;
    const answered = asked.then(
      (reply) => (id = reply.grab),
      () => (id = null),
    );
    const early = new Grab(undefined, async (command) => {
      if (id === undefined && count !== this.#grabCount) await answered;
      if (id !== null) await send(/** @type {Command} */ ({ ...command, grab: id }));
    });
    return { asked, early };
  }

  /** @param {import("./connection.js").Wire} wire */
  #filterFor(wire) {
    const timer = setInterval(() => globalThis.document?.hidden || this.#advance(), ADVANCE_PERIOD_MS);
    return new PredictingFilter(/** @type {PredictorModule} */ (this.#module), wire, {
      stirred: (isNews) => this.#stir(isNews),
      retired: ({ status }) => COUNTS.forEach((count) => (this.#counts[count] += status[count])),
      failed: (error) => (this.#failure = error),
      closed: () => {
        this.#filter = undefined;
        clearInterval(timer);
        this.#frames.divert(undefined);
      },
    });
  }

  #advance() {
    this.#filter?.advance();
    if (this.#predictor?.isMoving) this.#stir(true);
  }

  /** Asks for a frame, in which the predictor is advanced. @param {boolean} isStale */
  #stir(isStale) {
    this.#isStale ||= isStale;
    if (this.#isFrameDue || !this.#predictor) return;
    this.#isFrameDue = true;
    nextFrame(() => this.#onFrame());
  }

  #onFrame() {
    this.#filter?.advance();
    this.#isFrameDue = false;
    const predictor = this.#predictor;
    if (!predictor?.status.active) return;
    const isStale = this.#isStale || predictor.isMoving;
    this.#isStale = false;
    if (predictor.isMoving) this.#stir(true);
    if (isStale) this.#frames.show(() => this.#frameOf(predictor));
  }

  /** @param {Predictor} predictor */
  #frameOf(predictor) {
    const { time, poses: moving } = predictor.poses(false);
    const { bodies, links } = this.#mirror;
    const poses = new Map();
    for (const body of bodies.values()) poses.set(body.id, moving.get(body.id) ?? body);
    return { time, bodies: new Map(bodies), links: new Map(links), poses };
  }
}
