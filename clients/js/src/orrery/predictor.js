// Calls the predictor, which is written in C. wasm/predictor_host.c is the other side of each export.
import { Module, NEVER_CALLED } from "./module.js";
/** @import { Pose } from "./poses.js" */

/** The numbers in a proto_pose. */
const POSE_LENGTH = 9;

/** A predictor is advanced at least so often, unless the tab is hidden. */
export const ADVANCE_PERIOD_MS = 200;

const now = () => performance.now() / 1000;

/** @typedef {{ commands: string[], messages: (string | ArrayBuffer)[] }} Output For the server, and for the client. */

/** The WebAssembly module that holds the predictors of a page, a worker or a process. Local worlds have their own. */
export class PredictorModule extends Module {
  /** @type {Promise<PredictorModule> | undefined} */
  static #shared;
  /** Whether it has trapped, so that its memory cannot be trusted. */
  hasFailed = false;
  /** @type {Output} What is being collected. */
  output = { commands: [], messages: [] };

  /**
   * After a failure, the next call starts afresh.
   * @returns {Promise<PredictorModule>}
   */
  static async shared() {
    const starting = (this.#shared ??= new PredictorModule().#start());
    const module = await starting.catch((error) => {
      this.#shared = undefined;
      throw error;
    });
    if (!module.hasFailed) return module;
    if (this.#shared === starting) this.#shared = undefined;
    return this.shared();
  }

  async #start() {
    /** @type {(from: number, at: number, size: number, isBinary: boolean) => void} */
    const deliver = (from, at, size, isBinary) => {
      (from ? this.output.messages : this.output.commands).push(/** @type {any} */ (this.copyOut(at, size, isBinary)));
    };
    await this.load(Object.setPrototypeOf({ deliver }, NEVER_CALLED));
    await this.loadRest();
    this.exports._initialize();
    return this;
  }
}

/** One proto_predictor. A method that throws leaves it of no further use. */
export class Predictor {
  status = { active: false, lead: 0, rtt: 0, rollbacks: 0, desyncs: 0, inputs: 0, lateInputs: 0 };
  /** Whether the next frame may look different, as of the last advance. */
  isMoving = false;
  #module;
  #self;
  #advancedAt = 0;
  /** @type {Map<number, number>} The poses' keys, by the predictor's own, which start again at each connection. */
  #keys = new Map();
  static #lastKey = 0;

  /** @param {PredictorModule} module */
  constructor(module) {
    this.#module = module;
    this.#self = this.#guarded(() => module.exports.predictorCreate());
    if (!this.#self) throw new Error("memory ran out");
  }

  get isOverdue() {
    return !globalThis.document?.hidden && 1000 * (now() - this.#advancedAt) > 2 * ADVANCE_PERIOD_MS;
  }

  /** @param {string} command */
  submit(command) {
    const text = this.#copyIn(command);
    return this.#call((exports) => exports.predictorSubmit(this.#self, ...text, now()));
  }

  /** @param {string} message */
  receive(message) {
    const text = this.#copyIn(message);
    return this.#call((exports) => exports.predictorReceive(this.#self, ...text, now()));
  }

  advance() {
    this.#advancedAt = now();
    return this.#call((exports) => (this.isMoving = Boolean(exports.predictorAdvance(this.#self, now()))));
  }

  /** @param {string} reason */
  giveUp(reason) {
    const [text] = this.#copyIn(reason);
    return this.#call((exports) => exports.predictorGiveUp(this.#self, text, now()));
  }

  end() {
    return this.#call((exports) => exports.predictorEnd(this.#self));
  }

  destroy() {
    if (!this.#module.hasFailed) this.#guarded(() => this.#module.exports.predictorDestroy(this.#self));
  }

  /**
   * @param {boolean} confirmed
   * @returns {{ time: number, poses: Map<number, Pose> }} Of the bodies that are not static, by id.
   */
  poses(confirmed) {
    const list = this.#guarded(() => this.#module.exports.predictorPoses(this.#self, confirmed));
    const [address, count, time] = this.#numbersAt(list, 3);
    const numbers = this.#numbersAt(address, count * POSE_LENGTH);
    const [poses, keys] = [new Map(), new Map()];
    for (let at = 0; at < numbers.length; at += POSE_LENGTH) {
      /** @type {Pose} */
      const pose = { pos: [numbers[at + 2], numbers[at + 3]], angle: numbers[at + 4] };
      poses.set(numbers[at], pose);
      if (confirmed) continue;
      pose.key = this.#keys.get(numbers[at + 1]) ?? --Predictor.#lastKey;
      pose.correction = numbers[at + 8];
      keys.set(numbers[at + 1], pose.key);
    }
    if (!confirmed) this.#keys = keys;
    return { time, poses };
  }

  /**
   * @param {(exports: any) => unknown} action
   * @returns {Output}
   */
  #call(action) {
    const { exports } = this.#module;
    const output = (this.#module.output = { commands: [], messages: [] });
    const status = this.#guarded(() => {
      const began = now();
      action(exports);
      return exports.predictorCollect(this.#self, now() - began);
    });
    const [failed, active, lead, rtt, rollbacks, desyncs, inputs, lateInputs] = this.#numbersAt(status, 8);
    if (failed) throw new Error("memory ran out");
    this.status = { active: Boolean(active), lead, rtt, rollbacks, desyncs, inputs, lateInputs };
    return output;
  }

  /** @param {() => number} action Calls the module. */
  #guarded(action) {
    if (this.#module.hasFailed) throw new Error("the module has failed");
    try {
      return action();
    } catch (error) {
      this.#module.hasFailed = true;
      throw error;
    }
  }

  /** @param {string} text */
  #copyIn(text) {
    const copy = this.#module.copyIn(text);
    if (!copy[0]) throw new Error("memory ran out");
    return copy;
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  #numbersAt(address, count) {
    return new Float64Array(this.#module.exports.memory.buffer, address, count);
  }
}
