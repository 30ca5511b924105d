// The results as text: for a terminal, and as Markdown.
import { BOX2D_SCENES, CONTACT_SCENES } from "./scenes.js";

/**
 * @import { Engine, Outcome } from "./engines.js"
 * @typedef {Outcome & { engine: Engine, ratio: number }} Entry `ratio` is its time over Orrery's.
 * @typedef {{ title: string, entries: Entry[] }} Result One scenario, with Orrery's entry first.
 */

/** @param {number | null} value */
export function figure(value) {
  return value === null ? "blew up" : value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** A name such as "mean overlap, mm" goes around its value. @param {string} label @param {string} value */
export function labelled(label, value) {
  const [name, unit] = label.split(", ");
  return `${name} ${value}${unit === undefined ? "" : unit === "%" ? unit : ` ${unit}`}`;
}

/** @param {Outcome} outcome */
function describeQuality({ quality }) {
  if (Object.values(quality).includes(null)) return "blew up";
  return Object.entries(quality)
    .map(([label, value]) => labelled(label, figure(value)))
    .join(", ");
}

const HEADINGS = ["scene", "engine", "ms a tick", "ratio", "bytes a body", "quality"];

/** @param {Result} result */
function rows({ title, entries }) {
  return entries.map((entry, i) => [
    i === 0 ? title : "",
    entry.engine.name,
    figure(entry.ms),
    figure(entry.ratio),
    entry.bytes_a_body?.toLocaleString("en") ?? "",
    describeQuality(entry),
  ]);
}

/** @param {string[]} cells */
function aligned([scene, engine, ms, ratio, bytes, quality]) {
  return `${scene.padEnd(15)}${engine.padEnd(14)}${ms.padStart(10)}${ratio.padStart(8)}${bytes.padStart(14)}  ${quality}`;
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

/**
 * Returns a sentence for each of the two sets of Box2D's scenes that was run whole beside it.
 * @param {Result[]} results
 */
export function summary(results) {
  const sets = { "the eight scenes that are not about joints": CONTACT_SCENES, "all ten scenes": BOX2D_SCENES };
  return Object.entries(sets).flatMap(([name, scenes]) => {
    const ratios = scenes.flatMap((scene) => results.find(({ title }) => title === scene)?.entries[1]?.ratio ?? []);
    if (ratios.length < scenes.length) return [];
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    const least = Math.min(...ratios);
    const where = `the least is ${figure(least)}, on ${scenes[ratios.indexOf(least)]}`;
    return `Over ${name}, the geometric mean of the ratios to Box2D is ${figure(mean)}; ${where}.`;
  });
}

/** @param {Result[]} results */
function table(results) {
  if (results.length === 0) return [];
  const lines = [HEADINGS, ["---", "---", "--:", "--:", "--:", "---"], ...results.flatMap(rows)];
  return [lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

/** @param {string} method @param {Engine[]} engines @param {Result[]} results */
export function markdown(method, engines, results) {
  const ofBox2d = results.filter(({ title }) => BOX2D_SCENES.includes(title));
  const others = results.filter((result) => !ofBox2d.includes(result));
  return `${[method, ...summary(results), ...table(ofBox2d), ...table(others), notes(engines)].join("\n\n")}\n`;
}
