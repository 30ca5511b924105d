// A normal client's ping, beside one that never reads, one that floods, one that sends a byte a second and one that
// asks for a million ticks.
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";

import { Peer } from "../clients.js";
import { goal, mebibytes, median, percentile, row } from "../report.js";
import { startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */

/** @param {Peer} peer @param {number} seconds @returns {Promise<number[]>} Round trips in ms. */
async function ping(peer, seconds) {
  const trips = [];
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; await delay(5)) {
    const sent = performance.now();
    await peer.ask({ cmd: "ping" });
    trips.push(performance.now() - sent);
  }
  return trips;
}

/** @param {Options} options */
export async function neighbours(options) {
  const { seconds = 20 } = options;
  const server = await startOrrery(options);
  const peer = await Peer.connect(server);
  const alone = await ping(peer, 2);

  const nuisances = new Worker(new URL("../nuisances.js", import.meta.url), { workerData: { port: server.port } });
  await once(nuisances, "message");
  const trips = await ping(peer, seconds / 2);
  const halfway = server.residentBytes;
  trips.push(...(await ping(peer, seconds / 2)));
  const last = server.residentBytes;
  nuisances.postMessage("report");
  const [{ flooded }] = await once(nuisances, "message");
  const { worlds } = await peer.ask({ cmd: "worlds" });
  await nuisances.terminate();
  await server.stop();

  const stepped = worlds.find((/** @type {any} */ each) => each.world === "long").tick;
  const p99 = percentile(trips, 0.99);
  row("ping alone", `median ${median(alone).toFixed(2)} ms, p99 ${percentile(alone, 0.99).toFixed(2)}`);
  row("ping beside them", `median ${median(trips).toFixed(2)} ms, worst ${percentile(trips, 1).toFixed(2)}`);
  row("meanwhile", `${mebibytes(flooded)} of commands flooded in, and ${stepped} ticks were stepped`);
  goal(`p99 under 20 ms: ${p99.toFixed(2)}`, p99 < 20);
  goal(`memory is bounded: ${mebibytes(halfway)} halfway, ${mebibytes(last)} at the end`, last < 1.05 * halfway);
}
