// Joins the module in which rules run to the one that holds the worlds. wasm/rules_module.c is the other side.

/** Lua's errors unwind as this. It is no Error, since collecting a stack trace is slow. */
const LUA_ERROR = {};

/**
 * @param {any} worlds The exports of the module that holds them.
 * @param {() => any} sandbox Gives those of the rules' module, once there is one.
 * @returns What that imports.
 */
export function sandboxImports(worlds, sandbox) {
  /** @type {(to: any, toAt: number, from: any, fromAt: number, size: number) => void} */
  const copy = (to, toAt, from, fromAt, size) =>
    new Uint8Array(to.memory.buffer).set(new Uint8Array(from.memory.buffer, fromAt, size), toAt);
  return {
    /** @type {(ours: number, theirs: number, size: number) => void} */
    read: (ours, theirs, size) => copy(sandbox(), ours, worlds, theirs, size),
    /** @type {(theirs: number, ours: number, size: number) => void} */
    write: (theirs, ours, size) => copy(worlds, theirs, sandbox(), ours, size),
    reallocate: worlds.reallocate,
    serveRules: worlds.serveRules,
    catching(/** @type {number} */ work) {
      try {
        sandbox().attempt(work);
      } catch (thrown) {
        if (thrown !== LUA_ERROR) throw thrown;
      }
    },
    throw() {
      throw LUA_ERROR;
    },
  };
}
