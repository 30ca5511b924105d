// Runs the WebAssembly module, which holds the worlds. wasm/local_host.c is the other side of each import and export.
import { Module } from "./module.js";

/**
 * @typedef {object} Exports A session, and any other pointer, is a number.
 * @property {{ buffer: ArrayBuffer }} memory
 * @property {() => void} _initialize
 * @property {(paused: boolean, isFile: boolean, scene?: number, size?: number) => number} start
 * @property {(runs: boolean) => void} runClock
 * @property {() => void} work
 * @property {() => number} timeToWork
 * @property {(world: number) => number} open
 * @property {(session: number) => void} close
 * @property {(session: number, command: number, size: number) => void} submit
 * @property {(session: number) => void} collect
 */

/**
 * @typedef {object} Main How the world `main` starts.
 * @property {boolean} [paused]
 * @property {string} [scene] A built-in scene's name, or with `isFile` what a scene's file holds.
 * @property {boolean} [isFile]
 */

/** @import { Socket } from "./connection.js" */
/** @import { Close } from "./errors.js" */

// These are the WebSocket close codes that a server would give.
const DROPPED = { code: 1008, reason: "it has fallen too far behind, or there was no memory for a message" };
const INTERNAL_ERROR = 1011;
const TIMEOUT_MAX_MS = 2 ** 31 - 1;

/** @param {() => void} callback Runs in a task of its own, with none of the delay that a timer of 0 ms has. */
function soon(callback) {
  if (typeof setImmediate === "function") return void setImmediate(callback);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(null);
}

/** What a server is to served worlds. It holds a timer only while a tick is to come. */
export class Host {
  /** Whether the module has trapped. Its worlds are then lost. */
  hasFailed = false;
  #parts = new Module();
  #module = /** @type {Exports} */ ({});
  /** @type {Map<number, Socket>} By session. */
  #sockets = new Map();
  /** @type {(() => void)[]} What has happened to the sockets, for the next turn to tell them. */
  #news = [];
  #isTurnDue = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Main} main */
  static async start({ paused = false, scene, isFile = false }) {
    const host = new Host();
    await host.#parts.load(host.#imports());
    host.#module = host.#parts.exports;
    host.#module._initialize();
    const failure = host.#module.start(paused, isFile, ...(scene === undefined ? [] : host.#parts.copyIn(scene)));
    if (failure) throw new Error(host.#stringAt(failure));
    globalThis.document?.addEventListener("visibilitychange", () => host.#call(() => host.#setClock()));
    return host;
  }

  /**
   * @param {string} world The session's current world.
   * @returns {Socket} Open.
   */
  open(world) {
    if (this.hasFailed) throw new Error("the local worlds are lost");
    const session = this.#module.open(this.#parts.copyIn(world)[0]);
    if (!session) throw new Error("there is no memory for a connection");
    /** @type {{ action: () => void, command: string }[]} These wait, in order, for a file that the first one needs. */
    const held = [];
    /** @param {() => void} action */
    const whileOpen = (action) => this.#sockets.get(session) === socket && this.#call(action);
    const release = async () => {
      for (; held.length > 0; held.shift()) {
        const missing = this.#parts.missingFor(held[0].command);
        if (missing.length > 0) await Promise.all(missing.map((part) => part.load()));
        whileOpen(held[0].action);
      }
    };
    /** @type {(action: () => void, command: string) => void} */
    const inOrder = (action, command) => {
      if (held.push({ action, command }) > 1) return;
      release().catch((error) => {
        held.length = 0;
        whileOpen(() => {
          this.#hangUp(session, { code: INTERNAL_ERROR, reason: `${error}` });
          this.#close(session);
        });
      });
    };
    /** @type {Socket} */
    const socket = {
      onmessage: null,
      onclose: null,
      send: (command) => inOrder(() => this.#module.submit(session, ...this.#parts.copyIn(command)), command),
      close: () => inOrder(() => this.#close(session), ""),
    };
    this.#sockets.set(session, socket);
    this.#setClock();
    return socket;
  }

  #imports() {
    return {
      now: () => performance.now(),
      /** @type {(session: number, at: number, size: number, isBinary: boolean) => void} */
      deliver: (session, at, size, isBinary) => {
        const socket = this.#sockets.get(session);
        const data = this.#parts.copyOut(at, size, isBinary);
        this.#news.push(() => socket?.onmessage?.({ data }));
      },
      dropped: (/** @type {number} */ session) => this.#hangUp(session, DROPPED),
      outOfMemory: (/** @type {number} */ at) => {
        console.warn(`orrery: the local world "${this.#stringAt(at)}" is paused, because a tick could not get memory`);
      },
      /** @type {(world: number, isError: boolean, text: number) => void} */
      rulesSaid: (world, isError, text) => {
        console[isError ? "error" : "log"](`orrery: ${this.#stringAt(world)}: ${this.#stringAt(text)}`);
      },
    };
  }

  /** @param {number} at */
  #stringAt(at) {
    return `${this.#parts.copyOut(at, new Uint8Array(this.#module.memory.buffer, at).indexOf(0))}`;
  }

  /** Time stands still while nobody can see the worlds. */
  #setClock() {
    this.#module.runClock(this.#sockets.size > 0 && !globalThis.document?.hidden);
  }

  /** @param {number} session */
  #close(session) {
    this.#sockets.delete(session);
    this.#module.close(session);
    this.#setClock();
  }

  /**
   * @param {number} session
   * @param {Close} close
   */
  #hangUp(session, close) {
    const socket = this.#sockets.get(session);
    this.#news.push(() => socket?.onclose?.(close));
  }

  /** @param {() => void} action Calls the module. This takes the messages that come of it, and plans the next turn. */
  #call(action) {
    if (this.hasFailed) return;
    let waitMs = 0;
    try {
      action();
      for (const session of this.#sockets.keys()) this.#module.collect(session);
      waitMs = this.#module.timeToWork();
    } catch (error) {
      this.hasFailed = true;
      console.error("orrery: the local worlds are lost", error);
      for (const session of this.#sockets.keys()) this.#hangUp(session, { code: INTERNAL_ERROR, reason: `${error}` });
    }
    this.#planTurn(this.#news.length > 0 ? 0 : waitMs);
  }

  /** @param {number} waitMs */
  #planTurn(waitMs) {
    clearTimeout(this.#timer);
    if (this.#isTurnDue || waitMs === Infinity) return;
    this.#isTurnDue = waitMs === 0;
    if (this.#isTurnDue) soon(() => this.#turn());
    else this.#timer = setTimeout(() => this.#turn(), Math.min(Math.ceil(waitMs), TIMEOUT_MAX_MS));
  }

  /** Listeners run only here, outside the module, so they may send commands. What those cause is for the next turn. */
  #turn() {
    this.#isTurnDue = true;
    this.#call(() => this.#module.work());
    try {
      for (const tell of this.#news.splice(0)) tell();
    } finally {
      this.#isTurnDue = false;
      this.#call(() => {});
      if (this.#news.length > 0) this.#planTurn(0);
    }
  }
}
