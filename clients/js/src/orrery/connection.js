import { Decoder, encode } from "./codec.js";
import { disconnected, OrreryError } from "./errors.js";
/** @import { Command, ServerEvent } from "../protocol.js" */
/** @import { Close } from "./errors.js" */
/** @import { AnyReply } from "./types.js" */

/**
 * @typedef {object} Observer
 * @property {(bytes: number) => void} received
 * @property {(command: Command, reply: AnyReply) => void} replied
 * @property {(event: ServerEvent) => void} happened
 * @property {(close?: Close) => void} closed
 */

const OPEN_TIMEOUT_MS = 10_000;
const BEAT_MS = 5000;
/** Silence is counted in beats and not by the clock, so a machine that was suspended does not blame the server. */
const BEATS_TO_PING = 2;
const BEATS_TO_GIVE_UP = 6;
/** @type {Command} */
const HEARTBEAT = { cmd: "ping" };

/**
 * Node says what went wrong. A browser keeps that from the page, so each likely cause is named.
 * @param {URL} url
 * @param {Event & { message?: string }} event
 */
function causeOfFailure(url, { message }) {
  const page = globalThis.location;
  if (!page || page.host === url.host) return `${message ? ` (${message})` : ""}; is the server running?`;
  return (
    "; is the server running, and does its --allow-origin name this page's origin? " +
    "A public page also needs the browser's Local Network Access permission to reach a local server"
  );
}

/** One WebSocket, from opening to closing. The server answers in order, so commands need no ids. */
export class Connection {
  #socket;
  #observer;
  #decoder = new Decoder();
  #closed = false;
  #heart = setInterval(() => this.#beat(), BEAT_MS);
  #silentBeats = 0;
  #unsentBytes = 0;
  /** @type {{ command: Command, resolve: (reply: any) => void, reject: (error: Error) => void }[]} */
  #unanswered = [];

  /**
   * @param {URL} url
   * @param {Observer} observer
   * @returns {Promise<Connection>}
   */
  static async open(url, observer) {
    // Node has a WebSocket of its own from version 22.
    const Socket = globalThis.WebSocket ?? (await import("ws")).WebSocket;
    const socket = new Socket(url);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => socket.close(), OPEN_TIMEOUT_MS);
      socket.onerror = socket.onclose = (/** @type {Event} */ event) => {
        clearTimeout(timer);
        reject(disconnected(`cannot connect to ${url}${causeOfFailure(url, event)}`));
      };
      socket.onopen = () => {
        clearTimeout(timer);
        resolve(new Connection(socket, observer));
      };
    });
  }

  /**
   * @param {WebSocket} socket Open.
   * @param {Observer} observer
   */
  constructor(socket, observer) {
    this.#socket = socket;
    this.#observer = observer;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) => this.close({ code, reason });
  }

  /**
   * @param {Command} command
   * @returns {Promise<any>} Its reply.
   */
  send(command) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw disconnected(`there is no connection, so ${command.cmd} was not sent`);
      this.#socket.send(encode(command));
      this.#unanswered.push({ command, resolve, reject });
    });
  }

  /** @param {Close} [close] Given if the socket has closed already. */
  close(close) {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#heart);
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const { command, reject } of this.#unanswered.splice(0)) {
      reject(disconnected(`the connection closed before ${command.cmd} was answered; it may have run`, close));
    }
    this.#observer.closed(close);
  }

  /** A connection can die with no word of it. But a long `step` or a slow upload also holds every reply back. */
  #beat() {
    const isUploading = this.#socket.bufferedAmount < this.#unsentBytes;
    this.#unsentBytes = this.#socket.bufferedAmount;
    if (isUploading || /^step$/i.test(this.#unanswered[0]?.command.cmd)) this.#silentBeats = 0;
    else if (++this.#silentBeats === BEATS_TO_GIVE_UP) this.close();
    else if (this.#silentBeats === BEATS_TO_PING) this.send(HEARTBEAT).catch(() => {}); // Any answer will do.
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#silentBeats = 0;
    this.#observer.received(typeof data === "string" ? data.length : data.byteLength);
    const message = this.#decoder.decode(data);
    if ("event" in message) return this.#observer.happened(message);

    const asked = this.#unanswered.shift();
    if (!asked) return;
    if (asked.command !== HEARTBEAT) this.#observer.replied(asked.command, message);
    if (message.ok) asked.resolve(message);
    else asked.reject(new OrreryError(message.error));
  }
}
