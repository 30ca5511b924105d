// Rooms of the platformer, each with four players who change their input ten times a second.
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";

import WebSocket from "ws";

import { Crowd, Peer, asFrame, asWebSocket } from "../clients.js";
import { goal, percent, row } from "../report.js";
import { draws } from "../scenes.js";
import { startOrrery, startPlatformer } from "../servers.js";
/** @import { Socket } from "node:net" */
/** @import { Options } from "../load.js" */
/** @import { Server } from "../servers.js" */

const PLAYERS = ["ann", "bob", "cy", "di"];
const [INPUT_MS, TURNS] = [100, 50];
const FIRST_ROOMS = 20;
/** Rooms are added until a server takes about this share of a core. A busier one spends less on waking up. */
const LOAD = 0.4;

/** Players who run one way for a second or so, at a new speed in each input, and jump now and then. */
class Players {
  crowd = new Crowd();
  /** @type {{ socket: Socket, way: number, pace: number }[][]} Those of each turn. The turns are spread over time. */
  #turns = Array.from({ length: TURNS }, () => []);
  #draw = draws();
  #sent = 0;
  #began = performance.now();
  #timer = setInterval(() => this.#sendDue(), INPUT_MS / TURNS);
  /** @type {Map<string, Buffer>} */
  #frames = new Map();

  /** @param {Server} server @param {Buffer} opening */
  async add(server, opening) {
    const socket = await this.crowd.join(server, opening);
    this.#turns[Math.floor(TURNS * this.#draw())].push({ socket, way: 1, pace: 0 });
  }

  leave() {
    clearInterval(this.#timer);
    this.crowd.leave();
  }

  #sendDue() {
    for (const due = ((performance.now() - this.#began) * TURNS) / INPUT_MS; this.#sent < due; this.#sent++) {
      for (const player of this.#turns[this.#sent % TURNS]) {
        if (this.#draw() < 0.1) player.way = -player.way;
        player.pace = (player.pace + 1 + Math.floor(5 * this.#draw())) % 6;
        player.socket.write(this.#frameOf((player.way * (5 + player.pace)) / 10, this.#draw() < 0.2));
      }
    }
  }

  /** @param {number} x @param {boolean} jump */
  #frameOf(x, jump) {
    const key = `${x} ${jump}`;
    if (!this.#frames.has(key)) this.#frames.set(key, asFrame({ cmd: "input", data: { x, jump } }));
    return this.#frames.get(key);
  }
}

/** @param {Server} server @param {string} room @returns {Promise<{ tick: number, state: any }>} */
async function stateOf({ port }, room) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws/${room}`);
  await once(socket, "open");
  socket.send(JSON.stringify({ cmd: "state" }));
  const reply = await new Promise((resolve) =>
    socket.on("message", (text) => String(text).startsWith('{"ok"') && resolve(JSON.parse(text))),
  );
  socket.close();
  return reply;
}

/**
 * @param {string} name
 * @param {Server} server
 * @param {Options} options
 * @param {(room: string) => Promise<unknown>} [create] The baseline makes a room for its first player.
 */
async function costOfARoom(name, server, { seconds = 10, count, rate }, create) {
  const players = new Players();
  const subscribe = { cmd: "subscribe", lean: true, format: "binary", delta: true, rate };
  const names = [];
  async function fill(wanted) {
    while (names.length < wanted) {
      const room = `room-${names.length}`;
      names.push(room);
      await create?.(room);
      for (const player of PLAYERS) {
        await players.add(server, asWebSocket([subscribe, { cmd: "join", player }], `/ws/${room}`));
      }
    }
    await delay(1000);
  }
  await fill(count ?? FIRST_ROOMS);
  await delay(2000); // For a compiler to warm up.
  for (let round = 0; !count && round < 2; round++) await fill((names.length * LOAD) / (await server.load(1)));

  const [first, began] = [await stateOf(server, names[0]), performance.now()];
  const [received, { system }] = [players.crowd.bytes, server.times];
  const load = await server.load(seconds);
  const bytes = (players.crowd.bytes - received) / players.crowd.size / seconds;
  const kernel = (server.times.system - system) / seconds / names.length;
  const { tick } = await stateOf(server, names[0]);
  const tickRate = (1000 * (tick - first.tick)) / (performance.now() - began);
  const scores = await Promise.all(names.slice(0, FIRST_ROOMS).map((room) => stateOf(server, room)));
  const points = scores.flatMap(({ state }) => Object.values(state.score)).reduce((sum, each) => sum + each, 0);
  players.leave();
  await server.stop();

  const cpu = load / names.length;
  row(name, `${names.length} rooms take ${percent(load)} of a core: ${(1e3 * cpu).toFixed(2)} ms a second each`);
  row("", `${(1e3 * kernel).toFixed(2)} ms of that in the kernel; ${bytes.toFixed(0)} bytes a second for each player`);
  row("", `${tickRate.toFixed(1)} ticks a second; ${(points / scores.length).toFixed(1)} points were scored in a room`);
  return { cpu, bytes, played: tickRate > 59 && points > 0 };
}

/** @param {Options} options */
export async function rooms(options) {
  const { rate = 20 } = options;
  const orrery = await startOrrery(options);
  const builder = await Peer.connect(orrery);
  const create = (/** @type {string} */ world) => builder.ask({ cmd: "create", world, scene: "platformer" });
  const level = { cmd: "create", world: "level", scene: "platformer", paused: true };
  const { settings } = await builder.ask(level, { cmd: "configure" });
  const { bodies } = await builder.ask({ cmd: "snapshot" });
  const ours = await costOfARoom("Orrery", orrery, { ...options, rate }, create);
  const baseline = await startPlatformer({ settings, bodies }, rate);
  const theirs = await costOfARoom("baseline", baseline, { ...options, rate });

  const ratio = ours.cpu / theirs.cpu;
  goal("both kept their 60 ticks a second, and their players scored", ours.played && theirs.played);
  goal(`a room costs at most 0.2 of the baseline's: ${ratio.toFixed(2)}`, ratio <= 0.2);
  goal(`a lean subscriber gets under 5,000 bytes a second: ${ours.bytes.toFixed(0)}`, ours.bytes < 5000);
}
