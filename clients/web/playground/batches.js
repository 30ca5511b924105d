// A body's shapes as paths that are made once, and drawn in the body's frame.
import { chosenColor } from "./colors.js";
import { boxOf, figureOf } from "./figures.js";
import { distance, middle } from "./geometry.js";
/** @import { Body, Vec2 } from "../orrery.js" */
/** @import { Core, Figure } from "./figures.js" */

/** A longer path is slower to fill than its halves, and less of it can be left out when it is off the canvas. */
const BATCH_MAX = 32;

/**
 * @typedef {object} Look
 * @property {boolean} solid
 * @property {number} radius By which the path is grown.
 * @property {boolean} sensor
 * @property {string} [color] If it is not the body's.
 */

/**
 * Shapes that follow one another and look alike, with a circle around them all.
 * @typedef {{ look: Look, path: Path2D, centre: Vec2, extent: number }} Batch
 */

/** @type {WeakMap<Figure, Batch[]>} */
const made = new WeakMap();

/**
 * @param {Body} body
 * @returns {Batch[]} In the order of its shapes.
 */
export function batchesOf(body) {
  const figure = figureOf(body);
  const batches = made.get(figure) ?? runsOf(body, figure).map(batchOf);
  made.set(figure, batches);
  return batches;
}

/** @param {Core} core */
const isCircle = ({ points }) => points.length === 1;

/**
 * @param {Body} body
 * @param {Figure} figure
 */
function runsOf(body, { cores }) {
  /** @type {{ look: Look, cores: Core[] }[]} */
  const runs = [];
  let lastKey = "";
  cores.forEach((core, i) => {
    const shape = body.shapes?.[i];
    const { solid, radius } = isCircle(core) ? { solid: true, radius: 0 } : core;
    const look = { solid, radius, sensor: shape?.sensor ?? body.sensor, color: shape && chosenColor(shape) };
    const key = Object.values(look).join();
    const run = runs.at(-1);
    if (run && key === lastKey && run.cores.length < BATCH_MAX) run.cores.push(core);
    else runs.push({ look, cores: [core] });
    lastKey = key;
  });
  return runs;
}

/**
 * @param {{ look: Look, cores: Core[] }} run
 * @returns {Batch}
 */
function batchOf({ look, cores }) {
  const path = new Path2D();
  for (const core of cores) addCore(path, core);
  const { min, max } = boxOf(cores.flatMap(({ box }) => [box.min, box.max]));
  return { look, path, centre: middle(min, max), extent: distance(min, max) / 2 };
}

/**
 * Outlines all wind one way and holes the other, so that shapes which overlap do not cancel out when they are filled.
 * @param {Path2D} path
 * @param {Core} core
 */
function addCore(path, core) {
  if (isCircle(core)) {
    const [x, y] = core.points[0];
    path.moveTo(x + core.radius, y);
    path.arc(x, y, core.radius, 0, 2 * Math.PI);
    return;
  }
  for (const line of [core.points, ...core.holes]) {
    const isOutline = line === core.points;
    const wound = isCounterClockwise(line) === isOutline ? line : [...line].reverse();
    path.moveTo(...wound[0]);
    for (const point of wound.slice(1)) path.lineTo(...point);
  }
}

/** @param {Vec2[]} line It ends where it starts. */
function isCounterClockwise(line) {
  return line.slice(1).reduce((sum, [x, y], i) => sum + (line[i][0] - x) * (line[i][1] + y), 0) > 0;
}
