// Many small worlds, each with one subscriber at 20 snapshots a second.
import { setTimeout as delay } from "node:timers/promises";

import { Crowd, Peer, asWebSocket } from "../clients.js";
import { goal, percent, row } from "../report.js";
import { building, pile } from "../scenes.js";
import { startBaseline, startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */
/** @import { Server } from "../servers.js" */

const [BODIES, RATE, BASELINE_WORLDS] = [50, 20, 15];
export const smallPile = pile(BODIES);

/**
 * Adds worlds, each with a member of the crowd, until there are `count`.
 * @param {Server} server @param {Crowd} crowd @param {number} count @param {object} snapshots Fields of `subscribe`.
 */
export async function addWorlds(server, crowd, count, snapshots) {
  const builder = await Peer.connect(server);
  while (crowd.size < count) {
    const world = `w${crowd.size}`;
    await builder.ask(...building(world, smallPile));
    await crowd.join(server, asWebSocket([{ cmd: "subscribe", world, rate: RATE, ...snapshots }]));
  }
  builder.socket.end();
}

/** @param {string} name @param {Server} server @param {Crowd} crowd @param {number} seconds */
async function costOfAWorld(name, server, crowd, seconds) {
  await delay(1000);
  const bytes = crowd.bytes;
  const load = await server.load(seconds);
  const each = load / crowd.size;
  const size = (crowd.bytes - bytes) / (crowd.size * RATE * seconds);
  row(name, `${crowd.size} worlds take ${percent(load)} of a core: ${(1e3 * each).toFixed(3)} ms a second each`);
  row("", `${size.toFixed(0)} bytes for each snapshot due`);
  return each;
}

/** @param {Options} options */
export async function many(options) {
  const { seconds = 10, count = 500, format = "json" } = options;
  const crowd = new Crowd();
  const orrery = await startOrrery(options);
  await addWorlds(orrery, crowd, count, { format, delta: format === "binary" });
  const peer = await Peer.connect(orrery);
  const tickOfFirst = async () => (await peer.ask({ cmd: "stats", world: "w0" })).tick;
  const [tick, began] = [await tickOfFirst(), performance.now()];
  const ours = await costOfAWorld(`Orrery, ${format}`, orrery, crowd, seconds);
  const rate = ((await tickOfFirst()) - tick) / ((performance.now() - began) / 1000);
  crowd.leave();
  await orrery.stop();

  const baseline = await startBaseline("pile", BODIES, RATE);
  while (crowd.size < BASELINE_WORLDS) await crowd.join(baseline, asWebSocket([], `/w${crowd.size}`));
  await delay(2000); // For its compiler to warm up.
  const theirs = await costOfAWorld("baseline", baseline, crowd, seconds);
  crowd.leave();
  await baseline.stop();

  goal(`Orrery kept its 60 ticks a second: ${rate.toFixed(1)}`, rate > 59);
  goal(`a world costs at most 1/15 of the baseline's: 1/${(theirs / ours).toFixed(1)}`, 15 * ours <= theirs);
}
