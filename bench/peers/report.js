// The results as text: for a terminal, and as Markdown.

/**
 * @import { Engine, Outcome } from "./engines.js"
 * @typedef {Outcome & { engine: Engine, ratio: number }} Entry `ratio` is its time over Orrery's.
 * @typedef {{ title: string, entries: Entry[] }} Result One scenario, with Orrery's entry first.
 */

/** @param {number | null} value */
export function figure(value) {
  return value === null ? "blew up" : value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** A name such as "mean overlap, mm" goes around its value. @param {Outcome} outcome */
export function describeQuality({ quality }) {
  if (Object.values(quality).includes(null)) return "blew up";
  const phrases = Object.entries(quality).map(([label, value]) => {
    const [name, unit] = label.split(", ");
    return `${name} ${figure(value)}${unit === undefined ? "" : unit === "%" ? unit : ` ${unit}`}`;
  });
  return phrases.join(", ");
}

const HEADINGS = ["scene", "engine", "ms a tick", "ratio", "quality"];

/** @param {Result} result */
function rows({ title, entries }) {
  return entries.map((entry, i) => [
    i === 0 ? title : "",
    entry.engine.name,
    figure(entry.ms),
    figure(entry.ratio),
    describeQuality(entry),
  ]);
}

/** @param {string[]} cells */
function aligned([scene, engine, ms, ratio, quality]) {
  return `${scene.padEnd(14)}${engine.padEnd(14)}${ms.padStart(10)}${ratio.padStart(8)}  ${quality}`;
}

export const terminalHeading = aligned(HEADINGS);

/** @param {Result} result */
export function terminalRows(result) {
  return rows(result).map(aligned).join("\n");
}

/** @param {Engine[]} engines */
export function notes(engines) {
  return engines.map(({ name, note }) => `- ${name}: ${note}`).join("\n");
}

/** @param {string} method @param {Engine[]} engines @param {Result[]} results */
export function markdown(method, engines, results) {
  const table = [HEADINGS, ["---", "---", "--:", "--:", "---"], ...results.flatMap(rows)];
  return `${method}\n\n${table.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n\n${notes(engines)}\n`;
}
