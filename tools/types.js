// Makes clients/js/src/protocol.d.ts: messages.d.ts, followed by what the command table gives.
import { readFileSync } from "node:fs";

import { explain, includes, sameFields } from "./table.js";

/** @import { Command, Field, Table } from "./table.js" */

const union = (/** @type {string[]} */ words) => words.map((word) => JSON.stringify(word)).join(" | ");

/** The types that a client may send, and that the server gives. @type {Record<string, [string, string?]>} */
const PLAIN_TYPES = {
  boolean: ["boolean"],
  number: ["number"],
  integer: ["number"],
  "32 bits": ["number"],
  string: ["string"],
  "world name": ["string"],
  "string or number": ["string | number"],
  vector: ["Vec2Input", "Vec2"],
  point: ["Vec2Input", "Vec2"],
  "list of points": ["readonly Vec2Input[]", "Vec2[]"],
  "list of lists of points": ["readonly (readonly Vec2Input[])[]", "Vec2[][]"],
  "list of shapes": ["readonly ShapeFields[]", "Shape[]"],
  body: ["Ref", "number"],
  link: ["Ref", "number"],
  grab: ["Ref", "number"],
  "list of bodies": ["readonly Ref[]", "number[]"],
};

/** @param {Field} field @param {boolean} optional @param {string} type */
function member(field, optional, type) {
  return `/** ${explain(field)} */\n${field.name}${optional ? "?" : ""}: ${type};\n`;
}

/** @param {Field} field @param {Table} table */
function entryType({ fields }, table) {
  if (!fields) return "Command";
  if (sameFields(fields, table.body)) return "BodyFields";
  if (sameFields(fields, table.link)) return "LinkFields";
  return takenObject(fields, table);
}

/** @param {Field} field @param {Table} table @param {boolean} byAxis @returns {string} */
function takenType(field, table, byAxis) {
  if (field.words) return field.type === "word" ? union(field.words) : `readonly (${union(field.words)})[]`;
  if (field.type === "object") return takenObject(field.fields ?? [], table, byAxis);
  if (field.type === "list of objects") return `readonly ${entryType(field, table)}[]`;
  const [type] = PLAIN_TYPES[field.type] ?? ["unknown"];
  return byAxis && type === "Vec2Input" ? "PartialVec2" : type;
}

/** @param {Field[]} fields @param {Table} table */
function takenObject(fields, table, byAxis = false) {
  const members = fields.map((field) => {
    const type = takenType(field, table, byAxis);
    const others = `${field.orTrue ? " | true" : ""}${field.orFalse ? " | false" : ""}`;
    return member(field, !field.required, type === "unknown" ? type : type + others);
  });
  return `{\n${members.join("")}}`;
}

/** @param {Field} field @returns {string} */
function givenType({ type, words, fields, orFalse }) {
  if (words) return type === "word" ? union(words) : `(${union(words)})[]`;
  if (type === "object") return givenObject(fields ?? []) + (orFalse ? " | false" : "");
  const [taken, given = taken] = PLAIN_TYPES[type] ?? ["unknown"];
  return given;
}

/** A shape is given back without the fields that it leaves to its body. @param {Field} field */
const mayBeLeftOut = (field) =>
  field.orFalse || field.unwritten || field.forSomeVariants || field.default === "the body's";

/** @param {Field[]} fields */
function givenObject(fields) {
  const members = fields.map((field) => member(field, mayBeLeftOut(field), givenType(field)));
  return `{\n${members.join("")}}`;
}

/**
 * Says only once what a command has in common with an entry of `bodies` or `links`.
 * @param {Command} command
 * @param {Table} table
 */
function fieldsType({ fields, byAxis }, table) {
  const parts = ["SharedFields"];
  let own = fields;
  for (const [name, entry] of /** @type {const} */ ([
    ["BodyFields", table.body],
    ["LinkFields", table.link],
  ])) {
    const lacking = entry.filter((field) => !includes(fields, field));
    if (byAxis || lacking.length > entry.length / 2) continue;
    parts.push(`Omit<${name}, ${union(lacking.map((field) => field.name)) || "never"}>`);
    own = own.filter((field) => !includes(entry, field));
  }
  if (own.length > 0) parts.push(takenObject(own, table, byAxis));
  return parts.join(" & ");
}

/** @param {Command} command */
function replyType({ needsWorld, waits, reply, replyType: members = reply && "[member: string]: unknown" }) {
  const all = [needsWorld && "tick: number", waits && "applies_at?: number; ticket?: number", members].filter(Boolean);
  return all.length > 0 ? `Success & { ${all.join("; ")} }` : "Success";
}

/** @param {Table} table */
export function types(table) {
  const commands = table.commands.map(
    (command) =>
      `/** ${command.summary} */\n${command.name}: {\n` +
      `fields: ${fieldsType(command, table)};\nreply: ${replyType(command)};\n};\n`,
  );
  return [
    "// Made by scripts/generate from the server's command table and tools/messages.d.ts. Do not edit.",
    readFileSync(new URL("messages.d.ts", import.meta.url), "utf8")
      .split("\n\n")
      .slice(1)
      .join("\n\n"),
    `/** A body, as the server gives it. */\nexport interface Body ${givenObject(table.body)}`,
    `/** One of a compound body's shapes, as the server gives it. */\nexport interface Shape ${givenObject(table.shape)}`,
    `/** A link, as the server gives it. */\nexport interface Link ${givenObject(table.link)}`,
    `/** A world's settings, as the server gives them. */\nexport interface Settings ${givenObject(table.settings)}`,
    `/** A body to add. */\nexport interface BodyFields ${takenObject(table.body, table)}`,
    `/** One of the shapes to give a body. */\nexport interface ShapeFields ${takenObject(table.shape, table)}`,
    `/** A link to add. */\nexport interface LinkFields ${takenObject(table.link, table)}`,
    `/** What every command takes. */\nexport interface SharedFields ${takenObject(table.shared, table)}`,
    `/** What each command takes, and its reply if it succeeds. */\nexport interface Commands {\n${commands.join("")}}`,
  ].join("\n\n");
}
