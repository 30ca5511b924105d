import { OrreryError } from "../orrery.js";
import { socketAddress } from "../orrery/address.js";
import { ignoring } from "../orrery/errors.js";
import { openWebSocket } from "../orrery/websocket.js";
import { World } from "../orrery/world.js";
import { delayed } from "./delay.js";
import { FIRST_SUBSCRIPTION } from "./pacing.js";
import { EMPTY_BOX, IS_LOCAL, recipeFor, urlNamesWorld, urlOfWorld, worldInUrl } from "./places.js";
import { Token } from "./token.js";
/** @import { Command, Commands } from "../orrery.js" */

const RETRY_MS = 1000;
/** What `load` puts around a scene. */
const ENVELOPE_BYTES = '{"cmd":"load","scene":,"keep_mark":true}'.length;

/** The page's stay in one world after another. The URL says which. */
export class Session {
  /** @type {World | undefined} */
  world;
  /** What is added to each message's way to the server, and back. */
  delayMs = 0;
  token = new Token(
    () => this.join(),
    (name) => this.visit(name),
  );
  /** @type {((world: World) => void)[]} */
  #joinListeners = [];
  /** @type {(() => void)[]} */
  #leaveListeners = [];
  /** @type {WeakMap<object, "nothing" | "latest">} */
  #shownAs = new WeakMap();
  #visits = 0;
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

  /** @param {() => void} listener Called while it can still send to the world that is being left. */
  onLeave(listener) {
    this.#leaveListeners.push(listener);
  }

  /**
   * @param {string} name
   * @param {Commands["create"]["fields"]} [recipe] Makes the world, in place of the one that its name stands for.
   * @returns {Promise<void>} With a `recipe`, it rejects if that is refused, and the page stays where it is.
   */
  async visit(name, recipe) {
    if (recipe) await this.world?.send({ cmd: "create", world: name, ...recipe });
    if (name !== worldInUrl()) history.pushState(null, "", urlOfWorld(name));
    return this.join();
  }

  /** Leaves the present world for the one in the URL. */
  async join() {
    const visit = ++this.#visits;
    for (const listener of this.#leaveListeners) listener();
    this.world?.close();
    this.world = undefined;
    this.#notices.showStatus("joining");
    try {
      const world = await this.#connect(worldInUrl());
      if (visit === this.#visits) this.#arrive(world);
      else world.close();
    } catch (error) {
      if (!(error instanceof OrreryError)) throw error;
      if (visit !== this.#visits) return;
      if (error.code !== "disconnected" || IS_LOCAL) return this.#refused(error);
      this.#notices.showStatus("away");
      setTimeout(() => visit === this.#visits && this.join(), RETRY_MS);
    }
  }

  /**
   * @template T
   * @param {(world: World) => Promise<T>} act
   * @returns {Promise<T | undefined>} Nothing if it failed, which the user is told.
   */
  async attempt(act) {
    try {
      return this.world && (await act(this.world));
    } catch (error) {
      if (!(error instanceof OrreryError)) throw error;
      if (error.code !== "disconnected") this.#notices.warn(error.message);
      return undefined;
    }
  }

  /**
   * Asks something on the page's own behalf, which the console leaves out. What it asks about may be gone by then.
   * @template {"contacts" | "hello" | "ping" | "rules" | "state" | "stats" | "worlds"} Name
   * @param {Name} cmd
   * @param {Commands[Name]["fields"]} [fields]
   * @returns {Promise<Commands[Name]["reply"] | undefined>}
   */
  poll(cmd, fields) {
    const command = /** @type {{ cmd: Name } & Commands[Name]["fields"]} */ ({ cmd, ...fields });
    this.showAs("nothing", command);
    return this.attempt((world) => world.send(command).catch(ignoring("not_found")));
  }

  /**
   * The server would close the connection on a message that is too large.
   * @param {...unknown} scenes
   */
  async canLoad(...scenes) {
    const most = (await this.poll("hello"))?.limits.message_bytes ?? Infinity;
    return scenes.every((scene) => new Blob([JSON.stringify(scene)]).size + ENVELOPE_BYTES <= most);
  }

  /**
   * Has the console show a command not at all, or only until the next of its kind in a drag.
   * @param {"nothing" | "latest"} how
   * @param {import("./commands.js").Loose} command
   */
  showAs(how, command) {
    this.#shownAs.set(command, how);
    return /** @type {Command} */ (command);
  }

  /** @param {Command} command */
  shownAs(command) {
    if (command.cmd === "subscribe") return "nothing";
    return command.cmd === "move" || command.cmd === "input" ? "latest" : this.#shownAs.get(command);
  }

  /** @param {string} world */
  async #connect(world) {
    const where = IS_LOCAL ? { local: true } : { token: this.token.checked() };
    const options = { ...where, world, subscribe: FIRST_SUBSCRIPTION };
    const openSocket = async () => delayed(await openWebSocket(socketAddress(undefined, world)), () => this.delayMs);
    const connect = (/** @type {Commands["create"]["fields"]} */ create) =>
      World.join({ ...options, create }, IS_LOCAL ? undefined : openSocket);
    return connect(recipeFor(world)).catch((error) => {
      // A world may have a name like those of the gallery's, though there is no such scene.
      if (error.code === "not_found" && error.field === "scene") return connect(EMPTY_BOX);
      throw error;
    });
  }

  /** @param {OrreryError} error */
  async #refused({ code, field, message }) {
    const visit = this.#visits;
    const isForToken = code === "unauthorized" || code === "forbidden" || field === "token";
    const worlds = code === "forbidden" ? await this.token.worlds() : [];
    if (visit !== this.#visits) return;
    if (worlds.length > 0 && !urlNamesWorld()) {
      history.replaceState(null, "", urlOfWorld(worlds[0]));
      await this.join();
      return;
    }
    this.#notices.showStatus("refused", isForToken ? "Sign in to see this world." : message);
    if (code === "forbidden") this.token.ask(`The last one cannot open "${worldInUrl()}": ${message}.`, worlds);
    else if (isForToken) this.token.ask(`It did not accept the last one: ${message}.`);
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
