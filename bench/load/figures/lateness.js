// How late ticks are, with half as many small worlds as the server can hold. It is measured from outside: a tick is
// late by the time from when it was due until its snapshot arrives. Its clock is taken to start when the command that
// starts it is sent, so any error counts against the server.
import { setTimeout as delay } from "node:timers/promises";

import { Crowd, Peer, dial } from "../clients.js";
import { goal, median, percent, percentile, row } from "../report.js";
import { building } from "../scenes.js";
import { startBare, startOrrery } from "../servers.js";
import { addWorlds, smallPile } from "./many.js";
/** @import { Options } from "../load.js" */
/** @import { Server } from "../servers.js" */

const [TICK_MS, PROBES, RUNS, WORLDS_MIN, WORLDS_MAX] = [1000 / 60, 4, 5, 150, 9000];

/**
 * Starts a few worlds like the rest, out of step with each other.
 * @param {Server} server @returns {Promise<number[]>} A list that their lateness in ms is added to.
 */
async function probeOrrery(server) {
  /** @type {number[]} */
  const samples = [];
  for (let i = 0; i < PROBES; i++) {
    const peer = await Peer.connect(server);
    await peer.ask(...building(`probe${i}`, smallPile, { paused: true }), { cmd: "subscribe" });
    await delay(TICK_MS / PROBES);
    const origin = performance.now();
    await peer.ask({ cmd: "resume" });
    peer.onSnapshot = (line) => {
      const tick = Number(line.toString("latin1", 0, 80).match(/"tick":(\d+)/)?.[1]);
      samples.push(performance.now() - origin - tick * TICK_MS);
    };
  }
  return samples;
}

/**
 * There are as many timers as probes, so that both percentiles are taken from as many samples.
 * @param {Server[]} timers Each sends a byte a tick. @returns {Promise<number[]>} As above.
 */
async function probeBare(timers) {
  /** @type {number[]} */
  const samples = [];
  for (const timer of timers) {
    const socket = await dial(timer);
    await delay(TICK_MS / PROBES);
    const origin = performance.now();
    socket.write("\n");
    let tick = 0;
    socket.on("data", (bytes) => bytes.forEach(() => samples.push(performance.now() - origin - ++tick * TICK_MS)));
  }
  return samples;
}

/** @param {number[]} samples @returns {Promise<boolean>} Whether most ticks come before the next is due, in two tries. */
async function keepsUp(samples) {
  for (let tries = 0; tries < 2; tries++) {
    samples.length = 0;
    await delay(600);
    if (median(samples) < TICK_MS) return true;
  }
  return false;
}

/** Adds worlds, a seventh more at a time, until it falls behind. @param {Options} options */
async function findCapacity(options) {
  const [server, crowd] = [await startOrrery(options), new Crowd()];
  const samples = await probeOrrery(server);
  let held = 0;
  for (let count = WORLDS_MIN; count <= WORLDS_MAX; count = Math.round((count * 8) / 7)) {
    await addWorlds(server, crowd, count, {});
    if (!(await keepsUp(samples))) break;
    held = count;
  }
  crowd.leave();
  await server.stop();
  if (held === 0) throw new Error(`the server cannot hold ${WORLDS_MIN} worlds here; choose a load with --count`);
  row("it holds", `${held} worlds`);
  return held;
}

/** @param {Options} options @param {number} count @param {number} seconds */
async function runOnce(options, count, seconds) {
  const [orrery, crowd] = [await startOrrery(options), new Crowd()];
  const timers = await Promise.all(Array.from({ length: PROBES }, () => startBare(1, 1)));
  const samples = [await probeOrrery(orrery), await probeBare(timers)];
  await addWorlds(orrery, crowd, count, {});
  await delay(500);
  for (const list of samples) list.length = 0;
  const load = await orrery.load(seconds);
  const [ours, theirs] = samples.map((list) => percentile(list, 0.99));
  const usual = median(samples[0]);
  crowd.leave();
  await Promise.all([orrery, ...timers].map((server) => server.stop()));

  const times = `median ${usual.toFixed(2)} ms, p99 ${ours.toFixed(2)}; the bare timer's p99 ${theirs.toFixed(2)}`;
  row(`${count} worlds, ${percent(load)} CPU`, times);
  return ours - theirs;
}

/** @param {Options} options */
export async function lateness(options) {
  const { seconds = 5, count = Math.round((await findCapacity(options)) / 2) } = options;
  const excesses = [];
  while (excesses.length < RUNS) excesses.push(await runOnce(options, count, seconds));
  const excess = median(excesses);
  goal(`p99 within 2 ms of the bare timer's, as the median of ${RUNS} runs: ${excess.toFixed(2)} ms`, excess <= 2);
}
