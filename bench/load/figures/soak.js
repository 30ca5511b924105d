// Clients and worlds come and go, politely and not. Memory must level off, and nothing may be left behind.
import { setTimeout as delay } from "node:timers/promises";

import { Crowd, Peer, asLines, asWebSocket, dial } from "../clients.js";
import { goal, mebibytes, median, row } from "../report.js";
import { draws } from "../scenes.js";
import { startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */
/** @import { Server } from "../servers.js" */

const [PARTS, SAMPLES_A_PART] = [6, 20];
const SCENES = ["demo", "rope", "cradle", "billiards", "bridge", "platformer"];
const SUBSCRIPTIONS = [
  { events: ["collide", "separate", "sensor"] },
  { delta: true, rate: 20 },
  { format: "binary", delta: true },
  { format: "binary", delta: true, region: { min: [-3, 0], max: [3, 4] } },
];

/** One world's life, with four clients. @param {Server} server @param {() => number} draw */
async function visit(server, draw) {
  /** @type {<T>(list: T[]) => T} */
  const pick = (list) => list[Math.floor(draw() * list.length)];
  const temporary = draw() < 0.5;
  const host = await Peer.connect(server);
  const { world } = await host.ask({ cmd: "create", scene: pick(SCENES), temporary });
  const subscribe = () => ({ cmd: "subscribe", world, ...pick(SUBSCRIPTIONS) });

  const guests = new Crowd();
  const script = asLines([{ cmd: "add", pos: [0, 5], temporary: true }, { cmd: "stats" }]);
  await guests.join(server, asWebSocket([subscribe()]));
  await guests.join(
    server,
    `POST /cmd/${world} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${script.length}\r\n\r\n${script}`,
  );
  const deaf = (await dial(server)).pause();
  deaf.write(`${asLines([subscribe()])}{"cmd":"pi`);

  const { body } = await host.ask(subscribe(), { cmd: "add", pos: [1, 4], radius: 0.2, name: "held" });
  await host.ask({ cmd: "grab", body, to: [2, 5] });
  await delay(400 * draw());
  await host.ask(pick([{ cmd: "reset" }, { cmd: "mark" }, { cmd: "step", ticks: 30 }]));
  if (!temporary) await host.ask({ cmd: "destroy" });
  guests.leave();
  deaf.resetAndDestroy();
  if (draw() < 0.5) host.socket.resetAndDestroy();
  else host.socket.destroy();
}

/** @param {Server} server @param {number} seconds @returns {Promise<number[]>} Its median size in each part. */
async function followMemory(server, seconds) {
  const parts = [];
  while (parts.length < PARTS) {
    const samples = [];
    while (samples.length < SAMPLES_A_PART) {
      await delay((1000 * seconds) / (PARTS * SAMPLES_A_PART));
      samples.push(server.residentBytes);
    }
    parts.push(median(samples));
  }
  return parts;
}

/** @param {Options} options */
export async function soak(options) {
  const { seconds = 40, count = 20 } = options;
  const server = await startOrrery(options);
  const peer = await Peer.connect(server);
  await peer.ask({ cmd: "ping" });
  const descriptors = server.descriptors;

  const end = performance.now() + 1000 * seconds;
  let visits = 0;
  const visitors = Array.from({ length: count }, async (_, index) => {
    for (const draw = draws(index + 1); performance.now() < end; visits++) await visit(server, draw);
  });
  const [memory] = await Promise.all([followMemory(server, seconds), ...visitors]);
  // A client that closed with nothing unread looks half-closed, and is found out only by a write or a probe.
  for (let waited = 0; waited < 150 && server.descriptors > descriptors; waited++) await delay(100);
  const leaked = server.descriptors - descriptors;
  const { worlds } = await peer.ask({ cmd: "worlds" });
  const { status } = await server.stop();

  const growth = memory[PARTS - 1] - memory[PARTS / 2];
  row("came and went", `${visits} worlds and ${4 * visits} clients in ${seconds} s`);
  row("resident, by sixths", memory.map(mebibytes).join(", "));
  goal(`memory is flat: ${mebibytes(growth)} more in the last sixth than in the fourth`, growth < 0.05 * memory[0]);
  goal(`nothing is left: ${leaked} descriptors, ${worlds.length - 1} worlds`, leaked === 0 && worlds.length === 1);
  goal(`it stops cleanly: status ${status}`, status === 0);
}
