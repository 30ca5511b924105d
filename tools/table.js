// The server's command table, read from the program that command_table.c makes.
import { execFileSync } from "node:child_process";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} type As `help` names it, such as "list of points".
 * @property {string} doc
 * @property {number} min
 * @property {number} max
 * @property {string} [unit]
 * @property {string} [default]
 * @property {string[]} [words] What it may be, or list.
 * @property {Field[]} [fields] Of an object, or of each in a list. A list without them holds commands.
 * @property {boolean} [required]
 * @property {boolean} orFalse
 * @property {boolean} orZero
 * @property {boolean} orTrue
 * @property {boolean} unwritten The server takes it, but does not always give it back.
 * @property {boolean} notForRules Rules can neither give it nor see it.
 * @property {boolean} forSomeVariants Only some shapes, or kinds of link, have it.
 *
 * @typedef {object} Command
 * @property {string} name
 * @property {string} summary
 * @property {string} example
 * @property {string} [reply]
 * @property {string} [replyType]
 * @property {boolean} needsWorld
 * @property {boolean} inBatch
 * @property {boolean} inRules
 * @property {boolean} waits Its `at_tick` schedules it.
 * @property {boolean} byAxis Its vectors may leave out one axis.
 * @property {Field[]} fields All but the shared ones.
 *
 * @typedef {object} Table
 * @property {Command[]} commands
 * @property {string[]} handlers The functions that rules may define.
 * @property {Field[]} shared What every command takes, besides `cmd`.
 * @property {Field[]} body
 * @property {Field[]} shape An entry of a body's `shapes`.
 * @property {Field[]} link
 * @property {Field[]} settings
 */

/** @param {string} key @param {any} value */
function revive(key, value) {
  if (key === "example") return value.replaceAll("'", '"');
  if (!value?.help) return value;
  const { help, ...details } = value;
  return { ...help[0], ...details };
}

/** Whether `fields` has one that is just like `wanted`. @param {Field[]} fields @param {Field} wanted */
export function includes(fields, wanted) {
  return fields.some((field) => JSON.stringify(field) === JSON.stringify(wanted));
}

/** @param {Field[] | undefined} some @param {Field[]} others */
export function sameFields(some, others) {
  return some?.length === others.length && some.every((field) => includes(others, field));
}

/** @param {string} program @returns {Table} */
export function readTable(program) {
  /** @type {Omit<Table, "shared">} */
  const table = JSON.parse(execFileSync(program, { encoding: "utf8", maxBuffer: Infinity }), revive);
  const common = table.commands[0].fields.filter((field) =>
    table.commands.every((command) => includes(command.fields, field)),
  );
  for (const command of table.commands) command.fields = command.fields.filter((field) => !includes(common, field));
  return { ...table, shared: common.filter(({ name }) => name !== "cmd") };
}

/** The meaning of a field with its length, unit and default, on one line. @param {Field} field */
export function explain({ doc, type, max, unit, default: preset }) {
  const length = type === "string" && `Up to ${max} bytes of UTF-8.`;
  return [doc, length, unit && `In ${unit}.`, preset && `Default: ${preset}.`].filter(Boolean).join(" ");
}
