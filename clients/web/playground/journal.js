import { OrreryError } from "../orrery.js";
import { ignoring } from "../orrery/errors.js";
import { together } from "./commands.js";
import { Recorder, resultsOf } from "./recorder.js";
import { Aliases, checkUntouched, Conflict, reverse } from "./reversal.js";
/** @import { Command, World } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */
/** @import { Change, Fields } from "./entities.js" */

/**
 * One thing that the user did. Taking it back is a step too, which goes on the other stack.
 * @typedef {object} Step
 * @property {string} label Such as "erasing 2 bodies".
 * @property {Map<string, Change>} changes With `replaced`, all that the world had after the step.
 * @property {{ scene: Fields, mark?: Fields, aliases: Aliases }} [replaced] The world before a reset, load or rewind.
 * @property {unknown} [rules] With `replaced`, the source of the rules that the world had after the step.
 * @property {object} [gesture] The commands of one gesture are one step.
 * @property {string} [lost] Why it cannot be taken back.
 */

/** @typedef {"undo" | "redo"} Direction */

const STEPS_MAX = 100;
/** The oldest steps of a stack are dropped when it holds more bodies and links than this. */
const ENTITIES_MAX = 200_000;

/** This tab's own steps in one world. Its methods must be called one at a time. */
export class Journal {
  /** @type {Record<Direction, Step[]>} */
  #stacks = { undo: [], redo: [] };
  #aliases = new Aliases();
  #world;
  #session;
  #recorder;
  /** The one that the steps' ids belong to. */
  #epoch;
  #wasAway = false;

  /**
   * @param {World} world
   * @param {import("./session.js").Session} session
   */
  constructor(world, session) {
    this.#world = world;
    this.#session = session;
    this.#recorder = new Recorder(world, (command) => this.#ask(command));
    this.#epoch = world.epoch;
    world.on("status", (status) => (this.#wasAway ||= status === "away"));
  }

  /** @param {Direction} direction */
  next(direction) {
    return this.#stacks[direction].at(-1)?.label;
  }

  /**
   * Sends a command that adds, changes or removes.
   * @param {Loose} command
   * @param {object} [gesture]
   */
  async edit(command, gesture) {
    this.#checkEpoch();
    const { reply, changes } = await this.#recorder.send(command);
    const last = this.#stacks.undo.at(-1);
    const goesOn = gesture && last?.gesture === gesture && !this.next("redo");
    if (goesOn) merge(last.changes, changes);
    else if (changes.size > 0) this.#begin({ label: describe([...changes.values()]), changes, gesture });
    return reply;
  }

  /**
   * Sends a reset, a load or a rewind. One that could not be undone is sent only if the user agrees.
   * @param {Loose} command
   */
  async replace(command) {
    const label = `the ${command.cmd}`;
    // A token that may not save may not do this either, and the command's own refusal says that better.
    const replaced = await this.#save(command.cmd === "load" && !command.keep_mark).catch(ignoring("forbidden"));
    const fits = !replaced || (await this.#session.canLoad(replaced.scene, replaced.mark));
    if (!fits && !confirm(`This world is too large for ${label} to be undone. Go on?`)) return undefined;
    this.#checkEpoch();
    const reply = await this.#world.send(/** @type {Command} */ (command));
    const after = await this.#enterEpoch(Object(reply).epoch, new Aliases());
    this.#begin(fits ? { label, ...after, replaced } : { label, changes: new Map(), lost: "the world was too large" });
    return reply;
  }

  /**
   * Takes back the latest step of a stack. One that cannot be is dropped, so that those before it can be reached.
   * @param {Direction} direction
   * @returns {Promise<{ label: string, conflict?: string } | undefined>} Nothing if there is no step.
   */
  async takeBack(direction) {
    if (!this.next(direction)) return undefined;
    const now = await this.#recorder.readAll();
    this.#checkEpoch();
    const step = /** @type {Step} */ (this.#stacks[direction].pop());
    const { label, lost, replaced } = step;
    try {
      if (lost) throw new Conflict(lost);
      const changes = [...step.changes.values()].map((change) => this.#aliases.update(change));
      if (replaced) checkUntouched(changes, now);
      const opposite = await (replaced ? this.#restore(replaced, step.rules) : this.#apply(reverse(changes, now)));
      push(this.#stacks[direction === "undo" ? "redo" : "undo"], { label, ...opposite });
      return { label };
    } catch (error) {
      if (!(error instanceof Conflict || error instanceof OrreryError)) throw error;
      return { label, conflict: error.message };
    }
  }

  /** @param {ReturnType<typeof reverse>} reversal */
  async #apply({ commands, restored }) {
    const { reply, changes } = await this.#recorder.send(together(commands));
    resultsOf(reply).forEach(({ bodies, links }, i) => {
      const old = restored[i];
      if (old) this.#aliases.add(old.kind, old.id, (bodies ?? links)[0]);
    });
    return { changes };
  }

  /**
   * @param {NonNullable<Step["replaced"]>} earlier
   * @param {Step["rules"]} rules
   */
  async #restore({ scene, mark, aliases }, rules) {
    const replaced = await this.#save(Boolean(mark));
    const [present, restored] = [replaced.scene, scene].map((each) => each.rules?.source ?? false);
    if (present !== rules && present !== restored) throw new Conflict("the rules have been changed since");
    if (!(await this.#session.canLoad(replaced.scene, replaced.mark))) throw new Conflict("the world is too large");
    const [, { epoch }] = await Promise.all([
      mark && this.#ask({ cmd: "load", scene: mark }),
      this.#world.load({ scene, keep_mark: true }),
    ]);
    return { ...(await this.#enterEpoch(epoch, aliases)), replaced };
  }

  /** @param {boolean} withMark */
  async #save(withMark) {
    const [present, marked] = await Promise.all([
      this.#ask({ cmd: "save" }),
      withMark && this.#ask({ cmd: "save", mark: true }),
    ]);
    // The grabs of a scene are nobody's, so nobody would let go of them.
    return { scene: { ...present.scene, grabs: [] }, mark: marked ? marked.scene : undefined, aliases: this.#aliases };
  }

  /**
   * @param {number} epoch
   * @param {Aliases} aliases
   * @returns {Promise<Pick<Step, "changes" | "rules">>} All that the world now has.
   */
  async #enterEpoch(epoch, aliases) {
    this.#epoch = epoch;
    this.#aliases = aliases;
    const [all, { source }] = await Promise.all([this.#recorder.readAll(), this.#ask({ cmd: "rules" })]);
    const changes = new Map([...all].map(([key, { kind, id, fields }]) => [key, { kind, id, after: fields }]));
    return { changes, rules: source };
  }

  /** In another epoch, or on a restarted server, the same ids can be somebody else's bodies. */
  #checkEpoch() {
    if (!this.#wasAway && this.#world.epoch <= this.#epoch) return;
    const lost = this.#wasAway ? "the connection was lost" : "somebody has reset, loaded or rewound the world since";
    for (const stack of Object.values(this.#stacks)) {
      const last = stack.splice(0).at(-1);
      if (last) stack.push({ label: last.label, changes: new Map(), lost });
    }
    this.#aliases = new Aliases();
    this.#epoch = this.#world.epoch;
    this.#wasAway = false;
  }

  /** @param {Step} step */
  #begin(step) {
    this.#stacks.redo = [];
    push(this.#stacks.undo, step);
  }

  /** @type {(command: Loose) => Promise<any>} */
  #ask(command) {
    return this.#world.send(this.#session.showAs("nothing", command));
  }
}

/** @type {(stack: Step[], step: Step) => void} */
function push(stack, step) {
  stack.push(step);
  const held = () =>
    stack.reduce((sum, { changes, replaced }) => sum + changes.size + (replaced?.scene.bodies?.length ?? 0), 0);
  while (stack.length > STEPS_MAX || (stack.length > 1 && held() > ENTITIES_MAX)) stack.shift();
}

/**
 * A gesture that sends several commands only changes fields.
 * @type {(changes: Step["changes"], later: Step["changes"]) => void}
 */
function merge(changes, later) {
  for (const [key, change] of later) {
    const { before, after } = changes.get(key) ?? {};
    changes.set(key, { ...change, before: { ...change.before, ...before }, after: { ...after, ...change.after } });
  }
}

/** @param {Change[]} changes */
function describe(changes) {
  const count = (/** @type {string} */ kind, /** @type {string} */ plural) => {
    const { length } = changes.filter((change) => change.kind === kind);
    return length > 0 && `${length.toLocaleString("en")} ${length === 1 ? kind : plural}`;
  };
  const things = [count("body", "bodies"), count("link", "links"), count("settings", "") && "the settings"];
  const lacks = (/** @type {"before" | "after"} */ side) => changes.every((change) => !change[side]);
  const verb = lacks("before") ? "adding" : lacks("after") ? "erasing" : "changing";
  return `${verb} ${things.filter(Boolean).join(" and ")}`;
}
