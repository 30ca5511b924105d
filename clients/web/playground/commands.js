// What the page must know of a command before it sends it. A typed one may hold anything.

/** @typedef {{ cmd: string } & Record<string, any>} Loose A command that the server has not checked yet. */

const MAKES = ["add", "link", "rope", "cloth", "blob"];
const EDITS = [...MAKES, "set", "remove", "configure"];
const ACTS = [
  ...EDITS,
  "push",
  "explode",
  "force",
  "drive",
  "grab",
  "move",
  "release",
  "wake",
  "step",
  "resume",
  "mark",
];

/**
 * @param {Loose} command
 * @returns {Loose[]} The commands of a batch, or else the command itself.
 */
export function partsOf(command) {
  return command.cmd === "batch" && Array.isArray(command.commands) ? command.commands.map(Object) : [command];
}

/**
 * @param {Loose[]} commands
 * @returns {Loose} One command that does them all, or none.
 */
export const together = (commands) => (commands.length === 1 ? commands[0] : { cmd: "batch", commands });

/** @type {(command: Loose) => boolean} Whether its reply gives the ids of new bodies or links. */
export const makes = ({ cmd }) => MAKES.includes(cmd);

/** @type {(command: Loose) => boolean} Whether it at once changes what a world is made of, which can be undone. */
export const edits = (command) => !command.at_tick && partsOf(command).some(({ cmd }) => EDITS.includes(cmd));

/** @type {(command: Loose) => boolean} Whether it goes on from the state that a world is in, and changes that. */
export const acts = (command) => partsOf(command).some(({ cmd }) => ACTS.includes(cmd));

/** @type {(command: Loose) => boolean} Whether it puts another state in the place of a world's. */
export const replaces = ({ cmd }) => ["reset", "load", "rewind"].includes(cmd);

/**
 * The server matches commands and fields in any letter case, and the page only in lower case.
 * @param {Record<string, unknown>} typed
 * @returns {Loose}
 */
export function inLowerCase(typed) {
  const fields = Object.entries(typed).map(([name, value]) => [name.toLowerCase(), value]);
  const command = Object.fromEntries(fields);
  if (Object.keys(command).length < fields.length) return { cmd: "", ...typed }; // The server refuses a repeated field.
  if (typeof command.cmd === "string") command.cmd = command.cmd.toLowerCase();
  if (Array.isArray(command.commands)) {
    command.commands = command.commands.map((/** @type {unknown} */ part) =>
      isObject(part) ? inLowerCase(part) : part,
    );
  }
  return command;
}

/** @type {(value: unknown) => value is Record<string, any>} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
