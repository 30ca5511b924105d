/** A seeded generator. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b9);
  }

  /** From `low` up to `high`. */
  real(low, high) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * this.#state) / 2 ** 32;
  }

  /** From `low` to `high`, both included. */
  whole(low, high) {
    return Math.floor(this.real(low, high + 1));
  }

  pick(choices) {
    return choices[this.whole(0, choices.length - 1)];
  }
}
