// The token that this tab shows to a server that asks for one. It is never in the URL, which people share.
import { OrreryError } from "../orrery.js";
import { find, make, onClick } from "./dom.js";
import { storage } from "./storage.js";

const KEY = "orrery-token";
const LENGTH_MAX = 256;
const WORLDS_OFFERED_MAX = 12;

/** Lasts through a reload, and goes with the tab. */
export class Token {
  #value = storage()?.getItem(KEY) ?? "";
  #dialog = find("#sign-in", HTMLDialogElement);
  #button = find("#account", HTMLButtonElement);
  #changed;
  #visit;

  /**
   * @param {() => void} changed Called when the user has entered a token, or signed out.
   * @param {(world: string) => void} visit
   */
  constructor(changed, visit) {
    this.#changed = changed;
    this.#visit = visit;
    const input = find("#token", HTMLInputElement);
    this.#dialog.addEventListener("submit", (event) => {
      // The form would close it only later, when it may have been opened again.
      event.preventDefault();
      this.#dialog.close();
      this.set(input.value.trim());
      input.value = "";
    });
    onClick("#account", () => (this.#value ? this.set("") : this.ask("")));
    this.#showButton();
  }

  /** @param {string} value An empty one signs out. */
  set(value) {
    this.#value = value;
    if (value && value.length <= LENGTH_MAX) storage()?.setItem(KEY, value);
    else storage()?.removeItem(KEY);
    this.#showButton();
    this.#changed();
  }

  /** Throws for one that is too long, on which the server may hang up with no word. */
  checked() {
    if (this.#value.length <= LENGTH_MAX) return this.#value || undefined;
    const message = `a token has at most ${LENGTH_MAX} characters`;
    throw new OrreryError({ code: "bad_value", field: "token", message });
  }

  /**
   * It asks over HTTP, since a connection of the SDK begins by joining a world.
   * @returns {Promise<string[]>} The worlds that exist, of those that the token is for.
   */
  async worlds() {
    const request = { method: "POST", headers: { Authorization: `Bearer ${this.#value}` }, body: '{"cmd":"worlds"}' };
    const reply = await fetch("cmd", request)
      .then((response) => response.json())
      .catch(() => ({}));
    return reply.worlds?.map((/** @type {{ world: string }} */ { world }) => world) ?? [];
  }

  /**
   * @param {string} reason What was wrong with the last token, if there was one.
   * @param {string[]} [worlds] Those that it can open.
   */
  ask(reason, worlds = []) {
    find("#sign-in-reason", HTMLElement).textContent = this.#value ? reason : "Whoever runs it can give you one.";
    const buttons = worlds.slice(0, WORLDS_OFFERED_MAX).map((world) => {
      const button = make("button", `Go to ${world}`);
      button.addEventListener("click", () => {
        this.#dialog.close();
        this.#visit(world);
      });
      return button;
    });
    find("#sign-in-worlds", HTMLElement).replaceChildren(...buttons);
    this.#button.hidden = false;
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  #showButton() {
    this.#button.textContent = this.#value ? "Sign out" : "Sign in";
    this.#button.hidden = !this.#value;
  }
}
