// Makes the network seem slower than it is.
/** @import { Socket } from "../orrery/connection.js" */

/** Calls functions late, and in the order in which they came, also when the delay shrinks. */
class Queue {
  #delayMs;
  /** @type {{ act: () => void, dueAt: number }[]} */
  #waiting = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => number} delayMs */
  constructor(delayMs) {
    this.#delayMs = delayMs;
  }

  /** @param {() => void} act */
  add(act) {
    this.#waiting.push({ act, dueAt: performance.now() + this.#delayMs() });
    this.runUntil(performance.now());
  }

  /** @param {number} time */
  runUntil(time) {
    while (this.#waiting[0]?.dueAt <= time) this.#waiting.shift()?.act();
    clearTimeout(this.#timer);
    if (this.#waiting.length === 0) return;
    this.#timer = setTimeout(() => this.runUntil(performance.now()), Math.ceil(this.#waiting[0].dueAt - time));
  }
}

/**
 * @param {Socket} socket
 * @param {() => number} delayMs Each way.
 * @returns {Socket}
 */
export function delayed(socket, delayMs) {
  const [outward, inward] = [new Queue(delayMs), new Queue(delayMs)];
  // A player's `leave` must not be lost with the page.
  const sendAll = () => outward.runUntil(Infinity);
  addEventListener("pagehide", sendAll);
  /** @type {Socket} */
  const slow = {
    onmessage: null,
    onclose: null,
    send: (command) => outward.add(() => socket.send(command)),
    close() {
      removeEventListener("pagehide", sendAll);
      sendAll();
      socket.close();
    },
    get bufferedAmount() {
      return socket.bufferedAmount;
    },
  };
  socket.onmessage = (message) => inward.add(() => slow.onmessage?.(message));
  socket.onclose = (close) => inward.add(() => slow.onclose?.(close));
  return slow;
}
