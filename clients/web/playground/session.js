import { connect, OrreryError } from "../orrery.js";
import { ignoring } from "../orrery/errors.js";
import { FIRST_SUBSCRIPTION } from "./pacing.js";
import { recipeFor, urlOfWorld, worldInUrl } from "./places.js";
import { Token } from "./token.js";
/** @import { Command, Commands, World } from "../orrery.js" */

const RETRY_MS = 1000;

/** The page's stay in one world after another. The URL says which. */
export class Session {
  /** @type {World | undefined} */
  world;
  /** @type {() => Promise<unknown> | undefined} Awaited before whatever the user does to the world. */
  prepare = () => undefined;
  /** @type {((world: World) => void)[]} */
  #joinListeners = [];
  /** @type {WeakSet<object>} */
  #polls = new WeakSet();
  #visits = 0;
  #token = new Token(() => this.join());
  #notices;

  /** @param {import("./notices.js").Notices} notices */
  constructor(notices) {
    this.#notices = notices;
    addEventListener("popstate", () => this.join());
  }

  /** @param {(world: World) => void} listener What it adds to a world ends with that world's connection. */
  onJoin(listener) {
    this.#joinListeners.push(listener);
  }

  /** @param {string} name */
  visit(name) {
    if (name !== worldInUrl()) history.pushState(null, "", urlOfWorld(name));
    return this.join();
  }

  /** Leaves the present world for the one in the URL. */
  async join() {
    const visit = ++this.#visits;
    const name = worldInUrl();
    this.world?.close();
    this.world = undefined;
    this.#notices.showStatus("joining");
    try {
      const token = this.#token.value;
      const world = await connect({ world: name, token, create: recipeFor(name), subscribe: FIRST_SUBSCRIPTION });
      if (visit === this.#visits) this.#arrive(world);
      else world.close();
    } catch (error) {
      if (!(error instanceof OrreryError)) throw error;
      if (visit !== this.#visits) return;
      if (error.code !== "disconnected") return this.#refused(error);
      this.#notices.showStatus("away");
      setTimeout(() => visit === this.#visits && this.join(), RETRY_MS);
    }
  }

  /**
   * Sends a command for the user, who is told if it fails.
   * @param {Command} command
   */
  run(command) {
    return this.attempt((world) => world.send(command));
  }

  /**
   * @template T
   * @param {(world: World) => Promise<T>} act
   * @returns {Promise<T | undefined>} Nothing if it failed, which the user is told.
   */
  async attempt(act) {
    await this.prepare();
    return this.attemptAtOnce(act);
  }

  /**
   * The same, without waiting to `prepare`.
   * @template T
   * @param {(world: World) => Promise<T>} act
   * @returns {Promise<T | undefined>}
   */
  async attemptAtOnce(act) {
    try {
      return this.world && (await act(this.world));
    } catch (error) {
      if (!(error instanceof OrreryError)) throw error;
      if (error.code !== "disconnected") this.#notices.flash(error.message);
      return undefined;
    }
  }

  /**
   * Asks something on the page's own behalf, which the console leaves out. What it asks about may be gone by then.
   * @template {"contacts" | "hello" | "ping" | "stats" | "worlds"} Name
   * @param {Name} cmd
   * @param {Commands[Name]["fields"]} [fields]
   * @returns {Promise<Commands[Name]["reply"] | undefined>}
   */
  poll(cmd, fields) {
    const command = /** @type {{ cmd: Name } & Commands[Name]["fields"]} */ ({ cmd, ...fields });
    this.#polls.add(command);
    return this.attemptAtOnce((world) => world.send(command).catch(ignoring("not_found")));
  }

  /** @param {Command} command */
  isPoll(command) {
    return this.#polls.has(command) || command.cmd === "subscribe";
  }

  /** @param {OrreryError} error */
  #refused({ code, message }) {
    if (code !== "unauthorized") return this.#notices.showStatus("refused", message);
    this.#notices.showStatus("refused", "This server asks for a token. Reload the page to enter one.");
    this.#token.ask();
  }

  /** @param {World} world */
  #arrive(world) {
    this.world = world;
    document.title = `${world.name} · Orrery`;
    world.on("status", (status) => (world.refusal ? this.#refused(world.refusal) : this.#notices.showStatus(status)));
    for (const listener of this.#joinListeners) listener(world);
    this.#notices.showStatus(world.status);
  }
}
