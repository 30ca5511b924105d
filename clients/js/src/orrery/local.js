// Loads the WebAssembly module, once, for all the local worlds of a page, a worker or a process.
import { OrreryError } from "./errors.js";
import { Host } from "./host.js";

/** @type {Promise<Host> | undefined} */
let shared;

async function readModule() {
  // Bundlers look for this very expression, and copy the file.
  const url = new URL("./orrery.wasm", import.meta.url);
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // A variable keeps bundlers from looking for it.
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} has the status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} message */
const unavailable = (message) => new OrreryError({ code: "disconnected", field: "local", message });

async function startHost() {
  const bytes = await readModule().catch((error) => {
    throw unavailable(
      `local worlds need orrery.wasm, which cannot be read (${error.message}). It is built only where the Debian ` +
        "packages cmake, make, clang, lld, llvm, binaryen, dpkg-dev, wasi-libc and libclang-rt-dev-wasm32 are installed",
    );
  });
  return Host.start(bytes).catch((error) => {
    throw unavailable(`orrery.wasm cannot run here (${error.message})`);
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
