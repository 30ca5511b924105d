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

/**
 * An open WebSocket, or its like in the local host.
 * @typedef {object} Socket
 * @property {(command: string) => void} send
 * @property {() => void} close
 * @property {((message: any) => void) | null} onmessage Its argument has `data`: a string or an ArrayBuffer.
 * @property {((close: any) => void) | null} onclose Its argument is a Close.
 * @property {number} [bufferedAmount] Only a socket that crosses a network has this.
 */

/**
 * What a filter is given of its connection.
 * @typedef {object} Wire
 * @property {(command: string) => void} send To the server.
 * @property {(data: string | ArrayBuffer) => void} deliver To the client.
 * @property {(close: Close) => void} close
 * @property {number} unanswered How many commands awaited their replies when the filter came.
 */

/**
 * It stands between a connection and its socket, and may add to, hold back or answer what passes.
 * @typedef {object} Filter
 * @property {(command: string) => void} send
 * @property {(data: string | ArrayBuffer) => void} receive
 * @property {() => void} close
 */

const BEAT_MS = 5000;
/** Silence is counted in beats and not by the clock, so a machine that was suspended does not blame the server. */
const BEATS_TO_PING = 2;
const BEATS_TO_GIVE_UP = 6;
/** @type {Command} */
const HEARTBEAT = { cmd: "ping" };

/** One socket, from opening to closing. The server answers in order, so commands need no ids. */
export class Connection {
  #socket;
  #observer;
  /** @type {Filter | undefined} */
  #filter;
  #decoder = new Decoder();
  #closed = false;
  #heart;
  #silentBeats = 0;
  #unsentBytes = 0;
  /** @type {{ command: Command, resolve: (reply: any) => void, reject: (error: Error) => void }[]} */
  #unanswered = [];

  /**
   * @param {Socket} socket
   * @param {Observer} observer
   */
  constructor(socket, observer) {
    this.#socket = socket;
    this.#observer = observer;
    if (this.isRemote) this.#heart = setInterval(() => this.#beat(), BEAT_MS);
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) => this.close({ code, reason });
  }

  get isRemote() {
    return this.#socket.bufferedAmount !== undefined;
  }

  get isClosed() {
    return this.#closed;
  }

  /**
   * @template {Filter} Made
   * @param {(wire: Wire) => Made} makeFilter
   */
  interpose(makeFilter) {
    return (this.#filter = makeFilter({
      send: (command) => this.#socket.send(command),
      deliver: (data) => this.#deliver(data),
      close: (close) => this.close(close),
      unanswered: this.#unanswered.length,
    }));
  }

  /**
   * @param {Command} command
   * @returns {Promise<any>} Its reply.
   */
  send(command) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw disconnected(`there is no connection, so ${command.cmd} was not sent`);
      (this.#filter ?? this.#socket).send(encode(command));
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
    this.#filter?.close();
    for (const { command, reject } of this.#unanswered.splice(0)) {
      reject(disconnected(`the connection closed before ${command.cmd} was answered; it may have run`, close));
    }
    this.#observer.closed(close);
  }

  /** A connection can die with no word of it. But a long `step` or a slow upload also holds every reply back. */
  #beat() {
    const { bufferedAmount = 0 } = this.#socket;
    const isUploading = bufferedAmount < this.#unsentBytes;
    this.#unsentBytes = bufferedAmount;
    if (isUploading || /^step$/i.test(this.#unanswered[0]?.command.cmd)) this.#silentBeats = 0;
    else if (++this.#silentBeats === BEATS_TO_GIVE_UP) this.close();
    else if (this.#silentBeats === BEATS_TO_PING) this.send(HEARTBEAT).catch(() => {}); // Any answer will do.
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#silentBeats = 0;
    this.#observer.received(typeof data === "string" ? data.length : data.byteLength);
    if (this.#filter) this.#filter.receive(data);
    else this.#deliver(data);
  }

  /** @param {string | ArrayBuffer} data */
  #deliver(data) {
    const message = this.#decoder.decode(data);
    if ("event" in message) return this.#observer.happened(message);

    const asked = this.#unanswered.shift();
    if (!asked) return;
    if (asked.command !== HEARTBEAT) this.#observer.replied(asked.command, message);
    if (message.ok) asked.resolve(message);
    else asked.reject(new OrreryError(message.error));
  }
}
