// Draws each frame of the world, and turns the rules' messages into effects.
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { Figure } from "./figure.js";
import { colorOf, CREAM, FLAME, GOLD } from "./game.js";
import { at, clamp, oval, polygon, TURN } from "./pen.js";
import { drawScenery, drawSky } from "./scenery.js";
/** @import { Frame } from "./orrery.js" */
/** @import { Burst } from "./effects.js" */
/** @import { Game, Message } from "./game.js" */
/** @import { Pen, Point } from "./pen.js" */
/** @import { Placed } from "./scenery.js" */

/** @typedef {{ frame: Frame, game: Game, tick: number, player?: string }} Sight */

const TRAIL_SECONDS = 0.13;
/** @type {Burst} */
const DUST = {
  shape: "puff",
  color: "#fff4e0aa",
  size: 0.2,
  life: 0.4,
  count: 6,
  speed: 3.5,
  heading: TURN / 4,
  spread: 1.7,
};

/** @param {Frame} [frame] */
function sortByKind(frame) {
  /** @type {Map<string, Placed[]>} */
  const byKind = new Map();
  for (const [id, body] of frame?.bodies ?? []) {
    const [kind, pose] = [Object(body.data).kind, frame?.poses.get(id)];
    if (pose) byKind.set(kind, [...(byKind.get(kind) ?? []), { body, pose }]);
  }
  return byKind;
}

export class View {
  #canvas;
  #pen;
  #camera = new Camera();
  #effects = new Effects();
  #time = 0;
  /** @type {Map<string, Point>} Where each named body was last drawn. A message may tell of one that is gone. */
  #places = new Map();
  /** @type {Map<string, Figure>} By the body's name. */
  #figures = new Map();
  /** @type {Map<number, { color: string, path: { pos: Point, time: number }[] }>} By the key of the shot's pose. */
  #trails = new Map();
  /** @type {Message[]} These wait for the next frame, which has the bodies that they tell of. */
  #messages = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#pen = /** @type {Pen} */ (canvas.getContext("2d"));
  }

  /** @param {Message} message */
  play(message) {
    if (!document.hidden) this.#messages.push(message);
  }

  /** @param {Message} message */
  withdraw(message) {
    const cause = JSON.stringify(message);
    this.#messages = this.#messages.filter((waiting) => JSON.stringify(waiting) !== cause);
    this.#effects.withdraw(cause);
  }

  /** @param {Sight} [sight] Without it there is only the sky. */
  draw(sight) {
    const [pen, camera, time] = [this.#pen, this.#camera, performance.now() / 1000];
    const dt = clamp(time - this.#time, 0.001, 0.1);
    this.#time = time;
    const byKind = sortByKind(sight?.frame);
    for (const { body, pose } of [...byKind.values()].flat()) if (body.name) this.#places.set(body.name, pose.pos);
    const fighters = sight ? this.#moveFigures(byKind.get("fighter") ?? [], sight, dt) : [];
    for (const message of this.#messages.splice(0)) this.#show(message);

    const screen = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    const own = fighters.find(({ player }) => player === sight?.player);
    if (sight) {
      const subjects = fighters.map(({ figure }) => figure.pos);
      camera.follow(subjects, own?.figure.pos, screen, dt);
    }
    this.#clear(screen);
    this.#look([0, 0], screen[1] / 20);
    drawSky(pen, camera.pos, (10 * screen[0]) / screen[1], time);
    if (!sight) return;

    const shake = this.#effects.offsetAt(time);
    this.#look([camera.pos[0] + shake[0], camera.pos[1] + shake[1]], camera.scale);
    drawScenery(pen, byKind, time);
    this.#drawShots(byKind.get("shot") ?? []);
    for (const { figure, life } of fighters) figure.draw(pen, life, sight.tick, time);
    this.#effects.draw(pen, dt);
    for (const { figure, life, player } of fighters) {
      const edge = this.#withinSight(figure.pos);
      if (Math.hypot(edge[0] - figure.pos[0], edge[1] - figure.pos[1]) > 1.1) figure.drawPointer(pen, edge);
      else figure.drawLabel(pen, player, life.damage, player === sight.player);
    }
  }

  /** @param {Point} screen */
  #clear(screen) {
    const [width, height] = screen.map((pixels) => Math.round(pixels * Math.min(devicePixelRatio, 2)));
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    this.#pen.resetTransform();
    this.#pen.clearRect(0, 0, width, height);
    this.#pen.lineCap = this.#pen.lineJoin = "round";
  }

  /**
   * @param {Point} middle
   * @param {number} scale In CSS pixels a metre.
   */
  #look([x, y], scale) {
    const { width, height, clientWidth } = this.#canvas;
    const zoom = (scale * width) / clientWidth;
    this.#pen.setTransform(zoom, 0, 0, -zoom, width / 2 - x * zoom, height / 2 + y * zoom);
  }

  /** @param {Point} pos */
  #withinSight(pos) {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight].map((pixels, axis) => {
      const [middle, reach] = [this.#camera.pos[axis], pixels / this.#camera.scale / 2 - 0.8];
      return clamp(pos[axis], middle - reach, middle + reach);
    });
  }

  /**
   * @param {Placed[]} placed
   * @param {Sight} sight
   * @param {number} dt
   */
  #moveFigures(placed, { game }, dt) {
    const before = this.#figures;
    this.#figures = new Map();
    return placed.flatMap(({ body, pose: { pos } }) => {
      const { player, seat } = Object(body.data);
      const life = game.fighters[player]?.life;
      if (!life) return [];
      const figure = before.get(life.body) ?? new Figure(seat, pos);
      this.#figures.set(life.body, figure);
      if (figure.move(pos, life.face, dt)) this.#effects.add([pos[0], pos[1] - 0.5], DUST);
      if (life.reels_until && Math.hypot(...figure.vel) > 9) this.#effects.add(pos, { ...DUST, count: 1, size: 0.34 });
      if (game.winner === player && Math.random() < 30 * dt) {
        const color = colorOf(Math.ceil(4 * Math.random()));
        this.#effects.add(pos, { ...DUST, shape: "spark", color, life: 1.2, count: 3, speed: 20, spread: 0.7 });
      }
      return [{ figure, life, player }];
    });
  }

  /**
   * A trail goes by its pose's key, which stays the same when a rollback gives the shot another id.
   * @param {Placed[]} shots
   */
  #drawShots(shots) {
    const [pen, time, gone] = [this.#pen, this.#time, this.#trails];
    this.#trails = new Map();
    for (const { body, pose } of shots) {
      const [key, color, [x, y]] = [pose.key ?? body.id, colorOf(Object(body.data).seat), pose.pos];
      const recent = gone.get(key)?.path.filter((point) => time - point.time < TRAIL_SECONDS) ?? [];
      const path = [...recent, { pos: pose.pos, time }];
      this.#trails.set(key, { color, path });
      gone.delete(key);
      const [dx, dy] = [x - path[0].pos[0], y - path[0].pos[1]];
      at(pen, pose.pos, Math.atan2(dy, dx), () => {
        // prettier-ignore
        polygon(pen, `${color}cc`, [[0, 0.18], [-Math.hypot(dx, dy), 0], [0, -0.18]]);
      });
      oval(pen, `${color}44`, x, y, 0.32);
      oval(pen, color, x, y, 0.19);
      oval(pen, "#fff", x, y, 0.12);
    }
    for (const { color, path } of gone.values()) {
      this.#effects.add(path[path.length - 1].pos, { shape: "spark", color, size: 0.1, life: 0.3, count: 6, speed: 7 });
    }
  }

  /** @param {Message} message */
  #show(message) {
    const { kind, body, side = 1 } = message;
    const [place, figure, effects] = [this.#places.get(body), this.#figures.get(body), this.#effects];
    if (!place) return;
    const color = colorOf(Number(body.split("-")[1]));
    const feet = [place[0], place[1] - 0.5];
    /** @type {(burst: Burst, pos?: Point) => void} */
    const add = (burst, pos = place) => effects.add(pos, burst, JSON.stringify(message));

    if (kind === "shot" && figure) figure.recoil = 1;
    if (kind === "jump") add(DUST, feet);
    if (kind === "leap") add({ shape: "ring", color: CREAM, size: 0.7, life: 0.3 }, feet);
    if (kind === "block") add({ shape: "ring", color: "#e4fcff", size: 1.2, life: 0.25 });
    if (kind === "spawn") add({ shape: "ring", color, size: 1.8, life: 0.5 });
    if (kind === "hit") {
      if (figure) figure.flash = 1;
      const heading = side > 0 ? 0.4 : TURN / 2 - 0.4;
      add({ shape: "spark", color: GOLD, size: 0.14, life: 0.45, count: 12, speed: 16, heading, spread: 0.9 });
      add({ shape: "ring", color: "#fff", size: 1, life: 0.2 });
      effects.shake(0.08);
    }
    if (kind === "blast") {
      add({ shape: "puff", color: "#43356bcc", size: 0.95, life: 0.95, count: 12, speed: 9 });
      add({ shape: "puff", color: FLAME, size: 1.05, life: 0.55, count: 10, speed: 8 });
      add({ shape: "puff", color: GOLD, size: 0.9, life: 0.4, count: 6, speed: 5 });
      add({ shape: "spark", color: CREAM, size: 0.12, life: 0.7, count: 18, speed: 24 });
      add({ shape: "ring", color: CREAM, size: 2.8, life: 0.35 });
      effects.shake(0.3);
    }
    if (kind === "out") {
      const edge = this.#withinSight(place);
      const heading = Math.atan2(this.#camera.pos[1] - edge[1], this.#camera.pos[0] - edge[0]);
      add({ shape: "spark", color, size: 0.34, life: 0.9, count: 36, speed: 40, heading, spread: 0.45 }, edge);
      add({ shape: "ring", color, size: 3.5, life: 0.6 }, edge);
      effects.shake(0.4);
    }
  }
}
