import { find, make } from "./dom.js";
/** @import { Command } from "../orrery.js" */
/** @import { Session } from "./session.js" */

const ENTRIES_MAX = 200;
const SENT_CHARACTERS_MAX = 300;
const REPLY_CHARACTERS_MAX = 8000;

/** Shows the commands that the page sends, with their replies, and takes typed ones. */
export class Console {
  #log = find("#log", HTMLOListElement);
  #input = find("#command", HTMLInputElement);
  #session;
  /** @type {string[]} */
  #typed = [];
  #recalled = 0;
  #scrollIsDue = false;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.onJoin((world) =>
      world.on("reply", ({ command, reply }) => {
        if (!session.isPoll(command)) this.#add(JSON.stringify(command), JSON.stringify(reply), reply.ok, command.cmd);
      }),
    );
    find("#prompt", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(this.#input.value.trim());
    });
    this.#input.addEventListener("keydown", (event) => this.#recall(event));
  }

  /** @param {string} text */
  async #submit(text) {
    if (!text) return;
    const command = parse(text);
    if (typeof command === "string") return this.#add(text, command, false);
    if (this.#session.world?.status !== "open") return this.#add(text, "Not sent: there is no connection.", false);

    this.#recalled = this.#typed.push(text);
    this.#input.value = "";
    const reply = await this.#session.run(command);
    if (reply && "world" in reply && /^(create|use)$/i.test(command.cmd)) this.#session.visit(String(reply.world));
  }

  /** @param {KeyboardEvent} event */
  #recall(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.#recalled = Math.max(0, Math.min(this.#typed.length, this.#recalled + step));
    this.#input.value = this.#typed[this.#recalled] ?? "";
  }

  /**
   * @param {string} sent
   * @param {string} reply
   * @param {boolean} ok
   * @param {string} [cmd]
   */
  #add(sent, reply, ok, cmd) {
    const entry = make("li", "", ok && cmd === "move" ? "move" : "");
    entry.append(
      make("p", shorten(sent, SENT_CHARACTERS_MAX), "sent"),
      make("p", shorten(reply, REPLY_CHARACTERS_MAX), ok ? "reply" : "error"),
    );
    // A drag sends dozens of moves a second. Only its latest is kept.
    if (entry.matches(".move") && this.#log.lastElementChild?.matches(".move")) this.#log.lastElementChild.remove();
    this.#log.append(entry);
    if (this.#log.childElementCount > ENTRIES_MAX) this.#log.firstElementChild?.remove();
    this.#scrollToEnd();
  }

  #scrollToEnd() {
    if (this.#scrollIsDue) return;
    this.#scrollIsDue = true;
    requestAnimationFrame(() => {
      this.#scrollIsDue = false;
      this.#log.scrollTop = this.#log.scrollHeight;
    });
  }
}

/**
 * @param {string} text A JSON object; or a command's name alone; or `help` and a command's name.
 * @returns {Command | string} The command, which the server will check, or why there is none.
 */
function parse(text) {
  const [, cmd, topic] = text.match(/^([a-z]+)(?:\s+([a-z]+))?$/i) ?? [];
  if (cmd && (!topic || cmd === "help")) return /** @type {Command} */ ({ cmd, command: topic });
  try {
    const command = JSON.parse(text);
    return command?.constructor === Object ? command : 'Not sent: a command is an object, such as {"cmd":"help"}.';
  } catch (error) {
    return `Not sent: ${error}`;
  }
}

/** @type {(text: string, most: number) => string} */
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most)} …` : text);
