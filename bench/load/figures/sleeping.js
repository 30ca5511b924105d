// Worlds of ten bodies that have come to rest.
import { setTimeout as delay } from "node:timers/promises";

import { eventually } from "../../../tests/e2e/support/wait.js";
import { Peer } from "../clients.js";
import { goal, mebibytes, percent, row } from "../report.js";
import { startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */

const bodies = Array.from({ length: 10 }, (_, i) => ({ pos: [1.5 * i - 7, 0.6] }));

/** @param {Options} options */
export async function sleeping(options) {
  const { seconds = 10, count = 10_000 } = options;
  const server = await startOrrery(options);
  const peer = await Peer.connect(server);
  const empty = server.residentBytes;
  for (let i = 0; i < count; i++) {
    await peer.ask({ cmd: "create", world: `w${i}`, bounds: { min: [-8, 0], max: [8, 9] } }, { cmd: "add", bodies });
  }
  await eventually("every world to sleep", async () => {
    await delay(500);
    const { worlds } = await peer.ask({ cmd: "worlds" });
    return worlds.every((/** @type {any} */ world) => world.asleep && !world.paused);
  });
  const load = await server.load(seconds);
  const grown = server.residentBytes - empty;
  await server.stop();

  row(`${count} worlds`, `${mebibytes(grown)} resident, beyond the ${mebibytes(empty)} of an empty server`);
  goal(`under 1% of a core: ${percent(load)}`, load < 0.01);
  goal(`under 32 KiB a world: ${(grown / count / 1024).toFixed(1)}`, grown / count < 32 * 1024);
}
