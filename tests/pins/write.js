// Writes pins.json with the hashes that the program in $ORRERY gives: node tests/pins/write.js
// Under the same physics it only adds the scenes that have no pin, so it cannot hide a change of results.
import { existsSync, writeFileSync } from "node:fs";

import { benchmarks, gamePins, hashByProgram, labelOf, lastReply, PATHS, PINS_FILE, readPins } from "./scenes.js";

const BUILT_IN_TICKS = 300;
const SMALL_BENCHMARK_TICKS = 300;

// These are kept short, for the emulator's sake. A pile has fallen far enough by then to be partitioned.
const LARGE_BENCHMARK_TICKS = {
  "pile:10000": 70,
  "swarm:10000": 30,
  "mixed:10000": 70,
  "cloth:100": 30,
  "pyramid:100": 12,
  tumbler: 30,
  large_pyramid: 8,
  many_pyramids: 3,
  washer: 8,
  compounds: 80,
  smash: 75,
  junkyard: 90,
  spinner: 3,
  rain: 12,
  joint_grid: 12,
};

const { physics, scenes } = lastReply([{ cmd: "hello" }]);
const old = existsSync(PINS_FILE) ? readPins() : {};
const kept = new Map(old.physics === physics ? old.pins.map((pin) => [labelOf(pin), pin]) : []);

const wanted = [
  ...scenes.map((name) => ({ kind: "built-in", name, ticks: BUILT_IN_TICKS })),
  ...gamePins().map((pin) => ({ ...pin, ticks: BUILT_IN_TICKS })),
  ...benchmarks().map((name) => ({
    kind: "benchmark",
    name,
    ticks: LARGE_BENCHMARK_TICKS[name] ?? SMALL_BENCHMARK_TICKS,
  })),
  ...Object.entries(PATHS).map(([name, { ticks }]) => ({ kind: "path", name, ticks })),
];
const pins = wanted.map((pin) => kept.get(labelOf(pin)) ?? { ...pin, hash: hashByProgram(pin) });
const lines = pins.map((pin) => `  ${JSON.stringify(pin)}`);
writeFileSync(PINS_FILE, `{"physics":${physics},"pins":[\n${lines.join(",\n")}\n]}\n`);
