import { find } from "./dom.js";

const SHOWN_MS = { news: 3000, warning: 6000 };

/** A word for the header, and what to say over the world. */
const STATUSES = {
  joining: ["Connecting", ""],
  open: ["Live", ""],
  away: ["Away", "The server is away. This page will reconnect by itself."],
  closed: ["Gone", "This world was destroyed. Choose another, or reload to make it again."],
  refused: ["Refused", ""],
};

/** Tells the user how the connection stands, what was done, and what went wrong. */
export class Notices {
  #status = find("#status", HTMLElement);
  #notice = find("#notice", HTMLElement);
  #lasting = "";
  #timer = 0;

  /**
   * @param {keyof typeof STATUSES} status
   * @param {string} [reason]
   */
  showStatus(status, reason = STATUSES[status][1]) {
    this.#status.dataset.status = status;
    this.#status.textContent = STATUSES[status][0];
    this.#lasting = reason;
    this.#show(reason);
  }

  /** @param {string} text What went wrong. */
  warn(text) {
    this.#flash(text, "warning");
  }

  /** @param {string} text */
  tell(text) {
    this.#flash(text, "news");
  }

  /**
   * @param {string} text
   * @param {keyof typeof SHOWN_MS} kind
   */
  #flash(text, kind) {
    this.#show(text, kind);
    this.#timer = window.setTimeout(() => this.#show(this.#lasting), SHOWN_MS[kind]);
  }

  /** @param {string} text */
  #show(text, kind = "warning") {
    clearTimeout(this.#timer);
    this.#notice.className = kind;
    this.#notice.textContent = text;
    this.#notice.hidden = !text;
  }
}
