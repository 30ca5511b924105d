// What a client that predicts is sent, while four players play the arena: its replies and the WebSocket's frames too.
import { setTimeout as delay } from "node:timers/promises";

import { connect } from "../../../clients/js/src/orrery.js";
import { enter, INPUT_PERIOD_MS, play, startArena } from "../arena.js";
import { goal, row } from "../report.js";
import { draws } from "../scenes.js";
/** @import { Options } from "../load.js" */

const SETTLING_MS = 2000;

/** They drift and spin high over the arena, and now and then meet one another. @param {number} count */
function crates(count) {
  const draw = draws();
  const crate = { shape: "box", size: [0.8, 0.8], gravity_scale: 0, restitution: 1, spin: 1, data: { kind: "crate" } };
  return Array.from({ length: count }, (_, i) => {
    return { ...crate, pos: [3 * (i % 40) - 60, 300 + 3 * Math.floor(i / 40)], vel: [draw() - 0.5, draw() - 0.5] };
  });
}

/** @param {number} count @param {Options} options */
async function measure(count, options) {
  const { seconds = 20 } = options;
  const arena = await startArena(options);
  const { bodies } = await arena.world.add({ bodies: crates(count) });
  const world = await connect({ url: arena.proxy.url, predict: true });
  const first = arena.proxy.bytes;
  await enter(world, "di");
  const stop = play(world, "di", INPUT_PERIOD_MS);
  await delay(SETTLING_MS);
  const [before, began] = [arena.proxy.bytes, performance.now()];
  await delay(1000 * seconds);
  const rate = (1000 * (arena.proxy.bytes - before)) / (performance.now() - began);

  const { active, reason } = world.prediction;
  const moving = bodies.filter((id) => world.body(id)?.asleep === false).length;
  stop();
  world.close();
  await arena.stop();
  if (!active) throw new Error(`the client did not go on predicting: ${reason}`);
  row(`${moving} moving crates`, `${rate.toFixed(0)} bytes a second, after ${first} for the state`);
  return rate;
}

/** @param {Options} options */
export async function stream(options) {
  const { count = 1000 } = options;
  const [none, many] = [await measure(0, options), await measure(count, options)];
  goal(`under 4,000 bytes a second: ${Math.max(none, many).toFixed(0)}`, Math.max(none, many) < 4000);
  goal(`the same with crates, within 5%: ${(many / none).toFixed(3)} times`, Math.abs(many / none - 1) <= 0.05);
}
