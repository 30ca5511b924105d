// Runs one scenario on an engine in JavaScript, measured by pipe_harness.c, and prints the outcome.
//     node harness.js ENGINE PIPE_HARNESS SCENE[:SIZE] TICKS
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {{ x: number, y: number, angle: number, vx: number, vy: number, spin: number }} State
 * @typedef {{ shape: "circle" | "box" | "particle", radius: number, width: number, height: number }} Shape
 * @typedef {{ isStatic: boolean, turns: boolean, mass: number, friction: number, restitution: number }} Physical
 * @typedef {State & Shape & Physical} Body
 * @typedef {{ a: number, b: number, length: number }} Rod Between the bodies at two indexes.
 * @typedef {{ dt: number, gravity: { x: number, y: number }, bodies: Body[], rods: Rod[] }} Scene
 * @typedef {{ step(): void, stateOf(index: number): State }} Simulation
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

/** @type {Scene & { measuredCount: number, measuredEveryTick: boolean }} */
const scene = JSON.parse(await readLine());
/** @type {Simulation} */
const simulation = await (await import(`./${engine}.js`)).simulate(scene);

let seconds = 0;
for (let left = Number(ticks); left > 0; left--) {
  const start = cpuSeconds();
  simulation.step();
  seconds += cpuSeconds() - start;
  if (scene.measuredEveryTick || left === 1) await write(packStates(simulation, scene.measuredCount));
}
await write(Float64Array.of(seconds));
console.log(await readLine());
