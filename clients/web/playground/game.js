import { ignoring } from "../orrery/errors.js";
/** @import { Body, World } from "../orrery.js" */

/** What this tab knows of a world's game: whether there is one, who plays it, and as whom this tab does. */
export class Game {
  hasRules = false;
  /** @type {import("./controls.js").InputForm} */
  form = {};
  /** @type {Set<string>} */
  players = new Set();
  /** @type {string | undefined} The player that this tab has joined as. */
  me;
  /** @type {string | undefined} */
  role;
  /** @type {string | undefined} The name in this tab's token. */
  ownName;
  #session;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {(() => void)[]} */
  #rulesListeners = [];
  #hearsPlayers = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    session.onJoin((world) => this.#follow(world));
    // An admin's players never expire, and on a server without tokens everybody is an admin.
    session.onLeave(() => this.leave());
    addEventListener("pagehide", () => this.leave());
  }

  /** @param {() => void} listener Called when any of the fields may have changed. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => void} listener Called when the world may have other rules. */
  onRules(listener) {
    this.#rulesListeners.push(listener);
  }

  /** @param {string} name */
  async join(name) {
    const reply = await this.#session.attempt((world) => world.join(this.ownName ?? name));
    if (!reply) return;
    this.me = reply.player_name;
    this.#changed();
  }

  leave() {
    const { me } = this;
    if (me === undefined) return;
    this.me = undefined;
    this.#session.attempt((world) => world.leave(me).catch(ignoring("not_found")));
    this.#changed();
  }

  /**
   * @param {Body} body
   * @returns {string | undefined} The player whom it stands for: by its `data.player`, or else by its name.
   */
  playerOf({ name, data }) {
    const player = data && Object(data).player;
    if (typeof player === "string") return player;
    return name !== undefined && this.players.has(name) ? name : undefined;
  }

  /** @param {World} world */
  async #follow(world) {
    Object.assign(this, { hasRules: false, form: {}, players: new Set(), role: undefined, ownName: undefined });
    this.#hearsPlayers = false;
    this.#changed();
    world.on("world", ({ players }) => {
      this.players = new Set(players);
      this.#askForRules(world);
    });
    world.on("state", ({ new_rules }) => new_rules && this.#askForRules(world));
    world.on("status", (status) => status === "open" && this.#askForRules(world));
    const hello = await this.#session.poll("hello");
    if (world !== this.#session.world) return;
    Object.assign(this, { role: hello?.role, ownName: hello?.player_name });
    this.#askForRules(world);
  }

  /** @param {World} world */
  async #askForRules(world) {
    const reply = await this.#session.poll("state");
    if (!reply || world !== this.#session.world) return;
    this.hasRules = reply.has_rules;
    this.form = reply.input ?? {};
    if (this.hasRules && !this.#hearsPlayers) this.#hearPlayers(world);
    if (!this.hasRules) this.leave();
    this.#changed();
    for (const listener of this.#rulesListeners) listener();
  }

  /**
   * Subscribing anew brings a `world` event, which lists the players. A world with no game is spared that.
   * @param {World} world
   */
  #hearPlayers(world) {
    this.#hearsPlayers = true;
    world.on("player_join", ({ player_name }) => {
      this.players.add(player_name);
      this.#changed();
    });
    world.on("player_leave", ({ player_name }) => {
      this.players.delete(player_name);
      if (player_name === this.me) this.leave();
      this.#changed();
    });
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }
}
