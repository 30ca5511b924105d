// Sparks, smoke, rings and the shaking of the screen. None of it is in the world.
import { line, oval, ring, TURN } from "./pen.js";
/** @import { Pen, Point } from "./pen.js" */

/**
 * @typedef {object} Burst
 * @property {"spark" | "puff" | "ring"} shape
 * @property {string} color
 * @property {number} size In metres.
 * @property {number} life In seconds.
 * @property {number} [count]
 * @property {number} [speed] The most that a particle has.
 * @property {number} [heading] They fly within `spread` of this angle.
 * @property {number} [spread]
 */

/** @typedef {Burst & { x: number, y: number, vx: number, vy: number, age: number, cause?: string }} Particle */

const PARTICLES_MAX = 600;
const calm = matchMedia("(prefers-reduced-motion)");

export class Effects {
  /** @type {Particle[]} */
  #particles = [];
  #shake = 0;

  /**
   * @param {Point} pos
   * @param {Burst} burst
   * @param {string} [cause] By which `withdraw` finds it.
   */
  add([x, y], burst, cause) {
    const { count = 1, speed = 0, heading = 0, spread = TURN / 2 } = burst;
    for (let i = 0; i < count && this.#particles.length < PARTICLES_MAX; i++) {
      const [angle, pace] = [heading + spread * (2 * Math.random() - 1), speed * (0.3 + 0.7 * Math.random())];
      const life = burst.life * (count > 1 ? 0.6 + 0.4 * Math.random() : 1);
      this.#particles.push({
        ...burst,
        life,
        x,
        y,
        vx: pace * Math.cos(angle),
        vy: pace * Math.sin(angle),
        age: 0,
        cause,
      });
    }
  }

  /** @param {string} cause */
  withdraw(cause) {
    this.#particles = this.#particles.filter((particle) => particle.cause !== cause);
  }

  /** @param {number} metres */
  shake(metres) {
    if (!calm.matches) this.#shake = Math.max(this.#shake, metres);
  }

  /** @param {number} time */
  offsetAt(time) {
    return [this.#shake * Math.sin(time * 71), this.#shake * Math.cos(time * 59)];
  }

  /**
   * @param {Pen} pen
   * @param {number} dt The seconds since the last call.
   */
  draw(pen, dt) {
    this.#shake *= Math.exp(-9 * dt);
    const drag = Math.exp(-4 * dt);
    for (const particle of this.#particles) {
      const { shape, color, size, x, y, vx, vy } = particle;
      const left = 1 - particle.age / particle.life;
      if (shape === "spark") line(pen, color, size * left, [x, y], [x - 0.035 * vx, y - 0.035 * vy]);
      else if (shape === "puff") oval(pen, color, x, y, size * Math.sqrt(left) * left);
      else ring(pen, color, 0.18 * size * left * left, x, y, size * (1 - 0.8 * left ** 3));
      const fall = shape === "spark" ? 12 * dt : 0;
      Object.assign(particle, { x: x + vx * dt, y: y + vy * dt, vx: vx * drag, vy: vy * drag - fall });
      particle.age += dt;
    }
    this.#particles = this.#particles.filter(({ age, life }) => age < life);
  }
}
