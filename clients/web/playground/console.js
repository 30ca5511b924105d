import { inLowerCase, isObject } from "./commands.js";
import { find, make } from "./dom.js";
import { explain } from "./help.js";
/** @import { Command } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */

const ENTRIES_MAX = 200;
const SENT_CHARACTERS_MAX = 300;
const REPLY_CHARACTERS_MAX = 8000;

/** Shows the commands that the page sends, with their replies, and takes typed ones. */
export class Console {
  #log = find("#log", HTMLOListElement);
  #input = find("#command", HTMLInputElement);
  #session;
  #editor;
  /** @type {string[]} */
  #typed = [];
  #recalled = 0;
  #scrollIsDue = false;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./editor.js").Editor} editor
   */
  constructor(session, editor) {
    this.#session = session;
    this.#editor = editor;
    session.onJoin((world) => world.on("reply", ({ command, reply }) => this.#show(command, reply)));
    find("#prompt", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#input.focus();
      this.#submit(this.#input.value.trim());
    });
    this.#input.addEventListener("keydown", (event) => this.#recall(event));
    // Whatever is typed after a click anywhere in the console is meant for its prompt.
    find("#console", HTMLElement).addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (/^\S$/u.test(key) && !ctrlKey && !metaKey) this.#input.focus();
    });
  }

  /** @param {string} text */
  async #submit(text) {
    if (!text) return;
    const command = parse(text);
    if (typeof command === "string") return this.#refuse(text, command);
    if (command.cmd === "hello" && typeof command.token === "string") {
      this.#input.value = "";
      return this.#session.token.set(command.token);
    }
    if (/^(un)?subscribe$/.test(command.cmd)) {
      return this.#refuse(text, "this page draws the world from its subscription. Try that from another client.");
    }
    if (this.#session.world?.status !== "open") return this.#refuse(text, "there is no connection.");

    this.#recalled = this.#typed.push(text);
    this.#input.value = "";
    const reply = await this.#editor.run(command);
    if (reply && /^(create|use)$/.test(command.cmd)) this.#session.visit(reply.world);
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
   * @param {string} text
   * @param {string} reason
   */
  #refuse(text, reason) {
    this.#add(text, make("p", `Not sent: ${reason}`, "error"));
  }

  /**
   * @param {Command} command
   * @param {import("../orrery/types.js").AnyReply} reply
   */
  #show(command, reply) {
    const how = this.#session.shownAs(command);
    if (how === "nothing") return;
    const answer = make("div", shorten(JSON.stringify(reply), REPLY_CHARACTERS_MAX), reply.ok ? "reply" : "error");
    if (reply.ok && command.cmd === "help") answer.replaceChildren(...explain(reply));
    this.#add(JSON.stringify(command), answer, reply.ok && how === "latest" ? command.cmd : undefined);
  }

  /**
   * @param {string} sent
   * @param {HTMLElement} answer
   * @param {string} [repeated] A drag sends dozens of commands a second. Only its latest of each name is kept.
   */
  #add(sent, answer, repeated) {
    const entry = make("li", "");
    entry.append(make("p", shorten(sent, SENT_CHARACTERS_MAX), "sent"), answer);
    if (repeated) {
      entry.dataset.repeated = repeated;
      this.#log.querySelector(`[data-repeated="${repeated}"]:nth-last-child(-n + 2)`)?.remove();
    }
    this.#log.append(entry);
    if (this.#log.childElementCount > ENTRIES_MAX) this.#log.firstElementChild?.remove();
    this.#scrollToLatest();
  }

  /** A long reply is shown from its start. */
  #scrollToLatest() {
    if (this.#scrollIsDue) return;
    this.#scrollIsDue = true;
    requestAnimationFrame(() => {
      this.#scrollIsDue = false;
      const latest = this.#log.lastElementChild;
      if (latest instanceof HTMLElement) this.#log.scrollTop = latest.offsetTop;
    });
  }
}

/**
 * @param {string} text A JSON object; a command's name, alone or before an object of fields; or `help` and a name.
 * @returns {Loose | string} The command, which the server will check, or why there is none.
 */
function parse(text) {
  const [, word, rest] = text.match(/^([a-z_]*)\s*([^]*)$/i) ?? [];
  const cmd = word.toLowerCase();
  if (!rest) return { cmd };
  if (cmd === "help" && /^\w+$/.test(rest)) return { cmd, command: rest };
  const advice = cmd
    ? `fields are given as a JSON object, as in add {"pos":[0,5]}. Type help ${cmd} for those of ${cmd}.`
    : 'a command is a JSON object, with names in double quotes, as in {"cmd":"add","pos":[0,5]}. Type help for more.';
  try {
    const fields = JSON.parse(rest);
    return isObject(fields) ? inLowerCase(cmd ? { cmd, ...fields } : fields) : advice;
  } catch {
    return advice;
  }
}

/** @type {(text: string, most: number) => string} */
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most)} …` : text);
