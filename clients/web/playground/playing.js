// Turns the keys, the pad and the pointer into this tab's part in a game.
import { coalesce } from "./coalesce.js";
import { controlsOf, inputOf, usesPointer } from "./controls.js";
import { distance, minus, toWorld } from "./geometry.js";
import { WAYS } from "./pad.js";
import { pixelOf } from "./pointers.js";
/** @import { Body, Vec2 } from "../orrery.js" */
/** @import { Gesture, Touch } from "./tools.js" */

/** Only these keys join a game, so that the others stay the playground's until then. */
const JOINING_KEYS = Object.values(WAYS).flat();
/** Each input holds for a tick, so a pointer that sent one for each of its moves would build a queue. */
const POINTER_TICKS = 1.5;
/** A pull of this part of the canvas's shorter side has full power. */
const FULL_PULL = 0.4;

export class Playing {
  #session;
  #view;
  #game;
  #pad;
  /** @type {{ point?: Vec2, isDown: boolean }} */
  #pointer = { isDown: false };
  /** The latest input that was sent, as JSON. */
  #sent = "";

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   * @param {import("./game.js").Game} game
   * @param {import("./pad.js").Pad} pad
   * @param {() => Promise<void>} join
   */
  constructor(session, view, game, pad, join) {
    this.#session = session;
    this.#view = view;
    this.#game = game;
    this.#pad = pad;
    const joinOnce = coalesce(async () => game.me ?? join());
    game.onChange(() => {
      const all = controlsOf(game.form);
      const keysOnly = game.me === undefined;
      const controls = keysOnly
        ? all.map(({ name, codes }) => ({ name, codes: codes.filter((code) => JOINING_KEYS.includes(code)) }))
        : all;
      const changed = (/** @type {unknown} */ pressed) => (keysOnly && pressed ? joinOnce() : this.#send());
      pad.offer("game", all.length > 0 && game.role !== "watch" ? { controls, keysOnly, changed } : undefined);
      if (keysOnly) this.#pointer = { isDown: false };
      this.#sent = ""; // A player who has joined again has no input, and new rules may take another.
      this.#send();
    });
    view.canvas.addEventListener("pointermove", (event) => {
      if (this.pointerUse === "point" && event.isPrimary) this.#pointAt(view.camera.toTidyWorld(pixelOf(event)));
    });
  }

  /** @returns {"aim" | "point" | undefined} What the game does with the pointer, while this tab plays. */
  get pointerUse() {
    if (this.#game.me === undefined || !this.#view.isLive) return undefined;
    return usesPointer(this.#game.form) ? "point" : this.#aimed && "aim";
  }

  /**
   * @param {Touch} start
   * @returns {Gesture | undefined} Nothing if the game has no use for a press on the canvas.
   */
  begin(start) {
    const use = this.pointerUse;
    if (use !== "point") return use && this.#aim(start);
    const lift = () => {
      this.#pointer.isDown = false;
      this.#send();
    };
    this.#pointer = { point: start.point, isDown: true };
    this.#send();
    return { move: ({ point }) => this.#pointAt(point), end: lift, cancel: lift };
  }

  /** @returns {Body | undefined} The first whose `data` has `aim`, unless it is another player's. */
  get #aimed() {
    const { me } = this.#game;
    for (const body of this.#session.world?.bodies.values() ?? []) {
      if (body.data && Object(body.data).aim && (this.#game.playerOf(body) ?? me) === me) return body;
    }
    return undefined;
  }

  /**
   * The shot goes against the pull, as from a catapult. The pull may begin anywhere, so that a finger hides nothing.
   * @param {Touch} start
   * @returns {Gesture}
   */
  #aim(start) {
    const { camera } = this.#view;
    const fullPull = FULL_PULL * Math.min(camera.width, camera.height);
    /** @param {Touch} touch */
    const shotOf = ({ pixel }) => {
      const [x, y] = minus(start.pixel, pixel);
      const [aim, power] = [Math.atan2(-y, x), Math.min(distance(start.pixel, pixel) / fullPull, 1)];
      return { aim: Number(aim.toFixed(4)), power: Number(power.toFixed(3)) };
    };
    return {
      paint: (pen, touch) => {
        const [body, { aim, power }] = [this.#aimed, shotOf(touch)];
        if (!body || power === 0) return;
        const along = { pos: this.#view.poseOf(body).pos, angle: aim };
        const at = (/** @type {number} */ pixels) => toWorld(along, [pixels / camera.scale, 0]);
        pen.trace([at(0), at(camera.width + camera.height)]).stroke("#fff", 1, 0.6);
        pen.trace([at(0), at(-power * fullPull)]);
        pen.stroke(pen.theme.field, 6).stroke(pen.theme.accent, 4);
      },
      end: (touch, dragged) => {
        const [player, data] = [this.#game.me, shotOf(touch)];
        if (dragged && player) this.#session.attempt((world) => world.emit({ to: "rules", player, data }));
      },
    };
  }

  /** @param {Vec2} point */
  #pointAt(point) {
    this.#pointer.point = point;
    this.#sendPaced();
  }

  #sendPaced = coalesce(() => {
    this.#send();
    const ms = (1000 * POINTER_TICKS) / (this.#session.world?.settings.rate ?? Infinity);
    return new Promise((resolve) => setTimeout(resolve, ms));
  });

  #send() {
    const { me: player, form } = this.#game;
    if (player === undefined || Object.keys(form).length === 0) return;
    const input = inputOf(form, (name) => this.#pad.holds(name), this.#pointer);
    if (JSON.stringify(input) === this.#sent) return;
    this.#sent = JSON.stringify(input);
    this.#session.attempt((world) => world.input(input, { player }));
  }
}
