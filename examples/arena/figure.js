// Draws a fighter. The world has only an upright capsule: its lean, stride and face are made up here.
import { colorOf, CREAM, FLAME, GOLD, INK } from "./game.js";
import { at, box, clamp, line, oval, polygon, ring } from "./pen.js";
/** @import { Life } from "./game.js" */
/** @import { Pen, Point } from "./pen.js" */

const FEET = -0.57;

/** @type {(pen: Pen, color: string, text: string, y: number, size: number) => void} */
function write(pen, color, text, y, size) {
  at(pen, [0, y], 0, () => {
    pen.scale(size / 20, -size / 20); // Browsers round a font's size to whole pixels.
    pen.font = "800 20px ui-rounded, system-ui, sans-serif";
    pen.textAlign = "center";
    pen.strokeStyle = INK;
    pen.lineWidth = 5;
    pen.strokeText(text, 0, 0);
    pen.fillStyle = color;
    pen.fillText(text, 0, 0);
  });
}

export class Figure {
  /** These three are set to 1 by what happens to it, and die away. */
  flash = 0;
  recoil = 0;
  squash = 0;
  pos;
  vel = [0, 0];
  #seat;
  #face = 0;
  #stride = 0;

  /**
   * @param {number} seat
   * @param {Point} pos
   */
  constructor(seat, pos) {
    this.#seat = seat;
    this.pos = pos;
  }

  get color() {
    return colorOf(this.#seat);
  }

  /**
   * @param {Point} pos
   * @param {number} face
   * @param {number} dt In seconds.
   * @returns {boolean} Whether it has just landed.
   */
  move(pos, face, dt) {
    const ease = 1 - Math.exp(-25 * dt);
    const fell = this.vel[1];
    this.vel = this.vel.map((was, axis) => was + ((pos[axis] - this.pos[axis]) / dt - was) * ease);
    this.pos = pos;
    this.#face += (face - this.#face) * ease;
    this.#stride += this.vel[0] * dt * 2.6;
    [this.flash, this.recoil, this.squash] = [this.flash, this.recoil, this.squash].map((v) => Math.max(0, v - 6 * dt));
    const hasLanded = fell < -6 && this.vel[1] >= -6;
    if (hasLanded) this.squash = 1;
    return hasLanded;
  }

  /**
   * @param {Pen} pen
   * @param {Life} life
   * @param {number} tick
   * @param {number} time
   */
  draw(pen, life, tick, time) {
    const [vx, vy] = this.vel;
    const isReeling = life.reels_until !== undefined;
    const stretch = 1 + clamp(Math.abs(vy) - 4, 0, 10) * 0.016 - 0.22 * this.squash + 0.015 * Math.sin(time * 4);
    const lean = clamp(vx * (isReeling ? -0.07 : -0.022), -0.9, 0.9) + 0.12 * this.recoil * this.#face;
    const run = clamp(Math.abs(vx) / 5, 0, 1);
    at(pen, [this.pos[0], this.pos[1] + FEET], 0, () => {
      for (const phase of [0, Math.PI]) {
        const x = 0.17 * Math.cos(phase) * (1 - run) + 0.26 * run * Math.sin(this.#stride + phase);
        oval(pen, INK, x, 0.08 + 0.13 * run * Math.max(0, Math.cos(this.#stride + phase) * Math.sign(vx)), 0.16, 0.1);
      }
      pen.translate(0, 0.1 + 0.05 * run * Math.abs(Math.sin(this.#stride)));
      pen.rotate(lean);
      pen.scale(1 / stretch, stretch);
      this.#drawBody(pen, tick >= life.bomb_at, time);
      this.#drawEyes(pen, isReeling, time);
      this.#drawBlaster(pen);
    });
    if (tick < life.safe_until && (life.safe_until - tick > 30 || tick % 10 < 5)) {
      oval(pen, "#e4fcff26", this.pos[0], this.pos[1], 0.88);
      ring(pen, "#e4fcffaa", 0.04, this.pos[0], this.pos[1], 0.88);
    }
  }

  /**
   * @param {Pen} pen
   * @param {string} player
   * @param {number} damage
   * @param {boolean} isOwn
   */
  drawLabel(pen, player, damage, isOwn) {
    const heat = damage < 50 ? CREAM : damage < 90 ? GOLD : damage < 130 ? FLAME : "#ff4d5e";
    at(pen, this.pos, 0, () => {
      // prettier-ignore
      if (isOwn) polygon(pen, this.color, [[-0.13, 0.88], [0.13, 0.88], [0, 0.73]]);
      write(pen, this.color, player, 1, 0.38);
      if (damage > 0) write(pen, heat, `${damage}%`, 1.42, 0.4 + 0.25 * this.flash);
    });
  }

  /**
   * Shows the way to a fighter who is off the screen.
   * @param {Pen} pen
   * @param {Point} edge
   */
  drawPointer(pen, edge) {
    at(pen, edge, Math.atan2(this.pos[1] - edge[1], this.pos[0] - edge[0]), () => {
      // prettier-ignore
      polygon(pen, this.color, [[0.15, 0.3], [0.62, 0], [0.15, -0.3]]);
      oval(pen, this.color, 0, 0, 0.34);
      oval(pen, INK, 0, 0, 0.16);
    });
  }

  /** @type {(pen: Pen, hasBomb: boolean, time: number) => void} */
  #drawBody(pen, hasBomb, time) {
    const face = this.#face;
    for (const tail of [0, 1]) {
      const flutter = Math.sin(time * 11 + tail * 2) * (0.03 + 0.008 * Math.abs(this.vel[0]));
      const drop = clamp(0.22 - 0.025 * Math.abs(this.vel[0]) + 0.025 * this.vel[1], -0.3, 0.4) + 0.14 * tail;
      line(
        pen,
        CREAM,
        0.08,
        [-0.36 * face, 0.86],
        [-0.56 * face, 0.86 - drop / 3 + flutter],
        [-0.74 * face, 0.86 - drop - flutter],
      );
    }
    if (hasBomb) {
      oval(pen, INK, -0.47 * face, 0.3, 0.17);
      oval(pen, FLAME, -0.57 * face, 0.48, 0.05);
    }
    box(pen, INK, 0, 0.53, 0.94, 1.14, 0.46);
    box(pen, this.flash > 0.4 ? "#fff" : this.color, 0, 0.53, 0.84, 1.04, 0.41);
    pen.save();
    pen.clip();
    oval(pen, "#1b16362b", -0.2 * face, -0.08, 0.62, 0.36);
    box(pen, CREAM, 0, 0.86, 1, 0.12);
    pen.restore();
  }

  /** @type {(pen: Pen, isReeling: boolean, time: number) => void} */
  #drawEyes(pen, isReeling, time) {
    const isBlinking = (time + this.#seat * 0.83) % (2.7 + this.#seat * 0.31) < 0.12;
    const [face, y] = [this.#face, 0.62];
    for (const side of [-1, 1]) {
      const x = 0.13 * face + 0.15 * side;
      if (isReeling) {
        line(pen, INK, 0.05, [x + 0.07 * side, y + 0.08], [x - 0.06 * side, y], [x + 0.07 * side, y - 0.08]);
      } else if (isBlinking) {
        line(pen, INK, 0.05, [x - 0.08, y], [x + 0.08, y]);
      } else {
        oval(pen, "#fff", x, y, 0.12, 0.145);
        oval(pen, INK, x + 0.045 * face, y + clamp(0.005 * this.vel[1], -0.05, 0.05), 0.065, 0.085);
      }
    }
  }

  /** @param {Pen} pen */
  #drawBlaster(pen) {
    pen.translate((0.42 - 0.16 * this.recoil) * this.#face, 0.33);
    pen.scale(this.#face, 1);
    box(pen, INK, 0.08, 0, 0.54, 0.27, 0.1);
    box(pen, "#cfd0f5", 0.08, 0, 0.45, 0.18, 0.06);
    box(pen, this.color, 0.2, 0, 0.08, 0.18);
    if (this.recoil > 0.6) oval(pen, CREAM, 0.55, 0, 0.26 * this.recoil, 0.18 * this.recoil);
  }
}
