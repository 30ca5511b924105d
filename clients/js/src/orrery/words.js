/**
 * @param {string} command As JSON.stringify writes it.
 * @returns {string[]} What decides which code it runs: its fields' names, its own name, and the shapes that it gives.
 */
export function wordsOf(command) {
  return command.match(/"(cmd|shape|type|format)":"[^"]*"|"[^"]*":/g) ?? [];
}
