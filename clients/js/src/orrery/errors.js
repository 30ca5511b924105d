/** @typedef {{ code: number, reason: string }} Close How a WebSocket ended. The code 1006 means that no close came. */

/** A command that the server refused, or that got no answer. */
export class OrreryError extends Error {
  /** @param {import("../protocol.js").ServerError & { close?: Close }} fault */
  constructor({ code, message, field, index, line, close }) {
    super(message);
    this.name = "OrreryError";
    /** One of the protocol's error codes, or `disconnected`. */
    this.code = code;
    /** The field at fault. */
    this.field = field;
    /** The place in a list of the entry at fault. */
    this.index = index;
    /** The line at fault, of rules that were refused. */
    this.line = line;
    /** For `disconnected`, the close that left the command unanswered. */
    this.close = close;
  }
}

/**
 * @param {string} message
 * @param {Close} [close]
 */
export function disconnected(message, close) {
  const why = close ? ` (close code ${close.code}${close.reason && `: ${close.reason}`})` : "";
  return new OrreryError({ code: "disconnected", message: message + why, close });
}

/**
 * @param {...string} codes
 * @returns {(error: unknown) => undefined} A handler for `catch` that passes on every error but those with these codes.
 */
export function ignoring(...codes) {
  return (error) => {
    if (!(error instanceof OrreryError && codes.includes(error.code))) throw error;
  };
}
