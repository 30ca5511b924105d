import { acts, edits, replaces } from "./commands.js";
import { find, onClick } from "./dom.js";
import { Journal } from "./journal.js";
/** @import { Command, Grab, Vec2, World } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */
/** @import { Direction } from "./journal.js" */

const WORDS = {
  undo: { button: "Undo", done: "Undid", failed: "undone", keys: "Ctrl+Z" },
  redo: { button: "Redo", done: "Redid", failed: "redone", keys: "Ctrl+Shift+Z" },
};

/**
 * What the user does to the world goes through here, one thing at a time, so that it can be undone. While the past is
 * on show, a command that would change it first rewinds the world, provided that the server accepts it there.
 */
export class Editor {
  #session;
  #timeline;
  #notices;
  /** @type {Journal | undefined} */
  #journal;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./timeline.js").Timeline} timeline
   * @param {import("./notices.js").Notices} notices
   */
  constructor(session, timeline, notices) {
    this.#session = session;
    this.#timeline = timeline;
    this.#notices = notices;
    session.onJoin((world) => {
      this.#journal = new Journal(world, session);
      this.#showButtons();
    });
    onClick("#undo", () => this.takeBack("undo"));
    onClick("#redo", () => this.takeBack("redo"));
  }

  /** Whether the user has done something in this world that can be undone. */
  get hasEdits() {
    return Boolean(this.#journal?.next("undo"));
  }

  /**
   * Sends a command for the user, who is told if it fails.
   * @param {Loose} command
   * @param {object} [gesture] Commands in a row with the same one are undone together.
   */
  run(command, gesture) {
    return this.#session.attempt(() => this.send(command, gesture));
  }

  /**
   * The same, but it rejects, and tells nobody.
   * @param {Loose} command
   * @param {object} [gesture]
   * @returns {Promise<Record<string, any> | undefined>} The reply, unless the command was not sent.
   */
  send(command, gesture) {
    if (gesture) this.#session.showAs("latest", command);
    return this.#enqueue(async (world, journal) => {
      const isHere = (command.world ?? world.name) === world.name;
      if (isHere && replaces(command)) return journal.replace(command);
      if (isHere && acts(command) && !(await this.#goOnFromShown(journal, command))) return undefined;
      return isHere && edits(command) ? journal.edit(command, gesture) : world.send(/** @type {Command} */ (command));
    });
  }

  /**
   * @param {number} body
   * @param {Vec2} [point]
   * @returns {Promise<Grab | undefined>}
   */
  grab(body, point) {
    // A predicted grab shows at once, so it does not wait for the replies to earlier edits.
    const isPredicted = this.#session.world?.prediction.active && this.#timeline.pastTick === undefined;
    if (isPredicted) return this.#session.attempt((world) => world.grab(body, point));
    return this.#session.attempt(() =>
      this.#enqueue(async (world, journal) =>
        (await this.#goOnFromShown(journal, { cmd: "grab", body })) ? world.grab(body, point) : undefined,
      ),
    );
  }

  /** @param {Direction} direction */
  takeBack(direction) {
    const { done, failed } = WORDS[direction];
    return this.#session.attempt(() =>
      this.#enqueue(async (_, journal) => {
        const { label, conflict } = (await journal.takeBack(direction)) ?? {};
        if (!label) return this.#notices.tell(`There is nothing to ${direction}.`);
        if (conflict) {
          return this.#notices.warn(
            `${label[0].toUpperCase()}${label.slice(1)} can no longer be ${failed}: ${conflict}.`,
          );
        }
        this.#timeline.showPresent();
        this.#notices.tell(`${done} ${label}.`);
      }),
    );
  }

  /**
   * @param {Journal} journal
   * @param {Loose} command
   * @returns {Promise<boolean>} Whether the world is at the moment on show.
   */
  async #goOnFromShown(journal, command) {
    const tick = this.#timeline.pastTick;
    return tick === undefined || Boolean(await journal.replace({ cmd: "rewind", tick, if_accepted: command }));
  }

  /**
   * @template T
   * @param {(world: World, journal: Journal) => Promise<T>} act
   * @returns {Promise<T | undefined>}
   */
  #enqueue(act) {
    const [world, journal] = [this.#session.world, this.#journal];
    const done = this.#queue.then(() => world && journal && act(world, journal)).finally(() => this.#showButtons());
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  #showButtons() {
    for (const direction of /** @type {const} */ (["undo", "redo"])) {
      const { button, keys } = WORDS[direction];
      const label = this.#journal?.next(direction);
      const title = `${label ? `${button} ${label}` : button} (${keys})`;
      Object.assign(find(`#${direction}`, HTMLButtonElement), { disabled: !label, title });
    }
  }
}
