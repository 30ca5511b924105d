// Draws the sky, and each kind of body but fighters and shots.
import { colorOf, CREAM, FLAME, GOLD, INK } from "./game.js";
import { at, box, line, noise, oval, polygon, ring, TURN } from "./pen.js";
/** @import { Body, Pose } from "./orrery.js" */
/** @import { Pen, Point } from "./pen.js" */

const [WOOD, DARK_WOOD, PALE_WOOD] = ["#d9975a", "#8a5340", "#f2c185"];
const [GRASS, DARK_GRASS] = ["#63dcae", "#2a9d8f"];
const ROPE = "#f0d5ae";
const ROCKS = ["#382a5e", "#2c2150", "#231b44", "#322657"];

/**
 * @param {Pen} pen
 * @param {string} color
 * @param {{ y: number, size: number, drift: number, reach: number }} bank
 */
function drawClouds(pen, color, { y, size, drift, reach }) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.rect(-reach, y - 40, 2 * reach, 40);
  for (let i = Math.floor((-reach - drift) / size); i * size + drift < reach + size; i++) {
    const [x, radius] = [i * size + drift, size * (0.6 + 0.55 * noise(i + y))];
    pen.moveTo(x, y);
    pen.arc(x, y - 0.3 * size, radius, 0, TURN);
  }
  pen.fill();
}

/**
 * The further away a layer is, the less it moves with the camera.
 * @param {Pen} pen Its origin is in the middle of the screen, which is 20 high.
 * @param {Point} camera
 * @param {number} reach Half the screen's width.
 * @param {number} time In seconds.
 */
export function drawSky(pen, [x, y], reach, time) {
  /** @type {(nearness: number, draw: () => void) => void} */
  const layer = (nearness, draw) => at(pen, [-x * nearness, (3 - y) * nearness], 0, draw);
  layer(0.02, () => {
    for (let i = 0; i < 60; i++) {
      const height = noise(i + 0.5);
      pen.globalAlpha = height * (0.55 + 0.35 * Math.sin(time * 1.5 + i));
      oval(pen, CREAM, (2 * noise(i) - 1) * reach, 1 + 9 * height, 0.025 + 0.035 * noise(i + 0.2));
    }
    pen.globalAlpha = 1;
    for (const radius of [6.4, 4.6]) oval(pen, "#ffd9a818", 0, -6.2, radius);
    oval(pen, "#ffdcae", 0, -6.2, 3.1);
  });
  layer(0.1, () => {
    for (let i = -4; i <= 4; i++) {
      const size = 0.6 + 1.1 * noise(i + 7);
      at(pen, [i * 6.1 + 2.6, 7.5 * noise(i + 3.3) - 4 + 0.1 * Math.sin(time * 0.4 + i)], 0, () => {
        pen.scale(size, size);
        // prettier-ignore
        polygon(pen, "#2c245c2a", [[-1, 0], [-0.5, 0.16], [0.6, 0.12], [1, 0], [0.6, -0.5], [0.1, -1.15], [-0.3, -0.6], [-0.7, -0.45]]);
      });
    }
  });
  layer(0.15, () => drawClouds(pen, "#e58f9b", { y: -6.6, size: 1.5, drift: time * 0.08, reach: reach + 3 }));
  layer(0.25, () => drawClouds(pen, "#f7b2a3", { y: -8, size: 1.9, drift: time * -0.14, reach: reach + 5 }));
  layer(0.35, () => drawClouds(pen, "#ffd9bd", { y: -9.7, size: 2.3, drift: time * 0.22, reach: reach + 7 }));
}

/**
 * Grass grows on each edge that faces up.
 * @param {Pen} pen
 * @param {readonly Point[]} points They go counter-clockwise.
 * @param {number} time
 */
function drawIsland(pen, points, time) {
  const middle = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const edges = points.map((from, i) => [from, points[(i + 1) % points.length]]);
  polygon(pen, ROCKS[0], points);
  edges.forEach(([from, to], i) => polygon(pen, ROCKS[i % ROCKS.length], [from, to, middle]));
  const tops = edges.filter(([from, to]) => from[0] - to[0] > Math.abs(from[1] - to[1]));
  /** @type {(from: Point, to: Point, spacing: number, draw: (x: number, y: number, luck: number) => void) => void} */
  function along(from, to, spacing, draw) {
    const count = Math.round(Math.hypot(to[0] - from[0], to[1] - from[1]) / spacing);
    for (let i = 0.5; i < count; i++) {
      const [x, y] = from.map((start, axis) => start + ((to[axis] - start) * i) / count);
      draw(x, y, noise(x));
    }
  }
  for (const [from, to] of tops) {
    along(from, to, 0.42, (x, y, luck) => oval(pen, DARK_GRASS, x, y - 0.26, 0.25, 0.16 + 0.14 * luck));
    along(from, to, 0.45, (x, y, luck) => {
      const tip = [x + 0.05 * Math.sin(time * 2 + x), y + 0.1 + 0.2 * luck];
      if (luck < 0.45) return;
      line(pen, GRASS, 0.05, [x - 0.11, y + 0.1], [x, y - 0.08], tip, [x, y - 0.08], [x + 0.12, y + 0.08]);
      if (luck > 0.8) oval(pen, luck > 0.9 ? GOLD : CREAM, tip[0], tip[1], 0.07);
    });
  }
  for (const ends of tops) line(pen, GRASS, 0.26, ...ends.map(([x, y]) => [x, y - 0.12]));
}

/**
 * A map's island is a rectangle, or a polygon that was drawn either way round.
 * @param {{ points?: Point[], size?: Point }} body
 * @returns {Point[]} They go counter-clockwise.
 */
function outlineOf({ points, size: [width, height] = [1, 1] }) {
  if (!points) return [0, 1, 3, 2].map((corner) => [((corner % 2) - 0.5) * width, ((corner >> 1) - 0.5) * height]);
  const after = (/** @type {number} */ i) => points[(i + 1) % points.length];
  const area = points.reduce((sum, [x, y], i) => sum + x * after(i)[1] - y * after(i)[0], 0);
  return area < 0 ? [...points].reverse() : points;
}

/** Each draws a body in its own frame. They are in order, from the back to the front. */
const PAINTERS = /** @satisfies {Record<string, (pen: Pen, body: any, time: number) => void>} */ ({
  plank(pen, { size: [width, height] }) {
    line(pen, ROPE, 0.05, [-width / 2, 0], [width / 2, 0]);
    box(pen, DARK_WOOD, 0, 0, width - 0.09, height, 0.05);
    box(pen, WOOD, 0, 0.04, width - 0.09, height - 0.08, 0.05);
  },
  island: (pen, body, time) => drawIsland(pen, outlineOf(body), time),
  ledge(pen, { size: [width, height] }, time) {
    for (const side of [-1, 1]) {
      at(pen, [side * (width / 2 - 0.35), -0.1], 0.12 * Math.sin(time * 1.6 + side + width), () => {
        line(pen, ROPE, 0.03, [0, 0], [0, -0.3]);
        oval(pen, "#ffd23f22", 0, -0.42, 0.32);
        box(pen, "#ffe08a", 0, -0.42, 0.18, 0.24, 0.07);
      });
    }
    box(pen, DARK_WOOD, 0, -0.03, width, height + 0.06, 0.1);
    box(pen, WOOD, 0, 0.03, width, height - 0.06, 0.07);
  },
  lift(pen, { size: [width, height] }, time) {
    for (const side of [-1, 1]) {
      const [x, length] = [side * width * 0.3, 0.4 + 0.08 * Math.sin(time * 31 + side)];
      oval(pen, "#7ef0ff55", x, -0.35, 0.17, length);
      oval(pen, "#e4fcff", x, -0.3, 0.08, length * 0.55);
      box(pen, INK, x, -0.18, 0.42, 0.26, 0.08);
    }
    box(pen, "#6f6aa8", 0, -0.03, width, height + 0.06, 0.1);
    box(pen, "#cfd0f5", 0, 0.04, width, height - 0.08, 0.06);
  },
  crate(pen, { size: [width, height] }) {
    const [x, y] = [width / 2 - 0.14, height / 2 - 0.14];
    box(pen, DARK_WOOD, 0, 0, width, height, 0.06);
    box(pen, WOOD, 0, 0, width - 0.08, height - 0.08, 0.04);
    box(pen, "#b0724a", 0, 0, 2 * x, 2 * y);
    line(pen, WOOD, 0.12, [-x, y], [x, -y]);
    line(pen, PALE_WOOD, 0.12, [-x, -y], [x, y]);
  },
  keg(pen, { size: [width, height] }) {
    box(pen, "#c9344f", 0, 0, width, height, 0.14);
    box(pen, "#ee5a62", -0.16, 0, 0.14, height - 0.08, 0.05);
    for (const y of [-0.3, 0.3]) box(pen, INK, 0, y, width + 0.03, 0.08, 0.03);
    // prettier-ignore
    polygon(pen, GOLD, [[0.08, 0.22], [-0.13, -0.04], [-0.01, -0.04], [-0.07, -0.22], [0.14, 0.05], [0.02, 0.05]]);
  },
  bomb(pen, { radius, data }, time) {
    oval(pen, time % 0.24 < 0.08 ? CREAM : INK, 0, 0, radius);
    ring(pen, colorOf(data.seat), 0.06, 0, 0, radius);
    line(pen, ROPE, 0.06, [0, radius], [0.06, radius + 0.14]);
    oval(pen, FLAME, 0.08, radius + 0.2, 0.1 + 0.03 * Math.sin(time * 50));
    oval(pen, GOLD, 0.08, radius + 0.2, 0.06);
  },
});

/** @typedef {{ body: Readonly<Body>, pose: Pose }} Placed */

/**
 * The hand rope is only for show. It runs above each plank, in the plank's own frame.
 * @param {Pen} pen
 * @param {Placed[]} planks In order, and with gaps where the bridge is cut.
 */
function drawHandRope(pen, planks) {
  const numberOf = (/** @type {Placed} */ { body }) => Number(body.name?.split("-")[1]);
  /** @type {(plank: Placed, x: number, y: number) => Point} */
  const pointOn = ({ pose: { pos, angle } }, x, y) => [
    pos[0] + x * Math.cos(angle) - y * Math.sin(angle),
    pos[1] + x * Math.sin(angle) + y * Math.cos(angle),
  ];
  planks.forEach((plank, i) => {
    const next = planks[i + 1];
    line(pen, `${ROPE}99`, 0.03, pointOn(plank, 0, 0), pointOn(plank, 0, 0.7));
    if (next && numberOf(next) === numberOf(plank) + 1) {
      line(pen, ROPE, 0.05, pointOn(plank, 0, 0.7), pointOn(next, 0, 0.7));
    }
  });
}

/**
 * @param {Pen} pen
 * @param {Map<string, Placed[]>} byKind
 * @param {number} time
 */
export function drawScenery(pen, byKind, time) {
  drawHandRope(pen, byKind.get("plank") ?? []);
  for (const [kind, paint] of Object.entries(PAINTERS)) {
    for (const { body, pose } of byKind.get(kind) ?? []) at(pen, pose.pos, pose.angle, () => paint(pen, body, time));
  }
}
