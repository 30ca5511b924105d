// What commands and messages look like on the wire. No other module knows.
import { SnapshotDecoder } from "./binary.js";
import { OrreryError } from "./errors.js";

/** The fields of `subscribe` that ask for snapshots as the Decoder wants them. */
export const SNAPSHOT_FORMAT = /** @type {const} */ ({ format: "binary", delta: true });

/**
 * @param {object} command
 * @returns {string}
 */
export function encode(command) {
  return JSON.stringify(command, (_, value) => {
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    // JSON would turn it into null, which the server takes for "not given".
    throw new OrreryError({ code: "bad_value", message: `a command cannot hold the number ${value}` });
  });
}

/** Reads the messages of one connection, in order. */
export class Decoder {
  #snapshots = new SnapshotDecoder();

  /**
   * @param {string | ArrayBuffer} data One WebSocket message.
   * @returns {import("./types.js").AnyReply | import("../protocol.js").ServerEvent} A snapshot is whole, not a delta.
   */
  decode(data) {
    if (typeof data !== "string") return this.#snapshots.decode(new Uint8Array(data));
    const message = JSON.parse(data);
    if (message.event === "world") this.#snapshots.forget(message.world);
    return message;
  }
}
