// Turns keys and touches into a player's input.
/** @import { Input } from "./game.js" */

/** @typedef {"left" | "right" | "jump" | "drop" | "fire" | "bomb"} Action */
/** @typedef {Record<string, Action>} Keys By `code`, which is a key's place whatever the layout. */

/** @type {Keys} */
export const LEFT_KEYS = { KeyA: "left", KeyD: "right", KeyW: "jump", KeyS: "drop", KeyF: "fire", KeyG: "bomb" };
/** @type {Keys} */
export const RIGHT_KEYS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "jump",
  ArrowDown: "drop",
  KeyK: "fire",
  KeyL: "bomb",
};

/** What is not pressed is left out, since every input goes on to every other player. */
function inputOf(/** @type {Action[]} */ actions) {
  /** @type {Input} */
  const input = {};
  for (const action of actions) {
    if (action === "left" || action === "right")
      input.x = action === "left" ? -1 : 1; // The later press wins.
    else input[action] = true;
  }
  return input;
}

/**
 * @param {HTMLElement} element
 * @param {(event?: PointerEvent) => void} follow Gets each move of a finger that came down on it, and then nothing.
 */
function watchFinger(element, follow) {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    follow(event);
  });
  element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && follow(event));
  for (const name of ["pointerup", "pointercancel"]) element.addEventListener(name, () => follow());
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** @param {(source: string, action?: Action) => void} hold */
function watchTouches(hold) {
  const stick = /** @type {HTMLElement} */ (document.querySelector("#stick"));
  watchFinger(stick, (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const [x, y] = event ? [event.clientX - left, event.clientY - top].map((at) => (2 * at) / width - 1) : [0, 0];
    const reach = (0.3 * width) / Math.max(1, Math.hypot(x, y));
    /** @type {HTMLElement} */ (stick.firstElementChild).style.translate = `${x * reach}px ${y * reach}px`;
    hold("stick x", Math.abs(x) < 0.2 ? undefined : x < 0 ? "left" : "right");
    hold("stick y", y > Math.max(0.5, Math.abs(x)) ? "drop" : undefined);
  });
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-action]"))) {
    const action = /** @type {Action} */ (button.dataset.action);
    watchFinger(button, (event) => hold(action, button.classList.toggle("held", Boolean(event)) ? action : undefined));
  }
}

/**
 * @param {Keys} keys
 * @param {(input: Input) => void} send Is called whenever the input changes.
 * @param {{ touch?: boolean }} [options] Whether this player has the screen's buttons too.
 */
export function watchControls(keys, send, { touch } = {}) {
  /** @type {Map<string, Action>} By the key or button that holds each, the latest last. */
  const held = new Map();

  /** @type {(source: string, action?: Action) => void} */
  function hold(source, action) {
    if (held.get(source) === action) return;
    if (action) held.set(source, action);
    else held.delete(source);
    send(inputOf([...held.values()]));
  }

  addEventListener("keydown", (event) => {
    if (!keys[event.code] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    hold(event.code, keys[event.code]);
  });
  addEventListener("keyup", ({ code }) => hold(code));
  addEventListener("blur", () => held.forEach((_, source) => hold(source))); // No keyup will come.
  if (touch) watchTouches(hold);
}
