import assert from "node:assert/strict";

/** Fails for NaN and undefined too. */
export function assertNear(actual, expected, within) {
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not within ${within} of ${expected}`);
}

/** Commands, as objects or as text, one a line. */
export function toLines(commands) {
  return commands.map((command) => `${toText(command)}\n`).join("");
}

export function toText(command) {
  return typeof command === "string" || Buffer.isBuffer(command) ? command : JSON.stringify(command);
}

/** The messages in a text that has one a line. */
export function parseLines(text) {
  const lines = String(text).split("\n");
  assert.equal(lines.pop(), "", "the last message must end in a newline");
  return lines.map((line) => JSON.parse(line));
}

/** An `add` of many balls that drift side by side for ever in a world with no gravity, so that snapshots are large. */
export function drifters(count) {
  const bodies = Array.from({ length: count }, (_, i) => ({
    pos: [2 * (i % 100), 2 * Math.floor(i / 100)],
    vel: [1, 0],
  }));
  return { cmd: "add", bodies };
}
