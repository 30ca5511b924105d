// For bytes that no stock client would send.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";

import { Arrivals } from "./wait.js";

export const Opcode = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

export class RawSocket {
  #unread = Buffer.alloc(0);
  #arrivals = new Arrivals();

  static async connect(server) {
    const socket = net.connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    await once(socket, "connect");
    return new this(socket);
  }

  constructor(socket) {
    this.socket = socket;
    socket.on("data", (bytes) => {
      this.#unread = Buffer.concat([this.#unread, bytes]);
      this.#arrivals.notify();
    });
    socket.on("error", () => {}).on("close", () => this.#arrivals.end());
  }

  write(...pieces) {
    this.socket.write(Buffer.concat(pieces.map((piece) => Buffer.from(piece))));
  }

  #take(count) {
    const bytes = this.#unread.subarray(0, count);
    this.#unread = this.#unread.subarray(count);
    return bytes;
  }

  read(count) {
    return this.#arrivals.until(`${count} bytes`, () => (this.#unread.length >= count ? this.#take(count) : undefined));
  }

  readThrough(mark) {
    return this.#arrivals.until(JSON.stringify(mark), () => {
      const at = this.#unread.indexOf(mark);
      return at < 0 ? undefined : String(this.#take(at + mark.length));
    });
  }

  /** All that comes until the server closes. */
  async readRest() {
    await this.#arrivals.untilEnded();
    return String(this.#take(this.#unread.length));
  }
}

/** An upgrade request with RFC 6455's sample key. A header whose value is null is left out. */
export function handshake(changes = {}) {
  const headers = {
    Host: "localhost",
    Upgrade: "websocket",
    Connection: "keep-alive, Upgrade",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": 13,
    ...changes,
  };
  const lines = Object.entries(headers).map(([name, value]) => (value === null ? "" : `${name}: ${value}\r\n`));
  return `GET /ws HTTP/1.1\r\n${lines.join("")}\r\n`;
}

function lengthBytes(length) {
  if (length < 126) return Buffer.from([length]);
  if (length < 65536) return Buffer.from([126, length >> 8, length & 255]);
  const bytes = Buffer.alloc(9, 127);
  bytes.writeBigUInt64BE(BigInt(length), 1);
  return bytes;
}

/** A client's frame. `length` is what the header claims. */
export function frame(opcode, payload = "", { fin = true, rsv = 0, masked = true, length } = {}) {
  const bytes = Buffer.from(payload);
  const size = lengthBytes(length ?? bytes.length);
  const first = Buffer.from([(fin << 7) | (rsv << 4) | opcode]);
  if (!masked) return Buffer.concat([first, size, bytes]);
  size[0] |= 0x80;
  const key = Buffer.from([0x37, 0xfa, 0x21, 0x3d]);
  return Buffer.concat([first, size, key, bytes.map((byte, i) => byte ^ key[i % 4])]);
}

export function closeFrame(code, reason = "") {
  return frame(Opcode.close, Buffer.concat([Buffer.from([code >> 8, code & 255]), Buffer.from(reason)]));
}

export class RawWebSocket extends RawSocket {
  static async open(server) {
    const peer = await this.connect(server);
    peer.write(handshake());
    assert.match(await peer.readThrough("\r\n\r\n"), /^HTTP\/1\.1 101 /);
    return peer;
  }

  /** Also checks what holds for all a server's frames: final, unmasked, no reserved bit, the shortest length form. */
  async readFrame() {
    const [first, second] = await this.read(2);
    assert.equal(first & 0xf0, 0x80);
    assert.ok(second < 128);
    let length = second;
    if (second === 126) length = (await this.read(2)).readUInt16BE();
    if (second === 127) length = Number((await this.read(8)).readBigUInt64BE());
    assert.equal(lengthBytes(length)[0], second);
    return { opcode: first & 15, payload: await this.read(length) };
  }

  async readMessage() {
    const { opcode, payload } = await this.readFrame();
    assert.equal(opcode, Opcode.text);
    return JSON.parse(payload);
  }

  /** Expects a close frame, and then the end. @returns {Promise<number | null>} Its code. */
  async readClose() {
    const { opcode, payload } = await this.readFrame();
    assert.equal(opcode, Opcode.close);
    assert.equal(await this.readRest(), "");
    return payload.length > 0 ? payload.readUInt16BE() : null;
  }
}
