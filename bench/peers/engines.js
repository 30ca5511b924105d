// The engines that are compared: how to run a scenario on each, and what holds each back.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {string} colour Of its bars in the chart.
 * @property {string} note How it is set up, and its handicaps.
 * @property {string} target The CMake target that it needs.
 * @property {boolean} [takesEveryScene] Whether it is given Box2D's scenes too.
 * @property {(build: string, scenario: string, ticks: string) => string[]} command Prints an Outcome as its last line.
 *
 * @typedef {object} Outcome
 * @property {number} ms CPU time a tick.
 * @property {string} [scene] Only Orrery gives this and the next three.
 * @property {number} [size]
 * @property {number} [ticks]
 * @property {number} [bytes_a_body]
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
  target: "orrery_bench_engine",
  takesEveryScene: true,
  command: (build, scenario, ticks) => [
    `${build}/bench/orrery_bench_engine`,
    scenario,
    "--runs",
    "1",
    "--json",
    ...(ticks ? ["--ticks", ticks] : []),
  ],
};

/** @type {Engine} */
export const orreryWasm = {
  ...orrery,
  name: "Orrery (wasm)",
  note: "The engine as it is compiled for the SDK's module, on its default settings.",
  target: "orrery_wasm_bench",
  command: (build, scenario, ticks) => [
    ...[process.execPath, ...NODE_FLAGS, here("../wasi.js"), `${build}/orrery_bench_engine.wasm`],
    ...orrery.command(build, scenario, ticks).slice(1),
  ],
};

/** @type {Record<string, Engine>} */
export const peers = {
  box2d: {
    name: "Box2D",
    colour: "#3aa382",
    note:
      "Native, on its default settings, with 4 substeps and continuous collision. " +
      "By default nothing bounces below 1 m/s, which costs the swarm energy.",
    target: "orrery_box2d",
    takesEveryScene: true,
    command: (build, scenario, ticks) => [`${build}/bench/peers/orrery_box2d`, scenario, ticks],
  },
  chipmunk: {
    name: "Chipmunk",
    colour: "#3f8fd2",
    note:
      "Native, with 10 iterations, a collision slop of 5 mm and its default broad phase, a tree. " +
      "Debian builds it with its debug checks on. It computes in 64-bit floats, without SIMD.",
    target: "orrery_chipmunk",
    command: (build, scenario, ticks) => [`${build}/bench/peers/orrery_chipmunk`, scenario, ticks],
  },
  "box2d-wasm": {
    name: "Box2D (wasm)",
    colour: "#7fb069",
    note:
      `Box2D 3 from box2d3-wasm ${versions["box2d3-wasm"]}, with 4 substeps. ` +
      "It runs as WebAssembly, in the package's build with SIMD, on one thread. " +
      "By default nothing bounces below 1 m/s, which costs the swarm energy.",
    target: "orrery_pipe_harness",
    takesEveryScene: true,
    command: inNode("box2d_wasm"),
  },
  rapier: {
    name: "Rapier (wasm)",
    colour: "#9a77d1",
    note:
      `@dimforge/rapier2d-simd-compat ${versions["@dimforge/rapier2d-simd-compat"]}, on its default settings. ` +
      "It runs as WebAssembly with SIMD, and its time includes the JavaScript that wraps a step. " +
      "It offers no rigid rod, so rods are rope joints, which only pull.",
    target: "orrery_pipe_harness",
    command: inNode("rapier"),
  },
};

/**
 * @param {Engine} engine @param {string} build @param {string} scenario
 * @param {number} [ticks] Orrery may be left to take the scene's own number, which it then reports.
 * @returns {Outcome}
 */
export function run(engine, build, scenario, ticks) {
  const [program, ...args] = engine.command(build, scenario, String(ticks ?? ""));
  const output = execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  return JSON.parse(output.trimEnd().split("\n").at(-1) ?? "");
}
