import { Decoder, encode } from "./codec.js";
import { disconnected, OrreryError } from "./errors.js";
/** @import { Command, ServerEvent } from "../protocol.js" */
/** @import { AnyReply } from "./types.js" */

/**
 * @typedef {object} Observer
 * @property {(bytes: number) => void} received
 * @property {(command: Command, reply: AnyReply) => void} replied
 * @property {(event: ServerEvent) => void} happened
 * @property {() => void} closed
 */

const OPEN_TIMEOUT_MS = 10_000;

/** One WebSocket, from opening to closing. The server answers in order, so commands need no ids. */
export class Connection {
  #socket;
  #observer;
  #decoder = new Decoder();
  #closed = false;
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
      socket.onerror = socket.onclose = () => {
        clearTimeout(timer);
        reject(disconnected(`cannot connect to ${url}; is the server running, and does it allow this origin?`));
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
    socket.onclose = () => this.close();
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

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const { command, reject } of this.#unanswered.splice(0)) {
      reject(disconnected(`the connection closed before ${command.cmd} was answered; it may have run`));
    }
    this.#observer.closed();
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#observer.received(typeof data === "string" ? data.length : data.byteLength);
    const message = this.#decoder.decode(data);
    if ("event" in message) return this.#observer.happened(message);

    const asked = this.#unanswered.shift();
    if (!asked) return;
    this.#observer.replied(asked.command, message);
    if (message.ok) asked.resolve(message);
    else asked.reject(new OrreryError(message.error));
  }
}
