// The decoder of binary snapshots. The format is described in docs/binary.md.

/**
 * @typedef {object} Motion
 * @property {number} id
 * @property {[number, number]} pos
 * @property {[number, number]} vel
 * @property {number} angle
 * @property {number} spin
 * @property {true} [jump] Its `pos` was set.
 *
 * @typedef {object} Snapshot
 * @property {"snapshot"} event
 * @property {string} world
 * @property {number} tick
 * @property {number} time
 * @property {Motion[]} bodies All that are shown, whether they changed or not, in id order.
 * @property {number[]} entered Those that the snapshot before did not show.
 * @property {number[]} left Those that it showed and this one does not.
 *
 * @typedef {object} Row A body, in whole multiples of the precision.
 * @property {number} id
 * @property {number[]} values x, y and angle, then the rate of each.
 * @property {boolean} jump
 *
 * @typedef {{ time: number, scale: number, rows: Row[] }} View
 */

const VERSION = 1;
const FULL = 1;
const [HAS_GAP, HAS_VEL, HAS_SPIN, KIND] = [0x80, 0x40, 0x20, 0x1f];
const [FAR, JUMP, LEFT] = [27, 28, 29];
const [X, Y, ANGLE, VX, VY, SPIN] = [0, 1, 2, 3, 4, 5];
const AXES = 3;
const VALUE_MAX = 2 ** 50;
const UNSEEN = [0, 0, 0, 0, 0, 0];

/** @param {string} fault */
const refusal = (fault) => new RangeError(`the binary snapshot ${fault}`);

class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get done() {
    return this.#at === this.#bytes.length;
  }

  byte() {
    if (this.done) throw refusal("is cut short");
    return this.#bytes[this.#at++];
  }

  /** @param {number} count */
  bytes(count) {
    return Uint8Array.from({ length: count }, () => this.byte());
  }

  double() {
    return new DataView(this.bytes(8).buffer).getFloat64(0, true);
  }

  // By multiplying, since JavaScript's shifts stop at 32 bits.
  unsigned() {
    for (let value = 0, weight = 1; weight < 2 ** 63; weight *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    throw refusal("has a number that is too long");
  }

  signed() {
    const folded = this.unsigned();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }
}

/**
 * @param {Reader} input
 * @param {number} control The record's first byte.
 * @param {number[]} was
 * @param {number} halfSpan Half the time since `was`.
 */
function readValues(input, control, was, halfSpan) {
  const values = was.slice();
  if (control & HAS_VEL) {
    values[VX] += input.signed();
    values[VY] += input.signed();
  }
  if (control & HAS_SPIN) values[SPIN] += input.signed();

  const kind = control & KIND;
  for (let axis = 0, digits = kind; axis < AXES; axis++, digits = Math.floor(digits / 3)) {
    const travel = (was[axis + AXES] + values[axis + AXES]) * halfSpan;
    const correction = kind < FAR ? (digits % 3) - 1 : input.signed();
    values[axis] += (Math.abs(travel) < VALUE_MAX ? Math.trunc(travel) : 0) + correction;
  }
  return values;
}

/**
 * Merges the records with the rows before; both are in id order.
 * @param {Reader} input
 * @param {Row[]} before
 * @param {boolean} full
 * @param {number} halfSpan
 */
function readRecords(input, before, full, halfSpan) {
  /** @type {{ rows: Row[], entered: number[], left: number[] }} */
  const after = { rows: [], entered: [], left: [] };
  let passed = 0;

  // A delta leaves the bodies that it does not list as they were; a full snapshot takes them away.
  const passRowsBelow = (/** @type {number} */ id) => {
    for (; passed < before.length && before[passed].id < id; passed++) {
      const row = before[passed];
      if (full) after.left.push(row.id);
      else after.rows.push(row.jump ? { ...row, jump: false } : row);
    }
  };

  for (let id = 0; !input.done;) {
    const control = input.byte();
    id += 1 + (control & HAS_GAP ? input.unsigned() : 0);
    passRowsBelow(id);
    const was = before[passed]?.id === id ? before[passed++] : undefined;
    if ((control & ~HAS_GAP) === LEFT && was) {
      after.left.push(id);
      continue;
    }
    if ((control & KIND) > JUMP) throw refusal("has a record that makes no sense");
    if (!was) after.entered.push(id);
    const values = readValues(input, control, was && !full ? was.values : UNSEEN, halfSpan);
    after.rows.push({ id, values, jump: (control & KIND) === JUMP });
  }
  passRowsBelow(Infinity);
  return after;
}

/**
 * @param {Row} row
 * @param {number} scale
 * @returns {Motion}
 */
function motionOf({ id, values, jump }, scale) {
  /** @type {Motion} */
  const motion = {
    id,
    pos: [values[X] / scale, values[Y] / scale],
    vel: [values[VX] / scale, values[VY] / scale],
    angle: values[ANGLE] / scale,
    spin: values[SPIN] / scale,
  };
  if (jump) motion.jump = true;
  return motion;
}

/** Decodes the binary snapshots of one connection, which must be given to it in order. */
export class SnapshotDecoder {
  /** @type {Map<string, View>} */
  #views = new Map();

  /**
   * @param {Uint8Array} bytes One snapshot: over WebSocket, a binary message.
   * @returns {Snapshot}
   * @throws {RangeError} If the bytes are no snapshot. The decoder is then as it was.
   */
  decode(bytes) {
    const input = new Reader(bytes);
    if (input.byte() !== VERSION) throw refusal("is of an unknown version");
    const world = String.fromCharCode(...input.bytes(input.byte()));
    const flags = input.byte();
    if (flags & ~FULL) throw refusal("has an unknown flag");
    const tick = input.unsigned();
    const time = input.double();

    const before = this.#views.get(world);
    const base = flags & FULL ? { time, scale: input.double() } : before;
    if (!base) throw refusal("is a delta, but no full one came before it");
    const { scale } = base;
    const { rows, entered, left } = readRecords(input, before?.rows ?? [], flags === FULL, (time - base.time) / 2);
    this.#views.set(world, { time, scale, rows });
    return { event: "snapshot", world, tick, time, bodies: rows.map((row) => motionOf(row, scale)), entered, left };
  }

  /**
   * Call this at each `world` event, and when a subscription ends.
   * @param {string} world
   */
  forget(world) {
    this.#views.delete(world);
  }
}
