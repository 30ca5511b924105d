// A normal client's ping, beside one that never reads, one that floods, one that sends a byte a second and one that
// asks for a million ticks. Then the same beside each heavy command, with and without --data.
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
async function besideNuisances(options) {
  const { seconds = 20 } = options;
  const server = await startOrrery(options);
  const peer = await Peer.connect(server);
  const alone = await ping(peer, 2);

  const noisyClients = new Worker(new URL("../noisy_clients.js", import.meta.url), {
    workerData: { port: server.port },
  });
  await once(noisyClients, "message");
  const trips = await ping(peer, seconds / 2);
  const halfway = server.residentBytes;
  trips.push(...(await ping(peer, seconds / 2)));
  const last = server.residentBytes;
  noisyClients.postMessage("report");
  const [{ flooded }] = await once(noisyClients, "message");
  const { worlds } = await peer.ask({ cmd: "worlds" });
  await noisyClients.terminate();
  await server.stop();

  const stepped = worlds.find((/** @type {any} */ each) => each.world === "long").tick;
  const p99 = percentile(trips, 0.99);
  row("ping alone", `median ${median(alone).toFixed(2)} ms, p99 ${percentile(alone, 0.99).toFixed(2)}`);
  row("ping beside them", `median ${median(trips).toFixed(2)} ms, worst ${percentile(trips, 1).toFixed(2)}`);
  row("meanwhile", `${mebibytes(flooded)} of commands flooded in, and ${stepped} ticks were stepped`);
  goal(`p99 under 20 ms: ${p99.toFixed(2)}`, p99 < 20);
  goal(`memory is bounded: ${mebibytes(halfway)} halfway, ${mebibytes(last)} at the end`, last < 1.05 * halfway);
}

const tokens = { admin: "admin-0123456789abcdef", play: "play-0123456789abcdef", watch: "watch-0123456789abcdef" };

/** @param {Peer} peer @param {Promise<unknown>} work @returns {Promise<number>} The worst round trip in ms. */
async function worstPingDuring(peer, work) {
  let isOver = false;
  work.finally(() => (isOver = true));
  let worst = 0;
  while (!isOver) worst = Math.max(worst, ...(await ping(peer, 0.02)));
  return worst;
}

/** @param {Options} options @param {string} title @param {string[]} flags */
async function besideHeavyCommands(options, title, flags) {
  const server = await startOrrery({ serve: [...flags, ...options.serve] });
  const peer = await Peer.connect(server);
  await peer.ask({ cmd: "hello", token: tokens.watch });
  const heavy = new Worker(new URL("../heavy.js", import.meta.url), { workerData: { port: server.port, tokens } });
  const [names] = await once(heavy, "message");

  console.log(`  ${title}: the worst ping during`);
  let worst = 0;
  for (const name of names) {
    const began = performance.now();
    heavy.postMessage(name);
    const ended = once(heavy, "message");
    const trip = await worstPingDuring(peer, ended);
    const seconds = (performance.now() - began) / 1000;
    console.log(
      `    ${name.padEnd(32)}${trip.toFixed(1).padStart(6)} ms; ${(await ended)[0]} in ${seconds.toFixed(1)} s`,
    );
    worst = Math.max(worst, trip);
  }
  goal(`under 50 ms: ${worst.toFixed(1)}`, worst < 50);

  heavy.on("error", () => {}).postMessage("an admin's cloth, 1000 x 1000");
  await delay(300);
  const began = performance.now();
  const { status } = await server.stop();
  const seconds = (performance.now() - began) / 1000;
  await heavy.terminate();
  goal(`SIGTERM during that cloth ends it within 6 s: ${seconds.toFixed(1)}`, status === 0 && seconds < 6);
}

/** @param {Options} options */
export async function neighbours(options) {
  await besideNuisances(options);
  const directory = await mkdtemp(join(tmpdir(), "orrery-"));
  try {
    const flags = ["--tokens", join(directory, "tokens")];
    await writeFile(
      flags[1],
      Object.entries(tokens)
        .map((entry) => entry.join(" "))
        .join("\n"),
    );
    await besideHeavyCommands(options, "in memory", flags);
    await besideHeavyCommands(options, "with --data", [...flags, "--data", join(directory, "data")]);
  } finally {
    await rm(directory, { recursive: true });
  }
}
