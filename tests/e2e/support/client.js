import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { text as readText } from "node:stream/consumers";
import WebSocket from "ws";

import { parseLines, toLines, toText } from "./checks.js";
import { Program } from "./program.js";
import { Arrivals, patiently } from "./wait.js";

/** One session, over whichever transport. */
export class Client {
  /** Every message so far, in the order received. */
  messages = [];
  /** A WebSocket's close code. */
  closeCode;
  #replies = [];
  #events = [];
  #awaited = 0;
  #arrivals = new Arrivals();
  #write;

  /** `socket` is the net.Socket, WebSocket or child process underneath, for a test to pause, end or break. */
  constructor(socket, write) {
    this.socket = socket;
    this.#write = write;
    socket.on("error", () => {}); // "close" follows, and fails whatever is still awaited.
    socket.on("close", (code) => {
      this.closeCode = code;
      this.#arrivals.end();
    });
  }

  receive(text) {
    const message = JSON.parse(text);
    this.messages.push(message);
    ("event" in message ? this.#events : this.#replies).push(message);
    this.#arrivals.notify();
  }

  /** Sends an object, text or bytes as one command. @returns {Promise<object>} Its reply, good or bad. */
  send(command) {
    this.#write(toText(command));
    return this.reply();
  }

  /** The next reply that nobody awaits yet. */
  reply() {
    const index = this.#awaited++;
    return this.#arrivals.until(`reply ${index + 1}`, () => this.#replies[index]);
  }

  /** Sends commands that must succeed. @returns {Promise<object>} The last one's reply. */
  async ok(...commands) {
    const replies = await Promise.all(commands.map((command) => this.send(command)));
    for (const reply of replies) assert.equal(reply.ok, true, JSON.stringify(reply.error));
    return replies.at(-1);
  }

  /** The next event of this kind that passes `test`. Events before it are passed over for good. */
  event(kind, test = () => true) {
    return this.#arrivals.until(`a ${kind} event: ${test}`, () => {
      while (this.#events.length > 0) {
        const event = this.#events.shift();
        if (event.event === kind && test(event)) return event;
      }
      return undefined;
    });
  }

  closed() {
    return this.#arrivals.untilEnded();
  }
}

function lineClient(socket, input, output) {
  const client = new Client(socket, (text) => input.write(Buffer.concat([Buffer.from(text), Buffer.from("\n")])));
  let unfinished = ""; // A line that the stream's end cuts off is no message.
  output.setEncoding("utf8").on("data", (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) client.receive(line);
  });
  return client;
}

export async function connectTcp(server) {
  const socket = net.connect({ host: "127.0.0.1", port: server.port, noDelay: true });
  await once(socket, "connect");
  return lineClient(socket, socket, socket);
}

/** A real `nc -N`, typed into a line at a time. It lasts as long as the test. */
export function connectNetcat(t, server) {
  const { child } = new Program("nc.openbsd", ["-N", "localhost", server.port]);
  t.after(() => child.kill());
  return lineClient(child, child.stdin, child.stdout);
}

/** The stock `ws` client. */
export async function connectWebSocket(server, path = "/ws", options = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}${path}`, options);
  const client = new Client(socket, (text) => socket.send(text, { binary: false }));
  socket.on("message", (data) => client.receive(data));
  await patiently("the handshake", once(socket, "open"));
  return client;
}

/** The transports that hold a conversation, for a test that must pass on each. */
export const transports = { TCP: connectTcp, WebSocket: connectWebSocket };

/** @returns {Promise<{status: number, headers: object, body: string}>} */
export async function request(server, path, { body, ...options } = {}) {
  const sent = http.request(server.url + path, { agent: false, ...options }).end(body);
  const [response] = await patiently(`a response to ${path}`, once(sent, "response"));
  const text = await patiently(`the body of ${path}`, readText(response));
  return { status: response.statusCode, headers: response.headers, body: text };
}

/** Posts a list of commands, or a script. @returns {Promise<object[]>} The replies and events. */
export async function post(server, commands, path = "/cmd") {
  const body = Array.isArray(commands) ? toLines(commands) : commands;
  const response = await request(server, path, { method: "POST", body });
  assert.equal(response.status, 200, response.body);
  return parseLines(response.body);
}
