// Makes docs/commands.md.

/** @import { Command, Field, Table } from "./table.js" */

const code = (/** @type {string} */ text) => `\`${text}\``;
const link = (/** @type {Command} */ { name }) => `[${code(name)}](#${name})`;

/** @param {string[]} headings @param {string[][]} rows */
function table(headings, rows) {
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

/** @param {number} value */
function number(value) {
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  return plain ? String(Number(value.toPrecision(6))) : value.toExponential(5).replace(/\.?0*e\+?/, "e");
}

/** @param {Field} field */
function values({ type, min, max, words, orZero }) {
  if (words) return `${type === "word" ? "" : "a list of "}${words.map(code).join(", ")}`;
  if (type === "list of shapes") return "list of [shapes](#an-entry-of-shapes)";
  if (max === 0) return type;
  if (type === "integer" && max === 2 ** 31 - 1) return "32-bit integer";
  if (type === "number" || type === "integer") return `${orZero ? "0, or " : ""}${number(min)} to ${number(max)}`;
  if (type === "string") return `string, up to ${max} bytes of UTF-8`;
  return type === "vector" ? `vector, up to ${number(max)}` : type;
}

/** @param {Field} field @param {string} [prefix] @returns {string[][]} */
function fieldRows(field, prefix = "") {
  const others = `${field.orTrue ? ", or `true`" : ""}${field.orFalse ? ", or `false`" : ""}`;
  const preset = field.required ? "required" : (field.default ?? "");
  const members = field.type === "object" ? (field.fields ?? []) : [];
  return [
    [code(prefix + field.name), values(field) + others, field.unit ?? "", preset, field.doc],
    ...members.flatMap((member) => fieldRows(member, `${prefix}${field.name}.`)),
  ];
}

/** @param {Field[]} fields */
function fieldTable(fields) {
  const rows = fields.flatMap((field) => fieldRows(field));
  return rows.length > 0 ? table(["field", "value", "unit", "default", "meaning"], rows) : "";
}

/** @param {Command} command */
function section(command) {
  return [
    `## ${command.name}`,
    command.summary + (command.byAxis ? " A vector may leave one axis as it is, with `null`." : ""),
    `\`\`\`json\n${command.example}\n\`\`\``,
    fieldTable(command.fields),
    command.reply && `Reply: ${command.reply}.`,
  ];
}

/** @param {Table} table */
export function reference({ commands, shared, shape }) {
  const blocks = [
    "# Commands",
    "`scripts/generate` makes this page and [schema.json](schema.json) from the server's command table.\n" +
      "[protocol.md](protocol.md) explains replies, errors and events.",
    table(
      ["command", "what it does", "in a batch"],
      commands.map((command) => [link(command), command.summary, command.inBatch ? "yes" : ""]),
    ),
    "A command is an object with its name in `cmd`. A vector or point is `[x,y]`. A body or link is an id or a name.\n" +
      "`false` clears a field that allows it. Every command takes:",
    fieldTable(shared),
    ...commands.flatMap(section),
    "## An entry of shapes",
    "`add` and `set` take a list of these. [protocol.md](protocol.md#compound-bodies) has an example.",
    fieldTable(shape),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
