import { find, make } from "./dom.js";

const PRINTED_MAX = 200;
const STATE_CHARACTERS_MAX = 20_000;
/** A table of the state that is no longer than this takes one line. */
const LINE_MAX = 60;

/** @type {(value: unknown, indent?: string) => string} */
function laidOut(value, indent = "") {
  const flat = JSON.stringify(value);
  if (flat.length <= LINE_MAX || typeof value !== "object" || !value) return flat;
  const keyOf = (/** @type {string} */ key) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `);
  const lines = Object.entries(value).map(([key, each]) => `${indent}  ${keyOf(key)}${laidOut(each, `${indent}  `)}`);
  return `${flat[0]}\n${lines.join(",\n")}\n${indent}${flat.at(-1)}`;
}

/** Shows what a world's rules print, and their state at the moment on show. */
export class RulesOutput {
  #printed = find("#printed", HTMLElement);
  #state = find("#state", HTMLElement);
  /** @type {unknown} */
  #shown;

  clear() {
    this.#printed.replaceChildren();
  }

  /** @param {string} text A line that repeats is counted. */
  print(text) {
    const last = this.#printed.lastElementChild;
    if (last instanceof HTMLElement && last.textContent === text) {
      last.dataset.times = String(Number(last.dataset.times ?? 1) + 1);
      return;
    }
    this.#printed.append(make("li", text));
    if (this.#printed.childElementCount > PRINTED_MAX) this.#printed.firstElementChild?.remove();
  }

  /** @param {import("../orrery.js").World["state"]} state */
  showState(state) {
    if (state === this.#shown) return;
    this.#shown = state;
    const flat = JSON.stringify(state);
    this.#state.textContent =
      flat.length > STATE_CHARACTERS_MAX ? `${flat.slice(0, STATE_CHARACTERS_MAX)} …` : laidOut(state);
  }
}
