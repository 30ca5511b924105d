export const PATIENCE_MS = 400_000;

/**
 * Turns a hang into a failure that says what was awaited. The limit is far beyond any honest wait.
 * @template T
 * @param {string} what
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function patiently(what, promise) {
  let timer;
  const timeout = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`gave up waiting for ${what}`)), PATIENCE_MS);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

/**
 * Repeats a question to the server until the answer is truthy, for what no event announces.
 * @template T
 * @param {string} what
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
export async function eventually(what, ask) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Lets any number of waiters look again whenever something has arrived. */
export class Arrivals {
  #waiters = [];
  ended = false;

  notify() {
    for (const wake of this.#waiters.splice(0)) wake();
  }

  end() {
    this.ended = true;
    this.notify();
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => T | undefined} look
   * @returns {Promise<T>} The first thing that `look` finds. Rejects if the source ends first.
   */
  until(what, look) {
    return patiently(what, this.#find(what, look));
  }

  async #find(what, look) {
    for (;;) {
      const found = look();
      if (found !== undefined) return found;
      if (this.ended) throw new Error(`the stream ended before ${what}`);
      await new Promise((wake) => this.#waiters.push(wake));
    }
  }

  async untilEnded() {
    await this.until("the end of the stream", () => this.ended || undefined);
  }
}
