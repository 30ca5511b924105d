// Runs scripts of rules with no server.
import assert from "node:assert/strict";

import { parseLines, toLines } from "./checks.js";
import { orrery } from "./program.js";

export const rules = (source) => ({ cmd: "rules", source });
export const step = (ticks = 1) => ({ cmd: "step", ticks });
export const toRules = (data, player) => ({ cmd: "emit", to: "rules", data, player });

/**
 * Runs commands under `orrery run`, subscribed to `rules`, and then asks for the state and the stats.
 * @returns What was replied to those commands, and all else that came.
 */
export async function runRules(commands, flags = []) {
  const subscribe = { cmd: "subscribe", rate: 0, events: ["rules"] };
  const input = toLines([subscribe, ...commands, { cmd: "state" }, { cmd: "stats" }]);
  const { status, stdout, stderr } = await orrery(["run", ...flags, "-"], { input });
  assert.ok(status === 0 || status === 1, stderr);
  const messages = parseLines(stdout);
  const [, ...replies] = messages.filter(({ event }) => !event);
  const [stats, { state }] = [replies.pop(), replies.pop()];
  const events = (kind) => messages.filter(({ event }) => event === kind);
  const said = (field) => events("rules").flatMap((event) => (field in event ? [event[field]] : []));
  return { status, stderr, replies, state, stats, events, errors: said("error"), printed: said("print") };
}

/** Does the same for commands and rules that must all succeed. */
export async function playRules(commands, flags) {
  const outcome = await runRules(commands, flags);
  assert.deepEqual(
    [outcome.errors, outcome.replies.filter(({ ok }) => !ok), outcome.status],
    [[], [], 0],
    outcome.stderr,
  );
  return outcome;
}
