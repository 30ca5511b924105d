// The text over the picture: scores, the banner, who knocked out whom, and how prediction fares.
import { colorOf } from "./game.js";
/** @import { World } from "./orrery.js" */
/** @import { Fighter, Game, Message } from "./game.js" */

const ROUND_BANNER_TICKS = 100;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {(Node | string)[]} children A string stays text.
 * @param {number} [seat] Gives it that seat's colour.
 */
function element(tag, children, seat) {
  const made = document.createElement(tag);
  made.append(...children);
  if (seat) made.style.setProperty("--seat", colorOf(seat));
  return made;
}

/**
 * @param {string} player
 * @param {Fighter} fighter
 * @param {number} goal
 */
function cardOf(player, { seat, score, wins }, goal) {
  const pips = Array.from({ length: goal }, (_, i) =>
    Object.assign(element("i", []), i < score && { className: "won" }),
  );
  const bar = Object.assign(element("div", pips), { role: "img", ariaLabel: `${score} of ${goal}` });
  return element("li", [element("b", [player]), element("small", [wins ? `★ ${wins}` : ""]), bar], seat);
}

/**
 * @param {World} world
 * @param {number} tick
 * @param {string} [player]
 * @returns {{ text: string, loud?: boolean, seat?: number }}
 */
function bannerOf(world, tick, player) {
  const { fighters, winner, round, began } = /** @type {Game} */ (world.state);
  const players = Object.keys(fighters);
  if (world.status === "away") return { text: "The server is away. Reconnecting…" };
  if (world.status === "closed") return { text: "The game has ended. Reload the page to play again." };
  if (winner) return { text: `${winner} wins!`, loud: true, seat: fighters[winner]?.seat };
  if (player && players.length > 1 && !players.includes(player)) return { text: "You play when a seat is free." };
  if (players.length < 2) return { text: "Waiting for a rival. Open this page in another window." };
  return tick < began + ROUND_BANNER_TICKS ? { text: `Round ${round}`, loud: true } : { text: "" };
}

/** @param {World} world */
function figuresOf({ prediction }) {
  if (!prediction.active) return "";
  const { rtt, lead, rollbacks } = prediction;
  return `round trip ${Math.round(1000 * rtt)} ms\nticks ahead ${lead.toFixed(1)}\nrollbacks ${rollbacks}`;
}

export class Board {
  /** @type {Map<string, string>} What each element shows, by its id. */
  #shown = new Map();

  /**
   * @param {World} world
   * @param {number} tick
   * @param {string} [player]
   */
  update(world, tick, player) {
    const { fighters, goal } = /** @type {Game} */ (world.state);
    const seated = Object.entries(fighters).sort(([, a], [, b]) => a.seat - b.seat);
    const scores = [goal, seated.map(([name, { seat, score, wins }]) => [name, seat, score, wins])];
    this.#change("scores", scores)?.replaceChildren(...seated.map(([name, fighter]) => cardOf(name, fighter, goal)));

    const { text, loud, seat } = bannerOf(world, tick, player);
    const banner = this.#change("banner", text);
    banner?.replaceChildren(text);
    banner?.classList.toggle("loud", Boolean(loud));
    banner?.style.setProperty("--seat", colorOf(seat));

    const figures = figuresOf(world);
    this.#change("figures", figures)?.replaceChildren(figures);
  }

  /**
   * @param {Message} message
   * @param {Game} game
   */
  announce(message, { fighters }) {
    const { kind, player = "", by } = message;
    if (kind !== "out") return;
    const named = (/** @type {string} */ name) => element("b", [name], fighters[name]?.seat);
    const line = element("li", by ? [named(by), " knocked out ", named(player)] : [named(player), " fell"]);
    line.dataset.message = JSON.stringify(message);
    line.addEventListener("animationend", () => line.remove());
    byId("news").prepend(line);
  }

  /** @param {Message} message */
  withdraw(message) {
    const lines = [...byId("news").querySelectorAll("li")];
    lines.find(({ dataset }) => dataset.message === JSON.stringify(message))?.remove();
  }

  /**
   * @param {string} id
   * @param {unknown} content
   * @returns {HTMLElement | undefined} The element, unless it shows that already.
   */
  #change(id, content) {
    const json = JSON.stringify(content);
    if (this.#shown.get(id) === json) return undefined;
    this.#shown.set(id, json);
    return byId(id);
  }
}
