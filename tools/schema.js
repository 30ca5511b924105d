// Makes docs/schema.json. It is in draft 7 of JSON Schema, which editors and validators know best.
import { explain, sameFields } from "./table.js";

/** @import { Command, Field, Table } from "./table.js" */

const COORD_MAX = 1e5;

const ref = (/** @type {string} */ name) => ({ $ref: `#/definitions/${name}` });
const listOf = (/** @type {object} */ items) => ({ type: "array", items });
const nameOrId = { anyOf: [{ type: "integer", minimum: 0 }, { type: "string" }] };

/** @param {number} limit @param {boolean} byAxis */
function vector(limit, byAxis) {
  const axis = { type: byAxis ? ["number", "null"] : "number", minimum: -limit, maximum: limit };
  const axes = { properties: { x: axis, y: axis }, additionalProperties: false, minProperties: byAxis ? 1 : 2 };
  return {
    anyOf: [
      { ...listOf(axis), minItems: 2, maxItems: 2 },
      { type: "object", ...axes },
    ],
  };
}

/** @param {Field} field @param {Table} table */
function entry({ fields }, table) {
  if (!fields) return ref("in_batch");
  if (sameFields(fields, table.body)) return ref("body_entry");
  if (sameFields(fields, table.link)) return ref("link_entry");
  return object(fields, table);
}

/** @param {Field} field @param {Table} table @param {boolean} byAxis @returns {object} */
function value(field, table, byAxis) {
  const { type, min, max, words } = field;
  switch (type) {
    case "boolean":
      return { type };
    case "number":
    case "integer":
      return { type, minimum: min, maximum: max || undefined };
    case "32 bits":
      return { type: "integer", minimum: -(2 ** 31), maximum: 2 ** 32 - 1 };
    case "vector":
      return vector(max, byAxis);
    case "point":
      return ref(byAxis ? "point_by_axis" : "point");
    case "list of points":
      return listOf(vector(max, false));
    case "list of lists of points":
      return listOf(listOf(vector(max, false)));
    case "list of shapes":
      return { ...listOf(ref("shape_entry")), minItems: min, maxItems: max };
    case "word":
      return { enum: words };
    case "list of words":
      return listOf({ enum: words });
    case "string":
      // A schema can only count characters, so this refuses no valid string, but lets some long ones by.
      return { type, minLength: 1, maxLength: max };
    case "world name":
      return { type: "string", pattern: "^[A-Za-z0-9_-]{1,64}$" };
    case "string or number":
      return { anyOf: [{ type: "string" }, { type: "number" }] };
    case "body":
    case "link":
    case "grab":
      return ref("name_or_id");
    case "list of bodies":
      return listOf(ref("name_or_id"));
    case "object":
      return object(field.fields ?? [], table, byAxis);
    case "list of objects":
      return listOf(entry(field, table));
    default:
      return {};
  }
}

/** @param {Field} field @param {Table} table @param {boolean} byAxis */
function property(field, table, byAxis) {
  const allowed = [];
  if (field.orZero) allowed.push(0);
  if (field.orTrue) allowed.push(true);
  if (field.orFalse) allowed.push(false);
  if (!field.required) allowed.push(null);
  const anyOf = [value(field, table, byAxis), ...(allowed.length > 0 ? [{ enum: allowed }] : [])];
  return { description: explain(field), anyOf };
}

/** @param {Field[]} fields @param {Table} table */
function object(fields, table, byAxis = false) {
  return {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, property(field, table, byAxis)])),
    required: fields.filter((field) => field.required).map(({ name }) => name),
    additionalProperties: false,
  };
}

/** @param {Command} command @param {Table} table */
function commandSchema({ name, summary, example, fields, byAxis }, table) {
  const own = object(fields, table, byAxis);
  const shared = Object.fromEntries(table.shared.map((field) => [field.name, ref(`shared_${field.name}`)]));
  const properties = { cmd: { const: name }, ...own.properties, ...shared };
  return { description: summary, examples: [JSON.parse(example)], ...own, properties };
}

/**
 * With `if` in place of `oneOf`, a validator's complaint is about the command that was meant.
 * @param {Command[]} commands
 */
function anyCommand(commands) {
  return {
    type: "object",
    properties: { cmd: { enum: commands.map(({ name }) => name) } },
    required: ["cmd"],
    allOf: commands.map(({ name }) => ({
      if: { properties: { cmd: { const: name } }, required: ["cmd"] },
      then: ref(name),
    })),
  };
}

/** @param {Table} table */
export function schema(table) {
  return JSON.stringify({
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "An Orrery command",
    description:
      "Names are in lower case here; the server takes any. It also checks which fields go together, and it measures " +
      "strings in bytes of UTF-8, where maxLength counts characters.",
    ...anyCommand(table.commands),
    definitions: {
      ...Object.fromEntries(table.commands.map((command) => [command.name, commandSchema(command, table)])),
      ...Object.fromEntries(table.shared.map((field) => [`shared_${field.name}`, property(field, table, false)])),
      in_batch: anyCommand(table.commands.filter(({ inBatch }) => inBatch)),
      body_entry: object(table.body, table),
      shape_entry: object(table.shape, table),
      link_entry: object(table.link, table),
      name_or_id: nameOrId,
      point: vector(COORD_MAX, false),
      point_by_axis: vector(COORD_MAX, true),
    },
  });
}
