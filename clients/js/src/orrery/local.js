// Loads the WebAssembly module, once, for all the local worlds of a page, a worker or a process.
import { moduleUrl } from "../orrery-wasm.js";
import { OrreryError } from "./errors.js";
import { Host } from "./host.js";
import node from "./node.js";

/** @type {Promise<Host> | undefined} */
let shared;

async function readModule() {
  const url = moduleUrl();
  if (url.protocol === "file:") return new Uint8Array(await (await node.files()).readFile(url)).buffer;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} has the status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} message */
const unavailable = (message) => new OrreryError({ code: "disconnected", field: "local", message });

/** @param {import("./host.js").Main} [main] */
export async function startHost(main = {}) {
  const bytes = await readModule().catch((error) => {
    throw unavailable(
      `local worlds need orrery.wasm, which cannot be read (${error.message}). It is built only where the Debian ` +
        "packages cmake, make, clang, lld, llvm, binaryen, dpkg-dev, wasi-libc and libclang-rt-dev-wasm32 are installed",
    );
  });
  return Host.start(bytes, main).catch((error) => {
    throw unavailable(`orrery.wasm did not start: ${error.message}`);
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
