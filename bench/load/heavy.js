// Commands that are short to send and long to run. They have a thread of their own, so that their replies cannot delay
// the client that is being timed. When sent the name of one, the thread runs it and answers with how it ended.
import { parentPort, workerData } from "node:worker_threads";

import { heapedStars } from "../../tests/e2e/support/stars.js";
import { Peer } from "./clients.js";

/** @type {{ port: number, tokens: Record<string, string> }} */
const { port, tokens } = workerData;
const world = "heavy";

/** @param {string} role */
async function enter(role) {
  const peer = await Peer.connect({ port });
  await peer.ask({ cmd: "hello", token: tokens[role] }, { cmd: "use", world });
  return peer;
}

/** @param {number} count */
const balls = (count) => ({
  cmd: "add",
  bodies: Array.from({ length: count }, (_, i) => ({ pos: [1 + (i % 200), 0.5 + Math.floor(i / 200)] })),
});
const box = { cmd: "configure", bounds: { min: [0, 0], max: [201, 999] }, sleep: false };
/** @param {number} side */
const cloth = (side) => ({ cmd: "cloth", columns: side, rows: side, size: [side, side], mass: side });
/** @param {object} command */
const failing = (command) => ({ cmd: "batch", commands: [command, { cmd: "remove", body: "nobody" }] });

/** Each starts in an empty, paused world. @type {Record<string, (admin: Peer) => Promise<unknown>>} */
const jobs = {
  "a player's cloth, 1000 x 1000": async () => (await enter("play")).ask(cloth(1000)),
  "a player's cloth, 500 x 500": async () => (await enter("play")).ask(cloth(500)),
  "an admin's cloth, 1000 x 1000": (admin) => admin.ask(cloth(1000)),
  "the same in a failing batch": (admin) => admin.ask(failing(cloth(1000))),
  "a watcher's 10,000 stats": async (admin) => {
    await admin.ask(balls(10_000));
    return (await enter("watch")).ask({ cmd: "batch", commands: Array(10_000).fill({ cmd: "stats" }) });
  },
  "leaving a rope of 20,000": async (admin) => {
    const player = await enter("play");
    await player.ask({ cmd: "rope", from: [0, 0], to: [2000, 0], segments: 20_000, temporary: true });
    player.socket.destroy();
    while ((await admin.ask({ cmd: "stats" })).body_count > 0);
  },
  "30 stars of 256 points": async (admin) => {
    await admin.ask(balls(1), { cmd: "configure", paused: false, sleep: false });
    const { tick } = await (await enter("play")).ask(heapedStars(30, 256));
    while ((await admin.ask({ cmd: "stats" })).tick < tick + 3);
  },
  "step on 1,000 heaped stars": (admin) => admin.ask(heapedStars(1000, 10), { cmd: "step", ticks: 3 }),
  "rewind of 30,000 balls": (admin) =>
    admin.ask({ ...box, history: 9 }, balls(30_000), { cmd: "step", ticks: 59 }, { cmd: "rewind", tick: 58 }),
  "a checkpoint in a long tick": async (admin) => {
    const filler = { cmd: "add", shape: "particle", type: "static", data: "x".repeat(1000) };
    await admin.ask(heapedStars(30, 256), ...Array(1200).fill(filler), { cmd: "step", ticks: 4 });
  },
  "watching 100,000 balls": async (admin) => {
    const watcher = await enter("watch");
    await admin.ask(box, balls(100_000));
    await watcher.ask({ cmd: "subscribe" });
    await admin.ask({ cmd: "step", ticks: 3 }, { cmd: "save" });
    watcher.socket.destroy();
  },
  "ten 7 MiB commands waiting": async (admin) => {
    await admin.ask(box, balls(1000));
    const step = admin.ask({ cmd: "step", ticks: 20_000 });
    const expect = { cmd: "expect", field: "time", equals: Array(3_900_000).fill(0) };
    await Promise.allSettled([step, ...Array.from({ length: 10 }, async () => (await enter("watch")).ask(expect))]);
  },
};

const admin = await Peer.connect({ port });
await admin.ask({ cmd: "hello", token: tokens.admin });
parentPort?.on("message", async (name) => {
  await admin.ask({ cmd: "create", world, paused: true });
  const outcome = await jobs[name](admin).then(
    () => "done",
    () => "refused",
  );
  await admin.ask({ cmd: "destroy", world });
  parentPort?.postMessage(outcome);
});
parentPort?.postMessage(Object.keys(jobs));
