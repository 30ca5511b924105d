import { socketAddress, uniqueWorldName } from "./address.js";
import { SNAPSHOT_FORMAT } from "./codec.js";
import { Connection } from "./connection.js";
import { Emitter } from "./emitter.js";
import { disconnected, ignoring, OrreryError } from "./errors.js";
import { Frames } from "./frames.js";
import { Grab } from "./grab.js";
import { Rebuilder } from "./lean.js";
import { openLocalSocket } from "./local.js";
import { Mirror } from "./mirror.js";
import { Players } from "./players.js";
import { toLocal } from "./poses.js";
import { Prediction } from "./prediction.js"; // Vite cannot build a worker that loads a module on demand.
import { openWebSocket } from "./websocket.js";
/** @import { Body, Command, Commands, Link, ServerEvent, Settings, Vec2 } from "../protocol.js" */
/** @import { Close } from "./errors.js" */
/** @import { Frame } from "./playback.js" */
/** @import { Pose } from "./poses.js" */
/** @import { Address, AnyReply, EventNamed, Fields, FormFields, FormReply, Forms, Method, Reply } from "./types.js" */

/** @typedef {Pick<Fields<"subscribe">, "rate" | "min_speed" | "bodies" | "precision" | "lean">} Subscription */

/**
 * @typedef {object} ConnectOptions
 * @property {Address} [url] The server; by default the one that served the SDK, or else 127.0.0.1:7070.
 * @property {boolean} [local] Runs the world here, as WebAssembly, with no server.
 * @property {boolean} [predict] Runs the world here too, ahead of the server, so that one's own acts show at once.
 * @property {string} [world] By default `main`, or with `create` a new name.
 * @property {Fields<"create">} [create] Makes the world from these fields whenever it is missing.
 * @property {Subscription} [subscribe]
 * @property {string} [token] For a server that asks for one. It is shown again at each reconnect.
 */

/**
 * @typedef {object} PredictionStatus The counts go on across reconnects.
 * @property {boolean} active Whether the world is being predicted now.
 * @property {string} [reason] Why it has fallen back on snapshots, if it has.
 * @property {number} lead How many ticks the predicted world is ahead of the server's.
 * @property {number} rtt The round trip, in seconds.
 * @property {number} rollbacks
 * @property {number} desyncs How often the confirmed world has differed from the server's, and been fetched again.
 * @property {number} inputs How many of this client's inputs the server has confirmed.
 * @property {number} lateInputs How many of those came too late for their tick.
 */

/** @typedef {"open" | "away" | "closed"} Status */

/**
 * @typedef {{ [Name in ServerEvent["event"]]: EventNamed<Name> }
 *   & { status: Status, reply: { command: Command, reply: AnyReply } }} WorldEvents
 */

/** The events that the server sends only when asked. */
const ON_REQUEST = /** @type {const} */ ([
  "collide",
  "separate",
  "sensor",
  "break",
  "join",
  "leave",
  "player_join",
  "player_leave",
  "rules",
]);
const NOT_PREDICTED = { active: false, lead: 0, rtt: 0, rollbacks: 0, desyncs: 0, inputs: 0, lateInputs: 0 };
const RETRY_MIN_MS = 200;
const RETRY_MAX_MS = 3000;

/** @typedef {(world: string) => Promise<import("./connection.js").Socket>} OpenSocket */

/**
 * @param {ConnectOptions} options
 * @returns {OpenSocket}
 */
function socketOpener({ url, local }) {
  if (!local) return (world) => openWebSocket(socketAddress(url, world));
  if (url === undefined) return openLocalSocket;
  throw new OrreryError({ code: "bad_value", field: "url", message: "a local world has no server, and so no url" });
}

/**
 * Joins a world.
 * @param {ConnectOptions} [options]
 * @returns {Promise<World>} Once its mirror is filled. Rejects if this first attempt fails.
 */
export function connect(options = {}) {
  return World.join(options);
}

/** One world, served or local: its commands, its events and a live mirror. It reconnects until it is closed. */
export class World {
  #name;
  #openSocket;
  #create;
  #token;
  /** @type {OrreryError | undefined} */
  #refusal;
  /** @type {Close | undefined} */
  #lastClose;
  #subscription;
  /** Whether this connection's server is from before lean subscriptions. */
  #lacksLean = false;
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Status} */
  #status = "away";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;
  #bytesReceived = 0;
  /** @type {Emitter<WorldEvents>} */
  #events = new Emitter();
  #mirror = new Mirror();
  #frames = new Frames(this.#mirror);
  #players = new Players((command) => this.send(command));
  #wantsPrediction;
  /** @type {Prediction | undefined} */
  #prediction;
  /** @type {string | undefined} */
  #fallBackReason;

  /**
   * @param {ConnectOptions} options
   * @param {OpenSocket} [openSocket] In place of the one that the options ask for.
   */
  static async join(options, openSocket = socketOpener(options)) {
    const world = new World(options, openSocket);
    await world.#enter();
    return world;
  }

  /**
   * @param {ConnectOptions} options
   * @param {OpenSocket} openSocket
   */
  constructor({ token, predict, create, world = create ? uniqueWorldName() : "main", subscribe = {} }, openSocket) {
    if (!/^[\w-]{1,64}$/.test(world)) {
      const message = `"${world}" cannot name a world: use 1 to 64 letters, digits, _ or -`;
      throw new OrreryError({ code: "bad_value", field: "world", message });
    }
    this.#name = world;
    this.#openSocket = openSocket;
    this.#create = create;
    this.#token = token;
    this.#wantsPrediction = predict;
    this.#subscription = subscribe;
  }

  get name() {
    return this.#name;
  }

  /** `away` while it tries to reconnect; `closed` for good, after `close`, a `refusal` or the world's end. */
  get status() {
    return this.#status;
  }

  /** Why it closed, if on reconnecting the server no longer let it in. */
  get refusal() {
    return this.#refusal;
  }

  /** The WebSocket close code and reason of the connection that was lost last, unless the SDK itself ended that one. */
  get lastClose() {
    return this.#lastClose;
  }

  /** So far, with each character of text counted as one. */
  get bytesReceived() {
    return this.#bytesReceived;
  }

  /** @returns {ReadonlyMap<number, Readonly<Body>>} By id, as of the latest snapshot. */
  get bodies() {
    return this.#mirror.bodies;
  }

  /** @returns {ReadonlyMap<number, Readonly<Link>>} */
  get links() {
    return this.#mirror.links;
  }

  /** @returns {ReadonlyMap<number, Readonly<import("../protocol.js").Grab>>} Every client's. */
  get grabs() {
    return this.#mirror.grabs;
  }

  /** @returns {Readonly<Settings>} */
  get settings() {
    return this.#mirror.settings;
  }

  /** @returns {Readonly<import("../protocol.js").State>} What the world's rules keep. It is empty if there are none. */
  get state() {
    return this.#mirror.state;
  }

  /** @returns {PredictionStatus} */
  get prediction() {
    return { ...(this.#prediction?.status ?? NOT_PREDICTED), reason: this.#fallBackReason };
  }

  /** Rises at each `reset`, `load` and `rewind`. */
  get epoch() {
    return this.#mirror.epoch;
  }

  /** Of the latest snapshot. */
  get tick() {
    return this.#mirror.tick;
  }

  /** Of the latest snapshot, in seconds. */
  get time() {
    return this.#mirror.time;
  }

  get asleep() {
    return this.#mirror.asleep;
  }

  /**
   * @param {number | string} body An id or a name.
   * @returns {Readonly<Body> | undefined} From the mirror.
   */
  body(body) {
    if (typeof body === "number") return this.bodies.get(body);
    return [...this.bodies.values()].find(({ name }) => name === body);
  }

  /**
   * Sends any command. Rejects with an OrreryError.
   * @template {keyof Forms} First
   * @overload
   * @param {{ cmd: First } & FormFields<First, 0>} command
   * @returns {Promise<FormReply<First, 0>>}
   */
  /**
   * @template {keyof Forms} Second
   * @overload
   * @param {{ cmd: Second } & FormFields<Second, 1>} command
   * @returns {Promise<FormReply<Second, 1>>}
   */
  /**
   * @template {keyof Commands} Name
   * @overload
   * @param {{ cmd: Name } & Fields<Name>} command
   * @returns {Promise<Reply<Name>>}
   */
  /** @param {{ cmd: string }} command */
  async send(command) {
    const connection = this.#status === "open" && this.#connection;
    if (!connection) throw disconnected(`the connection is ${this.#status}, so ${command.cmd} was not sent`);
    const reply = connection.send(/** @type {Command} */ (command));
    // These change the connection's current world even when they fail, and this object stays with its own.
    if (/^(create|use)$/i.test(command.cmd)) this.#sendUnheeded({ cmd: "use", world: this.#name });
    return reply;
  }

  add = this.#method("add");
  set = this.#method("set");
  remove = this.#method("remove");
  push = this.#method("push");
  explode = this.#method("explode");
  force = this.#method("force");
  drive = this.#method("drive");
  link = this.#method("link");
  rope = this.#method("rope");
  cloth = this.#method("cloth");
  blob = this.#method("blob");
  move = this.#method("move");
  batch = this.#method("batch");
  get = this.#method("get");
  snapshot = this.#method("snapshot");
  stats = this.#method("stats");
  query = this.#method("query");
  raycast = this.#method("raycast");
  contacts = this.#method("contacts");
  configure = this.#method("configure");
  pause = this.#method("pause");
  resume = this.#method("resume");
  step = this.#method("step");
  wake = this.#method("wake");
  mark = this.#method("mark");
  reset = this.#method("reset");
  save = this.#method("save");
  load = this.#method("load");
  fork = this.#method("fork");
  rewind = this.#method("rewind");
  emit = this.#method("emit");
  rules = this.#method("rules");

  /**
   * Enters the world's game, and does so again after each reconnect.
   * @param {string | Fields<"join">} [player] A name, if the token has none or there is no token.
   * @returns {Promise<Reply<"join">>}
   */
  join(player) {
    return this.#players.join(player);
  }

  /**
   * @param {string | Fields<"leave">} [player] By default, the one that joined.
   * @returns {Promise<Reply<"leave">>}
   */
  leave(player) {
    return this.#players.leave(player);
  }

  /**
   * Gives the player's input, which holds until it is replaced. The latest is sent again after a reconnect.
   * @param {unknown} data
   * @param {Pick<Fields<"input">, "at_tick" | "player">} [options]
   * @returns {Promise<Reply<"input"> | undefined>} It gives nothing if the connection is lost.
   */
  input(data, options) {
    return this.#players.input(data, options);
  }

  /**
   * Takes hold of a body.
   * @param {number | string} body An id or a name.
   * @param {Vec2} [point] In the world, on the body where `onFrame` last showed it. By default, its centre.
   * @param {Pick<Fields<"grab">, "frequency" | "max_force">} [options]
   * @returns {Promise<Grab>}
   */
  async grab(body, point, options) {
    // The server is ahead of the screen, so a point in the world could miss. A point on the body cannot.
    const known = this.body(body);
    const pose = known && (this.#frames.shown(known.id) ?? known);
    const where = point && pose ? { local: toLocal(pose, point), to: point } : { at: point };
    const ask = () => this.send({ cmd: "grab", body, ...where, ...options });
    const { asked, early } = this.#prediction?.grab(known?.id, ask, this.#senderForEpoch()) ?? { asked: ask() };
    return early ?? new Grab((await asked).grab, this.#senderForEpoch());
  }

  /**
   * Switches prediction on or off, for later connections too. Switching it on also tries again after a fall-back.
   * @param {boolean} on
   * @returns {Promise<void>} Once the mirror has been refilled. `prediction` then tells what came of it.
   */
  async predict(on) {
    this.#wantsPrediction = on;
    const connection = /** @type {Connection} */ (this.#connection);
    if (!on) this.#prediction?.stop();
    const hasStarted = await this.#startPrediction(connection, true);
    const ping = /** @type {const} */ ({ cmd: "ping" });
    try {
      await (hasStarted ? this.#sendSubscribe(ping) : connection.send(ping));
      if (hasStarted) await this.#players.joinAgain(connection); // A predictor learns its players from the replies.
    } catch (error) {
      ignoring("disconnected", "not_found")(error);
    }
  }

  /** @returns {ReadonlyMap<number, Pose>} While predicting: where the server last had each body that is not static. */
  confirmedPoses() {
    return this.#prediction?.confirmedPoses() ?? new Map();
  }

  /**
   * Replaces the subscription's options, for later connections too.
   * @param {Subscription} options
   */
  async subscribe(options) {
    const before = this.#subscription;
    this.#subscription = options;
    try {
      await this.#sendSubscribe().catch(ignoring("disconnected"));
    } catch (error) {
      this.#subscription = before;
      throw error;
    }
  }

  /**
   * Listens to an event, and subscribes to it if need be. The mirror has taken it in by then.
   * @template {keyof WorldEvents} Name
   * @param {Name} name
   * @param {(event: WorldEvents[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const stop = this.#keepingSubscribed(() => this.#events.on(name, listener));
    return () => this.#keepingSubscribed(stop);
  }

  /**
   * @param {(a: number, b: number, speed: number) => void} listener Gets two ids, where a wall is 0, and m/s.
   * @returns {() => void} Stops listening.
   */
  onCollide(listener) {
    return this.on("collide", ({ a, b, speed }) => listener(a, b, speed));
  }

  /**
   * Calls `draw` for each frame of the display in which something changes, with poses from between snapshots.
   * @param {(frame: Frame) => void} draw
   * @returns {() => void} Stops calling it.
   */
  onFrame(draw) {
    return this.#frames.listen(draw);
  }

  /** Commands that await their replies are rejected. */
  close() {
    clearTimeout(this.#retryTimer);
    this.#setStatus("closed");
    this.#connection?.close();
  }

  /**
   * @template {keyof Commands} Name
   * @param {Name} cmd
   * @returns {Method<Name>}
   */
  #method(cmd) {
    const method = (/** @type {object} */ fields) => this.send(/** @type {Command} */ ({ cmd, ...fields }));
    return /** @type {Method<Name>} */ (/** @type {unknown} */ (method));
  }

  /** @param {Command} command Its failure means that the world or the connection is gone, which `status` tells. */
  #sendUnheeded(command) {
    this.#connection?.send(command).catch(ignoring("disconnected", "not_found"));
  }

  /** In a later epoch, or on a restarted server, the same id can be somebody else's grab. */
  #senderForEpoch() {
    const [connection, epoch] = [this.#connection, this.#mirror.epoch];
    return async (/** @type {Command} */ command) => this.#mirror.epoch === epoch && connection?.send(command);
  }

  /**
   * @param {Connection} connection
   * @param {boolean} isAskedAnew
   * @returns {Promise<boolean>} Whether a predictor has started, and awaits a subscription.
   */
  async #startPrediction(connection, isAskedAnew) {
    if (!this.#wantsPrediction || !connection.isRemote) return false;
    try {
      await (this.#prediction ??= new Prediction(this.#mirror, this.#frames)).prepare(isAskedAnew);
      return this.#wantsPrediction && this.#prediction.start(connection);
    } catch (error) {
      this.#takePrediction({ event: "prediction", active: false, reason: /** @type {Error} */ (error).message });
      return false;
    }
  }

  /** @param {EventNamed<"prediction">} event */
  #takePrediction(event) {
    this.#fallBackReason = event.reason;
    this.#prediction?.note(event.active);
    this.#events.emit("prediction", event);
  }

  #wantedEvents() {
    return ON_REQUEST.filter((name) => this.#events.isHeard(name));
  }

  /**
   * @param {Command[]} following These are sent right behind it.
   * @returns {Promise<unknown>}
   */
  async #sendSubscribe(...following) {
    const lean = (!this.#lacksLean && this.#subscription.lean !== false) || undefined;
    const options = { ...SNAPSHOT_FORMAT, ...this.#subscription, lean };
    /** @type {Command[]} */
    const commands = [{ cmd: "subscribe", ...options, events: ["sleep", ...this.#wantedEvents()] }, ...following];
    return Promise.all(commands.map((command) => this.#connection?.send(command))).catch((error) => {
      if (!lean || error.code !== "unknown_field" || error.field !== "lean") throw error;
      this.#lacksLean = true;
      return this.#sendSubscribe(...following);
    });
  }

  /**
   * @template T
   * @param {() => T} changeListeners
   */
  #keepingSubscribed(changeListeners) {
    const before = this.#wantedEvents().length;
    const result = changeListeners();
    if (this.#wantedEvents().length !== before) this.#sendSubscribe().catch(ignoring("disconnected", "not_found"));
    return result;
  }

  async #enter() {
    // Replies are heard for logging, and a token does not belong in a log.
    const hello = /** @type {Command} */ ({ cmd: "hello", token: this.#token });
    const rebuilder = new Rebuilder(this.#mirror);
    const connection = new Connection(await this.#openSocket(this.#name), {
      received: (bytes) => (this.#bytesReceived += bytes),
      replied: (command, reply) => command !== hello && this.#events.emit("reply", { command, reply }),
      happened: (event) => this.#takeIn(event, rebuilder),
      closed: (close) => this.#lose(close),
    });
    if (this.#status === "closed") return connection.close();
    this.#connection = connection;
    this.#lacksLean = false;
    try {
      if (this.#token) await connection.send(hello);
      if (this.#create) await connection.send({ cmd: "create", if_exists: "use", ...this.#create, world: this.#name });
      await this.#startPrediction(connection, false);
      await this.#sendSubscribe({ cmd: "ping" }); // The `world` event comes between the two replies.
      await this.#players.joinAgain(connection);
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#players.repeatInputs(connection);
    this.#setStatus("open");
  }

  /** @param {Close} [close] */
  #lose(close) {
    if (this.#status !== "open") return;
    this.#lastClose = close;
    this.#retry(RETRY_MIN_MS);
    this.#setStatus("away");
  }

  /** @param {number} ms Varied at random, so that a server's clients do not all come back at once. */
  #retry(ms) {
    if (this.#status === "closed") return;
    const attempt = () =>
      this.#enter().catch((error) => {
        if (error.code !== "unauthorized") return this.#retry(Math.min(2 * ms, RETRY_MAX_MS));
        this.#refusal = error;
        this.close();
      });
    this.#retryTimer = setTimeout(attempt, ms * (0.5 + Math.random() / 2));
  }

  /**
   * @param {ServerEvent} sent
   * @param {Rebuilder} rebuilder
   */
  #takeIn(sent, rebuilder) {
    if (sent.event === "prediction") return this.#takePrediction(sent);
    if ("world" in sent && sent.world !== this.#name) return;
    const event = rebuilder.rebuild(sent);
    if (!event) return;
    this.#updateMirror(event);
    this.#frames.apply(event, this.#subscription.rate);
    this.#events.emit(event.event, event);
    if (event.event === "destroyed") this.close();
  }

  /**
   * A body that goes is taken off the subscription's list. The server would refuse every later `subscribe` for it.
   * @param {ServerEvent} event
   */
  #updateMirror(event) {
    const { bodies } = this.#subscription;
    if (!bodies || (event.event !== "change" && event.event !== "world")) return this.#mirror.apply(event);
    const known = new Set(bodies.filter((body) => this.body(body)));
    this.#mirror.apply(event);
    const remaining = bodies.filter((body) => !known.has(body) || this.body(body));
    this.#subscription = { ...this.#subscription, bodies: remaining };
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (this.#status === "closed") return;
    this.#status = status;
    this.#events.emit("status", status);
  }
}
