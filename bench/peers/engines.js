// The engines that are compared: how to run a scenario on each, and what holds each back.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {string} colour Of its bars in the chart.
 * @property {string} note How it is set up, and its handicaps.
 * @property {(build: string, scenario: string, ticks: string) => string[]} command Prints an Outcome as its last line.
 *
 * @typedef {object} Outcome
 * @property {number} ms CPU time a tick.
 * @property {string} [scene] Only Orrery gives the name and size of the scenario.
 * @property {number} [size]
 * @property {Record<string, number | null>} quality By name and unit. Null if the simulation blew up.
 */

const here = (/** @type {string} */ file) => fileURLToPath(new URL(file, import.meta.url));
const versions = JSON.parse(readFileSync(here("package.json"), "utf8")).dependencies;

// WebAssembly is optimised in full before the first tick, and no other thread adds to the CPU time.
const NODE_FLAGS = ["--no-liftoff", "--no-wasm-lazy-compilation", "--single-threaded-gc"];

/** @param {string} module @returns {Engine["command"]} */
function inNode(module) {
  const node = [process.execPath, ...NODE_FLAGS, here("harness.js"), module];
  return (build, scenario, ticks) => [...node, `${build}/bench/peers/orrery_pipe_harness`, scenario, ticks];
}

/** @type {Engine} */
export const orrery = {
  name: "Orrery",
  colour: "#e8890c",
  note: "Native, on its default settings.",
  command: (build, scenario, ticks) => [
    `${build}/orrery`,
    "bench",
    scenario,
    "--ticks",
    ticks,
    "--runs",
    "1",
    "--json",
  ],
};

/** @type {Record<string, Engine>} */
export const peers = {
  chipmunk: {
    name: "Chipmunk",
    colour: "#3f8fd2",
    note:
      "Native, with 10 iterations, a collision slop of 5 mm and its default broad phase, a tree. " +
      "Debian builds it with its debug checks on. It computes in 64-bit floats, without SIMD.",
    command: (build, scenario, ticks) => [`${build}/bench/peers/orrery_chipmunk`, scenario, ticks],
  },
  box2d: {
    name: "Box2D (wasm)",
    colour: "#3aa382",
    note:
      `Box2D 3 from box2d3-wasm ${versions["box2d3-wasm"]}, with 4 substeps. ` +
      "It runs as WebAssembly, with 4 SIMD lanes where a native build can have 8, and is much slower for it. " +
      "By default nothing bounces below 1 m/s, which costs the swarm energy.",
    command: inNode("box2d"),
  },
  rapier: {
    name: "Rapier (wasm)",
    colour: "#9a77d1",
    note:
      `@dimforge/rapier2d-simd-compat ${versions["@dimforge/rapier2d-simd-compat"]}, on its default settings. ` +
      "It runs as WebAssembly with SIMD, and its time includes the JavaScript that wraps a step. " +
      "It offers no rigid rod, so rods are rope joints, which only pull.",
    command: inNode("rapier"),
  },
};

/** @param {Engine} engine @param {string} build @param {string} scenario @param {number} ticks @returns {Outcome} */
export function run(engine, build, scenario, ticks) {
  const [program, ...args] = engine.command(build, scenario, String(ticks));
  const output = execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  return JSON.parse(output.trimEnd().split("\n").at(-1) ?? "");
}
