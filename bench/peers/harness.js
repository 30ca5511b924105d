// Runs one scenario on an engine in JavaScript, measured by pipe_harness.c, and prints the outcome.
//     node harness.js ENGINE PIPE_HARNESS SCENE[:SIZE] TICKS
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x: number, y: number, angle: number, vx: number, vy: number, spin: number }} State
 *
 * @typedef {object} Outline
 * @property {"circle" | "box" | "polygon" | "capsule" | "segment" | "loop"} shape
 * @property {Point[]} points Those that its radius is measured from, in the body's frame.
 * @property {number} radius
 * @property {Point} size A box is also given by this, `pos` and `angle`.
 * @property {Point} pos
 * @property {number} angle
 * @typedef {Outline & Record<"friction" | "restitution" | "category" | "mask" | "group", number>} Shape
 *
 * @typedef {{ type: "dynamic" | "static" | "kinematic", turns: boolean, asleep: boolean }} Kind
 * @typedef {State & Kind & { mass: number, drag: number, shapes: Shape[] }} Body A particle has no shapes.
 *
 * @typedef {{ a: number, b: number, atA: Point, atB: Point }} Ends The bodies' indexes. `b` is -1 for the ground.
 * @typedef {Record<"length" | "angle" | "lower" | "upper" | "motorSpeed" | "maxMotorForce", number>} Tuning
 * @typedef {Ends & Tuning & { kind: "rod" | "hinge", collide: boolean, limited: boolean }} Link
 *
 * @typedef {object} Scene
 * @property {number} dt
 * @property {Point} gravity
 * @property {boolean} sleep
 * @property {number} sleepSpeed 0 for the engine's own.
 * @property {Body[]} bodies
 * @property {number} measuredCount The walls come after so many bodies.
 * @property {Link[]} links
 * @property {{ isMeasured: boolean, goal?: Point }[]} ticks A goal is where the last measured body is to go.
 *
 * @typedef {{ step(goal?: Point): void, stateOf(index: number): State }} Simulation
 */

const DOUBLES_A_STATE = 6;

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** @param {Simulation} simulation @param {number} count */
function packStates(simulation, count) {
  const states = new Float64Array(count * DOUBLES_A_STATE);
  for (let i = 0; i < count; i++) {
    const { x, y, angle, vx, vy, spin } = simulation.stateOf(i);
    states.set([x, y, angle, vx, vy, spin], i * DOUBLES_A_STATE);
  }
  return states;
}

const [engine, harnessPath, scenario, ticks] = process.argv.slice(2);
const harness = spawn(harnessPath, [scenario, ticks], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface(harness.stdout)[Symbol.asyncIterator]();

async function readLine() {
  const { value, done } = await lines.next();
  if (done) process.exit(1); // The harness has printed the error.
  return value;
}

/** @param {Float64Array} doubles */
function write(doubles) {
  return new Promise((resolve) => harness.stdin.write(new Uint8Array(doubles.buffer), resolve));
}

/** @type {Scene} */
const scene = JSON.parse(await readLine());
/** @type {Simulation} */
const simulation = await (await import(`./${engine}.js`)).simulate(scene);

for (const { isMeasured, goal } of scene.ticks) {
  const start = cpuSeconds();
  simulation.step(goal);
  await write(Float64Array.of(cpuSeconds() - start));
  if (isMeasured) await write(packStates(simulation, scene.measuredCount));
}
console.log(await readLine());
