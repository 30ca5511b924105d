// The benchmark's scenes as data, so that Orrery and the baseline are given the very same bodies.

/**
 * @typedef {{ pos: number[], vel: number[], radius: number, mass: number, restitution: number, friction: number }} Ball
 * @typedef {{ gravity: number[], size: number[], balls: Ball[] }} Scene `size` is that of the walls, from [0,0].
 */

/** @returns {() => number} The generator that every benchmark draws from: 0 up to 1. */
export function draws(seed = 1) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return (seed >>> 8) / 2 ** 24;
  };
}

/** @param {number} count @param {number} columns @param {number} pitch */
function grid(count, columns, pitch) {
  return Array.from({ length: count }, (_, i) => [i % columns, Math.floor(i / columns)].map((n) => (n + 0.5) * pitch));
}

/** @param {number} count @returns {Scene} */
export function pile(count) {
  const draw = draws();
  const columns = Math.round(1.6 * Math.sqrt(count));
  const ball = { vel: [0, 0], radius: 0.1, mass: 1, restitution: 0, friction: 0.4 };
  const balls = grid(count, columns, 0.25).map(([x, y]) => ({ ...ball, pos: [x + 0.04 * (draw() - 0.5), y] }));
  return { gravity: [0, -9.81], size: [columns * 0.25, 2 * Math.ceil(count / columns) * 0.25], balls };
}

/** @param {number} count @returns {Scene} */
export function swarm(count) {
  const draw = draws();
  const side = Math.ceil(Math.sqrt(count));
  const ball = { radius: 0.1, mass: 1, restitution: 1, friction: 0 };
  const balls = grid(count, side, 0.6).map((pos) => ({ ...ball, pos, vel: [6 * draw() - 3, 6 * draw() - 3] }));
  return { gravity: [0, 0], size: [side * 0.6, side * 0.6], balls };
}

/**
 * @param {string} world
 * @param {Scene} scene
 * @param {object} [settings]
 * @returns {object[]} The commands that build it in Orrery. As in the baseline, nothing sleeps or resists rolling.
 */
export function building(world, { gravity, size, balls }, settings = {}) {
  return [
    { cmd: "create", world, gravity, bounds: { min: [0, 0], max: size }, sleep: false, ...settings },
    { cmd: "add", bodies: balls.map((ball) => ({ ...ball, rolling_resistance: 0 })) },
  ];
}
