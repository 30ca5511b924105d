import { Predictor } from "./predictor.js";
/** @import { Wire } from "./connection.js" */
/** @import { Output, PredictorModule } from "./predictor.js" */

/**
 * @typedef {object} Owner
 * @property {(isNews: boolean) => void} stirred Something has passed through. News may change the confirmed world.
 * @property {(predictor: Predictor) => void} retired
 * @property {(error: Error) => void} failed The connection is then closed.
 * @property {() => void} closed
 */

const INTERNAL_ERROR = 1011;

/** The server writes `event` first. @param {string | ArrayBuffer} data */
const isEvent = (data) => typeof data !== "string" || data.startsWith('{"event":');
/** @param {string | ArrayBuffer} data */
const tellsOfFallBack = (data) => typeof data === "string" && data.startsWith('{"event":"prediction","active":false');

/**
 * Puts a predictor between a connection and its socket. One may take over while commands await their replies, so each
 * message goes to whichever sent the command that the server is to answer next.
 */
export class PredictingFilter {
  /** @type {Predictor | undefined} The one that is given the client's commands. */
  predictor;
  /** @type {Set<Predictor>} That one, and any that has given up and still awaits replies. */
  predictors = new Set();
  #module;
  #wire;
  #owner;
  /** @type {(Predictor | undefined)[]} The sender of each command that the server has yet to answer. */
  #senders;
  /** @type {{ text: string, action: () => void }[]} These wait, in order, for the module of the rules. */
  #held = [];
  /** @type {(string | ArrayBuffer)[]} */
  #forClient = [];
  #isClosed = false;

  /**
   * @param {PredictorModule} module
   * @param {Wire} wire
   * @param {Owner} owner
   */
  constructor(module, wire, owner) {
    this.#module = module;
    this.#wire = wire;
    this.#owner = owner;
    this.#senders = Array(wire.unanswered).fill(undefined);
  }

  /**
   * Starts a predictor, which takes up the client's next `subscribe`.
   * @returns {boolean} False if there is one already.
   */
  start() {
    if (this.predictor && this.#held.length === 0) return false;
    this.#inOrder("", () => this.predictors.add((this.predictor ??= new Predictor(this.#module))));
    return true;
  }

  /** @param {string} reason */
  giveUp(reason) {
    this.#inOrder("", () => this.#giveUp(reason));
    queueMicrotask(() => this.#flush());
  }

  /** @param {string} command */
  send(command) {
    this.#inOrder(command, () => {
      const { predictor } = this;
      // After a long task, a key's event comes before any frame or timer, and the predictor would take itself for unseen.
      if (predictor?.isOverdue) this.#pass(predictor, predictor.advance());
      this.#pass(this.predictor, this.predictor?.submit(command) ?? { commands: [command], messages: [] });
    });
    this.#owner.stirred(false);
    if (this.#forClient.length > 0) queueMicrotask(() => this.#flush()); // No listener runs inside a `send`.
  }

  /** @param {string | ArrayBuffer} data */
  receive(data) {
    this.#inOrder(typeof data === "string" ? data : "", () => {
      const sender = this.#senders.length > 0 ? this.#senders[0] : this.predictor;
      if (!isEvent(data)) this.#senders.shift();
      if (sender && typeof data === "string") this.#pass(sender, sender.receive(data));
      else this.#forClient.push(data);
    });
    this.#owner.stirred(isEvent(data));
    this.#flush();
  }

  /** Brings the predicted world, and so the client's mirror, up to now. */
  advance() {
    const { predictor } = this;
    if (predictor && this.#held.length === 0) this.#attempt(() => this.#pass(predictor, predictor.advance()));
    this.#flush();
  }

  close() {
    const { predictor } = this;
    this.#attempt(() => this.#forClient.push(...(predictor?.end().messages ?? [])));
    this.#isClosed = true;
    this.predictor = undefined;
    this.#held.length = 0;
    for (const each of this.predictors) this.#retire(each);
    this.#owner.closed();
    this.#flush();
  }

  /** @param {string} reason */
  #giveUp(reason) {
    const { predictor } = this;
    if (predictor) this.#pass(predictor, predictor.giveUp(reason));
  }

  /** @param {Predictor} predictor */
  #retire(predictor) {
    this.predictors.delete(predictor);
    this.#owner.retired(predictor);
    predictor.destroy();
  }

  /**
   * @param {Predictor | undefined} sender
   * @param {Output} output
   */
  #pass(sender, { commands, messages }) {
    for (const command of commands) {
      this.#senders.push(sender);
      this.#wire.send(command);
    }
    for (const message of messages) this.#forClient.push(message);
    if (sender === this.predictor && messages.some(tellsOfFallBack)) this.predictor = undefined;
    if (sender && sender !== this.predictor && !this.#senders.includes(sender)) this.#retire(sender);
  }

  #flush() {
    for (let message; (message = this.#forClient.shift());) this.#wire.deliver(message);
  }

  /**
   * @param {string} text What the action gives the predictor.
   * @param {() => void} action
   */
  #inOrder(text, action) {
    if (this.#held.length === 0 && this.#missingFor(text).length === 0) this.#attempt(action);
    else if (this.#held.push({ text, action }) === 1) this.#releaseHeld();
  }

  /** @param {string} text */
  #missingFor(text) {
    return this.predictor ? this.#module.missingFor(text) : [];
  }

  async #releaseHeld() {
    for (let first; (first = this.#held[0]); this.#held.shift()) {
      for (const part of this.#missingFor(first.text))
        await part.load().catch((error) => this.#attempt(() => this.#giveUp(error.message)));
      this.#attempt(first.action);
    }
    if (!this.#isClosed) this.#owner.stirred(true);
    this.#flush();
  }

  /** The replies that a failed predictor owed are lost, so its connection ends. @param {() => void} action */
  #attempt(action) {
    try {
      if (!this.#isClosed) action();
    } catch (error) {
      this.#isClosed = true;
      this.#owner.failed(/** @type {Error} */ (error));
      queueMicrotask(() => this.#wire.close({ code: INTERNAL_ERROR, reason: `the predictor failed: ${error}` }));
    }
  }
}
