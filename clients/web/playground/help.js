// The reply to `help`, laid out for reading.
import { make } from "./dom.js";

/** Every command takes these. */
const SHARED_FIELDS = ["cmd", "id", "world"];

/**
 * @param {import("../orrery.js").Commands["help"]["reply"]} reply
 * @returns {HTMLElement[]}
 */
export function explain({ commands, command, summary, fields = [], reply, example }) {
  if (commands) {
    const advice = 'Type a name alone, as in stats, or with fields, as in add {"pos":[0,5]}. help add explains add.';
    return [make("p", advice), listOf(commands.map((each) => [each.name, each.summary]))];
  }
  const own = fields.filter(({ name }) => !SHARED_FIELDS.includes(String(name)));
  const rows = [["example", JSON.stringify(example)], ...rowsOf(own, ""), ...(reply ? [["its reply", reply]] : [])];
  return [make("p", `${command}: ${summary}`), listOf(rows)];
}

/**
 * @param {Record<string, any>[]} fields
 * @param {string} prefix
 * @returns {string[][]}
 */
function rowsOf(fields, prefix) {
  return fields.flatMap(({ name, type, words, unit, required, default: preset, doc, fields: inner = [] }) => {
    const facts = [words?.join(" | ") ?? type, unit, required && "required", preset && `default ${preset}`];
    const parts = type === "object" ? rowsOf(inner, `${prefix}${name}.`) : [];
    return [[prefix + name, `${doc} (${facts.filter(Boolean).join(", ")})`], ...parts];
  });
}

/** @param {string[][]} rows */
function listOf(rows) {
  const list = make("dl", "");
  for (const [term, meaning] of rows) list.append(make("dt", term), make("dd", meaning));
  return list;
}
