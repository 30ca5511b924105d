// The token that this tab shows to a server that asks for one. It is never in the URL, which people share.
import { find } from "./dom.js";

const KEY = "orrery-token";

/** A browser that blocks a site's storage throws at the mere mention of it. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** Lasts through a reload, and goes with the tab. */
export class Token {
  value = storage()?.getItem(KEY) ?? undefined;
  #dialog = find("#sign-in", HTMLDialogElement);

  /** @param {() => void} given Called when the user has entered one. */
  constructor(given) {
    const input = find("#token", HTMLInputElement);
    this.#dialog.addEventListener("submit", () => {
      this.value = input.value.trim();
      storage()?.setItem(KEY, this.value);
      input.value = "";
      given();
    });
  }

  ask() {
    const reason = this.value ? "It did not accept the last one." : "Whoever runs it can give you one.";
    find("#sign-in-reason", HTMLElement).textContent = reason;
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
