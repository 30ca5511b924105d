import { ignoring } from "./errors.js";
/** @import { Connection } from "./connection.js" */

/** @typedef {string | { player?: string }} Named */

/** @param {Named} [who] */
const fieldsOf = (who) => (typeof who === "string" ? { player: who } : who);

/** The players that a world has joined as, and their latest inputs, so that a new connection can go on with them. */
export class Players {
  #send;
  /** @type {Set<string>} */
  #names = new Set();
  /** @type {Map<string | undefined, unknown>} By the name that each was sent with, the latest last. */
  #inputs = new Map();

  /** @param {(command: any) => Promise<any>} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Named} [who] */
  async join(who) {
    const reply = await this.#send({ cmd: "join", ...fieldsOf(who) });
    this.#names.add(reply.player_name);
    return reply;
  }

  /**
   * A player who leaves while the connection is lost is not joined again, though the command fails.
   * @param {Named} [who]
   */
  async leave(who) {
    const fields = fieldsOf(who);
    const [only] = this.#names.size === 1 ? this.#names : [];
    this.#forget(fields?.player ?? only);
    const reply = await this.#send({ cmd: "leave", ...fields });
    this.#names.delete(reply.player_name); // The reply to its `join` may have come meanwhile.
    return reply;
  }

  /**
   * @param {unknown} data
   * @param {{ player?: string }} [options]
   */
  input(data, options) {
    this.#inputs.delete(options?.player);
    this.#inputs.set(options?.player, data);
    return this.#send({ cmd: "input", ...options, data }).catch(ignoring("disconnected"));
  }

  /**
   * A player who is refused, as by a world that has filled up, is forgotten.
   * @param {Connection} connection
   */
  async joinAgain(connection) {
    for (const player of this.#names) {
      await connection.send({ cmd: "join", player }).catch((error) => {
        if (error.code === "disconnected") throw error;
        this.#forget(player);
      });
    }
  }

  /**
   * An input that is refused was refused when it was given too, or shows as a `reply` event.
   * @param {Connection} connection
   */
  repeatInputs(connection) {
    for (const [player, data] of this.#inputs) connection.send({ cmd: "input", player, data }).catch(() => {});
  }

  /** @param {string} [player] */
  #forget(player) {
    if (player === undefined) return;
    if (this.#names.delete(player) && this.#names.size === 0) this.#inputs.delete(undefined);
    this.#inputs.delete(player);
  }
}
