// Shorthands for the canvas. Lengths are in metres, and y is up.

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {string | CanvasGradient} Paint */
/** @typedef {readonly number[]} Point */

export const TURN = 2 * Math.PI;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Gives a number from 0 to 1 that looks random, and is the same for the same seed. */
export const noise = (/** @type {number} */ seed) => Math.abs(Math.sin(seed * 12.9898 + 4.1) * 43758.5453) % 1;

/** @type {(pen: Pen, paint: Paint, x: number, y: number, radius: number, radiusY?: number) => void} */
export function oval(pen, paint, x, y, radius, radiusY = radius) {
  pen.fillStyle = paint;
  pen.beginPath();
  pen.ellipse(x, y, radius, radiusY, 0, 0, TURN);
  pen.fill();
}

/** @type {(pen: Pen, paint: Paint, x: number, y: number, width: number, height: number, rounding?: number) => void} */
export function box(pen, paint, x, y, width, height, rounding = 0) {
  pen.fillStyle = paint;
  pen.beginPath();
  pen.roundRect(x - width / 2, y - height / 2, width, height, rounding);
  pen.fill();
}

/** @type {(pen: Pen, points: readonly Point[]) => void} */
function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** @type {(pen: Pen, paint: Paint, points: readonly Point[]) => void} */
export function polygon(pen, paint, points) {
  pen.fillStyle = paint;
  trace(pen, points);
  pen.fill();
}

/** @type {(pen: Pen, paint: Paint, width: number, ...points: Point[]) => void} */
export function line(pen, paint, width, ...points) {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  trace(pen, points);
  pen.stroke();
}

/** @type {(pen: Pen, paint: Paint, width: number, x: number, y: number, radius: number) => void} */
export function ring(pen, paint, width, x, y, radius) {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.stroke();
}

/**
 * Draws in a frame of its own, and then puts the pen back as it was.
 * @type {(pen: Pen, pos: Point, angle: number, draw: () => void) => void}
 */
export function at(pen, [x, y], angle, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}
