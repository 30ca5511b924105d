import { OrreryError } from "../orrery.js";
import { Code } from "./code.js";
import { find, onClick } from "./dom.js";
import { IS_LOCAL } from "./places.js";
import { RulesOutput } from "./rules_output.js";
import { storage } from "./storage.js";
/** @import { World } from "../orrery.js" */

/** @typedef {{ message: string, line?: number }} Fault */

/**
 * What the user has typed for one world, and how that stands to the world's rules. No rules are the empty source.
 * @typedef {object} Draft
 * @property {string} text
 * @property {string} base The source that the text was begun from, or last applied as. Only that is replaced unasked.
 * @property {boolean} isTyped Whether the text is the user's work, and not just a copy of the world's.
 * @property {boolean} isBaseOwn Whether the base was applied from here.
 */

const PAUSE_MS = 700;
const EXAMPLE = `-- Press Play, and then the arrow keys.
INPUT = { x = { -1, 1 }, jump = "boolean" }

function on_start() state.score = {} end

function on_join(player)
  world.add{ name = player, shape = "capsule", radius = 0.3, length = 0.5, character = true, pos = { 0, 2 } }
  state.score[player] = 0
end

function on_leave(player) world.remove{ body = player } end

function on_tick()
  for player, input in pairs(inputs) do
    local reply = world.drive{ body = player, speed = 6 * input.x, jump = input.jump and 7 or nil }
    if reply.jumped then state.score[player] = state.score[player] + 1 end
  end
end
`;

/** @param {string} source As a text area would give it back. */
const asTyped = (source) => source.replace(/\r\n?/g, "\n");

/** @returns {Draft} */
const noDraft = () => ({ text: "", base: "", isTyped: false, isBaseOwn: false });

/** The panel in which an admin edits a world's rules as they run, and anybody reads their state. */
export class RulesEditor {
  #panel = find("#rules", HTMLElement);
  #code = new Code();
  #output = new RulesOutput();
  #session;
  #editor;
  #game;
  /** @type {Map<string, Draft>} By world. */
  #drafts = new Map();
  #draft = noDraft();
  #storageKey = "";
  /** @type {{ source: string, file?: string }} The world's rules, as last read. */
  #present = { source: "" };
  /** @type {Fault | undefined} Why the text was refused. */
  #refusal;
  /** @type {Fault | undefined} The latest error of the world's rules. */
  #error;
  /** @type {World | undefined} The world whose `rules` events are heard. */
  #heard;
  #isRetyping = false;
  #timer = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Pick<import("./tools.js").Bench, "session" | "editor" | "view">} bench
   * @param {import("./game.js").Game} game
   */
  constructor({ session, editor, view }, game) {
    this.#session = session;
    this.#editor = editor;
    this.#game = game;
    session.onJoin((world) => this.#follow(world));
    game.onRules(() => this.#enqueue((world) => this.#read(world)));
    view.overlays.add(() => !this.#panel.hidden && view.picture && this.#output.showState(view.picture.state));

    onClick("#show-rules", () => {
      this.#panel.hidden = !this.#panel.hidden;
      find("#show-rules", HTMLElement).ariaPressed = String(!this.#panel.hidden);
      this.#panel.scrollIntoView({ block: "nearest" });
      this.#enqueue((world) => this.#read(world));
      view.redraw();
    });
    onClick("#apply-rules", () => this.#apply("asked"));
    onClick("#keep-mine", () => this.#apply("overwrite"));
    onClick("#take-theirs", () => this.#takeTheirs());
    onClick("#example-rules", () => this.#code.retype(EXAMPLE));
    onClick("#rules-error", () => this.#markedLine && this.#code.goTo(this.#markedLine));
    this.#code.area.addEventListener("input", () => this.#isRetyping || this.#typed());
    this.#panel.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#apply("asked");
    });
    addEventListener("beforeunload", (event) => {
      const isAtRisk = (/** @type {Draft} */ { text, base, isTyped }) => isTyped && (IS_LOCAL || text !== base);
      if ([...this.#drafts.values()].some(isAtRisk) || this.#hasConflict) event.preventDefault();
    });
  }

  get #hasConflict() {
    return this.#draft.isTyped && this.#draft.base !== this.#present.source;
  }

  get #isInForce() {
    return this.#draft.text === asTyped(this.#present.source);
  }

  /** An error of the world's rules has no line in another text. */
  get #markedLine() {
    return (this.#refusal ?? (this.#isInForce ? this.#error : undefined))?.line;
  }

  /** @param {World} world */
  #follow(world) {
    clearTimeout(this.#timer);
    this.#storageKey = `orrery-rules ${world.name}`;
    const stored = storage()?.getItem(this.#storageKey);
    this.#draft = this.#drafts.get(world.name) ?? (stored ? JSON.parse(stored) : noDraft());
    this.#drafts.set(world.name, this.#draft);
    this.#present = { source: this.#draft.base };
    this.#refusal = this.#error = undefined;
    this.#code.text = this.#draft.text;
    this.#output.clear();
    this.#show();
    // Going back in time brings back the rules of that time, but whoever is editing wants to try theirs from there.
    world.on("reply", ({ command: { cmd, world: name = world.name }, reply }) => {
      if (!reply.ok || name !== world.name || (cmd !== "reset" && cmd !== "rewind")) return;
      const { base, isBaseOwn } = this.#draft;
      if (isBaseOwn && !this.#hasConflict) this.#enqueue(() => this.#send(world, base));
    });
  }

  #typed() {
    Object.assign(this.#draft, { text: this.#code.text, isTyped: true });
    this.#refusal = undefined;
    this.#keepDraft();
    this.#show();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#apply("live"), PAUSE_MS);
  }

  /** @param {"live" | "asked" | "overwrite"} why */
  #apply(why) {
    clearTimeout(this.#timer);
    const seen = this.#present.source;
    this.#enqueue(async (world) => {
      await this.#read(world);
      const { text } = this.#draft;
      if (world !== this.#session.world || this.#isInForce) return;
      if (this.#hasConflict && !(why === "overwrite" && this.#present.source === seen)) return;
      // No rules means no state, which is too much to lose between a cut and a paste.
      if (why !== "live" || text.trim()) await this.#send(world, text);
    });
  }

  /**
   * @param {World} world
   * @param {string} text
   */
  async #send(world, text) {
    const source = text.trim() ? text : "";
    const command = this.#session.showAs("nothing", { cmd: "rules", ...this.#present, source: source || false });
    const draft = this.#draft;
    const fits = await this.#session.canLoad(source);
    if (world !== this.#session.world) return;
    if (!fits) return void (this.#refusal = { message: "This is too long for the server to take." });
    try {
      const reply = await this.#editor.send(command);
      Object.assign(draft, { base: source, isBaseOwn: true });
      if (world !== this.#session.world) return;
      this.#present.source = source;
      this.#error = reply?.last_error;
      this.#keepDraft();
    } catch (error) {
      if (!(error instanceof OrreryError) || error.code === "disconnected") throw error;
      if (this.#draft.text === text) this.#refusal = error;
    }
  }

  /** @param {World} world */
  async #read(world) {
    if (this.#game.role !== "admin") return;
    if (this.#heard !== world && (this.#game.hasRules || !this.#panel.hidden)) this.#hear(world);
    const reply = await this.#session.poll("rules");
    if (!reply || world !== this.#session.world) return;
    const source = reply.source || "";
    this.#present = { source, file: reply.file };
    this.#error = reply.last_error;
    if (!this.#draft.isTyped) this.#code.text = this.#draft.text = asTyped(source);
    if (this.#isInForce && this.#draft.base !== source) Object.assign(this.#draft, { base: source, isBaseOwn: false });
  }

  /** @param {World} world */
  #hear(world) {
    this.#heard = world;
    world.on("rules", ({ print, error }) => {
      if (print !== undefined) this.#output.print(print);
      if (!error || error.message === this.#error?.message) return;
      this.#error = error;
      this.#show();
    });
  }

  #takeTheirs() {
    const { source } = this.#present;
    this.#isRetyping = true;
    this.#code.retype(asTyped(source));
    this.#isRetyping = false;
    Object.assign(this.#draft, noDraft(), { text: this.#code.text, base: source });
    this.#refusal = undefined;
    this.#keepDraft();
    this.#show();
  }

  /** A draft lasts through a reload. If the storage is full, there is still the question before the page is left. */
  #keepDraft() {
    try {
      storage()?.removeItem(this.#storageKey);
      if (this.#draft.isTyped) storage()?.setItem(this.#storageKey, JSON.stringify(this.#draft));
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  }

  /** @param {(world: World) => Promise<void>} act Reading and applying take turns, so that no answer is stale. */
  #enqueue(act) {
    const { world } = this.#session;
    const run = async () => world && world === this.#session.world && (await this.#session.attempt(act));
    this.#queue = Promise.allSettled([this.#queue.then(run).finally(() => this.#show())]);
  }

  #show() {
    const fault = this.#refusal ?? this.#error;
    const isEmpty = !this.#draft.text.trim();
    const running = this.#present.source ? "Running" : "This world has no rules";
    const waiting = isEmpty ? "Apply takes the rules away, with their state" : "Not applied";
    const refused = this.#present.source ? "Refused. The old rules go on" : "Refused";
    find("#rules-status", HTMLElement).textContent = this.#isInForce ? running : this.#refusal ? refused : waiting;
    this.#panel.classList.toggle("editable", this.#game.role === "admin");
    find("#rules-conflict", HTMLElement).hidden = !this.#hasConflict;
    find("#example-rules", HTMLElement).hidden = !isEmpty;
    find("#apply-rules", HTMLButtonElement).disabled = this.#isInForce || this.#hasConflict;
    Object.assign(find("#rules-error", HTMLElement), { hidden: !fault, textContent: fault?.message ?? "" });
    find("#show-rules", HTMLElement).classList.toggle("failing", Boolean(fault));
    this.#code.mark(this.#markedLine);
  }
}
