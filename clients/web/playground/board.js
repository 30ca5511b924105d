// The board over the world: the way into a game, who plays it, and what its `state` says of them.
import { find, make } from "./dom.js";
import { storage } from "./storage.js";

const NAME_KEY = "orrery-player";
const ROWS_MAX = 8;
const HINTS = { aim: "Pull back and let go to shoot.", point: "Play with the pointer." };

/** @type {(table: unknown, player: string) => unknown} The state may hold anything. */
const entryOf = (table, player) => (Object.hasOwn(Object(table), player) ? Object(table)[player] : undefined);

/** @type {(value: unknown) => string} */
const textOf = (value) => (typeof value === "string" || typeof value === "number" ? String(value) : "");

export class Board {
  #element = find("#board", HTMLElement);
  #name = find("#player-name", HTMLInputElement);
  #view;
  #game;
  #shown = "";

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   * @param {import("./game.js").Game} game
   */
  constructor(session, view, game) {
    this.#view = view;
    this.#game = game;
    this.#name.value = storage()?.getItem(NAME_KEY) ?? `guest-${100 + Math.floor(900 * Math.random())}`;
    find("#board form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      view.canvas.focus({ preventScroll: true });
      if (game.me === undefined) this.join();
      else game.leave();
    });
    game.onChange(() => {
      const button = find("#play", HTMLButtonElement);
      button.textContent = game.me === undefined ? "Play" : "Leave";
      button.hidden = game.role === "watch";
      this.#name.hidden = button.hidden || game.me !== undefined || game.ownName !== undefined;
      this.#name.required = !this.#name.hidden;
      this.#element.hidden = !game.hasRules;
      view.redraw();
    });
    session.onJoin((world) => world.on("state", () => view.redraw()));
  }

  /** Joins under the name that is typed. */
  async join() {
    if (!this.#name.reportValidity()) return;
    storage()?.setItem(NAME_KEY, this.#name.value);
    await this.#game.join(this.#name.value.trim());
  }

  /**
   * @param {number} tick The one on show.
   * @param {keyof typeof HINTS | undefined} pointerUse
   */
  show(tick, pointerUse) {
    const { picture } = this.#view;
    if (!picture) return;
    const { me, players } = this.#game;
    const { score, clock, turn, message } = picture.state;
    const names = [...players].sort((a, b) => Number(b === me) - Number(a === me) || (a < b ? -1 : 1));
    const rows = names.slice(0, ROWS_MAX).map((name) => {
      const began = entryOf(clock, name);
      const time = typeof began === "number" && Math.max(0, tick - began) / picture.settings.rate;
      const classes = [name === me && "me", name === turn && "turn"].filter(Boolean).join(" ");
      return [classes, name, textOf(entryOf(score, name)), time === false ? "" : `${time.toFixed(1)} s`];
    });
    if (names.length > ROWS_MAX) rows.push(["", `and ${names.length - ROWS_MAX} more`, "", ""]);
    const [news, hint] = [textOf(message), pointerUse ? HINTS[pointerUse] : ""];

    const shown = JSON.stringify([rows, news, hint]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const items = rows.map(([classes, name, points, time]) => {
      const item = make("li", "", classes);
      item.append(make("span", name), make("b", points), make("i", time));
      return item;
    });
    find("#scores", HTMLElement).replaceChildren(...items);
    find("#game-hint", HTMLElement).textContent = hint;
    const status = find("#game-message", HTMLElement);
    if (status.textContent !== news) status.textContent = news; // A screen reader speaks each change.
  }
}
