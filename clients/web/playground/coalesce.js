/**
 * Keeps a quick hand from building a queue of commands.
 * @param {() => Promise<unknown>} act
 * @returns {() => Promise<void>} Calls `act`; or, if that is under way, has it called once more when it is done.
 */
export function coalesce(act) {
  /** @type {Promise<void> | undefined} */
  let running;
  let isDue = false;

  async function run() {
    try {
      while (isDue) {
        isDue = false;
        await act();
      }
    } finally {
      running = undefined;
    }
  }

  return () => {
    isDue = true;
    return (running ??= run());
  };
}
