// Keeps one host for all the local worlds of a page, a worker or a process.
import { OrreryError } from "./errors.js";
import { Host } from "./host.js";

/** @type {Promise<Host> | undefined} */
let shared;

/** @param {import("./host.js").Main} [main] */
export function startHost(main = {}) {
  return Host.start(main).catch((error) => {
    throw new OrreryError({
      code: "disconnected",
      field: "local",
      message: `local worlds cannot start: ${error.message}`,
    });
  });
}

/**
 * After a failure, the next call starts afresh.
 * @param {string} world
 * @returns {Promise<import("./connection.js").Socket>}
 */
export async function openLocalSocket(world) {
  const starting = (shared ??= startHost());
  const host = await starting.catch((error) => {
    shared = undefined;
    throw error;
  });
  if (!host.hasFailed) return host.open(world);
  if (shared === starting) shared = undefined;
  return openLocalSocket(world);
}
