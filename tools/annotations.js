// Makes clients/lua/orrery.lua, the annotations for Lua's language server. They are the TypeScript types of what rules
// may use, translated.
import ts from "typescript";

import { Declarations, docOf, nameOf } from "./declarations.js";
import { types } from "./types.js";

/** @import { Member } from "./declarations.js" */
/** @import { Field, Table } from "./table.js" */

const PRELUDE = `---@meta
-- Made by scripts/generate from the server's command table. Do not edit.

---A vector in a reply or an event. It also answers to [1] and [2].
---@class orrery.Vec2
---@field x number
---@field y number
---@field [integer] number

---A vector in either of the forms that a command takes.
---@alias orrery.Vec2Input number[]|{ x: number, y: number }|orrery.Vec2

---A vector that may leave one axis as it is.
---@alias orrery.PartialVec2 (number|nil)[]|{ x?: number, y?: number }|orrery.Vec2

---An id, or a name.
---@alias orrery.Ref number|string

---All that outlives a call: a tree of booleans, finite numbers, strings, and tables with string or integer keys.
---@type table
state = {}

---The input of each player who has joined, by name. It cannot be changed.
---@type table<string, any>
inputs = {}

---The world's tick.
---@type integer
tick = 0

---A script may set this to the fields of an input, each a range such as { -1, 1 }, or "boolean".
---@type table<string, number[]|"boolean">?
INPUT = nil

---Calls on_timer(name, data) in so many ticks.
---@param ticks integer
---@param name string
---@param data? any It is copied, and may be whatever state may hold.
function after(ticks, name, data) end

---The commands. A refusal is an error, which pcall can catch.
---@class orrery.world
world = {}
`;
const IN_PRELUDE = ["Vec2", "Vec2Input", "PartialVec2", "Ref"];

/** When each is called, and its parameters or the event that it is given. @type {Record<string, [string, string]>} */
const HANDLERS = {
  on_start: ["when the world gets its first rules, and never on a load", ""],
  on_join: ["when a player joins", "player: string"],
  on_leave: ["when a player leaves", "player: string"],
  on_message: ["for an emit to the rules", "player: string?, data: any"],
  on_tick: ["before each tick", ""],
  on_collide: ["after a tick in which two bodies began to touch", "collide"],
  on_separate: ["after a tick in which two bodies ceased to touch", "separate"],
  on_sensor: ["after a tick in which a body entered or left a sensor", "sensor"],
  on_break: ["after a tick in which a link broke", "break"],
  on_timer: ["in the tick that after asked for", "name: string, data: any"],
};

/** @param {Field[]} fields @returns {Field[]} */
function visibleOf(fields) {
  return fields
    .filter((field) => !field.notForRules)
    .map((field) => (field.fields ? { ...field, fields: visibleOf(field.fields) } : field));
}

/** @param {Table} table @returns {Table} */
function seenByRules({ commands, handlers, body, shape, link, settings }) {
  return {
    commands: commands
      .filter(({ inRules }) => inRules)
      .map((command) => ({ ...command, waits: false, fields: visibleOf(command.fields) })),
    handlers,
    shared: [],
    body: visibleOf(body),
    shape: visibleOf(shape),
    link: visibleOf(link),
    settings: visibleOf(settings),
  };
}

/** Turns the types of one TypeScript file into classes, as they are asked for. */
class Translator extends Declarations {
  /** @type {Map<string, string>} The text of each class, by its name. */
  classes = new Map();

  /**
   * @param {string} name
   * @param {Member[]} members
   * @param {object} [options]
   * @param {string[]} [options.more] Fields, as they are written.
   * @param {string} [options.optional] What follows the name of a member that may be missing.
   */
  classOf(name, members, { more = [], optional = "?" } = {}) {
    if (this.classes.has(name)) return name;
    this.classes.set(name, "");
    const fields = members.map((member) => {
      const type = this.typeOf(member.type, `${name}.${nameOf(member)}`);
      return `${nameOf(member)}${member.questionToken ? optional : ""} ${type}${docOf(member) && ` # ${docOf(member)}`}`;
    });
    this.classes.set(
      name,
      `---@class ${name}\n${[...more, ...fields].map((field) => `---@field ${field}\n`).join("")}`,
    );
    return name;
  }

  /** @param {ts.Node} node @param {string} name For its class, if it needs one and has no name. @returns {string} */
  typeOf(node, name) {
    if (ts.isUnionTypeNode(node)) return node.types.map((part) => this.typeOf(part, name)).join("|");
    if (ts.isParenthesizedTypeNode(node)) return `(${this.typeOf(node.type, name)})`;
    if (ts.isTypeOperatorNode(node)) return this.typeOf(node.type, name);
    if (ts.isArrayTypeNode(node)) return `${this.typeOf(node.elementType, name)}[]`;
    const text = node.getText();
    if (ts.isLiteralTypeNode(node) || ts.isToken(node)) return { unknown: "any", null: "nil" }[text] ?? text;
    if (IN_PRELUDE.includes(text)) return `orrery.${text}`;
    if (text.startsWith("Record<")) return "table";
    if (this.declares(text)) return this.typeOf(this.declaration(text), `orrery.${text}`);
    return this.classOf(name, this.membersOf(node));
  }
}

/** @param {Translator} translator @param {Member} command */
function commandText(translator, command) {
  const name = nameOf(command);
  const [fields, reply] = translator.membersOf(command.type).map(({ type }) => translator.membersOf(type));
  const answered = reply.filter((member) => nameOf(member) !== "id");
  return [
    `---${docOf(command)}`,
    `---@param fields${fields.every((field) => field.questionToken) ? "?" : ""} ${translator.classOf(`orrery.fields.${name}`, fields)}`,
    // What a reply has follows from what was asked, so a script need not check for nil.
    `---@return ${translator.classOf(`orrery.reply.${name}`, answered, { optional: "" })}`,
    `function world.${name}(fields) end\n`,
  ].join("\n");
}

/** @param {Translator} translator @param {string} name */
function handlerText(translator, name) {
  const [when, given] = HANDLERS[name];
  const event = translator.membersOf(translator.declaration("Events")).find((member) => nameOf(member) === given);
  const shared = [`event "${given}"`, "tick integer"];
  const parameters = event
    ? `event: ${translator.classOf(`orrery.event.${given}`, translator.membersOf(event.type), { more: shared })}`
    : given;
  return `---A script may define this, to be called ${when}.\n---@type fun(${parameters})\n${name} = nil\n`;
}

/** @param {Table} table */
export function annotations(table) {
  const translator = new Translator(types(seenByRules(table)));
  return [
    PRELUDE,
    ...translator.membersOf(translator.declaration("Commands")).map((command) => commandText(translator, command)),
    ...table.handlers.map((name) => handlerText(translator, name)),
    ...translator.classes.values(),
  ].join("\n");
}
