// The arena of examples/arena, its players, and a slow network between them and their server.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { connect } from "../../clients/js/src/orrery.js";
import { withLevel } from "../../examples/arena/level.js";
import { draws } from "./scenes.js";
import { BUILD, startOrrery } from "./servers.js";

const pathOf = (name) => fileURLToPath(new URL(`../../examples/arena/${name}`, import.meta.url));
const level = execFileSync(join(BUILD, "orrery"), ["import", pathOf("level.tmx")], { stdio: "pipe" });
export const RULES = withLevel(readFileSync(pathOf("arena.lua"), "utf8"), JSON.parse(level));
export const INPUT_PERIOD_MS = 100;
const [DELAY_MS, JITTER_MS] = [60, 15];

/** Each piece is late by an even draw from the range, but never passes the one before. */
function carryLate(from, to, draw) {
  let sent = Promise.resolve();
  const later = (act) => {
    const due = new Promise((resolve) => setTimeout(resolve, DELAY_MS + JITTER_MS * (2 * draw() - 1)));
    sent = sent.then(() => due).then(act);
  };
  from.on("data", (bytes) => later(() => to.write(bytes)));
  from.on("close", () => later(() => to.destroy()));
  from.on("error", () => {}); // "close" follows.
}

/** A TCP proxy on loopback. `bytes` counts what the server has sent through it. */
export async function startProxy(server) {
  const draw = draws();
  const listener = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    upstream.on("data", ({ length }) => (proxy.bytes += length));
    carryLate(client, upstream, draw);
    carryLate(upstream, client, draw);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const proxy = { url: `http://127.0.0.1:${listener.address().port}`, bytes: 0, close: () => listener.close() };
  return proxy;
}

/**
 * Gives a player a new input ten times a second, at uneven times, since inputs that come together share an event.
 * It runs and jumps at random, and keeps near where it started.
 * A page runs this too, so it uses nothing else of this file.
 * @returns {() => void} Stops it, and lets go of its keys.
 */
export function play(world, player, periodMs) {
  const placeOf = () => world.body(world.state.fighters[player].life?.body ?? 0)?.pos[0] ?? 0;
  const home = placeOf();
  let last = {};
  let timer;
  const wait = () => (timer = setTimeout(act, periodMs * (0.5 + Math.random())));
  function act() {
    const away = placeOf() - home;
    const ways = Math.abs(away) > 0.3 ? [-Math.sign(away), undefined] : [-1, 1, undefined];
    const others = ways.filter((way) => way !== last.x);
    last = { x: others[Math.floor(Math.random() * others.length)], jump: Math.random() < 0.1 || undefined };
    world.input(last);
    wait();
  }
  wait();
  return () => [clearTimeout(timer), world.input({})];
}

/** Joins as a player, and waits until its body is there. A page runs this too. */
export async function enter(world, player) {
  await world.join(player);
  const hasBody = () => world.body(world.state.fighters[player]?.life?.body ?? 0);
  while (!hasBody()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/**
 * Starts a server whose `main` is the arena, with three players who are on loopback and do not predict. The fourth
 * seat, which is alone on a ledge, is left free.
 * @param {import("./load.js").Options} options
 */
export async function startArena(options) {
  const server = await startOrrery(options);
  const [worlds, stops] = [[], []];
  for (const player of ["ann", "bob", "cy"]) {
    const world = await connect({ url: `http://127.0.0.1:${server.port}`, subscribe: { rate: 20 } });
    if (worlds.push(world) === 1) await world.rules({ source: RULES });
    await enter(world, player);
    stops.push(play(world, player, INPUT_PERIOD_MS));
  }
  const proxy = await startProxy(server);
  async function stop() {
    for (const each of stops) each();
    for (const each of [...worlds, proxy]) each.close();
    await server.stop();
  }
  return { world: worlds[0], proxy, stop };
}
