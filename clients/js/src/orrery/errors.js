/** A command that the server refused, or that got no answer. */
export class OrreryError extends Error {
  /** @param {import("../protocol.js").ServerError} fault */
  constructor({ code, message, field, index }) {
    super(message);
    this.name = "OrreryError";
    /** One of the protocol's error codes, or `disconnected`. */
    this.code = code;
    /** The field at fault. */
    this.field = field;
    /** The place in a list of the entry at fault. */
    this.index = index;
  }
}

/** @param {string} message */
export function disconnected(message) {
  return new OrreryError({ code: "disconnected", message });
}

/**
 * @param {...string} codes
 * @returns {(error: unknown) => void} A handler for `catch` that passes on every error but those with these codes.
 */
export function ignoring(...codes) {
  return (error) => {
    if (!(error instanceof OrreryError && codes.includes(error.code))) throw error;
  };
}
