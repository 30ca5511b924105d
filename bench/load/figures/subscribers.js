// One world of 200 moving bodies, sent to many subscribers over WebSocket at 60 snapshots a second.
import { setTimeout as delay } from "node:timers/promises";

import { Crowd, Peer, asWebSocket } from "../clients.js";
import { goal, percent, row } from "../report.js";
import { building, swarm } from "../scenes.js";
import { startBare, startBaseline, startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */
/** @import { Server } from "../servers.js" */

const [BODIES, RATE, BASELINE_SUBSCRIBERS] = [200, 60, 100];

/**
 * One client is counted apart. Being the first, it is the least likely to be skipped: the rest are held against it.
 * @param {string} name @param {Server} server @param {number} count @param {string | Buffer} opening
 * @param {number} seconds
 */
async function feed(name, server, count, opening, seconds) {
  const [first, rest] = [new Crowd(), new Crowd()];
  await first.join(server, opening);
  while (rest.size < count - 1) await rest.join(server, opening);
  await delay(2000);
  first.bytes = rest.bytes = 0;
  const began = performance.now();
  const load = await server.load(seconds);
  const size = first.bytes / (RATE * seconds);
  const delivered = (first.bytes + rest.bytes) / (first.bytes * count);
  const microseconds = (1e6 * load) / (count * RATE);
  first.leave();
  rest.leave();
  await server.stop();

  row(name, `${count} take ${percent(load)} of a core: ${microseconds.toFixed(2)} us a write`);
  row("", `${size.toFixed(0)} bytes a write, ${(size / BODIES).toFixed(2)} a body`);
  return { began, load, size, delivered };
}

/** @param {Options} options */
export async function subscribers(options) {
  const { seconds = 10, count = 1000, format = "binary" } = options;
  const subscribe = { cmd: "subscribe", world: "w", format, delta: format === "binary" };
  const orrery = await startOrrery(options);
  const watcher = await Peer.connect(orrery);
  await watcher.ask(...building("w", swarm(BODIES)), subscribe);
  /** @type {number[]} */
  const arrivals = [];
  watcher.onSnapshot = () => arrivals.push(performance.now());

  const ours = await feed(`Orrery, ${format}`, orrery, count, asWebSocket([subscribe]), seconds);
  const rate = arrivals.filter((time) => time >= ours.began && time < ours.began + 1000 * seconds).length / seconds;
  const bare = await feed("bare writes", await startBare(count, Math.round(ours.size)), count, "\n", seconds);
  await feed("baseline", await startBaseline("swarm", BODIES, RATE), BASELINE_SUBSCRIBERS, asWebSocket([]), seconds);

  const kept = rate > 59 && Math.abs(ours.delivered - 1) < 0.01;
  goal(`all were fed: ${rate.toFixed(1)} snapshots a second, ${percent(ours.delivered)} delivered`, kept);
  goal(`the bare writes kept up too: ${percent(bare.size / ours.size)} as many bytes`, bare.size > 0.97 * ours.size);
  goal(`at most 1.3 times the bare writes: ${(ours.load / bare.load).toFixed(2)}`, ours.load <= 1.3 * bare.load);
}
