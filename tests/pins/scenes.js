// The scenes whose hashes are pinned, and the ways to run one. A pin is {kind, name, ticks, hash}. Its kind is
// "built-in", "benchmark", "path" for a scene below, or one of the two kinds that each of GAMES has: "game" with
// players, and "level" without its rules.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { ORRERY, parseLines } from "../e2e/support/index.js";
import { COMPOUNDS, MACHINES } from "../fixtures/exhibits.js";

export const PINS_FILE = new URL("pins.json", import.meta.url);
export const readPins = () => JSON.parse(readFileSync(PINS_FILE, "utf8"));
export const labelOf = ({ kind, name }) => `${kind} ${name}`;

const list = (count, entry) => Array.from({ length: count }, (_, i) => entry(i));
const load = (...commands) => ({ cmd: "load", scene: commands });
const walls = (width, height) => ({ cmd: "configure", bounds: { min: [0, 0], max: [width, height] } });

/** Balls of 0.1 m that touch their six neighbours. */
function packedBalls(columns, rows) {
  const bodies = list(columns * rows, (i) => {
    const row = Math.floor(i / columns);
    return { radius: 0.1, pos: [0.1 + 0.2 * (i % columns) + 0.1 * (row % 2), 0.1 + 0.1732 * row] };
  });
  return { cmd: "add", bodies };
}

/** Each of these reaches a part of the engine that the built-in and benchmark scenes leave out. */
export const PATHS = {
  "balls on one spot": {
    ticks: 40,
    start: () => load(walls(8, 8), { cmd: "add", bodies: list(300, () => ({ radius: 0.1, pos: [4, 4] })) }),
  },
  "boxes on one spot": {
    ticks: 40,
    start: () => load(walls(8, 8), { cmd: "add", bodies: list(60, (i) => ({ shape: "box", pos: [4, 4], angle: i })) }),
  },
  "eight partitions": { ticks: 6, start: () => load(walls(32.1, 30), packedBalls(160, 100)) },
  "sleepers struck": {
    ticks: 300,
    start: () => load(walls(4.1, 90), packedBalls(20, 3), { cmd: "add", radius: 0.3, pos: [2, 80] }),
  },
  "every shape and link": {
    ticks: 300,
    start() {
      const scene = JSON.parse(readFileSync(new URL("../fixtures/log-1-physics-1/main.scene.json", import.meta.url)));
      return { cmd: "load", scene: { ...scene, solver: null } };
    },
  },
  "compounds and holes, after a blast": {
    ticks: 300,
    start: () => load(walls(100, 30), ...COMPOUNDS, { cmd: "explode", pos: [52, 0], radius: 15, impulse: 20 }),
  },
  "gears, pulleys, motors and springs": { ticks: 300, start: () => load(walls(100, 30), ...MACHINES) },
};

/** The built-in scenes that have rules, and what their players do. */
export const GAMES = {
  billiards: [{ cmd: "emit", to: "rules", player: "ann", data: { aim: 0.01, power: 1 } }],
  platformer: [
    { cmd: "input", player: "ann", data: { x: 0.7, jump: true } },
    { cmd: "input", player: "bob", data: { x: 1 } },
  ],
  car: [{ cmd: "input", player: "ann", data: { x: 1 } }],
};

/** Whether the engine alone can run it, as stepper.c does. */
export const isForEngine = ({ kind, name }) => kind === "level" || !(name in GAMES);

export function output(file, args, options = {}) {
  return execFileSync(file, args.map(String), { encoding: "utf8", maxBuffer: Infinity, ...options });
}

/** The last reply to some commands. */
export function lastReply(commands, env = process.env) {
  const input = commands.map((command) => JSON.stringify(command)).join("\n");
  return parseLines(output(ORRERY, ["run", "-"], { input, env })).findLast((message) => message.ok);
}

/** The scenes of `orrery bench`: those that it runs unasked, as NAME:SIZE, and the others by their names. */
export function benchmarks() {
  const run = (...names) => parseLines(output(ORRERY, ["bench", ...names, "--ticks", 1, "--runs", 1, "--json"]));
  return [
    ...run().map(({ scene, size }) => `${scene}:${size}`),
    ...run("box2d", "cart_pole").map(({ scene }) => scene),
  ];
}

/** The commands that set a scene up. */
export function startOf({ kind, name }) {
  if (kind === "path") return [PATHS[name].start()];
  const loading = { cmd: "load", scene: name };
  if (kind === "game") return [loading, { cmd: "join", player: "ann" }, { cmd: "join", player: "bob" }, ...GAMES[name]];
  return kind === "level" ? [loading, { cmd: "rules", source: false }] : [loading];
}

export const gamePins = () => Object.keys(GAMES).flatMap((name) => ["game", "level"].map((kind) => ({ kind, name })));

/** The hash that the whole program gives. */
export function hashByProgram(pin, { kernel = "", threads = 1 } = {}) {
  const env = { ...process.env, ORRERY_KERNEL: kernel };
  if (pin.kind !== "benchmark") return lastReply([...startOf(pin), { cmd: "step", ticks: pin.ticks }], env).hash;
  const flags = ["--ticks", pin.ticks, "--runs", 1, "--threads", threads, "--json"];
  return JSON.parse(output(ORRERY, ["bench", pin.name, ...flags], { env })).hash;
}

/**
 * Runs a scene in stepper.c. The program writes the starting state of any that is made by commands.
 * @param {string[]} stepper Its path, after that of an emulator if it needs one.
 * @returns {{kernel: string, hash: string}}
 */
export function runStepper([file, ...before], pin, { kernel, workers }) {
  const built = pin.kind === "benchmark";
  const input = built ? "" : Buffer.from(lastReply([...startOf(pin), { cmd: "save" }]).scene.solver.state, "base64");
  const printed = output(file, [...before, kernel, workers, pin.ticks, ...(built ? [pin.name] : [])], { input });
  const [used, hash] = printed.trim().split(" ");
  return { kernel: used, hash };
}
