// The clients: one that understands what it is sent, and a crowd that only counts it.
import { once } from "node:events";
import net from "node:net";

import { Opcode, frame, handshake } from "../../tests/e2e/support/raw.js";

const BINARY_MARK = 0xff;
const BINARY_PREFIX_SIZE = 5;

/** @param {{ port: number }} server @param {object} [options] */
export async function dial({ port }, options = {}) {
  const socket = net.connect({ host: "127.0.0.1", port, noDelay: true, ...options });
  await once(socket, "connect");
  return socket.on("error", () => {}); // "close" follows.
}

/** @param {object[]} commands */
export const asLines = (commands) => commands.map((command) => `${JSON.stringify(command)}\n`).join("");

/** @param {object} command */
export const asFrame = (command) => frame(Opcode.text, JSON.stringify(command));

/** @param {object[]} commands @param {string} [path] @returns {Buffer} A handshake, with the commands behind it. */
export function asWebSocket(commands, path = "/ws") {
  return Buffer.concat([Buffer.from(handshake().replace("/ws", path)), ...commands.map(asFrame)]);
}

/** A client over TCP. */
export class Peer {
  /** @type {(snapshot: Buffer, size: number) => void} Given a line or a binary snapshot, and its size on the wire. */
  onSnapshot = () => {};
  /** @type {{ resolve: (reply: any) => void, reject: (error: Error) => void }[]} */
  #awaited = [];
  #unread = Buffer.alloc(0);
  /** @type {Buffer[]} What has come of a long line since `#unread` was last looked at. */
  #pieces = [];

  /** @param {{ port: number }} server */
  static async connect(server) {
    return new Peer(await dial(server));
  }

  /** @param {net.Socket} socket */
  constructor(socket) {
    this.socket = socket;
    socket.on("data", (bytes) => {
      this.#pieces.push(bytes);
      if (!bytes.includes("\n")) return;
      this.#unread = Buffer.concat([this.#unread, ...this.#pieces.splice(0)]);
      while (this.#takeMessage());
    });
    socket.on("close", () => this.#awaited.forEach(({ reject }) => reject(new Error("the server hung up"))));
  }

  #takeMessage() {
    const binary = this.#unread[0] === BINARY_MARK;
    if (binary && this.#unread.length < BINARY_PREFIX_SIZE) return false;
    const end = binary ? BINARY_PREFIX_SIZE + this.#unread.readUInt32LE(1) : this.#unread.indexOf("\n");
    if (end < 0 || end >= this.#unread.length) return false;
    const message = this.#unread.subarray(binary ? BINARY_PREFIX_SIZE : 0, end);
    this.#unread = this.#unread.subarray(end + 1);

    const opening = message.toString("latin1", 0, 20);
    if (binary || opening.startsWith('{"event":"snapshot"')) this.onSnapshot(message, end + 1);
    else if (opening.startsWith('{"ok"')) this.#awaited.shift()?.resolve(JSON.parse(String(message)));
    return true;
  }

  /** @param {...object} commands They must all succeed. @returns {Promise<any>} The last one's reply. */
  async ask(...commands) {
    this.socket.write(asLines(commands));
    const replies = await Promise.all(
      commands.map(() => new Promise((resolve, reject) => this.#awaited.push({ resolve, reject }))),
    );
    const refusal = replies.find((reply) => !reply.ok);
    if (refusal) throw new Error(`a command failed: ${refusal.error.message}`);
    return replies.at(-1);
  }
}

/** Clients that read all they are sent, as cheaply as Node can. */
export class Crowd {
  bytes = 0;
  /** @type {net.Socket[]} */
  #sockets = [];
  #buffer = Buffer.alloc(1 << 20);

  get size() {
    return this.#sockets.length;
  }

  /** @param {{ port: number }} server @param {string | Buffer} opening What the new client says first. */
  async join(server, opening) {
    const callback = (/** @type {number} */ size) => void (this.bytes += size);
    const socket = await dial(server, { onread: { buffer: this.#buffer, callback } });
    socket.write(opening);
    this.#sockets.push(socket);
    return socket;
  }

  leave() {
    for (const socket of this.#sockets.splice(0)) socket.destroy();
  }
}
