// The keys that are held, and the buttons over the world that stand for them.
import { find, make } from "./dom.js";
import { isFocusOnWorld } from "./shortcuts.js";

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {string[]} codes The places of its keys, whatever the keyboard's layout.
 */

/**
 * @typedef {object} Layout
 * @property {Control[]} controls
 * @property {boolean} [keysOnly] It has no buttons.
 * @property {(pressed?: string) => void} changed Called when a control is pressed, with its name, or released.
 */

export const WAYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
};

/** @type {Record<string, string | undefined>} */
const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

/** @param {string} code */
const labelOf = (code) => ARROWS[code] ?? code.replace("Key", "");

export class Pad {
  #element = find("#pad", HTMLElement);
  /** @type {{ game?: Layout, body?: Layout }} A game's comes first. */
  #offers = {};
  /** @type {Map<string | number, string>} The control that each key or pointer holds. */
  #held = new Map();
  #shown = "";

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./view.js").View} view
   */
  constructor(session, view) {
    session.onJoin(() => this.#held.clear());
    addEventListener("keydown", (event) => {
      const control = this.#layout?.controls.find(({ codes }) => codes.includes(event.code));
      const keepsKey = document.activeElement?.matches(event.code === "Space" ? "select, button" : "input, select");
      if (!control || event.defaultPrevented || keepsKey || !isFocusOnWorld() || !view.isLive) return;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, control.name);
    });
    addEventListener("keyup", ({ code }) => this.#release(code));
    addEventListener("blur", () => [...this.#held.keys()].forEach((holder) => this.#release(holder)));
    this.#element.addEventListener("pointerdown", (event) => {
      const button = event.target instanceof Element && event.target.closest("button");
      if (!button) return;
      // The pad holds the pointer, since its buttons may be replaced before that is let go.
      this.#element.setPointerCapture(event.pointerId);
      event.preventDefault();
      this.#press(event.pointerId, button.value);
    });
    this.#element.addEventListener("lostpointercapture", ({ pointerId }) => this.#release(pointerId));
    this.#element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Whether any keys are taken. */
  get isOn() {
    return Boolean(this.#layout?.controls.length);
  }

  /** @param {string} name */
  holds(name) {
    return [...this.#held.values()].includes(name);
  }

  /**
   * @param {"game" | "body"} use
   * @param {Layout | undefined} layout
   */
  offer(use, layout) {
    this.#offers[use] = layout;
    const controls = !this.#layout || this.#layout.keysOnly ? [] : this.#layout.controls;
    const shown = JSON.stringify(controls);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#element.hidden = controls.length === 0;
    this.#element.replaceChildren(...controls.map(buttonOf));
  }

  get #layout() {
    return this.#offers.game ?? this.#offers.body;
  }

  /**
   * @param {string | number} holder
   * @param {string} name
   */
  #press(holder, name) {
    this.#held.set(holder, name);
    this.#layout?.changed(name);
  }

  /** @param {string | number} holder */
  #release(holder) {
    if (this.#held.delete(holder)) this.#layout?.changed();
  }
}

/** @param {Control} control */
function buttonOf({ name, codes }) {
  const keys = codes.map(labelOf);
  const isWay = Object.hasOwn(WAYS, name);
  const button = make("button", isWay ? keys[0] : name, isWay ? "way" : "action");
  if (!isWay && keys.length > 0) button.append(make("kbd", keys[0]));
  return Object.assign(button, { value: name, ariaLabel: name, title: keys.join(" or "), tabIndex: -1 });
}
