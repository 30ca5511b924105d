// The results as an SVG bar chart: a panel for each scenario, on its own linear scale, with quality beside each bar.
import { describeQuality, figure } from "./report.js";

/** @import { Entry, Result } from "./report.js" */

const WIDTH_MIN = 720;
const LETTER = 6.5; // A generous mean width.
const MARGIN = 20;
const HEADER = 56;
const ROW = 20;
const PANEL_TITLE = 34;
const BAR = { left: 124, longest: 230, height: 13 };
const QUALITY_LEFT = 480;

// The chart brings its own background, so it can be read on a page of either colour.
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 14px; font-weight: 600 }
  .faint { fill: #59636e }
  .paper { fill: #fff }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 }
    .faint { fill: #9ba5b0 }
    .paper { fill: #0d1117 }
  }`;

/** @param {number} x @param {number} y @param {string} words @param {string} [style] */
function text(x, y, words, style) {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}"${style ? ` class="${style}"` : ""}>${escaped}</text>`;
}

/** @param {Entry} entry @param {number} baseline @param {number} slowestMs */
function bar(entry, baseline, slowestMs) {
  const { engine, ms, ratio } = entry;
  const length = Math.max(1, Math.round((BAR.longest * ms) / slowestMs));
  return [
    text(MARGIN, baseline, engine.name),
    `<rect x="${BAR.left}" y="${baseline - 11}" width="${length}" height="${BAR.height}" fill="${engine.colour}"/>`,
    text(BAR.left + length + 6, baseline, `${figure(ms)} ms${ratio === 1 ? "" : ` (${figure(ratio)}×)`}`),
    text(QUALITY_LEFT, baseline, describeQuality(entry), "faint"),
  ];
}

/** @param {Result} result @param {number} top */
function panel({ title, entries }, top) {
  const slowestMs = Math.max(...entries.map(({ ms }) => ms));
  const baseline = top + PANEL_TITLE;
  const bars = entries.flatMap((entry, i) => bar(entry, baseline + ROW * (i + 1), slowestMs));
  return [text(MARGIN, baseline, title, "title"), ...bars];
}

/** @param {string} method @param {Result[]} results */
export function chart(method, results) {
  const qualities = results.flatMap(({ entries }) => entries.map(describeQuality));
  const letters = Math.max(...qualities.map(({ length }) => length));
  const width = Math.max(WIDTH_MIN, Math.ceil(QUALITY_LEFT + LETTER * letters) + MARGIN);
  const panelHeight = PANEL_TITLE + ROW * results[0].entries.length;
  const height = HEADER + panelHeight * results.length + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<style>${STYLE}\n</style>`,
    `<rect class="paper" width="${width}" height="${height}" rx="8"/>`,
    text(MARGIN, 32, "Time for a tick (shorter is better), and the quality of the same run", "title"),
    text(MARGIN, 52, method, "faint"),
    ...results.flatMap((result, i) => panel(result, HEADER + panelHeight * i)),
    "</svg>\n",
  ].join("\n");
}
